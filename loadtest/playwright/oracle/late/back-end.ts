/**
 * The server side of the late pages. Every route takes `ms`, the time that its work lasts, and `channel`, which joins a
 * job to the connection on which its result is pushed.
 */
import { EventEmitter } from "node:events";
import type { ServerResponse } from "node:http";
import type { WebSocket } from "ws";

const STREAM_CHUNKS = 4;

/** The routes that say nothing until their time is up, with the type and the body of their answer. */
const SLOW_ANSWERS = new Map([
  ["/api/slow", ["text/plain", "done"]],
  ["/api/script", ["text/javascript", ""]],
  ["/api/style", ["text/css", "p { margin-left: 2px }"]],
  ["/api/image", ["image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>']],
  ["/api/document", ["text/html", "<!doctype html><title>Receipt</title><p>Receipt</p>"]],
]);

export class BackEnd {
  /** Emits a job's channel when the job ends. */
  private readonly endings = new EventEmitter();
  private readonly ended = new Set<string>();

  answer(address: URL, response: ServerResponse): void {
    const { ms, channel } = parametersOf(address);
    response.setHeader("Access-Control-Allow-Origin", "*");

    const slowAnswer = SLOW_ANSWERS.get(address.pathname);
    if (slowAnswer) {
      const [type, body] = slowAnswer;
      setTimeout(() => response.writeHead(200, { "Content-Type": type }).end(body), ms);
      return;
    }
    switch (address.pathname) {
      case "/api/stream":
        stream(response, ms);
        break;
      case "/api/broken":
        response.writeHead(200, { "Content-Type": "application/json" }).write("[");
        setTimeout(() => response.destroy(), ms);
        break;
      case "/api/job":
        this.startJob(channel, ms);
        response.writeHead(202).end();
        break;
      case "/api/status":
        response.end(this.ended.has(channel) ? "done" : "running");
        break;
      case "/api/long-poll":
        this.whenDue(address, () => response.end("done"));
        break;
      case "/api/events":
        // Firefox does not take a stream for open until some of its body has come.
        response.writeHead(200, { "Content-Type": "text/event-stream" }).write(": open\n\n");
        this.whenDue(address, () => response.write("data: done\n\n"));
        break;
      default:
        response.writeHead(404).end();
    }
  }

  /** A socket also answers each message, after as many milliseconds as the message says. */
  accept(address: URL, socket: WebSocket): void {
    const push = (): void => {
      socket.send("done");
    };
    this.whenDue(address, push);
    socket.on("message", (ms: Buffer) => setTimeout(push, Number(ms.toString())));
    socket.on("error", () => {
      socket.terminate();
    });
  }

  private startJob(channel: string, ms: number): void {
    setTimeout(() => {
      this.ended.add(channel);
      this.endings.emit(channel);
    }, ms);
  }

  /** Pushes when the channel's job ends or, with no channel, after `ms`. With neither, the connection stays silent. */
  private whenDue(address: URL, push: () => void): void {
    const { ms, channel } = parametersOf(address);
    if (this.ended.has(channel)) push();
    else if (channel) this.endings.once(channel, push);
    else if (ms > 0) setTimeout(push, ms);
  }
}

function parametersOf({ searchParams }: URL): { ms: number; channel: string } {
  return { ms: Number(searchParams.get("ms")), channel: searchParams.get("channel") ?? "" };
}

/** Sends the headers at once, and then a JSON array piece by piece. */
function stream(response: ServerResponse, ms: number): void {
  response.writeHead(200, { "Content-Type": "application/json" }).write("[");
  for (let chunk = 1; chunk < STREAM_CHUNKS; chunk += 1) {
    setTimeout(() => response.write("0,"), (ms * chunk) / STREAM_CHUNKS);
  }
  setTimeout(() => response.end("0]"), ms);
}
