// Collects the signals that may identify an element once its name has changed.

import { rowOf } from "./areas";
import { linkOf, titleOf } from "./names";
import type { Signals } from "./protocol";
import { FILLED, isControl } from "./roles";
import { partsOfRow } from "./rows";
import { allInside, around, type Box, contains, firstInside, type Piece, type Scan } from "./scan";
import { brief, hasWords, linesOf, tidy, wordsOf } from "./text";
import { attribute } from "./tree";

export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const MOST_SURROUNDINGS = 8;
const MOST_SURROUNDING_PIECES = 400;
const LANDMARK = /^(dialog|banner|contentinfo|navigation|complementary|menu|main)$/;

export function signalsOf(page: Scan, box: Box): Signals {
  const { element, rect } = box;
  const short = (text: string): string => brief(tidy(text), 80);
  const row = rowName(page, box);
  const record = around(box.parent, (outer) => /^(row|listitem|article)$/.test(outer.role));
  const landmark = around(box.parent, (outer) => LANDMARK.test(outer.role))?.role ?? "";
  return {
    test_id: TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? "",
    id: attribute(element, "id"),
    link: withoutOwnIds(linkOf(box)) || (box.role === "tab" ? attribute(element, "aria-controls") : ""),
    page:
      location.pathname.replace(ID, "*") +
      (/^#[/!]/.test(location.hash) ? location.hash.split("?")[0].replace(ID, "*") : ""),
    listed: (!!row || (!!record && box.role === "link" && !!linkOf(box))) && /^(main|dialog|)$/.test(landmark),
    field: sentAs(element),
    classes: short(attribute(element, "class")),
    icon: short(iconWords(box)),
    submits: withoutOwnIds(submitted(element)),
    before: short(neighbour(page, box.from - 1, -1)),
    after: short(neighbour(page, box.to, 1)),
    row: short(row),
    section: short(sectionName(page, box)),
    landmark,
    place: [rect.left + scrollX, rect.top + scrollY, rect.width, rect.height].map(Math.round).join(" "),
  };
}

/** Matches a segment of a path that has a digit in it, which is taken to be an id. */
const ID = /[^/]*\d[^/]*/g;

/**
 * Replaces the ids of the page's own address with `*` in a link, because the record that the page is about differs from
 * run to run, and so does every link to it.
 */
function withoutOwnIds(address: string): string {
  const own: string[] = location.pathname.match(ID) ?? [];
  return address.replace(ID, (id) => (own.includes(id) ? "*" : id));
}

/** Returns the name, or the name and value, that a form sends for this control and for no other. */
function sentAs(element: Element): string {
  const [name, value] = [attribute(element, "name"), attribute(element, "value")];
  if (!name || !element.matches("button,[type=radio],[type=checkbox],[type=submit]")) return name;
  const namesakes = (element.getRootNode() as Document).querySelectorAll(
    `[name="${CSS.escape(name)}"]:not([type=hidden])`,
  );
  if (element.matches("[type=checkbox]") && namesakes.length === 1 && !name.endsWith("[]")) return name;
  // A button's name is often the same on every form, and a number is often only a position.
  return /^\d*$/.test(value) ? "" : `${name}=${value}`;
}

/** Where the element sends its form, if it is the button that Enter would press. */
function submitted(element: Element): string {
  const { form, type } = element as HTMLInputElement;
  if (!(form instanceof Element) || type !== "submit") return "";
  const first = form.querySelector("button:not([type=button],[type=reset]),[type=submit]");
  const action = attribute(element, "formaction") || attribute(form, "action");
  return first === element ? (URL.parse(action, document.baseURI)?.pathname ?? "") : "";
}

export function iconWords(box: Box): string {
  const isIcon = (part: Box): boolean =>
    part.glyph ||
    part.role === "img" ||
    (!part.children.length && /icon|\b(fa|bi|mdi)\b/.test(attribute(part.element, "class")));
  const describe = ({ element, glyph }: Box): string => {
    const use = element.querySelector("use") ?? element;
    const file = attribute(element, "src") || attribute(use, "href") || attribute(use, "xlink:href");
    const stem = file.startsWith("data:") ? "" : (/([^/#]+?)(\.\w+)?(\?.*)?$/.exec(file)?.[1] ?? "");
    return [attribute(element, "class"), attribute(element, "data-icon"), stem, glyph ? element.textContent : ""].join(
      " ",
    );
  };
  const parts = box.glyph ? [box] : allInside(box, isIcon);
  // A control with nothing in it is drawn by its own classes.
  return (
    parts.length
      ? parts
      : isIcon(box) || (isControl(box.role) && !FILLED.has(box.role) && !box.element.textContent?.trim())
        ? [box]
        : []
  )
    .map(describe)
    .join(" ");
}

const isWords = (piece: Piece): boolean => piece.shown && !piece.box.glyph && hasWords(piece.text);

function neighbour(page: Scan, start: number, step: number): string {
  for (let at = start; page.pieces[at]; at += step) if (isWords(page.pieces[at])) return page.pieces[at].text;
  return "";
}

/** Returns the words that the box's row starts with, if the box is one of many alike. */
function rowName(page: Scan, box: Box): string {
  const lead = (row: Box): Piece | undefined => {
    const pieces = page.pieces
      .slice(row.from, Math.min(row.to, row.from + 200))
      .filter((piece) => isWords(piece) && (piece.index < box.index || piece.index > box.end));
    return row.role === "row"
      ? pieces[0]
      : pieces.find((piece) => !around(piece.box, (outer) => outer.index > row.index && outer.role === "button"));
  };
  const listed = around(box.parent, (outer) => /^(row|listitem|article)$/.test(outer.role));
  if (listed) return lead(listed)?.text ?? "";
  for (let outer = box.parent, levels = 0; outer && levels < 3; outer = outer.parent, levels++) {
    const anchor = lead(outer)?.box;
    if (!anchor || isControl(anchor.role) || anchor.element.localName === "label") continue;
    const row = rowOf(page, anchor);
    const hasTwin = (other: Box): boolean =>
      other !== row &&
      !!firstInside(
        other,
        (inner) =>
          inner.role === box.role &&
          wordsOf(page, inner) === wordsOf(page, box) &&
          (!FILLED.has(box.role) || attribute(inner.element, "aria-label") === attribute(box.element, "aria-label")),
      );
    return row && contains(row, box) && row.parent?.children.some(hasTwin) ? lead(outer)!.text : "";
  }
  return "";
}

/**
 * Returns the texts that say what a control is about, from the nearest outwards. There is one list for each container
 * around it that holds no other control of the same name, with the texts that no nearer container has.
 */
export function surroundingsOf(page: Scan, box: Box): string[][] {
  const own = wordsOf(page, box);
  const isNamesake = (other: Box): boolean => other !== box && other.role === box.role && wordsOf(page, other) === own;
  const textsOf = (part: Box): string[] => [
    ...page.pieces
      .slice(part.from, part.to)
      .filter(isWords)
      .map((piece) => piece.text),
    ...linesOf(page, part.from, part.to).filter((line) => !own || !line.includes(own)),
    ...allInside(part, (inner) => inner.role === "img").map((picture) => attribute(picture.element, "alt")),
  ];
  const known = new Set(["", own]);
  const surroundings: string[][] = [];
  const record = around(box.parent, (outer) => outer.role === "row") ?? box.parent;
  for (let outer = record; outer && surroundings.length < MOST_SURROUNDINGS; outer = outer.parent) {
    if (outer.to - outer.from > MOST_SURROUNDING_PIECES || firstInside(outer, isNamesake)) break;
    const texts = partsOfRow(page, outer)
      .flatMap(textsOf)
      .map((text) => brief(tidy(text), 2000))
      .filter((text) => !known.has(text) && known.add(text));
    if (texts.length) surroundings.push(texts);
  }
  return surroundings;
}

function sectionName(page: Scan, box: Box): string {
  const name = (outer: Box): string => attribute(outer.element, "aria-label") || titleOf(page, outer);
  const region = around(
    box.parent,
    (outer) => LANDMARK.test(outer.role) || (/^(group|region|form|table)$/.test(outer.role) && name(outer)),
  );
  const headings = (page.headings ??= page.boxes.filter((other) => other.role === "heading" && other.visible));
  const heading = headings.findLast((other) => other.end < box.index && other.index > (region?.index ?? 0));
  return heading ? wordsOf(page, heading) : region ? name(region) : "";
}
