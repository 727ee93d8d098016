// Finds the words that a person takes for a field's label, where the markup does not tie the two together.

import { choicesBeside, isFormCopy } from "./chips";
import { FILLED, isControl, isRichText, TOGGLED } from "./roles";
import { allInside, around, type Box, contains, firstInside, type Piece, rectOfText, type Scan } from "./scan";
import { bareText, hasLetters, hasWords, linesOf, wordsOf } from "./text";
import { attribute, labelsOf, shadowOf } from "./tree";
import { frameOf, isField, standInFor } from "./widget";

// How many pixels may lie between a field and the text that labels it: beside it on its line, and above it.
const LABEL_ACROSS = 240;
const LABEL_DOWN = 48;
/** A label that is found by the layout alone is at most this many pieces of text from its field. */
const PIECES_AROUND = 40;

/** Returns the web components of which this is the only field, and whose label is therefore its own. */
export function componentsAround(field: Box): Element[] {
  const isRival = (box: Box): boolean => box !== field && box.visible && isField(box) && box.role !== "listbox";
  const components: Element[] = [];
  for (let outer = field.parent, level = 0; outer && level < 10; outer = outer.parent, level++) {
    if (!shadowOf(outer.element)) continue;
    if (allInside(outer, isField).some(isRival)) break;
    components.push(outer.element);
  }
  return field.role === "listbox" ? [] : components;
}

/** Returns the label that points at a drawn field or its wrapper, or at the hidden native field in whose place it is drawn. */
export function labelOfReplaced(page: Scan, field: Box): string | undefined {
  const isRival = (box: Box): boolean => box.visible && FILLED.has(box.role) && !contains(box, field);
  for (let holder: Box | undefined = field, level = 0; holder && level <= 10; holder = holder.parent, level++) {
    if (holder !== field && firstInside(holder, isRival)) return undefined;
    const root = holder.element.getRootNode() as ParentNode;
    const natives = [...holder.element.querySelectorAll(":scope>:is(input,textarea,select)[id]")];
    const label = [holder.element, ...natives.filter((native) => !page.byElement.get(native)?.visible)]
      .filter((labelled) => attribute(labelled, "id"))
      .map((native) => page.byElement.get(root.querySelector(`label[for="${CSS.escape(attribute(native, "id"))}"]`)!))
      .find((drawn) => drawn?.visible);
    if (label) return bareText(page, label);
  }
}

/** The words that a person would take for a field's label, though the markup does not say so. */
export function nearbyLabel(page: Scan, field: Box): string {
  return (TOGGLED.has(field.role) && wordsNextTo(page, field, true)) || wordsNextTo(page, field, false);
}

/** Returns the words that come before a field or, if `follows`, those that come after it on its line. */
function wordsNextTo(page: Scan, field: Box, follows: boolean): string {
  const isOwn = (box: Box): boolean => contains(box, field) || contains(field, box);
  const isOtherField = (box: Box): boolean =>
    box.visible &&
    isField(box) &&
    !isOwn(box) &&
    !isFormCopy(box) &&
    !(field.role === "slider" && (box.role === "slider" || (box.index > field.index && box.role === "spinbutton")));
  // The label of a ready-made widget is on its wrapper, and the input inside has none.
  const wrapper = around(field.parent, (outer) => FILLED.has(outer.role) || shadowOf(outer.element));
  const wrapped = wrapper && (attribute(wrapper.element, "aria-label") || attribute(wrapper.element, "label"));
  if (wrapped) return wrapped;
  // What a list shows inside its frame is its choice, and not its label.
  const showsChoices = field.element.localName === "input" && (field.role === "combobox" || hasChips(page, field));
  const frame = showsChoices ? frameOf(field) : undefined;
  const inner = frame && firstInside(frame, (part) => part.visible && part.element.localName === "label");
  if (inner) return wordsOf(page, inner);
  const drawn = field.visible ? field : (page.byElement.get(standInFor(field.element)!) ?? field);
  const isSameSize = (box: Box): boolean => box.inline || Math.abs(box.rect.height - box.parent!.rect.height) < 4;
  for (
    let box = frame ?? drawn, levels = 0;
    box.parent && levels < 5;
    levels += isSameSize(box) ? 0.3 : 1, box = box.parent
  ) {
    const siblings = box.parent.children;
    const side = follows
      ? siblings.slice(siblings.indexOf(box) + 1)
      : siblings.slice(0, siblings.indexOf(box)).reverse();
    const other = side.find(
      (sibling) =>
        isOtherField(sibling) ||
        firstInside(sibling, isOtherField) ||
        (sibling.visible && isControl(sibling.role) && !(follows && sibling.role === "clickable")),
    );
    const [from, to] = follows ? [box.to, other?.from ?? box.parent.to] : [other?.to ?? box.parent.from, box.from];
    const line = linesOf(page, from, to).at(follows ? 0 : -1);
    const isTaken = side.some(
      ({ element, from: start }) =>
        start >= from &&
        start < to &&
        page.byElement.get((element as HTMLLabelElement).control!)?.visible &&
        !isOwn(page.byElement.get((element as HTMLLabelElement).control!)!),
    );
    const words = page.pieces.slice(from, to).filter((piece) => piece.shown && hasWords(piece.text));
    const nearest = words.at(follows ? 0 : -1);
    // The numbers beside a slider are its ends or its value, and those beside an editor count its lines.
    const isScale = (field.role === "slider" || isRichText(field.element)) && !hasLetters(line ?? "");
    if (line && nearest && follows && nearest.box.rect.top >= drawn.rect.bottom) return "";
    if (around(nearest?.box, (outer) => outer.role === "button" && !isOwn(outer))) return "";
    // The words before a checkbox may be those of the checkbox before it.
    if (line && !follows && TOGGLED.has(field.role) && other) return "";
    if (line && nearest && !isScale) return isTaken || line.length > 80 || !isBeside(nearest, drawn, box) ? "" : line;
    if (other || firstInside(box.parent, isOtherField)) break;
  }
  return "";
}

