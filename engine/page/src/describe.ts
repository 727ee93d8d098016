// Describes one element for the engine.

import { choicesBeside, isUnchosen, takesSeveral } from "./chips";
import { handleOf } from "./handles";
import { linkOf } from "./names";
import type { Described, Label } from "./protocol";
import { FILLED, isChecked, isControl, isDisabled, isEditable, isRichText, TOGGLED } from "./roles";
import { allInside, around, type Box, contains, type Scan } from "./scan";
import { iconWords } from "./signals";
import { brief, hasWords, tidy, wordsOf } from "./text";
import { attribute, closest, elementAt, focused, holds } from "./tree";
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
  const text = wordsOf(page, box);
  return {
    node: handleOf(element),
    at: [box.index],
    end: box.end,
    role: role || "text",
    tag: element.localName,
    input_type: element.matches("input,button") ? (element as HTMLInputElement).type : undefined,
    href: element.matches("[onclick],[data-method],[data-turbo-method]") ? "" : linkOf(box),
    button_like: role === "link" && /(^|[\s_-])(btn|button)([\s_-]|$)/i.test(attribute(element, "class")),
    names,
    text: brief(text, 20_000),
    values: fieldValues(page, box),
    unchosen: isUnchosen(box),
    holds_typed_text: typedInto.has(element) && !!(element as HTMLInputElement).value,
    multiple: FILLED.has(role) && takesSeveral(page, box),
    invalid: refused.has(element) && element.matches(":invalid"),
    editable: isEditable(element),
    disabled: isDisabled(element),
    checked: isChecked(element, role),
    expanded: isExpanded(element),
    valid: FILLED.has(role) || TOGGLED.has(role) ? validityOf(element) : undefined,
    focused: holds(element, focused()),
    read_only: !!(element as HTMLInputElement).readOnly || attribute(element, "aria-readonly") === "true",
    icon: (isControl(role) || role === "img") && !FILLED.has(role) && (!hasWords(text) || text.length === 1),
    secret: isSecret(element),
  };
}

function isExpanded(element: Element): boolean | undefined {
  const stated = attribute(element, "aria-expanded");
  if (stated === "true" || stated === "false") return stated === "true";
  const details = element.localName === "summary" ? element.parentElement : element;
  return details instanceof HTMLDetailsElement ? details.open : undefined;
}

/** Returns `undefined` for a fault that the browser knows of and that nobody has been shown yet. */
function validityOf(field: Element): boolean | undefined {
  if (!/^(false|)$/.test(attribute(field, "aria-invalid"))) return false;
  if (!field.matches(":invalid")) return true;
  return refused.has(field) || field.matches(":user-invalid") ? false : undefined;
}

export function fieldValues(page: Scan, box: Box): string[] {
  const { element, role } = box;
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions];
    return [chosen.map((option) => option.label).join(", "), chosen.map((option) => option.value).join(", ")];
  }
  if (role === "file") return [[...((element as HTMLInputElement).files ?? [])].map((file) => file.name).join(", ")];
  if (isRichText(element)) return [(element as HTMLElement).innerText.trim()];
  if (element instanceof HTMLInputElement && /^(textbox|searchbox|combobox)$/.test(role) && !isSecret(element)) {
    const own = isUnchosen(box) ? "" : element.value;
    const choices = choicesBeside(page, box).filter((choice) => !own.includes(choice));
    return [[...choices, own].filter(Boolean).join(", ")];
  }
  if (isEditable(element) || element.matches("output,progress,meter"))
    return [String((element as HTMLInputElement).value)];
  const stated = ["aria-valuetext", "aria-valuenow"].map((name) => attribute(element, name)).filter(Boolean);
  if (stated.length) return stated;
  if (role === "listbox" || role === "radiogroup") {
    const chosen = allInside(box, (option) => isChecked(option.element, option.role));
    return [chosen.map((option) => wordsOf(page, option)).join(", ")];
  }
  const inner = FILLED.has(role) && element.querySelector("input");
  return FILLED.has(role) || element.matches("[aria-haspopup=listbox]")
    ? [(inner && inner.value) || wordsOf(page, box)]
    : [];
}

export function hintsOf(box: Box): string {
  const own = ["name", "id", "type", "autocomplete", "data-testid", "role"].map((name) => attribute(box.element, name));
  const searches = FILLED.has(box.role) && around(box, (outer) => outer.role === "search");
  const drawn = FILLED.has(box.role) ? "" : `${attribute(box.element, "class")} ${iconWords(box)}`;
  return tidy(
    [...own, searches ? "search" : "", drawn]
      .join(" ")
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[-_]/g, " "),
  );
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
