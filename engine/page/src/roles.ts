// Works out an element's role, and states such as disabled and checked.

import { attribute, closest } from "./tree";

const BY_TAG = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    button: "button",
    details: "group",
    dialog: "dialog",
    fieldset: "group",
    footer: "contentinfo",
    form: "form",
    frame: "frame",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    header: "banner",
    iframe: "frame",
    img: "img",
    li: "listitem",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    option: "option",
    output: "status",
    progress: "progressbar",
    search: "search",
    section: "region",
    summary: "button",
    svg: "img",
    table: "table",
    td: "cell",
    textarea: "textbox",
    tr: "row",
    ul: "list",
  }),
);

const BY_TYPE = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "file",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
  }),
);

const words = (list: string): Set<string> => new Set(list.split(" "));
export const PRESSED = words("button link tab menuitem option treeitem clickable");
export const FILLED = words("textbox searchbox spinbutton combobox listbox slider file");
export const TOGGLED = words("checkbox radio switch menuitemcheckbox menuitemradio");

export function isControl(role: string): boolean {
  return PRESSED.has(role) || FILLED.has(role) || TOGGLED.has(role);
}

/** Returns the role that an element's markup gives it, or an empty string if it gives none. */
export function roleOf(element: Element): string {
  const given = attribute(element, "role").trim().split(" ")[0];
  // An input takes text whatever else it claims to be, such as an alert.
  const isMiscast = element.localName === "input" && !isControl(given);
  if (given && given !== "none" && given !== "presentation" && given !== "generic" && !isMiscast) {
    return given === "alertdialog" ? "dialog" : given === "image" ? "img" : given;
  }
  const tag = element.localName;
  if (tag === "input") return BY_TYPE.get((element as HTMLInputElement).type) ?? "textbox";
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "object" && (element as HTMLObjectElement).contentDocument?.contentType === "text/html") return "frame";
  if (tag === "select") return isListBox(element as HTMLSelectElement) ? "listbox" : "combobox";
  if (tag === "th") {
    const leadsRow = attribute(element, "scope") === "row" || element.parentElement?.querySelector(":scope>td");
    return leadsRow && !element.closest("thead") && attribute(element, "scope") !== "col"
      ? "rowheader"
      : "columnheader";
  }
  return isRichText(element) ? "textbox" : given ? "" : (BY_TAG.get(tag) ?? "");
}

export function isListBox(select: HTMLSelectElement): boolean {
  return select.multiple || select.size > 1;
}

export function isRichText(element: Element): boolean {
  const editable =
    element.hasAttribute("contenteditable") || (element.localName === "body" && document.designMode === "on");
  return editable && (element as HTMLElement).isContentEditable;
}

export function isEditable(element: Element): boolean {
  if (element.localName !== "input")
    return (
      element.localName === "textarea" || isRichText(element) || !!(element as { editContext?: unknown }).editContext
    );
  return !/^(button|checkbox|file|hidden|image|radio|reset|submit)$/.test((element as HTMLInputElement).type);
}

export function isDisabled(element: Element): boolean {
  const disables = (outer: Element): boolean =>
    attribute(outer, "aria-disabled") === "true" ||
    outer.hasAttribute("inert") ||
    (/disabled/.test(attribute(outer, "class").replace(/\S+:\S+/g, "")) &&
      getComputedStyle(element).pointerEvents === "none") ||
    (outer.matches(":disabled") && (outer === element || outer.localName !== "fieldset"));
  // A text field that only refuses typing may show the same cursor.
  const looksDisabled =
    getComputedStyle(element).cursor === "not-allowed" &&
    !isEditable(element) &&
    !element.matches("button,a[href],select,input");
  return looksDisabled || closest(element, disables) !== null;
}

export function isChecked(element: Element, role: string): boolean | undefined {
  const input = element as HTMLInputElement;
  // A widget that keeps `aria-checked` on its input may never touch the input's own state.
  const isNative = element.localName === "input" && /^(checkbox|radio)$/.test(input.type);
  if (isNative && !element.hasAttribute("aria-checked")) return input.checked;
  if (element.localName === "option") return (element as HTMLOptionElement).selected;
  const state =
    attribute(element, "aria-checked") || attribute(element, "aria-pressed") || attribute(element, "aria-selected");
  return state || TOGGLED.has(role) ? state === "true" : undefined;
}

export function headingRank(element: Element): number {
  return Number(attribute(element, "aria-level")) || Number(element.localName[1]) || 2;
}
