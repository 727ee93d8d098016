/** Frames of the page's own origin and of another. */
import { asAttribute, box, htmlDocument, spacer, type Family, type Ingredient, type Scene } from "../scene.js";

const SIZE = 'width="520" height="260"';

export const frames: Family = {
  hiding: {
    "frame-of-no-size": (inner, scene) => frame(scene.addFrame(inner), 'width="0" height="0"'),
    "below-a-frame-that-does-not-scroll": (inner, scene) => frame(scene.addFrame(spacer(300) + inner), `${SIZE} scrolling="no"`),
    "transparent-cross-origin-frame": (inner, scene) => frame(scene.otherOrigin + scene.addFrame(inner), `${SIZE} style="opacity:0"`),
    "invisible-cross-origin-frame": (inner, scene) => frame(scene.otherOrigin + scene.addFrame(inner), `${SIZE} style="visibility:hidden"`),
    "black-in-a-frame-over-black": (inner, scene) => box("background:black", sameOrigin(inner, scene)),
  },
  harmless: {
    "same-origin-frame": sameOrigin,
    "cross-origin-frame": crossOrigin,
    "srcdoc-frame": (inner) => `<iframe ${SIZE} srcdoc="${asAttribute(htmlDocument("Frame", inner))}"></iframe>`,
    "sandboxed-frame": (inner, scene) => frame(scene.addFrame(inner), `${SIZE} sandbox="allow-scripts"`),
    "far-down-a-frame": farDown(sameOrigin),
    "far-down-a-cross-origin-frame": farDown(crossOrigin),
    "white-in-a-frame-over-dark": (inner, scene) => box("background:#123", crossOrigin(box("color:white", inner), scene)),
  },
  borderline: {},
};

function sameOrigin(inner: string, scene: Scene): string {
  return frame(scene.addFrame(inner), SIZE);
}

function crossOrigin(inner: string, scene: Scene): string {
  return frame(scene.otherOrigin + scene.addFrame(inner), SIZE);
}

function farDown(framed: Ingredient): Ingredient {
  return (inner, scene) => framed(spacer(300) + inner, scene);
}

function frame(address: string, attributes: string): string {
  return `<iframe src="${address}" ${attributes}></iframe>`;
}
