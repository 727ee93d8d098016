import { chromium, type Browser } from "@playwright/test";

const WORKERS = 2;

export async function withBrowser(executablePath: string, work: (browser: Browser) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({ executablePath });
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
}

/** The workers share one iterator, so each item goes to whichever is free. */
export async function share<T>(items: T[], worker: (queue: Iterable<T>) => Promise<void>): Promise<void> {
  const queue = items.values();
  await Promise.all(Array.from({ length: WORKERS }, () => worker(queue)));
}
