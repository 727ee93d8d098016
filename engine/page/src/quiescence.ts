// Decides whether the page has done enough of its work for a step to go on.

import { changed, contentChanged, isScriptless, listen, version, wake } from "./change";
import { clock, now } from "./clock";
import { possibleJump, timeLeft } from "./ahead";
import { hasChannels, isWorkerSilent } from "./channels";
import { expectReply, stillExpected } from "./expected";
import type { Quiescence, Work } from "./protocol";
import { lastScan, runningAnimations } from "./scan";
import { isHeeded, progress, type Task, tasks } from "./work";

// These times are in milliseconds. `docs/waiting.md` explains each of them.
const ACTION_TIMER = 1000;
const SETTLING_TIMER = 2000;
const SENDING_TIMER = 5000;
const START_UP_TIMER = 100;
const LOAD_AFTER_PARSING = 3000;
const START_UP_READ = 1000;
const ACTION_READ = 3000;
const LONG_POLL = 10_000;
const REDIRECT = 5000;
const WATCHER = 250;

let parsed = document.readyState === "loading" ? Infinity : now();

/** The scripts that have run or failed, or that are being waited for. */
const knownScripts = new WeakSet<EventTarget>();

export function trackLoading(): void {
  listen.call(window, "DOMContentLoaded", () => ((parsed = now()), contentChanged()), true);
  listen.call(window, "pageshow", wake);
  for (const type of ["load", "error"]) listen.call(document, type, ({ target }) => knownScripts.add(target!), true);
}

function isLoading(): boolean {
  return document.readyState !== "complete" && now() - parsed < LOAD_AFTER_PARSING;
}

function isOwed(task: Task): boolean {
  return (
    task.kind === "write" && task.action > 0 && !task.background && !(task.doubtful && now() - task.started > LONG_POLL)
  );
}

function holdsUp(task: Task, quiescence: Quiescence, timeout: number): boolean {
  const age = now() - task.started;
  const caused = task.action > 0 && task.action === progress.action;
  if (task.kind === "leave" || isOwed(task)) return true;
  if (quiescence === "idle") return task.delay - age <= timeout;
  if (task.background)
    return quiescence === "settled" && task.delay <= SETTLING_TIMER && (isHeeded(task) || mayTakeUpTheAction(task));
  if (task.kind === "frame") return age < START_UP_TIMER;
  if (quiescence === "finished")
    return (
      task.action > 0 &&
      (task.kind === "timer" ? task.delay <= (task.maySend ? SENDING_TIMER : SETTLING_TIMER) : age < ACTION_READ)
    );
  if (task.kind === "timer") {
    if (quiescence === "settled") return task.delay <= SETTLING_TIMER;
    return caused ? task.delay <= ACTION_TIMER : task.delay <= START_UP_TIMER && now() - parsed < START_UP_READ;
  }
  if (quiescence === "settled" || (quiescence === "fetched" && caused))
    return age < (task.doubtful ? ACTION_READ : Math.max(LONG_POLL, timeout));
  // A read during start-up is timed from when the page was parsed, or a page that polls would never finish starting up.
  return (
    quiescence !== "written" &&
    (task.action ? age : now() - parsed) < (caused || quiescence === "fetched" ? ACTION_READ : START_UP_READ)
  );
}

/**
 * Whether a step is waiting for a timer or an animation. A step that nothing holds up is still looking for something,
 * which a short one of either may bring.
 */
function awaitsTheClock(blocker: Task | undefined, isBusy: boolean): boolean {
  if (blocker) return blocker.kind === "timer" && !blocker.background;
  const mayBringIt = (task: Task): boolean =>
    !isBusy && task.kind === "timer" && task.action === progress.action && !task.background;
  const lengths = [...[...tasks].filter(mayBringIt).map(({ delay }) => delay), ...runningAnimations().map(timeLeft)];
  return lengths.some((length) => length <= SETTLING_TIMER);
}

/**
 * Whether to wait for an interval that was already running. It may pick up what an action has left for it, so it is
 * given one tick. A fast interval that is neither a clock nor a poll is watching for something, and is given as long as
 * a timer.
 */
function mayTakeUpTheAction({ kind, delay, tickedAt = -1, isSilent }: Task): boolean {
  if (kind !== "interval" || delay > ACTION_TIMER || now() - progress.actedAt > SETTLING_TIMER) return false;
  return (progress.action > 0 && tickedAt < progress.actedAt) || (!!isSilent && delay <= WATCHER);
}

/**
 * Whether the last action has scheduled what may be a redirect: any timer of up to two seconds, a longer one whose code
 * looks as if it navigates, or a meta refresh on the page that the action led to.
 */
export function mayRedirect(): boolean {
  const isSuspect = (task: Task): boolean => {
    if (task.action !== progress.action || !isHeeded(task)) return false;
    if (task.kind !== "timer" && task.kind !== "interval") return false;
    const isPlainTimer = task.action > 0 && !task.background && task.delay <= SETTLING_TIMER;
    return isPlainTimer || (!!task.mayNavigate && task.delay <= REDIRECT);
  };
  const refresh = document.querySelector("meta[http-equiv=refresh i][content*='url=' i]")?.getAttribute("content");
  const refreshesIn = parseFloat(refresh ?? "") * 1000;
  return [...tasks].some(isSuspect) || (refreshesIn <= REDIRECT && now() - parsed < refreshesIn + ACTION_TIMER);
}

