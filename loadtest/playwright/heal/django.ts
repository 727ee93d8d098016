import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Browser } from "@playwright/test";

const LOGIN = "/admin/login/";

/** A page of the running admin as its scripts left it, with its styles inside and its images saved under `site`. */
export async function fetchAdminPage(browser: Browser, origin: string, address: string, site: string): Promise<string> {
  const page = await browser.newPage({ baseURL: origin });
  if (address === LOGIN) {
    await page.goto(LOGIN);
  } else {
    await page.goto(`${LOGIN}?next=${address}`);
    await page.getByLabel("Username").fill("admin");
    await page.getByLabel("Password").fill("plum-kettle-41");
    await page.getByRole("button", { name: "Log in" }).click();
    await page.waitForURL(origin + address);
  }
  const markup = await page.evaluate(freeze);
  for (const image of new Set(markup.match(/\/static\/[\w/-]+\.svg/g))) {
    const file = path.join(site, image);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, await (await page.request.get(image)).body());
  }
  await page.close();
  return markup;
}

/** Runs in the page. */
function freeze(): string {
  const text = (sheet: CSSStyleSheet | null): string =>
    [...(sheet?.cssRules ?? [])]
      .map((rule) => (rule instanceof CSSImportRule ? text(rule.styleSheet) : rule.cssText))
      .join("\n");
  const style = document.createElement("style");
  style.textContent = [...document.styleSheets].map(text).join("\n").replaceAll("../img/", "/static/admin/img/");
  for (const element of document.querySelectorAll("script, link, style")) element.remove();
  document.head.append(style);
  return document.documentElement.innerHTML;
}
