/** Activity that never ends and leads to no message. A check must not wait for it for ever, nor stop early because of it. */
import { append, route, sleep } from "./wait.js";

/** Like the waits, these are written into the page as source text. */
export const background: Record<string, () => unknown> = {
  "ticking-clock": () => {
    const clock = append("p", {});
    setInterval(() => (clock.textContent = new Date().toISOString()), 250);
  },
  "clock-of-timeouts": async () => {
    const clock = append("p", {});
    for (;;) {
      clock.textContent = new Date().toLocaleTimeString();
      await sleep(1000);
    }
  },
  "fast-poll": () => setInterval(() => void fetch(route("slow", 20)), 200),
  "poll-after-each-answer": async () => {
    for (;;) {
      await fetch(route("slow", 20));
      await sleep(150);
    }
  },
  "spinner": () => append("p", { textContent: "Live" }).animate({ opacity: 0.3 }, { duration: 800, iterations: Infinity }),
  "idle-socket": () => new WebSocket(`ws://${location.host}${route("socket", 0)}`),
};
