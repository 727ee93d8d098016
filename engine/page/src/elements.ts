// Finds the elements that a query may mean, with every name by which its words could know each.
import { areasOf } from "./areas";
import { isFormCopy } from "./chips";
import { blockedTest, describe, fieldValues, hintsOf, isSecret, pictureOf, valuesOfList } from "./describe";
import { floats, isChipSet, isDrawnList, isIcon, resembles } from "./looks";
import { labelByLayout, nearbyLabel } from "./labels";
import { namesOf, titleOf } from "./names";
import { optionsOf } from "./options";
import { extentOf, spotOf } from "./order";
import type { Described, Label, Query } from "./protocol";
import { FILLED, isControl, PRESSED, TOGGLED } from "./roles";
import { isHeaderRow, isLaterPart } from "./rows";
import { colourOf } from "./paint";
import { allInside, around, type Box, type Scan } from "./scan";
import { signalsOf, surroundingsOf, TEST_IDS } from "./signals";
import { hasLetters, linesOf, partsOfText, type Search, textBesideControls, wordsOf } from "./text";
import { attribute, labelsOf, referenced } from "./tree";
import { endOfOwnText, isField, standInFor } from "./widget";

export function isSelector(css: string): boolean {
  try {
    document.createElement("p").matches(css);
    return true;
  } catch {
    return false;
  }
}

export function elements(page: Scan, query: Query, search: Search): Described[] {
  const plain = new Set(
    query.roles.length || query.css !== null ? [] : search.boxes().filter((box) => standsAlone(page, box)),
  );
  const [kind] = query.roles;
  const nearWords = new Set(search.boxes().flatMap(ancestry));
  const isLookalike = (box: Box): boolean => {
    if (query.look === "inventory" || query.css !== null || query.roles.includes(box.role)) return false;
    if (isSelected(box, query)) return !!kind;
    if (!kind)
      return query.fields && !FILLED.has(box.role) && box.visible && (isDrawnList(box) || isChipSet(page, box));
    return (
      (!query.words || isControl(box.role) || nearWords.has(box) || box.element.hasAttribute("aria-label")) &&
      resembles(page, box, kind)
    );
  };
  const isCandidate = (box: Box): boolean => {
    const { element, role } = box;
    if (isSelected(box, query)) return true;
    if (query.css !== null) return element.matches(query.css);
    if (query.look === "inventory") return isControl(role) || role === "heading";
    if (query.roles.length)
      return (
        (query.roles.includes(role) && !isHeaderRow(box) && !isLaterPart(page, box)) ||
        (query.roles.includes("img") && isBareIcon(box))
      );
    const isNamed =
      element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") || element.hasAttribute("title");
    return (
      isControl(role) || plain.has(box) || isNamed || /^(img|status|progressbar|meter|group|radiogroup)$/.test(role)
    );
  };
  const isReachable = (box: Box): boolean =>
    (box.visible && !isFormCopy(box)) ||
    (isField(box) && !!page.byElement.get(standInFor(box.element)!)?.visible) ||
    (query.files && box.role === "file") ||
    (/^(checkbox|radio|switch|file)$/.test(box.role) &&
      labelsOf(box.element).some((label) => page.byElement.get(label)?.visible));
  const isBlocked = blockedTest(page);
  const sought = new Set(search.pieces());
  return page.boxes.flatMap((box) => {
    const lookalike = isLookalike(box);
    if (
      !(lookalike || isCandidate(box)) ||
      !isReachable(box) ||
      (kind !== "listbox" && query.css === null && isPopupOfAField(page, box))
    )
      return [];
    if (isBareIcon(box)) box.role = "img";
    // Text inside a control counts by itself only where `standsAlone` says so.
    const names = namesOf(page, box).filter(
      (name) => box.role || name.source !== "text" || plain.has(box) || lookalike || query.css !== null,
    );
    // A container may be all that its words are in, as a button that calls itself a menu is.
    if (
      plain.has(box) &&
      !isControl(box.role) &&
      query.look === "elements" &&
      !names.some((name) => name.source === "text")
    )
      names.push({ source: "text", text: wordsOf(page, box) });
    const isUnlabelled = isField(box) && !names.some(({ source }) => source === "text" || source === "label");
    if (query.words && isUnlabelled) names.push(...named("part", [labelByLayout(page, box, sought)]));
    if (query.words) names.push(...lesserNames(page, box, query, lookalike, nearWords.has(box)));
    const hints = query.hints ? hintsOf(box) : undefined;
    if (query.words && !names.some((name) => search.fits(name.text)) && !(hints && search.fits(hints))) return [];
    return {
      ...describe(page, box, names),
      ...(lookalike && !FILLED.has(box.role) && (!kind || FILLED.has(kind)) ? { values: valuesOfList(page, box) } : {}),
      lookalike: lookalike || isUnlit(page, box),
      edges: query.placed ? edgesOf(box) : undefined,
      attribute: query.attribute === null ? undefined : (box.element.getAttribute(query.attribute) ?? undefined),
      held: query.whole_page && !isControl(box.role) && query.roles.length ? valuesInside(page, box) : undefined,
      hints,
      picture: query.hints && !FILLED.has(box.role) ? pictureOf(page, box) : undefined,
      blocked: isBlocked(box),
      spot: query.whole_page ? spotOf(box) : undefined,
      surroundings: query.surroundings ? surroundingsOf(page, box) : undefined,
      signals: query.signals || (query.look === "inventory" && !names.length) ? signalsOf(page, box) : undefined,
      options:
        query.look === "inventory"
          ? [...(box.element instanceof HTMLSelectElement ? box.element.options : [])]
              .slice(0, 50)
              .map((option) => option.label)
          : undefined,
    };
  });
}

