// Answers a query about this document. The answer lists the document's frames, so that the engine can ask each of them.

import { areasOf } from "./areas";
import { mayRedirect, state } from "./quiescence";
import { now } from "./clock";
import { takeCopied } from "./clipboard";
import { addContainers, elements, isSelector, listedOptions } from "./elements";
import { handleOf } from "./handles";
import { hiddenNamesakes } from "./hidden";
import { findPossibleHosts } from "./hosts";
import { lostFields } from "./keys";
import { orderOf } from "./order";
import type { Area, FrameReport, Observation, Query, Quiescence } from "./protocol";
import { prunerFor } from "./pruning";
import { isControl } from "./roles";
import { observedScan, type Scan } from "./scan";
import { isSide, sideAreas } from "./sides";
import { hasChanged } from "./snapshot";
import { hasListsToSweep } from "./sweep";
import { Search } from "./text";
import { columns, labelledValues } from "./values";
import { progress } from "./work";

const MOST_RESULTS = 5000;

/** A person would scroll to a lazy frame, and until it has loaded nothing can be said about what the page lacks. */
function loadIfLazy(frame: HTMLIFrameElement): void {
  if (!frame.matches("[loading=lazy i]")) return;
  const isEmpty = /^http/.test(frame.src) && frame.contentDocument?.URL === "about:blank";
  frame.loading = "eager";
  // Chromedriver never answers in a frame whose load was put off, so the element is given a new one.
  if (isEmpty) frame.parentNode?.insertBefore(frame, frame.nextSibling);
}

/** Answers several queries from one scan, so that they all see the page at the same moment. */
export function observe(queries: Query[], quiescence: Quiescence, timeout: number): FrameReport {
  const page = observedScan(
    queries.some((query) => query.look === "text" && query.words),
    prunerFor(queries),
  );
  const frames = page.boxes.filter((box) => box.role === "frame" && box.visible);
  frames.forEach(({ element }) => loadIfLazy(element as HTMLIFrameElement));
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
      areasOf(page, kind, words, query.look === "elements" && !query.whole_page).map((area) =>
        ordered({ ...area, scope }),
      ),
    ),
  };
  observation.near_misses = query.near_misses.flatMap((words) => search.passages(words));
  observation.others = query.others.map((other) => answer(page, other));
  if (query.hidden) return { ...observation, elements: hiddenNamesakes(page, search) };
  if (query.list !== null) observation.elements = listedOptions(page, query.list, search);
  else if (query.look === "text") {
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
  query.scopes.forEach(([kind, words], scope) => {
    if (isSide(kind))
      observation.areas!.push(
        ...sideAreas(page, kind, words, observation, query.whole_page).map((area) => ({ ...area, scope })),
      );
  });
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
