// A replay's keys, its Play button, and pointing to an element in a picture.

import { keepInput, load, show } from "./page";

const FRAME_MS = 900;

const all = (selector: string): HTMLAnchorElement[] => [...document.querySelectorAll<HTMLAnchorElement>(selector)];
const steps = (): HTMLAnchorElement[] => all(".steps a");
const current = (): number => steps().findIndex((step) => step.hasAttribute("aria-current"));

let tab = new URL(location.href).searchParams.get("tab");
let latest = 0;
let playing: number | undefined;

export function startReplay(): void {
  const play = document.getElementById("play");
  if (!play) return;
  play.hidden = false;
  play.addEventListener("click", () => (playing === undefined ? start() : pause()));
  reveal();

  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLElement>("a[data-step], a[data-tab], a[data-element]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    pause();
    if (link.dataset.element) return point(link.dataset.element);
    tab = link.dataset.tab ?? tab;
    void go((link as HTMLAnchorElement).href, !!link.dataset.tab);
  });
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.name === "element") point(target.value);
  });
  document.addEventListener("keydown", (event) => {
    const target = event.target as Element;
    if (target.closest("input, select, textarea") || event.altKey || event.ctrlKey || event.metaKey) return;
    const upright: Record<string, number> = target.closest(".steps") ? { ArrowUp: -1, ArrowDown: 1 } : {};
    const move = { ArrowLeft: -1, ArrowRight: 1, ...upright }[event.key];
    const step = move && steps()[current() + move];
    if (!step) return;
    event.preventDefault();
    pause();
    if (target.closest(".steps")) step.focus();
    void go(step.href);
  });
}

async function go(href: string, isSameStep = false): Promise<void> {
  const [address, turn] = [new URL(href), ++latest];
  if (tab) address.searchParams.set("tab", tab);
  for (const link of all(".film a, .steps a"))
    link.ariaCurrent = link.dataset.step === address.searchParams.get("step") ? "step" : null;
  reveal();
  const fresh = (await load(address.href).catch(() => undefined))?.getElementById("live");
  if (turn !== latest) return;
  if (!fresh) return location.assign(address);
  history.replaceState(null, "", address);
  if (isSameStep) keepInput(fresh);
  show(fresh);
}

/** Scrolls the filmstrip and the list of steps, and not the page. */
function reveal(): void {
  const [film, list] = [document.querySelector(".film"), document.querySelector(".steps")];
  const [frame, step] = [film?.querySelector("[aria-current]")?.parentElement, steps()[current()]];
  if (film && frame) {
    const [strip, own] = [film.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (own.left < strip.left || own.right > strip.right) film.scrollLeft += own.left - strip.left - strip.width / 2;
  }
  if (list && step)
    list.scrollTop += step.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
}

/** It plays from the start if nothing that ran is left, and stops at a failure. */
function start(): void {
  const next = (): HTMLAnchorElement | undefined =>
    steps()
      .slice(current() + 1)
      .find((step) => !step.matches(".skipped"));
  const advance = (step: HTMLAnchorElement | undefined): void => {
    if (step) void go(step.href);
    if (!step || step.matches(".failed") || !next()) pause();
  };
  playing = setInterval(() => advance(next()), FRAME_MS);
  label("Pause");
  advance(steps()[current()]?.matches(".failed") ? steps()[0] : (next() ?? steps()[0]));
}

function pause(): void {
  clearInterval(playing);
  playing = undefined;
  label("Play");
}

function label(text: string): void {
  const play = document.getElementById("play");
  if (play) play.textContent = text;
}

function point(element: string): void {
  const list = document.querySelector<HTMLSelectElement>("select[name=element]");
  if (list) list.value = element;
  for (const link of all("a[data-element]")) link.ariaCurrent = link.dataset.element === element ? "true" : null;
}
