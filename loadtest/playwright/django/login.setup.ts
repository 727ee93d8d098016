import { expect, test } from "../fixtures";
import { admin, adminState, heading, signIn } from "./steps";

test("Log in as the administrator", async ({ page }) => {
  await signIn(page, admin);
  await expect(heading(page, "Site administration")).toBeVisible();
  await page.context().storageState({ path: adminState });
});
