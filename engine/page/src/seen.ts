// Decides whether a person could see what a check is about to pass on. A scan is too coarse to tell, so this examines
// what is painted at several points.

import { coveredBy, throughFrame } from "./aim";
import { blended, throughFilter } from "./effects";
import type { Pseudo } from "./generated";
import { elementOf } from "./handles";
import { type Layer, layersAt, withAllHittable } from "./layers";
import {
  backgroundOf,
  canvasColour,
  CLEAR,
  type Colour,
  colourOf,
  distance,
  inkOf,
  leavesStencil,
  opacityOf,
  over,
  stencilOf,
} from "./paint";
import type { Point, Concealment, Exposure, ExaminedText } from "./protocol";
import { FILLED } from "./roles";
import { type Box, lastScan, type Piece, type Scan } from "./scan";
import { peek } from "./scrolling";
import { hasWords, Search } from "./text";
import { attribute, closest, holds, labelsOf, parentOf } from "./tree";
import { wereTyped } from "./typed";
import { contrastOf } from "./looks";
import { standInFor } from "./widget";

/** The least difference, out of 255, that something must make to a pixel to count as visible. */
const LEAST_CONTRAST = 10;
/** The least height of a line of text, in pixels. */
const LEAST_HEIGHT = 4;
const MOST_PIECES = 50;
/** The points to examine, as fractions of a line's length. The two ends come first, as they settle most cases. */
const ALONG_A_LINE = [0.08, 0.92, 0.22, 0.5, 0.78, 0.36, 0.64];
const ACROSS_A_BOX = [0.5, 0.15, 0.85];

type Finding = Exposure | Concealment;

interface Subject {
  element: Element;
  /** Returns the points to examine, at their current positions on the screen. */
  points: () => Point[];
  /** The colour that must stand out from what is under it, or `undefined` if the subject shows on any background. */
  ink: Colour | undefined;
  /** Whether the subject is a whole box, rather than the text directly in one. */
  isBox: boolean;
}

const isExposed = (finding: Finding): finding is Exposure => "points" in finding;

/** Examines the pieces of the last scan that have these indexes and hold a part of the words. */
export function examineText(indexes: number[], words: string): ExaminedText[] {
  const page = lastScan();
  const wanted = new Set(indexes);
  const pieces = new Search(page, words, true).pieces().filter((piece) => wanted.has(piece.index));
  return pieces.map((piece, at) => ({
    index: piece.index,
    finding: at < MOST_PIECES ? examinePiece(page, piece, words) : { concealed: "unexamined" },
  }));
}

/** Examines whether an element can be seen. If `words` are part of its text, it is those words that must show. */
export async function examineElement(handle: number, words: string): Promise<Finding> {
  const page = lastScan();
  const element = elementOf(handle);
  const box = element && page.byElement.get(element);
  if (!box) return { concealed: "clipped" };
  if (element instanceof HTMLImageElement && !(await hasLoaded(element))) return { concealed: "broken" };
  const own = page.pieces.slice(box.from, box.to).filter((piece) => piece.shown && hasWords(piece.text));
  // A field is examined as a box, since what it holds is its value and counts whoever typed it.
  if (FILLED.has(box.role) || !own.length) return probe(page, boxSubject(page, box));
  const named = new Search(page, words).pieces().filter((piece) => own.includes(piece));
  let finding: Finding = { concealed: "clipped" };
  for (const piece of (named.length ? named : own).slice(0, MOST_PIECES)) {
    finding = examinePiece(page, piece, named.length ? words : piece.text);
    if (isExposed(finding)) break;
  }
  return finding;
}

/** Whether text has the colour of what is behind it. Only text that its styles make suspect is examined closely. */
export function isInvisible(page: Scan, piece: Piece): boolean {
  if (!piece.node || contrastOf(piece.box) >= LEAST_CONTRAST) return false;
  const finding = examinePiece(page, piece, piece.text);
  return !isExposed(finding) && finding.concealed === "faint";
}

