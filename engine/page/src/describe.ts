// Describes one element for the engine.

import { isCalled, isMarkedCurrent } from "./looks";
import { disclosureOf } from "./parts";
import { partsOfRow } from "./rows";
import {
  checkboxOf,
  codeEditorOf,
  codeIn,
  drawnCheckboxOf,
  holderOfChoices,
  isField,
  isTicked,
  valueOfSegments,
} from "./widget";
import { choiceShown, choicesBeside, isFormCopy, isUnchosen, takesSeveral } from "./chips";
import { handleOf } from "./handles";
import { linkOf } from "./names";
import type { Described, Label } from "./protocol";
import { FILLED, isChecked, isControl, isDisabled, isEditable, isRichText } from "./roles";
import { allInside, around, type Box, contains, firstInside, type Scan } from "./scan";
import { shapeOf } from "./shapes";
import { iconWords } from "./signals";
import { isSwitchedOn } from "./switches";
import { brief, hasWords, linesOf, tidy, wordsOf } from "./text";
import { attribute, closest, elementAt, focused, holds, referenced, shadowOf } from "./tree";
import { typedInto } from "./typed";

/** The fields that a secret was typed into. */
export const secretFields = new WeakSet<Element>();

/** The fields whose failed validation has made the browser refuse to submit a form. */
export const refused = new WeakSet<EventTarget>();

export function isSecret(element: Element): boolean {
  return secretFields.has(element) || (element as HTMLInputElement).type === "password";
}

export function describe(page: Scan, box: Box, names: Label[]): Described {
  const { element, role } = box;
  const text = tidy(
    partsOfRow(page, box)
      .map((part) => wordsOf(page, part))
      .join(" "),
  );
  const valid = isField(box) ? validityOf(box) : undefined;
  return {
    node: handleOf(element),
    at: [box.index],
    end: box.end,
    role: role || "text",
    tag: element.localName,
    input_type: element.matches("input,button") ? (element as HTMLInputElement).type : undefined,
    href: element.matches("[onclick],[data-method],[data-turbo-method]") ? "" : linkOf(box),
    names,
    text: brief(text, 20_000),
    values: fieldValues(page, box),
    unchosen: isUnchosen(box),
    holds_typed_text: typedInto.has(element) && !!(element as HTMLInputElement).value,
    multiple: FILLED.has(role) && takesSeveral(page, box),
    invalid: refused.has(element) && element.matches(":invalid"),
    // A slider that is drawn over a hidden native one is set by keys, since it may act only when they are released.
    editable:
      (isEditable(element) &&
        (role !== "slider" || (box.visible && box.style.opacity !== "0" && box.rect.width > 20))) ||
      !!box.segments,
    segmented: !!box.segments,
    editor: isRichText(element) || !!codeEditorOf(element),
    disabled: isDisabled(element),
    checked: checkedState(box),
    expanded: isExpanded(element),
    valid,
    complaints: valid === false ? complaintsAbout(page, box) : undefined,
    focused: holds(element, focused()),
    read_only: !!(element as HTMLInputElement).readOnly || attribute(element, "aria-readonly") === "true",
    icon: (isControl(role) || role === "img") && !FILLED.has(role) && (!hasWords(text) || text.length === 1),
    secret: isSecret(element) || box.segments?.some((segment) => isSecret(segment.element)),
  };
}

export function isExpanded(element: Element): boolean | undefined {
  const disclosure = disclosureOf(element);
  return disclosure instanceof HTMLDetailsElement
    ? disclosure.open
    : disclosure && attribute(disclosure, "aria-expanded") === "true";
}

