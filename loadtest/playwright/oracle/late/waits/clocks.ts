/** Waits that the page's own timers, schedulers and animations measure. */
import { append, next, repeat, sleep, type Preparation } from "../wait.js";

declare const scheduler: { postTask(task: () => void, options: { delay: number }): Promise<void> };

export const clocks: Record<string, Preparation> = {
  "timeout": () => (ms) => sleep(ms),
  "chain-of-timeouts": () => (ms) => repeat(ms, () => sleep(40)),
  "interval-that-fires-once": () => (ms) =>
    new Promise<void>((resolve) => {
      const interval = setInterval(() => {
        clearInterval(interval);
        resolve();
      }, ms);
    }),
  "interval-that-counts-down": () => (ms) =>
    new Promise<void>((resolve) => {
      let ticksLeft = 5;
      const interval = setInterval(() => {
        ticksLeft -= 1;
        if (ticksLeft > 0) return;
        clearInterval(interval);
        resolve();
      }, ms / ticksLeft);
    }),
  "interval-that-was-running": () => {
    const ticks = new EventTarget();
    setInterval(() => ticks.dispatchEvent(new Event("tick")), 50);
    return (ms) => repeat(ms, () => next(ticks, "tick"));
  },
  "animation-frames": () => (ms) => repeat(ms, () => new Promise(requestAnimationFrame)),
  "idle-callbacks": () => (ms) => repeat(ms, () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 50 }))),
  "posted-task": () => (ms) => scheduler.postTask(() => undefined, { delay: ms }),
  "abort-signal-timeout": () => (ms) => next(AbortSignal.timeout(ms), "abort"),
  "atomics-wait": () => async (ms) => {
    // A page that is not isolated can get shared memory only from WebAssembly.
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    const atomics = Atomics as unknown as { waitAsync(cells: Int32Array, index: number, value: number, ms: number): { value: Promise<string> } };
    await atomics.waitAsync(new Int32Array(memory.buffer), 0, 0, ms).value;
  },
  "css-transition": () => {
    const label = append("p", { textContent: "Fading" });
    return (ms) => {
      // Reading the style gives the transition a value to start from.
      getComputedStyle(label).getPropertyValue("opacity");
      label.style.cssText = `transition: opacity ${String(ms)}ms; opacity: 0.5`;
      return next(label, "transitionend");
    };
  },
  "css-animation": () => {
    append("style", { textContent: "@keyframes slide { to { translate: 40px } }" });
    const label = append("p", { textContent: "Sliding" });
    return (ms) => {
      label.style.animation = `slide ${String(ms)}ms`;
      return next(label, "animationend");
    };
  },
  "delayed-css-animation": () => {
    append("style", { textContent: "@keyframes blink { to { opacity: 0.5 } }" });
    const label = append("p", { textContent: "Blinking" });
    return (ms) => {
      label.style.animation = `blink 20ms ${String(ms)}ms`;
      return next(label, "animationend");
    };
  },
  "web-animation": () => (ms) => append("p", { textContent: "Moving" }).animate({ translate: "40px" }, ms).finished,
  "animation-in-a-shadow-root": () => {
    const label = document.createElement("p");
    append("div", {}).attachShadow({ mode: "open" }).append(label);
    return (ms) => label.animate({ opacity: 0.5 }, ms).finished;
  },
  "view-transition": () => (ms) => {
    append("style", { textContent: `::view-transition-group(root) { animation-duration: ${String(ms)}ms }` });
    return document.startViewTransition(() => append("p", { textContent: "Changed" })).finished;
  },
};
