// Wakes a waiting step when the page changes, rather than after a sleep.

import { now, realNow } from "./clock";
import { forgetAround, forgetInside } from "./memo";

export const listen = EventTarget.prototype.addEventListener;

/**
 * Whether the document is sandboxed without scripts. This script still answers calls there, but no timer or listener
 * ever runs. Nothing of the page's can be pending either, so every wait ends at once.
 */
export const isScriptless = ((): boolean => {
  let wasHeard = false;
  listen.call(document, "reprise-probe", () => (wasHeard = true), { once: true });
  document.dispatchEvent(new Event("reprise-probe"));
  return !wasHeard;
})();

const atOnce = (callback: (value: unknown) => void): unknown => Promise.resolve().then(callback);
export const later: (callback: (value: unknown) => void, delay: number) => unknown = isScriptless
  ? atOnce
  : setTimeout.bind(window);
export const nextFrame: (callback: (value: unknown) => void) => unknown = isScriptless
  ? atOnce
  : requestAnimationFrame.bind(window);

/** Counters of change. `content` counts changes to the DOM and to fields, and `any` also counts page work that ends. */
export const version = { content: 0, any: 0, /** When `content` last grew, on the real clock. */ at: 0 };
/** When a script last set each element's inline style, which is how a script would move an element. */
export const restyled = new WeakMap<Node, number>();

let waiting: (() => void)[] = [];
const watched = new WeakSet<Node>();
const observer = new MutationObserver(note);

function note(records: MutationRecord[]): void {
  if (!records.length) return;
  for (const { attributeName, target, addedNodes } of records) {
    if (attributeName === "style") restyled.set(target, now());
    forgetAround(target);
    // A row may have been changed while it was out of the page, where no change is seen.
    addedNodes.forEach(forgetInside);
  }
  contentChanged();
}

/**
 * Watches a root for changes. This starts at the first scan, since recording every node while a page is being parsed
 * would slow it.
 */
export function watch(root: Node): void {
  if (watched.has(root)) return note(observer.takeRecords());
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  version.content++;
}

/** Returns the content's version, including the changes that the running script has made so far. */
export function takeVersion(): number {
  note(observer.takeRecords());
  return version.content;
}

export function contentChanged(): void {
  version.content++;
  version.at = realNow();
  wake();
}

export function wake(): void {
  version.any++;
  const woken = waiting;
  waiting = [];
  for (const resume of woken) resume();
}

/**
 * Resolves at the first change after version `seen`, or else after `limit` milliseconds, since a change that is made by
 * styles alone is not noticed.
 */
export function changed(seen: number, limit: number): Promise<void> | void {
  if (seen !== version.any) return;
  return new Promise((resolve) => {
    waiting.push(resolve);
    later(() => resolve(), limit);
  });
}

const post: (message: unknown) => void = MessagePort.prototype.postMessage;
let channel: MessageChannel | undefined;
const hops: (() => void)[] = [];

/** Resolves after the tasks that are queued now, which is when frameworks have drawn what just happened. */
export function afterQueuedTasks(): Promise<void> {
  if (isScriptless) return Promise.resolve();
  if (!channel) (channel = new MessageChannel()).port1.onmessage = () => hops.shift()?.();
  const port = channel.port2;
  const hop = (): Promise<void> => new Promise((resolve) => (hops.push(resolve), post.call(port, 0)));
  return hop().then(hop);
}

/** Resolves once the page has drawn, or after a short wait in a tab that is not being drawn. */
export async function afterPaint(): Promise<void> {
  await new Promise((resolve) => (nextFrame(resolve), later(resolve, 50)));
  await afterQueuedTasks();
}

const observeIntersection = IntersectionObserver.prototype.observe;
const Intersections = IntersectionObserver;

/**
 * Resolves once the page has drawn and its intersection observers have been told of that frame. The result is false if
 * the browser draws no frame within `limit` milliseconds.
 */
export async function afterIntersections(limit: number): Promise<boolean> {
  const isDrawn = await new Promise<boolean>((resolve) => {
    // A new observer always gets a first report, in the task in which the page's own get theirs.
    const observer = new Intersections(() => (observer.disconnect(), resolve(true)));
    observeIntersection.call(observer, document.documentElement);
    later(() => resolve(false), limit);
  });
  await afterQueuedTasks();
  return isDrawn;
}
