// Remembers what this test has typed into the document, since typed text is no proof that the application shows, keeps
// or has chosen anything.

import { holds } from "./tree";

const texts: string[] = [];
/** Each editor that was typed into, with the text that was typed. */
const inEditors: [editor: Element, text: string][] = [];
/** The fields whose text has been typed to search a list, with nothing chosen since. */
export const searching = new Set<Element>();
/** The fields that have been typed into, until an option is clicked or Enter is pressed. */
export const typedInto = new WeakSet<Element>();

const squeeze = (text: string): string => text.toLowerCase().replace(/\s+/g, "");

export function noteTyped(text: string, editor: Element | undefined): void {
  if (text.trim()) texts.push(text);
  if (editor && text.trim()) inEditors.push([editor, squeeze(text)]);
}

/** Whether a request's body passes on something that was typed. */
export function quotesTypedText(body: unknown): boolean {
  return texts.some((text) => text.length > 2 && quotes(body, text));
}

export function quotes(body: unknown, text: string): boolean {
  const isForm = body instanceof FormData || body instanceof URLSearchParams;
  const sent = isForm ? [...body.values()].join("\n") : typeof body === "string" ? body : "";
  const start = text.split(/["\\\n]/)[0] || text;
  return sent.includes(start) || sent.includes(String(new URLSearchParams([["", start]])).slice(1));
}

/** Whether words in an element are there because the test typed them. A page may rebuild an editor around its text. */
export function wereTyped(words: string, element: Element, isInRichText: boolean): boolean {
  const sought = squeeze(words);
  return inEditors.some(
    ([editor, text]) =>
      (editor.isConnected ? holds(editor, element) : isInRichText) && (text.includes(sought) || sought.includes(text)),
  );
}
