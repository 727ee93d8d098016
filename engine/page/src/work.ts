// The page's unfinished work: timers and requests, which action set each off, and which merely repeat for ever.

import { afterQueuedTasks, later, listen, now, wake } from "./change";

export interface Task {
  kind: "timer" | "frame" | "read" | "write" | "leave";
  /** Alike tasks share a key, by which a loop is recognised. */
  key: string;
  label: string;
  started: number;
  delay: number;
  /** The action that set it off; 0 for the loading of the page. */
  action: number;
  background: boolean;
  foreign?: boolean;
}

export const tasks = new Set<Task>();
export const progress = {
  action: 0,
  writes: 0,
  /** Intervals and sockets, which may change the page at any time. */ feeds: 0,
};

/** The task whose callback is running. */
let current: Task | undefined;
const rounds = new Map<string, { count: number; action: number; at: number; loops: boolean }>();
const INPUT =
  /^(key|mouse|pointer|touch|drag|drop|focus|blur|click|dblclick|contextmenu|input|beforeinput|change|submit)/;

export function beginAction(): void {
  progress.action++;
  for (const round of rounds.values()) round.count = 0;
}

function start(kind: Task["kind"], key: string, label: string, delay = 0): Task {
  const direct = !current && INPUT.test(window.event?.type ?? "");
  const round = rounds.get(key);
  // A request that is sent again the moment an older one ends is a long poll.
  const renewed = round && kind !== "timer" && round.action < progress.action && now() - round.at < 50 && !current;
  const loops = !direct && !!round && (round.loops || round.count >= 2 || !!renewed);
  if (loops) round.loops = true;
  // What an action's own timer writes is waited for, even if the page also does so by itself.
  const owed = kind === "write" && current && !current.background && current.action > 0;
  const background = !owed && (loops || !!current?.background);
  const task = { kind, key, label, delay, background, started: now(), action: current?.action ?? progress.action };
  tasks.add(task);
  if (kind === "write" && !background) progress.writes++;
  return task;
}

function drop(task: Task | undefined): void {
  if (task && tasks.delete(task) && !task.background) wake();
}

function finish(task: Task): void {
  if (rounds.size > 2000) rounds.clear();
  const round = rounds.get(task.key) ?? { count: 0, action: 0, at: -1, loops: false };
  // Alike tasks that overlap are a batch, not a loop.
  if (task.started >= round.at && task.action === progress.action) round.count++;
  rounds.set(task.key, Object.assign(round, { action: task.action, at: now() }));
  if (task.background) drop(task);
  else void afterQueuedTasks().then(() => drop(task));
}

type Callback = (this: unknown, ...args: unknown[]) => unknown;

function within(task: Task, callback: Callback, self: unknown, args: unknown[]): unknown {
  current = task;
  try {
    return callback.apply(self, args);
  } finally {
    // The promises that the callback resolved are its doing too.
    void Promise.resolve().then(() => (current = undefined));
  }
}

/** Replaces a method, which still looks native to a page that inspects it. */
export function hook<T extends object>(
  owner: T,
  name: keyof T,
  call: (native: Callback, self: never, args: never[]) => unknown,
): void {
  if (owner[name]) owner[name] = new Proxy(owner[name] as Callback, { apply: call as never }) as never;
}

function hookScheduler(kind: "timer" | "frame", set: keyof Window, clear: (keyof Window)[]): void {
  const pending = new Map<unknown, Task>();
  const source = Function.prototype.toString;
  hook(window as Window, set, (native, _, [callback, ...rest]: unknown[]) => {
    if (typeof callback !== "function") return native.call(window, callback, ...rest);
    const delay = Number(rest[0]) || 0;
    const task = start(kind, kind + delay + source.call(callback).slice(0, 200), "a timer", delay);
    const run = function (this: unknown, ...args: unknown[]): unknown {
      pending.delete(id);
      finish(task);
      return within(task, callback as Callback, this, args);
    };
    const id = native.call(window, run, ...rest);
    pending.set(id, task);
    return id;
  });
  for (const name of clear) {
    hook(window as Window, name, (native, _, [id]: unknown[]) => {
      drop(pending.get(id));
      pending.delete(id);
      return native.call(window, id);
    });
  }
}

