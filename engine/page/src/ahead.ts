// Runs a timer ahead of its time, when that timer is all that a step is waiting for and only the page can tell.

import { afterQueuedTasks, later, takeVersion, version } from "./change";
import { clock, now } from "./clock";
import { firstExpected } from "./expected";
import { runningAnimations } from "./scan";
import { isHeeded, progress, type Task, tasks } from "./work";

/** A document's clocks are never more than this many milliseconds ahead. */
const FURTHEST_AHEAD = 10_000;
/** A timer that is due within this many milliseconds is left to run by itself. */
const SOON = 20;

function dueAt({ started, tickedAt, delay }: Task): number {
  return (tickedAt ?? started) + delay;
}

/**
 * Returns the timer that may be run now, if one may. It must be the next thing that the page would do. Nothing may be
 * going on that keeps real time: a request since the action, a message, an interval, an animation or another document.
 */
export function timerToRunAhead(): Task | undefined {
  const isAlone = window === top && !window.length && !document.querySelector("meta[http-equiv=refresh i]");
  if (!isAlone || progress.action === 0 || progress.lastActionThatSent === progress.action || firstExpected()) return;
  const all = [...tasks];
  const isFarOff = (task: Task): boolean => task.kind === "interval" && task.delay > FURTHEST_AHEAD && !isHeeded(task);
  if (all.some((task) => task.kind !== "timer" && !isFarOff(task))) return;
  const [next] = all.sort((one, other) => dueAt(one) - dueAt(other));
  if (!next?.reschedule || next.background || next.action !== progress.action) return;
  const left = dueAt(next) - now();
  const isAnimated = runningAnimations().some(({ effect }) => Number(effect?.getComputedTiming().endTime) < Infinity);
  return left > SOON && clock.ahead + left <= FURTHEST_AHEAD && !isAnimated ? next : undefined;
}

/**
 * Moves the clocks to the next timer. Every other timer comes as much sooner, so they all keep their order. Nothing
 * happens if the page has changed since its version `seen`, which must be looked at first.
 */
export async function runAhead(seen: number): Promise<void> {
  takeVersion();
  const next = seen === version.any && timerToRunAhead();
  if (!next) return;
  clock.ahead += Math.ceil(dueAt(next) - now());
  const timers = [...tasks].filter((task) => task.reschedule).sort((one, other) => dueAt(one) - dueAt(other));
  timers.forEach((timer) => timer.reschedule!(Math.max(0, dueAt(timer) - now())));
  await new Promise((resolve) => later(resolve, 0));
  await afterQueuedTasks();
}
