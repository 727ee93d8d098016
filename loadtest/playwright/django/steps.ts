import path from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";

export const admin = { name: "admin", password: "plum-kettle-41" };
export const firstPassword = "fig-lantern-58";
export const secondPassword = "oat-compass-93";
export const adminState = path.join(__dirname, ".auth", "admin.json");

export async function signIn(page: Page, user: { name: string; password: string }): Promise<void> {
  await page.goto("/admin/login/?next=/admin/");
  await field(page, "Username").fill(user.name);
  await field(page, "Password").fill(user.password);
  await button(page, "Log in").click();
}

export async function createUser(page: Page, unique: string): Promise<void> {
  await page.goto("/admin/auth/user/add/");
  await field(page, "Username").fill(`user${unique}`);
  await field(page, "Password").fill(firstPassword);
  await field(page, "Password confirmation").fill(firstPassword);
  await button(page, "Save").click();
  await expect(page.getByText("was added successfully")).toBeVisible();
}

export async function createProduct(page: Page, unique: string): Promise<void> {
  await page.goto("/admin/shop/product/add/");
  await field(page, "Name").fill(`Jug ${unique}`);
  await button(page, "Save").click();
  await expect(page.getByText("was added successfully")).toBeVisible();
}

/** Django ends its labels with a colon, and one label is often the start of another. */
export function field(page: Page, label: string): Locator {
  return page.getByLabel(`${label}:`, { exact: true });
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export function link(page: Page, name: string): Locator {
  return page.getByRole("link", { name, exact: true });
}

export function heading(page: Page, name: string): Locator {
  return page.getByRole("heading", { name, exact: true });
}

export function row(page: Page, name: string): Locator {
  return page.getByRole("row", { name });
}
