// Every name by which a person or a screen reader might know an element, each with its source.

import { componentsAround, labelOfReplaced, nearbyLabel } from "./labels";
import { endOfOwnText, isField } from "./widget";
import type { Label, NameSource } from "./protocol";
import { FILLED, isControl, PRESSED, TOGGLED } from "./roles";
import { partsOfRow } from "./rows";
import { allInside, type Box, firstInside, type Piece, type Scan } from "./scan";
import {
  bareText,
  brief,
  hasLetters,
  linesOf,
  partsOfText,
  read,
  shownText,
  spokenText,
  textBesideControls,
  tidy,
  wordsOf,
} from "./text";
import { attribute, holds, labelsOf, referenced } from "./tree";

const NAMED_BY_CONTENT = /^(heading|cell|gridcell|rowheader|columnheader|tooltip|alert|status|listitem|)$/;
const TITLED =
  /^(group|region|form|dialog|table|grid|article|navigation|complementary|radiogroup|tabpanel|search|menu|list|listitem)$/;
const LONGEST_NAME = 2000;
/** What ends a label as a hint, and is not part of what the field is called: "(optional)", "(e.g. 20s)", "(kg)". */
const HINT = / ?\((optional|required|(e\.g\.|for example|in|max\.?|min\.?|at least|at most) .*|[^\s\d]{1,2})\)[ :*]*$/i;
const PLACEHOLDERS = ["placeholder", "aria-placeholder", "data-placeholder"];
/** What browsers write on the button of a file field. */
const FILE_BUTTONS = ["Choose File", "Choose Files", "Browse…"];

type Add = (source: NameSource, text: string | null | undefined) => void;

/** Returns an element's names, the best first. Recordings keep them in this order. */
export function namesOf(page: Scan, box: Box): Label[] {
  const { element, role } = box;
  const names: Label[] = [];
  const add: Add = (source, raw) => {
    const text = raw && tidy(raw);
    if (text && text.length <= LONGEST_NAME && !names.some((name) => name.text === text)) names.push({ source, text });
  };
  const byContent = PRESSED.has(role) || TOGGLED.has(role) || NAMED_BY_CONTENT.test(role);
  const inputs = box.segments ? allInside(box, (inner) => inner.element.localName === "input").slice(0, 1) : [];
  const hosts = isField(box) ? componentsAround(box) : [];
  const labels = [element, ...hosts, ...inputs.map((input) => input.element)].flatMap(labelsOf);
  const drawnLabels = labels.flatMap((label) => page.byElement.get(label) ?? []);
  addDrawnNames(page, box, byContent, drawnLabels, add);
  addStatedNames(page, box, labels, add);
  if (byContent && role) {
    add(firstInside(box, (inner) => inner.role === "img") ? "alt" : "aria", spokenText(page, box));
    if (isControl(role)) addNamesOfParts(page, box, add);
  }
  const isLabelled = names.some((name) => name.source === "label" || name.source === "text");
  if (!isLabelled && FILLED.has(role)) add("near", labelOfReplaced(page, box));
  // The label around a file field may be drawn as its button.
  if ((!isLabelled || role === "file") && isField(box)) add("near", nearbyLabel(page, box));
  addGuessedNames(page, box, drawnLabels, add);
  // Nobody reads out the dots of "Search…" or "Save as...".
  if (isControl(role)) [...names].forEach(({ text }) => add("near", text.replace(/(…|\.\.\.)$/, "")));
  if (isField(box)) [...names].forEach(({ text }) => add("near", text.replace(HINT, "")));
  return names;
}

