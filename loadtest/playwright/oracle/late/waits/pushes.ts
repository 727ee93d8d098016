/** Waits for something that the server pushes over a connection that stays open. */
import { next, route, type Preparation } from "../wait.js";

export const pushes: Record<string, Preparation> = {
  "new-event-source": () => async (ms) => {
    const events = new EventSource(route("events", ms));
    await next(events, "message");
    events.close();
  },
  "new-socket": () => async (ms) => {
    const socket = new WebSocket(`ws://${location.host}${route("socket", 0)}`);
    await next(socket, "open");
    socket.send(String(ms));
    await next(socket, "message");
    socket.close();
  },
  "new-socket-that-greets": () => (ms) => next(new WebSocket(`ws://${location.host}${route("socket", ms)}`), "message"),
  "question-on-an-open-socket": async () => {
    const socket = new WebSocket(`ws://${location.host}${route("socket", 0)}`);
    await next(socket, "open");
    return (ms) => {
      socket.send(String(ms));
      return next(socket, "message");
    };
  },
  "write-answered-on-an-open-socket": async () => {
    const channel = crypto.randomUUID();
    const socket = new WebSocket(`ws://${location.host}${route("socket", 0, channel)}`);
    await next(socket, "open");
    return (ms) => Promise.all([next(socket, "message"), fetch(route("job", ms, channel), { method: "POST" })]);
  },
  "write-answered-on-an-open-event-source": async () => {
    const channel = crypto.randomUUID();
    const events = new EventSource(route("events", 0, channel));
    await next(events, "open");
    return (ms) => Promise.all([next(events, "message"), fetch(route("job", ms, channel), { method: "POST" })]);
  },
  "beacon-answered-on-an-open-event-source": async () => {
    const channel = crypto.randomUUID();
    const events = new EventSource(route("events", 0, channel));
    await next(events, "open");
    return (ms) => {
      navigator.sendBeacon(route("job", ms, channel));
      return next(events, "message");
    };
  },
  "write-answered-on-an-open-stream": async () => {
    const channel = crypto.randomUUID();
    const reader = (await fetch(route("events", 0, channel))).body?.getReader();
    // The first chunk only says that the stream is open.
    await reader?.read();
    const pushed = reader?.read();
    return (ms) => Promise.all([pushed, fetch(route("job", ms, channel), { method: "POST" })]);
  },
  "write-answered-on-a-long-poll": () => {
    const channel = crypto.randomUUID();
    const poll = fetch(route("long-poll", 0, channel));
    return (ms) => Promise.all([poll, fetch(route("job", ms, channel), { method: "POST" })]);
  },
};