const watchedAnimations = new WeakSet<Animation>();

/**
 * Expects the end of each short animation. One is over only when the page has been told so, which is a frame after its
 * time is up.
 */
function expectAnimations(): void {
  for (const animation of runningAnimations()) {
    const left = timeLeft(animation);
    if (left > SETTLING_TIMER || watchedAnimations.has(animation)) continue;
    watchedAnimations.add(animation);
    const done = expectReply("an animation", now() + Math.max(left, 0) + ACTION_TIMER, "animation");
    const end = (): void => (watchedAnimations.delete(animation), done());
    animation.finished.then(end, end);
  }
}

/**
 * Expects each new script to run. Watching its request is not enough, since that is open for only a part of the time
 * between the script being added and its running.
 */
function expectScripts(): void {
  for (const script of document.scripts) {
    if (!script.src || script.noModule || !/^$|module|javascript/.test(script.type) || knownScripts.has(script))
      continue;
    knownScripts.add(script);
    const done = expectReply("a script", now() + ACTION_READ);
    for (const type of ["load", "error"]) listen.call(script, type, done);
  }
}

/**
 * Returns the state of the page's work, with what the given kind of quiescence is still waiting for. `timeout` is the
 * step's timeout.
 */
export function state(quiescence: Quiescence, timeout: number): Work {
  const isSettling = quiescence === "settled" || quiescence === "idle";
  if (isSettling) {
    expectAnimations();
    expectScripts();
  }
  const all = [...tasks];
  const loading = isLoading();
  const isFetch = (task: Task): boolean =>
    (task.kind === "read" || task.kind === "write") &&
    !task.background &&
    (task.action > 0 || now() - task.started < LONG_POLL);
  const blocker = all.find(isOwed) ?? all.find((task) => holdsUp(task, quiescence, timeout));
  const busy =
    (loading ? "the page to load" : undefined) ??
    blocker?.label ??
    (isSettling ? stillExpected()[0]?.label : undefined) ??
    (quiescence === "finished" && isWorkerSilent() ? "a worker" : undefined) ??
    (quiescence === "idle" && hasChannels() ? "a message" : undefined);
  // The timers of a page's loading are hurried only to find something, and never to judge that it is absent.
  const keepsRealTime = loading || (isSettling && (blocker ?? progress).action === 0);
  return {
    version: version.any,
    jump_ms: !keepsRealTime && awaitsTheClock(blocker, !!busy) ? possibleJump() : undefined,
    lead_ms: clock.ahead,
    may_change_unseen: quiescence === "idle" && mayChangeUnseen(),
    busy,
    fetching: loading || all.some(isFetch),
    writing: all.some(isOwed),
    loading,
    leaving: all.some((task) => task.kind === "leave"),
    writes: progress.writes,
  };
}

/** Whether something that is not tracked may still change the page: an animation, a film, a hidden frame, a service worker. */
function mayChangeUnseen(): boolean {
  const shownFrames = lastScan().boxes.filter((box) => box.role === "frame" && box.visible).length;
  return (
    runningAnimations().length > 0 ||
    [...document.querySelectorAll<HTMLMediaElement>("video,audio")].some((media) => !media.paused) ||
    !!document.querySelector("meta[http-equiv=refresh i]") ||
    window.length > shownFrames ||
    (origin !== "null" && !!navigator.serviceWorker?.controller)
  );
}

/** Waits up to `limit` milliseconds for the page to differ from its version `seen`, or for a wait for a reply to end. */
export function nextChange(seen: number, limit: number): Promise<void> | void {
  return changed(seen, Math.min(limit, ...stillExpected().map(({ until }) => until - now() + 1)));
}

/** Waits until `done`, for at most `limit` milliseconds. */
export async function until(done: () => boolean, limit: number): Promise<void> {
  for (const end = now() + limit; !isScriptless && !done() && now() < end;)
    await changed(version.any, Math.min(50, end - now()));
}

/**
 * Waits for the very short timers with which a field rewrites what was typed, and returns whether there were any.
 * Between two keys a debounce is not waited for, since the next key cancels it.
 */
export async function afterEcho(isBetweenKeys: boolean): Promise<boolean> {
  const isEcho = (task: Task): boolean =>
    task.action === progress.action &&
    !task.background &&
    !(isBetweenKeys && task.isDebounce) &&
    (task.kind === "timer" || task.kind === "frame") &&
    task.delay <= START_UP_TIMER;
  const echoing = (): boolean => [...tasks].some(isEcho);
  const echoed = echoing();
  await until(() => !echoing(), 3 * START_UP_TIMER);
  return echoed;
}

export function loaded(limit: number): Promise<void> {
  return until(() => !isLoading(), limit);
}
