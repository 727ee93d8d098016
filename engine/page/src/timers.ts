// Wraps the page's timers, animation frames and intervals, so that `work.ts` knows of each.

import { later, takeVersion } from "./change";
import { clock, now } from "./clock";
import { type Callback, hook, sourceOf } from "./hook";
import { causeNow, drop, enter, finish, progress, start, type Task, tasks } from "./work";

// An absence check waits for an interval only for this many milliseconds, since it may be a clock or a poll.
const INTERVAL = 3000;
const INTERVAL_THAT_STOPS_ITSELF = 5000;

const LONGEST_SLEEP = 3000;
const SHORTEST_DEBOUNCE = 30;

const SETS_THE_ADDRESS = /location(\.href)?\s*=[^=]|location\.(assign|replace|reload)\(/;
/** Matches code that names the address, the history or a router, or that passes a path to a function. */
const NAVIGATES = /location|history|navigat|redirect|router|\.(reload|submit)\(|\(["'`]\/[\w"'`]/i;
const SENDS = /fetch\(|save|send|submit|persist|flush|mutat|\.(post|put|patch)\(/i;
const STOPS_AN_INTERVAL = /clear(Interval|Timeout)/;

/** A task, and the id under which it is scheduled now. The page still knows it by its first id. */
interface Scheduled {
  task: Task;
  scheduled: unknown;
}

const cancelTimeout = clearTimeout.bind(window);

export function trackTimers(): void {
  hookScheduler("timer", "setTimeout", ["clearTimeout", "clearInterval"], Number);
  hookScheduler("timer", "requestIdleCallback", ["cancelIdleCallback"], () => 0);
  hookScheduler("frame", "requestAnimationFrame", ["cancelAnimationFrame"], () => 0);
  hookIntervals();
}

function hookScheduler(
  kind: "timer" | "frame",
  set: keyof Window,
  clear: (keyof Window)[],
  delayOf: (argument: unknown) => number,
): void {
  const pending = new Map<unknown, Scheduled>();
  /** The event during which the page last cancelled a task. */
  let cancelledIn: Event | undefined;
  hook(window as Window, set, (native, _, [callback, ...rest]: unknown[]) => {
    const isCode = typeof callback !== "function";
    const source = isCode ? String(callback) : sourceOf(callback);
    const delay = delayOf(rest[0]) || 0;
    const id = native.call(window, isCode ? callback : run, ...rest);
    const task = start(kind, `${set} ${delay} ${source.slice(0, 200)}`, "a timer", delay);
    // An awaited sleep's callback is only a promise's nameless resolver, so any code may follow it.
    const isSleep = !isCode && !callback.name && source.includes("[native code]") && delay <= LONGEST_SLEEP;
    task.mayNavigate = delay > 0 && (looksLikeRedirect(source, task.action) || (isSleep && task.action > 0));
    task.maySend = delay > 0 && SENDS.test(source);
    task.background ||= set === "requestIdleCallback";
    if (set === "requestIdleCallback") task.heededUntil ??= task.started + INTERVAL;
    task.isDebounce = delay >= SHORTEST_DEBOUNCE && !!cancelledIn && cancelledIn === window.event;
    const entry = { task, scheduled: id };
    pending.set(id, entry);
    if (set === "setTimeout" && !isCode)
      task.reschedule = (left) => {
        cancelTimeout(entry.scheduled as number);
        entry.scheduled = native.call(window, run, left, ...rest.slice(1));
      };
    // Code in a string cannot be wrapped, so a twin timer marks its end.
    if (isCode) native.call(window, () => pending.delete(id) && finish(task), delay);
    function run(this: unknown, ...args: unknown[]): unknown {
      pending.delete(id);
      finish(task);
      task.reschedule = undefined;
      enter(task);
      return (callback as Callback).apply(this, kind === "frame" ? [(args[0] as number) + clock.ahead] : args);
    }
    return id;
  });
  for (const name of clear) {
    hook(window as Window, name, (native, _, [id]: unknown[]) => {
      const entry = pending.get(Number(id));
      cancelledIn = window.event;
      drop(entry?.task);
      pending.delete(Number(id));
      return native.call(window, entry?.scheduled ?? id);
    });
  }
}

function hookIntervals(): void {
  const running = new Map<unknown, Scheduled>();
  hook(window, "setInterval", (native, _, [callback, ...rest]: unknown[]) => {
    const isCode = typeof callback !== "function";
    const task = intervalTask(isCode ? String(callback) : sourceOf(callback), Number(rest[0]) || 0);
    const tick = (): unknown => {
      enter(task);
      const before = [takeVersion(), tasks.size].join();
      task.tickedAt = now();
      try {
        return (callback as Callback).apply(window, rest.slice(1));
      } finally {
        task.isSilent &&= before === [takeVersion(), tasks.size].join();
      }
    };
    const repeat = (): unknown => native.call(window, isCode ? callback : tick, ...rest);
    const id = repeat();
    const entry = { task, scheduled: id };
    if (!isCode)
      task.reschedule = (left) => {
        cancelTimeout(entry.scheduled as number);
        entry.scheduled = later(() => ((entry.scheduled = repeat()), tick()), left);
      };
    running.set(id, entry);
    tasks.add(task);
    return id;
  });
  for (const name of ["clearInterval", "clearTimeout"] as const) {
    hook(window, name, (native, _, [id]: unknown[]) => {
      const entry = running.get(Number(id));
      if (entry) finish(Object.assign(entry.task, { reschedule: undefined }));
      running.delete(Number(id));
      return native.call(window, entry?.scheduled ?? id);
    });
  }
}

/**
 * Returns the task for a new interval. Nearly every page starts intervals as it loads, so those are waited for only if
 * their code shows that they will stop.
 */
function intervalTask(source: string, delay: number): Task {
  const cause = causeNow();
  const action = cause?.action ?? progress.action;
  const heededFor = STOPS_AN_INTERVAL.test(source) ? INTERVAL_THAT_STOPS_ITSELF : action > 0 ? INTERVAL : 0;
  return {
    kind: "interval",
    key: "",
    label: "a timer",
    started: now(),
    delay,
    action,
    background: true,
    isSilent: true,
    heededUntil: cause?.background ? cause.heededUntil : now() + heededFor,
    mayNavigate: looksLikeRedirect(source, action),
  };
}

/**
 * Whether a timer's code looks as if it navigates. A page sets many timers as it loads, so one of those counts only if
 * it plainly sets the address.
 */
function looksLikeRedirect(source: string, action: number): boolean {
  return (action > 0 ? NAVIGATES : SETS_THE_ADDRESS).test(source);
}
