/** Serves the generated documents and the late pages' back end on loopback. */
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { WebSocketServer } from "ws";
import { BackEnd } from "./late/back-end.js";

export class Site {
  private readonly documents = new Map<string, string>();
  private readonly backEnd = new BackEnd();
  private readonly server = createServer((request, response) => {
    this.answer(request, response);
  });
  private readonly sockets = new WebSocketServer({ server: this.server });

  static async start(): Promise<Site> {
    const site = new Site();
    site.sockets.on("connection", (socket, request) => {
      site.backEnd.accept(site.addressOf(request), socket);
    });
    await once(site.server.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** The same server under another name, which a browser takes for another site. */
  get otherOrigin(): string {
    return `http://localhost:${this.port}`;
  }

  add(documents: Map<string, string>): void {
    for (const [name, text] of documents) this.documents.set(name, text);
  }

  async saveTo(folder: string): Promise<void> {
    await mkdir(folder, { recursive: true });
    for (const [name, text] of this.documents) await writeFile(path.join(folder, name), text);
  }

  stop(): void {
    for (const socket of this.sockets.clients) socket.terminate();
    this.server.close();
    this.server.closeAllConnections();
  }

  private get port(): string {
    return String((this.server.address() as AddressInfo).port);
  }

  private addressOf(request: IncomingMessage): URL {
    return new URL(request.url ?? "/", this.origin);
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    const address = this.addressOf(request);
    const text = this.documents.get(address.pathname);
    if (text === undefined) {
      this.backEnd.answer(address, response);
      return;
    }
    const type = address.pathname.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8` }).end(text);
  }
}