/** Adds the names that are on the screen: the element's own text and that of its labels. */
function addDrawnNames(page: Scan, box: Box, byContent: boolean, labels: Box[], add: Add): void {
  const { element, role } = box;
  const isWords = (piece: Piece): boolean => piece.shown && !piece.box.glyph;
  if (role === "treeitem" || role === "menuitem") add("text", read(page, box.from, endOfOwnText(box), isWords));
  if (byContent) {
    add("text", wordsOf(page, box));
    add("text", shownText(page, box));
  }
  for (const label of labels) {
    add("label", textBesideControls(page, label));
    if (!label.element.contains(element) || !shownText(page, box)) add("label", shownText(page, label));
    else add("label", bareText(page, label));
  }
  const cells = role === "row" ? partsOfRow(page, box).flatMap((part) => part.children) : [];
  cells.forEach((cell) => add("text", wordsOf(page, cell)));
  if (/^(listitem|alert|status|heading|columnheader)$/.test(role)) add("text", textBesideControls(page, box));
}

/** Returns what a screen reader says for an element that labels another. */
function textOfLabeller(page: Scan, labeller: Element): string {
  const drawn = page.byElement.get(labeller);
  const text = drawn && (spokenText(page, drawn) || shownText(page, drawn));
  return text || attribute(labeller, "aria-label") || (labeller.textContent ?? "");
}

/** Adds the names that the markup states in attributes. */
function addStatedNames(page: Scan, box: Box, labels: Element[], add: Add): void {
  const { element, role } = box;
  const textOf = (other: Element): string => textOfLabeller(page, other);
  const labellers = referenced(element, "aria-labelledby");
  // A list may be labelled by the element that shows its choice, which is no label to a person.
  const isOwnChoice = (other: Element): boolean =>
    other === element || (role === "combobox" && other.localName !== "label" && element.contains(other));
  const others = labellers.filter((other) => !isOwnChoice(other));
  add("label", others.map(textOf).join(" "));
  // A label may add words for screen readers to those that are drawn.
  const drawn = FILLED.has(role) ? others.flatMap((other) => page.byElement.get(other) ?? []) : [];
  add("label", drawn.map((label) => textBesideControls(page, label)).join(" "));
  add("aria", labellers.map(textOf).join(" "));
  add("aria", attribute(element, "aria-label"));
  if (TITLED.test(role)) add("label", titleOf(page, box));
  labels.forEach((label) => add("aria", label.contains(element) && !page.byElement.has(label) ? "" : textOf(label)));
  add("placeholder", PLACEHOLDERS.map((name) => attribute(element, name)).find(Boolean));
  add("title", attribute(element, "title"));
  add("alt", attribute(element, "alt"));
  if (role === "frame") add("title", attribute(element, "name"));
  if (role === "img") add("alt", element.querySelector("title")?.textContent);
}

/** Adds the parts of a field's labels, and of its own text, that a person may take for its name. */
function addGuessedNames(page: Scan, box: Box, labels: Box[], add: Add): void {
  const { element, role } = box;
  const innerLabels = role === "combobox" ? allInside(box, (inner) => inner.element.localName === "label") : [];
  innerLabels.forEach((label) => add("near", wordsOf(page, label)));
  labels.forEach((label) => add("near", bareText(page, label)));
  // A custom dropdown shows a prompt where a native one would have a label, so its own text counts as a name.
  if (role === "combobox" && attribute(element, "aria-expanded") !== "true") add("near", wordsOf(page, box));
  if (role === "file" && box.visible) FILE_BUTTONS.forEach((words) => add("near", words));
  // A label may hold a description on a line of its own.
  for (const label of TOGGLED.has(role) ? labels : [])
    add(
      "near",
      partsOfText(page, label.from, label.to).find((part) => !/^(on|off)$/i.test(part)),
    );
  // A list or a slider may be labelled by several elements at once, one of which shows its value.
  if (role === "slider" || element.hasAttribute("aria-haspopup")) {
    const isValue = (other: Element): boolean => holds(element, other) && !!page.byElement.get(other)?.visible;
    const texts = referenced(element, "aria-labelledby").flatMap((other) =>
      isValue(other) ? [] : textOfLabeller(page, other),
    );
    texts.filter(hasLetters).forEach((text) => add("near", text));
  }
  // A list may draw its label before its choice, as in "Sort: Newest".
  if (role === "combobox") add("near", /^([^:]+): /.exec(wordsOf(page, box))?.[1]);
}

function addNamesOfParts(page: Scan, box: Box, add: Add): void {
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
