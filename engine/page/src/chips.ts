// Reads the choices that a field shows beside its input: one plain choice, or several chips.

import { CHIP, floats, hasEdge, isCalled, isFilled, isPale } from "./looks";
import { frameOf } from "./widget";
import { FILLED } from "./roles";
import { allInside, around, type Box, firstInside, type Piece, type Scan } from "./scan";
import { hasWords, tidy } from "./text";
import { attribute, closest, holds, referenced } from "./tree";
import { searching } from "./typed";

/** Whether the text in a field is only a search for a choice that has not been made. */
export function isUnchosen({ element }: Box): boolean {
  const owner = element.closest("[role=combobox]") ?? element;
  const offers = owner.matches("[role=combobox]") || /list|both/.test(attribute(element, "aria-autocomplete"));
  // A site's search box and a date field keep what is typed, whatever they suggest.
  const keepsText = element.closest("search,[role=search]") || attribute(owner, "aria-haspopup") === "dialog";
  return offers && !keepsText && searching.has(element) && !!(element as HTMLInputElement).value;
}

export function choicesBeside(page: Scan, field: Box): string[] {
  // An input that the Tab key passes over is the search of a list whose frame takes the focus.
  const isList = field.role === "combobox" || attribute(field.element, "tabindex") === "-1";
  const frame = frameOf(field);
  const holder = frame ?? field.parent;
  if (!holder || hasRivalField(holder, field)) return [];
  const chips = new Map<Box, string>();
  for (const piece of piecesButLabel(page, holder)) {
    if (!piece.shown || piece.box.glyph || !isChoice(piece, holder, field)) continue;
    const chip = around(piece.box, (box) => box === holder || isChip(box, field, !!frame));
    const owner = chip === holder ? (isList && frame ? holder : undefined) : chip;
    if (owner) chips.set(owner, (chips.get(owner) ?? "") + piece.text);
  }
  return [...chips.values()].map((text) => tidy(text.replace(/[×✕✖]/g, ""))).filter(hasWords);
}

/** Returns the choice that a list with no input shows, without its label, its placeholder and its icons. */
export function choiceShown(page: Scan, list: Box): string {
  const labels = referenced(list.element, "aria-labelledby").filter((label) => label.localName === "label");
  const choices = new Map<Box, string>();
  for (const piece of piecesButLabel(page, list)) {
    const isSymbol =
      piece.box !== list &&
      !!piece.text.trim() &&
      /^[\s\u2190-\u21ff\u25a0-\u25ff\u2303\u2304\u02c5\u2b9c-\u2b9f×✕✖\u200b]+$/.test(piece.text);
    if (
      !piece.shown ||
      piece.box.glyph ||
      isSymbol ||
      labels.some((label) => holds(label, piece.box.element)) ||
      !isChoice(piece, list, list)
    )
      continue;
    const chip = around(
      piece.box,
      (box) =>
        box === list ||
        ((isFilled(box) || hasEdge(box) || isCalled(box.element, CHIP)) && box.rect.width < list.rect.width - 8),
    )!;
    choices.set(chip, (choices.get(chip) ?? "") + piece.text);
  }
  return [...choices.values()].map(tidy).filter(Boolean).join(", ");
}

/** Returns the text in a field's frame. A label that floats there may be marked only by repeating the field's name. */
function piecesButLabel(page: Scan, frame: Box): Piece[] {
  const pieces = page.pieces.slice(frame.from, frame.to);
  const field = FILLED.has(frame.role) ? frame : firstInside(frame, (inner) => FILLED.has(inner.role));
  const name = field && attribute(field.element, "aria-label");
  const label = pieces.find(
    ({ shown, text, box }) =>
      shown && box !== field && !!name && tidy(text.replace("*", "")) === name && isCalled(box.element, "label"),
  );
  return pieces.filter((piece) => piece !== label);
}

