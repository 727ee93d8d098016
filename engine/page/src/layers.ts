// What is painted over and under an element at one point of the screen, by the browser's own hit testing.

import { hidingPower } from "./effects";
import { anchors, isClippedAt, levelOf, paintsOver, spans } from "./geometry";
import { backgroundOf, faded, opacityOf, type Paint, paintsOf } from "./paint";
import type { Point } from "./protocol";
import { type Box, contains, type Scan } from "./scan";
import { closest, holds, parentOf, shadowOf } from "./tree";

export interface Layer extends Paint {
  element: Element;
}

/** The layers over and under an element. Both lists have the topmost layer first. */
export interface Layers {
  above: Layer[];
  below: Layer[];
}

/**
 * Runs `look` while hit testing also finds the elements that have `pointer-events: none`. An animation overrides that
 * style without touching an attribute, so the page does not notice.
 */
export function withAllHittable<T>(page: Scan, subject: Element, look: () => T): T {
  const paints = (element: Element, style: CSSStyleDeclaration): boolean =>
    style.position !== "static" ||
    style.backgroundImage !== "none" ||
    style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
    element === subject;
  const passed = page.boxes.filter(
    ({ element, style, visible }) =>
      (visible || element === subject) && style.pointerEvents === "none" && paints(element, style),
  );
  const hittable = { pointerEvents: ["auto", "auto"] };
  const overrides = passed.map(({ element }) => element.animate(hittable, 1000));
  // A pseudo-element may have `pointer-events: none` while its element does not.
  for (const element of ancestorsOf(subject)) {
    for (const pseudoElement of ["::before", "::after"]) {
      const { content, pointerEvents } = getComputedStyle(element, pseudoElement);
      if (content !== "none" && pointerEvents === "none")
        overrides.push(element.animate(hittable, { duration: 1000, pseudoElement }));
    }
  }
  try {
    return look();
  } finally {
    overrides.forEach((override) => override.cancel());
  }
}

/**
 * Returns the layers over and under the subject at a point, or `undefined` if the subject is not drawn there at all.
 * With `isBox`, its descendants count as part of it.
 */
export function layersAt(page: Scan, subject: Element, point: Point, isBox: boolean): Layers | undefined {
  const { x, y } = point;
  const stack = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight && stackAround(page, subject, point, isBox);
  if (!stack) return undefined;
  const thinned = (element: Element, paints: Paint[]): Layer[] =>
    paints.map((paint) => ({ ...paint, element, colour: faded(paint.colour, opacityBeside(element, subject, paint)) }));
  const own = page.byElement.get(subject);
  const covering = (element: Element): Paint[] => {
    if (element.matches(":modal,:popover-open") && !spans(element, point)) return pseudoPaints(element, "::backdrop");
    // An ancestor that is hit before the subject is hit only for its pseudo-element, so its own background is no cover,
    // unless the subject has a negative z-index.
    const isUnder = holds(element, subject) && !(own && levelOf(own, page.byElement.get(element)) < 0);
    return [
      ...decorations(element, point, false),
      ...(isUnder || !spans(element, point) ? [] : paintsOf(element, x, y)),
    ];
  };
  const underlying = (element: Element): Paint[] => {
    const isOwnFrame = element === subject && element.localName === "iframe";
    // Text may overflow its box, so an element can be hit at a point where its box paints nothing.
    const paints = isRoot(element) || spans(element, point) ? paintsOf(element, x, y) : [];
    return [...decorations(element, point, true), ...(isOwnFrame ? backgroundOf(getComputedStyle(element)) : paints)];
  };
  const above = [
    ...stack.above.flatMap((element) => thinned(element, covering(element))),
    ...ancestorsOf(subject)
      .filter((_, level) => level === 0 || !stack.isHit)
      .flatMap((element) => thinned(element, raisedDecorations(page, element, subject, point))),
  ];
  const roots = [document.body, document.documentElement].filter(Boolean);
  return {
    above: above.filter((layer) => !(isBox && holds(subject, layer.element))),
    below: [...new Set([...stack.below, ...roots])].flatMap((element) => thinned(element, underlying(element))),
  };
}

interface Stack {
  above: Element[];
  below: Element[];
  /** Whether the subject's place in the stack comes from hit testing, rather than from its styles. */
  isHit: boolean;
}

/**
 * Returns the elements over and under the subject at a point. Hit testing skips elements that are inert or not yet
 * rendered, so their places are worked out from their styles.
 */
function stackAround(page: Scan, subject: Element, point: Point, isBox: boolean): Stack | undefined {
  const hits = stackAt(subject.getRootNode() as Document, point);
  const drawnBy = closest(subject, (outer) => getComputedStyle(outer).display !== "contents")!;
  const isSubject = (hit: Element): boolean => hit === drawnBy || hit === subject || (isBox && holds(subject, hit));
  const own = page.byElement.get(subject);
  let at = hits.findIndex(isSubject);
  // Text in a slot is hit as the host that it belongs to.
  if (at < 0 && subject.localName === "slot" && own && !isClippedAt(own, point)) at = hits.indexOf(hostOf(subject));
  const skipped = unhittable(page);
  if (!own || (at < 0 && (isClippedAt(own, point) || !(skipped.has(own) || isPassedThrough(drawnBy)))))
    return undefined;
  const others = [...skipped].filter(
    (box) => box.visible && box !== own && spans(box.element, point) && !isClippedAt(box, point),
  );
  if (at < 0) others.push(...hits.flatMap((hit) => page.byElement.get(hit) ?? []));
  others.sort((one, other) => (paintsOver(one, other) ? -1 : 1));
  const isAbove = (box: Box): boolean => !!box.element.closest(":modal") || paintsOver(box, own);
  const elements = (boxes: Box[]): Element[] => boxes.map((box) => box.element);
  const above = elements(others.filter(isAbove));
  const below = elements(others.filter((box) => !isAbove(box)));
  return at < 0
    ? { above, below: [subject, ...below], isHit: false }
    : { above: [...hits.slice(0, at), ...above], below: hits.slice(at).flatMap(withTableParts), isHit: true };
}

