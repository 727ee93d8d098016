import { expect, test } from "../fixtures";
import { editor, file, getJson, menuItem, openLab, submenu } from "./steps";

test("Edit a text file and save it", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "notes.txt").dblclick();
  await expect(editor(page)).toHaveText("apple pear apple");
  await editor(page).fill(`plum ${unique}`);
  await page.keyboard.press("Control+s");
  await expect.poll(() => getJson(page, `/api/contents/${unique}/notes.txt`)).toHaveProperty("content", `plum ${unique}`);
});

test("Preview Markdown, and close its tab", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "readme.md").click({ button: "right" });
  await submenu(page, "Open With").hover();
  await menuItem(page, "Markdown Preview").click();
  await expect(page.getByRole("heading", { name: "Quarterly report" })).toBeVisible();
  await page.getByRole("tab", { name: "readme.md" }).getByTitle("Close").click();
  await expect(page.getByRole("heading", { name: "Quarterly report" })).toBeHidden();
});

test("Find text in a file", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "notes.txt").dblclick();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("Control+f");
  await page.getByPlaceholder("Find", { exact: true }).fill("apple");
  await expect(page.getByText("1/2", { exact: true })).toBeVisible();
});
