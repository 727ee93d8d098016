// Knows a switch that has neither a role nor a native control by its look: a pill with a round knob at one end.

import { isFilled } from "./looks";
import { allInside, type Box, firstInside, type Scan } from "./scan";
import { wordsOf } from "./text";
import { isField } from "./widget";

export function markDrawnSwitches(page: Scan): void {
  for (const box of page.boxes) {
    const knob = (box.role === "clickable" || box.role === "button") && isPill(box) && knobOf(box);
    const holder = box.parent?.element.localName === "label" ? box.parent : box;
    if (
      knob &&
      /^(on|off|yes|no|)$/i.test(wordsOf(page, box)) &&
      !box.element.hasAttribute("aria-pressed") &&
      !firstInside(holder, isField)
    )
      Object.assign(box, { role: "switch", knob });
  }
}

function isPill({ visible, rect, style }: Box): boolean {
  const isSized =
    rect.height >= 12 && rect.height <= 40 && rect.width >= 1.4 * rect.height && rect.width <= 4 * rect.height;
  return visible && isSized && parseFloat(style.borderTopLeftRadius) >= rect.height * 0.4;
}

function knobOf(pill: Box): Box | undefined {
  const isKnob = (box: Box): boolean =>
    box.visible &&
    !box.glyph &&
    Math.abs(box.rect.width - box.rect.height) < 2 &&
    box.rect.height >= pill.rect.height * 0.55 &&
    box.rect.height <= pill.rect.height + 10 &&
    Math.min(Math.abs(box.rect.left - pill.rect.left), Math.abs(box.rect.right - pill.rect.right)) <=
      pill.rect.width / 3 &&
    (isFilled(box) || getComputedStyle(box.element, "::before").content !== "none") &&
    !box.element.textContent?.trim() &&
    (box.style.position === "absolute" || box.style.transform !== "none");
  const knobs = isFilled(pill) ? allInside(pill, isKnob) : [];
  return knobs.length === 1 ? knobs[0] : undefined;
}

/** A switch is on when its knob is at the end at which lines of text end. */
export function isSwitchedOn(pill: Box, knob: Box): boolean {
  const isOnTheRight = knob.rect.left - pill.rect.left > pill.rect.right - knob.rect.right;
  return isOnTheRight === (pill.style.direction === "ltr");
}
