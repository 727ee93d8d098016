// Finds the part of a widget that does a job: its checkbox, its expander, its close button or a chip's remove button.
import { spans } from "./geometry";
import { elementOf, handleOf } from "./handles";
import { isCalled, isIcon, isPressable, panelOfToast, wrappersOf } from "./looks";
import { namesOf } from "./names";
import type { WidgetPart } from "./protocol";
import { isControl, TOGGLED } from "./roles";
import { allInside, around, type Box, firstInside, rectOfText, type Scan, scan } from "./scan";
import { iconWords } from "./signals";
import { hasWords, linesOf, read, Search, wordsOf } from "./text";
import { attribute, closest, labelsOf } from "./tree";
import { checkboxOf, drawnCheckboxOf, endOfOwnText, frameOf, holderOfChoices } from "./widget";

const CROSS = /^[×✕✖✗⨯xX]$/;
const CLOSES = /(^|[^a-z])(close|dismiss|times|xmark|cross)([^a-z]|$)/i;

/** Words that may stand beside the verb in a part's label, as in "Close this dialog". */
const FILLER =
  /^(this|the|icon|button|circle|outlined?|filled|dialog|modal|window|popup|popover|drawer|panel|menu|tab|toast|alert|message|notification|banner|row|tree|node|group|folder|section|details?|children|item|tag|chip|token|option|value|selection|selected|left|right|down|up)$/;
/** A panel's first text is at most this many pixels below its header. */
const PANEL = 160;

/**
 * Whether an icon's label, if it has one, says one of the verbs and nothing more than filler and the widget's own
 * words. So "Close account" is no close button, and "Delete" is no expander.
 */
function mayDo(page: Scan, icon: Box, verbs: RegExp, own: string): boolean {
  const split = (text: string): string[] =>
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const button = around(icon, (outer) => outer.role === "button" || outer.rect.width > 64);
  // A chip may itself be a button, whose label says nothing about the icon in it.
  const isItsButton = button?.role === "button" && !(own && wordsOf(page, button) === own);
  const labels = namesOf(page, isItsButton ? button : icon).map(({ text }) => split(text));
  const ownWords = split(own);
  const isPlain = (word: string): boolean => verbs.test(word) || FILLER.test(word) || ownWords.includes(word);
  const [label] = labels.filter((words) => words.length);
  return !label || (label.some((word) => verbs.test(word)) && label.every(isPlain));
}

export function partOf(handle: number, part: WidgetPart, words: string): number | undefined {
  const page = scan();
  const box = page.byElement.get(elementOf(handle)!);
  const found =
    box &&
    { checkbox, expander, closer, remover, sorter, checked_by_words: checkedByWords, file_input: fileInput }[part](
      page,
      box,
      words,
    );
  return found && handleOf(found.element);
}

function checkbox(_: Scan, box: Box): Box | undefined {
  if (TOGGLED.has(box.role)) return undefined;
  const end = endOfOwnText(box);
  return (
    checkboxOf(box) ??
    drawnCheckboxOf(box) ??
    firstInside(box, (inner) => inner.visible && inner.from < end && isCalled(inner.element, "checkbox"))
  );
}

/** Returns the checkbox that a click on an element's words would check. */
function checkedByWords(_: Scan, box: Box): Box | undefined {
  if (TOGGLED.has(box.role) || box.element.hasAttribute("aria-checked")) return box;
  const own = checkboxOf(box);
  return own && labelsOf(own.element).some((label) => hasWords(label.textContent)) ? own : undefined;
}

/** Returns the element that says whether this one is expanded: itself, or the row or header that its words lead. */
export function disclosureOf(element: Element): Element | undefined {
  const states = (each: Element): boolean =>
    /^(true|false)$/.test(attribute(each, "aria-expanded")) || each.localName === "details";
  if (states(element)) return element;
  const bounds = (outer: Element): boolean =>
    states(outer) ||
    outer.matches("[role=group],[role=region],[role=menu],[role=listbox],[role=treeitem],[role=row],tr,ul,ol");
  const outer = closest(element, bounds);
  if (
    outer?.localName === "details" ? closest(element, (each) => each.localName === "summary") : outer && states(outer)
  )
    return outer!;
  const inner = [...(element.shadowRoot ?? element).querySelectorAll("[aria-expanded]")];
  return inner.length === 1 && element.getBoundingClientRect().height < 120 ? inner[0] : undefined;
}

