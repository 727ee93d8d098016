// Replies that the page has reason to expect. Only absence checks wait for them, each up to its own bound.

import { afterQueuedTasks, now, wake } from "./change";
import { causeNow } from "./work";

export interface Expected {
  /** Words for an error message. */
  label: string;
  /** When it stops being waited for, by `now`. */
  until: number;
}

export const expected = new Set<Expected>();
/** How many sockets, event sources and streamed replies are open, by which a server can speak unasked. */
export const pushes = { open: 0 };

/** Gives the function to call when the reply is whole. With `isPush`, more news may come through it until then. */
export function expectReply(label: string, until: number, isPush = false): () => void {
  const reply = { label, until };
  let isOpen = true;
  if (until > now()) expected.add(reply);
  if (isPush) pushes.open++;
  return () => {
    if (isPush && isOpen) pushes.open--;
    isOpen = false;
    void afterQueuedTasks().then(() => expected.delete(reply) && wake());
  };
}

/** Until when something that starts now is worth waiting for. What a poll starts shares the poll's bound. */
export function boundFromNow(milliseconds: number): number {
  const cause = causeNow();
  return cause?.background ? (cause.heededUntil ?? 0) : now() + milliseconds;
}

export function firstExpected(): Expected | undefined {
  for (const reply of expected) {
    if (reply.until > now()) return reply;
    expected.delete(reply);
  }
}
