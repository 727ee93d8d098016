// What a snapshot needs besides markup to look as the page did: scroll positions, the top layer, the pointer and the
// focus, canvases, and the addresses of images and fonts. The web app's `snapshots.ts` puts the first three back.

import { textsOn } from "./canvas";
import { listen } from "./change";
import { childrenOf, focused, parentOf } from "./tree";

const MOST_FILES = 60;
/** A canvas is drawn into a picture of at most this many pixels. */
const LARGEST_PICTURE = 1_000_000;
const LONGEST_PICTURE = 500_000;
const FONT = /\.(woff2?|[ot]tf)($|[?#])/;

interface Scenery {
  actedOn?: Element;
  /** Something has changed with no mutation since the last snapshot. */
  hasMoved: boolean;
  /** The pseudo-classes of the elements that have the pointer or the focus in them. */
  pseudoClasses: Map<Element, string>;
}

export const scenery: Scenery = { hasMoved: false, pseudoClasses: new Map() };
const files = new Set<string>();

export function trackScenery(): void {
  for (const type of ["scroll", "toggle", "focusin"]) listen.call(window, type, () => (scenery.hasMoved = true), true);
}

export function noteActionOn(element: Element): void {
  Object.assign(scenery, { actedOn: element, hasMoved: true });
}

/** Fills `scenery.pseudoClasses`. It follows two chains of elements, since asking every element would slow a large page. */
export function findPointerAndFocus(): void {
  const found = (scenery.pseudoClasses = new Map());
  const add = (element: Element, name: string): unknown => found.set(element, `${found.get(element) ?? ""} ${name}`);
  // On a page with no doctype, a bare `:hover` matches only links.
  const isHovered = (node: Node): node is Element => node instanceof Element && node.matches(":is(:hover)");
  let hovered = [...document.children].find(isHovered);
  for (; hovered; hovered = Array.from(childrenOf(hovered)).find(isHovered)) add(hovered, "hover");
  for (let outer = focused(); outer?.matches(":focus-within"); outer = parentOf(outer))
    for (const name of ["focus", "focus-visible", "focus-within"]) if (outer.matches(`:${name}`)) add(outer, name);
}

/** Returns the attributes that stand for an element's state, and notes the image that it shows. */
export function stateOf(element: Element): string {
  let state = element === scenery.actedOn ? " data-reprise-acted" : "";
  const pseudoClasses = scenery.pseudoClasses.get(element);
  if (pseudoClasses) state += ` data-reprise-is="${pseudoClasses.trim()}"`;
  // A tracking pixel is no part of the scene, and must not be fetched again.
  if (element instanceof HTMLImageElement && element.naturalWidth > 1) noteFile(element.currentSrc);
  if (element.firstChild && (element.scrollTop || element.scrollLeft))
    state += ` data-reprise-scroll="${Math.round(element.scrollLeft)} ${Math.round(element.scrollTop)}"`;
  if (element.localName === "dialog" && element.matches(":modal")) state += " data-reprise-modal";
  if (element.hasAttribute("popover") && element.matches(":popover-open")) state += " data-reprise-popover";
  return state;
}

function noteFile(address: string): void {
  if (files.size < MOST_FILES && address.startsWith("http")) files.add(address.split("#")[0]);
}

/** Returns a mark for each image and font that the document has loaded, by which the runner knows to fetch them. */
export function marksOfFiles(): string {
  for (const { name, initiatorType } of performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    if (FONT.test(name) || (initiatorType === "css" && !name.includes(".css"))) noteFile(name);
  return [...files].map((address) => `<!--reprise-file ${address} -->`).join("");
}

/**
 * Returns the content that a browser shows for a canvas where no script runs: its picture. The texts that were drawn on it
 * come with that, so that the engine can see a secret among them.
 */
export function pictureOf(canvas: HTMLCanvasElement, escape: (text: string) => string): string {
  const { width, height, bottom, top } = canvas.getBoundingClientRect();
  if (width < 2 || height < 2 || bottom < 0 || top > innerHeight) return "";
  const scale = Math.min(1, Math.sqrt(LARGEST_PICTURE / (width * height)));
  const copy = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  let picture = "";
  try {
    copy.getContext("2d")!.drawImage(canvas, 0, 0, copy.width, copy.height);
    picture = copy.toDataURL();
  } catch {
    // A canvas that has another site's image on it cannot be read.
  }
  const source = picture && picture.length <= LONGEST_PICTURE ? ` data-reprise-canvas src="${picture}"` : "";
  const texts = escape([...textsOn(canvas)].join(""));
  return `<img${source} alt="" data-texts="${texts}" style="all:revert;display:block;width:${width}px;height:${height}px">`;
}
