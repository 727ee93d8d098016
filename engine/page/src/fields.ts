// The parts of typing, choosing and ticking that happen inside the page.

import { beginInput, stoppedInput } from "./aim";
import { afterEcho } from "./quiescence";
import { afterPaint, afterQueuedTasks, contentChanged, listen, takeVersion } from "./change";
import { now } from "./clock";
import { afterAccess } from "./hook";
import { checkedState, fieldValues, isExpanded, isSecret, refused, secretFields, valuesOfList } from "./describe";
import { elementOf, handleOf } from "./handles";
import type { Caret, Obstacle, ReadBack, Segment, ToggleState, TrackPlace, Typing } from "./protocol";
import { FILLED, isChecked, isDisabled, isEditable, isRichText, roleOf, TOGGLED } from "./roles";
import { around, lastScan, scan } from "./scan";
import { wordsOf } from "./text";
import { checkboxOf, codeEditorOf, codeIn } from "./widget";
import { veil } from "./snapshot";
import { attribute, closest, focused, holds, parentOf } from "./tree";
import { beginTyping, endTyping, keepsFocus, splitAtSeparators, type Typed, typedNow } from "./keys";
import { hears } from "./listeners";
import { noteTyped } from "./typed";
import { beginAction } from "./work";

/**
 * The fields that received input since typing began. There may be several, as a code may have one box for each digit.
 */
let touched = new Set<Element>();

/** The fields whose text was all selected when a key came, after they had taken an earlier one. */
const selectedByScript = new WeakSet<Element>();

/** How many times a script has set a field's text. */
let rewrites = 0;
/** A wait after a key that takes longer than this many milliseconds is kept up only if the field is rewritten. */
const SLOW_ECHO = 30;

export function trackFields(): void {
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    afterAccess(prototype, "value", "set", () => rewrites++);
  }
  const noteSelection = (event: Event): void => {
    const field = sourceOf(event) as HTMLInputElement;
    if (touched.has(field) && field.selectionStart === 0 && field.selectionEnd) selectedByScript.add(field);
  };
  listen.call(window, "beforeinput", noteSelection, true);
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
  const editor = codeEditorOf(field);
  if (editor) return editor;
  const isUnseen = field.getBoundingClientRect().width < 30 || getComputedStyle(field).opacity === "0";
  const isOverlaid = getComputedStyle(field).webkitTextFillColor === "rgba(0, 0, 0, 0)";
  if (field.localName !== "textarea" || !(isUnseen || isOverlaid)) return undefined;
  return closest(parentOf(field), (outer) => outer.getBoundingClientRect().width > 100) ?? undefined;
}

function valueOf(element: Element): string {
  const editor = codeEditorOf(element);
  if (editor) return codeIn(scan(), editor);
  return isEditable(element) && !isRichText(element)
    ? ((element as HTMLInputElement).value ?? "")
    : (element as HTMLElement).innerText.trim();
}

export function focus(handle: number): Obstacle | undefined {
  const element = elementOf(handle);
  element?.focus({ preventScroll: true });
  // A slider's thumb may be what takes the focus.
  if (element && roleOf(element) === "slider" && !holds(element, focused()))
    element.querySelector<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
  return !element ? { obstacle: "gone" } : holds(element, focused()) ? undefined : { obstacle: "unfocused" };
}

export function focusedField(): number | undefined {
  const active = focused();
  return active && isEditable(active) ? handleOf(active) : undefined;
}

function placeCaret(field: HTMLInputElement, caret: Caret): void {
  if (caret === "unmoved" || codeEditorOf(field)) return;
  if (isRichText(field)) {
    getSelection()?.selectAllChildren(field);
    if (caret === "at_end") getSelection()?.collapseToEnd();
  } else if (caret === "over_all") field.select?.();
  else if (typeof field.selectionStart === "number") field.setSelectionRange(field.value.length, field.value.length);
}

