// A closed shadow root that comes with the HTML is attached by no script, so only the browser can say where one is.

import type { Scan } from "./scan";
import { shadowOf } from "./tree";

const CAN_HOST = /^(article|aside|blockquote|div|footer|h[1-6]|header|main|nav|p|section|span|.+-.+)$/;

const asked = new WeakSet<Element>();
let suspects: Element[] = [];

/** Finds the elements, not asked about before, that take up room which their own content does not explain. */
export function findPossibleHosts(page: Scan): boolean {
  const isSuspect = ({ element, rect, children }: Scan["boxes"][number]): boolean => {
    if (rect.height < 4 || asked.has(element) || shadowOf(element) || !CAN_HOST.test(element.localName)) return false;
    return element.localName.includes("-") || (!children.length && !element.textContent?.trim());
  };
  suspects = page.boxes.filter(isSuspect).map((box) => box.element);
  return suspects.length > 0;
}

export function possibleHosts(): Element[] {
  suspects.forEach((element) => asked.add(element));
  return suspects.splice(0);
}
