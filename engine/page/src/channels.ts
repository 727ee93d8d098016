// Tracks messages on sockets, event sources, workers and ports. Nothing marks the end of an answer on such a channel,
// so a period of silence is taken as its end.

import { listen } from "./change";
import { now } from "./clock";
import { boundFromNow, expected, type Expected, expectReply, pushes } from "./expected";
import { afterAccess, afterCall, afterConstruction } from "./hook";
import { tellOfRequest } from "./notes";
import { causeNow, progress } from "./work";

// These times are in milliseconds. An exchange of messages is over after a silence, or at its time limit if the channel
// never falls silent.
const EXCHANGE = 5000;
const START_UP_EXCHANGE = 2000;
const SILENCE = 2000;
const NEXT_SLICE = 30;

interface Channel extends Expected {
  /** The latest moment up to which the current exchange is waited for. */
  bound: number;
  /** The action during which the page last sent a message on the channel. */
  askedIn?: number;
}

const channels = new WeakMap<object, Channel>();
/** The other end of each port that the page has made. */
const twins = new WeakMap<object, MessagePort>();
/** Stands for the messages that the server may still push after a write. */
const push: Channel = { label: "the server's news of a write", until: 0, bound: 0 };
const own: Expected = { label: "a message to itself", until: 0 };
const closedByPage = new WeakSet<WebSocket>();
const closers = new WeakMap<EventSource, () => void>();
let opened = 0;
let hasOpenedASocket = false;
/** The workers that an action has sent a message to and that have not answered, with the time of that message. */
const unanswered = new Map<Channel, number>();

export function trackChannels(): void {
  afterConstruction("WebSocket", (socket: WebSocket) => {
    const channel = open(socket, "an answer on a socket");
    closeOn(socket, channel, "close", () => true);
    // A page cannot tell a server's error from a 404, so a refusal counts only while no socket has opened at all.
    const tell = (isOpen: boolean): void =>
      tellOfRequest({ socket: socket.url.replace(/^ws/, "http"), is_open: isOpen });
    listen.call(socket, "open", () => ((hasOpenedASocket = true), tell(true)));
    listen.call(socket, "error", () => hasOpenedASocket || closedByPage.has(socket) || tell(false));
  });
  afterCall(WebSocket.prototype, "close", (_, socket) => closedByPage.add(socket));
  afterConstruction("EventSource", (source: EventSource) => {
    const channel = open(source, "an event source");
    closers.set(
      source,
      closeOn(source, channel, "error", () => source.readyState === 2),
    );
  });
  afterConstruction("Worker", (worker: Worker) => open(worker, "a worker"));
  afterConstruction("SharedWorker", (worker: SharedWorker) => open(worker.port, "a shared worker"));
  for (const name of ["RTCPeerConnection", "WebTransport"]) afterConstruction(name, () => opened++);
  afterConstruction("BroadcastChannel", (channel: BroadcastChannel) => adopt(channel, newChannel("a broadcast")));
  afterConstruction("MessageChannel", ({ port1, port2 }: MessageChannel) => twins.set(port1, port2).set(port2, port1));

  afterCall(WebSocket.prototype, "send", (_, socket) => ask(channels.get(socket)));
  for (const { prototype } of [Worker, MessagePort, BroadcastChannel])
    afterCall(prototype as MessagePort, "postMessage", (_, sender, args) => post(channels.get(sender), args));
  trackWindowMessages();
  afterCall(window.ServiceWorker?.prototype, "postMessage", (_, __, args) => {
    const container = navigator.serviceWorker;
    post(channels.get(container) ?? adopt(container, newChannel("the service worker")), args);
  });
  afterCall(Worker.prototype, "terminate", (_, worker) => expected.delete(channels.get(worker)!));
  afterCall(EventSource.prototype, "close", (_, source) => closers.get(source)?.());
  // An event source's events may have any name, so listen for each name that the page listens for.
  afterCall(EventSource.prototype, "addEventListener", (_, source: EventSource, [type]: string[]) => {
    const channel = channels.get(source);
    if (channel && type !== "open") listen.call(source, type, () => hear(channel));
  });
}

