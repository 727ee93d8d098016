/** A browser tab that opens a page, scrolls it as a person could and takes pictures of it. */
import type { Browser, CDPSession, Frame, Page } from "@playwright/test";
import { VIEWPORT } from "../viewport.js";
import { installScrolling, type Axis } from "./scrolling.js";

export class Tab {
  /** The frames that have something to scroll, in the order of their axes. */
  private scrollable: { frame: Frame; axes: Axis[] }[] = [];

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
  ) {}

  static async create(browser: Browser): Promise<Tab> {
    const page = await browser.newPage({ viewport: VIEWPORT });
    await page.addInitScript(installScrolling);
    return new Tab(page, await page.context().newCDPSession(page));
  }

  /** Returns every axis that a person could scroll, in the page and in its frames. */
  async open(address: string): Promise<Axis[]> {
    await this.page.goto(address);
    await this.drawn();
    this.scrollable = [];
    for (const frame of this.page.frames()) {
      const axes = await frame.evaluate((locked) => window.scrolling.findAxes(locked), await isLocked(frame));
      if (axes.length > 0) this.scrollable.push({ frame, axes });
    }
    return this.scrollable.flatMap(({ axes }) => axes);
  }

  /** Takes one offset for each axis, and returns a PNG file of the window. */
  async pictureAt(offsets: number[]): Promise<Buffer> {
    const rest = [...offsets];
    for (const { frame, axes } of this.scrollable) {
      await frame.evaluate((own) => {
        window.scrolling.moveTo(own);
      }, rest.splice(0, axes.length));
    }
    if (offsets.length > 0) await this.drawn();
    const { data } = await this.session.send("Page.captureScreenshot", { optimizeForSpeed: true });
    return Buffer.from(data, "base64");
  }

  async close(): Promise<void> {
    await this.page.close();
  }

  /** The browser notices in one frame that something has come into view, and draws it in the next. */
  private async drawn(): Promise<void> {
    await this.page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    });
  }
}

async function isLocked(frame: Frame): Promise<boolean> {
  if (!frame.parentFrame()) return false;
  const element = await frame.frameElement();
  return (await element.getAttribute("scrolling")) === "no";
}
