// Keeps typed text in the field that it is meant for, and notices when that field is lost before it has been used.

import { listen } from "./change";
import { secretFields } from "./describe";
import { veil } from "./snapshot";
import { focused, holds } from "./tree";
import type { LostField } from "./protocol";
import { codeEditorOf } from "./widget";
import { quotes, searching, typedInto } from "./typed";

export interface Typed {
  /** The field that is receiving the keys: the first one, its successor, or the next box of a code. */
  field: Element;
  place: DOMRect;
  hasStrayed: boolean;
  /** The handle by which the engine knows the first field; `undefined` if that is only being cleared. */
  handle?: number;
  text: string;
  /** Whether the page has sent the text in a request, and so may have finished with it. */
  wasSent?: boolean;
  /** The parts of the text, between its separators, that the page has sent. */
  sentParts: Set<string>;
  wasReset?: boolean;
}

/** The widest that one box of a code is, in pixels, unless it says that it takes only a few characters. */
const CODE_BOX = 80;

let typing: Typed | undefined;
/** The fields that have been filled since the last click or key, by their handles. */
const filled = new Map<number, Typed>();

export function guardKeys(): void {
  for (const type of ["keydown", "keypress", "beforeinput"]) listen.call(window, type, screen, true);
  listen.call(
    window,
    "input",
    (event) => event.isTrusted && [searching, typedInto].map((set) => set.add(focused()!)),
    true,
  );
  const use = (event: Event): void => {
    if (event.isTrusted && !typing && (event as KeyboardEvent).key !== "Tab") filled.clear();
  };
  for (const type of ["pointerdown", "keydown"]) listen.call(window, type, use, true);
  for (const type of ["pointerdown", "keydown"]) listen.call(window, type, endSearch, true);
}

/** Ends the search in a field when there is a click outside that field, or a key that makes a choice. */
function endSearch(event: Event): void {
  const { key } = event as KeyboardEvent;
  const path = event.composedPath();
  const isOnOption = !key && (path[0] as Element).closest?.("[role=option]");
  if (isOnOption || key === "Enter") typedInto.delete(focused()!);
  for (const field of searching) {
    if (key ? field === focused() && /^(Enter|Tab)$/.test(key) : !path.includes(field)) searching.delete(field);
  }
}

export function beginTyping(field: Element, handle: number, text: string): void {
  filled.delete(handle);
  const place = field.getBoundingClientRect();
  typing = { field, place, hasStrayed: false, handle: text ? handle : undefined, text, sentParts: new Set() };
}

export function typedNow(): Typed | undefined {
  return typing;
}

export function splitAtSeparators(text: string): string[] {
  return text.split(/[,;]/).map((part) => part.trim());
}

export function noteRequest(url: URL, body: unknown): void {
  const has = (text: string): boolean => [body, url.pathname, url.searchParams].some((part) => quotes(part, text));
  for (const typed of [typing ?? [], ...filled.values()].flat()) {
    typed.wasSent ||= has(typed.text);
    for (const part of splitAtSeparators(typed.text).slice(0, 50)) if (part && has(part)) typed.sentParts.add(part);
  }
}

/** Whether keys that are sent now would reach the field. */
export function keepsFocus(): boolean {
  return !typing || (!typing.hasStrayed && follow(typing));
}

/** Ends the typing, and returns whether any key was blocked because it would have reached another element. */
export function endTyping(): boolean {
  const ended = typing;
  typing = undefined;
  if (ended?.handle && !ended.hasStrayed) filled.set(ended.handle, ended);
  return !!ended?.hasStrayed;
}

function screen(event: Event): void {
  if (!typing || !event.isTrusted || (!typing.hasStrayed && follow(typing))) return;
  // The Shift key that follows text which was inserted all at once types nothing, so it does not count as straying.
  typing.hasStrayed ||= (event as KeyboardEvent).key !== "Shift";
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Moves the typing to the focused field, if that field may take the rest of the text. Returns whether keys may go on.
 */
function follow(current: Typed): boolean {
  const active = focused();
  if (!active) return false;
  if (holds(current.field, active)) return true;
  const place = active.getBoundingClientRect();
  const isAlike = active.localName === current.field.localName && typeOf(active) === typeOf(current.field);
  const isOnSameLine = Math.abs(place.top - current.place.top) < 8;
  const isSuccessor = !current.field.isConnected && Math.abs(place.left - current.place.left) < 8;
  const isNextBox = isCodeBox(current.field, current.place) && isCodeBox(active, place);
  if (!isAlike || !isOnSameLine || !(isSuccessor || isNextBox)) return false;
  if (secretFields.has(current.field)) {
    secretFields.add(active);
    veil(active);
  }
  Object.assign(current, { field: active, place });
  return true;
}

function typeOf(field: Element): string | undefined {
  return (field as HTMLInputElement).type;
}

function isCodeBox(field: Element, place: DOMRect): boolean {
  const { maxLength } = field as HTMLInputElement;
  return place.width <= CODE_BOX || (maxLength > 0 && maxLength <= 6);
}

/** The filled fields that have been taken out of the page, or emptied along with the one under the caret. */
export function lostFields(): LostField[] {
  const isEmptied = ({ field, wasSent }: Typed): boolean =>
    !wasSent && (field as HTMLInputElement).value === "" && !field.matches("[role=combobox]") && !codeEditorOf(field);
  const wasReset = [...filled.values()].some((typed) => typed.field === focused() && isEmptied(typed));
  for (const typed of filled.values()) typed.wasReset = isEmptied(typed) && (wasReset || typed.wasReset);
  return [...filled]
    .filter(([, typed]) => !typed.field.isConnected || typed.wasReset)
    .map(([node, { wasSent }]) => ({ node, was_sent: !!wasSent }));
}

export function forgetFilled(handle: number): void {
  filled.delete(handle);
}
