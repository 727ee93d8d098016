// Reads the choices that a field shows beside its input: one plain choice, or several chips.

import { FILLED } from "./roles";
import { allInside, around, type Box, firstInside, type Piece, type Scan } from "./scan";
import { hasWords, tidy } from "./text";
import { attribute, referenced } from "./tree";
import { searching } from "./typed";

const LEVELS = 4;

/** Whether the text in a field is only a search for a choice that has not been made. */
export function isUnchosen({ element }: Box): boolean {
  const owner = element.closest("[role=combobox]") ?? element;
  const offers = owner.matches("[role=combobox]") || /list|both/.test(attribute(element, "aria-autocomplete"));
  // A site's search box and a date field keep what is typed, whatever they suggest.
  const keepsText = element.closest("search,[role=search]") || attribute(owner, "aria-haspopup") === "dialog";
  return offers && !keepsText && searching.has(element) && !!(element as HTMLInputElement).value;
}

export function choicesBeside(page: Scan, field: Box): string[] {
  const isList = field.role === "combobox";
  const frame = frameOf(field);
  const holder = frame ?? field.parent;
  if (!holder || hasRivalField(holder, field)) return [];
  const chips = new Map<Box, string>();
  for (const piece of page.pieces.slice(holder.from, holder.to)) {
    if (!piece.shown || piece.box.glyph || !isChoice(piece, holder, field)) continue;
    const chip = around(piece.box, (box) => box === holder || isChip(box, field, !!frame));
    const owner = chip === holder ? (isList && frame ? holder : undefined) : chip;
    if (owner) chips.set(owner, (chips.get(owner) ?? "") + piece.text);
  }
  return [...chips.values()].map((text) => tidy(text.replace(/[×✕✖]/g, ""))).filter(hasWords);
}

export function takesSeveral(page: Scan, field: Box): boolean {
  const lists = [field.element, ...referenced(field.element, "aria-controls")];
  const isInput = field.element.localName === "input";
  return (
    lists.some((list) => attribute(list, "aria-multiselectable") === "true") ||
    (isInput && field.role === "combobox" && choicesBeside(page, field).length > 1)
  );
}

function hasRivalField(holder: Box, field: Box): boolean {
  return allInside(holder, (box) => box.element.localName === "input" && FILLED.has(box.role)).some(
    (other) => other !== field && other.visible,
  );
}

function hasEdge({ style }: Box): boolean {
  const hasBorder = parseFloat(style.borderBottomWidth) > 0 && style.borderBottomColor !== "rgba(0, 0, 0, 0)";
  return hasBorder || style.boxShadow !== "none";
}

function isFilled({ style }: Box): boolean {
  return style.backgroundColor !== "rgba(0, 0, 0, 0)";
}

/** Returns the box that is drawn as the field, if the input itself has no border or shadow. */
function frameOf(field: Box): Box | undefined {
  if (hasEdge(field)) return undefined;
  const isOutline = (box: Box): boolean => box.style.position === "absolute" && hasEdge(box);
  const isUnderlined = ({ element }: Box): boolean =>
    parseFloat(getComputedStyle(element, "::before").borderBottomWidth) > 0;
  let outer = field.parent;
  for (let level = 0; outer && level < LEVELS && outer.rect.height < 200; level++, outer = outer.parent) {
    if (hasEdge(outer) || isFilled(outer) || outer.children.some(isOutline) || isUnderlined(outer)) return outer;
  }
  // With nothing drawn around it, a field is as high as its input.
  return around(field.parent, (box) => !box.parent || box.parent.rect.height > field.rect.height + 12);
}

/**
 * Whether a piece of text may be a choice, and is not one of the labels, prompts, buttons or open lists that a field's
 * box also holds.
 */
function isChoice(piece: Piece, holder: Box, field: Box): boolean {
  const isOther = ({ element, role, children }: Box): boolean =>
    /^(label|legend|kbd)$/.test(element.localName) ||
    /^(listbox|option|status|alert|log)$/.test(role) ||
    /placeholder/i.test(attribute(element, "class") + attribute(element, "id")) ||
    (role === "button" && element.localName === "button" && !children.length && piece.index > field.index);
  const isLabelItself = holder.element.localName === "label" && piece.box === holder;
  return !isLabelItself && around(piece.box, (box) => box === holder || isOther(box)) === holder;
}

/**
 * Whether a box is a chip. A chip stands before the input, and is shaded or outlined. It must also be removable, unless
 * it is inside the frame of a combobox.
 */
function isChip(box: Box, field: Box, isFramed: boolean): boolean {
  if (box.end >= field.index) return false;
  const isMarked = isFilled(box) || hasEdge(box);
  const canBeRemoved =
    /[×✕✖]/.test(box.element.textContent ?? "") ||
    !!firstInside(box, (part) => part.glyph || part.role === "button" || part.role === "clickable");
  const hasText = /[\p{L}\p{N}]/u.test(box.element.textContent ?? "") || box.children.length > 0;
  if (field.role === "combobox") return hasText && isMarked && (isFramed || canBeRemoved);
  // A button with an arrow, such as that of a dialling code, is a control of its own.
  const isPicker = box.element.matches("button,[aria-haspopup]") && !/[×✕✖]/.test(box.element.textContent ?? "");
  return hasText && isMarked && canBeRemoved && !isPicker;
}
