/** Takes about `ms` milliseconds. */
export type Wait = (ms: number) => Promise<unknown>;

/**
 * Runs when the page loads, and opens whatever must already be open when the wait starts.
 * It is written into the page as source text, so it can use nothing from outside itself but the helpers below.
 */
export type Preparation = () => Wait | Promise<Wait>;

/** Resolves on the target's next event of that type. */
export function next(target: EventTarget, type: string): Promise<Event> {
  return new Promise((resolve) => {
    target.addEventListener(type, resolve, { once: true });
  });
}

/** Returns the address of one of the back end's routes, which takes `ms` to do its work. */
export function route(name: string, ms: number, channel = ""): string {
  return `/api/${name}?ms=${String(ms)}&channel=${channel}&once=${crypto.randomUUID()}`;
}

/** Does the step again and again until the time is up. */
export async function repeat(ms: number, step: () => Promise<unknown>): Promise<void> {
  const end = performance.now() + ms;
  while (performance.now() < end) await step();
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function append<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>): HTMLElementTagNameMap[Tag] {
  return document.body.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Every page defines these under the same names. */
export const HELPERS = [next, route, repeat, sleep, append];
