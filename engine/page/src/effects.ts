// Works out what CSS filters and blend modes do to colours.

import type { Colour } from "./paint";

type Change = (channel: number) => number;

const FILTERS: Record<string, (amount: number) => Change> = {
  invert: (amount) => (channel) => channel + (255 - 2 * channel) * amount,
  brightness: (amount) => (channel) => channel * amount,
  contrast: (amount) => (channel) => (channel - 128) * amount + 128,
};

const BLENDS: Record<string, (top: number, bottom: number) => number> = {
  multiply: (top, bottom) => (top * bottom) / 255,
  screen: (top, bottom) => top + bottom - (top * bottom) / 255,
  darken: Math.min,
  lighten: Math.max,
  difference: (top, bottom) => Math.abs(top - bottom),
  exclusion: (top, bottom) => top + bottom - (2 * top * bottom) / 255,
};

function mapped(colour: Colour, change: (channel: number, at: number) => number): Colour {
  const [red, green, blue] = colour.map((channel, at) => Math.max(0, Math.min(255, change(channel, at))));
  return [red, green, blue, colour[3]];
}

/** Applies a CSS filter to a colour. Filters that change only the hue are skipped, since text stays as legible. */
export function throughFilter(colour: Colour, filter: string): Colour {
  for (const [, name, amount] of filter.matchAll(/(invert|brightness|contrast)\(([\d.]+)\)/g))
    colour = mapped(colour, FILTERS[name](Number(amount)));
  return colour;
}

/** Returns the colour of `top` blended onto `bottom`, or `undefined` for a blend mode that is not implemented here. */
export function blended(top: Colour, bottom: Colour, mode: string): Colour | undefined {
  return BLENDS[mode] && mapped(top, (channel, at) => BLENDS[mode](channel, bottom[at]));
}

/** How much of the difference between black and white a cover of this colour takes away when it is blended in. */
export function hidingPower(colour: Colour, mode: string): number {
  if (mode === "normal") return 1;
  const left = [0, 1, 2].map((at) =>
    Math.abs((BLENDS[mode]?.(colour[at], 255) ?? 255) - (BLENDS[mode]?.(colour[at], 0) ?? 0)),
  );
  return 1 - Math.max(...left) / 255;
}
