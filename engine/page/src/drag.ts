// Firefox lets automated input start an HTML drag but not always end one, so the page ends what is left over.

import { afterPaint, listen } from "./change";
import type { Aim } from "./protocol";
import { elementAt } from "./tree";

let dragged: { start: DragEvent; source: EventTarget; data: DataTransfer } | undefined;

export function trackDrags(): void {
  const note = (event: Event): void => {
    const [start, data] = [event as DragEvent, new DataTransfer()];
    if (start.isTrusted) dragged = { start, source: event.composedPath()[0], data };
    // The data can be read only during the event, and only after the page's own handler has set it.
    const copy = (): void => start.dataTransfer?.types.forEach((type) => data.setData(type, start.dataTransfer!.getData(type)));
    listen.call(window, "dragstart", copy, { once: true });
  };
  listen.call(window, "dragstart", note, true);
  for (const type of ["drop", "dragend"]) listen.call(window, type, () => (dragged = undefined), true);
}

export async function finishDrag({ x, y }: Aim): Promise<void> {
  await afterPaint();
  const target = elementAt(x, y);
  if (!dragged || dragged.start.defaultPrevented || !target) return;
  const { source, data } = dragged;
  const options = { dataTransfer: data, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
  const isAccepted = (to: EventTarget, type: string): boolean => !to.dispatchEvent(new DragEvent(type, options));
  isAccepted(target, "dragenter");
  if (isAccepted(target, "dragover")) isAccepted(target, "drop");
  isAccepted(source, "dragend");
  await afterPaint();
}
