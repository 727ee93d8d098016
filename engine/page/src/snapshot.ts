// Takes snapshots of the page as inert HTML, and hides secrets before a picture is taken.

import { timeLeft } from "./ahead";
import { afterPaint, isScriptless, later, version, watch } from "./change";
import { realNow } from "./clock";
import { isSecret } from "./describe";
import { elementOf, handleOf } from "./handles";
import { LONG_LIST, RowMemo } from "./memo";
import { address } from "./observe";
import { isEditable } from "./roles";
import { runningAnimations, scan } from "./scan";
import { findPointerAndFocus, marksOfFiles, pictureOf, scenery, stateOf } from "./scenery";
import { htmlOfSheets, withWholeAddresses } from "./sheets";
import { read } from "./text";
import { shadowOf } from "./tree";
import type { Snapshot } from "./protocol";

const LONGEST = 4 << 20;
const VOID = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const DROPPED = /^(script|noscript|base|meta|object|embed)$/;
const DROPPED_ATTRIBUTE = /^(on|srcdoc$|value$|checked$|selected$|srcset$|nonce$|integrity$|xmlns$)|[^\w:.-]/;
const KEPT_WHEN_HIDDEN = /^(href|role|type|aria-label|title|alt|name)$/;
const LIVE = /^(input|textarea|option|link|canvas)$/;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };

