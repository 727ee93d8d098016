// Tracks the page's unfinished work: which action set each task off, and which tasks merely repeat for ever.

import { afterQueuedTasks, wake } from "./change";
import { now } from "./clock";

export interface Task {
  kind: "timer" | "interval" | "frame" | "read" | "write" | "leave";
  /** A key that tasks of the same kind and target share, by which a loop is recognised. */
  key: string;
  label: string;
  started: number;
  delay: number;
  /** The number of the action that set the task off, or 0 for the loading of the page. */
  action: number;
  background: boolean;
  /**
   * Whether the request may never be answered, and so is waited for only briefly: it goes to another site, or the page
   * also polls for it.
   */
  doubtful?: boolean;
  /**
   * For a background task, the time, on the clock of `now`, until which an absence check still waits for the task and
   * for what it starts.
   */
  heededUntil?: number;
  /** Whether the task is a timer whose code may lead to another page. */
  mayNavigate?: boolean;
  /** Whether the task is a timer whose code may send a write. */
  maySend?: boolean;
  /** For a timeout or an interval: sets it to run next after another delay. */
  reschedule?: (delay: number) => void;
  /** Whether the timer replaced one that the same code had just cancelled, as a debounce's does. */
  isDebounce?: boolean;
  /** For an interval: when it last ran, and whether it has never changed the page or started anything. */
  tickedAt?: number;
  isSilent?: boolean;
}

export const tasks = new Set<Task>();
export const progress = {
  action: 0,
  /** The time, on the clock of `now`, at which the last action began, or the document did if there was no action. */
  actedAt: now(),
  writes: 0,
  /** The time, on the same clock, at which a task that was being waited for last ended. */
  workEndedAt: 0,
};

/** A series of tasks with the same key, each started after the one before had ended. */
interface Chain {
  length: number;
  since: number;
  action: number;
  endedAt: number;
  /**
   * Whether the chain's last task was already waiting before the current action. If it is sent again at once, it is a
   * long poll.
   */
  wasParked: boolean;
  isPoll: boolean;
  /** The value of `occasion` when the chain was last waited for. */
  heeded: number;
}

// A chain counts as a poll once it has lasted this many milliseconds. Until then it may be working through a finite
// list.
const POLL_AFTER = { frame: 0, interval: 0, leave: 0, timer: 2000, read: 3000, write: 3000 };
const POLL_AFTER_AN_ACTIONS_WRITES = 10_000;
/** How many milliseconds a loop of animation frames is waited for, which is as long as an animation is. */
const FRAME_LOOP = 2000;
const INPUT =
  /^(key|mouse|pointer|touch|drag|drop|focus|blur|click|dblclick|contextmenu|input|beforeinput|change|submit)/;

const chains = new Map<string, Chain>();
/** The task whose end the page is reacting to. */
let current: Task | undefined;
/** A counter of actions and their writes. After each of those, the page has reason to fetch anything again. */
let occasion = 0;
export const eventSources = new WeakMap<EventTarget, Task>();

export function beginAction(): void {
  progress.action++;
  progress.actedAt = now();
  occasion++;
}

function isHandlingInput(): boolean {
  return !current && INPUT.test(window.event?.type ?? "");
}

/** The task whose end set off the code that is running, if one did. */
export function causeNow(): Task | undefined {
  const target = window.event?.target;
  return isHandlingInput() ? undefined : (current ?? (target ? eventSources.get(target) : undefined));
}

export function start(kind: Task["kind"], key: string, label: string, delay = 0): Task {
  const isDirect = isHandlingInput();
  const cause = causeNow();
  const task: Task = {
    kind,
    key,
    label,
    delay,
    started: now(),
    action: cause?.action ?? progress.action,
    background: !!cause?.background,
    heededUntil: cause?.heededUntil,
  };
  const chain = chains.get(key);
  if (chain && !isDirect && !task.background) {
    const isRequest = kind === "read" || kind === "write";
    const pollsAfter = kind === "write" && task.action > 0 ? POLL_AFTER_AN_ACTIONS_WRITES : POLL_AFTER[kind];
    const isRenewed = isRequest && chain.wasParked && task.started - chain.endedAt < 50;
    chain.isPoll ||=
      isRenewed || (chain.action === task.action && chain.length >= 2 && task.started - chain.since > pollsAfter);
    // A page may poll for the very thing that an action makes it fetch or save.
    const isNews =
      !isRenewed &&
      task.action > 0 &&
      task.action === progress.action &&
      chain.heeded < occasion &&
      (isRequest || chain.action < task.action);
    task.background = chain.isPoll && !isNews;
    task.doubtful = chain.isPoll;
    chain.heeded = occasion;
    if (kind === "frame" && task.background) task.heededUntil = chain.since + FRAME_LOOP;
  }
  tasks.add(task);
  if (kind === "write" && !task.background) progress.writes++;
  return task;
}

export function drop(task: Task | undefined): void {
  if (!task || !tasks.delete(task) || !isHeeded(task)) return;
  progress.workEndedAt = now();
  wake();
}

/** When a timer or an interval is next to run, on the clock of `now`. */
export function dueAt({ started, tickedAt, delay }: Task): number {
  return (tickedAt ?? started) + delay;
}

/** Whether a task is still waited for: it is not in the background, or its `heededUntil` has not passed. */
export function isHeeded(task: Task): boolean {
  return !task.background || now() < (task.heededUntil ?? 0);
}

/** Ends a task. What the page starts while it reacts to that is set off by the same action. */
export function finish(task: Task): void {
  if (chains.size > 2000) chains.clear();
  const chain = chains.get(task.key) ?? {
    length: 0,
    since: task.started,
    action: task.action,
    endedAt: -1,
    wasParked: false,
    isPoll: false,
    heeded: occasion,
  };
  if (chain.action < task.action) Object.assign(chain, { length: 0, since: task.started, action: task.action });
  // Tasks with the same key that overlap are a batch, and do not lengthen the chain.
  if (task.started >= chain.endedAt) chain.length++;
  chain.endedAt = now();
  chain.wasParked = task.action < progress.action && chain.endedAt - task.started > 1000;
  if (task.key) chains.set(task.key, chain);
  if (task.kind === "write" && !task.background && !task.doubtful) occasion++;
  if (!isHeeded(task)) drop(task);
  else void afterQueuedTasks().then(() => drop(task));
}

/** Makes `task` the cause of what follows, through the promises that its end resolves. */
export function enter(task: Task): void {
  current = task;
  const leave = (hops: number): void => {
    if (current !== task) return;
    if (hops) void Promise.resolve(hops - 1).then(leave);
    else current = undefined;
  };
  leave(24);
}
