import { expect, type Locator, type Page } from "@playwright/test";

/** Makes a folder of the test's own with two files and a subfolder, and opens it in a new workspace. */
export async function openLab(page: Page, unique: string): Promise<void> {
  const folder = `/api/contents/${unique}`;
  await page.request.put(folder, { data: { type: "directory" } });
  await page.request.put(`${folder}/archive`, { data: { type: "directory" } });
  await page.request.put(`${folder}/notes.txt`, { data: { type: "file", format: "text", content: "apple pear apple" } });
  const last = await page.request.put(`${folder}/readme.md`, { data: { type: "file", format: "text", content: "# Quarterly report" } });
  expect(last.status()).toBe(201);
  await page.goto(`/lab/workspaces/${unique}/tree/${unique}`);
  await file(page, "notes.txt").waitFor({ timeout: 60_000 });
}

export async function getJson(page: Page, url: string): Promise<unknown> {
  const response = await page.request.get(url);
  return response.json();
}

export function fileBrowser(page: Page): Locator {
  return page.getByRole("region", { name: "File Browser Section" });
}

export function file(page: Page, name: string): Locator {
  return fileBrowser(page).getByText(name, { exact: true });
}

export function menuItem(page: Page, name: string | RegExp): Locator {
  return page.getByRole("menuitem", { name, exact: typeof name === "string" });
}

/** Items that open a submenu have no role. */
export function submenu(page: Page, name: string): Locator {
  return page.getByRole("menu").getByText(name, { exact: true });
}

export function editor(page: Page): Locator {
  return page.getByRole("main").getByRole("textbox");
}
