// Reads the text that a style sheet puts before or after an element.

import { attribute } from "./tree";

export type Pseudo = "::before" | "::after" | "::marker";

/** Returns the words that a pseudo-element shows, if any. The glyph or the ligature of an icon font does not count. */
export function generatedText(element: Element, pseudo: Pseudo, isIconFont: (family: string) => boolean): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || content === '""') return "";
  const isHidden = style.display === "none" || style.visibility !== "visible" || style.opacity === "0";
  if (isHidden || style.fontSize === "0px" || isIconFont(style.fontFamily)) return "";
  let text = "";
  // In `content`, what follows a slash is alternative text for screen readers, and is not drawn.
  for (const [part, quoted, name] of content.matchAll(/url\(".*?"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)[^)]*\)|\//g)) {
    if (part === "/") break;
    text += name ? attribute(element, name) : unescape(quoted ?? "");
  }
  return /[\p{L}\p{N}]/u.test(text) ? text.replace(/\s+/g, " ") : "";
}

function unescape(text: string): string {
  return text.replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, code: string, plain: string) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : plain,
  );
}
