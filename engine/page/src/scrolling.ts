// What a person can scroll, and scrolling it for a moment without the page hearing of it.

import { listen } from "./change";
import { hears } from "./listeners";
import type { Point } from "./protocol";
import { attribute, parentOf } from "./tree";

/** Matches the classes of scripted scrollers, which hide their overflow although a person can scroll to it. */
const SCRIPTED_SCROLLER = /scrollbar|scroller|virtual|\bps\b/i;

/** The position that each scroller had when the page last got a scroll event for it. */
const announced = new WeakMap<Element, string>();
/** The scrollers that `peek` has moved and put back since the page last got a scroll event for them. */
const peeked = new WeakSet<Element>();

const positionOf = (scroller: Element): string => `${scroller.scrollLeft} ${scroller.scrollTop}`;

export function rootScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

export function hideOwnScrolling(): void {
  const screen = (event: Event): void => {
    const scroller = event.target === document ? rootScroller() : (event.target as Element);
    if (!event.isTrusted || !(scroller instanceof Element)) return;
    const hasMoved = positionOf(scroller) !== (announced.get(scroller) ?? "0 0");
    if (peeked.has(scroller) && !hasMoved) return event.stopImmediatePropagation();
    peeked.delete(scroller);
    if (event.type === "scroll") announced.set(scroller, positionOf(scroller));
  };
  listen.call(window, "scroll", screen, true);
  listen.call(window, "scrollend", screen, true);
}

export function isScripted(element: Element): boolean {
  return (
    SCRIPTED_SCROLLER.test(attribute(element, "class")) || element.localName === "select" || hears(element, "wheel")
  );
}

/**
 * Returns the style that sets an element's overflow. The window takes its overflow from the root, or else from the
 * body.
 */
function overflowOf(element: Element): CSSStyleDeclaration {
  if (element !== rootScroller()) return getComputedStyle(element);
  const root = getComputedStyle(document.documentElement);
  return root.overflow === "visible" && document.body ? getComputedStyle(document.body) : root;
}

export function canScroll(element: Element, axis: "X" | "Y"): boolean {
  const range = axis === "X" ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (range < 1) return false;
  const overflow = overflowOf(element)[`overflow${axis}`];
  if (element === rootScroller()) return overflow !== "hidden" && overflow !== "clip";
  return overflow === "auto" || overflow === "scroll" || (overflow === "hidden" && isScripted(element));
}

/** The part of the screen in which a scroller shows its content. */
export function portOf(scroller: Element): DOMRect {
  return scroller === rootScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
}

/**
 * Brings a point of an element to several places in each scroller around it, until `look` is satisfied, and then puts
 * every scroller back. A cover that stays in place may hide the point in one of them and not in another.
 */
export function peek(element: Element, point: () => Point, look: () => boolean): void {
  const around = new Set<Element>();
  for (let outer: Element | null = element; outer; outer = parentOf(outer)) around.add(outer);
  const scrollers = [...around].filter((outer) => canScroll(outer, "X") || canScroll(outer, "Y"));
  const origins = scrollers.map(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop }));
  try {
    for (const share of scrollers.length ? [0.5, 0.1, 0.9, 0.3, 0.7] : []) {
      for (const scroller of scrollers) {
        const port = portOf(scroller);
        const { x, y } = point();
        const left = canScroll(scroller, "X") ? x - port.left - port.width * share : 0;
        const top = canScroll(scroller, "Y") ? y - port.top - port.height * share : 0;
        peeked.add(scroller);
        scroller.scrollBy({ left, top, behavior: "instant" });
      }
      if (look()) return;
    }
  } finally {
    scrollers.forEach((scroller, at) => scroller.scrollTo({ ...origins[at], behavior: "instant" }));
  }
}
