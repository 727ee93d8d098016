import { expect, test } from "../fixtures";
import { adminState, button, createUser, field, firstPassword, heading, link, row, secondPassword } from "./steps";

test.use({ storageState: adminState });

test("The form for a new user explains its two stages", async ({ page }) => {
  await page.goto("/admin/");
  await row(page, "Users").getByRole("link", { name: "Add" }).click();
  await expect(heading(page, "Add user")).toBeVisible();
  await expect(page.getByText("First, enter a username and password")).toBeVisible();
});

test("Add a user and fill in the details", async ({ page, unique }) => {
  await createUser(page, unique);
  await field(page, "First name").fill("Ines");
  await field(page, "Email address").fill(`${unique}@example.test`);
  await page.getByLabel("Staff status").check();
  await button(page, "Save").click();
  await expect(page.getByText("was changed successfully")).toBeVisible();
  await page.goto(`/admin/auth/user/?q=${unique}`);
  await expect(row(page, `user${unique}`)).toContainText("Ines");
});

test("Filter the users who are not staff", async ({ page }) => {
  await page.goto("/admin/auth/user/");
  await link(page, "No").first().click();
  await expect(page.getByText("tomas@example.test")).toBeVisible();
  await expect(page.getByText("marta@example.test")).toBeHidden();
});

test("Two different passwords are refused", async ({ page, unique }) => {
  await page.goto("/admin/auth/user/add/");
  await field(page, "Username").fill(`user${unique}`);
  await field(page, "Password").fill(firstPassword);
  await field(page, "Password confirmation").fill(secondPassword);
  await button(page, "Save").click();
  await expect(page.getByText("Please correct the error below")).toBeVisible();
  await expect(page.getByText("The two password fields")).toBeVisible();
});

test("Search for a user", async ({ page }) => {
  await page.goto("/admin/");
  await link(page, "Users").click();
  await page.getByRole("textbox", { name: "Search" }).fill("okafor");
  await button(page, "Search").click();
  await expect(page.getByText("marta@example.test")).toBeVisible();
  await expect(page.getByText("1 result")).toBeVisible();
  await expect(page.getByText("tomas@example.test")).toBeHidden();
});
