// One model of a field that a page draws itself: its frame, the native control behind it, its segments and its editor.
import { hasEdge, isCalled, isFilled } from "./looks";
import { colourOf, distance, over } from "./paint";
import { FILLED, isRichText, TOGGLED } from "./roles";
import { allInside, around, type Box, firstInside, type Scan } from "./scan";
import { hasWords, read, tidy } from "./text";
import { attribute, closest, labelsOf, parentOf } from "./tree";

/** How many boxes may lie between an input and the frame that is drawn for it. */
const LEVELS = 4;
/** The widest that one box of a code or one part of a date is, in pixels. */
const SEGMENT = 90;

export function isField(box: Box): boolean {
  return FILLED.has(box.role) || TOGGLED.has(box.role);
}

/** Returns the box that is drawn as the field, if the input itself has no border or shadow. */
export function frameOf(field: Box): Box | undefined {
  if (field.visible && hasEdge(field)) return undefined;
  const isOutline = (box: Box): boolean =>
    box.style.position === "absolute" && (hasEdge(box) || box.children.some(hasEdge));
  const isUnderlined = ({ element }: Box): boolean =>
    parseFloat(getComputedStyle(element, "::before").borderBottomWidth) > 0;
  let outer = field.parent;
  for (let level = 0; outer && level < LEVELS && outer.rect.height < 200; outer = outer.parent) {
    if (hasEdge(outer) || isFilled(outer) || outer.children.some(isOutline) || isUnderlined(outer)) return outer;
    if (outer.style.display !== "contents") level++;
  }
  // With nothing drawn around it, a field is as high as its input.
  return around(field.parent, (box) => !box.parent || box.parent.rect.height > field.rect.height + 12);
}

/** Returns the box that holds a list's choices, which is its parent if they are laid over it rather than in it. */
export function holderOfChoices(list: Box): Box {
  const { parent, rect } = list;
  const isSameBox =
    parent && Math.abs(parent.rect.width - rect.width) < 4 && Math.abs(parent.rect.height - rect.height) < 4;
  return isSameBox && list.role === "combobox" && !list.element.textContent?.trim() ? parent : list;
}

/**
 * Returns what is drawn in place of a native control that is too small or too faint to see: the thumb of a slider, the
 * box of a checkbox, the boxes of a one-time code, the frame of a tag field, or a code editor.
 */
export function standInFor(control: Element): Element | undefined {
  const style = getComputedStyle(control);
  const isOutOfUse =
    attribute(control, "aria-hidden") === "true" || style.visibility !== "visible" || style.display === "none";
  if (isOutOfUse) return undefined;
  const isCode = control.matches("input[autocomplete=one-time-code]");
  // The input of a tag field may have no width until something is typed.
  const { width, height } = control.getBoundingClientRect();
  const growsWithText =
    control.matches("input:not([type]),input[type=text]") && width < 3 && height > 12 && style.position === "static";
  if (
    !isCode &&
    !growsWithText &&
    !control.matches("input[type=range],input[type=checkbox],input[type=radio],input[role=combobox]")
  )
    return codeEditorOf(control) ?? restingLabelOver(control);
  const hasSize = (outer: Element): boolean =>
    outer.getBoundingClientRect().width > 6 && outer.getBoundingClientRect().height > 6;
  const wrapper = closest(parentOf(control), hasSize);
  const isItsOwn =
    wrapper &&
    wrapper.getBoundingClientRect().height <= (isCode ? 100 : 64) &&
    wrapper.querySelectorAll("input:not([aria-hidden=true]),[role=checkbox],[role=radio],[role=switch],[role=slider]")
      .length <= 1;
  return isItsOwn ? wrapper : undefined;
}

/** An empty field may be transparent while its label rests in its place. Returns the box that holds the two. */
function restingLabelOver(field: Element): Element | undefined {
  if (!field.matches("input,textarea")) return undefined;
  const clear = closest(field, (outer) => getComputedStyle(outer).opacity === "0");
  const { width, height } = field.getBoundingClientRect();
  const name = attribute(field, "aria-label") || (labelsOf(field)[0]?.textContent?.trim() ?? "");
  if (!clear || !name || width < 30) return undefined;
  const isTall = (outer: Element): boolean => outer.getBoundingClientRect().height > Math.max(height, 24) + 48;
  const hasName = (outer: Element): boolean => !!(outer as HTMLElement).innerText?.includes(name);
  const holder = closest(parentOf(clear), (outer) => isTall(outer) || hasName(outer));
  const covers = holder && holder.getBoundingClientRect().width <= width + 120;
  return covers && !isTall(holder) ? holder : undefined;
}

/** Returns the editor that draws the text of an input which is itself unseen, and holds only a part of that text or none. */
export function codeEditorOf(input: Element): Element | undefined {
  if (input.localName !== "textarea" && !(input as { editContext?: unknown }).editContext) return undefined;
  const { width, height } = input.getBoundingClientRect();
  const { opacity, position, zIndex } = getComputedStyle(input);
  const isUnseen =
    width < 30 ||
    height < 3 ||
    opacity === "0" ||
    Number(zIndex) < 0 ||
    (parentOf(input)?.clientHeight === 0 && position === "absolute");
  const isLarge = (outer: Element): boolean =>
    outer.getBoundingClientRect().width > 100 && outer.getBoundingClientRect().height > 12;
  const editor = isUnseen ? closest(parentOf(input), isLarge) : null;
  const takesText = (part: Element): boolean =>
    part !== input &&
    !part.matches("input,textarea,label") &&
    !isRichText(part) &&
    getComputedStyle(part).cursor === "text";
  // An editor that lays a whole native field over its drawing keeps the text in that field.
  const isOverlaid = editor && width >= editor.clientWidth * 0.8 && height >= editor.clientHeight * 0.8;
  return editor && !isOverlaid && [...editor.querySelectorAll("*")].slice(0, 300).some(takesText) ? editor : undefined;
}

