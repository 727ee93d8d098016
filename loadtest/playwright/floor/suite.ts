/** Runs an application's flows on a number of workers that share one browser. */
import { randomBytes } from "node:crypto";
import type { Browser } from "./browser.js";
import type { Page } from "./page.js";
import type { Cookie } from "./protocol.js";

/** `unique` is the counterpart of Reprise's `{{unique}}`. */
export type Flow = (page: Page, unique: string) => Promise<void>;

/** Flows by the ids of the Reprise tests that they copy. */
export type Flows = Record<string, Flow>;

export interface Suite {
  headers?: Record<string, string>;
  /** These start with no cookies. The one named `login` makes the cookies for `signedIn`. */
  anonymous: Flows;
  signedIn?: Flows;
}

export interface RunOptions {
  baseUrl: string;
  workers: number;
}

/** The flows in `names`, or all if it is empty. `login` comes first, and is added if another flow needs it. */
export function selectFlows(suite: Suite, names: string[]): [string, Flow][] {
  const flows = { ...suite.anonymous, ...suite.signedIn };
  const unknown = names.find((name) => !Object.hasOwn(flows, name));
  if (unknown !== undefined) throw new Error(`There is no flow "${unknown}". The flows are: ${Object.keys(flows).join(", ")}.`);
  const wanted = new Set(names.length > 0 ? names : Object.keys(flows));
  if (names.some((name) => suite.signedIn?.[name])) wanted.add("login");
  return Object.entries(flows)
    .filter(([name]) => wanted.has(name))
    .sort(([a], [b]) => Number(b === "login") - Number(a === "login"));
}

/** Returns the number of flows that passed, and describes each failure on standard error. */
export async function runFlows(browser: Browser, suite: Suite, flows: [string, Flow][], options: RunOptions): Promise<number> {
  const queue = flows.values();
  let loginCookies: Promise<Cookie[]> = Promise.resolve([]);
  let passed = 0;

  async function run(name: string, flow: Flow): Promise<Cookie[]> {
    const cookies = suite.signedIn?.[name] ? await loginCookies : [];
    return browser.withPage({ baseUrl: options.baseUrl, headers: suite.headers, cookies }, async (page) => {
      await flow(page, randomBytes(4).toString("hex"));
      return name === "login" ? page.cookies() : [];
    });
  }

  async function work(): Promise<void> {
    for (const [name, flow] of queue) {
      const running = run(name, flow);
      if (name === "login") loginCookies = running;
      try {
        await running;
        passed++;
      } catch (error) {
        console.error(`${name} failed:`, error);
      }
    }
  }

  await Promise.all(Array.from({ length: options.workers }, work));
  return passed;
}
