// Lists that do not have all their rows in the page: virtual ones, and those that grow when their end comes into view.

import { hears, sentinels } from "./listeners";
import { around, type Box, contains, type Scan } from "./scan";
import { canScroll, portOf, rootScroller } from "./scrolling";
import { hasWords } from "./text";

export interface List {
  scroller: Element;
  axis: "X" | "Y";
}

/** A stretch of a list's content, in pixels from its start. */
export type Span = [start: number, end: number];

/** The smallest blank, in pixels, that has room for a row. */
const LEAST_GAP = 20;
const LEAST_ROWS = 8;
const LEAST_DRAWN_ROWS = 3;
const SIZED_BY_SCRIPT = {
  X: /(^|[\s;])((min-)?width|padding(-left|-right)?|flex-basis|--[\w-]+):[^;]*\dpx/,
  Y: /(^|[\s;])((min-)?height|padding(-top|-bottom)?|flex-basis|--[\w-]+):[^;]*\dpx/,
};

/** The lists that have room for rows which are not drawn. */
export function virtualLists(page: Scan): List[] {
  return (page.virtualLists ??= watchedScrollers(page).filter((list) => unseenGaps(page, list).length));
}

/**
 * Returns the long lists that may load more rows when their end is reached. A list with a popup open over it is left
 * out, since scrolling would close the popup.
 */
export function growingLists(page: Scan): List[] {
  return watchedScrollers(page).filter(
    (list) =>
      list.axis === "Y" &&
      [boxOf(page, list), ...contentOf(page, list)].some((inner) => inner && isLongList(inner, list)) &&
      isClearOfPopups(page, list),
  );
}

/** Whether a list can be scrolled without closing a popup. */
export function isClearOfPopups(page: Scan, list: List): boolean {
  const popup = page.boxes.findLast(
    (box) =>
      box.visible &&
      /^(menu|listbox|tooltip)$/.test(box.role) &&
      around(box, (outer) => /absolute|fixed/.test(outer.style.position) && outer.rect.height < innerHeight * 0.9),
  );
  const box = boxOf(page, list);
  return !popup || (list.scroller !== rootScroller() && !!box && (contains(popup, box) || contains(box, popup)));
}

/** Whether rows before or after a box may be missing from the page. */
export function undrawnEnds(page: Scan, box: Box): { more_before: boolean; more_after: boolean } {
  const isAmongRows = (list: List): boolean => {
    const rows = around(box.parent, (outer) => outer.children.length >= LEAST_DRAWN_ROWS);
    return !!rows && contains(boxOf(page, list)!, rows);
  };
  const lists = virtualLists(page).filter((list) => list.axis === "Y" && isAmongRows(list));
  const sides = lists.flatMap((list) => {
    const [start] = spanOf(box.rect, list);
    return unseenGaps(page, list).map((gap) => gap[0] < start);
  });
  return { more_before: sides.includes(true), more_after: sides.includes(false) };
}

export function boxOf(page: Scan, { scroller }: List): Box | undefined {
  return scroller === rootScroller() ? page.boxes[0] : page.byElement.get(scroller);
}

/** Returns the scrollers whose scrolling the page listens for, since only those can change as they scroll. */
function watchedScrollers(page: Scan): List[] {
  // A document that has only begun to load has no root element.
  if (!page.boxes.length) return [];
  const scrollers = [rootScroller(), ...page.scrollers.filter((box) => box.visible).map((box) => box.element)];
  const lists = scrollers.flatMap((scroller) => (["Y", "X"] as const).map((axis) => ({ scroller, axis })));
  return lists.filter((list) => {
    const targets = list.scroller === rootScroller() ? [window, document] : [list.scroller];
    return (
      canScroll(list.scroller, list.axis) &&
      (targets.some((target) => hears(target, "scroll") || (target === list.scroller && hears(target, "wheel"))) ||
        contentOf(page, list).some((box) => sentinels.has(box.element)))
    );
  });
}

/** The boxes that move when the list scrolls, without those that an inner scroller moves the same way. */
function contentOf(page: Scan, list: List): Box[] {
  const content: Box[] = [];
  const visit = (box: Box): void => {
    if (box.style.position === "fixed") return;
    content.push(box);
    if (!page.scrollers.includes(box) || !canScroll(box.element, list.axis)) box.children.forEach(visit);
  };
  boxOf(page, list)?.children.forEach(visit);
  return content;
}

function isLongList({ children, rect }: Box, list: List): boolean {
  const alike = children.filter(
    (child) => child.element.localName === children[children.length >> 1].element.localName,
  );
  return alike.length >= LEAST_ROWS && rect.height >= list.scroller.clientHeight / 2
    ? true
    : children.some((child) => sentinels.has(child.element) && child.to - child.from < 8);
}

