import type { Edit } from "../edit.js";
import { CONTROLS, TEST_IDS } from "./controls.js";

type Rebuild = Edit & { type: "rebuild" };

const ID_REFERENCES = ["id", "for", "form", "aria-labelledby", "aria-describedby", "aria-controls"];
const UTILITIES = ["px", "py", "mt", "mb", "gap", "w", "text", "rounded", "shadow", "leading"];

/** What a change of framework does: the page looks much the same, and none of its ids, classes or paths survive. */
export function rebuild(edit: Rebuild): void {
  const newId = (id: string): string => `el-${hash(id, edit.salt).toString(36)}`;
  for (const element of [document.body, ...document.body.querySelectorAll(":not(svg, svg *, i)")]) {
    rewrite(element, "class", (name) => newClass(name, edit));
    for (const attribute of ID_REFERENCES) rewrite(element, attribute, newId);
    if (edit.dropTestIds) for (const attribute of TEST_IDS) element.removeAttribute(attribute);
  }
  for (const style of document.querySelectorAll("style")) {
    style.textContent = style.textContent.replace(/[^{}]*\{/g, (selector) =>
      selector.replace(/([.#])([a-z_][\w-]*)/gi, (_, sign: string, name: string) =>
        sign === "#" ? `#${newId(name)}` : `.${newClass(name, edit)}`,
      ),
    );
  }
  for (const control of document.querySelectorAll(CONTROLS)) {
    if (!control.matches("summary")) wrap([control], "span", newClass("slot", edit));
  }
  wrap([...document.body.childNodes], "div", newClass("root", edit));
}

function newClass(name: string, { naming, salt }: Rebuild): string {
  const code = hash(name, salt);
  switch (naming) {
    case "hashed":
      return `_${code.toString(36)}`;
    case "utility":
      return `${UTILITIES[code % UTILITIES.length]}-${String(code % 9973)}`;
    case "prefixed":
      return `ds-${name}`;
  }
}

function rewrite(element: Element, attribute: string, replace: (token: string) => string): void {
  const value = element.getAttribute(attribute);
  if (value) element.setAttribute(attribute, value.replace(/\S+/g, replace));
}

function wrap(nodes: ChildNode[], tag: string, className: string): void {
  const wrapper = document.createElement(tag);
  wrapper.className = className;
  nodes[0].before(wrapper);
  wrapper.append(...nodes);
}

/** FNV-1a. */
function hash(text: string, salt: number): number {
  let code = 0x811c9dc5 ^ salt;
  for (const byte of new TextEncoder().encode(text)) code = Math.imul(code ^ byte, 0x01000193);
  return code >>> 0;
}