function startRequest(method: string, address: string, body: unknown): Task {
  const url = URL.parse(address, document.baseURI) ?? new URL("about:blank");
  const site = (host: string): string => host.split(".").slice(-2).join(".");
  // Cursors and cache busters differ from one poll to the next.
  const shape = `${[...url.searchParams.keys()]}${typeof body === "string" ? body.slice(0, 500).replace(/\d+/g, "") : ""}`;
  const label = `${method.toUpperCase()} ${url.pathname}`;
  const task = start(/^(get|head|options)$/i.test(method) ? "read" : "write", label + url.host + shape, label);
  task.foreign = site(url.hostname) !== site(location.hostname);
  return task;
}

function hookRequests(): void {
  const answered = new WeakMap<Response, Task>();
  const track = <T>(task: Task, promise: unknown): Promise<T> => (promise as Promise<T>).finally(() => finish(task));
  hook(window, "fetch", (native, _, args: unknown[]) => {
    const [input, options] = args as [Request, RequestInit | undefined];
    const task = startRequest(
      String(options?.method ?? input?.method ?? "GET"),
      String(input?.url ?? input),
      options?.body,
    );
    // Reports to another site, whose answer the page cannot or will not read.
    if (task.foreign && (options?.keepalive || options?.mode === "no-cors")) task.background = true;
    return track<Response>(task, native.apply(window, args)).then(
      (response) => (answered.set(response, task), response),
    );
  });
  for (const reader of ["json", "text", "blob", "arrayBuffer"] as const) {
    hook(Response.prototype, reader, (native, response: Response) => {
      const request = answered.get(response);
      if (!request) return native.call(response);
      const task = { ...request, key: "" };
      tasks.add(task);
      return track(task, native.call(response));
    });
  }
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  hook(XMLHttpRequest.prototype, "open", (native, request: XMLHttpRequest, args) => {
    opened.set(request, args);
    return native.apply(request, args);
  });
  hook(XMLHttpRequest.prototype, "send", (native, request: XMLHttpRequest, args) => {
    const result = native.apply(request, args);
    const [method, address] = opened.get(request) ?? [];
    if (request.readyState === 1) {
      const task = startRequest(String(method), String(address), args[0]);
      listen.call(request, "loadend", () => finish(task), { once: true });
    }
    return result;
  });
}

function hookFeeds(): void {
  const intervals = new Set<unknown>();
  const ticking: Task = { kind: "timer", key: "", label: "", started: 0, delay: 0, action: 0, background: true };
  hook(window, "setInterval", (native, _, [callback, ...rest]: unknown[]) => {
    const tick = function (this: unknown, ...args: unknown[]): unknown {
      return within(ticking, callback as Callback, this, args);
    };
    const id = native.call(window, typeof callback === "function" ? tick : callback, ...rest);
    intervals.add(id);
    progress.feeds++;
    return id;
  });
  hook(window, "clearInterval", (native, _, [id]: unknown[]) => {
    if (intervals.delete(id)) progress.feeds--;
    return native.call(window, id);
  });
  for (const name of ["WebSocket", "EventSource", "Worker"] as const) {
    const construct = (target: never, args: unknown[], as: never): object => (
      progress.feeds++,
      Reflect.construct(target, args, as)
    );
    window[name] = new Proxy(window[name], { construct } as never) as never;
  }
}

/** Covers the moment between the page deciding to leave and the browser saying that it is leaving. */
function leaving(): void {
  const task = start("leave", "", "a navigation");
  task.background = false;
  later(() => drop(task), 300);
}

export function noteSubmit(event: Event): void {
  const form = event.target as Element;
  const submitter = (event as SubmitEvent).submitter;
  const stays = (submitter?.getAttribute("formmethod") ?? form.getAttribute("method")) === "dialog";
  void afterQueuedTasks().then(() => event.defaultPrevented || stays || leaving());
}

export function trackWork(): void {
  hookScheduler("timer", "setTimeout", ["clearTimeout", "clearInterval"]);
  hookScheduler("frame", "requestAnimationFrame", ["cancelAnimationFrame"]);
  hookRequests();
  hookFeeds();
  listen.call(window, "submit", noteSubmit, true);
  const navigation = (window as { navigation?: EventTarget }).navigation;
  if (!navigation) return listen.call(window, "beforeunload", leaving);
  listen.call(navigation, "navigate", (event) => {
    if (!(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument) leaving();
  });
}
