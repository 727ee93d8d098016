// Reads labelled values: `dt` and `dd`, `th` and `td`, `Total: 12`, and whole columns.

import { isMidSentence } from "./areas";
import { choicesBeside } from "./chips";
import { fieldValues, isSecret, valuesOfList } from "./describe";
import { isDrawnList } from "./looks";
import { frameOf, isField } from "./widget";
import { handleOf } from "./handles";
import { namesOf } from "./names";
import { spotOf } from "./order";
import type { Column, Described, NameSource } from "./protocol";
import { FILLED, isControl } from "./roles";
import { isHeaderRow, isLaterPart, partsOfRow } from "./rows";
import { allInside, around, type Box, firstInside, type Piece, type Scan } from "./scan";
import { isInvisible } from "./seen";
import { hasWords, linesOf, partsOfText, read, type Search, textBesideControls, tidy, wordsOf } from "./text";
import { attribute } from "./tree";

export function labelledValues(page: Scan, search: Search): Described[] {
  return search.boxes().flatMap((words) => {
    const values: Described[] = [];
    const add = (source: NameSource, label: string, box: Box, text = valueIn(page, box)): void => {
      const { element, index, end } = box;
      values.push({
        node: handleOf(element),
        at: [index],
        end,
        role: "value",
        tag: element.localName,
        names: [{ source, text: label }],
        text,
      });
    };
    const label = around(
      words,
      (box) => box.element.localName === "dt" || /^(rowheader|columnheader|term)$/.test(box.role),
    );
    const after = (box: Box): Box[] => box.parent?.children.slice(box.parent.children.indexOf(box) + 1) ?? [];
    if (label?.role === "columnheader") {
      cellsUnder(page, label).forEach((cell) => add("near", wordsOf(page, label), cell));
    } else if (label?.role === "rowheader") {
      // A row may hold several pairs of a header and its value.
      const end = after(label).findIndex((cell, at) => at > 0 && cell.role === "rowheader");
      const [next, ...rest] = after(label).slice(0, end < 0 ? undefined : end);
      const cells = next ? [next, ...rest.filter((cell) => cell.visible && textBesideControls(page, cell))] : [];
      cells.forEach((cell) => add("label", wordsOf(page, label), cell));
    } else if (label) {
      const rest = after(label);
      const end = rest.findIndex((box) => box.element.localName !== "dd" && box.role !== "definition");
      const details = rest.slice(0, end < 0 ? undefined : end);
      if (details.length)
        add("label", wordsOf(page, label), details[0], details.map((box) => valueIn(page, box)).join(" "));
    }
    const line = around(
      words,
      (box) =>
        /[:：]\s*\S/.test(wordsOf(page, box)) ||
        (!box.inline && linesOf(page, box.parent?.from ?? 0, box.parent?.to ?? 0).length > 1),
    );
    for (const text of line
      ? linesOf(page, line.from, line.to).flatMap((text) => text.split(/\s[|·•]\s|[,;]\s(?=[^,;:]+:\s)/))
      : []) {
      const [, name, value] = /^(.+?)[:：]\s*(\S.*)$/.exec(text) ?? [];
      if (name && search.fits(name)) add("label", name, words, value);
    }
    if (!values.length && !isMidSentence(page, words) && !isControl(words.role)) {
      const addsMore = (outer: Box): boolean =>
        wordsOf(page, outer) !== wordsOf(page, words) ||
        !!firstInside(outer, (inner) => inner.visible && isField(inner));
      const whole = around(words, (box) => !box.parent || addsMore(box.parent));
      const next =
        whole &&
        after(whole).find((box) => (!box.inline && !box.glyph && box.role !== "img") || hasWords(valueIn(page, box)));
      if (next && linesOf(page, next.from, next.to).length <= 1) add("near", wordsOf(page, words), next);
    }
    return values;
  });
}

function valueIn(page: Scan, box: Box): string {
  const field = firstInside(
    box,
    (inner) => inner.visible && FILLED.has(inner.role) && (inner.element as HTMLInputElement).type !== "password",
  );
  const text = wordsOf(page, box);
  const isList = (inner: Box): boolean =>
    inner.visible && isDrawnList(inner) && wordsOf(page, inner) === text && !FILLED.has(inner.role);
  const list = isList(box) ? box : firstInside(box, isList);
  if (list && !field) return valuesOfList(page, list)[0];
  const widget = FILLED.has(box.role) ? box : field;
  const isAllItsOwn =
    widget &&
    (!text ||
      ((/^(combobox|slider)$/.test(widget.role) || choicesBeside(page, widget).length > 0) &&
        wordsOf(page, frameOf(widget) ?? widget) === text) ||
      !!widget.segments);
  return isAllItsOwn && !isSecret(widget.element) ? (fieldValues(page, widget)[0] ?? "") : standingText(page, box);
}

