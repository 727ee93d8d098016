// Walks the DOM as it is drawn: through shadow roots, open or closed, and through slots.

import { afterCall } from "./hook";
import { forgetAround } from "./memo";

const closedRoots = new WeakMap<Element, ShadowRoot>();

const internals = new WeakMap<Element, Record<string, unknown>>();

export function trackShadowRoots(): void {
  afterCall(HTMLElement.prototype, "attachInternals", (attached: Record<string, unknown>, element: Element) =>
    internals.set(element, attached),
  );
  afterCall(Element.prototype, "attachShadow", adoptShadowRoot);
}

export function adoptShadowRoot(root: ShadowRoot): void {
  forgetAround(root.host);
  if (root.mode === "closed") closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The element as a listener on the window sees it: an event's path leaves out what is inside a closed root. */
export function outermostClosedHost(element: Element): Element {
  let seen = element;
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
    if (root.mode === "closed") seen = root.host;
  return seen;
}

/** A component that imitates slots may override `childNodes`, and leave out all that it has drawn itself. */
const childNodes = Object.getOwnPropertyDescriptor(Node.prototype, "childNodes")!.get as (this: Node) => NodeList;

export function childrenOf(element: Element): ArrayLike<Node> {
  const shadow = shadowOf(element);
  if (shadow) return shadow.childNodes;
  const assigned = element.localName === "slot" && (element as HTMLSlotElement).assignedNodes?.();
  return assigned && assigned.length ? assigned : childNodes.call(element);
}

export function parentOf(element: Element): Element | null {
  const parent = element.parentElement;
  const closed = parent && closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((slot) => slot.assignedElements().includes(element))
    : element.assignedSlot;
  return slot ?? parent ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
}

export function closest(element: Element | null, test: (element: Element) => unknown): Element | null {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** Whether `inner` is `outer` or is drawn inside it. */
export function holds(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit && shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

export function focused(): Element | null {
  let active = document.activeElement;
  for (let inner; (inner = active && shadowOf(active)?.activeElement);) active = inner;
  return active;
}

/** Returns an attribute, or an empty string. It is used in place of properties, since a form's fields shadow those. */
export function attribute(element: Element, name: string): string {
  return element.getAttribute(name) ?? defaultOf(element, name);
}

/** A custom element may state its role and its ARIA states through `ElementInternals`, and have no such attributes. */
function defaultOf(element: Element, name: string): string {
  const stated = internals.get(element);
  if (!stated || !/^(role|aria-)/.test(name)) return "";
  const property = name.replace("-", "");
  for (const key in stated) {
    if (key.toLowerCase() === property && typeof stated[key] === "string") return stated[key];
  }
  return "";
}

const documentLabels = document.getElementsByTagName("label");

/** Returns the labels of an element, which may be a custom element that takes part in forms. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  // The browser goes through the whole document to find an element's labels, even if it has none.
  if (!documentLabels.length && element.getRootNode() === document) return [];
  const isCustomField = (element.constructor as { formAssociated?: boolean }).formAssociated;
  const labels = isCustomField ? internals.get(element)?.labels : (element as HTMLInputElement).labels;
  return labels instanceof NodeList ? ([...labels] as HTMLLabelElement[]) : [];
}

export function referenced(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = element.getRootNode() as Document;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}
