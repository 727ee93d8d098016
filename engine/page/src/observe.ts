// Answers a query about this document. The answer lists the document's frames, so that the engine can ask each of them.

import { areasOf } from "./areas";
import { mayRedirect, state } from "./quiescence";
import { now } from "./change";
import { takeCopied } from "./clipboard";
import { blockedTest, describe, hintsOf } from "./describe";
import { handleOf } from "./handles";
import { findPossibleHosts } from "./hosts";
import { lostFields } from "./keys";
import { labelsOf, namesOf } from "./names";
import { orderOf, spotOf } from "./order";
import type { Area, Described, FrameReport, Label, Observation, Query, Quiescence } from "./protocol";
import { isControl } from "./roles";
import { isHeaderRow, isLaterPart } from "./rows";
import { around, type Box, observedScan, type Scan } from "./scan";
import { signalsOf, surroundingsOf } from "./signals";
import { hasChanged } from "./snapshot";
import { hasListsToSweep } from "./sweep";
import { hasLetters, linesOf, Search, wordsOf } from "./text";
import { attribute } from "./tree";
import { columns, labelledValues } from "./values";
import { progress } from "./work";

const MOST_RESULTS = 5000;

/** Answers several queries from one scan, so that they all see the page at the same moment. */
export function observe(queries: Query[], quiescence: Quiescence, timeout: number): FrameReport {
  const page = observedScan(queries.some((query) => query.look === "text" && query.words));
  const frames = page.boxes.filter((box) => box.role === "frame" && box.visible);
  const observations = queries.map((query) => answer(page, query));
  // Only the first query is the step's own, so only its lack of matches counts.
  const findsTooLittle = (query: Query, at: number): boolean =>
    query.whole_page || (at === 0 && observations[0].passages?.length === 0);
  return {
    observations,
    frames: frames.map((box) => [handleOf(box.element), box.index]),
    work: state(quiescence, timeout),
    quiet_ms: now() - progress.workEndedAt,
    changed: hasChanged(),
    has_lists: queries.some((query) => query.whole_page && hasListsToSweep(page, query)),
    has_possible_hosts: queries.some(findsTooLittle) && findPossibleHosts(page),
    lost_fields: lostFields(),
    may_redirect: mayRedirect(),
    copied: takeCopied(),
  };
}

function answer(page: Scan, query: Query): Observation {
  const search = new Search(page, query.words, query.look === "text" && !!query.words);
  const byIndex = query.ordered ? new Map(page.boxes.map((box) => [box.index, box])) : undefined;
  const ordered = (area: Area): Area => {
    const box = byIndex?.get(area.rings[0]?.start);
    return box ? { ...area, order: orderOf(page, box) } : area;
  };
  const observation: Observation = {
    url: address(),
    origin,
    title: document.title,
    language: document.documentElement?.lang ?? "",
    blank:
      !page.pieces.some((piece) => piece.shown && piece.text.trim()) &&
      !page.boxes.some((box) => box.visible && isControl(box.role)),
    areas: query.scopes.flatMap(([kind, words], scope) =>
      areasOf(page, kind, words).map((area) => ordered({ ...area, scope })),
    ),
  };
  observation.near_misses = query.near_misses.flatMap((words) => search.passages(words));
  if (query.look === "text") {
    observation.passages = search.passages();
    if (query.css !== null && isSelector(query.css))
      observation.elements = elements(page, { ...query, words: "" }, search);
  } else if (query.look === "columns") observation.columns = columns(page, search);
  else if (query.css !== null && !isSelector(query.css)) observation.invalid_selector = true;
  else if (query.look !== "page") observation.elements = elements(page, query, search);
  if (query.look === "elements" && query.css === null) addContainers(page, query, observation.elements ?? []);
  if (query.look === "values" && !query.roles.length) observation.elements?.push(...labelledValues(page, search));
  for (const element of byIndex ? (observation.elements ?? []) : [])
    element.order = orderOf(page, byIndex!.get(element.at[0])!);
  for (const results of [observation.passages, observation.elements]) {
    if (results?.splice(MOST_RESULTS).length) observation.partial = true;
  }
  return observation;
}

/**
 * Returns the document's address. `location` is not enough, since on Firefox's own error page it still gives the
 * address that failed.
 */
export function address(): string {
  return document.documentURI.startsWith("about:") ? document.documentURI : location.href;
}

function isSelector(css: string): boolean {
  try {
    document.createElement("p").matches(css);
    return true;
  } catch {
    return false;
  }
}

function elements(page: Scan, query: Query, search: Search): Described[] {
  const plain = new Set(
    query.roles.length || query.css !== null ? [] : search.boxes().filter((box) => standsAlone(page, box)),
  );
  const isCandidate = (box: Box): boolean => {
    const { element, role } = box;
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
    box.visible ||
    (query.files && box.role === "file") ||
    (/^(checkbox|radio|switch|file)$/.test(box.role) &&
      labelsOf(box.element).some((label) => page.byElement.get(label)?.visible));
  const isBlocked = blockedTest(page);
  return page.boxes.flatMap((box) => {
    if (!isCandidate(box) || !isReachable(box)) return [];
    if (isBareIcon(box)) box.role = "img";
    // Text inside a control counts by itself only where `standsAlone` says so.
    const names = namesOf(page, box).filter(
      (name) => box.role || name.source !== "text" || plain.has(box) || query.css !== null,
    );
    const hints = query.hints ? hintsOf(box) : undefined;
    if (query.words && !names.some((name) => search.fits(name.text)) && !(hints && search.fits(hints))) return [];
    return {
      ...describe(page, box, names),
      hints,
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
function addContainers(page: Scan, query: Query, found: Described[]): void {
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

function isBareIcon({ role, glyph, element }: Box): boolean {
  return !role && (glyph || (!element.firstChild && /icon|\b(fa|bi|mdi)\b/.test(attribute(element, "class"))));
}

/**
 * Whether a box's text counts by itself. It does not if it is only some of a control's words, as "save" is in "Don't
 * save".
 */
function standsAlone(page: Scan, box: Box): boolean {
  const control = around(box.parent, (outer) => isControl(outer.role) || outer.element.localName === "label");
  if (!control) return true;
  const own = wordsOf(page, box);
  return linesOf(page, control.from, control.to).some(
    (line) => line.includes(own) && !hasLetters(line.replace(own, "")),
  );
}
