import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, Locator, Page } from "@playwright/test";
import type { Case } from "./case.js";
import { describe, type Edit } from "./edit.js";
import { anythingNamed, byRole, controlsNamed } from "./locators.js";
import { CONTROLS } from "./page/controls.js";
import type * as Workbench from "./page/workbench.js";
import type { Planned } from "./plan.js";
import { sentence, type Step } from "./step.js";
import { xpathOf } from "./xpath.js";

export type Prepared = { entry: Case; unchanged: string; changed: string } | { dropped: string };

const SCRIPTS = path.dirname(fileURLToPath(import.meta.url));

/** A blank page that can import the scripts in `page/`. Every request is answered here, so `origin` gets none. */
export async function openWorkbench(browser: Browser, origin: string): Promise<Page> {
  const page = await browser.newPage();
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.startsWith("/page/")) return route.fulfill({ path: path.join(SCRIPTS, pathname) });
    return route.fulfill({ contentType: "text/html", body: "<!doctype html>" });
  });
  await page.goto(origin);
  return page;
}

/** Makes a case's two pages, and has Playwright confirm that the case is a fair one. */
export async function prepare(page: Page, markup: string, planned: Planned, number: number): Promise<Prepared> {
  const { name, source, step, change, edits } = planned;

  const unchanged = await build(page, markup, step, []);
  if (unchanged.control === null) throw new Error(`The control of ${name} was lost in parsing.`);
  if (unchanged.hasAlias) return { dropped: "another link leads to the same address" };
  const original = controlAt(page, unchanged.control);
  const named = controlsNamed(page, step);
  if ((await named.count()) !== 1 || (await named.and(original).count()) !== 1) {
    return { dropped: "the step's words do not find just its control on the unchanged page" };
  }
  const xpath = await original.evaluate(xpathOf);
  const exact = (await byRole(page, step, false).count()) > 1;

  const changed = await build(page, markup, step, edits);
  if ((await anythingNamed(page, step).count()) > 0) return { dropped: "the step's words still find something" };
  if (change.healable && (changed.control === null || !(await controlAt(page, changed.control).evaluate(isInReach)))) {
    return { dropped: "the changed control is hidden or covered" };
  }

  const entry: Case = {
    name,
    number,
    page: source.name,
    kind: change.title,
    change: edits.map(describe).join("; "),
    sentence: sentence(step),
    recorded: unchanged.control,
    expected: changed.control,
    step,
    xpath,
    exact,
  };
  return { entry, unchanged: unchanged.markup, changed: changed.markup };
}

function build(page: Page, markup: string, step: Step, edits: Edit[]): Promise<Workbench.Version> {
  return page.evaluate(
    async (input) => ((await import(input.module)) as typeof Workbench).build(input.markup, input.step, input.edits),
    { module: "/page/workbench.js", markup, step, edits },
  );
}

function controlAt(page: Page, position: number): Locator {
  return page.locator(CONTROLS).nth(position);
}

/** Runs in the page. */
function isInReach(element: Element): boolean {
  element.scrollIntoView({ block: "center" });
  const box = element.getClientRects().item(0);
  return box !== null && element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}
