/** Turns gestures into the protocol's mouse and key events. */
import type { Point } from "./in-page.js";
import type { KeyInput, MouseInput } from "./protocol.js";

export type Modifier = "Control" | "Shift";

const MODIFIER_BITS: Record<Modifier, number> = { Control: 2, Shift: 8 };
const DRAG_STEPS = 5;

export function clickEvents(point: Point, button: "left" | "right", count: number): MouseInput[] {
  const events: MouseInput[] = [{ type: "mouseMoved", ...point }];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    events.push({ type: "mousePressed", ...point, button, clickCount }, { type: "mouseReleased", ...point, button, clickCount });
  }
  return events;
}

export function dragEvents(from: Point, to: Point): MouseInput[] {
  const events: MouseInput[] = [
    { type: "mouseMoved", ...from },
    { type: "mousePressed", ...from, button: "left", clickCount: 1 },
  ];
  for (let step = 1; step <= DRAG_STEPS; step++) {
    const share = step / DRAG_STEPS;
    events.push({ type: "mouseMoved", x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, button: "left" });
  }
  return [...events, { type: "mouseReleased", ...to, button: "left", clickCount: 1 }];
}

/** Presses and releases `key`, which is "Enter", a space or a letter. */
export function keyEvents(key: string, held: Modifier[] = []): KeyInput[] {
  const isEnter = key === "Enter";
  const character = isEnter ? "\r" : key;
  const event = {
    key,
    code: isEnter ? "Enter" : key === " " ? "Space" : `Key${key.toUpperCase()}`,
    windowsVirtualKeyCode: character.toUpperCase().charCodeAt(0),
    modifiers: held.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0),
  };
  return [
    { type: "keyDown", ...event, text: held.includes("Control") ? undefined : character },
    { type: "keyUp", ...event },
  ];
}
