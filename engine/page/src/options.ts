// Finds the options of a list that the page draws itself. They may lie anywhere in the document, and have no role.
import { elementOf, handleOf } from "./handles";
import { offsetOf, windowOf } from "./lists";
import { floats, isPopup, isPressable } from "./looks";
import { isEditable } from "./roles";
import { allInside, around, type Box, contains, firstInside, type Scan, scan } from "./scan";
import { canScroll } from "./scrolling";
import { drawn, moveTo } from "./sweep";
import { hasWords, linesOf, wordsOf } from "./text";
import { attribute, focused, holds, referenced } from "./tree";
import { frameOf } from "./widget";

const OPTION = /^(option|menuitem|menuitemradio|menuitemcheckbox|radio|treeitem)$/;
/** How many pixels may lie between a field and its popup. */
const GAP = 24;

/** The list that was last opened, with all that was on screen before. */
let opening: { handle: number; before: WeakSet<Element> } | undefined;

const hasText = (page: Scan, box: Box): boolean => box.visible && hasWords(wordsOf(page, box));

/** Notes what is on screen before a list is opened, and says whether it is open already. */
export function beginOpening(handle: number): boolean {
  const page = scan();
  if (isOpenIn(page, handle)) return true;
  opening = { handle, before: new WeakSet(page.boxes.filter((box) => box.visible).map((box) => box.element)) };
  return false;
}

export function isOpen(handle: number): boolean {
  return isOpenIn(scan(), handle);
}

function isOpenIn(page: Scan, handle: number): boolean {
  const field = page.byElement.get(elementOf(handle)!);
  if (!field) return false;
  const state = ownersOf(field)
    .map((owner) => attribute(owner.element, "aria-expanded"))
    .find(Boolean);
  if (state) return state === "true";
  return holdsItsOptions(page, field) || (opening?.handle === handle && !!listOf(page, handle));
}

function holdsItsOptions(page: Scan, field: Box): boolean {
  return (
    /^(listbox|radiogroup|group)$/.test(field.role) &&
    !!firstInside(
      field,
      (inner) => (OPTION.test(inner.role) || /^(button|checkbox)$/.test(inner.role)) && inner.visible,
    ) &&
    hasText(page, field)
  );
}

/** Returns the field, and the combobox around or inside it, since either may carry its ARIA attributes. */
function ownersOf(field: Box): Box[] {
  const isOwner = (box: Box): boolean => box.role === "combobox" || box.element.hasAttribute("aria-haspopup");
  return [field, around(field.parent, isOwner) ?? [], firstInside(field, isOwner) ?? []].flat();
}

/** Returns the box in which a list shows its options, if it shows any. */
function listOf(page: Scan, handle: number): Box | undefined {
  const field = page.byElement.get(elementOf(handle)!);
  if (field && holdsItsOptions(page, field)) return field;
  const isApart = (box: Box): boolean => !field || !contains(box, field);
  const controlled = (field ? ownersOf(field) : [])
    .flatMap(({ element }) => [...referenced(element, "aria-controls"), ...referenced(element, "aria-owns")])
    .flatMap((element) => page.byElement.get(element) ?? []);
  // What a list says that it controls may be only a copy for screen readers, beside the options that are drawn.
  const stated =
    controlled.find((box) => hasText(page, box)) ??
    controlled.flatMap((box) => around(box.parent, floats) ?? []).find((box) => isApart(box) && hasText(page, box));
  if (stated) return stated;
  const isNew = (box: Box): boolean => opening?.handle === handle && !opening.before.has(box.element);
  const isList = (box: Box): boolean => /^(listbox|menu|tree)$/.test(box.role);
  const frame = field && (field.element.localName === "input" ? (frameOf(field) ?? field) : field).rect;
  const touches = ({ rect }: Box): boolean =>
    !frame ||
    (rect.left < frame.right + GAP &&
      frame.left - GAP < rect.right &&
      rect.top < frame.bottom + GAP &&
      frame.top - GAP < rect.bottom);
  const holdsOptions = (box: Box): boolean => box.children.some((child) => OPTION.test(child.role) && child.visible);
  const lists = page.boxes.filter(
    (box) => box.visible && isApart(box) && (isList(box) || holdsOptions(box)) && hasText(page, box),
  );
  const isForeign = (box: Box): boolean =>
    !!box.element.id &&
    page.boxes.some(
      (other) =>
        other !== field &&
        other.role === "combobox" &&
        referenced(other.element, "aria-controls").includes(box.element),
    );
  const panels = (): Box[] =>
    page.boxes.filter(
      (box) =>
        isApart(box) &&
        box.role !== "tooltip" &&
        (isPopup(box) || (isNew(box) && floats(box))) &&
        touches(box) &&
        hasText(page, box),
    );
  const next = field?.parent?.children[field.parent.children.indexOf(field) + 1];
  const isExpanded = !!field && ownersOf(field).some(({ element }) => attribute(element, "aria-expanded") === "true");
  const isBeside = (box: Box): boolean =>
    hasText(page, box) && (isNew(box) || isExpanded) && !!firstInside(box, isPressable);
  return (
    lists.find((box) => isNew(box) && !isForeign(box)) ??
    panels().find(isNew) ??
    (isExpanded
      ? (lists.find((box) => touches(box) && !isForeign(box)) ??
        panels().find((box) => !field || !contains(field, box)))
      : undefined) ??
    (next && isBeside(next) ? next : undefined)
  );
}

