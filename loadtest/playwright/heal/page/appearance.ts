/** Edits after which a control is still the same control. */
import type { Edit } from "../edit.js";
import { nameNodes } from "./controls.js";

const STYLES = [
  { classes: "ui-control ui-control--accent", css: "background: #4338ca; color: white; border-radius: 8px" },
  { classes: "rounded-full px-5 py-2 text-lg shadow", css: "border-radius: 99px; padding: 8px 20px; font-size: 18px" },
  { classes: "css-1q8x7k2", css: "background: none; border: 1px solid #999; padding: 2px 4px; font-size: 13px" },
];

export function rename(control: HTMLElement, from: string, to: string): void {
  for (const node of nameNodes(control, from)) node.nodeValue = node.nodeValue?.replace(from, () => to) ?? to;
}

export function restyle(control: HTMLElement, salt: number): void {
  const { classes, css } = STYLES[salt % STYLES.length];
  control.className = classes;
  control.style.cssText = css;
}

export function iconify(control: HTMLElement, { icon, style, label }: Edit & { type: "iconify" }): HTMLElement {
  const result = control instanceof HTMLInputElement ? retag(control, "button", ["value"]) : control;
  const box = "display: inline-block; width: 16px; height: 16px";
  result.innerHTML = {
    font: `<i class="fa-solid fa-${icon}" aria-hidden="true" style="${box}; background: currentColor"></i>`,
    svg: `<svg class="lucide lucide-${icon}" aria-hidden="true" style="${box}"><circle cx="8" cy="8" r="7"/></svg>`,
    sprite: `<svg class="icon" aria-hidden="true" style="${box}"><use href="#icon-${icon}"/></svg>`,
    file: `<img src="/icons/${icon}.svg" alt="" style="${box}">`,
  }[style];
  result.removeAttribute("aria-label");
  result.removeAttribute("title");
  if (label) result.setAttribute(label.attribute, label.text);
  return result;
}

export function swapKind(control: HTMLElement): HTMLElement {
  if (control instanceof HTMLAnchorElement) {
    const button = retag(control, "button", ["href", "target", "rel", "download"]);
    button.setAttribute("type", "button");
    return button;
  }
  const link = retag(control, "a", ["type", "name", "value"]);
  link.setAttribute("href", "#");
  return link;
}

function retag(control: HTMLElement, tag: string, dropped: string[]): HTMLElement {
  const result = document.createElement(tag);
  for (const { name, value } of control.attributes) if (!dropped.includes(name)) result.setAttribute(name, value);
  result.append(...(control instanceof HTMLInputElement ? [control.value] : control.childNodes));
  control.replaceWith(result);
  return result;
}
