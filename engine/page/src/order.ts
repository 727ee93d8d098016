// The order in which boxes are drawn, for "the first" and "the last", and where each lies in the page's content.

import { undrawnEnds } from "./lists";
import type { Order } from "./protocol";
import { around, type Box, type Scan } from "./scan";

export function orderOf(page: Scan, box: Box): Order {
  const ranks = (page.ranks ??= rankBoxes(page));
  return { rank: ranks.get(box) ?? 0, ...undrawnEnds(page, box) };
}

function rankBoxes(page: Scan): Map<Box, number> {
  const ranks = new Map<Box, number>();
  const visit = (box: Box): void => {
    ranks.set(box, ranks.size);
    inDrawnOrder(box).forEach(visit);
  };
  page.boxes.slice(0, 1).forEach(visit);
  return ranks;
}

/**
 * Returns a box's children as they are drawn, line by line from the top. Words in a sentence, and boxes that do not
 * move with the page, keep their places.
 */
function inDrawnOrder(parent: Box): Box[] {
  const children = parent.children.flatMap(unwrapped);
  const isFree = (box: Box): boolean => box.visible && !box.inline && !/fixed|sticky/.test(box.style.position);
  const free = children.filter(isFree).map((box) => ({ box, rect: extentOf(box) }));
  const isInColumns = parent.style.columnCount !== "auto" || parent.style.columnWidth !== "auto";
  if (free.length < 2 || isInColumns) return children;
  const lines: { bottom: number; items: typeof free }[] = [];
  for (const item of free.toSorted((one, other) => one.rect.top - other.rect.top)) {
    const line = lines.at(-1);
    if (line && item.rect.top + Math.min(item.rect.height / 2, 8) < line.bottom) {
      line.items.push(item);
      line.bottom = Math.min(line.bottom, item.rect.bottom);
    } else lines.push({ bottom: item.rect.bottom, items: [item] });
  }
  const start = (rect: DOMRect): number => (parent.style.direction === "rtl" ? -rect.right : rect.left);
  const sorted = lines.flatMap(({ items }) => items.sort((one, other) => start(one.rect) - start(other.rect)));
  let next = 0;
  return children.map((box) => (isFree(box) ? sorted[next++].box : box));
}

/** Replaces a box that has `display: contents` and no role with its children, since it has no place of its own. */
function unwrapped(box: Box): Box[] {
  return box.style.display === "contents" && !box.role && box.children.length ? box.children.flatMap(unwrapped) : [box];
}

/** Returns a box's rectangle or, if it has no size, that of its first visible part. */
export function extentOf(box: Box): DOMRect {
  const part = box.rect.height > 0 && box.rect.width > 0 ? undefined : box.children.find((child) => child.visible);
  return part ? extentOf(part) : box.rect;
}

/** Returns where a box would be with everything scrolled to its start, which identifies it while a list is scrolled. */
export function spotOf(box: Box): [x: number, y: number] {
  const { left, top } = extentOf(box);
  const isStuck = (sides: ("left" | "right" | "top" | "bottom")[]): boolean =>
    !!around(box, ({ style, rect }) => {
      const sticks = style.position === "sticky" && sides.some((side) => style[side] !== "auto");
      // Only a small sticky box counts, because some lists draw all their rows inside one tall sticky box.
      return sticks && (sides[0] === "left" ? rect.width < innerWidth / 2 : rect.height < 150);
    });
  let x = left;
  let y = top;
  for (let outer = box; outer.parent && outer.style.position !== "fixed"; outer = outer.parent) {
    x += outer.parent.element.scrollLeft;
    y += outer.parent.element.scrollTop;
  }
  return [Math.round(isStuck(["left", "right"]) ? left : x), Math.round(isStuck(["top", "bottom"]) ? top : y)];
}
