// Wraps the page's timers, requests and navigations, so that `work.ts` knows of each.

import { afterQueuedTasks, later, listen } from "./change";
import { drop, enter, eventSources, finish, progress, start, type Task, tasks } from "./work";

type Callback = (this: unknown, ...args: unknown[]) => unknown;

export function trackWork(): void {
  hookScheduler("timer", "setTimeout", ["clearTimeout", "clearInterval"]);
  hookScheduler("frame", "requestAnimationFrame", ["cancelAnimationFrame"]);
  hookFetch();
  hookXhr();
  hookFeeds();
  hookLeaving();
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
      enter(task);
      return callback.apply(this, args);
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

function startRequest(method: string, address: string, body: unknown, isUnread = false): Task {
  const url = URL.parse(address, document.baseURI) ?? new URL("about:blank");
  const site = (host: string): string => host.split(".").slice(-2).join(".");
  // Cursors and cache busters differ from one poll to the next.
  const shape = `${[...url.searchParams.keys()]}${typeof body === "string" ? body.slice(0, 500).replace(/\d+/g, "") : ""}`;
  const label = `${method.toUpperCase()} ${url.pathname}`;
  const task = start(/^(get|head|options)$/i.test(method) ? "read" : "write", label + url.host + shape, label);
  const isForeign = site(url.hostname) !== site(location.hostname);
  task.doubtful ||= isForeign && task.kind === "write";
  // A report to another site, whose answer the page cannot or will not read.
  task.background ||= isForeign && isUnread;
  return task;
}

function hookFetch(): void {
  const answered = new WeakMap<Response, Task>();
  const track = <T>(task: Task, promise: unknown): Promise<T> =>
    (promise as Promise<T>).finally(() => (finish(task), enter(task)));
  hook(window, "fetch", (native, _, args: unknown[]) => {
    const [input, options] = args as [Request, RequestInit | undefined];
    const isUnread = options?.keepalive || options?.mode === "no-cors";
    const task = startRequest(
      String(options?.method ?? input?.method ?? "GET"),
      String(input?.url ?? input),
      options?.body,
      isUnread,
    );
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
}

function hookXhr(): void {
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
      eventSources.set(request, task);
      listen.call(request, "readystatechange", () => request.readyState === 4 && tasks.has(task) && finish(task), true);
    }
    return result;
  });
}

function hookFeeds(): void {
  const intervals = new Set<unknown>();
  const ticking: Task = { kind: "timer", key: "", label: "", started: 0, delay: 0, action: 0, background: true };
  hook(window, "setInterval", (native, _, [callback, ...rest]: unknown[]) => {
    const tick = function (this: unknown, ...args: unknown[]): unknown {
      enter(ticking);
      return (callback as Callback).apply(this, args);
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
function hookLeaving(): void {
  const leaving = (): void => {
    const task = start("leave", "", "a navigation");
    task.background = false;
    later(() => drop(task), 300);
  };
  const submitting = (event: Event): void => {
    const method =
      (event as SubmitEvent).submitter?.getAttribute("formmethod") ?? (event.target as Element).getAttribute("method");
    void afterQueuedTasks().then(() => event.defaultPrevented || method === "dialog" || leaving());
  };
  listen.call(window, "submit", submitting, true);
  const navigation = (window as { navigation?: EventTarget }).navigation;
  if (!navigation) return listen.call(window, "beforeunload", leaving);
  listen.call(navigation, "navigate", (event) => {
    if (!(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument) leaving();
  });
}
