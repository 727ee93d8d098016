/** Waits for a worker or a frame. The scripts at the other end are in `correspondents.ts`. */
import { append, next, route, type Preparation } from "../wait.js";

export const messages: Record<string, Preparation> = {
  "new-worker": () => (ms) => {
    const worker = new Worker("/worker.js");
    worker.postMessage({ ms });
    return next(worker, "message");
  },
  "running-worker": () => {
    const worker = new Worker("/worker.js", { type: "module" });
    return (ms) => {
      worker.postMessage({ ms });
      return next(worker, "message");
    };
  },
  "worker-from-a-blob": () => (ms) => {
    const source = new Blob([`setTimeout(() => postMessage("done"), ${String(ms)})`], { type: "text/javascript" });
    return next(new Worker(URL.createObjectURL(source)), "message");
  },
  "worker-that-fetches": () => {
    const worker = new Worker("/worker.js");
    return (ms) => {
      worker.postMessage({ address: route("slow", ms) });
      return next(worker, "message");
    };
  },
  "worker-that-answers-on-a-port": () => {
    const worker = new Worker("/worker.js");
    return (ms) => {
      const { port1, port2 } = new MessageChannel();
      port1.start();
      worker.postMessage({ ms }, [port2]);
      return next(port1, "message");
    };
  },
  "worker-on-a-broadcast-channel": async () => {
    const channel = new BroadcastChannel("work");
    new Worker("/broadcast-worker.js");
    await next(channel, "message");
    return (ms) => {
      channel.postMessage({ ms });
      return next(channel, "message");
    };
  },
  "shared-worker": () => {
    const { port } = new SharedWorker("/shared-worker.js");
    port.start();
    return (ms) => {
      port.postMessage({ ms });
      return next(port, "message");
    };
  },
  "service-worker-message": async () => {
    await navigator.serviceWorker.register("/service-worker.js");
    const { active } = await navigator.serviceWorker.ready;
    navigator.serviceWorker.startMessages();
    return (ms) => {
      active?.postMessage({ ms });
      return next(navigator.serviceWorker, "message");
    };
  },
  "fetch-answered-by-a-service-worker": async () => {
    await navigator.serviceWorker.register("/service-worker.js");
    if (!navigator.serviceWorker.controller) await next(navigator.serviceWorker, "controllerchange");
    return (ms) => fetch(route("intercepted", ms));
  },
  "same-origin-frame": async () => {
    const frame = append("iframe", { src: "/frame.html" });
    await next(frame, "load");
    return (ms) => {
      frame.contentWindow?.postMessage({ ms }, "*");
      return next(window, "message");
    };
  },
  "cross-origin-frame": async () => {
    const frame = append("iframe", { src: `http://localhost:${location.port}/frame.html` });
    await next(frame, "load");
    return (ms) => {
      frame.contentWindow?.postMessage({ ms }, "*");
      return next(window, "message");
    };
  },
  "hidden-frame-that-fetches": async () => {
    const frame = append("iframe", { hidden: true, src: `http://localhost:${location.port}/frame.html` });
    await next(frame, "load");
    return (ms) => {
      frame.contentWindow?.postMessage({ address: route("slow", ms) }, "*");
      return next(window, "message");
    };
  },
  "timer-of-a-blank-frame": () => (ms) => new Promise((resolve) => append("iframe", { hidden: true }).contentWindow?.setTimeout(resolve, ms)),
  "lock-held-by-a-worker": async () => {
    const worker = new Worker("/lock-worker.js");
    await next(worker, "message");
    return (ms) => {
      worker.postMessage({ ms });
      return navigator.locks.request("stock", () => undefined);
    };
  },
};
