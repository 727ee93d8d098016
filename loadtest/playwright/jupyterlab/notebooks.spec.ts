import { expect, test } from "../fixtures";
import { editor, menuItem, openLab, submenu } from "./steps";

test("Make a notebook and run a cell", async ({ page, unique }) => {
  await openLab(page, unique);
  await page.getByRole("button", { name: "Python 3 (ipykernel)" }).first().click();
  await page.getByText("Python 3 (ipykernel) | Idle").waitFor({ timeout: 40_000 });
  await editor(page).fill("print(1234 * 2)");
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByText("2468", { exact: true })).toBeVisible();
});

test("Make a notebook from the menu, with a Markdown cell", async ({ page, unique }) => {
  await openLab(page, unique);
  await menuItem(page, "File").click();
  await submenu(page, "New").click();
  await menuItem(page, "Notebook").click();
  await page.getByRole("button", { name: "Select Kernel", exact: true }).click();
  await page.getByRole("combobox", { name: "Cell type" }).selectOption("Markdown");
  await editor(page).fill("# Findings");
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByRole("heading", { name: "Findings" })).toBeVisible();
});