/** Checks that the points which show inside one of this document's frames also show through this document. */
export function examineThrough(handle: number, inner: Exposure): Finding {
  const frame = elementOf(handle);
  if (!frame) return { concealed: "clipped" };
  if (inner.scrolled && /^(no|off|noscroll)$/i.test(attribute(frame, "scrolling"))) return { concealed: "clipped" };
  const points = (): Point[] => inner.points.map((point) => throughFrame(frame, point));
  return probe(lastScan(), { element: frame, points, ink: inner.ink ?? undefined, isBox: false });
}

/** Whether an image has loaded. A lazy image is fetched now, and one that is still loading is examined again later. */
async function hasLoaded(image: HTMLImageElement): Promise<boolean> {
  if (!image.complete && image.loading === "lazy") image.loading = "eager";
  if (!image.complete) return false;
  // An SVG with no size of its own has no natural width, so decoding it shows whether it has loaded.
  return (
    image.naturalWidth > 0 ||
    image.decode().then(
      () => true,
      () => false,
    )
  );
}

function examinePiece(page: Scan, piece: Piece, words: string): Finding {
  const { box, node, drawn } = piece;
  const { element, style } = box;
  if (drawn === "canvas") return { concealed: "canvas" };
  if (wereTyped(words, element, !!piece.inRichText)) return { concealed: "typed" };
  if (drawn) return probe(page, generatedSubject(box, drawn, piece.text));
  if (!node || element.localName === "option") return probe(page, boxSubject(page, box));
  const range = rangeOf(node, words);
  const lines = (): DOMRect[] => [...range.getClientRects()].filter((line) => line.width > 0).slice(0, 4);
  const isDots = !/^(none|)$/.test(style.getPropertyValue("-webkit-text-security"));
  if (isDots || !lines().some((line) => line.height >= LEAST_HEIGHT)) return { concealed: "faint" };
  return probe(page, { element, points: () => lines().flatMap(pointsAlong), ink: inkOf(element, style), isBox: false });
}

function pointsAlong({ left, top, width, height }: DOMRect): Point[] {
  const isUpright = height > 2 * width && height > 40;
  return ALONG_A_LINE.map((share) => ({
    x: left + width * (isUpright ? 0.5 : share),
    y: top + height * (isUpright ? share : 0.5),
  }));
}

/**
 * Returns the subject for a pseudo-element's text. No range can hold that text, so it is taken to lie at the start or
 * the end of its element's content.
 */
function generatedSubject({ element, children }: Box, pseudo: Pseudo, text: string): Subject {
  const style = getComputedStyle(element, pseudo);
  const fontSize = parseFloat(style.fontSize);
  const isAlone = !children.length && !element.textContent?.trim();
  const line = (): DOMRect => {
    const { left, top, right, bottom, height } = element.getBoundingClientRect();
    const width = Math.min(right - left || Infinity, text.length * fontSize * 0.5);
    const lineHeight = Math.min(height || Infinity, fontSize * 1.4);
    const x =
      style.textAlign === "center"
        ? (left + right - width) / 2
        : /right|end/.test(style.textAlign)
          ? right - width
          : left;
    return new DOMRect(x, isAlone || pseudo !== "::after" ? top : bottom - lineHeight, width, lineHeight);
  };
  const hasOwnBackground = backgroundOf(style).some((paint) => paint.colour[3] > 0);
  const ink = inkOf(element, style);
  return {
    element,
    points: () => pointsAlong(line()),
    ink: hasOwnBackground && ink?.[3] ? undefined : ink,
    isBox: false,
  };
}

/**
 * Returns the range of the words in a text node, or of the whole node if they are spelt otherwise there or run on into
 * the next node.
 */
function rangeOf(node: Text, words: string): Range {
  const range = document.createRange();
  range.selectNodeContents(node);
  const pattern = words
    .trim()
    .replace(/[^\p{L}\p{N}\s]/gu, ".")
    .replace(/\s+/g, "\\s+");
  const found = new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "iu").exec(node.data);
  if (found) {
    range.setStart(node, found.index);
    range.setEnd(node, found.index + found[0].length);
  }
  return range;
}

