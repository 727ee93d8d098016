/** Waits for work that keeps a processor busy. One call to a service of the browser is over too soon, so it is repeated. */
import { next, repeat, type Preparation } from "../wait.js";

export const busy: Record<string, Preparation> = {
  "indexed-db": async () => {
    const opening = indexedDB.open("shop");
    opening.onupgradeneeded = () => opening.result.createObjectStore("orders");
    await next(opening, "success");
    return (ms) =>
      repeat(ms, () => {
        const transaction = opening.result.transaction("orders", "readwrite");
        transaction.objectStore("orders").put("mug", 1);
        return next(transaction, "complete");
      });
  },
  "cache-storage": () => (ms) => repeat(ms, async () => (await caches.open("shop")).put("/order", new Response("mug"))),
  "cookie-store": () => (ms) => repeat(ms, () => cookieStore.set("order", "mug")),
  "file-reader": () => (ms) =>
    repeat(ms, () => {
      const reader = new FileReader();
      reader.readAsDataURL(new Blob([new Uint8Array(500_000)]));
      return next(reader, "load");
    }),
  "blob-text": () => (ms) => repeat(ms, () => new Blob([new Uint8Array(500_000)]).text()),
  "web-crypto": () => async (ms) => {
    const key = await crypto.subtle.importKey("raw", new Uint8Array(16), "PBKDF2", false, ["deriveBits"]);
    const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: new Uint8Array(16), iterations: 100_000 };
    await repeat(ms, () => crypto.subtle.deriveBits(algorithm, key, 256));
  },
  "locks": () => (ms) => repeat(ms, () => navigator.locks.request("order", () => undefined)),
  "image-bitmap": () => (ms) =>
    repeat(ms, async () => {
      const canvas = new OffscreenCanvas(400, 400);
      canvas.getContext("2d")?.fillRect(0, 0, 200, 200);
      await createImageBitmap(await canvas.convertToBlob());
    }),
  "offline-audio": () => (ms) => repeat(ms, () => new OfflineAudioContext(1, 441_000, 44_100).startRendering()),
  "worker-that-computes": () => {
    const worker = new Worker("/worker.js");
    return (ms) => {
      worker.postMessage({ busy: ms });
      return next(worker, "message");
    };
  },
  "message-port-loop": () => (ms) => {
    const { port1, port2 } = new MessageChannel();
    port1.start();
    return repeat(ms, () => {
      port2.postMessage("again");
      return next(port1, "message");
    });
  },
  "window-message-loop": () => (ms) =>
    repeat(ms, () => {
      window.postMessage("again");
      return next(window, "message");
    }),
};
