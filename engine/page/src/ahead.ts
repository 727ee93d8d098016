// Runs the page's timers and animations ahead of their time, when they are all that a step is waiting for.

import { afterPaint, afterQueuedTasks, contentChanged, later, takeVersion, version } from "./change";
import { clock, now } from "./clock";
import { pushes, stillExpected } from "./expected";
import { isTiedToServer, shiftClocks } from "./lead";
import { runningAnimations } from "./scan";
import { dueAt, tasks } from "./work";

// These times are in milliseconds.
/** A document's clocks are never further ahead than this. */
const FURTHEST_AHEAD = 5000;
/** What is due this soon is left to happen by itself. */
const SOON = 8;
/** An animation may show something in its middle alone, so the page is looked at this often while one runs. */
const ANIMATION_STRIDE = 100;

/** How many milliseconds an animation has to run. One that follows a scroll bar, or never ends, has infinitely many. */
export function timeLeft({ effect, currentTime, playbackRate, timeline }: Animation): number {
  if (!(timeline instanceof DocumentTimeline)) return Infinity;
  const end = playbackRate < 0 ? 0 : Number(effect?.getComputedTiming().endTime);
  const left = (end - Number(currentTime)) / playbackRate;
  return Number.isFinite(left) ? left : Infinity;
}

/**
 * Returns how far the clocks may jump, if they may. Nothing may be going on that keeps real time: a request, a message, a
 * connection through which a server can push, a loop of frames or another document.
 */
export function possibleJump(): number | undefined {
  const isAlone = window === top && !window.length && !document.querySelector("meta[http-equiv=refresh i]");
  const mayHear = pushes.open > 0 || stillExpected().some(({ nature }) => nature !== "animation");
  if (!isAlone || mayHear || isTiedToServer()) return;
  const jump = untilNextEvent();
  return jump > SOON && clock.ahead + jump <= FURTHEST_AHEAD ? jump : undefined;
}

/** The time until the next timer, tick or stride of an animation. It is 0 while work goes on that cannot be moved. */
function untilNextEvent(): number {
  const timers = [...tasks].map((task) => (task.reschedule ? dueAt(task) - now() : 0));
  const ends = runningAnimations().map(timeLeft).filter(Number.isFinite);
  const strides = ends.map((left) => Math.min(left, ANIMATION_STRIDE));
  return Math.ceil([...timers, ...strides].reduce((first, time) => Math.min(first, time), Infinity));
}

/**
 * Moves the clocks to the next event, by `longest` at most. Nothing happens if the page has changed since its version
 * `seen`, which must be looked at first.
 */
export async function runAhead(seen: number, longest: number): Promise<void> {
  takeVersion();
  const jump = Math.min(longest, untilNextEvent());
  if (seen !== version.any || jump <= 0) return;
  const animations = runningAnimations().filter((animation) => timeLeft(animation) < Infinity);
  const endsAnAnimation = animations.some((animation) => timeLeft(animation) <= jump);
  for (const animation of animations)
    animation.currentTime =
      Number(animation.currentTime) + Math.min(jump, timeLeft(animation)) * animation.playbackRate;
  if (animations.length) contentChanged();
  shiftClocks(jump);
  await new Promise((resolve) => later(resolve, 0));
  // The page is told of an animation's end with the next frame.
  await (endsAnAnimation ? afterPaint() : afterQueuedTasks());
}
