// The areas of the scopes `below`, `above`, `left of` and `right of`, which go by where things are drawn.
import { holdsMoreThan, isWholePage, landmarks, ringUnder, rivalRowsOf, rolesAround } from "./areas";
import { extentOf } from "./order";
import type { Area, Observation, Ring } from "./protocol";
import { isControl } from "./roles";
import { around, contains, rectOfText, type Scan } from "./scan";
import { linesOf, Search } from "./text";

/** Neighbours may overlap by this many pixels. Distances that differ by less count as the same. */
const SLACK = 4;
/** Each container between the words and an element counts for more than any distance inside one. */
const PER_CONTAINER = 100_000;

export function isSide(kind: string): boolean {
  return /^(below|above|left_of|right_of)$/.test(kind);
}

/** Returns an area for each place where the words stand. Its rings are those of the found nodes that lie on that side. */
export function sideAreas(
  page: Scan,
  kind: string,
  words: string,
  found: Observation,
  seeksAbsence: boolean,
): Omit<Area, "scope">[] {
  const passages = [...(found.passages ?? []), ...(found.near_misses ?? [])];
  const indexes = new Set([
    ...[...(found.elements ?? []), ...(found.columns ?? [])].map(({ at }) => at[0]),
    ...passages.flatMap(({ pieces, wholes }) => [...pieces, ...wholes].map(([index]) => index)),
  ]);
  const nodes = [
    ...page.boxes
      .filter((box) => indexes.has(box.index))
      .map((box) => ({ index: box.index, box, rect: extentOf(box) })),
    ...page.pieces.flatMap(({ index, box, node }) =>
      node && indexes.has(index) ? { index, box, rect: rectOfText(node) } : [],
    ),
  ];
  const search = new Search(page, words);
  return landmarks(page, search).map(([anchor, names]) => {
    const pieces = search
      .pieces()
      .filter((piece) => piece.node && anchor.index <= piece.index && piece.index <= anchor.end);
    const own = pieces.length ? rectOfText(pieces[0].node!) : anchor.rect;
    const holder =
      around(anchor, (outer) => isWholePage(page, outer) || (!outer.inline && holdsMoreThan(page, outer, anchor))) ??
      anchor;
    const section = anchor.role === "heading" ? ringUnder(page, anchor) : undefined;
    const rivals = rivalRowsOf(page, anchor);
    const rings = nodes.flatMap(({ index, box, rect }): Ring | [] => {
      const pixels = distanceTo(rect, kind, own, anchor.rect, holder.rect);
      // The space between two words belongs to their container, which must not cut a phrase in two.
      if (pixels === undefined)
        return found.passages && index === box.index && contains(box, anchor) && box !== anchor
          ? { start: index, end: index, holes: [], gap: PER_CONTAINER * 1000 }
          : [];
      let containers = 0;
      for (let outer = anchor; outer.parent && !contains(outer, box); outer = outer.parent) containers++;
      const isPastSection = !!section && kind === "below" && index > section.end;
      const rival = rivals.find((other) => contains(other, box));
      // Another row's first words, or the next heading, are what lies below. The rest of that row is not.
      const isLead = rival
        ? !linesOf(page, rival.from, box.from).length && !isControl(box.role)
        : box.role === "heading";
      const foreign = (isPastSection || !!rival) && !isLead;
      if (foreign && found.passages?.length && !seeksAbsence) return [];
      return {
        start: index,
        end: index,
        holes: [],
        gap: containers * PER_CONTAINER + Math.round(pixels / SLACK),
        foreign,
      };
    });
    return { names, weak: false, roles: rolesAround(page, anchor), rings };
  });
}

/**
 * Returns how far a rectangle is from the words, or `undefined` if it is not on that side of them. Above and below reach
 * as far sideways as the `holder` of the words does, and to be off to one side counts for much.
 */
function distanceTo(rect: DOMRect, kind: string, words: DOMRect, box: DOMRect, holder: DOMRect): number | undefined {
  const isUpright = kind === "below" || kind === "above";
  const along = {
    below: rect.top - words.bottom,
    above: words.top - rect.bottom,
    left_of: words.left - rect.right,
    right_of: rect.left - words.right,
  }[kind]!;
  const isInLine = isUpright
    ? rect.left < holder.right && holder.left < rect.right
    : rect.top < box.bottom + SLACK && box.top - SLACK < rect.bottom;
  const aside = isUpright
    ? Math.max(0, rect.left - box.right, box.left - rect.right)
    : Math.max(0, rect.top - words.bottom, words.top - rect.bottom);
  return along >= -SLACK && isInLine ? Math.max(0, along) + 10 * aside : undefined;
}
