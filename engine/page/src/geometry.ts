// Clipping and stacking worked out from styles, for the elements that the browser's hit testing skips.

import type { Point } from "./protocol";
import type { Box } from "./scan";
import { contains } from "./scan";

export function spans(element: Element, { x, y }: Point): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}

/**
 * Whether a box is the containing block of its absolutely positioned descendants or, with `isFixed`, of its fixed ones.
 */
export function anchors(style: CSSStyleDeclaration, isFixed: boolean): boolean {
  const effects = [style.transform, style.translate, style.scale, style.rotate, style.filter];
  const isContained = /paint|layout|content|strict/.test(style.contain) || style.contentVisibility === "auto";
  const isBox = style.display !== "inline" && style.display !== "contents";
  return (
    (!isFixed && style.position !== "static") || (isBox && (isContained || effects.some((value) => value !== "none")))
  );
}

/** Whether the box, or one around it, cuts off what the box draws at a point. */
export function isClippedAt(box: Box, point: Point): boolean {
  let position = "static";
  for (let outer: Box | undefined = box; outer?.parent?.parent; outer = outer.parent) {
    const { element, style } = outer;
    if (isOutsideClipPath(element, style, point)) return true;
    const escapes = /absolute|fixed/.test(position) && !anchors(style, position === "fixed");
    if (escapes) continue;
    position = style.position;
    if (outer.inline) continue;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const margin = style.overflow === "clip" ? parseFloat(style.overflowClipMargin) || 0 : 0;
    const clipsAll = /paint|content|strict/.test(style.contain);
    const isBeside = point.x < left - margin || point.x > right + margin;
    const isBeyond = point.y < top - margin || point.y > bottom + margin;
    if (isBeside && (clipsAll || style.overflowX !== "visible")) return true;
    if (isBeyond && (clipsAll || style.overflowY !== "visible")) return true;
    if (element.matches(":modal,:popover-open")) break;
  }
  return false;
}

/**
 * Whether a point is outside an element's `clip-path`. Only the simple shapes are read, and a polygon is treated as its
 * bounding rectangle.
 */
function isOutsideClipPath(element: Element, style: CSSStyleDeclaration, { x, y }: Point): boolean {
  const [, shape, sizes] = /^(inset|circle|polygon)\((.*?)( round .*| at .*)?\)/.exec(style.clipPath) ?? [];
  if (!shape || style.display === "contents") return false;
  const { left, top, width, height } = element.getBoundingClientRect();
  const numbers = sizes.match(/-?[\d.]+(px|%)/g) ?? [];
  const pixels = (text: string, whole: number): number => parseFloat(text) * (text.endsWith("%") ? whole / 100 : 1);
  if (shape === "circle") return parseFloat(numbers[0] ?? "") === 0;
  const isOutside = (at: number, edges: number[]): boolean => at < Math.min(...edges) || at > Math.max(...edges);
  if (shape === "polygon") {
    const across = numbers.filter((_, at) => at % 2 === 0).map((text) => pixels(text, width));
    const down = numbers.filter((_, at) => at % 2 === 1).map((text) => pixels(text, height));
    return isOutside(x - left, across) || isOutside(y - top, down);
  }
  const [above = "0", after = above, below = above, before = after] = numbers;
  const isBeside = x - left < pixels(before, width) || x - left > width - pixels(after, width);
  return isBeside || y - top < pixels(above, height) || y - top > height - pixels(below, height);
}

/** Whether one box's background is painted after another's text. */
export function paintsOver(one: Box, other: Box): boolean {
  if (contains(other, one)) return levelOf(one, other) > 0;
  let common: Box | undefined = one;
  while (common && !contains(common, other)) common = common.parent;
  const difference = levelOf(one, common) - levelOf(other, common);
  if (difference) return difference > 0;
  const depth = (box: Box): number => parseFloat(box.style.translate.split(" ")[2]) || 0;
  if (common?.style.transformStyle === "preserve-3d" && depth(one) > 0) return true;
  return levelOf(one, common) !== 0 && one.index > other.index;
}

/** The z-index by which a box is stacked inside an ancestor. Boxes in the flow have 0, and positioned ones just over that. */
export function levelOf(box: Box, ancestor: Box | undefined): number {
  let level = 0;
  for (let outer: Box | undefined = box; outer && outer !== ancestor; outer = outer.parent) {
    const { style, parent } = outer;
    const isPositioned = style.position !== "static";
    const takesIndex = isPositioned || /flex|grid/.test(parent?.style.display ?? "");
    const isContext =
      /fixed|sticky/.test(style.position) ||
      style.opacity !== "1" ||
      style.isolation === "isolate" ||
      anchors(style, true);
    if (takesIndex && style.zIndex !== "auto") level = Number(style.zIndex) || 0.5;
    else if (style.display !== "contents" && (isContext || (isPositioned && !level))) level = 0.5;
  }
  return level;
}
