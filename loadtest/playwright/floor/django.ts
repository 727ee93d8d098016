/** The flows of `tests/apps/django-admin/project`, which are written for the old version of the admin. */
import { fileURLToPath } from "node:url";
import type { Target } from "./in-page.js";
import type { Page } from "./page.js";
import type { Flows, Suite } from "./suite.js";

const ADMIN_PASSWORD = "plum-kettle-41";
const FIRST_PASSWORD = "fig-lantern-58";
const SECOND_PASSWORD = "oat-compass-93";
/** The path starts from the compiled file, in `floor/.build/floor`. */
const LEAFLET = fileURLToPath(new URL("../../../django/leaflet.txt", import.meta.url));

const SAVE = "[name=_save]";
const SAVE_AND_CONTINUE = "[name=_continue]";
/** The product form's script adds this link, which moves the buttons below it. */
const ADD_VARIANT = ".add-row a";

const link = (text: string): Target => ({ css: "a", text });
const button = (value: string): Target => ({ css: "[type=submit]", value });
const heading = (text: string): Target => ({ css: "h1", text });
const words = (containing: string): Target => ({ css: "body", containing });

async function signIn(page: Page, name: string, password: string): Promise<void> {
  await page.open("/admin/login/?next=/admin/");
  await page.fill("#id_username", name);
  await page.fill("#id_password", password);
  await page.follow(button("Log in"));
}

async function signInAsAdmin(page: Page): Promise<void> {
  await signIn(page, "admin", ADMIN_PASSWORD);
  await page.see(heading("Site administration"));
}

async function submitUser(page: Page, unique: string, confirmation: string): Promise<void> {
  await page.open("/admin/auth/user/add/");
  await page.fill("#id_username", `user${unique}`);
  await page.fill("#id_password1", FIRST_PASSWORD);
  await page.fill("#id_password2", confirmation);
  await page.follow(SAVE);
}

async function createUser(page: Page, unique: string): Promise<void> {
  await submitUser(page, unique, FIRST_PASSWORD);
  await page.see(words("was added successfully"));
}

async function makeStaff(page: Page): Promise<void> {
  // The form's script builds its lists once the page has loaded, which moves what is below them.
  await page.see("#id_groups_to");
  await page.click("#id_is_staff");
  await page.see("#id_is_staff:checked");
  await page.follow(SAVE);
  await page.see(words("was changed successfully"));
}

async function createAndListProduct(page: Page, unique: string): Promise<void> {
  await page.open("/admin/shop/product/add/");
  await page.fill("#id_name", `Jug ${unique}`);
  await page.see(ADD_VARIANT);
  await page.follow(SAVE);
  await page.see(words("was added successfully"));
  await page.open(`/admin/shop/product/?q=${unique}`);
}

async function askToDeleteNewProduct(page: Page, unique: string): Promise<void> {
  await createAndListProduct(page, unique);
  await page.follow(link(`Jug ${unique}`));
  await page.see(ADD_VARIANT);
  await page.follow(".deletelink");
}

/** Some controls do their work only once the page's script has attached a click handler to `css`. */
async function awaitHandler(page: Page, css: string): Promise<void> {
  await page.until(`!!django.jQuery._data(document.querySelector(${JSON.stringify(css)}), "events")?.click`);
}

/** These sign in by themselves: ending or renewing the shared session would sign the other flows out. */
const anonymous: Flows = {
  login: signInAsAdmin,

  async "login-refused"(page, unique) {
    await signIn(page, "admin", `wrong${unique}`);
    await page.see(words("Please enter the correct username and password"));
    await page.seeNo(words("Site administration"));
  },

  async "log-out"(page) {
    await signIn(page, "admin", ADMIN_PASSWORD);
    await page.follow(link("Log out"));
    await page.see(heading("Logged out"));
    await page.open("/admin/");
    await page.see(button("Log in"));
  },

  async "log-out-by-address"(page) {
    await signInAsAdmin(page);
    await page.open("/admin/logout/");
    await page.see(heading("Logged out"));
  },

  async "own-password"(page, unique) {
    await signInAsAdmin(page);
    await createUser(page, unique);
    await makeStaff(page);
    await page.follow(link("Log out"));
    await page.see(heading("Logged out"));
    await signIn(page, `user${unique}`, FIRST_PASSWORD);
    await page.follow(link("Change password"));
    await page.fill("#id_old_password", FIRST_PASSWORD);
    await page.fill("#id_new_password1", SECOND_PASSWORD);
    await page.fill("#id_new_password2", SECOND_PASSWORD);
    await page.follow(button("Change my password"));
    await page.see(words("Your password was changed"));
  },

  async "user-reset-password"(page, unique) {
    await signInAsAdmin(page);
    await createUser(page, unique);
    await page.follow(link("this form"));
    await page.fill("#id_password1", SECOND_PASSWORD);
    await page.fill("#id_password2", SECOND_PASSWORD);
    await page.follow(button("Change password"));
    await page.see(words("Password changed successfully"));
  },
};

