/** A client for Chromium's `--remote-debugging-pipe`, which carries JSON messages that each end with a zero byte. */
import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";
import { TIMEOUT, within } from "./deadline.js";
import type { Commands, Events } from "./protocol.js";

export type Params<M extends keyof Commands> = Parameters<Commands[M]>[0];
export type Result<M extends keyof Commands> = ReturnType<Commands[M]>;

interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string };
}

type Message = Reply | { method: string; params: unknown };

export class Connection {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly pending = new Map<number, (reply: Reply) => void>();
  private lastId = 0;
  private closed = false;

  constructor(
    private readonly toBrowser: Writable,
    fromBrowser: Readable,
  ) {
    let partial = "";
    fromBrowser.setEncoding("utf8").on("data", (chunk: string) => {
      const messages = (partial + chunk).split("\0");
      partial = messages.pop() ?? "";
      for (const message of messages) this.receive(JSON.parse(message) as Message);
    });
    const close = (): void => {
      this.closed = true;
      for (const id of this.pending.keys()) this.receive({ id, error: { message: "The browser has gone." } });
    };
    fromBrowser.on("close", close).on("error", close);
    toBrowser.on("error", close);
  }

  /** Sends a command to a page's session, or to the browser if none is given. */
  async send<M extends keyof Commands>(method: M, params: Params<M>, sessionId?: string, timeout = TIMEOUT): Promise<Result<M>> {
    if (this.closed) throw new Error(`${method}: The browser has gone.`);
    const id = ++this.lastId;
    const replied = new Promise<Reply>((resolve) => this.pending.set(id, resolve));
    this.toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const reply = await within(timeout, method, replied);
    if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
    return reply.result as Result<M>;
  }

  /** Waits for the next event of this name that `wanted` accepts. */
  next<E extends keyof Events>(name: E, wanted: (event: Events[E]) => boolean, timeout = TIMEOUT): Promise<Events[E]> {
    const arrived = new Promise<Events[E]>((resolve) => {
      const listener = (event: Events[E]): void => {
        if (!wanted(event)) return;
        this.events.off(name, listener);
        resolve(event);
      };
      this.events.on(name, listener);
    });
    return within(timeout, name, arrived);
  }

  private receive(message: Message): void {
    if ("id" in message) {
      this.pending.get(message.id)?.(message);
      this.pending.delete(message.id);
    } else {
      this.events.emit(message.method, message.params);
    }
  }
}