export function optionsOf(page: Scan, handle: number): Box[] {
  const list = listOf(page, handle);
  if (!list) return [];
  const all = page.boxes.filter((box) => box !== list && contains(list, box));
  const marked = all.filter((box) => OPTION.test(box.role) && (box.visible || box.element.localName === "input"));
  if (marked.some((box) => box.visible || box.role === "radio")) return marked;
  const optionAround = (words: Box): Box => {
    const pressed = around(words, (outer) => outer === list || /^(listitem|button|link|row)$/.test(outer.role));
    if (pressed && pressed !== list && !firstInside(pressed, (inner) => inner.role === "listitem")) return pressed;
    return around(
      words,
      ({ parent }) =>
        !parent ||
        parent === list ||
        linesOf(page, parent.from, parent.to).length > 1 ||
        parent.rect.height > words.rect.height + 40,
    )!;
  };
  const texts = page.pieces
    .slice(list.from, list.to)
    .filter((piece) => piece.shown && !piece.box.glyph && hasWords(piece.text));
  const options = [...new Set(texts.map((piece) => optionAround(piece.box)))];
  // Beside options that look pressable, other text is a heading or a note such as "No results".
  const isLive = (box: Box): boolean =>
    isPressable(box) || box.style.cursor === "not-allowed" || !!firstInside(box, isPressable);
  return options.some(isLive) ? options.filter(isLive) : options;
}

export async function scrollOptions(handle: number, toStart: boolean): Promise<boolean> {
  const page = scan();
  const popup = listOf(page, handle);
  const scrolls = (box: Box): boolean => box.visible && canScroll(box.element, "Y");
  const outer =
    popup &&
    around(
      popup,
      (box) =>
        scrolls(box) ||
        (floats(box) && !(box.parent && scrolls(box.parent) && box.parent.rect.height < innerHeight * 0.8)),
    );
  const scroller = popup && [...allInside(popup, scrolls), outer].find((box) => box && scrolls(box))?.element;
  if (!scroller) return false;
  const list = { scroller, axis: "Y" } as const;
  const before = offsetOf(list);
  await moveTo(list, toStart ? 0 : before + windowOf(list) * 0.8);
  await drawn();
  await drawn();
  return Math.abs(offsetOf(list) - before) > 1;
}

export function searchFieldOf(handle: number): number | undefined {
  const page = scan();
  // An input that asks for no keyboard does not search. Keys pressed in it may choose each option that they spell.
  const takesText = (element: Element | null | undefined): boolean =>
    !!element?.matches("input:not([inputmode=none])") && isEditable(element) && !(element as HTMLInputElement).readOnly;
  const field = page.byElement.get(elementOf(handle)!);
  const popup = around(listOf(page, handle), floats);
  const active = page.byElement.get(focused()!);
  const hasJustCome = active && opening?.handle === handle && !opening.before.has(active.element);
  const inside = [popup, field].map(
    (box) => box && firstInside(box, (inner) => takesText(inner.element) && inner.style.display !== "none"),
  );
  const found = [hasJustCome ? active : undefined, field, ...inside].find((box) => takesText(box?.element));
  return found && handleOf(found.element);
}

/**
 * Whether what covers a target is a list that a step has chosen from and that has stayed open, or its backdrop. It says
 * so only once, since the engine then presses Escape.
 */
export function isLeftOpen(cover: Element, target: Element): boolean {
  if (!opening || opening.before.has(cover) || !opening.before.has(target)) return false;
  const page = scan();
  const list = isOpenIn(page, opening.handle) && listOf(page, opening.handle);
  const layer =
    list &&
    (around(list, (box) => floats(box) && holds(box.element, cover)) ?? (cover.textContent?.trim() ? undefined : list));
  if (layer) opening = undefined;
  return !!layer;
}
