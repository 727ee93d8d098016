// Writes a document's own style sheets for a snapshot. They are most of a large application's markup and seldom change,
// so a long run of them is only named in the snapshot, and is stored once for the whole run.

import { afterAccess, afterCall } from "./hook";

/** Sheets that are shorter together than this are written into the snapshot itself. */
const LEAST_SHARED = 1000;
const MOST_REMEMBERED = 500;
/** A group has about this many sheets, but a sheet of more characters than `LARGE` is a group by itself. */
const GROUP = 16;
const LARGE = 20_000;
const LOST_VALUE = / [a-z][a-z-]*: ;/;

interface Written {
  css: string;
  digest: number;
  /** The text is as its author wrote it. It may leave a comment or a block open, so no other sheet may follow it. */
  isSource: boolean;
}

const written = new WeakMap<CSSStyleSheet, Written>();
/** The text of each run of sheets that a snapshot has named. */
const shared = new Map<string, Written[]>();

/** The text that a script has given a sheet, or null once the sheet has been edited. */
const sources = new WeakMap<CSSStyleSheet, string | null>();

export function trackSheets(): void {
  const forget = (sheet: CSSStyleSheet | null, source: string | null = null): unknown =>
    sheet && (written.delete(sheet), sources.set(sheet, source));
  for (const name of ["replace", "replaceSync"] as const)
    afterCall(CSSStyleSheet.prototype, name, (_, sheet: CSSStyleSheet, [css]: unknown[]) => forget(sheet, String(css)));
  for (const name of ["insertRule", "deleteRule", "addRule", "removeRule"] as const)
    afterCall(CSSStyleSheet.prototype, name, (_, sheet: CSSStyleSheet) => forget(sheet));
  for (const name of ["insertRule", "deleteRule"] as const)
    afterCall(CSSGroupingRule.prototype, name, (_, rule: CSSRule) => forget(rule.parentStyleSheet));
  // A script that asks for a rule's style may be about to change it.
  afterAccess(CSSStyleRule.prototype, "style", "get", (_, rule: CSSRule) => forget(rule.parentStyleSheet));
}

/** Makes the addresses in some CSS whole, since a snapshot is opened from another place than its page. */
export function withWholeAddresses(css: string): string {
  if (!css.includes("url(")) return css;
  return css.replace(/url\(\s*(["']?)(?!data:|#|\s)([^"')]+)\1\s*\)/g, (own, _, address: string) => {
    const whole = URL.parse(address, document.baseURI);
    return whole ? `url("${whole.href}")` : own;
  });
}

/**
 * The parsed rules are read, since styling libraries insert rules that the element's text does not have. But the
 * browser writes `border: var(--line); border-top: none` with empty values, so such a sheet's source is preferred.
 */
function write(sheet: CSSStyleSheet): Written {
  let own = written.get(sheet);
  if (!own) {
    const parsed = [...sheet.cssRules].map((rule) => rule.cssText).join("");
    const lacksValues = LOST_VALUE.test(parsed) && !parsed.includes("@import");
    const source = lacksValues && (sources.has(sheet) ? sources.get(sheet) : sheet.ownerNode?.textContent);
    const rules = withWholeAddresses(source || parsed);
    const css = (sheet.media.length ? `@media ${sheet.media.mediaText}{${rules}}` : rules).replaceAll("</", "<\\/");
    written.set(sheet, (own = { css, digest: digestOf(css), isSource: !!source }));
  }
  return own;
}

/** Returns 52 bits, made of two multiplicative hashes. */
function digestOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ text.charCodeAt(at), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/**
 * Returns the HTML for sheets that follow one another. They are cut into groups at sheets that their own content picks,
 * so a sheet that is added changes only its own group.
 */
export function htmlOfSheets(sheets: readonly CSSStyleSheet[]): string {
  const groups: Written[][] = [[]];
  for (const part of sheets.filter((sheet) => !sheet.disabled).map(write)) {
    if (part.css.length > LARGE) groups.push([part], []);
    else groups[groups.length - 1].push(part);
    if (part.isSource || part.digest % GROUP === 0) groups.push([]);
  }
  return groups.map(htmlOfGroup).join("");
}

function htmlOfGroup(parts: Written[]): string {
  const isShort = parts.reduce((length, { css }) => length + css.length, 0) < LEAST_SHARED;
  // An import counts only at the start of its sheet.
  if (isShort || parts.slice(1).some(({ css }) => css.startsWith("@import")))
    return parts.map(({ css }) => `<style>${css}</style>`).join("");
  const name = digestOf(parts.map(({ digest }) => digest).join())
    .toString(16)
    .padStart(13, "0");
  shared.delete(name);
  shared.set(name, parts);
  if (shared.size > MOST_REMEMBERED) shared.delete(shared.keys().next().value!);
  return `<style>@import "sheets/${name}.css";/*reprise-sheet"${name}*/</style>`;
}

export function sharedSheet(name: string): string | undefined {
  return shared
    .get(name)
    ?.map(({ css }) => css)
    .join("");
}
