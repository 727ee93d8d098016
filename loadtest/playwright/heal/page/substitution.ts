/** Edits that put other controls where a control was. */
import type { Edit } from "../edit.js";
import { rename } from "./appearance.js";
import { CONTROLS, FIELDS, labelsOf, TEST_IDS, unitOf } from "./controls.js";

const PURPOSE = ["title", "placeholder", "autocomplete", "inputmode", "aria-describedby", "aria-controls", "required"];

export function replace(control: HTMLElement, name: string, edit: Edit & { type: "replace" }): void {
  const key = keyOf(edit.by);
  rename(control, name, edit.by);
  for (const part of unitOf(control)) {
    for (const leftover of part.querySelectorAll("i, svg, img, small, .help")) leftover.remove();
    if (edit.inherits === "classes") continue;
    for (const element of [part, ...part.querySelectorAll("*")]) element.removeAttribute("class");
  }
  for (const attribute of PURPOSE) {
    if (control.getAttribute(attribute) !== edit.by) control.removeAttribute(attribute);
  }
  for (const attribute of ["name", ...TEST_IDS]) {
    if (control.hasAttribute(attribute)) control.setAttribute(attribute, key);
  }
  if (control.hasAttribute("href")) control.setAttribute("href", `/${key}`);
  if (control instanceof HTMLSelectElement) control.replaceChildren(...edit.options.map((text) => new Option(text)));
  if (control.matches("input") && control.matches(FIELDS) && !control.matches("[type=checkbox]")) {
    control.setAttribute("type", "text");
    control.removeAttribute("value");
  }
  if (control.id && edit.inherits !== "id") {
    for (const label of labelsOf(control)) if (label.htmlFor) label.htmlFor = key;
    control.id = key;
  }
}

/** Both heirs differ from the original in the same ways, so that neither has the better claim. */
export function split(control: HTMLElement, name: string, heirs: [string, string]): void {
  const unit = unitOf(control);
  for (const [position, heir] of heirs.entries()) {
    const holder = document.createElement("div");
    holder.append(...unit.map((part) => part.cloneNode(true)));
    for (const attribute of ["id", "for", "name", "href", "aria-describedby", ...TEST_IDS]) {
      for (const element of holder.querySelectorAll(`[${attribute}]`)) {
        element.setAttribute(attribute, `${element.getAttribute(attribute) ?? ""}-${String(position + 1)}`);
      }
    }
    const copy = holder.querySelector<HTMLElement>(CONTROLS);
    unit[unit.length - 1].before(...holder.childNodes);
    if (copy) rename(copy, name, heir);
  }
  for (const part of unit) part.remove();
}

/** An address about another record has another number in it. */
export function changeData(control: HTMLElement, name: string, to: string): void {
  rename(control, name, to);
  const address = control.getAttribute("href");
  if (address) control.setAttribute("href", address.replace(/\d+/, /\d+/.exec(to)?.[0] ?? "97"));
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/\W+/g, "-");
}
