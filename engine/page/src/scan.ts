// One pass over the page as it is drawn: what is visible, in what order, and its text.

import { watch } from "./change";
import { isControl, isListBox, isRichText, roleOf } from "./roles";
import { attribute, childrenOf } from "./tree";

export interface Box {
  element: Element;
  parent?: Box;
  children: Box[];
  role: string;
  /** Its place in document order, and that of its last descendant. */
  index: number;
  end: number;
  /** Its range of `Scan.pieces`. */
  from: number;
  to: number;
  visible: boolean;
  inline: boolean;
  /** It draws a symbol: an SVG, or a glyph of an icon font. */
  glyph: boolean;
  rect: DOMRect;
}

export interface Piece {
  index: number;
  text: string;
  box: Box;
  /** A person can see it. */
  shown: boolean;
  /** A screen reader says it. */
  spoken: boolean;
}

export interface Scan {
  boxes: Box[];
  pieces: Piece[];
  byElement: Map<Element, Box>;
  /** Filled in on first need. */
  headings?: Box[];
}

type Clip = [left: number, top: number, right: number, bottom: number];

/** What an element inherits from those around it. */
interface Context {
  clip: Clip;
  /** The clip of the box against which an absolutely positioned element is placed. */
  anchorClip: Clip;
  faded: boolean;
  muted: boolean;
  /** Turned round in depth, so that its back is to the front. */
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
/** Scripted scroll bars hide their overflow, yet a person can reach it. */
const SCRIPTED_SCROLLER = /scrollbar|scroller|virtual|\bps\b/i;

export function scan(): Scan {
  const found: Scan = { boxes: [], pieces: [], byElement: new Map() };
  const root = document.documentElement;
  if (!root) return found;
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

  const add = (box: Box, text: string, shown: boolean, spoken: boolean, index = box.index): void => {
    found.pieces.push({ index, text, box, shown, spoken });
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
    if (position === "fixed") inner.clip = viewport;
    if (position === "absolute") inner.clip = /^rect\((0|1)px,? (0|1)px/.test(style.clip) ? NOWHERE : outer.anchorClip;
    if (/^inset\((50|100)%/.test(style.clipPath)) inner.clip = NOWHERE;
    const transparent = style.opacity === "0";
    const inPlace = visibility === "visible" && overlaps(rect, inner.clip);
    // A transparent native control lies over the drawing that stands in for it.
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
          ICON_FONT.test(style.fontFamily.split(",")[0])),
    };
    found.boxes.push(box);
    found.byElement.set(element, box);
    parent?.children.push(box);

    const apart = (): boolean =>
      style.marginLeft !== "0px" ||
      style.marginRight !== "0px" ||
      style.paddingLeft !== "0px" ||
      style.paddingRight !== "0px";
    const gap = box.inline
      ? tag === "br" || apart()
        ? " "
        : ""
      : outer.inRow || display.startsWith("inline") || display === "none"
        ? " "
        : "\n";
    if (gap) add(box, gap, true, true);
    const clips = !box.inline && tag !== "html" && tag !== "body" && style.overflow !== "visible";
    if (clips) inner.clip = clipInside(element, rect, style, inner.clip);
    if (position !== "static" || style.transform !== "none") inner.anchorClip = inner.clip;

    if (tag === "img") add(box, ` ${attribute(element, "alt")} `, false, !inner.muted);
    if (tag === "input" && role === "button") add(box, buttonText(element as HTMLInputElement), box.visible, true);
    const closed =
      OPAQUE.test(tag) ||
      style.contentVisibility === "hidden" ||
      (tag === "select" && !isListBox(element as HTMLSelectElement));
    const children = closed ? [] : childrenOf(element);
    const folded = tag === "details" && !(element as HTMLDetailsElement).open;
    if (element.shadowRoot) watch(element.shadowRoot);
    for (let at = 0; at < children.length; at++) {
      const child = children[at];
      if (child.nodeType === 1 && (!folded || (child as Element).localName === "summary"))
        visit(child as Element, box, inner);
      if (child.nodeType !== 3 || folded) continue;
      const text = (child as Text).data.replace(/\s+/g, " ");
      if (text === " ") add(box, text, true, true);
      else if (text && !inner.typed) {
        const inked = visibility === "visible" && !inner.faded && style.fontSize !== "0px" && !isColourless(style);
        const measured = (clips || !inPlace || style.textIndent !== "0px") && tag !== "option";
        const shown = inked && (measured ? overlaps(rectOfText(child), inner.clip) : inPlace);
        add(box, text, shown, visibility === "visible" && !inner.muted, ++count);
        box.visible ||= shown;
      }
    }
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
  visit(root, undefined, { clip: page, anchorClip: page, ...flags });
  return found;
}

/** One pixel is how text for screen readers is hidden, so more than that must show. */
function overlaps(rect: DOMRect, [left, top, right, bottom]: Clip): boolean {
  return (
    Math.min(rect.right, right) - Math.max(rect.left, left) > 1 &&
    Math.min(rect.bottom, bottom) - Math.max(rect.top, top) > 1
  );
}

function clipInside(element: Element, rect: DOMRect, style: CSSStyleDeclaration, outer: Clip): Clip {
  const scripted = SCRIPTED_SCROLLER.test(attribute(element, "class")) || element.localName === "select";
  const shows = overlaps(rect, outer);
  const axis = (
    overflow: string,
    low: number,
    high: number,
    outerLow: number,
    outerHigh: number,
    range: number,
  ): number[] => {
    if (overflow === "visible") return [outerLow, outerHigh];
    const scrolls = shows && (scripted || overflow === "auto" || overflow === "scroll");
    return scrolls ? [low - range, high + range] : [Math.max(low, outerLow), Math.min(high, outerHigh)];
  };
  const [left, right] = axis(
    style.overflowX,
    rect.left,
    rect.right,
    outer[0],
    outer[2],
    element.scrollWidth - element.clientWidth,
  );
  const [top, bottom] = axis(
    style.overflowY,
    rect.top,
    rect.bottom,
    outer[1],
    outer[3],
    element.scrollHeight - element.clientHeight,
  );
  return [left, top, right, bottom];
}

function isColourless(style: CSSStyleDeclaration): boolean {
  return /^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== "text";
}

function rectOfText(node: Node): DOMRect {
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

/** The box itself, or the nearest around it, that passes the test. */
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