/**
 * Returns the subject for a whole box. A box with no size is judged by what is in it, by its label, or else by what is
 * around it.
 */
function boxSubject(page: Scan, box: Box): Subject {
  const hasSize = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width > 2 && height > 2;
  };
  const inside = page.boxes.filter((other) => other.visible && other.index >= box.index && other.index <= box.end);
  const standIns = [...inside.map((other) => other.element), ...labelsOf(box.element)];
  const drawn = box.visible ? undefined : standInFor(box.element);
  const element = drawn ?? standIns.find(hasSize) ?? closest(box.element, hasSize) ?? box.element;
  const points = (): Point[] => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return ACROSS_A_BOX.flatMap((down) =>
      ACROSS_A_BOX.map((across) => ({ x: left + width * across, y: top + height * down })),
    );
  };
  return { element, points, ink: undefined, isBox: true };
}

/** Looks at the subject where it is, and then wherever scrolling can take it. Two of its points must show, and half of a text. */
function probe(page: Scan, subject: Subject): Finding {
  return withAllHittable(page, subject.element, () => {
    let result: Finding = { concealed: "clipped" };
    const origin = [scrollX, scrollY].join();
    const look = (): boolean => {
      const findings: Finding[] = [];
      const exposed: Exposure[] = [];
      let covered = 0;
      // Inside a frame every point is examined and passed on, because the frame's host may hide some of them.
      for (const point of subject.points()) {
        const finding = probePoint(page, subject, point);
        findings.push(finding);
        if (isExposed(finding)) exposed.push(finding);
        else if (finding.concealed === "covered" && !subject.isBox) covered++;
        if (exposed.length >= 2 && !covered && window === top) break;
      }
      const telling = findings.find((finding) => !isExposed(finding) && finding.concealed !== "clipped");
      result =
        exposed.length >= Math.max(2, covered)
          ? {
              ...exposed[0],
              points: exposed.flatMap(({ points }) => points),
              scrolled: [scrollX, scrollY].join() !== origin,
            }
          : (telling ?? result);
      return isExposed(result);
    };
    const middle = (): Point => subject.points()[subject.isBox ? 0 : subject.points().length >> 1] ?? { x: 0, y: 0 };
    if (!look()) peek(subject.element, middle, look);
    return named(result);
  });
}

/** The element that covered the last covered point. Naming it takes a scan, so that is left to the end. */
let lastCover: Element | undefined;

function named(finding: Finding): Finding {
  if (isExposed(finding) || finding.concealed !== "covered" || !lastCover) return finding;
  const { role, name } = coveredBy(lastCover);
  return { ...finding, role, name };
}

function probePoint(page: Scan, subject: Subject, point: Point): Finding {
  const { element, isBox } = subject;
  const layers = layersAt(page, element, point, isBox);
  if (!layers) return { concealed: "clipped" };
  const isHollow = !isBox && colourOf(getComputedStyle(element).webkitTextFillColor)[3] === 0;
  const stencil = isHollow ? stencilOf(element) : undefined;
  if (stencil && leavesStencil(element, stencil)) return { concealed: "faint" };
  // A background that shows through text is painted before everything inside its element.
  const above = [...layers.above, ...layers.below.filter((layer) => stencil && holds(stencil, layer.element))];
  const covers = above.filter((layer) => layer.colour[3] > 0 && !(isBox && isPartOf(layer.element, element)));
  const clearness = covers.reduce((left, layer) => left * (1 - layer.colour[3]), 1);
  if (clearness * 255 < LEAST_CONTRAST) {
    lastCover = covers.reduce((one, other) => (other.colour[3] > one.colour[3] ? other : one)).element;
    return { concealed: "covered", role: "", name: "" };
  }
  const { ink, paper, opacity } = withEffects(subject, layers.below);
  // A frame with no background of its own shows its host's, which only the host knows.
  const isUndecided = window !== top && !!paper && paper[3] < 0.2;
  const contrast =
    !ink || !paper ? 255 : isUndecided ? contrastUnderBlend(ink, above) : distance(ink, over(paper, canvasColour()));
  if (contrast * (ink?.[3] ?? 1) * opacity * clearness < LEAST_CONTRAST) return { concealed: "faint" };
  return { points: [point], ink: (isUndecided && ink) || null, scrolled: false };
}

