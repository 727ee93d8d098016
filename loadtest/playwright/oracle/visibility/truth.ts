/** Decides from pixels alone whether a page shows its text, by comparing it with its twin at each scroll position. */
import { isDeepStrictEqual } from "node:util";
import type { Browser } from "@playwright/test";
import { inLanes } from "../lanes.js";
import { inkBetween, type Ink } from "./ink.js";
import { fontOf, type Lettering, type VisibilityPage } from "./page.js";
import { box, htmlDocument } from "./scene.js";
import type { Axis } from "./scrolling.js";
import { Tab } from "./tab.js";

export type Visibility = "hidden" | "plain" | "unclear";

/** How many steps it takes to scroll by the length that a scroller shows. */
export const COARSE_STEPS = 2;
export const FINE_STEPS = 6;

/** A page with more scroll positions than this is never called hidden, as some were not looked at. */
const MOST_POSITIONS_PER_STEP = 60;
const LEAST_SIZE = 11;
const LEAST_CONTRAST = 3;
/** These are shares of the ink that the text has on an empty page. Much more than all of it is a smear. */
const LEAST_INK = 0.8;
const MOST_INK = 1.5;

const LANES = 2;

export async function observeVisibility(
  browser: Browser,
  origin: string,
  pages: VisibilityPage[],
  steps: number,
): Promise<Map<string, Visibility>> {
  const truths = new Map<string, Visibility>();
  const fullInk = new Map<string, number>();
  await inLanes(pages, LANES, async (queue) => {
    const tabs = [await Tab.create(browser), await Tab.create(browser)];
    for (const page of queue) {
      const key = JSON.stringify(page.lettering);
      const fullArea = fullInk.get(key) ?? (await inkOnAnEmptyPage(tabs[0], page.lettering));
      fullInk.set(key, fullArea);
      truths.set(page.id, await observe(tabs, origin, page, fullArea, steps));
    }
    for (const tab of tabs) await tab.close();
  });
  return truths;
}

async function observe([tab, twinTab]: Tab[], origin: string, page: VisibilityPage, fullArea: number, steps: number): Promise<Visibility> {
  const [axes, twinAxes] = await Promise.all([tab.open(origin + page.path), twinTab.open(origin + page.twinPath)]);
  if (!isDeepStrictEqual(axes, twinAxes)) return "unclear";

  // Whether a person reaches what has to be scrolled to behind a modal dialog is open to argument.
  const canBePlain = page.lettering.size >= LEAST_SIZE && !(page.behindModal && axes.some((axis) => !axis.isWindow));
  const positions = positionsOn(axes, steps);
  const limit = MOST_POSITIONS_PER_STEP * steps;
  let isHidden = positions.length <= limit;
  for (const offsets of positions.slice(0, limit)) {
    const [picture, twinPicture] = await Promise.all([tab.pictureAt(offsets), twinTab.pictureAt(offsets)]);
    const ink = inkBetween(picture, twinPicture);
    if (!ink) continue;
    if (!canBePlain) return "unclear";
    if (isLegible(ink, fullArea)) return "plain";
    isHidden = false;
  }
  return isHidden ? "hidden" : "unclear";
}

function isLegible(ink: Ink, fullArea: number): boolean {
  const share = ink.area / fullArea;
  return ink.contrast >= LEAST_CONTRAST && share >= LEAST_INK && share <= MOST_INK;
}

/** Returns every combination of the axes' offsets. */
function positionsOn(axes: Axis[], steps: number): number[][] {
  let positions: number[][] = [[]];
  for (const axis of axes) {
    positions = positions.flatMap((earlier) => offsetsOn(axis, steps).map((offset) => [...earlier, offset]));
  }
  return positions;
}

/** The far end comes first, because the search stops at the first plain view and the text is often there. */
function offsetsOn({ least, most, port }: Axis, steps: number): number[] {
  const intervals = Math.ceil(((most - least) / port) * steps);
  return Array.from({ length: intervals + 1 }, (_, index) => Math.round(most - ((most - least) * index) / intervals));
}

async function inkOnAnEmptyPage(tab: Tab, lettering: Lettering): Promise<number> {
  const draw = async (body: string): Promise<Buffer> => {
    await tab.open(`data:text/html,${encodeURIComponent(htmlDocument("Sample", body))}`);
    return tab.pictureAt([]);
  };
  const ink = inkBetween(await draw(box(fontOf(lettering), lettering.text)), await draw(""));
  if (!ink) throw new Error("The browser draws no text. Install a monospaced font.");
  return ink.area;
}