export function takesSeveral(page: Scan, field: Box): boolean {
  const lists = [field.element, ...referenced(field.element, "aria-controls")];
  const isInput = field.element.localName === "input";
  return (
    lists.some((list) => attribute(list, "aria-multiselectable") === "true") ||
    (isInput && field.role === "combobox" && choicesBeside(page, field).length > 1)
  );
}

/** Whether an input is only a widget's way of giving its value to a form, and is never used by a person. */
export function isFormCopy({ element, style }: Box): boolean {
  const isUnseen = style.opacity === "0" || style.pointerEvents === "none";
  return element.matches("input[aria-hidden=true][tabindex='-1'],select[aria-hidden=true][tabindex='-1']") && isUnseen;
}

function hasRivalField(holder: Box, field: Box): boolean {
  return allInside(holder, (box) => box.element.localName === "input" && FILLED.has(box.role)).some(
    (other) => other !== field && other.visible && !isFormCopy(other),
  );
}

/**
 * Whether a piece of text may be a choice, and is not one of the labels, prompts, buttons or open lists that a field's
 * box also holds.
 */
function isChoice(piece: Piece, holder: Box, field: Box): boolean {
  const isOther = (box: Box): boolean => {
    const { element, role, children } = box;
    const isOpenList =
      floats(box) && (box.rect.top >= holder.rect.bottom - 2 || box.rect.bottom <= holder.rect.top + 2);
    return (
      /^(label|legend|kbd)$/.test(element.localName) ||
      /^(status|alert|log)$/.test(role) ||
      (role === "listbox" && (floats(box) || box.rect.height > holder.rect.height)) ||
      isOpenList ||
      isPlaceholder(box, piece) ||
      (role === "button" && element.localName === "button" && !children.length && piece.index > field.end)
    );
  };
  const isLabelItself = holder.element.localName === "label" && piece.box === holder;
  return (
    !isLabelItself &&
    !isPlaceholder(holder, piece) &&
    around(piece.box, (box) => box === holder || isOther(box)) === holder
  );
}

/** Some lists show their choice in the same element as their placeholder, only darker. */
function isPlaceholder({ element }: Box, { box, text }: Piece): boolean {
  if (element.matches("[data-placeholder=''],[data-placeholder=true],[placeholder='']:not(input)")) return true;
  const isItsPlaceholder = (outer: Element): boolean =>
    !!text.trim() && attribute(outer, "placeholder").trim() === text.trim();
  if (closest(element, isItsPlaceholder) && isPale(box)) return true;
  const isCalledSo = /placeholder/i.test(attribute(element, "class") + attribute(element, "id"));
  return isCalledSo && (isPale(box) || /^\s*(select|choose|pick|search|please|add)\b|(…|\.\.\.)\s*$/i.test(text));
}

/**
 * Whether a box is a chip. A chip stands before the input, and is shaded or outlined. It must also be removable, unless
 * it is inside the frame of a combobox.
 */
function isChip(box: Box, field: Box, isFramed: boolean): boolean {
  if (box.end >= field.index) return false;
  const isUnderlay = (child: Box): boolean =>
    floats(child) && isFilled(child) && child.rect.width >= box.rect.width - 2;
  const isMarked = isFilled(box) || hasEdge(box) || box.children.some(isUnderlay);
  const canBeRemoved =
    /[×✕✖]/.test(box.element.textContent ?? "") ||
    !!firstInside(box, (part) => part.glyph || part.role === "button" || part.role === "clickable");
  const hasText = /[\p{L}\p{N}]/u.test(box.element.textContent ?? "") || box.children.length > 0;
  if (field.role === "combobox") return hasText && isMarked && (isFramed || canBeRemoved);
  // A button with an arrow, such as that of a dialling code, is a control of its own.
  const isPicker = box.element.matches("button,[aria-haspopup]") && !/[×✕✖]/.test(box.element.textContent ?? "");
  return hasText && isMarked && canBeRemoved && !isPicker;
}
