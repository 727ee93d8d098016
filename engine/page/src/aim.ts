// Finds a point at which real input will reach an element, and stops input that would land on anything else.

import { mayRedirect } from "./quiescence";
import { afterPaint, afterQueuedTasks, isScriptless, later, listen, nextFrame, restyled } from "./change";
import { now } from "./clock";
import { elementOf } from "./handles";
import { endTyping, lostFields } from "./keys";
import { nameOf } from "./names";
import type { Landing, Needs, Obstacle, Point } from "./protocol";
import { isControl, isDisabled, roleOf, TOGGLED } from "./roles";
import { rowOf } from "./areas";
import { noteActionOn } from "./scenery";
import { isLeftOpen } from "./options";
import { hasWords, wordsOf } from "./text";
import { endOfOwnText, standInFor } from "./widget";
import { around, lastScan, type Scan, scan } from "./scan";
import { closest, elementAt, holds, labelsOf, outermostClosedHost, parentOf } from "./tree";
import { beginAction, tasks } from "./work";

const MOVES =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|padding|(max|min)?(width|height)|flex|grid|offset)/i;
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.1],
  [0.96, 0.9],
];

/** Returns a point at which input will reach the element, scrolling if need be, or else what is in the way. */
export async function aim(handle: number, needs: Needs): Promise<Point | Obstacle> {
  guarded = undefined;
  endTyping();
  const element = elementOf(handle);
  if (!element) return { obstacle: "gone" };
  noteActionOn(element);
  if (mayRedirect() && !isNews(element)) return { obstacle: "leaving" };
  if (needs.enabled && isDisabled(element)) return { obstacle: "disabled" };
  if (!needs.dropping && (await isMoving(element))) return { obstacle: "moving" };
  if (!element.isConnected) return { obstacle: "gone" };
  const labels = [...labelsOf(element), standInFor(element) ?? []].flat();
  let cover: Element | null = null;
  const accepts = (hit: Element): boolean => {
    const owner = [element, ...labels].find((outer) => holds(outer, hit));
    // A click on another control inside the element would be a click on the wrong element.
    if (owner && (needs.at || needs.dropping)) return true;
    if (owner)
      return [element, owner].includes(
        closest(hit, (inner) => inner === owner || isSeparateControl(inner, element)) as HTMLElement,
      );
    if (holds(hit, element) && !isControl(roleOf(element)) && getComputedStyle(element).pointerEvents === "none")
      return true;
    // A web component may take the clicks for the one control in its shadow root.
    if (
      hit === (element.getRootNode() as ShadowRoot).host &&
      getComputedStyle(element).pointerEvents === "none" &&
      !isSeparateControl(element, hit)
    )
      return true;
    if (takesClicksFor(hit, element) || (needs.field && decorates(hit, element))) return true;
    // What is being dragged follows the pointer.
    if (needs.dropping && closest(hit, (outer) => getComputedStyle(outer).cursor === "grabbing")) return true;
    if (!holds(hit, element)) cover ??= hit;
    return false;
  };
  // Try several scroll positions, since a sticky header or footer may hide the element in one and not in another.
  for (const block of [undefined, "center", "start", "end"] as const) {
    for (const target of [ownPartOf(element), ...labels]) {
      if (block) target.scrollIntoView({ block, inline: "center", behavior: "instant" });
      const point = needs.at ? pointAt(element, needs.at, accepts) : spotOn(target, accepts, !block);
      if (!point) continue;
      if (needs.guard) guard(elementAt(point.x, point.y), [element, ...labels]);
      beginInput();
      return point;
    }
  }
  if (cover && isLeftOpen(cover, element)) return { obstacle: "under_list" };
  return cover ? coveredBy(cover) : { obstacle: "unreachable" };
}

/** Returns the words of a node or a column's header, since the rest of it may be other nodes or take no click. */
function ownPartOf(element: Element): Element {
  const page = lastScan();
  const box = page.byElement.get(element);
  if (!box || !(/^(treeitem|columnheader)$/.test(box.role) || (box.role === "menuitem" && endOfOwnText(box) < box.to)))
    return element;
  return (
    page.pieces
      .slice(box.from, endOfOwnText(box))
      .find((piece) => piece.shown && !piece.box.glyph && hasWords(piece.text))?.box.element ?? element
  );
}

function pointAt(element: Element, offset: Point, accepts: (hit: Element) => boolean): Point | undefined {
  const { left, top } = element.getBoundingClientRect();
  const point = { x: Math.ceil(left + offset.x), y: Math.ceil(top + offset.y) };
  const hit = elementAt(point.x, point.y);
  return hit && accepts(hit) ? point : undefined;
}

/**
 * Whether a label lets clicks through to the shape that it is written on, as in a diagram, or a native control lets them
 * through to what is drawn for it. The two must be all that their group holds words for.
 */
