// Every name by which a person or a screen reader might know an element, each with its source.

import { isFormCopy } from "./chips";
import { endOfOwnText, frameOf, isField, standInFor } from "./widget";
import type { Label, NameSource } from "./protocol";
import { FILLED, isControl, isRichText, PRESSED, TOGGLED } from "./roles";
import { partsOfRow } from "./rows";
import { allInside, around, type Box, contains, firstInside, type Piece, type Scan } from "./scan";
import {
  bareText,
  brief,
  hasLetters,
  hasWords,
  linesOf,
  partsOfText,
  read,
  shownText,
  spokenText,
  textBesideControls,
  tidy,
  wordsOf,
} from "./text";
import { attribute, holds, labelsOf, referenced, shadowOf } from "./tree";

const NAMED_BY_CONTENT = /^(heading|cell|gridcell|rowheader|columnheader|tooltip|alert|status|listitem|)$/;
const TITLED =
  /^(group|region|form|dialog|table|grid|article|navigation|complementary|radiogroup|tabpanel|search|menu|list|listitem)$/;
const LONGEST_NAME = 2000;
/** What browsers write on the button of a file field. */
const FILE_BUTTONS = ["Choose File", "Choose Files", "Browse…"];
// How many pixels may lie between a field and the text that labels it: beside it on its line, and above it.
const LABEL_ACROSS = 240;
const LABEL_DOWN = 48;

export function namesOf(page: Scan, box: Box): Label[] {
  const { element, role } = box;
  const names: Label[] = [];
  const add = (source: NameSource, raw: string | null | undefined): void => {
    const text = raw && tidy(raw);
    if (text && text.length <= LONGEST_NAME && !names.some((name) => name.text === text)) names.push({ source, text });
  };
  const byContent = PRESSED.has(role) || TOGGLED.has(role) || NAMED_BY_CONTENT.test(role);
  const inputs = box.segments ? allInside(box, (inner) => inner.element.localName === "input").slice(0, 1) : [];
  const hosts = isField(box) ? componentsAround(box) : [];
  const labels = [element, ...hosts, ...inputs.map((input) => input.element)].flatMap(labelsOf);
  if (role === "treeitem" || role === "menuitem")
    add(
      "text",
      read(page, box.from, endOfOwnText(box), (piece) => piece.shown && !piece.box.glyph),
    );
  if (byContent) {
    add("text", wordsOf(page, box));
    add("text", shownText(page, box));
  }
  for (const label of labels) {
    const drawn = page.byElement.get(label);
    if (!drawn) continue;
    add("label", textBesideControls(page, drawn));
    if (!label.contains(element) || !shownText(page, box)) add("label", shownText(page, drawn));
    else add("label", bareText(page, drawn));
  }
  const cells = role === "row" ? partsOfRow(page, box).flatMap((part) => part.children) : [];
  cells.forEach((cell) => add("text", wordsOf(page, cell)));
  if (/^(listitem|alert|status|heading|columnheader)$/.test(role)) add("text", textBesideControls(page, box));
  const textOf = (other: Element): string => {
    const drawn = page.byElement.get(other);
    return (
      (drawn && (spokenText(page, drawn) || shownText(page, drawn))) ||
      attribute(other, "aria-label") ||
      (other.textContent ?? "")
    );
  };
  const labellers = referenced(element, "aria-labelledby");
  // A list may be labelled by the element that shows its choice, which is no label to a person.
  const isOwnChoice = (other: Element): boolean =>
    other === element || (role === "combobox" && other.localName !== "label" && element.contains(other));
  add(
    "label",
    labellers
      .filter((other) => !isOwnChoice(other))
      .map(textOf)
      .join(" "),
  );
  // A label may add words for screen readers to those that are drawn.
  const drawnLabels = labellers
    .filter((other) => !isOwnChoice(other))
    .flatMap((other) => page.byElement.get(other) ?? []);
  if (FILLED.has(role)) add("label", drawnLabels.map((label) => textBesideControls(page, label)).join(" "));
  add("aria", labellers.map(textOf).join(" "));
  add("aria", attribute(element, "aria-label"));
  if (TITLED.test(role)) add("label", titleOf(page, box));
  labels.forEach((label) => add("aria", label.contains(element) && !page.byElement.has(label) ? "" : textOf(label)));
  add(
    "placeholder",
    attribute(element, "placeholder") ||
      attribute(element, "aria-placeholder") ||
      attribute(element, "data-placeholder"),
  );
  add("title", attribute(element, "title"));
  add("alt", attribute(element, "alt"));
  if (role === "frame") add("title", attribute(element, "name"));
  if (role === "img") add("alt", element.querySelector("title")?.textContent);
  if (byContent && role) {
    add(firstInside(box, (inner) => inner.role === "img") ? "alt" : "aria", spokenText(page, box));
    if (isControl(role)) addNamesOfParts(page, box, add);
  }
  const isLabelled = names.some((name) => name.source === "label" || name.source === "text");
  if (!isLabelled && FILLED.has(role)) add("near", labelOfReplaced(page, box));
  if (!isLabelled && isField(box)) add("near", nearbyLabel(page, box));
  if (role === "combobox")
    allInside(box, (inner) => inner.element.localName === "label").forEach((label) =>
      add("near", wordsOf(page, label)),
    );
  const drawnFor = labels.flatMap((label) => page.byElement.get(label) ?? []);
  drawnFor.forEach((label) => add("near", bareText(page, label)));
  // A custom dropdown shows a prompt where a native one would have a label, so its own text counts as a name.
  if (role === "combobox" && attribute(element, "aria-expanded") !== "true") add("near", wordsOf(page, box));
  if (role === "file" && box.visible) FILE_BUTTONS.forEach((words) => add("near", words));
  // A label may hold a description on a line of its own, and a control may be labelled by several elements at once.
  if (TOGGLED.has(role))
    drawnFor.forEach((label) =>
      add(
        "near",
        partsOfText(page, label.from, label.to).find((part) => !/^(on|off)$/i.test(part)),
      ),
    );
  if (element.hasAttribute("aria-haspopup"))
    labellers.filter((other) => !holds(element, other)).forEach((other) => add("near", textOf(other)));
  // A list may draw its label before its choice, as in "Sort: Newest".
  if (role === "combobox") add("near", /^([^:]+): /.exec(wordsOf(page, box))?.[1]);
  // Nobody reads out the dots of "Search…" or "Save as...".
  if (isControl(role)) [...names].forEach(({ text }) => add("near", text.replace(/(…|\.\.\.)$/, "")));
  return names;
}