/** Returns a value's text without what cannot be seen, and without a struck-out part such as an old price. */
function standingText(page: Scan, box: Box): string {
  const isSeen = (piece: Piece): boolean => piece.shown && !piece.box.glyph && !isInvisible(page, piece);
  const isStruck = (piece: Piece): boolean =>
    !!around(piece.box, (outer) => outer.index > box.index && outer.style.textDecorationLine.includes("line-through"));
  const standing = tidy(read(page, box.from, box.to, (piece) => isSeen(piece) && !isStruck(piece)));
  return standing || tidy(read(page, box.from, box.to, isSeen));
}

const span = (cell: Box): number => (cell.element as HTMLTableCellElement).colSpan || 1;

/** Returns a table's rows. A grid with a fixed header may keep them in a second table, straight under the first. */
function rowsUnder(table: Box): Box[] {
  const rowsOf = (box: Box): Box[] => allInside(box, (inner) => inner.role === "row");
  if (rowsOf(table).some((row) => row.visible && !isHeaderRow(row))) return rowsOf(table);
  const isBody = (box: Box): boolean =>
    box.index > table.end &&
    box.visible &&
    /^(table|grid|treegrid)$/.test(box.role) &&
    Math.abs(box.rect.left - table.rect.left) < 4 &&
    !rowsOf(box).some((row) => row.visible && isHeaderRow(row));
  const holders = [table.parent, table.parent?.parent, table.parent?.parent?.parent];
  const body = holders.flatMap((holder) => (holder && firstInside(holder, isBody)) ?? [])[0];
  return body ? rowsOf(body) : [];
}

/** Returns the cells under a column's header, from top to bottom as they are drawn. */
function cellsUnder(page: Scan, header: Box): Box[] {
  const row = around(header, (box) => box.role === "row");
  const table = around(row, (box) => /^(table|grid|treegrid)$/.test(box.role));
  if (!row || !table) return [];
  const rows = rowsUnder(table).filter(
    (other) => other.visible && !isHeaderRow(other) && !isLaterPart(page, other) && !other.element.closest("tfoot"),
  );
  // Cells are matched by where they are drawn, which spanning cells and hidden columns cannot throw off.
  const x = header.rect.left + Math.min(header.rect.width / 2, 8);
  // A cell that spans from the start of its row is a group's title or a total's label, and no value.
  const isBanner = (cell: Box): boolean => span(cell) > span(header) && cell.parent?.children[0] === cell;
  const isUnder = (cell: Box): boolean => cell.rect.left <= x && x < cell.rect.right && !isBanner(cell);
  // A pinned column lies over others, so `aria-colindex` is used to tell them apart where the cells have it.
  const numberOf = (cell: Box): string => attribute(cell.element, "aria-colindex");
  const isOwn = (cell: Box): boolean =>
    numberOf(header) && numberOf(cell) ? numberOf(cell) === numberOf(header) : isUnder(cell);
  const cellsOf = (part: Box): Box[] => allInside(part, (box) => /^(cell|gridcell|rowheader)$/.test(box.role));
  const cells = rows.flatMap((other) => partsOfRow(page, other).flatMap(cellsOf).find(isOwn) ?? []);
  return cells.sort((one, other) => one.rect.top - other.rect.top);
}

export function columns(page: Scan, search: Search): Column[] {
  return page.boxes.flatMap((header) => {
    if (header.role !== "columnheader" || !header.visible) return [];
    const parts = allInside(header, (box) => isControl(box.role)).map((box) => wordsOf(page, box));
    const names = [
      ...namesOf(page, header).map((name) => name.text),
      textBesideControls(page, header),
      ...parts,
      ...partsOfText(page, header.from, header.to).slice(0, 1),
    ];
    if (!names.some((name) => search.fits(name))) return [];
    const cells = cellsUnder(page, header);
    return {
      at: [header.index] as [number],
      names,
      cells: cells.map((cell) => valueIn(page, cell)),
      tops: cells.map((cell) => spotOf(cell)[1]),
    };
  });
}
