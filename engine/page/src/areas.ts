// Finds the containers that a scope's words may name: rows, sections and what is next to something.

import { checkedState, fieldValues } from "./describe";
import { isSelector } from "./elements";
import { isPopup, isPressable, panelOfToast, resembles, wrappersOf } from "./looks";
import { isSide } from "./sides";
import { namesOf } from "./names";
import type { Area, Ring } from "./protocol";
import { headingRank, isControl } from "./roles";
import { isHeaderRow, isLaterPart, partsOfRow } from "./rows";
import { allInside, around, type Box, contains, firstInside, type Scan } from "./scan";
import {
  bareText,
  hasLetters,
  hasWords,
  linesOf,
  partsOfText,
  Search,
  shownText,
  textBesideButtons,
  textBesideControls,
  wordsOf,
} from "./text";
import { attribute, referenced } from "./tree";

type Found = Omit<Area, "scope">;

const ROLES_OF_SCOPE: Record<string, RegExp> = {
  section:
    /^(group|region|form|dialog|table|grid|article|navigation|complementary|radiogroup|tabpanel|search|list|menu|frame|toolbar|listbox)$/,
  form: /^(form|search)$/,
  dialog: /^dialog$/,
  menu: /^(menu|menubar|navigation|listbox)$/,
  table: /^(table|grid|treegrid)$/,
  list: /^(list|listbox|tree|treegrid|combobox)$/,
  frame: /^frame$/,
  navigation: /^navigation$/,
  header: /^banner$/,
  footer: /^contentinfo$/,
  sidebar: /^complementary$/,
  toolbar: /^toolbar$/,
  toast: /^(alert|status)$/,
  tooltip: /^tooltip$/,
};
/** For a kind of scope, the role whose lookalikes count too. */
const LOOK_OF_SCOPE: Record<string, string> = {
  dialog: "dialog",
  sidebar: "complementary",
  toolbar: "toolbar",
  toast: "alert",
  tooltip: "tooltip",
};
const BOUNDS_A_SECTION =
  /^(group|region|form|dialog|article|navigation|complementary|tabpanel|main|contentinfo|listitem|cell)$/;

const CARD = /(^|\s)([\w-]+[-_])?(card|panel|tile|widget|section)(\s|$)/;

