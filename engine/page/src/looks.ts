// What a box looks like to a person, where its markup does not say: a button, a tab, a popup, a sidebar.
import { colourOf, distance, over } from "./paint";
import { FILLED, isControl, PRESSED } from "./roles";
import { allInside, around, type Box, contains, firstInside, type Piece, type Scan } from "./scan";
import { hasWords, linesOf, wordsOf } from "./text";
import { attribute, parentOf } from "./tree";

export const CHIP = "chip|tag|token|pill";
const CLEAR = "rgba(0, 0, 0, 0)";

/**
 * Whether the element's tag, id or one of its classes ends in one of these plain words, as `main-sidebar` and
 * `SidebarRoot` do in "sidebar". A denial such as `not-active` does not count. The words are separated by `|`.
 */
export function isCalled(element: Element, words: string): boolean {
  const names = `${element.localName} ${attribute(element, "id")} ${attribute(element, "class")}`;
  let pattern = patterns.get(words);
  if (!pattern) patterns.set(words, (pattern = new RegExp(`(^|[ _-])(${words})([_-](root|wrapper|container))?( |$)`)));
  return pattern.test(
    names
      .replace(/\S+:\S+/g, "")
      .replace(/([a-z])([A-Z])/g, "$1-$2")
      .toLowerCase()
      .replace(/(^|[ _-])(not|un|non|no)[_-]\S+/g, " "),
  );
}

const patterns = new Map<string, RegExp>();

export function hasEdge({ style }: Box): boolean {
  const hasBorder = parseFloat(style.borderBottomWidth) > 0 && style.borderBottomColor !== CLEAR;
  return hasBorder || style.boxShadow !== "none";
}

export function isFilled({ style }: Box): boolean {
  return style.backgroundColor !== CLEAR;
}

export function floats({ style }: Box): boolean {
  return style.position === "absolute" || style.position === "fixed";
}

export function isPressable(box: Box): boolean {
  return PRESSED.has(box.role) || box.style.cursor === "pointer";
}

/** Whether a box is a small picture: an SVG, an image, a font's glyph, or an empty box that a style sheet draws. */
export function isIcon(box: Box): boolean {
  const { element, rect } = box;
  const isSmall = box.visible && rect.width <= 48 && rect.height <= 48;
  const isDrawn = (pseudo: string): boolean => getComputedStyle(element, pseudo).content !== "none";
  if (!isSmall || hasWords(box.glyph ? "" : (element.textContent ?? ""))) return false;
  if (/^\s*[,;]\s*$/.test(element.textContent ?? "")) return false;
  if (box.glyph || box.role === "img" || element.textContent?.trim()) return true;
  const hasPicture = box.style.backgroundImage !== "none" || box.style.maskImage !== "none";
  return (
    !box.children.length &&
    !FILLED.has(box.role) &&
    (hasPicture || isDrawn("::before") || isDrawn("::after") || hasEdge(box))
  );
}

/** Returns how far the colour of a box's text is from the nearest background colour around it, out of 255. */
export function contrastOf(box: Box): number {
  const paper = around(box, (outer) => colourOf(outer.style.backgroundColor)[3] > 0.9);
  const under = paper ? colourOf(paper.style.backgroundColor) : colourOf("rgb(255, 255, 255)");
  return distance(over(colourOf(box.style.color), under), under);
}

/** Whether a box's text is as pale as a placeholder's is. */
export function isPale(box: Box): boolean {
  return contrastOf(box) < 145;
}

/** Returns the box and those of its nearest ancestors that hold no more words than it does. */
export function wrappersOf(page: Scan, box: Box): Box[] {
  const words = wordsOf(page, box);
  const wrappers = [box];
  for (let outer = box.parent; outer?.parent && wrappers.length < 5; outer = outer.parent) {
    if (outer.to - outer.from > box.to - box.from + 40 || wordsOf(page, outer) !== words) break;
    wrappers.push(outer);
  }
  return wrappers;
}

/** Whether a box is a panel that lies over the page, as an open list or a menu does. */
export function isPopup(box: Box): boolean {
  if (!box.visible || !floats(box)) return false;
  const isPanel = (inner: Box): boolean =>
    inner.visible &&
    inner.rect.height > 16 &&
    inner.rect.width < innerWidth * 0.98 &&
    isFilled(inner) &&
    (hasEdge(inner) || inner.style.filter !== "none");
  const leads = (outer: Box, depth: number): boolean =>
    isPanel(outer) ||
    (depth > 0 && outer.children.length <= 3 && outer.children.some((child) => leads(child, depth - 1)));
  return leads(box, 3);
}

/**
 * Whether an element is marked as the current one among its like, by `aria-current` or a plain word in its classes. It
 * is `undefined` if none of them is.
 */