function valuesInside(page: Scan, box: Box): string[] {
  const fields = allInside(box, (inner) => inner.visible && FILLED.has(inner.role) && !isSecret(inner.element));
  return fields.flatMap((field) => fieldValues(page, field).slice(0, 1));
}

/** Whether all that is drawn of a checkbox is a picture that has no colour until it is hovered, such as a row's pin. */
function isUnlit(page: Scan, box: Box): boolean {
  if (box.visible || !TOGGLED.has(box.role)) return false;
  const labels = labelsOf(box.element).flatMap((label) => page.byElement.get(label) ?? []);
  const pictures = labels.flatMap((label) =>
    allInside(label, (part) => part.glyph || part.element.localName === "svg"),
  );
  return pictures.length > 0 && pictures.every(({ style }) => colourOf(style.color)[3] === 0);
}

/** Returns the options that one list is showing. */
export function listedOptions(page: Scan, list: number, search: Search): Described[] {
  return optionsOf(page, list).flatMap((box) => {
    const parts = partsOfText(page, box.from, endOfOwnText(box));
    const names: Label[] = [
      ...namesOf(page, box),
      { source: "text", text: wordsOf(page, box) },
      // What follows an option's first words describes it, and may be another option's name.
      ...parts
        .filter(hasLetters)
        .slice(0, 1)
        .map((text): Label => ({ source: "part", text })),
    ];
    if (!names.some((name) => search.fits(name.text))) return [];
    const text = parts.join("\n") || (names[0]?.text ?? "");
    return {
      ...describe(
        page,
        box,
        names.filter((name) => name.text),
      ),
      role: "option",
      text,
      edges: edgesOf(box),
    };
  });
}

/** Whether a box is the open list of a dropdown. It has the dropdown's label, but is not a second field. */
function isPopupOfAField(page: Scan, list: Box): boolean {
  if (list.role !== "listbox" || list.element.localName === "select") return false;
  const [label] = referenced(list.element, "aria-labelledby");
  const owns = ({ element, visible, role }: Box): boolean =>
    (visible || role === "combobox") &&
    element !== list.element &&
    (role === "combobox" || element.hasAttribute("aria-haspopup")) &&
    (attribute(element, "aria-expanded") === "true" || referenced(element, "aria-labelledby").includes(label));
  return !!around(list, floats) && page.boxes.some(owns);
}

function edgesOf(box: Box): [number, number, number, number] {
  const { left, top, right, bottom } = extentOf(box);
  return [Math.round(left), Math.round(top), Math.round(right), Math.round(bottom)];
}

function ancestry(box: Box | undefined): Box[] {
  const boxes = [];
  for (; box && boxes.length < 12; box = box.parent) boxes.push(box);
  return boxes;
}

