// Handles are the numbers by which the engine refers to elements. They start at random, so that a handle from an
// earlier document names nothing in this one.

let next = Math.floor(Math.random() * 2 ** 28) * 2 ** 24;
const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();

export function handleOf(element: Element): number {
  let handle = numbers.get(element);
  if (!handle) {
    numbers.set(element, (handle = ++next));
    elements.set(handle, new WeakRef(element));
  }
  return handle;
}

export function elementOf<T extends Element = HTMLElement>(handle: number): T | undefined {
  const element = elements.get(handle)?.deref();
  return element?.isConnected ? (element as T) : undefined;
}
