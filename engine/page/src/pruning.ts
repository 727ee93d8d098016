// Leaves out of a scan those rows of a long list that cannot have a step's words, so that a step on a large page
// costs about as much as one on a small page.
//
// A row is left out only if many others are built just like it, and if nothing in its markup could spell the words.
// Whenever that cannot be told from the markup, the row is scanned.

import { LONG_LIST, RowMemo } from "./memo";
import type { Query } from "./protocol";
import { loosened } from "./text";
import { shadowOf } from "./tree";

/** A row is scanned unless at least this many are built like it. */
const ALIKE = 50;
/** So many rows are scanned at each end of a list, and around each row that may have the words. */
const AT_THE_ENDS = 20;
const AROUND = 2;

const NAMING_ATTRIBUTES = "aria-label title alt placeholder aria-placeholder data-placeholder label".split(" ");
/** What may hold text that is not in the markup, or may lie over other rows. */
const OPAQUE = "iframe,frame,object,embed,canvas,slot,dialog,[role*=dialog],[popover],[aria-labelledby]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
/** What a label elsewhere may name, or may have its words as a value. */
const FIELDS = "input,select,textarea,output,[contenteditable],[id]:is(button,[role])";

const NOTABLE = [OPAQUE, FIELDS, HEADINGS, ...NAMING_ATTRIBUTES.map((name) => `[${name}]`)].join();

/** What one query needs of a list. */
interface Need {
  /** The words of its innermost row, if it names one. Nothing outside that row counts. */
  row?: string;
  /** All the words that it looks for, loosened. */
  words: string[];
  readsText: boolean;
  /** Whether it has a scope that the next heading may end. */
  goesByHeadings: boolean;
}

/** Gives the children of an element that a scan may leave out, if there are any. */
export type Pruner = (parent: Element) => Set<Node> | undefined;

/** Returns no pruner if any of the queries may concern rows that do not have its words. */
export function prunerFor(queries: Query[]): Pruner | undefined {
  const needs = queries
    .flatMap((query) => [query, ...query.others])
    .filter((query) => query.look !== "page" || query.scopes.length)
    .map(needOf);
  if (needs.includes(undefined)) return undefined;
  return (parent) => (parent.childElementCount < LONG_LIST ? undefined : prune(parent, needs as Need[]));
}

function needOf(query: Query): Need | undefined {
  const { look, words, scopes } = query;
  const goesByMarkup = query.css !== null || query.hidden || query.list !== null || query.ordered;
  const hasPlainScopes = scopes.every(
    ([kind, own]) => kind !== "element" && (kind !== "row" || own) && !/[#.[]/.test(kind === "section" ? own : ""),
  );
  if (!/^(elements|text|inventory)$/.test(look) || goesByMarkup || !hasPlainScopes) return undefined;
  const rowWords = scopes.find(([kind]) => kind === "row")?.[1];
  const row = rowWords && loosened(rowWords);
  const isNamedByWords = !query.hints && !query.markup && loosened(words).length > 1;
  if (!row && !isNamedByWords) return undefined;
  const sought = [isNamedByWords ? words : "", ...query.near_misses, ...scopes.map(([, own]) => own).filter(Boolean)];
  // An empty text is in every row, so words of nothing but punctuation keep them all.
  return {
    row: row || undefined,
    words: sought.map(loosened),
    readsText: look === "text",
    goesByHeadings: scopes.some(([kind]) => kind !== "row"),
  };
}

/** What a row's markup says. */
interface Row {
  /** All that could spell a name in it, loosened, and its text alone. */
  letters: string;
  text: string;
  /** Its tag, its classes, and how many of its elements there are and are empty. */
  build: string;
  /** Whether it has a component, whose words are not in the markup. */
  hasComponent: boolean;
  isOpaque: boolean;
  hasField: boolean;
  hasHeading: boolean;
}

const index = new RowMemo<Row>();

function readRow(row: Element): Row {
  const text = loosened(row.textContent);
  const read = { hasComponent: false, isOpaque: false, hasField: false, hasHeading: false };
  let [names, size, empty] = ["", 0, 0];
  const visit = (element: Element): void => {
    size++;
    if (!element.firstChild) empty++;
    read.hasComponent ||= !!shadowOf(element) || element.localName.includes("-");
    if (element.matches(NOTABLE)) {
      read.isOpaque ||= element.matches(OPAQUE);
      read.hasField ||= element.matches(FIELDS);
      read.hasHeading ||= element.matches(HEADINGS);
      if (element.hasAttributes())
        names += loosened(NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "").join(""));
    }
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) visit(child);
  };
  visit(row);
  // An attribute may give a part of a name, as an image's text does in a link, so it may come on either side.
  return {
    ...read,
    text,
    letters: names + text + names,
    build: `${row.localName} ${row.getAttribute("class")} ${size} ${empty}`,
  };
}