export function startTyping(handle: number, secret: boolean, text: string, caret: Caret): Typing | Obstacle {
  const field = elementOf<HTMLInputElement>(handle);
  const refusal = focus(handle);
  if (refusal || !field) return refusal ?? { obstacle: "gone" };
  // This is checked after focusing, because some fields are read-only until they have the focus.
  if (field.readOnly || attribute(field, "aria-readonly") === "true") return { obstacle: "read_only" };
  if (secret) {
    secretFields.add(field);
    veil(field);
  }
  placeCaret(field, caret);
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
    editor: !!codeEditorOf(field),
    value: valueOf(field),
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

/** Waits for the field to react to a key. `echoed` says that the next key should wait too. */
export async function afterKey(): Promise<{ echoed: boolean; focused: boolean }> {
  const stateOf = (): string =>
    [
      rewrites,
      handleOf(focused() ?? document.body),
      (focused() as HTMLElement | null)?.isContentEditable && takeVersion(),
    ].join();
  const before = stateOf();
  const started = now();
  const echoed = await afterEcho(true);
  // A slow timer that leaves the field alone is some other work of the page's.
  const isIdleWait = now() - started > SLOW_ECHO && stateOf() === before;
  return { echoed: echoed && !isIdleWait, focused: keepsFocus() };
}

/**
 * Selects the text of a field that has garbled its keys: it has closed brackets by itself, or has lost the first keys by
 * selecting its text a moment after it got the focus.
 */
export function selectIfGarbled(): boolean {
  const typed = typedNow();
  const field = typed?.field as HTMLInputElement | undefined;
  if (!typed || !field?.value || field.value === typed.text) return false;
  const isCutShort = selectedByScript.delete(field) && typed.text.endsWith(field.value);
  const withoutBrackets = (text: string): string => text.replace(/[()[\]{}"'`]/g, "");
  const hasAddedClosers =
    /[([{"'`]/.test(typed.text) &&
    field.value.length > typed.text.length &&
    withoutBrackets(field.value) === withoutBrackets(typed.text);
  if (isCutShort || hasAddedClosers) placeCaret(field, "over_all");
  return isCutShort || hasAddedClosers;
}

/** Returns what the field holds now, or nothing if the page has replaced it and no successor received the input. */
export async function readBack(handle: number): Promise<ReadBack | undefined> {
  const typed = typedNow();
  if (endTyping()) return { strayed: true };
  await afterQueuedTasks();
  await afterEcho(false);
  const field = elementOf<HTMLInputElement>(handle) ?? [...touched].findLast((other) => other.isConnected);
  if (!field) return;
  if (codeEditorOf(field)) await afterPaint();
  else if (typed && wasConsumed(typed, field)) return { consumed: true };
  const boxes = [...touched].filter((other) => (other as HTMLInputElement).maxLength > 0);
  const parts = (field as HTMLInputElement).maxLength > 0 && boxes.includes(field) ? boxes : [field];
  if (secretFields.has(field)) parts.forEach((part) => (secretFields.add(part), veil(part)));
  // An inline suggestion is the selected text after what was typed, and is left out of the value.
  const input = field as HTMLInputElement;
  const suggests = /both|inline/.test(attribute(field, "aria-autocomplete")) && input.selectionStart;
  return { value: suggests ? input.value.slice(0, suggests) : parts.map(valueOf).join(""), secret: isSecret(field) };
}

/**
 * Whether a field has given up what was typed before each separator, as a tag field does, and the page has sent it or now
 * shows it beside the field.
 */
function wasConsumed({ text, sentParts }: Typed, field: Element): boolean {
  const parts = splitAtSeparators(text);
  if (parts.length < 2 || valueOf(field).trim() !== parts.pop()) return false;
  const page = scan();
  const box = page.byElement.get(field);
  const holder = around(box, (outer) => !outer.parent?.parent || outer.parent.rect.height > 200);
  const shown = holder ? wordsOf(page, holder).toLowerCase() : "";
  return parts.every((part) => sentParts.has(part) || shown.includes(part.toLowerCase()));
}

export function segments(handle: number): Segment[] {
  const parts = scan().byElement.get(elementOf(handle)!)?.segments ?? [];
  return parts.map(({ element }) => ({ node: handleOf(element), label: attribute(element, "aria-label") }));
}

export function values(handle: number): string[] | undefined {
  const page = scan();
  const box = page.byElement.get(elementOf(handle)!);
  return box && (FILLED.has(box.role) ? fieldValues : valuesOfList)(page, box);
}

/** Returns the place on a slider's track that stands for a value, if the slider says what its ends are. */
export function placeOnTrack(handle: number, value: number): TrackPlace | undefined {
  const slider = scan().byElement.get(elementOf(handle)!);
  const track = around(slider, ({ rect }) => rect.width > 60);
  const [least, most] = ["aria-valuemin", "aria-valuemax"].map((name) =>
    parseFloat(slider ? attribute(slider.element, name) : ""),
  );
  const share = (value - least) / (most - least);
  if (!track || track.rect.height > 60 || !(share >= 0 && share <= 1)) return undefined;
  const { width, height } = track.rect;
  const x = Math.round(width * (track.style.direction === "rtl" ? 1 - share : share));
  return {
    node: handleOf(track.element),
    x: Math.max(1, Math.min(x, Math.floor(width) - 1)),
    y: Math.floor(height / 2),
  };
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
export async function choose(handle: number, index: number, selected: boolean): Promise<boolean> {
  const select = elementOf<HTMLSelectElement>(handle);
  const option = select?.options[index];
  if (!select || !option) return false;
  select.focus({ preventScroll: true });
  beginAction();
  if (option.selected === selected) return true;
  const mentions = (): number => document.body.innerText.split(option.label).length;
  const before = select.value ? Infinity : mentions();
  option.selected = selected;
  await announce(select);
  // A list such as "Add a filter" acts on a choice by drawing it elsewhere, and goes back to its prompt.
  return option.selected === selected || !option.isConnected || (!select.value && mentions() > before);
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
export function toggleState(handle: number): ToggleState | undefined {
  const element = elementOf(handle);
  if (!element) return undefined;
  const role = roleOf(element);
  const box = TOGGLED.has(role) ? undefined : scan().byElement.get(element);
  const isInFixedList = (outer: Element): boolean =>
    /^(listbox|radiogroup)$/.test(roleOf(outer)) &&
    outer.hasAttribute("tabindex") &&
    !closest(outer, (layer) => /absolute|fixed/.test(getComputedStyle(layer).position));
  return {
    toggles:
      element.matches("[aria-checked],[aria-pressed]") ||
      !!(box && checkboxOf(box)) ||
      !!closest(element, (outer) => attribute(outer, "aria-multiselectable") === "true" || isInFixedList(outer)),
    checked: box ? checkedState(box) : isChecked(element, role),
    expanded: isExpanded(element),
  };
}
