/** Tries each case's step with a role locator or a recorded XPath. The server sees what was acted on. */
import { readFile } from "node:fs/promises";
import path from "node:path";
import { errors, type Locator } from "@playwright/test";
import { share, withBrowser } from "./browser.js";
import type { Cases } from "./case.js";
import { byRole } from "./locators.js";
import type { Step } from "./step.js";

const TIMEOUT_MS = 1000;
const WRONG_KIND = /not an? |cannot be filled|cannot type text|malformed value/i;

const [chromium, folder, locatorKind, baseURL] = process.argv.slice(2);
const { cases } = JSON.parse(await readFile(path.join(folder, "cases.json"), "utf8")) as Cases;

await withBrowser(chromium, (browser) =>
  share(cases, async (queue) => {
    const page = await browser.newPage({ baseURL });
    await page.goto("/");
    for (const { number, step, xpath, exact } of queue) {
      await page.evaluate(open, `/cases/${String(number)}`);
      const locator = locatorKind === "xpath" ? page.locator(`xpath=${xpath}`) : byRole(page, step, exact);
      // The page is static, so waiting for a missing element would only end in the same refusal.
      if ((await locator.count()) === 1) await act(locator, step).catch(allowRefusal);
    }
  }),
);

/** Runs in the page. A real navigation would have Playwright inject its scripts again, which takes most of the time. */
async function open(address: string): Promise<void> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${String(response.status)}.`);
  const markup = await response.text();
  history.replaceState(null, "", address);
  // Unlike `innerHTML`, this runs the page's script and drops the listeners of the page before.
  document.open();
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  document.write(markup);
  document.close();
}

async function act(locator: Locator, { kind, value }: Step): Promise<void> {
  const options = { timeout: TIMEOUT_MS };
  if (kind === "field") await locator.fill(value, options);
  else if (kind === "list") await locator.selectOption({ label: value }, options);
  else if (kind === "checkbox") await locator.check(options);
  else await locator.click(options);
}

/** Any other error, such as a crashed browser, must not pass for a refusal. */
function allowRefusal(error: unknown): void {
  if (error instanceof errors.TimeoutError || (error instanceof Error && WRONG_KIND.test(error.message))) return;
  throw error;
}
