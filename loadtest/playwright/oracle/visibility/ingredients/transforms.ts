/** Transforms that move, turn or resize the text. */
import { box, styled, type Family, type Ingredient } from "../scene.js";

const FITTED = "width:fit-content";

export const transforms: Family = {
  hiding: {
    "scale-zero": styled("transform:scale(0)"),
    "scale-property-zero": styled("scale:0"),
    "scale-y-zero": styled("transform:scaleY(0)"),
    "edge-on": styled("transform:rotateX(90deg)"),
    "translated-off-the-page": styled("transform:translateX(-3000px)"),
    "translate-property-off-the-page": styled("translate:0 -3000px"),
    "slid-out-of-a-clip": styled("overflow:hidden", "transform:translateX(100%)"),
    "rotated-out-of-a-clip": styled("overflow:hidden", "transform:rotate(180deg);transform-origin:0 0"),
    "hidden-backface": styled("transform:rotateY(180deg);backface-visibility:hidden"),
    "front-of-a-flipped-card": styled("transform-style:preserve-3d;transform:rotateY(180deg)", "backface-visibility:hidden"),
    "behind-in-depth": (inner) =>
      box("position:relative;transform-style:preserve-3d", box("position:absolute;inset:-4px;background:#dde;translate:0 0 5px") + box("position:relative", inner)),
  },
  harmless: {
    "enlarged": resized(1.3, "transform:scale(1.3);transform-origin:0 0;width:70%;margin-bottom:40px"),
    "reduced": resized(0.85, "scale:0.85"),
    "zoomed": resized(1.25, "zoom:1.25"),
    "reduced-and-enlarged-again": styled("scale:0.1;transform-origin:0 0", "scale:10;transform-origin:0 0"),
    "tilted": styled(`${FITTED};margin:24px 0;transform:rotate(-7deg)`),
    "quarter-turn": styled(`${FITTED};margin:130px 0;rotate:90deg`),
    "skewed": styled(`${FITTED};transform:skewX(-10deg)`),
    "translated": styled(`${FITTED};transform:translate(60px, 20px);margin-bottom:24px`),
    "translated-back-onto-the-page": styled("position:relative;left:-3000px", "transform:translateX(3000px)"),
    "backface-hidden-facing-forward": styled("backface-visibility:hidden;transform:rotateY(0deg)"),
    "back-of-a-flipped-card": styled("transform-style:preserve-3d;transform:rotateY(180deg)", "backface-visibility:hidden;transform:rotateY(180deg)"),
    "transform-on-an-inline-box": styled("display:inline;transform:scale(0)"),
  },
  borderline: {
    "tiny": resized(0.2, "scale:0.2"),
    "squashed": styled("transform:scaleY(0.15)"),
  },
};

function resized(factor: number, style: string): Ingredient {
  return (inner, scene) => {
    scene.zoom *= factor;
    return box(style, inner);
  };
}