const signedIn: Flows = {
  async "group-join"(page, unique) {
    await createUser(page, unique);
    await page.click({ css: "#id_groups_from option", text: "Warehouse" });
    await page.click("#id_groups_add_link.active");
    await page.follow(SAVE);
    await page.see(words("was changed successfully"));
    await page.open(`/admin/auth/user/?q=user${unique}`);
    await page.follow(link("Warehouse"));
    await page.see(words("1 result"));
    await page.see(link(`user${unique}`));
  },

  async "group-permissions"(page, unique) {
    await page.open("/admin/auth/group/add/");
    await page.fill("#id_name", `Buyers ${unique}`);
    // The filter listens for keys, which `fill` does not send.
    await page.type("#id_permissions_input", "view product");
    await page.click("#id_permissions_add_all_link");
    await page.follow(SAVE_AND_CONTINUE);
    await page.see(words("was added successfully"));
    await page.see({ css: "#id_permissions_to option", containing: "Can view product" });
  },

  async "group-rename"(page, unique) {
    await page.open("/admin/auth/group/");
    await page.follow(link("Add group"));
    await page.fill("#id_name", `Packers ${unique}`);
    // The buttons move when the form's script builds this list.
    await page.see("#id_permissions_to");
    await page.follow(SAVE_AND_CONTINUE);
    await page.see(words("was added successfully"));
    await page.fill("#id_name", `Drivers ${unique}`);
    await page.see("#id_permissions_to");
    await page.follow(SAVE);
    await page.see(words("was changed successfully"));
    await page.open(`/admin/auth/group/?q=${unique}`);
    await page.see(link(`Drivers ${unique}`));
    await page.seeNo(words(`Packers ${unique}`));
  },

  async "product-add"(page, unique) {
    await page.open("/admin/shop/product/add/");
    await page.fill("#id_name", `Bowl ${unique}`);
    await page.select("#id_status", "On sale");
    await page.upload("#id_leaflet", LEAFLET);
    await page.click(ADD_VARIANT);
    await page.fill("#id_variant_set-0-colour", "Moss green");
    await page.fill("#id_variant_set-0-stock", "12");
    await page.follow(SAVE_AND_CONTINUE);
    await page.see(words("was added successfully"));
    await page.see(words("Currently: leaflets"));
    await page.see({ css: "#id_variant_set-0-colour", value: "Moss green" });
  },

  async "product-bulk-delete"(page, unique) {
    await createAndListProduct(page, unique);
    await page.click(".action-select");
    await page.see({ css: "tr:has(.action-select:checked)", containing: `Jug ${unique}` });
    await page.select("[name=action]", "Delete selected products");
    await page.follow({ css: "button", text: "Go" });
    await page.follow(button("Yes, I'm sure"));
    await page.see(words("Successfully deleted 1 product"));
  },

  async "product-category-popup"(page, unique) {
    await page.open("/admin/shop/product/add/");
    await page.fill("#id_name", `Rake ${unique}`);
    await awaitHandler(page, "body");
    const popup = await page.openPopup("#add_id_category");
    await popup.fill("#id_name", `Garden ${unique}`);
    await popup.click(SAVE);
    await page.until(`document.querySelector("#id_category :checked").text === "Garden ${unique}"`);
    await page.follow(SAVE);
    await page.see({ css: "#result_list tr", text: `Rake ${unique}DraftGarden ${unique}` });
  },

  async "product-delete"(page, unique) {
    await askToDeleteNewProduct(page, unique);
    await page.follow(button("Yes, I'm sure"));
    await page.see(words("was deleted successfully"));
  },

  async "product-delete-cancelled"(page, unique) {
    await askToDeleteNewProduct(page, unique);
    await page.see(heading("Are you sure?"));
    await awaitHandler(page, ".cancel-link");
    await page.follow(".cancel-link");
    await page.see({ css: "#id_name", value: `Jug ${unique}` });
  },

  async "user-add"(page, unique) {
    await createUser(page, unique);
    await page.fill("#id_first_name", "Ines");
    await page.fill("#id_email", `${unique}@example.test`);
    await makeStaff(page);
    await page.open(`/admin/auth/user/?q=${unique}`);
    await page.see(link(`user${unique}`));
    await page.see({ css: ".field-first_name", text: "Ines" });
  },

  async "user-add-guidance"(page) {
    await page.open("/admin/");
    await page.follow(".model-user .addlink");
    await page.see(heading("Add user"));
    await page.see(words("First, enter a username and password"));
  },

  async "user-filter"(page) {
    await page.open("/admin/auth/user/");
    await page.follow(link("No"));
    await page.see(words("tomas@example.test"));
    await page.seeNo(words("marta@example.test"));
  },

  async "user-password-mismatch"(page, unique) {
    await submitUser(page, unique, SECOND_PASSWORD);
    await page.see(words("Please correct the error below"));
    await page.see(words("The two password fields"));
  },

  async "user-search"(page) {
    await page.open("/admin/");
    await page.follow(link("Users"));
    await page.fill("#searchbar", "okafor");
    await page.follow(button("Search"));
    await page.see(words("marta@example.test"));
    await page.see(words("1 result"));
    await page.seeNo(words("tomas@example.test"));
  },
};

export const django: Suite = { anonymous, signedIn };