/**
 * Tracks messages between windows. A message to a frame of another origin cannot be intercepted, so reading the frame's
 * `contentWindow` is taken as sending one.
 */
function trackWindowMessages(): void {
  const frames = newChannel("a frame");
  const hearFrom = (event: Event): void =>
    (event as MessageEvent).source === window ? expectOwnMessage() : hear(frames);
  listen.call(window, "message", hearFrom, true);
  afterAccess(HTMLIFrameElement.prototype, "contentWindow", "get", (_, frame: HTMLIFrameElement) => {
    // Only hidden frames count here, since the work of a visible frame is watched in the frame itself.
    if (!frame.checkVisibility() || frame.offsetHeight <= 1) ask(frames, SILENCE);
  });
}

/**
 * Waits briefly for more work after a page posts a message to itself, since it may work through a job in slices, each
 * of which posts a message for the next.
 */
function expectOwnMessage(): void {
  own.until = Math.min(now() + NEXT_SLICE, progress.actedAt + EXCHANGE);
  expected.add(own);
}

function newChannel(label: string): Channel {
  return { label, until: 0, bound: 0 };
}

function adopt(target: EventTarget, channel: Channel): Channel {
  channels.set(target, channel);
  listen.call(target, "message", () => hear(channel));
  return channel;
}

function open(target: EventTarget, label: string): Channel {
  const channel = adopt(target, newChannel(label));
  opened++;
  ask(channel);
  return channel;
}

/** Counts a connection to the server as open until an event ends it. Returns the function that ends it sooner. */
function closeOn(target: EventTarget, channel: Channel, type: string, isOver: () => boolean): () => void {
  const done = expectReply(channel.label, 0, "stream");
  const close = (): void => {
    channel.bound = 0;
    channel.until = Math.min(channel.until, now() + 50);
    done();
  };
  listen.call(target, type, () => isOver() && close());
  return close;
}

function ask(channel: Channel | undefined, longest = EXCHANGE): void {
  if (!channel) return;
  const bound = boundFromNow(progress.action ? longest : START_UP_EXCHANGE);
  // What the page says in reply to a message is part of the same exchange, or a chatty pair would never be done.
  const isReply = window.event?.type === "message" && channel.askedIn === progress.action;
  channel.askedIn = progress.action;
  if (!isReply) channel.bound = Math.max(channel.bound, bound);
  channel.until = Math.max(channel.until, Math.min(bound, channel.bound));
  expected.add(channel);
}

/** Notes a posted message and expects an answer, which may come back on a port that was sent with the message. */
function post(channel: Channel | undefined, [, options]: unknown[]): void {
  if (!channel) return expectOwnMessage();
  ask(channel);
  if (progress.action && !causeNow()?.background) unanswered.set(channel, now());
  const sent = Array.isArray(options) ? options : ((options as StructuredSerializeOptions)?.transfer ?? []);
  for (const port of sent) {
    const kept = twins.get(port);
    if (kept) adopt(kept, channel);
  }
}

/** Whether a worker that an action has just sent a message to may still be at work, perhaps on a write. */
export function isWorkerSilent(): boolean {
  return [...unanswered.values()].some((askedAt) => now() - askedAt < SILENCE);
}

function hear(channel: Channel): void {
  unanswered.delete(channel);
  for (const each of [channel, push]) {
    each.until = Math.min(each.bound, now() + SILENCE);
    if (each.until > now()) expected.add(each);
  }
}

/**
 * Expects the server to push news after an action's write has been answered. `isPolling` says that the page asks for
 * news by itself.
 */
export function expectPush(isPolling: boolean): void {
  if (!pushes.open && !isPolling) return;
  push.bound = now() + EXCHANGE;
  hear(push);
}

/** Whether a message could change the page at any time. */
export function hasChannels(): boolean {
  return opened > 0;
}