function prune(parent: Element, needs: Need[]): Set<Node> | undefined {
  const elements: Element[] = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) elements.push(child);
  const rows = elements.map((element) => index.get(element) ?? index.set(element, readRow(element)));
  const drawn = needs.some((need) => need.readsText) ? selectorsThatDraw(parent) : [];
  if (!drawn || rows.some((row) => row.hasComponent)) return undefined;
  const where = (test: (row: Row) => boolean): number[] => [...rows.keys()].filter((at) => test(rows[at]));
  const texts = rows.map((row) => row.text);
  const rowsThatSpell = (words: string): number[] => [
    ...rowsThatRunOn(texts, words),
    ...where((row) => spells(row.letters, words)),
  ];
  const wanted = needs.flatMap(({ row, words }) => {
    // A grid may draw the rest of the named row in another list.
    const named = row && !isSpeltOutside(parent, row) ? rowsThatSpell(row) : [];
    return named.length ? named : [...words.flatMap(rowsThatSpell), ...where((each) => each.hasField)];
  });
  const goesByHeadings = needs.some((need) => need.goesByHeadings);
  const kept = new Set(where((row) => row.isOpaque || (goesByHeadings && row.hasHeading)));
  for (const at of new Set(wanted)) for (let near = at - AROUND; near <= at + AROUND; near++) kept.add(near);
  const counts = new Map<string, number>();
  rows.forEach(({ build }) => counts.set(build, (counts.get(build) ?? 0) + 1));
  const isLeftOut = (_: Element, at: number): boolean =>
    at >= AT_THE_ENDS && at < rows.length - AT_THE_ENDS && !kept.has(at) && counts.get(rows[at].build)! >= ALIKE;
  const leftOut = new Set<Node>(elements.filter(isLeftOut));
  for (const drawing of drawn.flatMap((selector) => [...parent.querySelectorAll(selector)]))
    for (let outer: Element | null = drawing; outer && outer !== parent; outer = outer.parentElement)
      leftOut.delete(outer);
  return leftOut;
}

/** Whether the words stand anywhere in the page outside a list. */
function isSpeltOutside(list: Element, words: string): boolean {
  for (let inner = list; inner.parentElement; inner = inner.parentElement) {
    const others = [...inner.parentElement.childNodes].filter(
      (other) => other !== inner && !/^(HEAD|SCRIPT)$/.test(other.nodeName),
    );
    if (others.some((other) => loosened(other.textContent ?? "").includes(words))) return true;
  }
  return false;
}

/** Whether the letters of the words are in a text in their order. What lies between them may be hidden. */
function spells(text: string, words: string): boolean {
  let at = -1;
  for (let letter = 0; letter < words.length; letter++)
    if ((at = text.indexOf(words[letter], at + 1)) < 0) return false;
  return true;
}

/** Returns the rows in which an occurrence of the words starts or ends, or that it runs through. */
function rowsThatRunOn(texts: string[], words: string): number[] {
  const whole = texts.join("");
  const found: number[] = [];
  let row = 0;
  let start = 0;
  for (let at = -1; words && (at = whole.indexOf(words, at + 1)) >= 0;) {
    while (start + texts[row].length <= at) start += texts[row++].length;
    for (let last = row, end = start; end < at + words.length; end += texts[last++].length) found.push(last);
  }
  return found;
}

/** Returns the selectors of the elements to which a style sheet may add words, or nothing if a sheet cannot be read. */
function selectorsThatDraw(parent: Element): string[] | undefined {
  if (parent.getRootNode() !== document) return undefined;
  const selectors: string[] = [];
  const read = (rules: CSSRuleList, isNested: boolean): void => {
    for (const rule of rules) {
      const { selectorText, cssRules, styleSheet } = rule as CSSStyleRule & CSSImportRule;
      const mayDraw = !selectorText || /:(before|after|marker)/.test(selectorText);
      const draws = mayDraw && /"[^"]*[\p{L}\p{N}]|attr\(|var\(/u.test((rule as CSSStyleRule).style?.content ?? "");
      if (draws)
        selectors.push(
          isNested || !selectorText
            ? "*"
            : selectorText
                .replace(/(^|[\s>+~,])(?=::?(before|after|marker))/g, "$1*")
                .replace(/::?(before|after|marker)/g, ""),
        );
      const inner = styleSheet?.cssRules ?? cssRules;
      if (inner?.length) read(inner, isNested || !!selectorText || "start" in rule);
    }
  };
  try {
    [...document.styleSheets, ...document.adoptedStyleSheets].forEach((sheet) => read(sheet.cssRules, false));
    selectors.forEach((selector) => parent.matches(selector));
    return selectors;
  } catch {
    return undefined;
  }
}
