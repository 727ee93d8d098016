// The lead of the page's clocks over real time. A server keeps real time, so before the page asks it something, the page
// is held until the server has had as long as it would have had.

import { clock, now, realNow } from "./clock";
import { postponeExpected } from "./expected";
import { causeNow, dueAt, progress, tasks } from "./work";

/** These methods say what is to be, and their answers do not depend on how long the server has had. */
const ASKS_NOTHING = /^(put|patch|delete)$/i;
const ONLY_READS = /^(get|head|options)$/i;

/** The lead when each action first sent anything, and when it first sent each request. */
const leadAtFirstContact = new Map<number, number>();
const leadAtFirstRequest = new Map<string, number>();
let lastActionHeld: number | undefined;

/** Moves the clocks by so many milliseconds. Every timer moves with them, so all keep their order. */
export function shiftClocks(by: number): void {
  postponeExpected(by);
  clock.ahead += by;
  const timers = [...tasks].filter((task) => task.reschedule).sort((one, other) => dueAt(one) - dueAt(other));
  timers.forEach((timer) => timer.reschedule!(Math.max(0, dueAt(timer) - now())));
}

/** Notes that the server may be at work on something that the page's loading will ask about. */
export function noteContactBeforeLoading(): void {
  leadAtFirstContact.set(0, 0);
}

/** Whether the last action's timers have turned out to be waiting for the server, so that running more ahead is no use. */
export function isTiedToServer(): boolean {
  return lastActionHeld === progress.action;
}

/**
 * Must be called just before the page sends anything. After `POST /import`, a timer of a second that is run at once would
 * send `GET /status` a second early, so this gives that second back.
 */
export function beforeSending(method: string, address: string): void {
  const cause = causeNow();
  const action = cause?.action ?? progress.action;
  const isPoll = !!cause?.background || (action === 0 && progress.action > 0);
  // Cursors and cache busters differ from one poll to the next.
  const request = `${action} ${method} ${address.replace(/\d+/g, "")}`;
  const earlier = [
    leadAtFirstContact.get(progress.action),
    ...(isPoll ? [] : [leadAtFirstContact.get(action), leadAtFirstRequest.get(request)]),
  ];
  if (!ASKS_NOTHING.test(method)) giveBackLead(Math.min(...earlier.map((lead) => lead ?? Infinity)));
  if (isPoll) return;
  if (leadAtFirstRequest.size < 2000 && !leadAtFirstRequest.has(request)) leadAtFirstRequest.set(request, clock.ahead);
  // A page that is being opened reads many things, and none of those reads starts work that another waits for.
  const mayStartWork = action > 0 || !ONLY_READS.test(method);
  if (mayStartWork && !leadAtFirstContact.has(action)) leadAtFirstContact.set(action, clock.ahead);
}

/** Must be called just before the page goes to another, which may be the same one again. */
export function beforeLeaving(): void {
  if (progress.action === 0) noteContactBeforeLoading();
  beforeSending("GET", "");
}

/** Stops the page and its clocks until they are only `lead` ahead. Nothing but a busy loop stops all of a page. */
function giveBackLead(lead: number): void {
  const excess = clock.ahead - lead;
  if (excess <= 0) return;
  for (const end = realNow() + excess; realNow() < end;);
  shiftClocks(-excess);
  lastActionHeld = progress.action;
}
