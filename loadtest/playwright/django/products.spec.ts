import path from "node:path";
import { expect, test } from "../fixtures";
import { adminState, button, createProduct, field, heading, link, row } from "./steps";

test.use({ storageState: adminState });

test("Add a product with a variant and a leaflet", async ({ page, unique }) => {
  // The page also holds a hidden template of the variant's fields, which only a role locator leaves out.
  const colour = page.getByRole("textbox", { name: "Colour" });
  await page.goto("/admin/shop/product/add/");
  await field(page, "Name").fill(`Bowl ${unique}`);
  await field(page, "Status").selectOption({ label: "On sale" });
  await field(page, "Leaflet").setInputFiles(path.join(__dirname, "leaflet.txt"));
  await link(page, "Add another Variant").click();
  await colour.fill("Moss green");
  await page.getByRole("spinbutton", { name: "Stock" }).fill("12");
  await button(page, "Save and continue editing").click();
  await expect(page.getByText("was added successfully")).toBeVisible();
  await expect(page.getByText("Currently: leaflets")).toBeVisible();
  await expect(colour).toHaveValue("Moss green");
});

test("Delete products with the bulk action", async ({ page, unique }) => {
  await createProduct(page, unique);
  await page.goto(`/admin/shop/product/?q=${unique}`);
  await row(page, `Jug ${unique}`).getByRole("checkbox").check();
  await page.getByRole("combobox", { name: "Action" }).selectOption({ label: "Delete selected products" });
  await button(page, "Go").click();
  await page.getByRole("button", { name: "Yes" }).click();
  await expect(page.getByText("Successfully deleted 1 product")).toBeVisible();
});

test("Create a category from the product form", async ({ page, unique }) => {
  await page.goto("/admin/shop/product/add/");
  await field(page, "Name").fill(`Rake ${unique}`);
  const opened = page.waitForEvent("popup");
  await page.getByTitle("Add another category").click();
  const popup = await opened;
  await field(popup, "Name").fill(`Garden ${unique}`);
  await button(popup, "Save").click();
  await expect(field(page, "Category").locator("option:checked")).toHaveText(`Garden ${unique}`);
  await button(page, "Save").click();
  await expect(row(page, `Rake ${unique}`)).toContainText(`Garden ${unique}`);
});

test("Think again before deleting a product", async ({ page, unique }) => {
  await createProduct(page, unique);
  await page.goto(`/admin/shop/product/?q=${unique}`);
  await link(page, `Jug ${unique}`).click();
  await link(page, "Delete").click();
  await expect(heading(page, "Are you sure?")).toBeVisible();
  // The link does nothing until the page's script has attached its handler.
  await page.waitForLoadState();
  await link(page, "No, take me back").click();
  await expect(field(page, "Name")).toHaveValue(`Jug ${unique}`);
});

test("Delete a product from its own page", async ({ page, unique }) => {
  await createProduct(page, unique);
  await page.goto(`/admin/shop/product/?q=${unique}`);
  await link(page, `Jug ${unique}`).click();
  await link(page, "Delete").click();
  await button(page, "Yes, I'm sure").click();
  await expect(page.getByText("was deleted successfully")).toBeVisible();
});
