/** Makes one late page from a seed and an id: a click or the page's loading starts a chain of waits. */
import { Random } from "../../heal/random.js";
import { background } from "./background.js";
import { HELPERS } from "./wait.js";
import { busy } from "./waits/busy.js";
import { clocks } from "./waits/clocks.js";
import { messages } from "./waits/messages.js";
import { pushes } from "./waits/pushes.js";
import { requests } from "./waits/requests.js";

export const BUTTON = "Place order";
export const MESSAGE = "Payment was declined";

export interface LatePage {
  id: string;
  ingredients: string[];
  startsOnClick: boolean;
  /** A control goes through its waits and never shows the message. */
  isControl: boolean;
  path: string;
  documents: Map<string, string>;
}

declare global {
  interface Window {
    /** How long the chain took, once it has ended. */
    chainMs?: number;
  }
}

const FAMILIES = [clocks, requests, pushes, messages, busy];
const LEAST_MS = 100;
/** This leaves 100 ms of the 1.8 s for what the waits themselves cost. */
const MOST_MS = 1700;
/** Longer busy work would slow down the pages that run beside it. */
const MOST_BUSY_MS = 250;

export function latePage(seed: string, id: string): LatePage {
  const random = new Random(`${seed}/${id}`);
  const startsOnClick = random.below(4) > 0;
  const isControl = random.below(4) === 0;
  const waits = random.shuffled(FAMILIES.flatMap((family) => Object.entries(family))).slice(0, 1 + random.below(3));
  const shares = split(LEAST_MS + random.below(MOST_MS - LEAST_MS + 1), waits.length, random);
  const durations = waits.map(([name], index) => (name in busy ? Math.min(shares[index], MOST_BUSY_MS) : shares[index]));
  const hasBackground = random.below(isControl ? 2 : 5) === 0;
  const activities = hasBackground ? [random.pick(Object.entries(background))] : [];
  const ending = isControl ? random.pick(["", "Thank you"]) : MESSAGE;

  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${id}</title>
<link rel="icon" href="data:,">
<h1>Checkout</h1>
<button disabled>${BUTTON}</button>
<p id="outcome"></p>
<script>
${HELPERS.join("\n")}

${activities.map(([, activity]) => `(${String(activity)})();`).join("\n")}

const preparations = [
${waits.map(([name, prepare]) => `// ${name}\n${String(prepare)},`).join("\n")}
];
const durations = ${JSON.stringify(durations)};

async function runChain(waits) {
  const start = performance.now();
  for (const [index, wait] of waits.entries()) await wait(durations[index]);
  document.querySelector("#outcome").textContent = "${ending}";
  window.chainMs = performance.now() - ${startsOnClick ? "start" : "loadedAt"};
}

const loadedAt = performance.now();
Promise.all(preparations.map((prepare) => prepare())).then((waits) => {
  const button = document.querySelector("button");
  button.disabled = false;
  ${startsOnClick ? 'button.addEventListener("click", () => runChain(waits));' : "runChain(waits);"}
});
</script>
</html>
`;
  const ingredients = [
    startsOnClick ? "click" : "load",
    ...waits.map(([name], index) => `${name} ${String(durations[index])} ms`),
    ...activities.map(([name]) => `beside ${name}`),
  ];
  const path = `/${id}.html`;
  return { id, ingredients, startsOnClick, isControl, path, documents: new Map([[path, html]]) };
}

function split(total: number, parts: number, random: Random): number[] {
  const weights = Array.from({ length: parts }, () => 1 + random.below(4));
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight) => Math.ceil((total * weight) / sum));
}
