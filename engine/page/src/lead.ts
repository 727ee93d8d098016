// The lead of the page's clocks over real time. A server keeps real time, so before anything is sent to it, the page is
// held until the server has had as long as it would have had.

import { listen } from "./change";
import { clock, now, realNow } from "./clock";
import { hook } from "./hook";
import { runningAnimations } from "./scan";
import { causeNow, dueAt, progress, tasks } from "./work";

let lastActionHeld: number | undefined;

/** Gives the lead back before whatever sends something, and before the start of a time limit that cannot be moved. */
export function trackLead(): void {
  const holdBefore = <T extends object>(owner: T, name: keyof T): void =>
    hook(owner, name, (native, self, args) => (giveBackLead(), native.apply(self, args)));
  holdBefore(window, "fetch");
  holdBefore(window, "open");
  holdBefore(XMLHttpRequest.prototype, "send");
  holdBefore(WebSocket.prototype, "send");
  holdBefore(Worker.prototype, "postMessage");
  holdBefore(Navigator.prototype, "sendBeacon");
  holdBefore(AbortSignal, "timeout");
  const isLinkToATab = (node: EventTarget): boolean => node instanceof HTMLAnchorElement && !!node.target;
  listen.call(window, "click", (event) => event.composedPath().some(isLinkToATab) && giveBackLead(), true);
}

/** Moves the clocks by so many milliseconds. Every timer moves with them, so all keep their order. */
export function shiftClocks(by: number): void {
  clock.ahead += by;
  const timers = [...tasks].filter((task) => task.reschedule).sort((one, other) => dueAt(one) - dueAt(other));
  timers.forEach((timer) => timer.reschedule!(Math.max(0, dueAt(timer) - now())));
}

/** Whether the last action's timers have turned out to be waiting for the server, so that running more ahead is no use. */
export function isTiedToServer(): boolean {
  return lastActionHeld === progress.action;
}

/**
 * Must be called just before anything is sent. After `POST /import`, a timer of a second that is run at once would send
 * `GET /status` a second early, so this stops the page and its clocks for that second. Nothing but a busy loop stops all
 * of a page.
 */
export function giveBackLead(): void {
  const lead = clock.ahead;
  if (!lead) return;
  const started = runningAnimations().filter(({ pending, timeline }) => !pending && timeline === document.timeline);
  for (const end = realNow() + lead; realNow() < end;);
  for (const animation of started)
    animation.currentTime = Number(animation.currentTime) - lead * animation.playbackRate;
  shiftClocks(-lead);
  if (causeNow()) lastActionHeld = progress.action;
}
