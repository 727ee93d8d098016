// Finds elements that are in the page but not drawn, to hover over them or to explain a failure.
import { elementOf, handleOf } from "./handles";
import type { Described } from "./protocol";
import { isControl, roleOf } from "./roles";
import { lastScan, type Scan } from "./scan";
import { type Search, tidy } from "./text";
import { attribute, closest, parentOf } from "./tree";

const MOST_HIDDEN = 20;
/** What reveals a control under the pointer, such as a row or a card, is at most this many pixels high. */
const TALLEST_HOLDER = 400;

export function hiddenNamesakes(page: Scan, search: Search): Described[] {
  const found = new Map<Element, string>();
  for (const element of [document, ...page.shadowRoots].flatMap((root) => [
    ...root.querySelectorAll("body *,:host *"),
  ])) {
    if (page.byElement.get(element)?.visible || element.matches("script,style,template,option,title")) continue;
    const text = [...element.childNodes].map((node) => (node.nodeType === 3 ? node.textContent : "")).join("");
    const name = [text, attribute(element, "aria-label"), attribute(element, "title")].find(
      (name) => name && search.equals(name),
    );
    const control = name && (closest(element, (outer) => isControl(roleOf(outer))) ?? element);
    if (control && found.size < MOST_HIDDEN)
      found.set(page.byElement.get(control)?.visible ? element : control, tidy(name));
  }
  return [...found].map(([element, text], at) => ({
    node: handleOf(element),
    at: [at],
    end: at,
    role: roleOf(element) || "text",
    tag: element.localName,
    names: [{ source: "text", text }],
    text,
    hidden: true,
  }));
}

/** Returns a transparent control itself, since it may show under the pointer, or else the row or card that holds it. */
export function placeToHover(handle: number): number | undefined {
  const element = elementOf(handle);
  if (!element) return undefined;
  const { visibility, pointerEvents } = getComputedStyle(element);
  const holder = closest(parentOf(element), (outer) => lastScan().byElement.get(outer)?.visible);
  if (!holder || holder.getBoundingClientRect().height > TALLEST_HOLDER || holder === document.body) return undefined;
  return handleOf(
    visibility === "visible" && pointerEvents !== "none" && element.getBoundingClientRect().width > 1
      ? element
      : holder,
  );
}

export function elementAtIndex(index: number): number | undefined {
  const box = lastScan().boxes.find((each) => each.index === index);
  return box && handleOf(box.element);
}
