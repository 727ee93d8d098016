/** The code that runs in the page. Each function is sent as its source text, so it can refer only to the others here. */

/** A CSS selector, alone or with the element's whole text, a part of its text, or its value. */
export type Target = string | { css: string; text?: string; containing?: string; value?: string };

export interface Point {
  x: number;
  y: number;
}

/**
 * Tries `condition` at once, when the document has been parsed, and on each animation frame.
 * A document that is still being parsed could lack what a check denies.
 */
async function poll<T>(condition: () => T): Promise<T> {
  for (;;) {
    const parsing = document.readyState === "loading";
    const result = !parsing && condition();
    if (result) return result;
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      if (parsing) document.addEventListener("DOMContentLoaded", resolve, { once: true });
    });
  }
}

/** Whether a style sheet has arrived, with all that it imports. */
function hasArrived(sheet: CSSStyleSheet | null): boolean {
  return sheet !== null && [...sheet.cssRules].every((rule) => !(rule instanceof CSSImportRule) || hasArrived(rule.styleSheet));
}

/** The first visible element that matches. */
function find(target: Target): HTMLElement | undefined {
  const { css, text, containing, value } = typeof target === "string" ? { css: target } : target;
  return [...document.querySelectorAll<HTMLElement>(css)].find(
    (element) =>
      (text === undefined || element.textContent.trim() === text) &&
      (containing === undefined || element.textContent.includes(containing)) &&
      (value === undefined || (element as HTMLInputElement).value === value) &&
      element.checkVisibility({ visibilityProperty: true }),
  );
}

/** The target's centre, if a pointer there would reach it. */
function aim(target: Target): Point | undefined {
  const element = find(target);
  if (!element) return undefined;
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  // A style sheet or a font that arrives between the aim and the click would move the target.
  const links = [...document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")];
  const styled = document.readyState === "complete" || links.every((link) => hasArrived(link.sheet));
  const settled = styled && document.fonts.status === "loaded";
  return settled && element.contains(document.elementFromPoint(point.x, point.y)) ? point : undefined;
}

/** Focuses a field and selects its text, so that the next input replaces it. */
function focus(target: Target): boolean {
  const element = find(target);
  if (!element) return false;
  element.focus();
  const field = element.shadowRoot?.activeElement ?? element;
  if (field instanceof HTMLInputElement) field.select();
  else getSelection()?.selectAllChildren(field);
  return document.activeElement === element;
}

/** Chooses an option by script, since the protocol's input does not reach a native dropdown's list. */
function choose(target: Target, label: string): boolean {
  const select = find(target);
  const option = [...(select?.querySelectorAll("option") ?? [])].find((each) => each.label === label);
  if (!select || !option) return false;
  option.selected = true;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

const FUNCTIONS = [poll, hasArrived, find, aim, focus, choose].join("\n");

/** A script that resolves to the first truthy value of the expression `condition`, which may call the functions above. */
export function pollingScript(condition: string): string {
  return `(() => { ${FUNCTIONS}\nreturn poll(() => ${condition}); })()`;
}