export function isMarkedCurrent(element: Element): boolean | undefined {
  const isMarked = (each: Element): boolean =>
    !/^(false|)$/.test(attribute(each, "aria-current")) || isCalled(each, "active|selected|current");
  const text = element.textContent?.trim();
  let outer: Element | null = element;
  for (let level = 0; outer && level < 4 && outer.textContent?.trim() === text; level++, outer = parentOf(outer)) {
    if (isMarked(outer)) return true;
    const siblings = [...(outer.parentElement?.children ?? [])].filter(
      (other) => other !== outer && other.localName === outer!.localName,
    );
    if (
      siblings
        .slice(0, 50)
        .some((other) => isMarked(other) || (other.firstElementChild && isMarked(other.firstElementChild)))
    )
      return false;
  }
}

/** Whether a box with no such role is drawn as a dropdown: a frame that opens something, or has an arrow at its end. */
export function isDrawnList(box: Box): boolean {
  const { element, rect, role } = box;
  if (role === "textbox" && element.localName === "input")
    return (element as HTMLInputElement).readOnly || element.hasAttribute("aria-haspopup");
  if (!/^(button|clickable|link|)$/.test(role) || rect.width < 50 || rect.height > 120) return false;
  if (attribute(element, "aria-haspopup") === "listbox") return true;
  if (!role || isCalled(element, CHIP) || firstInside(box, (inner) => inner.visible && inner.role === "combobox"))
    return false;
  const isFramed = (inner: Box): boolean => (hasEdge(inner) || isFilled(inner)) && inner.rect.width >= rect.width - 4;
  const isArrow = (inner: Box): boolean => isIcon(inner) && rect.right - inner.rect.right < 24;
  const hasArrow = !!firstInside(box, isArrow) || getComputedStyle(element, "::after").content !== "none";
  return hasArrow && (isFramed(box) || !!firstInside(box, isFramed));
}

/** Whether a box holds chips that can be removed and no other words, as a tag field does that has no input. */
export function isChipSet(page: Scan, box: Box): boolean {
  if (isControl(box.role) || box.rect.height > 200 || box.to - box.from > 500 || isCalled(box.element, CHIP))
    return false;
  const chips = allInside(box, (inner) => inner.visible && isCalled(inner.element, CHIP));
  const holdsAll = (child: Box): boolean => chips.every((chip) => contains(child, chip));
  return (
    chips.length > 0 &&
    chips.every((chip) => firstInside(chip, isIcon)) &&
    (!box.children.some(holdsAll) || isCalled(box.element, "chips|tags|chip[_-]set")) &&
    !firstInside(box, (inner) => inner.visible && FILLED.has(inner.role)) &&
    !box.parent?.children.some((other) => FILLED.has(other.role) && other.rect.width < 3 && other.rect.height > 12) &&
    chips.map((chip) => wordsOf(page, chip)).join(" ") === wordsOf(page, box)
  );
}

function isTab(page: Scan, box: Box): boolean {
  if (!isPressable(box) || box.role === "tab" || box.rect.height > 90 || linesOf(page, box.from, box.to).length !== 1)
    return false;
  const wrappers = wrappersOf(page, box);
  if (wrappers.some(({ element }) => isCalled(element, "tab|tab[_-](item|link|button|label)"))) return true;
  const item = wrappers[wrappers.length - 1];
  const others =
    item.parent?.children.filter(
      (other) => other !== item && other.visible && other.element.localName === item.element.localName,
    ) ?? [];
  const isInARow = others.some((other) => Math.abs(other.rect.top - item.rect.top) < 8);
  const isStrip = [item.parent, item.parent?.parent].some(
    (outer) => outer && isCalled(outer.element, "tabs|tab[_-]?(list|bar|strip)"),
  );
  return isStrip || (isInARow && isMarkedCurrent(box.element) !== undefined);
}

function isInAMenu(page: Scan, box: Box): boolean {
  const isEntry = isPressable(box) || /^(listitem|checkbox)$/.test(box.role) || !box.children.length;
  const isMenu = (outer: Box): boolean =>
    /^(menu|menubar|navigation|listbox)$/.test(outer.role) || isCalled(outer.element, "menu|dropdown");
  if (!isEntry || !hasWords(wordsOf(page, box))) return false;
  return isPressable(box)
    ? !!around(box.parent, (outer) => isMenu(outer) || isPopup(outer))
    : !!around(box.parent, isPopup);
}

function isSidebar(box: Box): boolean {
  const { left, right, width, height } = box.rect;
  if (width < 40 || width > innerWidth * 0.45 || isControl(box.role) || !box.children.length) return false;
  if (isCalled(box.element, "sidebar|side[_-]?(bar|nav|panel|menu)|sider|drawer|aside")) return height > 100;
  const isAtAnEdge = left <= 60 || right >= innerWidth - 60;
  return (
    isAtAnEdge &&
    width >= 120 &&
    width <= innerWidth * 0.35 &&
    height >= innerHeight * 0.6 &&
    (isFilled(box) ||
      hasSideBorder(box) ||
      isColumnOfLinks(box) ||
      /fixed|sticky/.test(box.style.position) ||
      /side/i.test(attribute(box.element, "class")))
  );
}