const escape = (text: string): string => text.replace(/[&<"]/g, (character) => ESCAPES[character]);
let taken = -1;
const writtenRows = new RowMemo<string>();

function hasNewContent(): boolean {
  return isScriptless || taken !== version.content;
}

export function hasChanged(): boolean {
  return scenery.hasMoved || hasNewContent();
}

export async function afterAnimations(limit: number): Promise<void> {
  const ending = runningAnimations().filter((animation) => timeLeft(animation) <= limit);
  if (!ending.length) return;
  const ended = Promise.allSettled(ending.map((animation) => animation.finished));
  await Promise.race([ended, new Promise((resolve) => later(resolve, limit))]);
  // An older frame of the film must not be taken for this state of the page.
  version.at = realNow();
  await afterPaint();
}

function isUndisplayed(element: Element): boolean {
  return element.localName !== "head" && !element.checkVisibility() && getComputedStyle(element).display === "none";
}

function isIndentation(text: Text): boolean {
  const parent = text.parentElement ?? (text.parentNode as ShadowRoot).host;
  return /^[\n\t ]{2,}$/.test(text.data) && /^(normal|nowrap|)$/.test(getComputedStyle(parent).whiteSpace);
}

/** Returns an attribute's value with the address of anything that it loads made whole. */
function fromAnywhere(element: Element, name: string, value: string): string {
  if (name === "style") return withWholeAddresses(value);
  const loads = name === "src" || name === "poster" || (name.endsWith("href") && element.localName !== "a");
  if (!loads || /^(#|data:)/.test(value)) return value;
  return (element as HTMLImageElement).currentSrc || (URL.parse(value, document.baseURI)?.href ?? value);
}

export function snapshot(always: boolean): Snapshot {
  watch(document);
  const result: Snapshot = {
    has_new_content: always || hasNewContent(),
    url: address(),
    version: version.any,
    frames: [],
    truncated: false,
    age: realNow() - version.at,
  };
  if (!hasChanged() && !always) return result;
  findPointerAndFocus();
  const policy = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'">`;
  let html = `${document.compatMode === "CSS1Compat" ? "<!doctype html>" : ""}<meta charset="utf-8">${policy}<link rel="canonical" href="${escape(document.baseURI)}">`;

  const writeChildren = (parent: Node, isHidden: boolean): void => {
    const sheets: CSSStyleSheet[] = [];
    const isLongList = !isHidden && (parent as ParentNode).childElementCount >= LONG_LIST;
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      result.truncated ||= html.length > LONGEST;
      if (result.truncated) return;
      const tag = (node as Element).localName;
      isLive ||= tag === "style";
      if (tag === "style") sheets.push(...[(node as HTMLStyleElement).sheet ?? []].flat());
      if (tag === "style" || (sheets.length && !tag && !node.nodeValue?.trim()) || DROPPED.test(tag)) continue;
      if (sheets.length) html += htmlOfSheets(sheets.splice(0));
      if (node.nodeType === 3) html += shadowDepth && isIndentation(node as Text) ? "\n" : escape((node as Text).data);
      else if (node.nodeType === 1) (isLongList ? writeRow : write)(node as Element, isHidden);
    }
    if (sheets.length) html += htmlOfSheets(sheets);
  };
  /** A component's template is repeated for each of its uses, so its indentation is worth leaving out. */
  let shadowDepth = 0;
  /** Whether the row being written has something that can change with no mutation of its own markup. */
  let isLive = false;
  const writeRow = (row: Element): void => {
    const isMarked = row.contains(scenery.actedOn ?? null) || scenery.pseudoClasses.has(row);
    const known = isMarked ? undefined : writtenRows.get(row);
    if (known !== undefined) return void (html += known);
    const [before, wasLive] = [html, isLive];
    [html, isLive] = ["", false];
    write(row, false);
    if (!isLive && !result.truncated) writtenRows.set(row, html);
    [html, isLive] = [before + html, wasLive || isLive];
  };
  /** What is inside a hidden element keeps its words and its links, and nothing that only draws it. */
  const write = (element: Element, isInHidden: boolean): void => {
    const tag = element.localName;
    const isHidden = isInHidden && tag !== "link" && !(tag === "svg" && element.querySelector("symbol,defs"));
    if (isHidden && tag === "svg") return;
    const linked = tag === "link" && (element as HTMLLinkElement).sheet;
    if (linked && linked.href && !linked.disabled) {
      const address = encodeURIComponent(linked.href).replace(
        /[!'()*]/g,
        (mark) => `%${mark.charCodeAt(0).toString(16)}`,
      );
      html += `<style media="${escape(linked.media.mediaText)}">/*reprise-sheet"${address}*/</style>`;
    }
    const isFrame = tag === "iframe" || tag === "frame";
    const field = element as HTMLInputElement;
    html += `<${tag}`;
    for (const name of element.getAttributeNames()) {
      const value = element.getAttribute(name) ?? "";
      const isDropped =
        DROPPED_ATTRIBUTE.test(name) || (isFrame && name === "src") || (isHidden && !KEPT_WHEN_HIDDEN.test(name));
      if (!isDropped && !/^\s*javascript:/i.test(value))
        html += ` ${name}="${escape(fromAnywhere(element, name, value))}"`;
    }
    if (isFrame) html += ` data-reprise-frame="${result.frames[result.frames.push(handleOf(element)) - 1]}"`;
    if (tag === "input" && field.type !== "hidden")
      html += ` value="${isSecret(field) ? "•".repeat(field.value ? 8 : 0) : escape(field.value)}"${field.checked ? " checked" : ""}`;
    if (tag === "option" && (element as HTMLOptionElement).selected) html += " selected";
    const state = isHidden ? "" : stateOf(element);
    html += `${state}>`;
    isLive ||= !!state || LIVE.test(tag) || element.hasAttribute("contenteditable");
    if (VOID.test(tag)) return;
    const hidesContent =
      isHidden || (element.childElementCount > 0 && element instanceof HTMLElement && isUndisplayed(element));
    const shadow = shadowOf(element);
    isLive ||= hidesContent || !!shadow || isFrame;
    if (shadow) {
      watch(shadow);
      html += '<template shadowrootmode="open">';
      shadowDepth++;
      writeChildren(shadow, hidesContent);
      shadowDepth--;
      if (!hidesContent) html += htmlOfSheets(shadow.adoptedStyleSheets);
      html += "</template>";
    }
    if (isEditable(element) && isSecret(element)) html += "••••••••";
    else if (tag === "textarea") html += escape(field.value);
    else if (!isFrame) writeChildren(element, hidesContent);
    if (tag === "canvas" && !isHidden) html += pictureOf(element as HTMLCanvasElement, escape);
    html += `</${tag}>`;
  };

  writeChildren(document, false);
  html += htmlOfSheets(document.adoptedStyleSheets ?? []) + marksOfFiles();
  scenery.hasMoved = false;
  // A frame's changes are not seen from here, so a page with frames is always taken again.
  taken = result.frames.length ? -1 : version.content;
  return { ...result, html };
}

/**
 * Returns every text on screen, for the engine to search for secrets. The engine does the searching, so that the page
 * is never told a secret that it was not sent.
 */
export function texts(): [number, string][] {
  const page = scan();
  return page.boxes.flatMap((box): [number, string][] => {
    const { element } = box;
    const isField = isEditable(element) || element.localName === "select";
    const own = (): string =>
      read(page, box.from, box.to, (piece) => piece.shown && (piece.box === box || piece.box.inline));
    const text = isField
      ? `${(element as HTMLInputElement).value ?? ""} ${element.textContent}`
      : box.inline
        ? ""
        : own();
    return text.trim() ? [[handleOf(element), text]] : [];
  });
}

/** Shows an element's text as dots, like a password. */
export function veil(element: Element): void {
  (element as HTMLElement).style?.setProperty("-webkit-text-security", "disc", "important");
}

const blotted = new Map<HTMLElement, string>();

/** Hides the text of elements for one picture. An empty list restores them. */
export function blot(handles: number[]): void {
  for (const [element, style] of blotted) element.style.cssText = style;
  blotted.clear();
  for (const element of handles.flatMap((handle) => elementOf(handle) ?? [])) {
    blotted.set(element, element.style.cssText);
    veil(element);
    // Blur the element too, because text is not replaced by dots everywhere, for example in a closed `select`.
    element.style.setProperty("filter", "contrast(0) blur(12px)", "important");
  }
}

let outlined: Animation | undefined;

/** Outlines an element for one picture, without touching its attributes. A handle of 0 removes the outline. */
export function outline(handle: number): void {
  outlined?.cancel();
  const element = elementOf(handle);
  element?.scrollIntoView({ block: "nearest", behavior: "instant" });
  outlined = element?.animate({ outline: "3px solid #e8590c", outlineOffset: "2px" }, { fill: "forwards" });
}

/** Where each element is in the viewport: left, top, width and height. */
export function boxes(handles: number[]): [number, number, number, number][] {
  return handles.map((handle) => {
    const box = elementOf(handle)?.getBoundingClientRect();
    const { round } = Math;
    return box ? [round(box.left), round(box.top), round(box.width), round(box.height)] : [0, 0, 0, 0];
  });
}
