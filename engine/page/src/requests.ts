// Wraps the page's requests and navigations, so that `work.ts` knows of each.

import { expectPush } from "./channels";
import { afterQueuedTasks, later, listen } from "./change";
import { now } from "./clock";
import { boundFromNow, expectReply } from "./expected";
import { afterAccess, afterCall, hook } from "./hook";
import { noteRequest } from "./keys";
import { giveBackLead } from "./lead";
import { tellOfRequest } from "./notes";
import { quotesTypedText } from "./typed";
import { causeNow, drop, enter, eventSources, finish, progress, start, type Task, tasks } from "./work";

// How many milliseconds an absence check waits for a streamed reply to end.
const ACTION_STREAM = 10_000;
const START_UP_STREAM = 3000;
/** An interval that runs at least this often, in milliseconds, may be sending what an action has left for it. */
const OUTBOX = 2000;
const PARTING = /^(pagehide|unload|beforeunload|visibilitychange)$/;

/** The keys of the writes that the page has sent with no action to prompt them. */
const heartbeats = new Set<string>();
/** The time, on the clock of `now`, at which the page last polled. */
let polledAt = -Infinity;

export function trackRequests(): void {
  hookFetch();
  hookXhr();
  hookLeaving();
  afterCall(Navigator.prototype, "sendBeacon", (_, __, [address, body]: unknown[]) =>
    finishRequest(startRequest("POST", String(address), body, true, true)),
  );
}

function startRequest(method: string, address: string, body: unknown, isUnread = false, isBeacon = false): Task {
  const url = URL.parse(address, document.baseURI) ?? new URL("about:blank");
  const site = (host: string): string => host.split(".").slice(-2).join(".");
  // The key leaves out query values and digits, because cursors and cache busters differ from one poll to the next.
  const shape = `${[...url.searchParams.keys()]}${typeof body === "string" ? body.slice(0, 500).replace(/\d+/g, "") : ""}`;
  const label = `${method.toUpperCase()} ${url.pathname}`;
  const task = start(/^(get|head|options)$/i.test(method) ? "read" : "write", label + url.host + shape, label);
  const isForeign = site(url.hostname) !== site(location.hostname);
  if (task.kind === "read" && task.background) polledAt = now();
  noteRequest(url, body);
  if (task.kind === "write") {
    const isParting = isBeacon || PARTING.test(window.event?.type ?? "");
    const isPrompted = task.action > 0 || quotesTypedText(body) || (!!body && isFromAnOutbox(task));
    if (!isPrompted && heartbeats.size < 1000) heartbeats.add(task.key);
    const cause = isPrompted ? (isParting ? "parting" : "action") : task.background ? "poll" : "load";
    tellOfRequest({ method: method.toUpperCase(), url: url.href, cause, files: filesIn(body) });
  }
  task.doubtful ||= isForeign && task.kind === "write";
  // A report to another site, whose answer the page cannot or will not read, is background work.
  task.background ||= isForeign && isUnread;
  return task;
}

/** Whether a write is one that a fast interval has first sent just after an action. */
function isFromAnOutbox({ key }: Task): boolean {
  const cause = causeNow();
  const followsAnAction = progress.action > 0 && now() - progress.actedAt < OUTBOX;
  return followsAnAction && cause?.kind === "interval" && cause.delay <= OUTBOX && !heartbeats.has(key);
}

/** The names and sizes of the files in a body, whose content the browser does not show to the engine. */
function filesIn(body: unknown): string {
  const parts = body instanceof FormData ? [...body.values()] : [body];
  return parts.flatMap((part) => (part instanceof Blob ? [(part as File).name, part.size] : [])).join();
}

/**
 * Ends a request's task. After an action's write it also expects a push, since the result may come by another way than
 * the reply: a socket, a stream, a long poll or the next poll.
 */
function finishRequest(task: Task): void {
  finish(task);
  if (task.kind !== "write" || task.background || !task.action) return;
  const isParked = (other: Task): boolean => other.kind === "read" && other.action < task.action;
  expectPush(now() - polledAt < ACTION_STREAM || [...tasks].some(isParked));
}

