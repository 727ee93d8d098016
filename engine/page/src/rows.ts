// Joins the parts of table rows, since a grid with pinned columns draws each row in several parts, side by side.

import { extentOf } from "./order";
import { allInside, around, type Box, type Scan } from "./scan";
import { attribute } from "./tree";

const isTable = (box: Box): boolean => /^(table|grid|treegrid)$/.test(box.role);

/** Returns all the parts of a row, including the given one, in document order. */
export function partsOfRow(page: Scan, row: Box): Box[] {
  if (row.role !== "row") return [row];
  const parts = (page.rowParts ??= new Map());
  const table = around(row, isTable);
  if (table && !parts.has(row)) groupRows(tablesBeside(table), parts);
  return parts.get(row) ?? [row];
}

/**
 * Returns the tables that make up one grid with this one. Older grids pin columns by putting whole tables, with as many
 * rows each, edge to edge or one over the other.
 */
function tablesBeside(table: Box): Box[] {
  const holder = around(table.parent, (outer) => outer.index <= 2 || allInside(outer, isTable).length > 1);
  const touches = ({ rect }: Box): boolean =>
    Math.abs(rect.top - table.rect.top) <= 1 &&
    Math.abs(rect.height - table.rect.height) <= 1 &&
    rect.left <= table.rect.right + 1 &&
    table.rect.left <= rect.right + 1;
  return holder ? allInside(holder, isTable).filter((other) => other === table || touches(other)) : [table];
}

function groupRows(tables: Box[], parts: Map<Box, Box[]>): void {
  const rows = tables.flatMap((table) => allInside(table, (box) => box.role === "row"));
  const isSplit = rows.some((row) => row.parent !== rows[0].parent);
  const groups = new Map<string, Box[]>();
  for (const row of rows) {
    const key =
      isSplit && row.visible && (attribute(row.element, "aria-rowindex") || `top ${Math.round(extentOf(row).top)}`);
    const known = key ? groups.get(key) : undefined;
    // A header that sticks may lie exactly over a row for a moment, and rows of one parent are never parts of each other.
    const isPart = known?.every((other) => other.parent !== row.parent && isHeaderRow(other) === isHeaderRow(row));
    const group = known && isPart ? known : [];
    group.push(row);
    if (key && !known) groups.set(key, group);
    parts.set(row, group);
  }
}

export function isHeaderRow(box: Box): boolean {
  return box.role === "row" && box.children.some(isOrWrapsAHeader);
}

function isOrWrapsAHeader(cell: Box): boolean {
  return cell.role === "columnheader" || (!cell.role && cell.children.some(isOrWrapsAHeader));
}

/** Whether the box is a row's second or later part. The first part stands for the whole row. */
export function isLaterPart(page: Scan, box: Box): boolean {
  return box.role === "row" && partsOfRow(page, box)[0] !== box;
}
