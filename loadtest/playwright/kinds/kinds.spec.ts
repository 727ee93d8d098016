// The tests of `loadtest/src/commands/kinds.rs`, which also has their pages.

import { expect, type Locator, type Page, test } from "@playwright/test";

const NOTE = "Twelve crates of tea, two of coffee, and a barrel of herring for the harbour master";

const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
const see = (page: Page, text: string): Promise<void> => expect(page.getByText(text, { exact: true })).toBeVisible();

test.beforeEach(({ page }, { title }) => page.goto(`/${title}`));

test("20000-elements", async ({ page }) => {
  await page.getByLabel("Name").fill("Ann");
  for (const count of [1, 2]) {
    await button(page, "Add").click();
    await see(page, `Count ${String(count)}`);
  }
  await expect(page.getByText("Count 1")).toBeHidden();
});

test("5000-rows", async ({ page }) => {
  await page.getByRole("row", { name: "Crate 4321 " }).getByRole("button").click();
  await see(page, "Picked 4321");
});

test("3000-cards", async ({ page }) => {
  await page.locator(".card", { hasText: "Product 2993" }).getByRole("button").click();
  await see(page, "Picked 2993");
});

test("300-fields", async ({ page }) => {
  await page.getByLabel("Answer 7", { exact: true }).fill("tea");
  await page.getByLabel("Answer 150").fill("rice");
  await page.getByLabel("Answer 299").fill("salt");
  await see(page, "Noted salt");
});

test("debounced-field", async ({ page }) => {
  await page.getByLabel("Note").pressSequentially(NOTE);
  await see(page, `Length ${String(NOTE.length)}`);
});

test("saves-with-timers", async ({ page }) => {
  for (const count of [1, 2, 3]) {
    await button(page, "Save").click();
    await see(page, `Saved ${String(count)}`);
  }
});

test("sliding-panel", async ({ page }) => {
  await button(page, "Filters").click();
  await button(page, "Apply").click();
  await expect(page.getByText("Narrow down")).toBeHidden();
  await see(page, "Filters");
});
