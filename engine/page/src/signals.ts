// What may identify an element once its name has changed.

import { rowOf } from "./areas";
import { titleOf } from "./names";
import type { Signals } from "./protocol";
import { isControl } from "./roles";
import { allInside, around, type Box, type Piece, type Scan } from "./scan";
import { brief, hasWords, tidy, wordsOf } from "./text";
import { attribute } from "./tree";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const LANDMARK = /^(dialog|banner|contentinfo|navigation|complementary|menu|main)$/;

export function signalsOf(page: Scan, box: Box): Signals {
  const { element, rect } = box;
  const form = (element as HTMLInputElement).form;
  const short = (text: string): string => brief(tidy(text), 80);
  return {
    test_id: TEST_IDS.map((name) => attribute(element, name)).find(Boolean) ?? "",
    id: attribute(element, "id"),
    field: attribute(element, "name"),
    classes: short(attribute(element, "class")),
    icon: short(iconWords(box)),
    form: attribute(element, "formaction") || (form instanceof Element ? attribute(form, "action").split("?")[0] : ""),
    before: short(neighbour(page, box.from - 1, -1)),
    after: short(neighbour(page, box.to, 1)),
    row: short(rowName(page, box)),
    section: short(sectionName(page, box)),
    landmark: around(box.parent, (outer) => LANDMARK.test(outer.role))?.role ?? "",
    place: [rect.left + scrollX, rect.top + scrollY, rect.width, rect.height].map(Math.round).join(" "),
  };
}

export function iconWords(box: Box): string {
  const isIcon = (part: Box): boolean =>
    part.glyph ||
    part.role === "img" ||
    (!part.children.length && /icon|\b(fa|bi|mdi)\b/.test(attribute(part.element, "class")));
  const describe = ({ element, glyph }: Box): string => {
    const file = attribute(element, "src") || attribute(element.querySelector("use") ?? element, "href");
    const stem = file.startsWith("data:") ? "" : (/([^/#]+?)(\.\w+)?(\?.*)?$/.exec(file)?.[1] ?? "");
    return [attribute(element, "class"), attribute(element, "data-icon"), stem, glyph ? element.textContent : ""].join(
      " ",
    );
  };
  return (isIcon(box) ? [box] : allInside(box, isIcon)).map(describe).join(" ");
}

const isWords = (piece: Piece): boolean => piece.shown && !piece.box.glyph && hasWords(piece.text);

function neighbour(page: Scan, start: number, step: number): string {
  for (let at = start; page.pieces[at]; at += step) if (isWords(page.pieces[at])) return page.pieces[at].text;
  return "";
}

/** The words that a row starts with, if the box is one of many alike. */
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
    const twin = row?.parent?.children.some(
      (other) => other !== row && other.element.localName === row.element.localName && other.children.length > 0,
    );
    return row && twin && row.index <= box.index && box.index <= row.end ? lead(outer)!.text : "";
  }
  return "";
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
