/** Measures the ink that one picture has and another lacks. */
import { PNG } from "pngjs";

export interface Ink {
  /** The area in pixels, where a pixel that is half as strong as a stroke's core counts as half. */
  area: number;
  /** The WCAG contrast ratio between a stroke's core and what lies behind it. */
  contrast: number;
}

interface ChangedPixel {
  offset: number;
  strength: number;
}

/** Most of a glyph's pixels lie on a smoothed edge, so its colour is read among the strongest. */
const CORE_PERCENTILE = 0.9;
/** Blending text with a background of its own colour can move a channel by this much out of 255, which nobody sees. */
const ROUNDING = 2;
const CHANNEL_WEIGHTS = [0.2126, 0.7152, 0.0722];

/** Takes two PNG files of one size, and returns nothing if every pixel is the same but for rounding. */
export function inkBetween(withText: Buffer, withoutText: Buffer): Ink | undefined {
  if (withText.equals(withoutText)) return undefined;
  const inked = PNG.sync.read(withText).data;
  const blank = PNG.sync.read(withoutText).data;

  const changed: ChangedPixel[] = [];
  for (let offset = 0; offset < inked.length; offset += 4) {
    const red = Math.abs(inked[offset] - blank[offset]);
    const green = Math.abs(inked[offset + 1] - blank[offset + 1]);
    const blue = Math.abs(inked[offset + 2] - blank[offset + 2]);
    if (Math.max(red, green, blue) > ROUNDING) changed.push({ offset, strength: red + green + blue });
  }
  if (changed.length === 0) return undefined;

  changed.sort((a, b) => a.strength - b.strength);
  const core = changed[Math.floor(changed.length * CORE_PERCENTILE)];
  const area = changed.reduce((sum, { strength }) => sum + Math.min(strength / core.strength, 1), 0);
  const ratio = (luminance(inked, core.offset) + 0.05) / (luminance(blank, core.offset) + 0.05);
  return { area, contrast: Math.max(ratio, 1 / ratio) };
}

/** The relative luminance of a pixel, as WCAG defines it. */
function luminance(pixels: Buffer, offset: number): number {
  return CHANNEL_WEIGHTS.reduce((sum, weight, channel) => {
    const value = pixels[offset + channel] / 255;
    const linear = value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    return sum + weight * linear;
  }, 0);
}