/** A click on a node's words may only select it, so the arrow before them is what is clicked. */
function expander(page: Scan, box: Box): Box | undefined {
  const marked = page.byElement.get(disclosureOf(box.element)!);
  if (marked && !/^(treeitem|row|gridcell|listitem)$/.test(marked.role))
    return marked.element.localName === "details" ? undefined : marked;
  const header = marked ?? headerOf(page, handleOf(box.element))!;
  // An arrow may be a character, which adds no words to the node.
  const letters = (each: Box): string => wordsOf(page, each).replace(/[^\p{L}\p{N}]/gu, "");
  const outermost = wrappersOf(page, header).at(-1)!;
  const isRow = outermost.parent && outermost.parent.rect.height <= 60 && letters(outermost.parent) === letters(header);
  const row = isRow ? outermost.parent! : outermost;
  // A node's arrow may be drawn just outside the element that has its role.
  const node = marked && row.rect.height > marked.rect.height + 8 ? marked : row;
  const words = page.pieces
    .slice(node.from, node.to)
    .findIndex((piece) => piece.shown && !piece.box.glyph && hasWords(piece.text));
  const isBefore = (inner: Box): boolean => inner.visible && inner.to <= node.from + words;
  const square = drawnCheckboxOf(marked ?? node);
  const isBox = (inner: Box): unknown =>
    around(
      inner,
      (outer) =>
        outer.index > node.index &&
        (TOGGLED.has(outer.role) || isCalled(outer.element, "checkbox") || outer === square),
    );
  const end = endOfOwnText(marked ?? node);
  const own = read(page, node.from, end, (piece) => piece.shown);
  const verbs =
    /^(expand(ed)?|collapsed?|toggle|open|close|show|hide|arrow|caret|chevron|plus|minus|square|keyboard|play|more|less)$/;
  const isArrow = (inner: Box): boolean =>
    (inner.role === "button" || (isIcon(inner) && inner.rect.width > 4)) &&
    !isBox(inner) &&
    mayDo(page, inner, verbs, own);
  const isNamedSo = (inner: Box): boolean =>
    inner.visible && inner.role === "button" && inner.from < end && namesOf(page, inner).length > 0;
  const arrow =
    firstInside(node, (inner) => isNamedSo(inner) && isArrow(inner)) ??
    firstInside(node, (inner) => isBefore(inner) && isArrow(inner));
  return arrow && takerOf(arrow, node);
}

/** Returns the box that takes a click on an icon inside `holder`. */
function takerOf(icon: Box, holder: Box): Box {
  const button = around(icon, (outer) => outer === holder || outer.role === "button");
  return button && button !== holder ? button : (around(icon, (outer) => outer.style.pointerEvents !== "none") ?? icon);
}

function closer(page: Scan, box: Box): Box | undefined {
  const closes = (inner: Box): boolean => {
    if (!inner.visible || !(isControl(inner.role) || isIcon(inner) || CROSS.test(wordsOf(page, inner)))) return false;
    const text = wordsOf(page, inner);
    if (hasWords(text) || CROSS.test(text)) return CROSS.test(text) || /^(close|dismiss)$/i.test(text);
    const names = namesOf(page, inner).map((name) => name.text);
    const hints = [...names, attribute(inner.element, "class"), iconWords(inner)].join(" ");
    return CLOSES.test(hints.replace(/([a-z])([A-Z])/g, "$1 $2"));
  };
  // A chip or an alert inside a dialog has a close button of its own.
  const isOwn = (inner: Box): boolean =>
    !around(
      inner.parent,
      (outer) =>
        outer.index > box.index && (/^(alert|tab|combobox)$/.test(outer.role) || isCalled(outer.element, "chip|tag")),
    );
  for (const holder of [wrappersOf(page, box), panelOfToast(page, box) ?? []].flat()) {
    const title = linesOf(page, holder.from, holder.to)[0] ?? "";
    const found = allInside(holder, closes).filter(
      (inner) =>
        (box.role !== "dialog" || isOwn(inner)) &&
        mayDo(page, inner, /^(close|dismiss|hide|cancel|times|xmark|cross|x)$/, title),
    );
    // A cross with no label may be a row's, so one that says what it does comes first.
    const named = found.find((inner) => namesOf(page, inner).some(({ text }) => /close|dismiss/i.test(text)));
    if (found.length) return takerOf(named ?? found[0], holder);
  }
}