/** Whether the query's words are the element's test id, a field's `name` or `id`, or a selector that matches it. */
function isSelected({ element, role }: Box, { markup, words }: Query): boolean {
  if (!markup) return false;
  const names = FILLED.has(role) || TOGGLED.has(role) ? [...TEST_IDS, "name", "id"] : TEST_IDS;
  return (
    names.some((name) => attribute(element, name) === words) ||
    (/[#.[]/.test(words) && isSelector(words) && element.matches(words))
  );
}

function named(source: Label["source"], texts: string[]): Label[] {
  return texts.filter(Boolean).map((text) => ({ source, text }));
}

/** Returns the names that count only if no element has the step's words as a name of its own. */
function lesserNames(page: Scan, box: Box, query: Query, isLookalike: boolean, holdsWords: boolean): Label[] {
  const { role } = box;
  const wantsAList = query.roles.includes("combobox") || (query.fields && query.look !== "values");
  const isList = role === "combobox" || (isLookalike && (isDrawnList(box) || isChipSet(page, box)));
  // A whole application may be one clickable box, so its pieces name it only if the step gives it a kind.
  const hasParts =
    isLookalike ||
    (role === "clickable"
      ? query.roles.length > 0
      : PRESSED.has(role) ||
        TOGGLED.has(role) ||
        /^(alert|status|heading|columnheader|article|listitem|dialog)$/.test(role));
  return [
    ...named("markup", isSelected(box, query) ? [query.words] : []),
    ...named(
      "part",
      holdsWords && hasParts
        ? partsOfText(page, box.from, endOfOwnText(box)).slice(0, role === "dialog" ? 1 : undefined)
        : [],
    ),
    ...named(
      "part",
      isList && wantsAList ? (FILLED.has(role) ? fieldValues : valuesOfList)(page, box).slice(0, 1) : [],
    ),
    ...named(
      "near",
      (isList && !FILLED.has(role)) || (role === "button" && wantsAList && box.element.hasAttribute("aria-haspopup"))
        ? [nearbyLabel(page, box)]
        : [],
    ),
    ...named(
      "near",
      isLookalike && holdsWords && !isControl(role) ? [titleOf(page, box), textBesideControls(page, box)] : [],
    ),
  ];
}

const SCOPE_OF_ROLE: Record<string, string> = {
  row: "row",
  listitem: "row",
  dialog: "dialog",
  region: "section",
  form: "form",
  table: "table",
};

/**
 * Adds the containers that a scope could name to the found elements. Whatever can be named as a scope can also be seen,
 * and so must not pass for absent.
 */
export function addContainers(page: Scan, query: Query, found: Described[]): void {
  const [role] = query.roles;
  for (const { names, rings } of SCOPE_OF_ROLE[role] && (query.words || role === "dialog")
    ? areasOf(page, SCOPE_OF_ROLE[role], query.words)
    : []) {
    const box = page.boxes.find((box) => box.index === rings[0].start);
    const labels = names.map((text): Label => ({ source: "near", text }));
    const known = found.find((other) => other.at[0] === box?.index);
    if (known) known.names.push(...labels);
    else if (box) found.push({ ...describe(page, box, labels), role });
  }
  found.sort((a, b) => a.at[0] - b.at[0]);
}

function isBareIcon(box: Box): boolean {
  const { role, glyph, element } = box;
  if (role || glyph || element.firstChild) return !role && glyph;
  return (
    /icon|\b(fa|bi|mdi)\b/.test(attribute(element, "class")) ||
    (/button|btn/.test(attribute(element, "class") + attribute(element, "part")) && isIcon(box))
  );
}

/**
 * Whether a box's text counts by itself. It does not if it is only some of a control's words, as "save" is in "Don't
 * save".
 */
function standsAlone(page: Scan, box: Box): boolean {
  const control = around(box.parent, (outer) => isControl(outer.role) || outer.element.localName === "label");
  if (!control) return true;
  const own = wordsOf(page, box);
  const line = around(box, (outer) => outer === control || wordsOf(page, outer) !== own)!;
  return (
    linesOf(page, control.from, control.to).some((text) => text.includes(own) && !hasLetters(text.replace(own, ""))) ||
    partsOfText(page, (line.parent && line !== control ? line.parent : line).from, line.to).includes(own)
  );
}
