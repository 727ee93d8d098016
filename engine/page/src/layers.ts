// What is painted over and under an element at one point of the screen, by the browser's own hit testing.

import { backgroundOf, faded, opacityOf, type Paint, paintsOf } from "./paint";
import type { Aim } from "./protocol";
import type { Scan } from "./scan";
import { closest, holds, parentOf, shadowOf } from "./tree";

export interface Layer extends Paint {
  element: Element;
}

/** Both lists have the topmost layer first. */
export interface Layers {
  above: Layer[];
  below: Layer[];
}

/**
 * Runs `look` while hit testing also finds what the pointer would pass through. An animation does that without touching
 * an attribute, so the page is not told.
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
  const overrides = passed.map(({ element }) => element.animate({ pointerEvents: ["auto", "auto"] }, 1000));
  try {
    return look();
  } finally {
    overrides.forEach((override) => override.cancel());
  }
}

/** `undefined` if the subject is not drawn at the point at all. With `isBox`, its own descendants are part of it. */
export function layersAt(page: Scan, subject: Element, point: Aim, isBox: boolean): Layers | undefined {
  const { x, y } = point;
  if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) return undefined;
  const hits = stackAt(subject.getRootNode() as Document, point);
  const drawnBy = closest(subject, (outer) => getComputedStyle(outer).display !== "contents")!;
  const isSubject = (hit: Element): boolean =>
    hit === drawnBy || (isBox && holds(subject, hit)) || (subject !== drawnBy && hit === hostOf(subject));
  const at = hits.findIndex(isSubject);
  if (at < 0 && isHittable(drawnBy)) return undefined;
  const missed = page.boxes.filter(({ element, visible }) => visible && isInert(element) && spans(element, point));
  const order = page.byElement.get(subject)?.index ?? 0;
  // Hit testing skips what is inert, so its place is guessed: a later box that floats lies on top.
  const floats = (element: Element): boolean =>
    !!closest(element, (outer) => !holds(outer, subject) && getComputedStyle(outer).position !== "static");
  const inertAbove = missed.filter((box) => box.index > order && floats(box.element)).map((box) => box.element);
  const inertBelow = missed.filter((box) => box.index <= order).map((box) => box.element);
  const above = at < 0 ? hits.filter((hit) => !holds(hit, subject)) : hits.slice(0, at);
  const ancestors = ancestorsOf(drawnBy);
  const below = at < 0 ? [...inertBelow.reverse(), ...ancestors] : hits.slice(at).flatMap(withTableParts);
  const roots = [document.body, document.documentElement].filter(Boolean);
  const thinned = (element: Element, paints: Paint[]): Layer[] =>
    paints.map((paint) => ({ ...paint, element, colour: faded(paint.colour, opacityBeside(element, subject)) }));
  const covering = (element: Element): Paint[] => {
    if (element.matches(":modal,:popover-open") && !spans(element, point)) return pseudoPaints(element, "::backdrop");
    const isOwn = holds(element, subject) || !spans(element, point);
    return [...decorations(element, point, false), ...(isOwn ? [] : paintsOf(element, x, y))];
  };
  return {
    above: [
      ...[...above, ...inertAbove].flatMap((element) => thinned(element, covering(element))),
      ...ancestors.slice(0, 3).flatMap((element) => thinned(element, raisedDecorations(element, drawnBy, point))),
    ].filter((layer) => !(isBox && holds(subject, layer.element))),
    below: [...new Set([...below, ...roots])].flatMap((element) =>
      thinned(element, [
        ...decorations(element, point, true),
        ...(element === subject && element.localName === "iframe"
          ? backgroundOf(getComputedStyle(element))
          : paintsOf(element, x, y)),
      ]),
    ),
  };
}

/** The elements at a point, the topmost first, with those inside shadow roots before their hosts. */
function stackAt(root: Document | ShadowRoot, { x, y }: Aim): Element[] {
  const expand = (hit: Element): Element[] => {
    const shadow = shadowOf(hit);
    const inside = shadow?.elementsFromPoint(x, y).filter((inner) => inner.getRootNode() === shadow) ?? [];
    return [...inside.flatMap(expand), hit];
  };
  return [...new Set(root.elementsFromPoint(x, y).flatMap(expand))];
}

function hostOf(element: Element): Element | undefined {
  return (element.getRootNode() as ShadowRoot).host;
}

function ancestorsOf(element: Element | null): Element[] {
  return element ? [element, ...ancestorsOf(parentOf(element))] : [];
}

/** Rows and their groups paint backgrounds, but are never hit. */
function withTableParts(element: Element): Element[] {
  const parent = parentOf(element);
  const isPart = parent && /^table-(row|header|footer)/.test(getComputedStyle(parent).display);
  return isPart ? [element, ...withTableParts(parent)] : [element];
}

function isInert(element: Element): boolean {
  return !!element.closest("[inert]");
}

function isHittable(element: Element): boolean {
  const isBehindModal = !!document.querySelector(":modal") && !closest(element, (outer) => outer.matches(":modal"));
  return (
    !isBehindModal &&
    !closest(element, (outer) => outer.hasAttribute("inert")) &&
    getComputedStyle(element).pointerEvents !== "none" &&
    element.checkVisibility({ contentVisibilityAuto: true })
  );
}

function spans(element: Element, { x, y }: Aim): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** How much an element is faded by itself and by the ancestors that it does not share with the subject. */
function opacityBeside(element: Element, subject: Element): number {
  const own = ancestorsOf(element).filter((outer) => !holds(outer, subject));
  return own.reduce((opacity, outer) => opacity * opacityOf(getComputedStyle(outer)), 1);
}

function pseudoPaints(element: Element, pseudo: string): Paint[] {
  const style = getComputedStyle(element, pseudo);
  return backgroundOf(style).map((paint) => ({ ...paint, colour: faded(paint.colour, opacityOf(style)) }));
}

/** The `::before` and `::after` boxes that are laid out apart from an element's content and lie over a point. */
function floatingPseudos(element: Element, point: Aim): [string, CSSStyleDeclaration][] {
  const styles = ["::after", "::before"].map((name): [string, CSSStyleDeclaration] => [
    name,
    getComputedStyle(element, name),
  ]);
  return styles.filter(([, style]) => {
    if (style.content === "none" || style.display === "none" || style.visibility !== "visible") return false;
    if (style.position !== "absolute" && style.position !== "fixed") return false;
    const anchor = closest(element, (outer) => getComputedStyle(outer).position !== "static");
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

/** Under the subject, an inner shadow may be of any colour too. */
function decorations(element: Element, point: Aim, isBelow: boolean): Paint[] {
  const paints = floatingPseudos(element, point).flatMap(([name]) => pseudoPaints(element, name));
  const isShaded = isBelow && getComputedStyle(element).boxShadow.includes("inset");
  return isShaded ? [...paints, { colour: [0, 0, 0, 0], varies: true }] : paints;
}

/** The subject's own and its near ancestors' pseudo-elements lie over it unless it has been lifted above them. */
function raisedDecorations(element: Element, subject: Element, point: Aim): Paint[] {
  const lifted = closest(subject, (outer) => outer === element || isLifted(getComputedStyle(outer)));
  if (lifted !== element) return [];
  return floatingPseudos(element, point).flatMap(([name, style]) =>
    Number(style.zIndex) < 0 ? [] : pseudoPaints(element, name),
  );
}

function isLifted(style: CSSStyleDeclaration): boolean {
  return style.position !== "static" || style.zIndex !== "auto" || style.transform !== "none" || style.opacity !== "1";
}