/** Returns the web components of which this is the only field, and whose label is therefore its own. */
function componentsAround(field: Box): Element[] {
  const isRival = (box: Box): boolean => box !== field && box.visible && isField(box) && box.role !== "listbox";
  const components: Element[] = [];
  for (let outer = field.parent, level = 0; outer && level < 10; outer = outer.parent, level++) {
    if (!shadowOf(outer.element)) continue;
    if (allInside(outer, isField).some(isRival)) break;
    components.push(outer.element);
  }
  return field.role === "listbox" ? [] : components;
}

/** Returns the label that points at a field's wrapper, or at the hidden native field in whose place it is drawn. */
function labelOfReplaced(page: Scan, field: Box): string | undefined {
  const isRival = (box: Box): boolean => box.visible && FILLED.has(box.role) && !contains(box, field);
  for (let holder = field.parent, level = 0; holder && level < 10; holder = holder.parent, level++) {
    if (firstInside(holder, isRival)) return undefined;
    const root = holder.element.getRootNode() as ParentNode;
    const natives = [...holder.element.querySelectorAll(":scope>:is(input,textarea,select)[id]")];
    const label = [holder.element, ...natives.filter((native) => !page.byElement.get(native)?.visible)]
      .filter((labelled) => attribute(labelled, "id"))
      .map((native) => page.byElement.get(root.querySelector(`label[for="${CSS.escape(attribute(native, "id"))}"]`)!))
      .find((drawn) => drawn?.visible);
    if (label) return bareText(page, label);
  }
}

function addNamesOfParts(
  page: Scan,
  box: Box,
  add: (source: NameSource, text: string | null | undefined) => void,
): void {
  // An icon's own name stands for the control only when the control has no words: "Delete" is not "[Save] Delete".
  if (!hasLetters(wordsOf(page, box))) {
    for (const { element } of allInside(
      box,
      (part) => part.glyph || part.element.matches("[alt],[title],[aria-label]"),
    )) {
      const inner = element.querySelector("title")?.textContent;
      add("alt", attribute(element, "alt") || attribute(element, "aria-label") || attribute(element, "title") || inner);
    }
    const drawn = ["::before", "::after"].map(
      (pseudo) => /^"(.*)"$/.exec(getComputedStyle(box.element, pseudo).content)?.[1] ?? "",
    );
    if (hasLetters(drawn.join(""))) add("text", drawn.join(" "));
  }
  const isCount = (piece: Piece): boolean => piece.box !== box && /^\(?\d+\+?\)?$/.test(piece.text.trim());
  const isBadge = (piece: Piece): boolean =>
    isCount(piece) && (!piece.box.inline || piece.box.element.hasAttribute("class"));
  const withoutBadge = read(page, box.from, box.to, (piece) => piece.shown && !piece.box.glyph && !isBadge(piece));
  if (hasLetters(withoutBadge)) add("near", withoutBadge);
  const heading = box.role === "link" && firstInside(box, (inner) => inner.role === "heading");
  if (heading) add("near", wordsOf(page, heading));
}

/** A container's legend, caption or summary, or the heading that it starts with. */
export function titleOf(page: Scan, box: Box): string {
  const title =
    box.children.find((child) => /^(legend|caption|summary)$/.test(child.element.localName)) ??
    firstInside(box, (inner) => inner.role === "heading" && inner.visible);
  if (!title) return "";
  const leads = title.role !== "heading" || box.role === "dialog" || !linesOf(page, box.from, title.from).length;
  return leads ? textBesideControls(page, title) || wordsOf(page, title) || spokenText(page, title) : "";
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
  const frame = field.role === "combobox" && field.element.localName === "input" ? frameOf(field) : undefined;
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

/** Returns the name by which an error message would call a box. */
export function nameOf(page: Scan, box: Box): string {
  return brief(namesOf(page, box)[0]?.text ?? linesOf(page, box.from, box.to)[0] ?? "", 100);
}

/**
 * Returns the address that a link leads to. It is empty for a link such as `#` that goes nowhere by itself, so that two
 * such links do not seem to share an address.
 */
export function linkOf({ element, role }: Box): string {
  const href = role === "link" || role === "tab" ? attribute(element, "href").trim() : "";
  const url = /^(#[!/0]?|javascript:.*|)$/i.test(href) ? null : URL.parse(href, document.baseURI);
  return !url ? "" : url.origin === location.origin ? url.href.slice(url.origin.length) : url.href;
}
