// Replacing the part of a page that changes, `#live`, with the server's latest.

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

export function followLive(): void {
  let last = "";
  const refresh = async (): Promise<void> => {
    const live = document.querySelector("#live[data-live], #live[data-reload]");
    if (!live) return;
    // A server that is away is simply asked again.
    const page = document.hidden ? undefined : await load(location.href).catch(() => undefined);
    const fresh = page?.getElementById("live");
    const isInUse = live.contains(document.activeElement) && document.activeElement?.matches("input, select");
    if (page && fresh && !isInUse && fresh.outerHTML !== last) {
      const steps = (of: Document): number => of.querySelectorAll(".film li").length;
      if (live.hasAttribute("data-live")) {
        [last, document.title] = [fresh.outerHTML, page.title];
        show(fresh);
      } else if (steps(page) !== steps(document) || !fresh.hasAttribute("data-reload"))
        location.replace(location.href.split("#")[0]);
    }
    setTimeout(refresh, EVERY_MS);
  };
  setTimeout(refresh, EVERY_MS);
}
