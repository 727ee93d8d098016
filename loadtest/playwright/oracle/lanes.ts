import { share } from "../heal/browser.js";

/** Gives each of `share`'s workers several lanes, for work that mostly waits for the browser. */
export async function inLanes<T>(items: T[], lanes: number, lane: (queue: Iterable<T>) => Promise<void>): Promise<void> {
  await share(items, async (queue) => {
    await Promise.all(Array.from({ length: lanes }, () => lane(queue)));
  });
}
