// Uploads files. They are created inside the page, so that they also reach a browser on another machine.

import { until } from "./quiescence";
import { afterQueuedTasks, listen, wake } from "./change";
import { elementOf } from "./handles";
import { hook } from "./hook";
import { beginAction } from "./work";
import type { Upload } from "./protocol";

let expecting = false;
let opened: HTMLInputElement | undefined;

const isFileInput = (target: unknown): target is HTMLInputElement =>
  target instanceof HTMLInputElement && target.type === "file";

function intercept(event: Event): void {
  const target = event.composedPath()[0];
  if (!expecting || !isFileInput(target)) return;
  event.preventDefault();
  opened = target;
  wake();
}

/** Catches the file chooser that the next click opens, also from an input that is in no document. */
export function expectChooser(): void {
  if (!hooked) {
    hooked = true;
    const listenFirst = (native: (...args: unknown[]) => unknown, target: EventTarget, args: unknown[]): unknown => {
      if (isFileInput(target)) listen.call(target, "click", intercept);
      return native.apply(target, args);
    };
    hook(HTMLElement.prototype, "click", listenFirst);
    hook(EventTarget.prototype, "dispatchEvent", listenFirst);
    hook(HTMLInputElement.prototype, "showPicker", (native, input: HTMLInputElement) =>
      expecting && isFileInput(input) ? input.click() : native.call(input),
    );
  }
  listen.call(window, "click", intercept, true);
  expecting = true;
  opened = undefined;
}
let hooked = false;

/**
 * Gives the file to the input or to the chooser that was opened, or else drops it on the element. Returns whether
 * anything took it.
 */
export async function upload(handle: number, { name, type, base64 }: Upload): Promise<boolean> {
  const target = elementOf(handle);
  if (expecting) await until(() => !!opened, 1000);
  const input = expecting ? opened : target;
  expecting = false;
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  beginAction();
  let taken = true;
  if (isFileInput(input) && !input.disabled) {
    input.files = dataTransfer.files;
    for (const event of ["input", "change"])
      input.dispatchEvent(new Event(event, { bubbles: true, composed: event === "input" }));
  } else {
    const send = (event: string): boolean =>
      !!target &&
      !target.dispatchEvent(new DragEvent(event, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
    taken = ["dragenter", "dragover", "drop"].map(send)[2];
  }
  await afterQueuedTasks();
  return taken;
}