function takesClicksFor(hit: Element, label: Element): boolean {
  const group = closest(label, (outer) => holds(outer, hit));
  if (!group || getComputedStyle(label).pointerEvents !== "none") return false;
  if (TOGGLED.has(roleOf(label)))
    return group === hit && !isDisabled(label) && hit.getBoundingClientRect().height <= 64;
  const isShape = label instanceof SVGElement && group.localName === "g" && hit.parentElement === group;
  return (
    !isControl(roleOf(label)) &&
    (isShape ||
      (group.textContent?.trim() === label.textContent?.trim() && group.getBoundingClientRect().height <= 120))
  );
}

/** Returns the left, top, width and height of the row or the card that an element is the title of. */
export function rowBox(handle: number): [number, number, number, number] {
  const page = scan();
  const box = page.byElement.get(elementOf(handle)!);
  const { left, top, width, height } = ((box && rowOf(page, box)) ?? box)?.rect ?? new DOMRect();
  return [Math.round(left), Math.round(top), Math.round(width), Math.round(height)];
}

/** The page as it was when the last action in it was aimed. */
let beforeLastAction: Scan | undefined;

export function beginInput(): void {
  beforeLastAction = lastScan();
  beginAction();
}

/**
 * Whether the last action brought up the element, and nothing like it was there before. Such an element may soon
 * vanish, as an "Undo" button does.
 */
function isNews(element: Element): boolean {
  const isAlike = (other: Element): boolean =>
    other === element || (other.localName === element.localName && other.textContent === element.textContent);
  return !!beforeLastAction && !beforeLastAction.boxes.some((box) => box.visible && isAlike(box.element));
}

function isSeparateControl(inner: Element, target: Element): boolean {
  const role = roleOf(inner);
  // A web component's text may be in its shadow root, so what is drawn is compared too.
  const page = lastScan();
  const [innerBox, targetBox] = [page.byElement.get(inner), page.byElement.get(target)];
  return (
    isControl(role) &&
    role !== "option" &&
    roleOf(target) !== "combobox" &&
    inner.textContent?.trim() !== target.textContent?.trim() &&
    !(
      innerBox &&
      targetBox &&
      hasWords(wordsOf(page, innerBox)) &&
      wordsOf(page, innerBox) === wordsOf(page, targetBox)
    )
  );
}

function decorates(hit: Element, field: Element): boolean {
  const wrapper = closest(field, (outer) => holds(outer, hit));
  const height = field.getBoundingClientRect().height;
  return (
    !!wrapper &&
    (!isControl(roleOf(hit)) || (roleOf(hit) === "combobox" && holds(hit, field))) &&
    wrapper.getBoundingClientRect().height <= height + 40 &&
    hit.getBoundingClientRect().height <= height + 40
  );
}

/**
 * Returns a point on the target at which `accepts` allows the element that is hit. With `centreOnly` it tries only the
 * centre, so that the caller scrolls first unless the centre is clear.
 */
function spotOn(target: Element, accepts: (hit: Element) => boolean, centreOnly: boolean): Point | undefined {
  const range = document.createRange();
  // The text in a slot belongs to its host.
  range.selectNodeContents(
    (target instanceof HTMLSlotElement && target.assignedNodes().find((node) => node.textContent?.trim())) || target,
  );
  const sized = (rects: DOMRectList): DOMRect[] => [...rects].filter((rect) => rect.width > 1 && rect.height > 1);
  const own = sized(target.getClientRects());
  for (const rect of (own.length ? own : sized(range.getClientRects())).slice(0, 4)) {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    if (width <= 1 || height <= 1) continue;
    for (const [across, down] of centreOnly ? SPOTS.slice(0, 1) : SPOTS) {
      const point = { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      const hit = elementAt(point.x, point.y);
      if (hit && accepts(hit)) return point;
    }
  }
}

export function coveredBy(hit: Element): Obstacle & { obstacle: "covered" } {
  const page = scan();
  const box = page.byElement.get(closest(hit, (outer) => page.byElement.has(outer)) ?? hit);
  const floats = (element: Element): boolean => /fixed|absolute|sticky/.test(getComputedStyle(element).position);
  const dialog = around(box, (outer) => outer.role === "dialog");
  const layer = dialog ?? around(box, (outer) => floats(outer.element)) ?? box;
  // A backdrop has no name, so the cover is reported as the dialog that the backdrop belongs to.
  const isBare = layer && !layer.role && !layer.children.length;
  const owner = page.boxes.findLast(
    (other) => other.role === "dialog" && other.visible && (isBare || (layer && holds(layer.element, other.element))),
  );
  const cover = dialog ?? owner ?? layer;
  return { obstacle: "covered", role: cover?.role || "element", name: cover ? nameOf(page, cover) : "" };
}

/**
 * Whether the element is moving. It waits for animation frames only when something suggests movement, since each frame
 * costs as much as a whole step.
 */
async function isMoving(element: Element): Promise<boolean> {
  const running = document
    .getAnimations()
    .flatMap((animation) => (animation.playState === "running" ? (animation.effect as KeyframeEffect) : []));
  const moving = running.filter(
    (effect) =>
      effect.target &&
      effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => key !== "offset" && MOVES.test(key))),
  );
  const carries = (effect: KeyframeEffect): boolean => !effect.pseudoElement && holds(effect.target!, element);
  const ends = (effect: KeyframeEffect): boolean => Number(effect.getComputedTiming().endTime) < Infinity;
  if (moving.some((effect) => carries(effect) && ends(effect))) return true;
  let scripted = false;
  for (let outer: Element | null = element; outer; outer = parentOf(outer))
    scripted ||= now() - (restyled.get(outer) ?? -1000) < 100;
  if (
    !scripted &&
    !moving.some((effect) => carries(effect) || ends(effect)) &&
    ![...tasks].some((task) => task.kind === "frame")
  )
    return false;
  const centre = (): number[] => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  };
  const before = centre();
  await new Promise((resolve) => (scripted || nextFrame(() => nextFrame(resolve)), later(resolve, 60)));
  return centre().some((position, axis) => Math.abs(position - before[axis]) > 0.5);
}

