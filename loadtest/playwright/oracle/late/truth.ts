/** Watches each late page in Playwright until its chain of waits ends, and sees whether the message is there. */
import { errors, type Browser, type Page } from "@playwright/test";
import { inLanes } from "../lanes.js";
import { VIEWPORT } from "../viewport.js";
import { BUTTON, MESSAGE, type LatePage } from "./page.js";

/** A page is unclear if its chain did not end, or if its message came later than Reprise undertakes to wait. */
export type Answer = "shown" | "never" | "unclear";

const LATEST_MS = 2000;
const PATIENCE_MS = 10_000;
const LANES = 2;

export async function observeAnswers(browser: Browser, origin: string, pages: LatePage[]): Promise<Map<string, Answer>> {
  const truths = new Map<string, Answer>();
  await inLanes(pages, LANES, async (queue) => {
    for (const page of queue) {
      // Each tab has its own context, so that pages share no workers, locks or storage.
      const tab = await browser.newPage({ viewport: VIEWPORT });
      tab.setDefaultTimeout(PATIENCE_MS);
      try {
        truths.set(page.id, await observe(tab, origin, page));
      } catch (error) {
        if (!(error instanceof errors.TimeoutError)) throw error;
        console.error(`${page.id} never finished: ${page.ingredients.join(", ")}`);
        truths.set(page.id, "unclear");
      }
      await tab.close();
    }
  });
  return truths;
}

async function observe(tab: Page, origin: string, page: LatePage): Promise<Answer> {
  await tab.goto(origin + page.path);
  if (page.startsOnClick) await tab.getByRole("button", { name: BUTTON }).click();
  const chain = await tab.waitForFunction(() => window.chainMs, undefined, { polling: 50 });
  const chainMs = Number(await chain.jsonValue());
  if (!(await tab.getByText(MESSAGE).isVisible())) return page.isControl ? "never" : "unclear";
  return chainMs <= LATEST_MS ? "shown" : "unclear";
}
