// The parts of typing, choosing and ticking that happen inside the page.

import { beginInput, stoppedInput } from "./aim";
import { afterEcho } from "./quiescence";
import { afterQueuedTasks, contentChanged, listen } from "./change";
import { isSecret, refused, secretFields } from "./describe";
import { elementOf, handleOf } from "./handles";
import type { Obstacle, Typing } from "./protocol";
import { isChecked, isDisabled, isRichText, roleOf } from "./roles";
import { lastScan } from "./scan";
import { veil } from "./snapshot";
import { attribute, closest, focused, holds, parentOf, referenced } from "./tree";
import { beginTyping, endTyping, keepsFocus } from "./keys";
import { hears } from "./listeners";
import { noteTyped } from "./typed";
import { beginAction } from "./work";

/**
 * The fields that received input since typing began. There may be several, as a code may have one box for each digit.
 */
let touched = new Set<Element>();

export function trackFields(): void {
  listen.call(window, "invalid", (event) => refused.add(event.composedPath()[0]), true);
  listen.call(window, "input", (event) => (touched.add(sourceOf(event)), contentChanged()), true);
}

/**
 * Returns the element that an event came from, using the focus to see into a closed shadow root, whose content an
 * event's path leaves out.
 */
function sourceOf(event: Event): Element {
  const source = event.composedPath()[0] as Element;
  return holds(source, focused()) ? focused()! : source;
}

function hearsKeys(target: EventTarget): boolean {
  return hears(target, "key");
}

/**
 * Returns a field's editor: the field itself if it is rich text, or the element that draws the text of a textarea which
 * is itself too small or transparent to be seen.
 */
function editorOf(field: Element): Element | undefined {
  if (isRichText(field)) return field;
  const isUnseen = field.getBoundingClientRect().width < 30 || getComputedStyle(field).opacity === "0";
  const isOverlaid = getComputedStyle(field).webkitTextFillColor === "rgba(0, 0, 0, 0)";
  if (field.localName !== "textarea" || !(isUnseen || isOverlaid)) return undefined;
  return closest(parentOf(field), (outer) => outer.getBoundingClientRect().width > 100) ?? undefined;
}

function valueOf(element: Element): string {
  return isRichText(element) ? (element as HTMLElement).innerText.trim() : (element as HTMLInputElement).value;
}

export function focus(handle: number): Obstacle | undefined {
  const element = elementOf(handle);
  element?.focus({ preventScroll: true });
  return !element ? { obstacle: "gone" } : holds(element, focused()) ? undefined : { obstacle: "unfocused" };
}

/** Focuses a field and selects what it holds, so that typing replaces it. */
export function startTyping(handle: number, secret: boolean, text: string): Typing | Obstacle {
  const field = elementOf<HTMLInputElement>(handle);
  const refusal = focus(handle);
  if (refusal || !field) return refusal ?? { obstacle: "gone" };
  // This is checked after focusing, because some fields are read-only until they have the focus.
  if (field.readOnly || attribute(field, "aria-readonly") === "true") return { obstacle: "read_only" };
  if (secret) {
    secretFields.add(field);
    veil(field);
  }
  if (isRichText(field)) getSelection()?.selectAllChildren(field);
  else field.select();
  touched = new Set();
  beginTyping(field, handle, text);
  noteTyped(text, editorOf(field));
  const spills = field.maxLength > 0 && field.maxLength < [...text].length;
  return {
    keys:
      spills ||
      hearsKeys(window) ||
      hearsKeys(document) ||
      !!closest(field, (outer) => hearsKeys(outer) || (outer.parentNode && hearsKeys(outer.parentNode))),
    picker: /^(date|time|datetime-local|month|week|color|range)$/.test(field.type ?? ""),
    multiline: field.localName !== "input",
    empty: !valueOf(field),
    among_frames: window !== top || lastScan().boxes.some((box) => box.role === "frame" && box.visible),
  };
}

function announce(field: Element): Promise<void> {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return afterQueuedTasks();
}

export function setPicker(handle: number, value: string): Promise<void> | undefined {
  const field = elementOf(handle);
  if (!field) return;
  // Use the prototype's setter. Frameworks shadow `value` on the element to notice their own writes, and would take
  // this write for one of those.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(field, value);
  return announce(field);
}

