// Scrolls through the lists that `lists.ts` finds, one window at a time, and puts them back.

import { areasOf } from "./areas";
import { state, until } from "./quiescence";
import { afterIntersections, afterQueuedTasks } from "./change";
import {
  boxOf,
  gapsOf,
  growingLists,
  isClearOfPopups,
  isWheeled,
  lengthOf,
  type List,
  lowestOf,
  offsetOf,
  textsOf,
  virtualLists,
  windowOf,
} from "./lists";
import type { Query, Ring, Swept } from "./protocol";
import { type Scan, scan } from "./scan";
import { portOf, rootScroller } from "./scrolling";
import { holds } from "./tree";

/** A list that has grown this often is taken to have no end. */
const MOST_GROWTHS = 20;
/**
 * The longest wait for one window of a list, in milliseconds. It is under the time after which a page is taken to hang.
 */
const LONGEST_WAIT = 10_000;
/** A page that draws nothing for this many milliseconds is taken not to be drawn at all. */
const LONGEST_FRAME = 3000;
/** Each window starts this share of its length before the last one ended. */
const OVERLAP = 0.1;

let windows: AsyncGenerator<Swept> | undefined;
/** Whether the browser has skipped a frame that this sweep needed, so that the page may not have drawn its rows. */
let isUndrawn = false;
/** Whether the lists are to stay where the sweep has taken them. */
let staysPut = false;

export function hasListsToSweep(page: Scan, query: Query): boolean {
  const { virtual, growing } = listsFor(page, query);
  return virtual.length + growing.length > 0;
}

/**
 * Returns the lists in whose undrawn rows a query could find something. A query by position has none, since positions
 * are counted among what is drawn.
 */
function listsFor(page: Scan, query: Query): { virtual: List[]; growing: List[] } {
  const isFloating = /^(dialog|alert|tooltip|menu)$/.test(query.roles[0] ?? "");
  if (query.positional || isFloating) return { virtual: [], growing: [] };
  const scopes = query.scopes.map(([kind, words]) => ({
    kind,
    rings: areasOf(page, kind, words).map((area) => area.rings[0]),
  }));
  const mayHold = (list: List): boolean => {
    const box = boxOf(page, list)!;
    const reaches = ({ start, end }: Ring, kind: string): boolean => {
      if (start <= box.index && box.end <= end) return true;
      if (start > box.end || end < box.index) return false;
      const area = page.boxes.find((other) => other.index === start);
      const isOneRow = kind === "row" || kind === "next_to";
      if (list.axis === "X" || isOneRow) return list.axis === "X";
      // A section that runs on from its heading has no box of its own.
      return !area || area.end < end || area.rect.height > lengthOf(list) / 2;
    };
    // A scope that is nowhere to be seen may be in any list.
    return scopes.every(({ kind, rings }) => !rings.length || rings.some((ring) => ring && reaches(ring, kind)));
  };
  const isForOthers = query.others.some((other) => other.look === "columns");
  const isNeeded = (list: List): boolean => isForOthers || mayHold(list);
  return { virtual: virtualLists(page).filter(isNeeded), growing: growingLists(page).filter(isNeeded) };
}

/** Scrolls to the next window of the page's lists, so that its rows are drawn. */
export async function sweepOn(query: Query, isSeeking: boolean): Promise<Swept> {
  windows ??= sweepAll(query, isSeeking);
  const swept = (await windows.next()).value ?? "done";
  return isUndrawn ? "undrawn" : swept;
}

export async function endSweep(stay: boolean): Promise<void> {
  staysPut = stay;
  await windows?.return(undefined);
  staysPut = false;
  windows = undefined;
  isUndrawn = false;
}

async function* sweepAll(query: Query, isSeeking: boolean): AsyncGenerator<Swept> {
  const page = scan();
  const lists = listsFor(page, query);
  const virtual = lists.virtual.filter((list) => !isSeeking || isClearOfPopups(page, list));
  const growing = isSeeking ? [] : lists.growing;
  const isSame = (one: List, other: List): boolean => one.scroller === other.scroller && one.axis === other.axis;
  const down = [...virtual, ...growing.filter((list) => !virtual.some((other) => isSame(list, other)))].filter(
    (list) => list.axis === "Y",
  );
  const isWithin = (inner: List, outer: List): boolean =>
    outer.scroller !== rootScroller() &&
    (holds(outer.scroller, inner.scroller) || holds(inner.scroller, outer.scroller));
  // A grid that leaves out columns as well as rows is read downwards at each of its sideways positions.
  for (const across of virtual.filter((list) => list.axis === "X")) {
    for await (const swept of sweep(across, false)) {
      yield swept;
      for (const list of down.filter((list) => isWithin(across, list))) yield* sweep(list, false);
    }
  }
  for (const list of down)
    yield* sweep(
      list,
      growing.some((other) => isSame(list, other)),
    );
}