function isColumnOfLinks(box: Box): boolean {
  const isBesideIt = ({ rect }: Box): boolean =>
    rect.width > 2 * box.rect.width && Math.abs(rect.top - box.rect.top) < 8;
  return (
    !!box.parent?.children.some(isBesideIt) &&
    allInside(box, (inner) => inner.visible && isPressable(inner)).length >= 3
  );
}

function hasSideBorder({ style }: Box): boolean {
  return parseFloat(style.borderLeftWidth) + parseFloat(style.borderRightWidth) > 0;
}

function isToolbar(box: Box): boolean {
  if (isCalled(box.element, "toolbar|tool[_-]bar")) return true;
  const shown = box.children.filter((child) => child.visible);
  return shown.length >= 3 && box.rect.height < 70 && shown.every((child) => /^(button|clickable)$/.test(child.role));
}

function isToast(page: Scan, box: Box): boolean {
  if (isControl(box.role) && box.role !== "clickable") return false;
  const isNamed =
    isCalled(box.element, "toast|snackbar|alert|flash") ||
    (isCalled(box.element, "message|notification|notice") && around(box, floats));
  const isSmallPanel =
    box.style.position === "fixed" && isFilled(box) && box.rect.height < 130 && box.rect.width < innerWidth * 0.6;
  const isBare = (): boolean =>
    isSmallPanel && allInside(box, (inner) => isControl(inner.role)).length <= 2 && !isPressable(box);
  return !!(isNamed || isBare()) && hasWords(wordsOf(page, box));
}

/** Returns the panel of a toast that gives its role to the message alone, and keeps its buttons beside that. */
export function panelOfToast(page: Scan, message: Box): Box | undefined {
  if (!/^(alert|status)$/.test(message.role)) return undefined;
  const panel = around(message, (outer) => isFilled(outer) || outer.rect.height > 160);
  if (!panel || panel.rect.height > 160 || /^(banner|navigation|toolbar)$/.test(panel.role) || !around(panel, floats))
    return undefined;
  // A panel may add a title above its message, but a bar of the page has other words beside it.
  const isBeside = ({ shown, text, box }: Piece): boolean =>
    shown &&
    hasWords(text) &&
    !box.glyph &&
    !contains(message, box) &&
    box.rect.bottom > message.rect.top + 2 &&
    !around(box, (outer) => isControl(outer.role) && outer.index > panel.index);
  return page.pieces.slice(panel.from, panel.to).some(isBeside) ? undefined : panel;
}

function isDialog(page: Scan, box: Box): boolean {
  const isRealDialog = (other: Box): boolean => other.role === "dialog";
  if (!isCalled(box.element, "modal|dialog|popup|popover") || isControl(box.role)) return false;
  const isOverThePage = box.element.matches(".modal,.dialog") || around(box, floats);
  return (
    !!isOverThePage && hasWords(wordsOf(page, box)) && !around(box, isRealDialog) && !firstInside(box, isRealDialog)
  );
}

function isButton(box: Box): boolean {
  const isDrawn = hasEdge(box) || isFilled(box) || isCalled(box.element, "btn|button");
  const goesNowhere = /^(#!?|javascript:.*|)$/.test(attribute(box.element, "href"));
  if (box.element.localName === "button") return true;
  if (box.role === "link") return isDrawn || goesNowhere || !hasWords(box.element.textContent ?? "");
  return (
    /^(menu|combobox|radio|checkbox|tab|)$/.test(box.role) &&
    isDrawn &&
    isPressable(box) &&
    (!!box.role || box.element.localName === "label")
  );
}

const LOOKS: Record<string, (page: Scan, box: Box) => boolean> = {
  alert: isToast,
  button: (_, box) => isButton(box),
  chip: (page, box) => box.rect.height < 50 && isCalled(box.element, `${CHIP}|badge`) && hasWords(wordsOf(page, box)),
  combobox: (_, box) => isDrawnList(box),
  complementary: (_, box) => isSidebar(box),
  dialog: isDialog,
  link: (page, box) =>
    /^(button|clickable)$/.test(box.role) && !hasEdge(box) && !isFilled(box) && hasWords(wordsOf(page, box)),
  listitem: (_, box) => isCalled(box.element, "card|item|tile"),
  menu: (_, box) =>
    box.role === "link" ? isPressable(box) && isDrawnList(box) : box.role === "menuitem" || box.role === "clickable",
  menuitem: isInAMenu,
  option: isInAMenu,
  tab: isTab,
  textbox: (_, box) => isDrawnList(box),
  toolbar: (_, box) => isToolbar(box),
  tooltip: (_, box) => isCalled(box.element, "tooltip") && !!around(box, floats),
  treeitem: (_, box) =>
    (isPressable(box) || /^(listitem|row)$/.test(box.role)) &&
    !!around(box, (outer) => /^tree/.test(outer.role) || isCalled(outer.element, "tree|tree[_-]?view")),
};

/** Whether a box that lacks a role looks and acts as if it had it. */
export function resembles(page: Scan, box: Box, role: string): boolean {
  return box.visible && !!LOOKS[role]?.(page, box);
}
