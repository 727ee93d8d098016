import { expect, test } from "../fixtures";
import { getJson, menuItem, openLab } from "./steps";

test("Run a command from the palette", async ({ page, unique }) => {
  await openLab(page, unique);
  await page.keyboard.press("Control+Shift+C");
  await page.getByRole("textbox", { name: "SEARCH" }).fill("about");
  await menuItem(page, /^About JupyterLab/).click();
  await expect(page.getByRole("dialog")).toContainText("Version 4.4.10");
  await page.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("Change a setting in the settings editor", async ({ page, unique }) => {
  const url = "/lab/api/settings/@jupyterlab/filebrowser-extension:browser";
  const reset = () => page.request.put(url, { data: { raw: "{}" } });
  await reset();
  try {
    await openLab(page, unique);
    await menuItem(page, "Settings").click();
    await menuItem(page, /^Settings Editor/).click();
    await page.getByRole("main").getByRole("searchbox").first().fill("file size");
    await page.getByRole("main").getByRole("tab", { name: /^File Browser/ }).first().click();
    await page.getByRole("checkbox", { name: "Show file size column" }).check();
    await expect(page.getByRole("button", { name: "Restore to Defaults" })).toBeVisible();
    await expect.poll(() => getJson(page, url)).toHaveProperty("settings.showFileSizeColumn", true);
  } finally {
    await reset();
  }
});