async function* sweep(list: List, mayGrow: boolean): AsyncGenerator<Swept> {
  const origin = offsetOf(list);
  const pace = new Pace(list);
  let added = 0;
  try {
    // Try the start first, since a list such as a conversation opens at its end and grows at its start.
    for (let growths = 0; mayGrow && origin > 0; growths++) {
      const growth = await growthAt(list, 0);
      if (!growth) break;
      added += growth;
      yield growths < MOST_GROWTHS ? "more" : "endless";
    }
    let read = 0;
    for (let growths = 0; list.scroller.isConnected; growths++) {
      for (let gap; (gap = gapsOf(pace.page, list).find(([, end]) => end > read + 2));) {
        const before = pace.texts;
        const start = Math.max(gap[0], read);
        await pace.show(start - windowOf(list) * OVERLAP);
        yield "more";
        const end = offsetOf(list) + windowOf(list);
        // If scrolling to a gap changes none of the list's text, the gap is just blank space and is skipped.
        const isBlank = pace.texts.join() === before.join() && end - start > windowOf(list) / 2;
        read = isBlank || end <= read + 1 ? gap[1] : end;
      }
      if (!mayGrow) break;
      read = Math.max(0, lengthOf(list) - windowOf(list));
      const growth = await growthAt(list, lengthOf(list));
      yield growth && growths >= MOST_GROWTHS ? "endless" : "more";
      if (!growth) break;
      pace.look();
    }
  } finally {
    if (!staysPut) await moveTo(list, origin + added);
    await drawn();
    await drawn();
  }
}

/** By how many pixels the list grows when it is scrolled to a position. */
async function growthAt(list: List, offset: number): Promise<number> {
  const before = lengthOf(list);
  // The page must first see that its new rows have pushed the end out of view, or it will not notice the end coming
  // back.
  await drawn();
  await moveTo(list, offset);
  await settle();
  return lengthOf(list) - before > 8 ? lengthOf(list) - before : 0;
}

/** Waits until the page has heard of its scrolling and of what came into view, however busy the machine is. */
export async function drawn(): Promise<void> {
  isUndrawn ||= !(await afterIntersections(LONGEST_FRAME));
}

async function settle(): Promise<void> {
  await drawn();
  await drawn();
  await until(() => !state("settled", 0).busy, LONGEST_WAIT);
}

export async function moveTo(list: List, offset: number): Promise<void> {
  const { scroller, axis } = list;
  if (!isWheeled(list)) {
    scroller.scrollTo({ [axis === "X" ? "left" : "top"]: offset + lowestOf(list), behavior: "instant" });
    return;
  }
  // Send wheel events until the list gets there, since the page decides how far each of them scrolls.
  for (
    let turns = 0, last = NaN;
    turns < 20 && Math.abs(offset - offsetOf(list)) > 1 && offsetOf(list) !== last;
    turns++
  ) {
    last = offsetOf(list);
    const { left, top, width, height } = portOf(scroller);
    const at = { clientX: left + width / 2, clientY: top + height / 2 };
    scroller.dispatchEvent(new WheelEvent("wheel", { [`delta${axis}`]: offset - last, ...at, cancelable: true }));
    await drawn();
  }
}

/** Shows one window after another, and waits for each only as long as this list has shown that it needs. */
class Pace {
  page!: Scan;
  texts: string[] = [];
  /** How many windows have been waited for in full. After two, the wait is skipped unless a window has changed late. */
  private prompt = 0;
  private isLate = false;

  constructor(private readonly list: List) {
    this.look();
  }

  look(): void {
    this.page = scan();
    this.texts = textsOf(this.page, this.list);
  }

  async show(offset: number): Promise<void> {
    const known = new Set(this.texts);
    await moveTo(this.list, offset);
    await drawn();
    await afterQueuedTasks();
    this.look();
    const fresh = this.texts.filter((text) => !known.has(text));
    // Rows that are still waiting for their data are blank or all alike, so varied text suggests a complete window.
    const looksWhole = new Set(fresh).size > 1 && !this.hasBlank() && !state("written", 0).fetching;
    if (looksWhole && this.prompt >= 2 && !this.isLate) return;
    const early = this.texts.join();
    await settle();
    this.look();
    if (looksWhole && early !== this.texts.join()) this.isLate = true;
    this.prompt++;
  }

  private hasBlank(): boolean {
    const offset = offsetOf(this.list);
    const shown = ([start, end]: number[]): number =>
      Math.min(end, offset + windowOf(this.list)) - Math.max(start, offset);
    return gapsOf(this.page, this.list).some((gap) => shown(gap) > windowOf(this.list) / 4);
  }
}
