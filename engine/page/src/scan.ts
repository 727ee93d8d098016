// One pass over the page as it is drawn: what is visible, in what order, and its text.

import { beginReading } from "./budget";
import { textsOn } from "./canvas";
import { watch } from "./change";
import { generatedText, type Pseudo } from "./generated";
import type { List } from "./lists";
import { inkOf } from "./paint";
import type { Pruner } from "./pruning";
import { isControl, isListBox, isRichText, roleOf } from "./roles";
import { isScripted } from "./scrolling";
import { markDrawnSwitches } from "./switches";
import { attribute, childrenOf, shadowOf } from "./tree";
import { markSegmentedFields } from "./widget";

/** An element as a scan found it. */
export interface Box {
  element: Element;
  parent?: Box;
  children: Box[];
  role: string;
  /** The box's position in document order, and that of its last descendant. */
  index: number;
  end: number;
  /** The range of `Scan.pieces` that holds the box's text. */
  from: number;
  to: number;
  visible: boolean;
  inline: boolean;
  /** Whether the box draws a symbol: an SVG, or a glyph of an icon font. */
  glyph: boolean;
  rect: DOMRect;
  style: CSSStyleDeclaration;
  /** For a field in several parts, such as a code or a date, those parts. */
  segments?: Box[];
  /** For a long list, the rows that the scan has left out, in their order. */
  leftOut?: Set<Node>;
  /** For a switch that is only drawn, its knob. */
  knob?: Box;
}

/** A run of the page's text, or the white space that separates two boxes. */
export interface Piece {
  index: number;
  text: string;
  box: Box;
  /** Whether a person can see the text. */
  shown: boolean;
  /** Whether a screen reader says the text. */
  spoken: boolean;
  node?: Text;
  /**
   * The pseudo-element or the canvas that draws the text, if one does. Only a search for text reads such a piece, and
   * it is no part of any name.
   */
  drawn?: Pseudo | "canvas";
  inRichText?: boolean;
}

export interface Scan {
  boxes: Box[];
  pieces: Piece[];
  byElement: Map<Element, Box>;
  /** The boxes that clip their content, and so may scroll it. */
  scrollers: Box[];
  shadowRoots: ShadowRoot[];
  // The remaining fields are caches, which are filled in when they are first needed.
  headings?: Box[];
  ranks?: Map<Box, number>;
  rowParts?: Map<Box, Box[]>;
  virtualLists?: List[];
  unhittable?: Set<Box>;
  wholePages?: Map<Box, boolean>;
}

type Clip = [left: number, top: number, right: number, bottom: number];

/** What an element inherits from those around it. */
interface Context {
  clip: Clip;
  /** The clip of the box against which an absolutely positioned element is placed. */
  anchorClip: Clip;
  /** The clip of the box against which a fixed element is placed: the window, unless an ancestor is transformed. */
  fixedClip: Clip;
  faded: boolean;
  muted: boolean;
  /** Whether the element is turned round in 3D, so that its back faces the viewer. */
  flipped: boolean;
  typed: boolean;
  pointer: boolean;
  inControl: boolean;
  inRow: boolean;
}

const NOWHERE: Clip = [0, 0, 0, 0];
const UNDRAWN = /^(script|style|head|template|noscript|title|desc|defs|symbol|metadata|datalist)$/;
const OPAQUE = /^(iframe|frame|canvas|video|audio|object|embed|textarea|progress|meter|img|input)$/;
const ICON_FONT = /icon|symbols|awesome/i;
const isIconFont = (families: string): boolean => ICON_FONT.test(families.split(",")[0]);

let last: Scan | undefined;

/** The scan that the engine's last question was answered from. */
export function lastScan(): Scan {
  return last ?? scan();
}

/** Returns the running animations of the document and of the shadow roots that the last scan found. */
export function runningAnimations(): Animation[] {
  const all = [document, ...(last?.shadowRoots ?? [])].flatMap((root) => root.getAnimations());
  return all.filter(({ playState }) => playState === "running");
}

/**
 * Scans the page and keeps the result as the last scan. Reading the text that style sheets draw doubles the cost, so it
 * is done only if `withDrawnText` is set.
 */
export function observedScan(withDrawnText: boolean, prune: Pruner | undefined): Scan {
  return (last = scan(withDrawnText, prune));
}