function unhittable(page: Scan): Set<Box> {
  if (page.unhittable) return page.unhittable;
  const modal = page.boxes.findLast(({ role, element }) => role === "dialog" && element.matches(":modal"));
  const isSkipped = (box: Box): boolean =>
    box.element.hasAttribute("inert") ||
    (box.parent?.style.contentVisibility === "auto" && !box.element.checkVisibility({ contentVisibilityAuto: true }));
  const skipped = new Set<Box>();
  for (const box of page.boxes) {
    const isInModal = modal && contains(modal, box);
    if (modal && !isInModal) skipped.add(box);
    else if (isSkipped(box) || (box !== modal && box.parent && skipped.has(box.parent))) skipped.add(box);
  }
  return (page.unhittable = skipped);
}

/**
 * Whether hit testing still misses an element. A `pointer-events: none` that is `!important` cannot be overridden, and
 * text directly in a box that is not yet rendered is not hit either.
 */
function isPassedThrough(element: Element): boolean {
  const { pointerEvents, contentVisibility } = getComputedStyle(element);
  return pointerEvents === "none" || contentVisibility === "auto";
}

function isRoot(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

/** The elements at a point, the topmost first, with those inside shadow roots before their hosts. */
function stackAt(root: Document | ShadowRoot, { x, y }: Point): Element[] {
  const expand = (hit: Element): Element[] => {
    const shadow = shadowOf(hit);
    const inside = shadow?.elementsFromPoint(x, y).filter((inner) => inner.getRootNode() === shadow) ?? [];
    return [...inside.flatMap(expand), hit];
  };
  // `elementFromPoint` goes first, because where boxes share a 3D space, only the topmost hit is found by its depth.
  const hits = [root.elementFromPoint(x, y) ?? [], root.elementsFromPoint(x, y)].flat();
  return [...new Set(hits.flatMap(expand))];
}

function hostOf(element: Element): Element {
  return (element.getRootNode() as ShadowRoot).host;
}

function ancestorsOf(element: Element | null): Element[] {
  return element ? [element, ...ancestorsOf(parentOf(element))] : [];
}

/** Returns an element followed by the table row and row group around it, which paint backgrounds but are never hit. */
function withTableParts(element: Element): Element[] {
  const parent = parentOf(element);
  const isPart = parent && /^table-(row|header|footer)/.test(getComputedStyle(parent).display);
  return isPart ? [element, ...withTableParts(parent)] : [element];
}

/** How much an element is faded by itself and by the ancestors that it does not share with the subject. */
function opacityBeside(element: Element, subject: Element, { colour }: Paint): number {
  const own = ancestorsOf(element).filter((outer) => !holds(outer, subject));
  const styles = own.map((outer) => getComputedStyle(outer));
  return styles.reduce((opacity, style) => opacity * opacityOf(style) * hidingPower(colour, style.mixBlendMode), 1);
}

function pseudoPaints(element: Element, pseudo: string): Paint[] {
  const style = getComputedStyle(element, pseudo);
  return backgroundOf(style).map((paint) => ({ ...paint, colour: faded(paint.colour, opacityOf(style)) }));
}

/** The `::before` and `::after` boxes that are laid out apart from an element's content and lie over a point. */
function floatingPseudos(element: Element, point: Point): [string, CSSStyleDeclaration][] {
  const styles = ["::after", "::before"].map((name): [string, CSSStyleDeclaration] => [
    name,
    getComputedStyle(element, name),
  ]);
  return styles.filter(([, style]) => {
    if (style.content === "none" || style.display === "none" || style.visibility !== "visible") return false;
    if (style.position !== "absolute" && style.position !== "fixed") return false;
    const anchor = closest(element, (outer) => anchors(getComputedStyle(outer), false));
    const page = new DOMRect(-scrollX, -scrollY);
    const origin = style.position === "fixed" ? new DOMRect() : (anchor?.getBoundingClientRect() ?? page);
    const scale = new DOMMatrix(style.transform);
    const across = point.x - origin.left - parseFloat(style.left) - scale.e;
    const down = point.y - origin.top - parseFloat(style.top) - scale.f;
    const width = parseFloat(style.width) * scale.a;
    const height = parseFloat(style.height) * scale.d;
    return across >= 0 && down >= 0 && across <= width && down <= height;
  });
}

/**
 * Returns what an element's floating pseudo-elements paint at a point. Under the subject, an inset shadow counts too,
 * as a paint of unknown colour.
 */
function decorations(element: Element, point: Point, isBelow: boolean): Paint[] {
  const paints = floatingPseudos(element, point).flatMap(([name]) => pseudoPaints(element, name));
  const isShaded = isBelow && getComputedStyle(element).boxShadow.includes("inset");
  return isShaded ? [...paints, { colour: [0, 0, 0, 0], varies: true }] : paints;
}

/** The pseudo-elements of the subject or of an ancestor that are stacked over it. */
function raisedDecorations(page: Scan, element: Element, subject: Element, point: Point): Paint[] {
  const own = page.byElement.get(subject);
  const level = own ? levelOf(own, page.byElement.get(element)) : 0;
  return floatingPseudos(element, point).flatMap(([name, style]) => {
    const pseudoLevel = Number(style.zIndex) || 0.5;
    return pseudoLevel > level || (pseudoLevel === level && name === "::after") ? pseudoPaints(element, name) : [];
  });
}
