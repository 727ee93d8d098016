import path from "node:path";
import { expect, test } from "../fixtures";
import { file, fileBrowser, menuItem, openLab } from "./steps";

test("Rename a file in place", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "notes.txt").click({ button: "right" });
  await menuItem(page, /^Rename/).click();
  await fileBrowser(page).getByRole("textbox").fill("todo.txt");
  await page.keyboard.press("Enter");
  await expect(file(page, "todo.txt")).toBeVisible();
  await expect(file(page, "notes.txt")).toBeHidden();
});

test("Delete a file", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "notes.txt").click({ button: "right" });
  await menuItem(page, /^Delete/).click();
  await expect(page.getByRole("dialog")).toContainText("Are you sure you want to permanently delete");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(file(page, "notes.txt")).toBeHidden();
  await expect(file(page, "readme.md")).toBeVisible();
});

test("Drag a file into a folder", async ({ page, unique }) => {
  await openLab(page, unique);
  await file(page, "notes.txt").dragTo(file(page, "archive"), { steps: 5 });
  await expect(file(page, "notes.txt")).toBeHidden();
  await file(page, "archive").dblclick();
  await expect(file(page, "notes.txt")).toBeVisible();
});

test("Upload a file and download it again", async ({ page, unique }) => {
  await openLab(page, unique);
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Upload Files" }).click();
  await (await chooser).setFiles(path.join(__dirname, "hello.txt"));
  await expect(file(page, "hello.txt")).toBeVisible();
  await file(page, "hello.txt").click({ button: "right" });
  const download = page.waitForEvent("download");
  await menuItem(page, "Download").click();
  expect((await download).suggestedFilename()).toBe("hello.txt");
});

test("Filter the file list", async ({ page, unique }) => {
  await openLab(page, unique);
  await page.getByRole("button", { name: "Toggle File Filter" }).click();
  await fileBrowser(page).getByRole("searchbox").fill("read");
  await expect(file(page, "notes.txt")).toBeHidden();
  await expect(file(page, "readme.md")).toBeVisible();
});