export function scan(withDrawnText = false, prune?: Pruner): Scan {
  const found: Scan = { boxes: [], pieces: [], byElement: new Map(), scrollers: [], shadowRoots: [] };
  const root = document.documentElement;
  if (!root) return found;
  beginReading();
  watch(document);
  const scroller = document.scrollingElement ?? root;
  const viewport: Clip = [0, 0, innerWidth, innerHeight];
  const cutsSides = [root, document.body].some(
    (outer) => outer && /hidden|clip/.test(getComputedStyle(outer).overflowX),
  );
  const page: Clip = [
    innerWidth - Math.max(innerWidth, scroller.scrollWidth),
    -scrollY,
    cutsSides ? innerWidth : Infinity,
    Infinity,
  ];
  let count = 0;

  const add = (box: Box, text: string, shown: boolean, spoken: boolean): void => {
    found.pieces.push({ index: box.index, text, box, shown, spoken });
  };
  const addDrawn = (box: Box, drawn: Pseudo | "canvas", text: string): void => {
    if (text) found.pieces.push({ index: box.index, text, box, shown: false, spoken: false, drawn });
  };

  const visit = (element: Element, parent: Box | undefined, outer: Context): void => {
    const tag = element.localName;
    if (UNDRAWN.test(tag)) return;
    const style = getComputedStyle(element);
    const display = style.display;
    // A hidden checkbox or file input is still reached through its label.
    if (display === "none" && tag !== "input") return;
    const { position, visibility } = style;
    const rect = element.getBoundingClientRect();
    const inner = { ...outer };
    if (position === "fixed") inner.clip = outer.fixedClip;
    if (position === "absolute") inner.clip = /^rect\((0|1)px,? (0|1)px/.test(style.clip) ? NOWHERE : outer.anchorClip;
    if (position !== "static" && element.matches(":modal,:popover-open"))
      Object.assign(inner, { clip: position === "fixed" ? viewport : page, fixedClip: viewport, faded: false });
    if (/^inset\((50|100)%/.test(style.clipPath)) inner.clip = NOWHERE;
    const transparent = style.opacity === "0" && display !== "contents";
    const inPlace = visibility === "visible" && overlaps(rect, inner.clip);
    // A transparent native control still counts as visible, since it lies over the drawing that stands in for it.
    const drawnOver =
      tag === "select" ||
      (tag === "input" &&
        (attribute(element, "role") === "combobox" ||
          /^(checkbox|radio|file|range)$/.test((element as HTMLInputElement).type)));
    if (style.transform.startsWith("matrix3d") && new DOMMatrix(style.transform).m33 < 0)
      inner.flipped = !outer.flipped;
    inner.faded ||= transparent || (inner.flipped && style.backfaceVisibility === "hidden");
    inner.muted ||= attribute(element, "aria-hidden") === "true";
    inner.typed ||= isRichText(element);
    inner.pointer = style.cursor === "pointer";
    inner.inRow =
      display === "contents" ? outer.inRow : display.endsWith("flex") && style.flexDirection.startsWith("row");
    let role = outer.typed ? "" : roleOf(element);
    const handled = (inner.pointer && !outer.pointer) || (element as HTMLElement).onclick;
    if (!role && handled && !outer.inControl && tag !== "label" && tag !== "body")
      role = tag === "a" ? "link" : "clickable";
    inner.inControl ||= isControl(role) && !/^(clickable|listbox|treeitem)$/.test(role);
    const box: Box = {
      element,
      parent,
      role,
      rect,
      style,
      children: [],
      index: ++count,
      end: count,
      from: found.pieces.length,
      to: 0,
      visible: inPlace && !(drawnOver ? outer.faded : inner.faded),
      inline: display === "inline" || display === "contents",
      glyph:
        tag === "svg" ||
        ((tag === "i" || tag === "span" || tag.includes("icon")) &&
          !element.firstElementChild &&
          isIconFont(style.fontFamily)),
    };
    found.boxes.push(box);
    found.byElement.set(element, box);
    parent?.children.push(box);

    const apart = (): boolean =>
      style.marginLeft !== "0px" ||
      style.marginRight !== "0px" ||
      style.paddingLeft !== "0px" ||
      style.paddingRight !== "0px";
    // A tab stands between boxes that share a line, and a line break between those that do not.
    const sharesLine = outer.inRow || display.startsWith("inline") || display === "none";
    const gap = box.inline ? (tag === "br" || apart() ? " " : "") : sharesLine ? "\t" : "\n";
    if (gap) add(box, gap, true, true);
    const clips = !box.inline && tag !== "html" && tag !== "body" && style.overflow !== "visible";
    if (clips) inner.clip = clipInside(element, rect, style, inner.clip);
    if (clips || (tag === "body" && style.overflow !== "visible")) found.scrollers.push(box);
    const isTransformed = style.transform !== "none" || style.translate !== "none" || style.filter !== "none";
    if (position !== "static" || isTransformed) inner.anchorClip = inner.clip;
    if (isTransformed && !box.inline) inner.fixedClip = inner.clip;

    if (tag === "img") add(box, ` ${attribute(element, "alt")} `, false, !inner.muted);
    if (tag === "input" && role === "button") add(box, buttonText(element as HTMLInputElement), box.visible, true);
    const closed =
      OPAQUE.test(tag) ||
      style.contentVisibility === "hidden" ||
      (tag === "select" && !isListBox(element as HTMLSelectElement));
    const children = closed ? [] : childrenOf(element);
    const folded = tag === "details" && !(element as HTMLDetailsElement).open;
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    if (shadow) found.shadowRoots.push(shadow);
    // What a style sheet draws may lie outside a box that has no size of its own.
    const mayDraw = withDrawnText && !closed && !folded && !inner.faded && (inPlace || touches(rect, inner.clip));
    const addGenerated = (pseudo: Pseudo): void => addDrawn(box, pseudo, generatedText(element, pseudo, isIconFont));
    if (mayDraw && display === "list-item") addGenerated("::marker");
    if (mayDraw) addGenerated("::before");
    if (withDrawnText && box.visible && element instanceof HTMLCanvasElement)
      addDrawn(box, "canvas", [...textsOn(element)].join(" "));
    const leftOut = closed || shadow ? undefined : prune?.(element);
    if (leftOut?.size) box.leftOut = leftOut;
    for (let at = 0; at < children.length; at++) {
      const child = children[at];
      if (leftOut?.has(child)) continue;
      if (child.nodeType === 1 && (!folded || (child as Element).localName === "summary"))
        visit(child as Element, box, inner);
      if (child.nodeType !== 3 || folded) continue;
      const text = (child as Text).data.replace(/\s+/g, " ");
      if (text === " ") add(box, text, true, true);
      else if (text) {
        const hasInk = !isColourless(element, style);
        const inked = visibility === "visible" && !inner.faded && style.fontSize !== "0px" && hasInk;
        const measured = (clips || !inPlace || style.textIndent !== "0px") && tag !== "option";
        const shown = inked && (measured ? overlaps(rectOfText(child), inner.clip) : inPlace);
        const spoken = visibility === "visible" && !inner.muted;
        found.pieces.push({ index: ++count, text, box, shown, spoken, node: child as Text, inRichText: inner.typed });
        box.visible ||= shown;
      }
    }
    if (mayDraw) addGenerated("::after");
    // A link or a dialog may have no size of its own, only that of what floats inside it.
    box.visible ||= box.children.some((child) => child.visible);
    if (gap) add(box, gap, true, true);
    box.end = count;
    box.to = found.pieces.length;
  };

  const flags = {
    faded: false,
    flipped: false,
    muted: false,
    typed: false,
    pointer: false,
    inControl: false,
    inRow: false,
  };
  visit(root, undefined, { clip: page, anchorClip: page, fixedClip: viewport, ...flags });
  joinTouchingText(found);
  markSegmentedFields(found);
  markDrawnSwitches(found);
  return found;
}

/**
 * Takes away the gap between two boxes whose text touches and reads as one, as `$`, `12` and `.50` do. Two words or
 * numbers stay apart, since cells with no padding touch too.
 */
function joinTouchingText({ pieces }: Scan): void {
  let before: Piece | undefined;
  let gaps: Piece[] = [];
  for (const piece of pieces) {
    if (piece.text === "\t") gaps.push(piece);
    if (piece.text === "\t" || (piece.node && !piece.shown) || piece.drawn) continue;
    if (before?.node && piece.node && gaps.length && readAsOne(before.text, piece.text)) {
      const left = rectOfText(before.node);
      const right = rectOfText(piece.node);
      const isTouching = Math.abs(right.left - left.right) < 1.5 && right.top < left.bottom && left.top < right.bottom;
      if (isTouching) gaps.forEach((gap) => (gap.text = ""));
    }
    before = piece;
    gaps = [];
  }
}

function readAsOne(left: string, right: string): boolean {
  const isSign = (text: string): boolean => /^[\p{Sc}%/.,:@-]$/u.test(text);
  const areLetters = /^\p{L}$/u.test(left) && /^\p{L}$/u.test(right);
  return (
    (isSign(left) && left !== ":") ||
    (isSign(right) && !(/\p{Sc}/u.test(right) && /\p{L}$/u.test(left))) ||
    (left === ":" && /^\d/.test(right)) ||
    /^[:,]\s/.test(right) ||
    /^\d[.,]\d/.test(left.slice(-1) + right) ||
    areLetters
  );
}

/**
 * Whether more than one pixel of a rectangle is inside a clip. A box of one pixel is how pages hide text that is meant
 * for screen readers.
 */
function overlaps(rect: DOMRect, [left, top, right, bottom]: Clip): boolean {
  return (
    Math.min(rect.right, right) - Math.max(rect.left, left) > 1 &&
    Math.min(rect.bottom, bottom) - Math.max(rect.top, top) > 1
  );
}

function touches(rect: DOMRect, [left, top, right, bottom]: Clip): boolean {
  const hasRoom = right - left > 1 && bottom - top > 1;
  return hasRoom && rect.right >= left && rect.left <= right && rect.bottom >= top && rect.top <= bottom;
}

function clipInside(element: Element, rect: DOMRect, style: CSSStyleDeclaration, outer: Clip): Clip {
  const scripted = isScripted(element);
  const shows = overlaps(rect, outer);
  const [rangeX, rangeY] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  const isTransformed = Math.abs(rect.width - offsetWidth) > 1 || Math.abs(rect.height - offsetHeight) > 1;
  // In a box that is turned or scaled, scrolling may bring in what lies in any direction on the screen.
  if (shows && isTransformed && /auto|scroll/.test(style.overflow)) {
    const reach = (rangeX + rangeY) * Math.max(1, (rect.width + rect.height) / (offsetWidth + offsetHeight));
    return [rect.left - reach, rect.top - reach, rect.right + reach, rect.bottom + reach];
  }
  const axis = (
    overflow: string,
    low: number,
    high: number,
    outerLow: number,
    outerHigh: number,
    range: number,
  ): number[] => {
    if (overflow === "visible") return [outerLow, outerHigh];
    const margin = overflow === "clip" ? parseFloat(style.overflowClipMargin) || 0 : 0;
    const scrolls = shows && (scripted || overflow === "auto" || overflow === "scroll");
    return scrolls
      ? [low - range, high + range]
      : [Math.max(low - margin, outerLow), Math.min(high + margin, outerHigh)];
  };
  const [left, right] = axis(style.overflowX, rect.left, rect.right, outer[0], outer[2], rangeX);
  const [top, bottom] = axis(style.overflowY, rect.top, rect.bottom, outer[1], outer[3], rangeY);
  return [left, top, right, bottom];
}

function isColourless(element: Element, style: CSSStyleDeclaration): boolean {
  return /^rgba\(.*, 0\)$/.test(style.webkitTextFillColor) && inkOf(element, style)?.[3] === 0;
}

export function rectOfText(node: Node): DOMRect {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

function buttonText(input: HTMLInputElement): string {
  return input.value || (input.type === "submit" ? "Submit" : input.type === "reset" ? "Reset" : "");
}

export function contains(outer: Box, inner: Box): boolean {
  return outer.index <= inner.index && inner.index <= outer.end;
}

/** Returns the box itself if it passes the test, or else its nearest ancestor that does. */
export function around(box: Box | undefined, test: (box: Box) => unknown): Box | undefined {
  while (box && !test(box)) box = box.parent;
  return box;
}

export function firstInside(box: Box, test: (box: Box) => unknown): Box | undefined {
  for (const child of box.children) {
    const found = test(child) ? child : firstInside(child, test);
    if (found) return found;
  }
}

export function allInside(box: Box, test: (box: Box) => unknown): Box[] {
  return box.children.flatMap((child) => (test(child) ? [child] : allInside(child, test)));
}
