// Replacing the part of a page that changes, `#live`, with the server's latest.

import { restoreOnLoad } from "./snapshots";

const EVERY_MS = 1500;

const screens = new ResizeObserver((changes) => {
  for (const { target, contentRect } of changes) {
    const screen = target as HTMLElement;
    screen.style.setProperty("--scale", String(contentRect.width / Number(screen.dataset.width)));
  }
});

/** Shows times in the reader's zone, and fits each snapshot to its place. */
export function dress(part: Element): void {
  for (const time of part.querySelectorAll("time"))
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  for (const screen of part.querySelectorAll<HTMLElement>(".screen[data-width]")) {
    screen.style.setProperty("--shape", `${screen.dataset.width} / ${screen.dataset.height}`);
    screens.observe(screen);
    screen.querySelectorAll("iframe").forEach(restoreOnLoad);
  }
}

/** The server's markup has escaped all that came from tests and tested pages, and a parsed document runs nothing. */
export async function load(address: string): Promise<Document> {
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(`${address} answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** The focus stays on the link or button that it was on. */
export function show(fresh: HTMLElement): void {
  const [old, focused] = [document.getElementById("live"), document.activeElement];
  const isItsTwin = (other: Element): boolean =>
    other.textContent === focused?.textContent && other.getAttribute("href") === focused.getAttribute("href");
  const hadFocus = old?.contains(focused);
  old?.querySelectorAll(".screen").forEach((screen) => screens.unobserve(screen));
  old?.replaceWith(fresh);
  dress(fresh);
  if (hadFocus) [...fresh.querySelectorAll<HTMLElement>("a, button")].find(isItsTwin)?.focus({ preventScroll: true });
}

/** Gives the fresh part's fields what has been typed or chosen in the old one's, and opens the same panels. */
export function keepInput(fresh: HTMLElement): void {
  const pairs = <T extends Element>(selector: string): [T, T][] => {
    const [old, all] = [document.querySelectorAll<T>(`#live :is(${selector})`), fresh.querySelectorAll<T>(selector)];
    return old.length === all.length ? [...old].map((own, at) => [own, all[at]]) : [];
  };
  for (const [old, field] of pairs<HTMLInputElement>("input:not([type=hidden]), select"))
    Object.assign(field, { value: old.value }, old.type === "radio" ? { checked: old.checked } : {});
  for (const [old, panel] of pairs<HTMLDetailsElement>("details")) panel.open = old.open;
}

function tellOfServer(isAway: boolean): void {
  const known = document.getElementById("away");
  if (!isAway) known?.remove();
  if (!isAway || known) return;
  const textContent = "The server does not answer, so this page may be out of date. It is being asked again.";
  const notice = Object.assign(document.createElement("p"), { id: "away", className: "notice failed", textContent });
  notice.role = "alert";
  document.getElementById("main")?.prepend(notice);
}

export function followLive(): void {
  let last = "";
  const refresh = async (): Promise<void> => {
    const live = document.querySelector<HTMLElement>("#live[data-live], #live[data-reload]");
    if (!live) return;
    const page = document.hidden ? undefined : await load(location.href).catch(() => undefined);
    if (!document.hidden) tellOfServer(!page);
    const fresh = page?.getElementById("live");
    const isInUse = live.contains(document.activeElement) && document.activeElement?.matches("input, select");
    if (page && fresh && !isInUse && fresh.outerHTML !== last) {
      if (live.hasAttribute("data-live")) {
        [last, document.title] = [fresh.outerHTML, page.title];
        keepInput(fresh);
        show(fresh);
      } else if (fresh.dataset.reload !== live.dataset.reload && !live.querySelector("details[open]"))
        location.replace(location.href.split("#")[0]);
    }
    setTimeout(refresh, EVERY_MS);
  };
  setTimeout(refresh, EVERY_MS);
}