/**
 * Returns the contrast that blended covers leave between text and its surroundings. Beside the text, a cover has
 * nothing to blend with and keeps its own colour.
 */
function contrastUnderBlend(ink: Colour, covers: Layer[]): number {
  const contrasts = covers.map(({ element }) => {
    const { backgroundColor, mixBlendMode } = getComputedStyle(element);
    const colour = colourOf(backgroundColor);
    const result = blended(colour, ink, mixBlendMode);
    return result ? distance(result, colour) : 255;
  });
  return Math.min(255, ...contrasts);
}

/** Whether a cover belongs to the same widget as a native control, since a widget may draw over its own control. */
function isPartOf(cover: Element, control: Element): boolean {
  const wrapper = closest(control, (outer) => holds(outer, cover));
  const tallest = control.getBoundingClientRect().height + 40;
  return !!wrapper && [wrapper, cover].every((part) => part.getBoundingClientRect().height <= tallest);
}

/** Returns the single colour that the layers make together, or `undefined` if a picture or a gradient shows. */
function paperOf(layers: Layer[]): Colour | undefined {
  let paper = CLEAR;
  for (const { colour, varies } of layers) {
    if (paper[3] > 0.99) break;
    if (varies) return undefined;
    paper = over(paper, colour);
  }
  return paper;
}

interface Appearance {
  ink: Colour | undefined;
  paper: Colour | undefined;
  opacity: number;
}

/**
 * Returns the subject's colour, background and opacity after its own and its ancestors' opacity, filters and blending.
 */
function withEffects({ element, ink, isBox }: Subject, layers: Layer[]): Appearance {
  const fontSize = parseFloat(getComputedStyle(element).fontSize);
  let opacity = 1;
  for (let outer: Element | null = element; outer; outer = parentOf(outer)) {
    const style = getComputedStyle(outer);
    if (style.display === "contents") continue;
    const group = outer;
    // A box's own opacity is ignored, since a transparent native control lies over the drawing that stands in for it.
    if (!isBox || outer !== element) opacity *= opacityOf(style);
    if (!isBox && Number(/blur\(([\d.]+)px/.exec(style.filter)?.[1]) > fontSize / 3) opacity = 0;
    if (style.filter !== "none" || style.mixBlendMode !== "normal") {
      const behind = paperOf(layers.filter((layer) => !holds(group, layer.element)));
      const change = (colour: Colour): Colour | undefined => {
        const filtered = throughFilter(colour, style.filter);
        // With nothing painted behind it in its own document, there is nothing to blend with.
        if (style.mixBlendMode === "normal" || behind?.[3] === 0) return filtered;
        return behind && blended(filtered, over(behind, canvasColour()), style.mixBlendMode);
      };
      const changeLayer = (layer: Layer): Layer => {
        const colour = change(layer.colour);
        const [darkest, lightest] = [0, 255].map((level) => change([level, level, level, 1]));
        const isFlattened = darkest && lightest && distance(darkest, lightest) < LEAST_CONTRAST;
        return colour ? { ...layer, colour, varies: layer.varies && !isFlattened } : { ...layer, varies: true };
      };
      layers = layers.map((layer) => (holds(group, layer.element) ? changeLayer(layer) : layer));
      if (ink?.[3]) ink = change(ink);
      if (!ink && !isBox && /(brightness|contrast)\(0\)/.test(style.filter) && paperOf(layers)?.[3] === 1) opacity = 0;
    }
    // Dialogs and popovers are drawn apart from their ancestors.
    if (outer.matches(":modal,:popover-open")) break;
  }
  return { ink, paper: paperOf(layers), opacity };
}
