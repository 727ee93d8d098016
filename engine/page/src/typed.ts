// What this test has typed into the document: it is no proof that the application shows, keeps or has chosen anything.

import { holds } from "./tree";

const texts: string[] = [];
/** Each editor that was typed into, with the text. */
const inEditors: [editor: Element, text: string][] = [];
/** The fields whose text has been typed to search a list, with nothing chosen since. */
export const searching = new WeakSet<Element>();

const squeeze = (text: string): string => text.toLowerCase().replace(/\s+/g, "");

export function noteTyped(text: string, editor: Element | undefined): void {
  if (text.trim()) texts.push(text);
  if (editor && text.trim()) inEditors.push([editor, squeeze(text)]);
}

/** Whether a request's body passes on something that was typed. */
export function quotesTypedText(body: unknown): boolean {
  const isForm = body instanceof FormData || body instanceof URLSearchParams;
  const sent = isForm ? [...body.values()].join("\n") : typeof body === "string" ? body : "";
  return texts.some((text) => text.length > 2 && sent.includes(text.split(/["\\\n]/)[0] || text));
}

/** Whether words in an element are there because the test typed them. A page may rebuild an editor around its text. */
export function wereTyped(words: string, element: Element, isInRichText: boolean): boolean {
  const sought = squeeze(words);
  return inEditors.some(
    ([editor, text]) =>
      (editor.isConnected ? holds(editor, element) : isInRichText) && (text.includes(sought) || sought.includes(text)),
  );
}
