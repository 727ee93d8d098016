// The colours that elements put on the screen, as far as their styles and pictures tell.

import { closest } from "./tree";

/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Colour = [number, number, number, number];

export interface Paint {
  colour: Colour;
  /** Whether the paint is a picture or a gradient, in which case only the alpha of `colour` means anything. */
  varies: boolean;
}

export const CLEAR: Colour = [0, 0, 0, 0];
const PICTURE: Paint = { colour: [0, 0, 0, 1], varies: true };
const COLOUR_FUNCTION = /\b(rgba?|color|(ok)?l(ab|ch))\([^()]*\)/g;

/** Draws on a canvas of one pixel and reads it. It throws for a picture from another origin. */
function pixel(draw: (context: OffscreenCanvasRenderingContext2D) => void): Colour {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  draw(context);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

export function colourOf(css: string): Colour {
  if (!css.startsWith("rgb")) return pixel((context) => ((context.fillStyle = css), context.fillRect(0, 0, 1, 1)));
  const [red, green, blue, alpha = 1] = css.match(/[\d.]+/g)!.map(Number);
  return [red, green, blue, alpha];
}

export function faded([red, green, blue, alpha]: Colour, opacity: number): Colour {
  return [red, green, blue, alpha * opacity];
}

/** Returns the colour of `top` painted over `bottom`. */
export function over(top: Colour, bottom: Colour): Colour {
  const through = bottom[3] * (1 - top[3]);
  const alpha = top[3] + through;
  const mix = (channel: number): number => (top[channel] * top[3] + bottom[channel] * through) / (alpha || 1);
  return [mix(0), mix(1), mix(2), alpha];
}

/** Returns the largest difference between two colours in any of red, green and blue. */
export function distance(one: Colour, other: Colour): number {
  return Math.max(...[0, 1, 2].map((channel) => Math.abs(one[channel] - other[channel])));
}

export function opacityOf(style: CSSStyleDeclaration): number {
  const filtered = Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
  const mask = style.maskImage.includes("url(") ? null : style.maskImage.match(COLOUR_FUNCTION);
  const masked = mask ? Math.max(...mask.map((stop) => colourOf(stop)[3])) : 1;
  return style.display === "contents" ? 1 : Number(style.opacity) * filtered * masked;
}

/** Returns the colour of an element's text, or `undefined` if the text has several or a background shows through it. */
export function inkOf(element: Element, style: CSSStyleDeclaration): Colour | undefined {
  const isShape = element instanceof SVGElement && element.localName !== "foreignObject";
  if (isShape && (style.fill + style.stroke).includes("url")) return undefined;
  if (!isShape && stencilOf(element)) return undefined;
  const painted = (css: string, opacity = "1"): Colour =>
    css === "none" ? CLEAR : faded(colourOf(css), Number(opacity));
  const outline = parseFloat(style.webkitTextStrokeWidth) > 0 ? style.webkitTextStrokeColor : "none";
  const own = isShape
    ? [painted(style.fill, style.fillOpacity), painted(style.stroke, style.strokeOpacity)]
    : [painted(style.webkitTextFillColor), painted(outline)];
  const shadows = (style.textShadow.match(COLOUR_FUNCTION) ?? []).map(colourOf);
  const [first = CLEAR, ...others] = [...own, ...shadows].filter((colour) => colour[3] > 0);
  return others.some((other) => distance(other, first) > 2) ? undefined : first;
}

/** The element whose background shows through this one's text, as with `background-clip: text`. */
export function stencilOf(element: Element): Element | undefined {
  return closest(element, (outer) => isStencil(getComputedStyle(outer))) ?? undefined;
}

/**
 * Whether an element's text is moved or painted apart from `stencil`, and so gets none of that element's background.
 */
export function leavesStencil(element: Element, stencil: Element): boolean {
  const isApart = (outer: Element): boolean => {
    const { position, contentVisibility, transform, rotate, scale } = getComputedStyle(outer);
    const isMoved = !new DOMMatrix(transform).isIdentity || rotate !== "none" || scale !== "none";
    return isMoved || /absolute|fixed/.test(position) || contentVisibility === "auto";
  };
  return closest(element, (outer) => outer === stencil || isApart(outer)) !== stencil;
}

function isStencil(style: CSSStyleDeclaration): boolean {
  return style.backgroundClip.includes("text") && style.display !== "contents";
}

/** Returns the layers of a background, the topmost first. */
export function backgroundOf(style: CSSStyleDeclaration): Paint[] {
  if (isStencil(style) || style.display === "contents") return [];
  const flat = { colour: colourOf(style.backgroundColor), varies: false };
  const image = style.backgroundImage;
  if (image === "none") return [flat];
  const isStretched =
    /cover|100% 100%/.test(style.backgroundSize) || (style.backgroundSize === "auto" && !image.includes("url("));
  if (style.backgroundRepeat !== "repeat" && !isStretched) return [{ colour: CLEAR, varies: true }, flat];
  if (image.includes("url("))
    return [!isStretched && isWatermark(image) ? { colour: CLEAR, varies: true } : PICTURE, flat];
  const stops = (image.match(COLOUR_FUNCTION) ?? []).map(colourOf);
  const [thinnest = CLEAR] = stops.toSorted((one, other) => one[3] - other[3]);
  const varies = stops.some((stop) => distance(stop, thinnest) > 2 || stop[3] !== thinnest[3]);
  return [{ colour: thinnest, varies }, flat];
}

const tiles = new Map<string, HTMLImageElement>();

/**
 * Whether a repeated background is mostly transparent. An image that cannot be read, or has not loaded yet, is taken to
 * be opaque.
 */
function isWatermark(background: string): boolean {
  const address = /^url\("(.*)"\)$/.exec(background)?.[1].replace(/\\(.)/g, "$1");
  if (!address) return false;
  const tile = tiles.get(address) ?? Object.assign(new Image(), { src: address });
  tiles.set(address, tile);
  try {
    const mean = pixel((context) => ((context.imageSmoothingQuality = "high"), context.drawImage(tile, 0, 0, 1, 1)));
    return tile.complete && mean[3] < 0.25;
  } catch {
    return false;
  }
}

/** What an element itself paints at a point, the topmost layer first. */
export function paintsOf(element: Element, x: number, y: number): Paint[] {
  const style = getComputedStyle(element);
  if (element instanceof SVGGeometryElement) {
    if (style.fill === "none") return [];
    if (style.fill.startsWith("url")) return [PICTURE];
    return [{ colour: faded(colourOf(style.fill), Number(style.fillOpacity)), varies: false }];
  }
  if (style.visibility !== "visible") return [];
  return [...borderAt(element, style, x, y), ...contentOf(element, x, y), ...backgroundOf(style)];
}

function borderAt(element: Element, style: CSSStyleDeclaration, x: number, y: number): Paint[] {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const depths = [
    ["Top", y - top],
    ["Bottom", bottom - y],
    ["Left", x - left],
    ["Right", right - x],
  ] as const;
  const [side] = depths.find(([side, depth]) => depth >= 0 && depth < parseFloat(style[`border${side}Width`])) ?? [];
  return side && style[`border${side}Style`] === "solid"
    ? [{ colour: colourOf(style[`border${side}Color`]), varies: false }]
    : [];
}

function contentOf(element: Element, x: number, y: number): Paint[] {
  if (element instanceof HTMLIFrameElement) {
    const inner = element.contentDocument;
    const roots = inner ? [inner.body, inner.documentElement].filter(Boolean) : undefined;
    return roots?.flatMap((root) => backgroundOf(getComputedStyle(root))) ?? [PICTURE];
  }
  if (/^(video|object|embed|image)$/.test(element.localName)) return [PICTURE];
  if (!(element instanceof HTMLImageElement || element instanceof HTMLCanvasElement)) return [];
  const { left, top, width, height } = element.getBoundingClientRect();
  try {
    const colour = pixel((context) => context.drawImage(element, left - x, top - y, width, height));
    return [{ colour, varies: true }];
  } catch {
    return [PICTURE];
  }
}

/** Returns the colour that the browser paints under the whole document. */
export function canvasColour(): Colour {
  const schemes = getComputedStyle(document.documentElement).colorScheme;
  const stated =
    schemes === "normal" ? document.querySelector("meta[name=color-scheme]")?.getAttribute("content") : schemes;
  const isDark =
    stated?.includes("dark") && (!stated.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}