/**
 * Whether text is drawn where a label would be: just above a field, or on its line. `branch` is the child that holds
 * the field in the smallest container of both. If that container is one line, the two may be far apart.
 */
function isBeside(piece: Piece, field: Box, branch: Box): boolean {
  const range = document.createRange();
  range.selectNode(piece.node ?? piece.box.element);
  const text = range.getBoundingClientRect();
  // A small native control is measured by the widget around it, which is what is drawn.
  const { rect } = branch.rect.height <= field.rect.height + 40 && branch.rect.height > 2 ? branch : field;
  const across = Math.max(text.left - rect.right, rect.left - text.right);
  const down = Math.max(text.top - rect.bottom, rect.top - text.bottom);
  const holder = branch.parent!.rect;
  const isOneRow = holder.height >= rect.height && holder.height <= Math.max(rect.height, text.height) + 60;
  return down < 0 ? across <= LABEL_ACROSS || isOneRow : down <= LABEL_DOWN && across <= LABEL_DOWN;
}

/** Returns the box that is drawn as a field: the frame around its chips, or what stands in for it if it is hidden. */
function drawnFor(page: Scan, field: Box): Box {
  if (!field.visible) return page.byElement.get(standInFor(field.element) ?? labelsOf(field.element)[0]) ?? field;
  return (hasChips(page, field) && frameOf(field)) || field;
}

function hasChips(page: Scan, field: Box): boolean {
  return field.element.localName === "input" && FILLED.has(field.role) && choicesBeside(page, field).length > 0;
}

/**
 * Returns the text that is drawn nearest to a field, on a side where labels go, however the two are nested. Text that
 * is as near to another field is not taken. Measuring is slow, so it is done only if a `sought` piece is close by.
 */
export function labelByLayout(page: Scan, field: Box, sought: Set<Piece>): string {
  const nearby = page.pieces.slice(Math.max(0, field.from - PIECES_AROUND), field.to + PIECES_AROUND);
  if (!nearby.some((piece) => sought.has(piece))) return "";
  const drawn = drawnFor(page, field);
  const layerOf = (box: Box): Box | undefined =>
    around(box, (outer) => outer.role === "dialog" || outer.style.position === "fixed");
  const isFree = ({ node, shown, box, text }: Piece): boolean =>
    !!node &&
    shown &&
    !box.glyph &&
    hasLetters(text) &&
    !contains(drawn, box) &&
    layerOf(box) === layerOf(field) &&
    !around(
      box,
      (outer) =>
        (isControl(outer.role) && !contains(outer, field)) ||
        outer.role === "heading" ||
        (outer.element as HTMLLabelElement).control,
    );
  const [nearest] = nearby
    .filter(isFree)
    .map((piece) => ({ piece, gap: gapToLabel(field, drawn.rect, rectOfText(piece.node!)) }))
    .sort((one, other) => one.gap - other.gap);
  if (!nearest || nearest.gap === Infinity) return "";
  const text = rectOfText(nearest.piece.node!);
  const holder = around(field, (outer) => contains(outer, nearest.piece.box))!;
  const isRival = (other: Box): boolean =>
    !contains(other, field) &&
    !isFormCopy(other) &&
    gapToLabel(other, drawnFor(page, other).rect, text) <= nearest.gap + 4;
  if (allInside(holder, isField).some(isRival)) return "";
  const line = around(nearest.piece.box, (outer) => !outer.inline || contains(outer.parent!, field))!;
  return contains(line, field) ? nearest.piece.text : wordsOf(page, line);
}

/** Returns how far some text is from a field, or `Infinity` if a label of that kind of field is never drawn there. */
function gapToLabel(field: Box, own: DOMRect, text: DOMRect): number {
  const within = (gap: number, most: number): number => (gap >= -2 && gap <= most ? Math.max(gap, 0) : Infinity);
  const middle = text.top + text.height / 2;
  if (own.top - 4 <= middle && middle <= own.bottom + 4) {
    const after = TOGGLED.has(field.role) ? within(text.left - own.right, LABEL_DOWN) : Infinity;
    return Math.min(within(own.left - text.right, LABEL_ACROSS), after);
  }
  if (text.right < own.left || own.right < text.left) return Infinity;
  return Math.min(
    within(own.top - text.bottom, LABEL_DOWN),
    field.segments ? within(text.top - own.bottom, LABEL_DOWN) : Infinity,
  );
}