/** `isForControl` says that an action's target is looked for, which may be on a tab itself as well as in its panel. */
export function areasOf(page: Scan, kind: string, words: string, isForControl = false): Found[] {
  const search = new Search(page, words);
  const selected = (weak: boolean): Found[] =>
    isSelector(words)
      ? page.boxes
          .filter((box) => box.visible && box.element.matches(words))
          .map((box) => ({ names: [words], weak, rings: [ringOf(box)] }))
      : [];
  if (isSide(kind)) return [];
  if (kind === "element") return selected(false);
  if (kind === "tab") return tabAreas(page, search, isForControl);
  if (kind === "next_to")
    return landmarks(page, search).map(([box, names]) => ({
      names,
      weak: false,
      roles: rolesAround(page, box),
      rings: ringsAround(page, box),
    }));
  if (kind === "row")
    return words
      ? namedRows(page, search)
      : everyRow(page).map((row) => ({ names: [], weak: false, rings: [ringOfRow(page, row)] }));
  const areas: Found[] = /[#.[]/.test(words) ? selected(true) : [];
  const add = (names: string[], weak: boolean, ring: Ring): void => {
    if (!words || names.some((name) => search.fits(name))) areas.push({ names, weak, rings: [ring] });
  };
  let heading: Box | undefined;
  for (const box of page.boxes.filter((box) => box.visible)) {
    if (box.role === "heading") heading = box;
    const titles = kind === "section" && box.role === "heading" && words ? spellings(page, box) : [];
    if (titles.some((title) => search.fits(title))) add(titles, false, ringUnder(page, box));
    const isLabelled =
      kind === "section" &&
      !isControl(box.role) &&
      box.children.length > 0 &&
      box.element.matches("[aria-label],[aria-labelledby]");
    const hasTheRole = ROLES_OF_SCOPE[kind].test(box.role);
    // An open popup is as much "the menu" as a page's navigation is.
    const isOpenMenu = kind === "menu" && (isPopup(box) || (box.role === "tooltip" && !!firstInside(box, isPressable)));
    const looksTheKind =
      kind !== "section" &&
      !hasTheRole &&
      ((!box.role && box.element.matches(`.${kind},#${kind}`)) ||
        resembles(page, box, LOOK_OF_SCOPE[kind]) ||
        isOpenMenu);
    if (!hasTheRole && !isLabelled && !looksTheKind) continue;
    const names = namesOf(page, box)
      .filter((name) => name.source !== "text")
      .map((name) => name.text);
    // A container is not named after its first heading here, because a heading's section ends at the next heading of
    // its rank, even inside a form that starts with it.
    const title =
      kind === "section" && !/^(group|dialog)$/.test(box.role) && firstInside(box, (inner) => inner.role === "heading");
    const own =
      title && !box.element.matches("[aria-label],[aria-labelledby]")
        ? names.filter((name) => !spellings(page, title).includes(name))
        : names;
    // A page may have a sidebar on each side, and mark only one of them.
    if (kind === "sidebar") add([...own, box.rect.left < innerWidth / 3 ? "left" : "right"], false, ringOf(box));
    else add(own, looksTheKind && !isOpenMenu, ringOf((kind === "toast" && panelOfToast(page, box)) || box));
    if (words && kind !== "section" && !names.length) {
      const inner = firstInside(box, (child) => child.role === "heading") ?? heading;
      add(
        [...(inner ? spellings(page, inner) : []), ...linesOf(page, box.from, box.to).slice(0, 1)],
        true,
        ringOf(box),
      );
    }
  }
  if (kind === "section" && words) {
    for (const [box, names] of anchors(page, search)) {
      const panel = panelTitledBy(page, box) ?? panelOpenedBy(page, box);
      if (panel) add(names, true, ringOf(panel));
    }
  }
  return areas;
}

/** Returns the box that holds an accordion's header, which has these words, and the panel that follows it. */
function panelOpenedBy(page: Scan, words: Box): Box | undefined {
  const wrappers = wrappersOf(page, words);
  const header = wrappers[wrappers.length - 1];
  const opens = wrappers.some(({ role, element }) => role === "button" && element.hasAttribute("aria-expanded"));
  return opens && header.parent?.children.length === 2 && header.parent.children[0] === header
    ? header.parent
    : undefined;
}

/** Returns the panels of the tabs that the words name. A tab that is not selected has none. */
function tabAreas(page: Scan, search: Search, withTabs: boolean): Found[] {
  const panels = page.boxes.filter((box) => box.role === "tabpanel" && box.visible);
  const named = new Set(
    search
      .boxes()
      .flatMap((box) => around(box, (outer) => outer.role === "tab" || resembles(page, outer, "tab")) ?? []),
  );
  return [...named].flatMap((tab) => {
    const controlled = referenced(tab.element, "aria-controls");
    const isLinked = (panel: Box): boolean =>
      controlled.includes(panel.element) || referenced(panel.element, "aria-labelledby").includes(tab.element);
    const strip = around(tab.parent, (outer) =>
      outer.parent?.children.some(
        (next) => next.index > outer.end && next.visible && next.rect.top >= tab.rect.bottom - 4,
      ),
    );
    const following = (): Ring | undefined => {
      const panel = panels.find((box) => box.index > tab.end && strip && contains(strip.parent!, box));
      return panel ? ringOf(panel) : strip && { start: strip.end + 1, end: strip.parent!.end, holes: [] };
    };
    const linked = panels.find(isLinked);
    const panel =
      checkedState(tab) === false ? undefined : linked ? ringOf(linked) : checkedState(tab) ? following() : undefined;
    const own = wrappersOf(page, tab).at(tab.role === "tab" ? 0 : -1)!;
    const names = [...spellings(page, tab), ...partsOfText(page, tab.from, tab.to)];
    return [withTabs ? ringOf(own) : [], panel ?? []].flat().map((ring) => ({ names, weak: false, rings: [ring] }));
  });
}

/** Returns the words that a box starts with, if they have no element of their own and stand apart from the rest. */
function leadOf(page: Scan, box: Box): string {
  const first = page.pieces.slice(box.from, box.from + 8).find((piece) => piece.node && piece.shown);
  return first?.box === box && first.index <= box.end ? (partsOfText(page, box.from, box.to)[0] ?? "") : "";
}

function spellings(page: Scan, box: Box): string[] {
  return [
    ...new Set([
      wordsOf(page, box),
      textBesideControls(page, box),
      leadOf(page, box),
      box.role === "heading" ? textBesideButtons(page, box) : "",
      // A line may start with its own label, as "Tags: red, blue" does.
      /^([^:]{1,60}): /.exec(bareText(page, box) + " ")?.[1] ?? "",
      // A title may end in a count, as "Comments (3)" does.
      wordsOf(page, box).replace(/ \(\d+\)$/, ""),
      ...namesOf(page, box).map((name) => name.text),
    ]),
  ].filter(Boolean);
}

/** Whether the box is only some words of a sentence that runs on around it. */
export function isMidSentence(page: Scan, box: Box): boolean {
  for (let inner = box; inner.inline && inner.parent; inner = inner.parent) {
    if (isControl(inner.role) || inner.element.localName === "label") return false;
    if (hasWords(bareText(page, inner.parent))) return true;
  }
  return false;
}

/** Returns the whole names, labels and cells in which the searched words occur, each with its spellings. */
export function anchors(page: Scan, search: Search): [Box, string[]][] {
  const boxes = new Set(search.boxes().map((box) => around(box, (outer) => !isMidSentence(page, outer)) ?? box));
  for (const box of page.boxes) {
    if (
      box.visible &&
      ["aria-label", "placeholder", "title", "alt"].some((name) => search.fits(attribute(box.element, name)))
    )
      boxes.add(box);
  }
  return [...boxes].map((box) => [box, spellings(page, box)]);
}

/** Returns what a step may look beside: the anchors and, if none has just these words, the lists that show them. */
export function landmarks(page: Scan, search: Search): [Box, string[]][] {
  const named = anchors(page, search);
  if (named.some(([, names]) => names.some((name) => search.equals(name)))) return named;
  const lists = page.boxes.filter((box) => box.visible && box.role === "combobox");
  const choices = lists.map((list): [Box, string[]] => [list, fieldValues(page, list).slice(0, 1)]);
  return [...named, ...choices.filter(([, [choice]]) => search.equals(choice ?? ""))];
}

export function rolesAround(page: Scan, anchor: Box): string[] {
  return wrappersOf(page, anchor)
    .map((box) => box.role)
    .filter(Boolean);
}

function ringOf(box: Box, holes: Box[] = []): Ring {
  return { start: box.index, end: box.end, holes: holes.map((hole) => [hole.index, hole.end]) };
}

export function ringUnder(page: Scan, heading: Box): Ring {
  const holdsMore = (box: Box): boolean =>
    (BOUNDS_A_SECTION.test(box.role) && box.role !== "cell") ||
    ((box.role === "cell" || CARD.test(attribute(box.element, "class"))) &&
      holdsMoreThan(page, box, heading) &&
      !linesOf(page, box.from, heading.from).length);
  const bound = around(heading.parent, holdsMore) ?? page.boxes[0];
  const rank = headingRank(heading.element);
  const ends = (box: Box): boolean =>
    (box.role === "heading" && headingRank(box.element) <= rank) || (box.role === "contentinfo" && !bound.parent);
  const next = page.boxes.find((box) => box.index > heading.end && box.index <= bound.end && box.visible && ends(box));
  // Whatever is above the next heading inside that heading's own card belongs to that card, not to this section.
  const card = next && around(next, (outer) => !outer.parent || outer.parent.index < heading.index);
  return { start: heading.index, end: card ? card.index - 1 : bound.end, holes: [] };
}

/** Returns the panel that `title` is the title of, for panels whose title is plain text rather than a heading. */
function panelTitledBy(page: Scan, title: Box): Box | undefined {
  if (
    around(
      title,
      (outer) =>
        isControl(outer.role) || /^(heading|row|listitem)$/.test(outer.role) || outer.element.localName === "label",
    )
  )
    return;
  const panel = around(title, (outer) => holdsMoreThan(page, outer, title));
  return panel && !isWholePage(page, panel) && !linesOf(page, panel.from, title.from).length ? panel : undefined;
}

export function holdsMoreThan(page: Scan, box: Box, anchor: Box): boolean {
  return (
    !!firstInside(box, (inner) => !contains(inner, anchor) && inner.visible && isControl(inner.role)) ||
    shownText(page, box) !== shownText(page, anchor)
  );
}

export function isWholePage(page: Scan, box: Box): boolean {
  const known = (page.wholePages ??= new Map());
  if (!known.has(box)) known.set(box, holdsThePage(page, box));
  return known.get(box);
}

function holdsThePage(page: Scan, box: Box): boolean {
  if (!box.parent?.parent || box.role === "main") return true;
  const isPageTitle = (inner: Box): boolean => inner.element.localName === "h1";
  if (firstInside(box, (inner) => inner.role === "main")) return true;
  return (
    !!firstInside(box, isPageTitle) &&
    box.role !== "banner" &&
    box.rect.height > 200 &&
    shownText(page, box) === shownText(page, page.boxes[0])
  );
}

function sharesClass(one: Box, other: Box): boolean {
  return [...one.element.classList].some((name) => other.element.classList.contains(name));
}

const isListed = (box: Box): boolean => /^(row|listitem|treeitem)$/.test(box.role);

/** Returns the other rows of the list that `item` is in. */
function rivalsOf(page: Scan, item: Box, anchor: Box): Box[] {
  return item.parent?.children.filter(rivalTest(page, item, anchor)) ?? [];
}

function hasRival(page: Scan, item: Box, anchor: Box): boolean {
  return !!item.parent?.children.some(rivalTest(page, item, anchor));
}

/** Returns a test for the siblings that hold their own words as `item` holds `anchor`. */
function rivalTest(page: Scan, item: Box, anchor: Box): (other: Box) => boolean {
  const tag = item.element.localName;
  const isSibling = (other: Box): boolean => other !== item && other.visible && other.element.localName === tag;
  // In a strip such as a pager, the arrows beside the words are next to them, and are no rows of their own.
  const isArrow = (other: Box): boolean =>
    other.rect.height <= 60 && Math.abs(other.rect.top - item.rect.top) < 4 && !hasWords(wordsOf(page, other));
  if (item.role === "listitem") return (other) => isSibling(other) && !isArrow(other);
  if (isListed(item) || item.role === "article" || tag === "tbody") return isSibling;
  if (/cell|header/.test(item.role) || (isControl(item.role) && item.role !== "clickable")) return () => false;
  const path: Box[] = [];
  for (let box = anchor; box !== item && box.parent; box = box.parent) path.unshift(box);
  const firstClass = (box: Box): string => attribute(box.element, "class").split(" ")[0];
  const isTitle = !!around(
    anchor,
    (box) => box.index > item.index && (box.role === "heading" || /^(label|legend|dt)$/.test(box.element.localName)),
  );
  const counterpart = (box: Box, depth: number, strict: boolean): boolean => {
    if (depth === path.length)
      return hasWords(depth ? (isControl(anchor.role) ? wordsOf : textBesideControls)(page, box) : bareText(page, box));
    const fits = (child: Box): boolean =>
      child.element.localName === path[depth].element.localName &&
      (!strict || firstClass(child) === firstClass(path[depth]));
    return box.children.some((child) => fits(child) && counterpart(child, depth + 1, strict));
  };
  let isWhole: boolean | undefined;
  return (other) => {
    if (!isSibling(other)) return false;
    if (isTitle) return counterpart(other, 0, false);
    const stacked = other.rect.top >= item.rect.bottom - 1 || other.rect.bottom <= item.rect.top + 1;
    isWhole ??= holdsMoreThan(page, item, anchor);
    const alike = sharesClass(item, other) ? stacked || isWhole : stacked && !firstClass(item) && !firstClass(other);
    // Cards may differ inside: one is sold out, or has its name as a link.
    const leadsWithWords = hasLetters(
      linesOf(page, other.from, firstInside(other, (inner) => inner.role === "button")?.from ?? other.from).join(""),
    );
    if (alike && isWhole && leadsWithWords) return true;
    // A bare line of text is a rival only if it has something of its own, such as a button, that could be mistaken.
    return alike && counterpart(other, 0, true) && (path.length > 0 || other.children.length > 0);
  };
}

/** Returns the other rows of every list that the words are in. */
export function rivalRowsOf(page: Scan, anchor: Box): Box[] {
  const rivals: Box[] = [];
  for (let box: Box | undefined = anchor; box && !isWholePage(page, box); box = box.parent)
    if (holdsMoreThan(page, box, anchor) && !isHeaderRow(box)) rivals.push(...rivalsOf(page, box, anchor));
  return rivals;
}

function ringsAround(page: Scan, anchor: Box): Ring[] {
  const rings: Ring[] = [];
  const holes: Box[] = [];
  for (let box: Box | undefined = anchor; box && !isWholePage(page, box); box = box.parent) {
    rings.push(ringOf(box, holes));
    if (partsOfRow(page, box).length > 1) return [...rings, ringOfRow(page, box)];
    const rivals = rivalsOf(page, box, anchor);
    // Stop at a row of a list, since nothing outside the row counts as next to the words in it.
    if (rivals.length && (box.role === "row" || box.role === "article")) break;
    holes.push(...rivals);
  }
  return rings;
}

/**
 * Returns the row that a box is in. A row is known by its markup, by having siblings like it, or by looking like one.
 */
export function rowOf(page: Scan, anchor: Box): Box | undefined {
  const listed = around(anchor, isListed);
  if (listed) return listed;
  const isRich = (box: Box): boolean =>
    box === anchor ? box.children.length > 0 && hasWords(bareText(page, box)) : holdsMoreThan(page, box, anchor);
  const candidates: Box[] = [];
  // Words may be wrapped many times over, so only the boxes that add something to them are counted.
  for (let box: Box | undefined = anchor, levels = 0; box && !isWholePage(page, box) && levels < 5; box = box.parent) {
    candidates.push(box);
    if (holdsMoreThan(page, box, anchor)) levels++;
  }
  const isNamedRow = (box: Box): boolean =>
    box.role === "article" || /(^|[\s_-])(row|item|card|line|entry)(\s|$)/.test(attribute(box.element, "class"));
  const isOneLine = (box: Box): boolean =>
    box.rect.height <= Math.max(60, 2 * anchor.rect.height) &&
    box.children.every((child) => !child.visible || child.rect.top < anchor.rect.bottom);
  return (
    candidates.find((box) => isRich(box) && hasRival(page, box, anchor) && !isCell(page, box)) ??
    candidates.find((box) => isRich(box) && (isOneLine(box) || (isNamedRow(box) && !firstInside(box, isListed)))) ??
    candidates.find((box) => hasRival(page, box, anchor))
  );
}

/** Whether a box is one of the cells of a low, wide row. Cards side by side have one width, and cells do not. */
function isCell(page: Scan, { parent, rect }: Box): boolean {
  if (!parent || parent.rect.height > 100 || !/grid|table-row/.test(parent.style.display)) return false;
  const cells = parent.children.filter((other) => other.visible && wordsOf(page, other));
  const isBeside = (other: Box): boolean => other.rect.top < rect.bottom && rect.top < other.rect.bottom;
  const differs = (other: Box): boolean => Math.abs(other.rect.width - rect.width) > 2;
  return cells.every(isBeside) && cells.some(differs);
}

function ringOfRow(page: Scan, row: Box): Ring {
  const parts = partsOfRow(page, row);
  const between = parts.slice(1).map((part, at): [number, number] => [parts[at].end + 1, part.index - 1]);
  if (between.length) return { start: parts[0].index, end: parts[parts.length - 1].end, holes: between };
  return ringOf(
    row,
    isListed(row)
      ? allInside(
          row,
          (inner) => inner.role === row.role && hasWords(inner.element.textContent ?? "") && !isActionList(inner),
        )
      : [],
  );
}

/** Whether a list item holds one control and nothing else. Such an item is a row's button, not a row of its own. */
function isActionList(item: Box): boolean {
  const controls = allInside(item, (inner) => isControl(inner.role));
  return controls.length === 1 && controls[0].element.textContent?.trim() === item.element.textContent?.trim();
}

function namedRows(page: Scan, search: Search): Found[] {
  return anchors(page, search).flatMap(([anchor, names]) => {
    const row = rowOf(page, anchor);
    // A row's first words name it more strongly than its others, so "Alice" means Alice's own row and not that of
    // someone whom she manages.
    const isFirstPart = row && partsOfRow(page, row).every((part) => part.rect.left >= row.rect.left);
    const isTitle = row && isFirstPart && !hasLetters(linesOf(page, row.from, anchor.from).join(""));
    return row
      ? [
          {
            names,
            weak: !isTitle || (!isListed(row) && !hasRival(page, row, anchor)),
            rings: [ringOfRow(page, row)],
          },
        ]
      : [];
  });
}

function everyRow(page: Scan): Box[] {
  const rows = page.boxes.filter(
    (box) => box.visible && box.role === "row" && !isHeaderRow(box) && !isLaterPart(page, box),
  );
  return rows.length
    ? rows
    : page.boxes.filter(
        (box) =>
          box.visible &&
          (box.role === "listitem" || (box.role === "button" && box.parent?.role === "list")) &&
          !around(box, (outer) => outer.role === "navigation"),
      );
}
