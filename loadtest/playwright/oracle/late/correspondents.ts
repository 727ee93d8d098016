/** The workers and frames that late pages send their questions to, by the path at which each is served. */

/** A question asks for a request to `address`, for `busy` milliseconds of computing, or for a timer of `ms`. */
const WORK = `
async function work({ address, busy, ms }) {
  if (address) return fetch(address);
  if (!busy) return new Promise((resolve) => setTimeout(resolve, ms));
  const end = performance.now() + busy;
  while (performance.now() < end);
}`;

const WORKER = `${WORK}
onmessage = async (event) => {
  await work(event.data);
  (event.ports[0] ?? self).postMessage("done");
};`;

const BROADCAST_WORKER = `${WORK}
const channel = new BroadcastChannel("work");
channel.onmessage = async (event) => {
  await work(event.data);
  channel.postMessage("done");
};
channel.postMessage("ready");`;

const LOCK_WORKER = `${WORK}
navigator.locks.request("stock", () => new Promise((release) => {
  onmessage = (event) => work(event.data).then(release);
  postMessage("ready");
}));`;

const SHARED_WORKER = `${WORK}
onconnect = ({ ports: [port] }) => {
  port.onmessage = (event) => work(event.data).then(() => port.postMessage("done"));
};`;

const SERVICE_WORKER = `${WORK}
onactivate = (event) => event.waitUntil(clients.claim());
onmessage = (event) => event.waitUntil(work(event.data).then(() => event.source.postMessage("done")));
onfetch = (event) => {
  const address = new URL(event.request.url);
  if (address.pathname !== "/api/intercepted") return;
  event.respondWith(work({ ms: Number(address.searchParams.get("ms")) }).then(() => new Response("done")));
};`;

const FRAME = `<!doctype html>
<title>Helper</title>
<p>Helper</p>
<script>${WORK}
onmessage = (event) => work(event.data).then(() => parent.postMessage("done", "*"));
</script>`;

export const correspondents = new Map([
  ["/worker.js", WORKER],
  ["/broadcast-worker.js", BROADCAST_WORKER],
  ["/lock-worker.js", LOCK_WORKER],
  ["/shared-worker.js", SHARED_WORKER],
  ["/service-worker.js", SERVICE_WORKER],
  ["/frame.html", FRAME],
]);
