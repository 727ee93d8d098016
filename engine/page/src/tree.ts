// The tree as it is drawn: through open shadow roots and slots.

export function childrenOf(element: Element): ArrayLike<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" && (element as HTMLSlotElement).assignedNodes?.();
  return assigned && assigned.length ? assigned : element.childNodes;
}

export function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
}

export function closest(element: Element | null, test: (element: Element) => unknown): Element | null {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function holds(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

export function focused(): Element | null {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active;
}

/** Read from the attribute, since a form's fields shadow its properties. */
export function attribute(element: Element, name: string): string {
  return element.getAttribute(name) ?? "";
}

export function referenced(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = element.getRootNode() as Document;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}
