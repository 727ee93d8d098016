// Gives each attempt a clipboard of its own. The browser's real clipboard is shared by all the attempts in it, and by
// the person at the machine.

import { listen, wake } from "./change";
import { hook } from "./hook";
import { isEditable, isRichText } from "./roles";
import { closest, focused } from "./tree";
import { beginAction } from "./work";

/** The clipboard's content, by media type. */
type Clipboard = Record<string, string>;

let content: Clipboard = {};
/** Whether `content` has been copied in this page since the engine last took it. */
let isFresh = false;

export function setClipboard(given: Clipboard): void {
  if (!isFresh) content = given;
}

/** Returns what has been copied in this page since the last call, if anything. */
export function takeCopied(): Clipboard | undefined {
  const copied = isFresh ? content : undefined;
  isFresh = false;
  return copied;
}

function store(copied: Clipboard): void {
  content = copied;
  isFresh = true;
  wake();
}

export function isolateClipboard(): void {
  listen.call(window, "copy", noteCopy, true);
  listen.call(window, "cut", noteCopy, true);
  listen.call(window, "paste", replacePaste, true);
  const prototype = window.Clipboard?.prototype;
  hook(prototype, "writeText", async (_, __, [text]: unknown[]) => store({ "text/plain": String(text) }));
  hook(prototype, "readText", async () => readable()["text/plain"] ?? "");
  hook(prototype, "write", async (_, __, [[item]]: ClipboardItem[][]) => {
    const texts = item.types.filter((type) => type.startsWith("text/"));
    const read = async (type: string): Promise<string[]> => [type, await (await item.getType(type)).text()];
    store(Object.fromEntries(await Promise.all(texts.map(read))));
  });
  hook(prototype, "read", async () => {
    const blobs = Object.entries(readable()).map(([type, text]) => [type, new Blob([text], { type })]);
    return blobs.length ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
  });
}

/**
 * Returns the clipboard's content. As in a user's browser, it throws in a frame that lacks the focus, such as a third
 * party's.
 */
function readable(): Clipboard {
  if (window !== top && !document.hasFocus()) throw new DOMException("Document is not focused.", "NotAllowedError");
  return content;
}

/** Handles a copy or a cut by storing the selection, or the page's own data if it sets any as it handles the event. */
function noteCopy(event: Event): void {
  const data = (event as ClipboardEvent).clipboardData;
  if (!event.isTrusted || !data) return;
  const selected = selection();
  if (selected) store(selected);
  const given: Clipboard = {};
  hook(data, "setData", (native, _, [type, text]: string[]) => {
    given[type.toLowerCase() === "text" ? "text/plain" : type] = String(text);
    store(given);
    return native.call(data, type, text);
  });
}

function selection(): Clipboard | undefined {
  const field = focused() as HTMLInputElement | null;
  if (field?.type === "password") return undefined;
  const selected = getSelection();
  const isField = typeof field?.selectionStart === "number";
  const text = isField ? field.value.slice(field.selectionStart!, field.selectionEnd!) : String(selected ?? "");
  if (!text) return undefined;
  if (isField || !selected?.rangeCount || selected.isCollapsed) return { "text/plain": text };
  const holder = document.implementation.createHTMLDocument().createElement("div");
  holder.append(selected.getRangeAt(0).cloneContents());
  return { "text/plain": text, "text/html": holder.innerHTML };
}

/**
 * Handles a paste. The browser's paste goes ahead only if it holds this attempt's text. Otherwise it is replaced by a
 * synthetic paste that does.
 */
function replacePaste(event: Event): void {
  const text = content["text/plain"] ?? "";
  const offered = (event as ClipboardEvent).clipboardData?.getData("text/plain").replaceAll("\r\n", "\n");
  if (!event.isTrusted || (text && offered === text)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  deliver(content);
}

/** Pastes a text at the caret, or else what has been copied. Returns whether anything took it. */
export function paste(text: string | null): boolean {
  beginAction();
  if (text !== null) store({ "text/plain": text });
  return !!content["text/plain"] && deliver(content);
}

export function pasteUnrecorded(text: string): void {
  deliver({ "text/plain": text });
}

function deliver(pasted: Clipboard): boolean {
  const text = pasted["text/plain"] ?? "";
  const data = new DataTransfer();
  for (const [type, value] of Object.entries(pasted)) data.setData(type, value);
  const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true, composed: true });
  Object.defineProperty(event, "clipboardData", { value: data });
  const target = focused() ?? document.body;
  if (!target.dispatchEvent(event)) return true;
  const html = closest(target, isRichText) && pasted["text/html"];
  const wasInserted = !!text && document.execCommand(html ? "insertHTML" : "insertText", false, html || text);
  // A page may take a paste outside any field without saying so.
  return wasInserted || !isEditable(target);
}
