// Finds the elements that may host a closed shadow root that came with the HTML. No script attaches such a root, so
// only the browser can say where one is.

import type { Scan } from "./scan";
import { shadowOf } from "./tree";

const CAN_HOST = /^(article|aside|blockquote|div|footer|h[1-6]|header|main|nav|p|section|span|.+-.+)$/;

/** The least height of a line of text, in pixels. */
const LINE = 10;

const asked = new WeakSet<Element>();
let suspects: Element[] = [];

/** Finds the elements, not asked about before, that take up room which their own content does not explain. */
export function findPossibleHosts(page: Scan): boolean {
  const isSuspect = ({ element, rect, children }: Scan["boxes"][number]): boolean => {
    if (rect.height < 4 || asked.has(element) || shadowOf(element) || !CAN_HOST.test(element.localName)) return false;
    const isEmpty = !children.length && !element.textContent?.trim();
    return isEmpty || element.localName.includes("-") || hasRoomToSpare(element, rect);
  };
  suspects = page.boxes.filter(isSuspect).map((box) => box.element);
  return suspects.length > 0;
}

/**
 * Whether an element is at least a line taller than its children. A shadow root that has a slot shows its host's
 * children, with its own lines above or below them.
 */
function hasRoomToSpare(element: Element, rect: DOMRect): boolean {
  const range = document.createRange();
  range.selectNodeContents(element);
  return rect.height - range.getBoundingClientRect().height >= LINE;
}

export function possibleHosts(): Element[] {
  suspects.forEach((element) => asked.add(element));
  return suspects.splice(0);
}