function remover(page: Scan, field: Box, words: string): Box | undefined {
  const holder = field.element.localName === "input" ? (frameOf(field) ?? field.parent) : holderOfChoices(field);
  const search = new Search(page, words);
  const bare = (box: Box): string => wordsOf(page, box).replace(/[×✕✖]/g, "");
  const label = holder && firstInside(holder, (inner) => inner.visible && search.equals(bare(inner)));
  if (
    !label ||
    around(
      label,
      (outer) =>
        outer.index > holder.index &&
        outer.role === "option" &&
        outer.parent?.role === "listbox" &&
        outer.rect.top > holder.rect.bottom,
    )
  )
    return undefined;
  const isRemover = (inner: Box): boolean =>
    inner.visible &&
    (CROSS.test(wordsOf(page, inner)) ||
      isIcon(inner) ||
      (isPressable(inner) && inner.role === "button" && !hasWords(wordsOf(page, inner))));
  const text = page.pieces
    .slice(label.from, label.to)
    .find((piece) => piece.shown && hasWords(piece.text) && !piece.box.glyph);
  const chip = around(
    text?.box,
    (outer) => outer === label || outer.children.some((child) => isRemover(child) || firstInside(child, isRemover)),
  );
  const found =
    chip &&
    allInside(chip, isRemover).filter(
      (inner) =>
        inner.rect.right <= chip.rect.right + 2 &&
        chip.rect.width < holder.rect.width - 8 &&
        mayDo(page, inner, /^(remove|delete|close|clear|cancel|dismiss|deselect|times|x)$/, words),
    );
  return found?.length ? takerOf(found[found.length - 1], chip!) : undefined;
}

/** Returns the arrow that sorts a column, if a click on the rest of its header does not. Of two, the upper one ascends. */
function sorter(_: Scan, words: Box, order: string): Box | undefined {
  const header = around(words, (outer) => outer.role === "columnheader");
  if (!header || header.style.cursor === "pointer") return undefined;
  const title = firstInside(
    header,
    (inner) => inner.visible && !inner.children.length && hasWords(inner.element.textContent ?? "") && !inner.glyph,
  );
  if (around(title, (outer) => outer.index > header.index && isPressable(outer))) return undefined;
  const sorts = (icon: Box): unknown =>
    around(
      icon,
      (outer) =>
        outer.index > header.index &&
        /sort/i.test(attribute(outer.element, "class") + attribute(outer.element, "aria-label")) &&
        !hasWords(outer.element.textContent ?? ""),
    );
  const arrows = allInside(header, (inner) => isIcon(inner) && isPressable(inner) && sorts(inner)).flatMap((icon) =>
    icon.glyph ? icon : allInside(icon, (part) => part.glyph || !part.children.length),
  );
  arrows.sort((one, other) => one.rect.top - other.rect.top);
  return arrows.length <= 2 ? arrows.at(order === "descending" ? -1 : 0) : undefined;
}

/** A transparent file input may lie over the button that is drawn for it. */
function fileInput(page: Scan, { rect }: Box): Box | undefined {
  const centre = { x: rect.left + rect.width / 2, y: rect.top + rect.height / 2 };
  return page.boxes.find(
    (box) => box.role === "file" && box.visible && box.style.opacity === "0" && spans(box.element, centre),
  );
}

/** Returns what is drawn for an element, which for a checkbox may be only its label. */
function headerOf(page: Scan, handle: number): Box | undefined {
  const box = page.byElement.get(elementOf(handle)!);
  return (box && TOGGLED.has(box.role) && page.byElement.get(labelsOf(box.element)[0])) || box;
}

/** The texts that follow a header, and the first of them that is drawn just below it. */
interface Following {
  texts: Set<Node>;
  first?: Node;
}

let noted: Following = { texts: new Set() };

function following(handle: number): Following {
  const page = scan();
  const header = headerOf(page, handle);
  const pieces = header ? page.pieces.slice(header.from) : [];
  const nodes = pieces.flatMap(({ shown, node, text }) => (shown && node && hasWords(text) ? node : []));
  const isBelow = (node: Node): boolean =>
    Math.abs(rectOfText(node).top - header!.rect.bottom - PANEL / 2) <= PANEL / 2 + 4;
  return { texts: new Set(nodes), first: nodes.find(isBelow) };
}

export function noteShownText(handle: number): void {
  noted = following(handle);
}

/**
 * Says whether text has come just below an element since it was noted, or has gone. If the first text there has been
 * replaced, the count of the texts that follow decides.
 */
export function hasTextCome(handle: number): boolean | undefined {
  const { texts, first } = following(handle);
  const hasCome = !!first && !noted.texts.has(first);
  const hasGone = !!noted.first && !texts.has(noted.first);
  if (hasCome !== hasGone) return hasCome;
  return texts.size < noted.texts.size ? false : (hasCome && texts.size > noted.texts.size) || undefined;
}

export function isShown(handle: number): boolean {
  return !!headerOf(scan(), handle)?.visible;
}
