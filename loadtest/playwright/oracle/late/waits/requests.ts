/** Waits for the answer to a request that the wait itself sends. */
import { append, next, route, sleep, type Preparation } from "../wait.js";

export const requests: Record<string, Preparation> = {
  "fetch": () => (ms) => fetch(route("slow", ms)),
  "fetch-that-writes": () => (ms) => fetch(route("slow", ms), { method: "POST", body: "order" }),
  "fetch-with-keepalive": () => (ms) => fetch(route("slow", ms), { method: "POST", keepalive: true }),
  "fetch-from-another-origin": () => (ms) => fetch(`http://localhost:${location.port}${route("slow", ms)}`),
  "fetch-that-breaks": () => (ms) => fetch(route("broken", ms)).then((reply) => reply.text()).catch(() => undefined),
  "xhr": () => (ms) => {
    const request = new XMLHttpRequest();
    request.open("GET", route("slow", ms));
    request.send();
    return next(request, "load");
  },
  "xhr-with-a-streamed-reply": () => (ms) => {
    const request = new XMLHttpRequest();
    request.open("POST", route("stream", ms));
    request.send("order");
    return next(request, "loadend");
  },
  "stream-as-text": () => async (ms) => (await fetch(route("stream", ms))).text(),
  "stream-as-json": () => async (ms) => (await fetch(route("stream", ms))).json() as Promise<unknown>,
  "stream-as-blob": () => async (ms) => (await fetch(route("stream", ms))).blob(),
  "stream-as-array-buffer": () => async (ms) => (await fetch(route("stream", ms))).arrayBuffer(),
  "stream-as-bytes": () => async (ms) => (await fetch(route("stream", ms))).bytes(),
  "stream-cloned": () => async (ms) => (await fetch(route("stream", ms))).clone().text(),
  "stream-rewrapped": () => async (ms) => new Response((await fetch(route("stream", ms))).body).text(),
  "stream-by-reader": () => async (ms) => {
    const reader = (await fetch(route("stream", ms))).body?.getReader();
    while (reader && !(await reader.read()).done);
  },
  "stream-by-iteration": () => async (ms) => {
    const reply = await fetch(route("stream", ms));
    const chunks: unknown[] = [];
    for await (const chunk of reply.body as unknown as AsyncIterable<unknown>) chunks.push(chunk);
  },
  "stream-piped": () => async (ms) => {
    const reply = await fetch(route("stream", ms), { method: "POST" });
    await reply.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream());
  },
  "stream-teed": () => async (ms) => (await fetch(route("stream", ms))).body?.tee()[0].pipeTo(new WritableStream()),
  "polling": () => async (ms) => {
    const job = crypto.randomUUID();
    await fetch(route("job", ms, job), { method: "POST" });
    while ((await (await fetch(route("status", 0, job))).text()) !== "done") await sleep(80);
  },
  "dynamic-import": () => (ms) => import(route("script", ms)),
  "script": () => (ms) => next(append("script", { src: route("script", ms) }), "load"),
  "module-script": () => (ms) => next(append("script", { type: "module", src: route("script", ms) }), "load"),
  "style-sheet": () => (ms) => next(append("link", { rel: "stylesheet", href: route("style", ms) }), "load"),
  "image": () => (ms) => next(append("img", { alt: "", src: route("image", ms) }), "load"),
  "detached-image-decoded": () => (ms) => Object.assign(new Image(), { src: route("image", ms) }).decode(),
  "font-that-is-refused": () => (ms) => new FontFace("Late", `url("${route("slow", ms)}")`).load().catch(() => undefined),
  "audio-that-is-refused": () => (ms) => next(new Audio(route("slow", ms)), "error"),
  "frame-load": () => (ms) => next(append("iframe", { src: route("document", ms) }), "load"),
};