/** A node or a row with a checkbox is as checked as that is. A link or a button may be only marked as the current one. */
export function checkedState(box: Box): boolean | undefined {
  const { element, role } = box;
  if (box.knob) return isSwitchedOn(box, box.knob);
  const square = attribute(element, "aria-checked") ? undefined : drawnCheckboxOf(box);
  if (square) return isTicked(square);
  const own =
    /^(treeitem|row|option|menuitem)$/.test(role) && !element.hasAttribute("aria-checked")
      ? checkboxOf(box)
      : role === "clickable" && shadowOf(element)
        ? firstInside(box, (inner) => isControl(inner.role))
        : undefined;
  const stated = own ? isChecked(own.element, own.role) : isChecked(element, role);
  return (
    stated ??
    (/^(link|clickable|tab|button|listitem|option|menuitem)$/.test(role) ? isMarkedCurrent(element) : undefined)
  );
}

/** Returns `undefined` for a fault that the browser knows of and that nobody has been shown yet. */
function validityOf(box: Box): boolean | undefined {
  const field = box.element;
  if (!/^(false|)$/.test(attribute(field, "aria-invalid"))) return false;
  if (field.matches(":invalid") && (refused.has(field) || field.matches(":user-invalid"))) return false;
  if (!field.hasAttribute("aria-invalid") && groupOf(box).some(({ element }) => isCalled(element, "invalid|error")))
    return false;
  return field.matches(":invalid") ? undefined : true;
}

/** Returns a field and the boxes around it that hold no other field, which is where its label and its message are. */
function groupOf(field: Box): Box[] {
  const isRival = (box: Box): boolean => box.visible && isField(box) && !contains(box, field) && !contains(field, box);
  const group = [field];
  for (
    let outer = field.parent;
    outer && outer.rect.height < field.rect.height + 110 && outer.role !== "form" && !firstInside(outer, isRival);
    outer = outer.parent
  )
    group.push(outer);
  return group;
}

function complaintsAbout(page: Scan, field: Box): string[] {
  const { element } = field;
  const stated = [...referenced(element, "aria-errormessage"), ...referenced(element, "aria-describedby")];
  const group = groupOf(field).at(-1)!;
  const isRefused = refused.has(element) && element.matches(":invalid");
  return [
    ...(isRefused ? [(element as HTMLInputElement).validationMessage] : []),
    ...stated.flatMap((other) => page.byElement.get(other) ?? []).map((box) => wordsOf(page, box)),
    ...linesOf(page, field.to, group.to),
  ].filter(Boolean);
}

export function fieldValues(page: Scan, box: Box): string[] {
  const { element, role } = box;
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions];
    return [chosen.map((option) => option.label).join(", "), chosen.map((option) => option.value).join(", ")];
  }
  if (role === "file") return [[...((element as HTMLInputElement).files ?? [])].map((file) => file.name).join(", ")];
  if (box.segments) return [valueOfSegments(page, box.segments)];
  const editor = codeEditorOf(element);
  if (editor) return [codeIn(page, editor)];
  if (isRichText(element)) return [(element as HTMLElement).innerText.trim()];
  if (element instanceof HTMLInputElement && /^(textbox|searchbox|combobox)$/.test(role) && !isSecret(element)) {
    const own = isUnchosen(box) ? "" : element.value;
    // A list may keep its value for screen readers in an input that is not seen, beside the chips that show it.
    const beside = choicesBeside(page, box);
    if (beside.length && box.style.opacity === "0" && !typedInto.has(element)) return [beside.join(", ")];
    const choices = beside.filter((choice) => !own.includes(choice));
    return [[...choices, own].filter(Boolean).join(", ")];
  }
  if (isEditable(element) || element.matches("output,progress,meter"))
    return [String((element as HTMLInputElement).value)];
  const statedBy = (each: Box): string[] =>
    ["aria-valuetext", "aria-valuenow"].map((name) => attribute(each.element, name)).filter(Boolean);
  // A slider's value may be on its wrapper or on its thumb.
  const holders =
    role === "slider" ? [box, box.parent ?? box, ...allInside(box, (inner) => statedBy(inner).length)] : [box];
  const stated = holders.map(statedBy).find((values) => values.length) ?? [];
  if (stated.length) return stated;
  if (role === "listbox" || role === "radiogroup") {
    const chosen = allInside(box, (option) => isChecked(option.element, option.role));
    return [chosen.map((option) => wordsOf(page, option)).join(", ")];
  }
  if (!FILLED.has(role) && !element.matches("[aria-haspopup=listbox]")) return [];
  return valuesOfList(page, holderOfChoices(box));
}

