/** Starts Chromium, and gives each flow a page in a new context. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { Connection } from "./connection.js";
import { Page } from "./page.js";
import type { Cookie } from "./protocol.js";

const DISABLED_FEATURES = [
  "BackForwardCache",
  "OriginKeyedProcessesByDefault",
  "PaintHolding",
  "ProactivelySwapBrowsingInstance",
  "RenderDocument",
  "SpareRendererForSitePerProcess",
];

const SWITCHES = [
  "--headless",
  "--no-sandbox",
  "--disable-gpu",
  "--remote-debugging-pipe",
  "--no-first-run",
  "--no-pings",
  "--disable-background-networking",
  "--disable-breakpad",
  "--disable-component-update",
  "--disable-default-apps",
  "--disable-dev-shm-usage",
  "--disable-domain-reliability",
  "--disable-extensions",
  "--disable-quic",
  "--disable-sync",
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-back-forward-cache",
  "--hide-scrollbars",
  // Without this, Chromium drops the input that reaches a page before its first frame.
  "--allow-pre-commit-input",
  // These save processes and frames as Reprise's own switches do. Without them the floor would pay for a slower browser.
  "--in-process-gpu",
  "--disable-field-trial-config",
  "--enable-features=NetworkServiceInProcess2",
  `--disable-features=${DISABLED_FEATURES.join(",")}`,
];

export interface ContextOptions {
  baseUrl: string;
  cookies: Cookie[];
  headers?: Record<string, string>;
}

export class Browser {
  private constructor(
    private readonly connection: Connection,
    private readonly exited: Promise<unknown>,
    private readonly downloads: string,
  ) {}

  static async launch(executable: string): Promise<Browser> {
    const child = spawn(executable, SWITCHES, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    await once(child, "spawn");
    const exited = once(child, "exit");
    const connection = new Connection(child.stdio[3] as Writable, child.stdio[4] as Readable);
    await connection.send("Target.setDiscoverTargets", { discover: true });
    return new Browser(connection, exited, await mkdtemp(path.join(tmpdir(), "reprise-floor-")));
  }

  /** Runs `work` on a page in a new context, and then disposes of the context. */
  async withPage<T>(options: ContextOptions, work: (page: Page) => Promise<T>): Promise<T> {
    const { browserContextId } = await this.connection.send("Target.createBrowserContext", {});
    try {
      const [{ targetId }] = await Promise.all([
        this.connection.send("Target.createTarget", { browserContextId, url: "about:blank", width: 1280, height: 720 }),
        options.cookies.length > 0 && this.connection.send("Storage.setCookies", { browserContextId, cookies: options.cookies }),
      ]);
      const context = { id: browserContextId, baseUrl: options.baseUrl, headers: options.headers, downloads: this.downloads };
      return await work(await Page.attach(this.connection, context, targetId));
    } finally {
      await this.connection.send("Target.disposeBrowserContext", { browserContextId });
    }
  }

  async close(): Promise<void> {
    // The browser may exit before it replies.
    await Promise.allSettled([this.connection.send("Browser.close", {}), this.exited]);
    await rm(this.downloads, { recursive: true, force: true });
  }
}
