// Tracks the text that a page has drawn on each canvas since it last cleared that canvas.

import { afterCall } from "./hook";

const MOST_TEXTS = 5000;

type Context = CanvasRenderingContext2D;

const drawn = new WeakMap<Element, { width: number; height: number; texts: Set<string> }>();

export function trackCanvases(): void {
  const { prototype } = CanvasRenderingContext2D;
  for (const name of ["fillText", "strokeText"] as const) {
    afterCall(prototype, name, (_, { canvas }: Context, [text]: unknown[]) => {
      const texts = textsOn(canvas);
      if (texts.size < MOST_TEXTS) texts.add(String(text));
      drawn.set(canvas, { width: canvas.width, height: canvas.height, texts });
    });
  }
  afterCall(prototype, "reset", (_, { canvas }: Context) => drawn.delete(canvas));
  afterCall(prototype, "clearRect", (_, context: Context, [, , width, height]: number[]) => {
    const { canvas } = context;
    if (!drawn.has(canvas)) return;
    const scale = context.getTransform();
    if (width * scale.a >= canvas.width - 1 && height * scale.d >= canvas.height - 1) drawn.delete(canvas);
  });
}

/** Returns the texts that are on a canvas. There are none if it has been resized since, because resizing clears it. */
export function textsOn(canvas: HTMLCanvasElement): Set<string> {
  const last = drawn.get(canvas);
  return last?.width === canvas.width && last.height === canvas.height ? last.texts : new Set();
}
