import type { Kind, Scope } from "../catalogue.js";
import type { Step } from "../step.js";

export const CONTROLS = "a, button, input:not([type=hidden]), select, textarea, summary";
export const FIELDS = "input:not([type=hidden], [type=submit]), select, textarea";
export const TEST_IDS = ["data-testid", "data-test", "data-cy", "data-qa"];

export const CONTAINERS: Record<Scope["kind"], string> = {
  row: "tr",
  section: "fieldset, section, article",
  dialog: "dialog, [role=dialog]",
};

const SELECTORS: Record<Kind, string> = {
  button: "button:not([role]), input[type=submit]",
  link: "a[href]:not([role])",
  tab: "[role=tab]",
  field: "input:not([type=hidden], [type=submit], [type=checkbox], [type=radio]), textarea",
  checkbox: "input[type=checkbox]",
  list: "select",
};

/** The step's control, and its twins: the same control in other rows or sections. */
export function find({ kind, name, scope }: Step): { target: HTMLElement; twins: HTMLElement[] } {
  const named = visible(document.body, SELECTORS[kind]).filter((control) => nameNodes(control, name).length > 0);
  const inScope = named.filter((control) => {
    const container = scope && control.closest(CONTAINERS[scope.kind]);
    return !scope || (container && textNodes(container).some((node) => reads(node, scope.name)));
  });
  if (inScope.length !== 1) throw new Error(`The page has ${String(inScope.length)} of the ${kind} "${name}".`);
  const [target] = inScope;
  return { target, twins: scope?.kind === "dialog" ? [] : named.filter((control) => control !== target) };
}

/** The text nodes and attributes that give the control this name. */
export function nameNodes(control: HTMLElement, name: string): Node[] {
  const attributes = ["aria-label", "title", "placeholder", ...(control.matches("[type=submit]") ? ["value"] : [])];
  const holders = control.matches(FIELDS) ? labelsOf(control) : [control];
  const nodes = [...holders.flatMap(textNodes), ...attributes.flatMap((key) => control.getAttributeNode(key) ?? [])];
  return nodes.filter((node) => reads(node, name));
}

/** The control with what belongs to it alone: its label, its help text, its list item. */
export function unitOf(control: HTMLElement): HTMLElement[] {
  const wrappers = control.matches(FIELDS) ? "div, p, span, label, li" : "li, span";
  let top = control;
  while (top.parentElement?.matches(wrappers) && top.parentElement.querySelectorAll(CONTROLS).length === 1) {
    if (top.parentElement.querySelector("h1, h2, h3")) break;
    top = top.parentElement;
  }
  return [...labelsOf(control).filter((label) => !top.contains(label)), top];
}

export function labelsOf(control: HTMLElement): HTMLLabelElement[] {
  return [...document.querySelectorAll("label")].filter((label) => label.control === control);
}

export function visible(root: Element, selector: string): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
}

function textNodes(root: Node): Node[] {
  if (root instanceof HTMLSelectElement) return [];
  return root instanceof Text ? [root] : [...root.childNodes].flatMap(textNodes);
}

function reads(node: Node, name: string): boolean {
  return node.nodeValue?.replace(/[\s:*]+$/, "").trim() === name;
}
