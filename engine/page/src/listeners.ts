// Tracks what the page listens for, which shows where keys, scrolling and the wheel have an effect.

import { afterCall, hook } from "./hook";

type Sense = "key" | "scroll" | "wheel";

const HANDLERS: Record<Sense, string[]> = {
  key: ["onkeydown", "onkeypress", "onkeyup"],
  scroll: ["onscroll", "onscrollend"],
  wheel: ["onwheel"],
};
const SENSE_OF_EVENT = new Map(
  Object.entries(HANDLERS).flatMap(([sense, handlers]) => handlers.map((name) => [name.slice(2), sense as Sense])),
);

const listeners: Record<Sense, WeakSet<EventTarget>> = {
  key: new WeakSet(),
  scroll: new WeakSet(),
  wheel: new WeakSet(),
};
/** The elements whose coming into view the page watches for. */
export const sentinels = new WeakSet<Element>();

export function trackListeners(): void {
  hook(EventTarget.prototype, "addEventListener", (native, target: EventTarget | undefined, args: unknown[]) => {
    const sense = SENSE_OF_EVENT.get(args[0] as string);
    if (sense) listeners[sense].add(target ?? window);
    return native.apply(target ?? window, args);
  });
  afterCall(IntersectionObserver.prototype, "observe", (_, __, [element]: Element[]) => sentinels.add(element));
}

/** Whether the page has a listener or a handler on the target for keys, scrolling or the wheel. */
export function hears(target: EventTarget, sense: Sense): boolean {
  return listeners[sense].has(target) || HANDLERS[sense].some((name) => target[name as keyof EventTarget]);
}
