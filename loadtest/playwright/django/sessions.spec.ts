import { expect, test } from "../fixtures";
import { admin, button, createUser, field, firstPassword, heading, link, secondPassword, signIn } from "./steps";

// These sign in by themselves: ending or renewing the shared session would sign the other tests out.

test("A wrong password is refused", async ({ page, unique }) => {
  await signIn(page, { name: admin.name, password: `wrong${unique}` });
  await expect(page.getByText("Please enter the correct username and password")).toBeVisible();
  await expect(page.getByText("Site administration")).toBeHidden();
});

test("Log out", async ({ page }) => {
  await signIn(page, admin);
  await link(page, "Log out").click();
  await expect(heading(page, "Logged out")).toBeVisible();
  await page.goto("/admin/");
  await expect(button(page, "Log in")).toBeVisible();
});

test("Opening the log-out address ends the session", async ({ page }) => {
  await signIn(page, admin);
  await expect(heading(page, "Site administration")).toBeVisible();
  await page.goto("/admin/logout/");
  await expect(heading(page, "Logged out")).toBeVisible();
});

test("A staff member changes their own password", async ({ page, unique }) => {
  await signIn(page, admin);
  await expect(heading(page, "Site administration")).toBeVisible();
  await createUser(page, unique);
  await page.getByLabel("Staff status").check();
  await button(page, "Save").click();
  await expect(page.getByText("was changed successfully")).toBeVisible();
  await link(page, "Log out").click();
  await expect(heading(page, "Logged out")).toBeVisible();
  await signIn(page, { name: `user${unique}`, password: firstPassword });
  await link(page, "Change password").click();
  await field(page, "Old password").fill(firstPassword);
  await field(page, "New password").fill(secondPassword);
  await field(page, "New password confirmation").fill(secondPassword);
  await button(page, "Change my password").click();
  await expect(page.getByText("Your password was changed")).toBeVisible();
});

test("Set another user's password", async ({ page, unique }) => {
  await signIn(page, admin);
  await expect(heading(page, "Site administration")).toBeVisible();
  await createUser(page, unique);
  await link(page, "this form").click();
  await field(page, "Password").fill(secondPassword);
  await field(page, "Password (again)").fill(secondPassword);
  await button(page, "Change password").click();
  await expect(page.getByText("Password changed successfully")).toBeVisible();
});
