import { expect, test } from "../fixtures";
import { adminState, button, createUser, field, link } from "./steps";

test.use({ storageState: adminState });

test("Put a user in a group", async ({ page, unique }) => {
  await createUser(page, unique);
  // Django rebuilds the list once the page has loaded, which would drop an earlier choice.
  const groups = page.locator(".selector", { hasText: "Available groups" });
  await groups.getByRole("option", { name: "Warehouse" }).click();
  await groups.getByRole("link", { name: "Choose", exact: true }).click();
  await button(page, "Save").click();
  await expect(page.getByText("was changed successfully")).toBeVisible();
  await page.goto(`/admin/auth/user/?q=user${unique}`);
  await link(page, "Warehouse").click();
  await expect(page.getByText("1 result")).toBeVisible();
  await expect(link(page, `user${unique}`)).toBeVisible();
});

test("Give a new group one permission", async ({ page, unique }) => {
  await page.goto("/admin/auth/group/add/");
  await field(page, "Name").fill(`Buyers ${unique}`);
  // The filter listens for keys, which `fill` does not send.
  await page.getByPlaceholder("Filter").pressSequentially("view product");
  await link(page, "Choose all").click();
  await button(page, "Save and continue editing").click();
  await expect(page.getByText("was added successfully")).toBeVisible();
  await expect(page.locator(".selector-chosen").getByRole("option", { name: "Can view product" })).toBeVisible();
});

test("Rename a group", async ({ page, unique }) => {
  await page.goto("/admin/auth/group/");
  await link(page, "Add group").click();
  await field(page, "Name").fill(`Packers ${unique}`);
  await button(page, "Save and continue editing").click();
  await expect(page.getByText("was added successfully")).toBeVisible();
  await field(page, "Name").fill(`Drivers ${unique}`);
  await button(page, "Save").click();
  await expect(page.getByText("was changed successfully")).toBeVisible();
  await page.goto(`/admin/auth/group/?q=${unique}`);
  await expect(link(page, `Drivers ${unique}`)).toBeVisible();
  await expect(page.getByText(`Packers ${unique}`)).toBeHidden();
});
