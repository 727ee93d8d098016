// Completes HTML drags. Over WebDriver, real input may fail to start a drag or to end one, so this dispatches the
// events that are missing.

import { afterPaint, listen } from "./change";
import type { Point } from "./protocol";
import { closest, elementAt } from "./tree";

let drag: { source: Element; data: DataTransfer; start?: Event } | undefined;

export function trackDrags(): void {
  const press = (event: Event): void => {
    const source = closest(event.composedPath()[0] as Element, (outer) => outer.matches?.("[draggable=true]"));
    drag = source ? { source, data: new DataTransfer() } : undefined;
  };
  const start = (event: Event): void => {
    const { dataTransfer } = event as DragEvent;
    if (!drag || !event.isTrusted) return;
    drag.start = event;
    // The data can be read only during the event, and only after the page's own handler has set it.
    const copy = (): void =>
      dataTransfer?.types.forEach((type) => drag?.data.setData(type, dataTransfer.getData(type)));
    listen.call(window, "dragstart", copy, { once: true });
  };
  listen.call(window, "pointerdown", press, true);
  listen.call(window, "dragstart", start, true);
  for (const type of ["drop", "dragend"]) listen.call(window, type, () => (drag = undefined), true);
}

export async function finishDrag({ x, y }: Point): Promise<void> {
  await afterPaint();
  const target = elementAt(x, y);
  if (!drag || !target) return;
  const { source, data, start } = drag;
  const options = { dataTransfer: data, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
  const isPrevented = (to: Element, type: string): boolean => !to.dispatchEvent(new DragEvent(type, options));
  if (start ? start.defaultPrevented : isPrevented(source, "dragstart")) return;
  await afterPaint();
  isPrevented(target, "dragenter");
  if (isPrevented(target, "dragover")) isPrevented(target, "drop");
  isPrevented(source, "dragend");
  await afterPaint();
}