/** Returns the value of a list that is no input itself, though it may hold one. */
export function valuesOfList(page: Scan, box: Box): string[] {
  const input = firstInside(
    box,
    (inner) => inner.element.localName === "input" && FILLED.has(inner.role) && inner.visible && !isFormCopy(inner),
  );
  const typed = input && !isUnchosen(input) ? (input.element as HTMLInputElement).value : "";
  const shown = choiceShown(page, box);
  return [[shown, shown.includes(typed) ? "" : typed].filter(Boolean).join(", ")];
}

export function hintsOf(box: Box): string {
  const own = ["name", "id", "type", "autocomplete", "data-testid", "role"].map((name) => attribute(box.element, name));
  const searches = FILLED.has(box.role) && around(box, (outer) => outer.role === "search");
  const drawn = FILLED.has(box.role) ? "" : `${attribute(box.element, "class")} ${iconWords(box)}`;
  return asWords([...own, searches ? "search" : "", drawn].join(" "));
}

/** Returns the words of an icon's picture, and the title of the box that holds nothing but that picture. */
export function pictureOf(page: Scan, box: Box): string {
  const holder =
    box.role === "img" && box.parent && !wordsOf(page, box.parent) && box.parent.children.length === 1
      ? box.parent.element
      : box.element;
  const isSvg = (part: Box): boolean => part.visible && part.element.localName === "svg" && part.rect.width <= 48;
  const isWordless = !hasWords(wordsOf(page, box));
  const svgs = isSvg(box) ? [box] : allInside(box, isSvg).slice(0, 2);
  // An icon that is a component says which it is in an attribute.
  const stated = allInside(box, (part) => part.glyph || part.element.localName.includes("icon")).flatMap(
    ({ element }) => ["name", "icon", "data-testid"].map((name) => attribute(element, name)),
  );
  return asWords(
    [
      iconWords(box),
      ...stated,
      ...(isWordless ? svgs.map(({ element }) => shapeOf(element as SVGSVGElement)) : []),
      attribute(box.element, "name"),
      attribute(box.element, "icon"),
      attribute(box.element, "part"),
      holder === box.element ? "" : attribute(holder, "title"),
      holder === box.element ? "" : attribute(holder, "class"),
    ].join(" "),
  );
}

function asWords(code: string): string {
  return tidy(code.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_:]/g, " "));
}

/** Returns a predicate that says whether a box is inert or behind a dialog, where a person could not reach it. */
export function blockedTest(page: Scan): (box: Box) => boolean {
  const dialogs = page.boxes.filter((box) => box.role === "dialog" && box.visible);
  const modal = dialogs.findLast((box) => box.element.matches(":modal,[aria-modal=true]"));
  // A layer over the whole window is a modal, whatever its markup says.
  const fills = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width >= innerWidth - 20 && height >= innerHeight - 20 && getComputedStyle(element).position === "fixed";
  };
  let layer: Element | null | undefined;
  return (box) => {
    if (closest(box.element, (outer) => outer.hasAttribute("inert"))) return true;
    if (layer === undefined) layer = closest(elementAt(innerWidth - 24, innerHeight - 4), fills);
    if (dialogs.length ? contains(modal ?? dialogs[dialogs.length - 1], box) : !layer || holds(layer, box.element))
      return false;
    // A dialog's own lists often open outside its element, so a box that is on top is not blocked.
    const hit = elementAt(box.rect.left + box.rect.width / 2, box.rect.top + box.rect.height / 2);
    return hit ? !holds(box.element, hit) && !holds(hit, box.element) : !!modal || !!layer;
  };
}
