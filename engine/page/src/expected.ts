// Replies that the page has reason to expect. Only absence checks wait for them, each up to its own time limit.

import { afterQueuedTasks, wake } from "./change";
import { now } from "./clock";
import { causeNow } from "./work";

export interface Expected {
  /** What is being waited for, in words for an error message. */
  label: string;
  /** The time, on the clock of `now`, at which the reply stops being waited for. */
  until: number;
  /** A server may push data through a `stream`. An `animation` goes by the page's clocks, where all else takes real time. */
  nature?: "stream" | "animation";
}

export const expected = new Set<Expected>();
/** How many sockets, event sources and streamed replies are open, through which a server can send data unasked. */
export const pushes = { open: 0 };

/** Expects a reply, and returns the function to call when it is complete. */
export function expectReply(label: string, until: number, nature?: Expected["nature"]): () => void {
  const reply = { label, until, nature };
  const isPush = nature === "stream";
  let isOpen = true;
  if (until > now()) expected.add(reply);
  if (isPush) pushes.open++;
  return () => {
    if (isPush && isOpen) pushes.open--;
    isOpen = false;
    void afterQueuedTasks().then(() => expected.delete(reply) && wake());
  };
}

/**
 * Returns the time until which something that starts now is worth waiting for. Work that a poll starts shares the
 * poll's time limit.
 */
export function boundFromNow(milliseconds: number): number {
  const cause = causeNow();
  return cause?.background ? (cause.heededUntil ?? 0) : now() + milliseconds;
}

export function stillExpected(): Expected[] {
  for (const reply of expected) if (reply.until <= now()) expected.delete(reply);
  return [...expected];
}
