/** The actions and checks of a flow. Each waits only for what it needs itself. */
import type { Connection, Params, Result } from "./connection.js";
import { TIMEOUT } from "./deadline.js";
import { pollingScript, type Point, type Target } from "./in-page.js";
import { clickEvents, dragEvents, keyEvents, type Modifier } from "./input.js";
import type { Commands, Cookie, KeyInput } from "./protocol.js";

interface Context {
  id: string;
  baseUrl: string;
  headers?: Record<string, string>;
  downloads: string;
}

/** Chromium's errors for a script whose document was replaced while it ran. */
const NAVIGATED = /context was destroyed|target navigated|Cannot find default execution context/;

export class Page {
  private constructor(
    private readonly connection: Connection,
    private readonly context: Context,
    /** This is also the id of the page's main frame. */
    private readonly targetId: string,
    private readonly sessionId: string,
  ) {}

  static async attach(connection: Connection, context: Context, targetId: string): Promise<Page> {
    const { sessionId } = await connection.send("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page(connection, context, targetId, sessionId);
    const { headers } = context;
    await Promise.all([
      page.send("Page.enable", {}),
      // Extra headers apply only while the network domain is on.
      headers && page.send("Network.enable", { maxTotalBufferSize: 0 }),
      headers && page.send("Network.setExtraHTTPHeaders", { headers }),
    ]);
    return page;
  }

  /** Returns once the new document has replaced the old one, without waiting for it to load. */
  async open(path: string, timeout = TIMEOUT): Promise<void> {
    const url = new URL(path, this.context.baseUrl).href;
    // The reply can come before the event, which `follow` would then take for its own.
    const [{ errorText }] = await Promise.all([this.send("Page.navigate", { url }, timeout), this.nextDocument(timeout)]);
    if (errorText) throw new Error(`Could not open ${path}: ${errorText}`);
  }

  /** Calls the application's API from outside the page, with the context's headers. */
  async request(method: "GET" | "PUT", path: string, json?: object): Promise<{ status: number; body: string }> {
    const response = await fetch(new URL(path, this.context.baseUrl), {
      method,
      headers: { ...this.context.headers, "Content-Type": "application/json" },
      body: json && JSON.stringify(json),
      signal: AbortSignal.timeout(TIMEOUT),
    });
    return { status: response.status, body: await response.text() };
  }

  async cookies(): Promise<Cookie[]> {
    const { cookies } = await this.connection.send("Storage.getCookies", { browserContextId: this.context.id });
    return cookies;
  }

  async see(target: Target, timeout = TIMEOUT): Promise<void> {
    await this.until(`!!find(${JSON.stringify(target)})`, timeout);
  }

  async seeNo(target: Target): Promise<void> {
    await this.until(`!find(${JSON.stringify(target)})`);
  }

  /** Waits until the JavaScript expression `condition` is truthy in the page, and returns its value. */
  async until(condition: string, timeout = TIMEOUT): Promise<unknown> {
    const params = { expression: pollingScript(condition), awaitPromise: true, returnByValue: true } as const;
    const deadline = Date.now() + timeout;
    for (;;) {
      try {
        const { result, exceptionDetails } = await this.send("Runtime.evaluate", params, deadline - Date.now());
        if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
        return result.value;
      } catch (cause) {
        if (!NAVIGATED.test(String(cause)) || Date.now() >= deadline) throw new Error(`Never true: ${condition}`, { cause });
      }
    }
  }

  async click(target: Target, button: "left" | "right" = "left", count = 1): Promise<void> {
    const events = clickEvents(await this.aim(target), button, count);
    await Promise.all(events.map((event) => this.send("Input.dispatchMouseEvent", event)));
  }

  async hover(target: Target): Promise<void> {
    await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...(await this.aim(target)) });
  }

  async drag(source: Target, destination: Target): Promise<void> {
    const events = dragEvents(await this.aim(source), await this.aim(destination));
    // Chromium merges moves that are sent together, and a drag needs one to start and another to arrive.
    for (const event of events) await this.send("Input.dispatchMouseEvent", event);
  }

  /** Clicks, and waits for the next document, so that no later step can match the one that is leaving. */
  async follow(target: Target): Promise<void> {
    await Promise.all([this.nextDocument(), this.click(target)]);
  }

  async openPopup(target: Target): Promise<Page> {
    const created = this.connection.next("Target.targetCreated", ({ targetInfo }) => targetInfo.openerId === this.targetId);
    const [{ targetInfo }] = await Promise.all([created, this.click(target)]);
    return Page.attach(this.connection, this.context, targetInfo.targetId);
  }

  async upload(target: Target, file: string): Promise<void> {
    const [{ backendNodeId }] = await Promise.all([
      this.connection.next("Page.fileChooserOpened", ({ frameId }) => frameId === this.targetId),
      this.send("Page.setInterceptFileChooserDialog", { enabled: true }),
      this.click(target),
    ]);
    await this.send("DOM.setFileInputFiles", { backendNodeId, files: [file] });
  }

  /** Clicks, and returns the name of the file that begins to download. */
  async download(target: Target): Promise<string> {
    await this.connection.send("Browser.setDownloadBehavior", {
      browserContextId: this.context.id,
      behavior: "allowAndName",
      downloadPath: this.context.downloads,
      eventsEnabled: true,
    });
    const begun = this.connection.next("Browser.downloadWillBegin", ({ frameId }) => frameId === this.targetId);
    const [{ suggestedFilename }] = await Promise.all([begun, this.click(target)]);
    return suggestedFilename;
  }

  /** Replaces a field's text in one insertion. */
  async fill(target: Target, text: string): Promise<void> {
    await this.until(`focus(${JSON.stringify(target)})`);
    await this.send("Input.insertText", { text });
  }

  /** Replaces a field's text key by key. */
  async type(target: Target, text: string): Promise<void> {
    await this.until(`focus(${JSON.stringify(target)})`);
    await this.sendKeys(Array.from(text).flatMap((key) => keyEvents(key)));
  }

  async press(key: string, ...held: Modifier[]): Promise<void> {
    await this.sendKeys(keyEvents(key, held));
  }

  async select(target: Target, label: string): Promise<void> {
    await this.until(`choose(${JSON.stringify(target)}, ${JSON.stringify(label)})`);
  }

  private async nextDocument(timeout?: number): Promise<void> {
    await this.connection.next("Page.frameNavigated", ({ frame }) => frame.id === this.targetId, timeout);
  }

  private async aim(target: Target): Promise<Point> {
    return (await this.until(`aim(${JSON.stringify(target)})`)) as Point;
  }

  private async sendKeys(events: KeyInput[]): Promise<void> {
    await Promise.all(events.map((event) => this.send("Input.dispatchKeyEvent", event)));
  }

  private send<M extends keyof Commands>(method: M, params: Params<M>, timeout?: number): Promise<Result<M>> {
    return this.connection.send(method, params, this.sessionId, timeout);
  }
}