/** Waits for the field to react to a key. */
export async function afterKey(): Promise<{ echoed: boolean; focused: boolean }> {
  return { echoed: await afterEcho(), focused: keepsFocus() };
}

/** Returns what the field holds now, or nothing if the page has replaced it and no successor received the input. */
export async function readBack(
  handle: number,
): Promise<{ value: string; secret: boolean } | { strayed: true } | undefined> {
  if (endTyping()) return { strayed: true };
  await afterQueuedTasks();
  await afterEcho();
  const field = elementOf<HTMLInputElement>(handle) ?? [...touched].findLast((other) => other.isConnected);
  if (!field) return;
  const boxes = [...touched].filter((other) => (other as HTMLInputElement).maxLength > 0);
  const parts = (field as HTMLInputElement).maxLength > 0 && boxes.includes(field) ? boxes : [field];
  if (secretFields.has(field)) parts.forEach((part) => (secretFields.add(part), veil(part)));
  // An inline suggestion is the selected text after what was typed, and is left out of the value.
  const input = field as HTMLInputElement;
  const suggests = /both|inline/.test(attribute(field, "aria-autocomplete")) && input.selectionStart;
  return { value: suggests ? input.value.slice(0, suggests) : parts.map(valueOf).join(""), secret: isSecret(field) };
}

export function options(handle: number): { label: string; value: string; disabled: boolean }[] {
  const all = [...(elementOf<HTMLSelectElement>(handle)?.options ?? [])];
  return all.map((option) => ({
    label: option.label,
    value: option.value,
    disabled: isDisabled(option) || !!option.hidden,
  }));
}

/**
 * Selects an option of a native list by script, since the list opens outside the page, where no input can be sent.
 * Returns whether the choice stayed.
 */
export async function choose(handle: number, index: number): Promise<boolean> {
  const select = elementOf<HTMLSelectElement>(handle);
  const option = select?.options[index];
  if (!select || !option) return false;
  select.focus({ preventScroll: true });
  beginAction();
  if (option.selected) return true;
  option.selected = true;
  await announce(select);
  return option.selected || !option.isConnected;
}

/**
 * Returns those of the candidate options that belong to a custom list: they are inside it, in a list that it controls,
 * or in no other control's list.
 */
export function optionsOf(handle: number, candidates: number[], inside: boolean): number[] {
  const list = elementOf(handle);
  const controlled = (owner: Element): Element[] => [
    ...referenced(owner, "aria-controls"),
    ...referenced(owner, "aria-owns"),
  ];
  const own = !list ? [] : inside ? [list] : controlled(list);
  const others = [...document.querySelectorAll("select,[role=combobox],[role=radiogroup]")].filter(
    (other) => other !== list,
  );
  const foreign = others
    .flatMap((other) => [other, ...controlled(other)])
    .filter((other) => !list || !holds(other, list));
  return candidates.filter((candidate) => {
    const isIn = (container: Element): boolean => holds(container, elementOf(candidate) ?? null);
    // A menu of plain links counts only right beside the button that opened it.
    const option = elementOf(candidate);
    if (option && /^(link|button|)$/.test(roleOf(option)))
      return option !== list && (own.length ? own : [list?.nextElementSibling ?? []].flat()).some(isIn);
    return option && (own.length ? own.some(isIn) : !foreign.some(isIn));
  });
}

/** Starts an action that only presses keys. Returns the handle of the frame that has the focus, if a frame has it. */
export function beginKeys(): number | undefined {
  endTyping();
  stoppedInput();
  beginInput();
  const active = focused();
  return active && roleOf(active) === "frame" ? handleOf(active) : undefined;
}

/**
 * Returns whether an element is checked and expanded. `toggles` says that it is an option which a second click would
 * deselect.
 */
export function toggleState(handle: number): { checked?: boolean; expanded: boolean; toggles: boolean } | undefined {
  const element = elementOf(handle);
  return (
    element && {
      toggles:
        element.hasAttribute("aria-checked") ||
        !!closest(element, (outer) => attribute(outer, "aria-multiselectable") === "true"),
      checked: isChecked(element, roleOf(element)),
      expanded: attribute(element, "aria-expanded") === "true",
    }
  );
}
