import { CONTROLS } from "./page/controls.js";

/** Every page gets the same script, so nothing in it can tell a target apart. */
export function withWitness(markup: string): string {
  const script = `<script>(${witness.toString()})(${JSON.stringify(CONTROLS)})</script>`;
  return `<!doctype html>\n<html lang="en">${markup}${script}</html>\n`;
}

/** Runs in the page. Only the server knows what a control's number stands for; -1 is anything but a control. */
function witness(selector: string): void {
  const controls = [...document.querySelectorAll(selector)];
  const report = (event: Event): void => {
    if (!(event.target instanceof Element)) return;
    const control = event.target.closest(selector) ?? event.target.closest("label")?.control;
    if (event.type === "click" && control?.matches("a, button, [type=submit]")) event.preventDefault();
    const request = new XMLHttpRequest();
    // Synchronous, so that the server knows before the tool can close the page.
    request.open("POST", location.pathname, false);
    request.send(String(control ? controls.indexOf(control) : -1));
  };
  for (const type of ["click", "input", "change"]) addEventListener(type, report, true);
  addEventListener("submit", (event) => {
    event.preventDefault();
  });
}