/** Returns the length of the list's visible part, which is called its window. */
export function windowOf({ scroller, axis }: List): number {
  return axis === "X" ? scroller.clientWidth : scroller.clientHeight;
}

export function lengthOf({ scroller, axis }: List): number {
  return axis === "X" ? scroller.scrollWidth : scroller.scrollHeight;
}

/** The browser's own scroll position at the list's start. It is negative for content that is laid out backwards. */
export function lowestOf(list: List): number {
  const { direction, flexDirection, display } = getComputedStyle(list.scroller);
  const isReversed =
    display.endsWith("flex") && flexDirection === (list.axis === "X" ? "row-reverse" : "column-reverse");
  return isReversed !== (list.axis === "X" && direction === "rtl") ? windowOf(list) - lengthOf(list) : 0;
}

/**
 * Returns how far a list is scrolled from its start. A scripted scroller may move its content and leave the browser's
 * scroll position at zero, so the content is then measured.
 */
export function offsetOf(list: List): number {
  const { scroller, axis } = list;
  const native = (axis === "X" ? scroller.scrollLeft : scroller.scrollTop) - lowestOf(list);
  const content = scroller.firstElementChild?.getBoundingClientRect();
  if (native || !content || !isWheeled(list)) return native;
  return Math.max(0, axis === "X" ? portOf(scroller).left - content.left : portOf(scroller).top - content.top);
}

/** Whether a list scrolls only through the page's own handling of wheel events. */
export function isWheeled({ scroller, axis }: List): boolean {
  const isHidden = getComputedStyle(scroller)[`overflow${axis}`] === "hidden";
  return scroller !== rootScroller() && isHidden && hears(scroller, "wheel");
}

function spanOf(rect: DOMRect, list: List, origin = originOf(list)): Span {
  return list.axis === "X" ? [rect.left - origin, rect.right - origin] : [rect.top - origin, rect.bottom - origin];
}

/** Returns the position on the screen of the start of a list's content. */
function originOf(list: List): number {
  const port = portOf(list.scroller);
  return (list.axis === "X" ? port.left : port.top) - offsetOf(list);
}

/** The words of the list that are in the page now. */
export function textsOf(page: Scan, list: List): string[] {
  const box = boxOf(page, list);
  const pieces = box ? page.pieces.slice(box.from, box.to) : [];
  return pieces.filter((piece) => piece.shown && hasWords(piece.text)).map((piece) => piece.text);
}

/** The stretches in which nothing is drawn, and which a script has made room for. */
export function gapsOf(page: Scan, list: List): Span[] {
  const content = contentOf(page, list);
  const origin = originOf(list);
  const isDrawn = (box: Box): boolean =>
    box.visible &&
    (!!box.role ||
      page.pieces
        .slice(box.from, Math.min(box.to, box.from + 40))
        .some((piece) => piece.shown && hasWords(piece.text)));
  const isRow = (box: Box): boolean => {
    const [start, end] = spanOf(box.rect, list, origin);
    const isLeaf = !box.children.some((child) => !child.inline) && box.to - box.from > 2;
    return (end - start <= windowOf(list) || isLeaf) && isDrawn(box);
  };
  const spans = (boxes: Box[]): Span[] => boxes.map((box) => spanOf(box.rect, list, origin));
  // Rows that the scan has left out are drawn all the same.
  const unscanned = content.flatMap(({ leftOut }): Span[] => {
    const rows = [...(leftOut ?? [])] as Element[];
    const edges = [rows[0] ?? [], rows.at(-1) ?? []]
      .flat()
      .flatMap((row) => spanOf(row.getBoundingClientRect(), list, origin));
    return rows.length ? [[Math.min(...edges), Math.max(...edges)]] : [];
  });
  const drawn = [...spans(content.filter(isRow)), ...unscanned].sort((one, other) => one[0] - other[0]);
  const spacers = spans(
    content.filter((box) => SIZED_BY_SCRIPT[list.axis].test(box.element.getAttribute("style") ?? "")),
  );
  const gaps: Span[] = [];
  let reached = 0;
  for (const [start, end] of drawn.length ? [...drawn, [lengthOf(list), Infinity]] : [[lengthOf(list), Infinity]]) {
    const middle = (reached + start) / 2;
    const isReserved = start - reached > windowOf(list) || spacers.some(([from, to]) => from <= middle && middle <= to);
    if (start - reached >= LEAST_GAP && isReserved) gaps.push([reached, start]);
    reached = Math.max(reached, end);
  }
  return gaps;
}

/** Returns the gaps that reach beyond the list's visible part. A gap that is wholly on screen is just blank space. */
function unseenGaps(page: Scan, list: List): Span[] {
  const offset = offsetOf(list);
  if (textsOf(page, list).length < 2) return [];
  return gapsOf(page, list).filter(([start, end]) => start < offset - 2 || end > offset + windowOf(list) + 2);
}