function hookFetch(): void {
  const answered = new WeakMap<Response, Task>();
  const track = <T>(task: Task, promise: unknown): Promise<T> =>
    (promise as Promise<T>).finally(() => (finishRequest(task), enter(task)));
  hook(window, "fetch", (native, _, args: unknown[]) => {
    const [input, options] = args as [Request, RequestInit | undefined];
    const isUnread = options?.keepalive || options?.mode === "no-cors";
    const method = String(options?.method ?? input?.method ?? "GET");
    const address = String(input?.url ?? input);
    const task = startRequest(method, address, options?.body, isUnread);
    return track<Response>(task, native.apply(window, args)).then(
      (response) => (answered.set(response, task), response),
    );
  });
  afterCall(Response.prototype, "clone", (copy: Response, response: Response) => {
    const request = answered.get(response);
    if (request) answered.set(copy, request);
  });
  for (const reader of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"] as const) {
    hook(Response.prototype, reader, (native, response: Response) => {
      const request = answered.get(response);
      // A response that the page has made itself may wrap a stream that is still arriving.
      if (!request)
        return (native.call(response) as Promise<unknown>).finally(
          expectReply("a stream", boundFromNow(ACTION_STREAM)),
        );
      const task = { ...request, key: "" };
      tasks.add(task);
      return track(task, native.call(response));
    });
  }
  hookStreams((response) => answered.get(response));
}

/** Follows a reply's body through whatever the page pipes it into, up to its end. */
function hookStreams(requestOf: (response: Response) => Task | undefined): void {
  const bodies = new WeakMap<ReadableStream, Task>();
  afterAccess(Response.prototype, "body", "get", (body: ReadableStream | null, response: Response) => {
    const request = requestOf(response);
    if (body && request) bodies.set(body, request);
  });

  const streams = ReadableStream.prototype as ReadableStream & AsyncIterable<unknown> & { values: unknown };
  const whenOfAReply = <T>(name: keyof typeof streams, then: (result: T, request: Task) => void): void =>
    afterCall(streams, name, (result: T, stream: ReadableStream) => {
      const request = bodies.get(stream);
      if (request) then(result, request);
    });
  const expectEnd = (request: Task): (() => void) => {
    const bound = request.started + (request.action ? ACTION_STREAM : START_UP_STREAM);
    const until = request.background ? (request.heededUntil ?? 0) : bound;
    return expectReply(`the rest of the reply to ${request.label}`, until, "stream");
  };
  const untilSettled = (end: Promise<unknown>, request: Task): void => {
    const done = expectEnd(request);
    end.then(done, done);
  };
  whenOfAReply<ReadableStream>("pipeThrough", (output, request) => bodies.set(output, request));
  whenOfAReply<ReadableStream[]>("tee", (halves, request) => halves.forEach((half) => bodies.set(half, request)));
  whenOfAReply<ReadableStreamDefaultReader>("getReader", (reader, request) => untilSettled(reader.closed, request));
  whenOfAReply<Promise<void>>("pipeTo", untilSettled);
  for (const name of ["values", Symbol.asyncIterator] as const) {
    whenOfAReply<AsyncIterator<unknown>>(name, (chunks, request) => {
      const done = expectEnd(request);
      const watch = (step: Promise<IteratorResult<unknown>>): void =>
        void step.then((chunk) => chunk.done && done(), done);
      afterCall(chunks, "next", watch);
      afterCall(chunks, "return", watch);
    });
  }
}

function hookXhr(): void {
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  hook(XMLHttpRequest.prototype, "open", (native, request: XMLHttpRequest, args) => {
    opened.set(request, args);
    return native.apply(request, args);
  });
  afterCall(XMLHttpRequest.prototype, "send", (_, request: XMLHttpRequest, [body]: unknown[]) => {
    const [method, address] = opened.get(request) ?? [];
    if (request.readyState !== 1) return;
    const task = startRequest(String(method), String(address), body);
    eventSources.set(request, task);
    const finishOnce = (): unknown => request.readyState === 4 && tasks.has(task) && finishRequest(task);
    listen.call(request, "readystatechange", finishOnce, true);
  });
}

/** Covers the moment between the page deciding to leave and the browser saying that it is leaving. */
function hookLeaving(): void {
  const leaving = (): void => {
    giveBackLead();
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