/** Maps a point in a frame to this document. */
export function throughFrame(frame: HTMLElement, inner: Point): Point {
  const rect = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = rect.width / frame.offsetWidth;
  return {
    x: rect.left + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale,
    y: rect.top + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * scale,
  };
}

/** Scrolls to a point in a frame, and checks that nothing lies over the frame there. */
export async function aimThrough(handle: number, inner: Point, needs: Needs): Promise<Point | Obstacle> {
  guarded = undefined;
  const frame = elementOf<HTMLIFrameElement>(handle);
  if (!frame) return { obstacle: "gone" };
  // The browser routes input to a cross-process frame by where the frame was last drawn, and scrolls the frame's hosts
  // only later, so such a frame needs two paints first.
  const afterRedrawing = async (): Promise<unknown> => frame.contentDocument ?? afterPaint().then(afterPaint);
  const hit = (): Element | null => {
    const { x, y } = throughFrame(frame, inner);
    return elementAt(x, y);
  };
  await afterRedrawing();
  if (await isMoving(frame)) return { obstacle: "moving" };
  if (hit() !== frame) {
    frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    if (frame.getBoundingClientRect().height > innerHeight)
      scrollBy({ top: throughFrame(frame, inner).y - innerHeight / 2, behavior: "instant" });
    await afterRedrawing();
  }
  const cover = hit();
  if (cover !== frame) return cover ? coveredBy(cover) : { obstacle: "unreachable" };
  // Input that is meant for the frame must not reach any element of this document.
  if (needs.guard) guard(null, []);
  beginAction();
  return throughFrame(frame, inner);
}

let guarded: { targets: Element[]; landing: Landing } | undefined;

function guard(hit: Element | null, targets: Element[]): void {
  if (isScriptless) return;
  guarded = {
    targets: hit && holds(hit, targets[0]) ? [hit, ...targets] : hit ? [...targets, hit] : targets,
    landing: "none",
  };
  guardInput();
}

function screen(event: Event): void {
  if (!guarded || !event.isTrusted) return;
  if (guarded.landing === "none")
    guarded.landing =
      guarded.targets.some((target) => reaches(event, target)) && !lostFields().length ? "hit" : "missed";
  if (guarded.landing === "hit") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function reaches(event: Event, target: Element): boolean {
  const host = outermostClosedHost(target);
  const { clientX, clientY } = event as MouseEvent;
  return event.composedPath().includes(host) && (host === target || holds(target, elementAt(clientX, clientY)));
}

/**
 * Turns off the input guard in a frame's host. Returns whether the guard stopped input that was meant for the frame.
 */
export function stoppedInput(): boolean {
  const landing = guarded?.landing;
  guarded = undefined;
  return landing === "missed";
}

/**
 * Installs the input guard's listeners, which run before the page's own. `document.open` drops listeners, so this is
 * called again before input.
 */
export function guardInput(): void {
  for (const type of [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "auxclick",
    "dblclick",
    "contextmenu",
  ]) {
    listen.call(window, type, screen, true);
  }
}

/**
 * Returns where the guarded input landed. A new document has no guard, which means that the input hit and navigated.
 */
export async function landed(): Promise<Landing> {
  for (const end = now() + 1000; guarded?.landing === "none" && now() < end;)
    await new Promise((resolve) => later(resolve, 10));
  await afterQueuedTasks();
  const landing = guarded?.landing ?? "hit";
  guarded = undefined;
  return landing;
}