/** Returns the lines that a code editor has drawn, without its line numbers. */
export function codeIn(page: Scan, editor: Element): string {
  const box = page.byElement.get(editor);
  const pieces = box ? page.pieces.slice(box.from, box.to) : [];
  const lines = pieces.flatMap((piece) =>
    piece.node && piece.shown && piece.box.style.cursor === "text"
      ? (around(piece.box, (outer) => !outer.style.display.startsWith("inline")) ?? [])
      : [],
  );
  const texts = [...new Set(lines)]
    .sort((one, other) => one.rect.top - other.rect.top)
    .map((line) => line.element.textContent);
  return texts.join("\n").replaceAll("\u00a0", " ").replaceAll("\u200b", "").trim();
}

/** Marks each box that holds the boxes of a code, or the parts of a date, as one field. */
export function markSegmentedFields(page: Scan): void {
  const isSegment = ({ role, visible, rect }: Box): boolean =>
    visible && rect.width <= SEGMENT && (role === "textbox" || role === "spinbutton");
  const seen = new Set<Box>();
  for (const first of page.boxes.filter(isSegment)) {
    if (seen.has(first)) continue;
    const fieldsIn = (outer: Box): Box[] => allInside(outer, (inner) => inner.visible && isField(inner));
    const holder = around(
      first.parent,
      (outer) => outer.rect.height > first.rect.height + 60 || fieldsIn(outer).length > 1,
    );
    if (!holder || holder.rect.height > first.rect.height + 60) continue;
    const segments = fieldsIn(holder);
    segments.forEach((segment) => seen.add(segment));
    if (!segments.every(isSegment) || !areSegments(page, holder, segments)) continue;
    const group = around(holder, (outer) => outer.role === "group" || fieldsIn(outer).length > segments.length);
    const field =
      group?.role === "group" &&
      fieldsIn(group).length === segments.length &&
      group.rect.height <= holder.rect.height + 60
        ? group
        : holder;
    if (/^(group|clickable|)$/.test(field.role)) Object.assign(field, { role: "textbox", segments });
  }
}

function areSegments(page: Scan, holder: Box, segments: Box[]): boolean {
  const inputs = segments.map(({ element }) => element as HTMLInputElement);
  if (segments.every(({ role, element }) => role === "spinbutton" && element.localName !== "input")) return true;
  const hasTextBetween = hasWords(
    read(page, segments[0].to, segments[segments.length - 1].from, (piece) => piece.shown),
  );
  const takesOneCharacter = (input: HTMLInputElement, at: number): boolean =>
    input.maxLength === 1 ||
    input.size === 1 ||
    /one-time-code/.test(input.autocomplete) ||
    Math.abs(segments[at].rect.width - segments[at].rect.height) < 16;
  return (
    segments.length >= 4 &&
    !hasTextBetween &&
    holder.role !== "row" &&
    inputs.every((input, at) => input.localName === "input" && takesOneCharacter(input, at))
  );
}

/** Returns the value of a field in segments. A date that shows only its pattern, such as `MM/DD/YYYY`, is empty. */
export function valueOfSegments(page: Scan, segments: Box[]): string {
  if (segments[0].element.localName === "input")
    return segments.map(({ element }) => (element as HTMLInputElement).value).join("");
  const pieces = page.pieces.slice(segments[0].from, segments[segments.length - 1].to);
  const text = tidy(
    pieces
      .map((piece) => (piece.node ? piece.node.data : ""))
      .join("")
      .replace(/[\u200b-\u200f\u2066-\u2069]/g, ""),
  );
  return /\d/.test(text) ? text : "";
}

/** Returns the checkbox that belongs to a tree's node or a row, and not to a node inside it. */
export function checkboxOf(box: Box): Box | undefined {
  const isNested = (inner: Box): boolean => inner.role === box.role || inner.role === "group";
  const own = allInside(box, (inner) => isNested(inner) || /^(checkbox|radio)$/.test(inner.role)).filter(
    (inner) => !isNested(inner),
  );
  return own.length === 1 ? own[0] : undefined;
}

/** Returns the small outlined square before a node's words, which stands for a checkbox though it has no role. */
export function drawnCheckboxOf(box: Box): Box | undefined {
  const isSquare = ({ visible, rect, style, from, element }: Box): boolean =>
    visible &&
    from < endOfOwnText(box) &&
    rect.width >= 12 &&
    rect.width <= 26 &&
    Math.abs(rect.width - rect.height) < 1 &&
    rect.left < box.rect.left + box.rect.width / 2 &&
    parseFloat(style.borderTopWidth) > 0 &&
    parseFloat(style.borderTopLeftRadius) < rect.width / 3 &&
    style.borderTopColor !== "rgba(0, 0, 0, 0)" &&
    !element.closest("button") &&
    !element.textContent?.trim();
  return box.role === "treeitem" && !checkboxOf(box) ? firstInside(box, isSquare) : undefined;
}

/** Whether a drawn checkbox is ticked, which it shows by a fill that stands out from the page. */
export function isTicked(square: Box): boolean {
  const paper = around(square.parent, isFilled);
  const under = colourOf(paper?.style.backgroundColor ?? "rgb(255, 255, 255)");
  return (
    isCalled(square.element, "checked") || distance(over(colourOf(square.style.backgroundColor), under), under) > 60
  );
}

/** Returns the end of the pieces that are a node's own text, before the nodes inside it. */
export function endOfOwnText(box: Box): number {
  return firstInside(box, (inner) => inner.role === box.role || /^(group|menu)$/.test(inner.role))?.from ?? box.to;
}
