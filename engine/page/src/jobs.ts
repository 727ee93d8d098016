// Work that the browser does for the page, such as reading a file or a database, and that an absence check waits for.

import { listen } from "./change";
import { boundFromNow, expectReply } from "./expected";
import { afterCall, type Callback, hook } from "./hook";

// Both of these times are in milliseconds.
const JOB = 5000;
const LONGEST_SIGNAL = 2000;
const ONCE = { once: true };

/** The browser's methods that answer with a promise, by their class. */
const PROMISING: Record<string, string> = {
  BaseAudioContext: "decodeAudioData",
  Blob: "text arrayBuffer bytes",
  Cache: "match matchAll add addAll put delete keys",
  CacheStorage: "open match has delete keys",
  CookieStore: "get getAll set delete",
  FileSystemDirectoryHandle: "getFileHandle getDirectoryHandle removeEntry",
  FileSystemFileHandle: "getFile createWritable",
  FontFace: "load",
  HTMLImageElement: "decode",
  LockManager: "request",
  OfflineAudioContext: "startRendering",
  OffscreenCanvas: "convertToBlob",
  Permissions: "query",
  Scheduler: "postTask yield",
  ServiceWorkerContainer: "register",
  StorageManager: "estimate getDirectory",
  SubtleCrypto: "encrypt decrypt sign verify digest generateKey deriveKey deriveBits importKey exportKey",
};

/** The browser's methods that end with an event: their class and names, the events, and which object fires them. */
const ENDING_IN_EVENTS: [owner: string, methods: string, events: string, sender: "self" | "result"][] = [
  ["FileReader", "readAsText readAsArrayBuffer readAsDataURL readAsBinaryString", "loadend", "self"],
  ["IDBFactory", "open deleteDatabase", "success error", "result"],
  ["IDBDatabase", "transaction", "complete abort", "result"],
];

export function trackBrowserJobs(): void {
  const globals = window as unknown as Record<string, { prototype: Record<string, unknown> } | undefined>;
  const expectJob = (name: string): (() => void) => expectReply(`the browser's ${name}`, boundFromNow(JOB));
  const promising: [label: string, owner: object | undefined, methods: string][] = [
    ...Object.entries(PROMISING).map(([name, methods]): [string, object | undefined, string] => [
      name,
      globals[name]?.prototype,
      methods,
    ]),
    ["image decoder", window, "createImageBitmap"],
    ["WebAssembly", WebAssembly, "compile compileStreaming instantiate instantiateStreaming"],
  ];
  for (const [label, owner, methods] of promising) {
    for (const name of methods.split(" ")) {
      // The page gets the derived promise, so that a rejection which it ignores is still reported.
      hook(owner as Record<string, unknown>, name, (native, self, args) =>
        (native.apply(self, args) as Promise<unknown>).finally(expectJob(label)),
      );
    }
  }
  for (const [owner, methods, events, sender] of ENDING_IN_EVENTS) {
    for (const name of methods.split(" ")) {
      afterCall(globals[owner]?.prototype, name, (result: EventTarget, self: EventTarget) => {
        const done = expectJob(owner);
        for (const type of events.split(" ")) listen.call(sender === "self" ? self : result, type, done, ONCE);
      });
    }
  }
  hook(HTMLCanvasElement.prototype, "toBlob", (native, canvas, [callback, ...rest]: unknown[]) => {
    const done = expectJob("canvas");
    return native.call(canvas, (blob: unknown) => (done(), (callback as Callback)(blob)), ...rest);
  });
  afterCall(Atomics as unknown as Record<string, unknown>, "waitAsync", ({ value }: { value: unknown }) => {
    void Promise.resolve(value).then(expectJob("Atomics"));
  });
  afterCall(Document.prototype, "startViewTransition", ({ finished }: ViewTransition) => {
    const done = expectJob("view transition");
    finished.then(done, done);
  });
  afterCall(AbortSignal, "timeout", (signal: AbortSignal, _, [delay]: number[]) => {
    if (delay <= LONGEST_SIGNAL) listen.call(signal, "abort", expectJob("timer"), ONCE);
  });
}
