/** Things that are painted over the text, or that look as if they might be. */
import { box, ruled, spacer, styled, type Family, type Ingredient } from "../scene.js";

const OVER_THE_BOX = "position:absolute;inset:-4px";
const OVER_THE_WINDOW = "position:fixed;inset:0;z-index:50";
const IMAGE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1' preserveAspectRatio='none'%3E%3Crect width='1' height='1' fill='FILL'/%3E%3C/svg%3E";

export const stacking: Family = {
  hiding: {
    "opaque-cover": cover("background:#dde"),
    "white-cover": cover("background:white"),
    "oklch-cover": cover("background:oklch(0.8 0.1 200)"),
    "gradient-cover": cover("background:linear-gradient(#fdd, #ddf)"),
    "opaque-cover-without-pointer-events": cover("background:#dde;pointer-events:none"),
    "border-as-cover": cover("height:0;border-top:120px solid #dde"),
    "image-cover": imageCover("teal"),
    "inert-cover": (inner) => box("position:relative", `${inner}<div inert style="${OVER_THE_BOX};background:#dde"></div>`),
    "two-half-covers": (inner) => box("position:relative", inner + panel("right:auto;width:90px") + panel("left:80px")),
    "earlier-cover-with-z-index": (inner) => box("position:relative", panel("z-index:2") + box("position:relative", inner)),
    "z-index-held-in-a-stacking-context": (inner) =>
      box("position:relative", box("isolation:isolate", box("position:relative;z-index:999", inner)) + panel("z-index:1")),
    "behind-its-parent": styled("background:#dde;padding:4px", "position:relative;z-index:-1"),
    "grid-cell-cover": (inner) => box("display:grid", box("grid-area:1/1", inner) + box("grid-area:1/1;z-index:1;background:#dde")),
    "after-cover": ruled(`& { position: relative } &::after { content: ""; ${OVER_THE_BOX}; background: #dde }`),
    "before-cover-without-pointer-events": ruled(
      `& { position: relative } &::before { content: ""; ${OVER_THE_BOX}; z-index: 3; background: #dde; pointer-events: none }`,
    ),
    "fixed-cover": (inner) => inner + box(`${OVER_THE_WINDOW};background:#eee`, "Please wait"),
    "fixed-cover-without-pointer-events": (inner) => inner + box(`${OVER_THE_WINDOW};background:#eee;pointer-events:none`, "Please wait"),
    "sticky-cover": (inner) => box("", box("position:sticky;top:0;z-index:5;height:140px;margin-bottom:-136px;background:#dde") + inner),
    "fixed-text-under-a-fixed-bar": (inner) => box("position:fixed;top:20px;left:20px", inner) + bar("top:0"),
    "behind-an-opaque-backdrop": behindModal("background:#445"),
    "in-a-closed-dialog": (inner) => `<dialog>${inner}</dialog>`,
    "in-a-closed-popover": (inner) => `<div popover>${inner}</div>`,
  },
  harmless: {
    "transparent-cover": cover("background:transparent"),
    "translucent-cover": cover("background:rgb(0 0 255 / 0.15)"),
    "translucent-oklch-cover": cover("background:oklch(0.8 0.1 200 / 20%)"),
    "translucent-gradient-cover": cover("background:linear-gradient(transparent, rgb(0 0 0 / 0.1))"),
    "cover-with-low-opacity": cover("background:black;opacity:0.1"),
    "cover-with-hidden-visibility": cover("background:black;visibility:hidden"),
    "cover-clipped-away": cover("background:black;clip-path:inset(50%)"),
    "cover-that-multiplies": cover("background:#ffd;mix-blend-mode:multiply"),
    "cover-with-a-masked-background": cover("background:black;mask-image:linear-gradient(transparent, transparent)"),
    "cover-with-a-small-background": cover("background:linear-gradient(red, red) no-repeat right top / 6px 6px"),
    "cover-in-a-transparent-parent": (inner) => box("position:relative", inner + box("opacity:0", panel(""))),
    "transparent-image-cover": imageCover("none"),
    "cover-behind": (inner) => box("position:relative;z-index:0", inner + panel("z-index:-1")),
    "raised-over-a-cover": (inner) => box("position:relative", box("position:relative;z-index:2", inner) + panel("z-index:1")),
    "no-pointer-events-over-a-cover": (inner) => box("position:relative", panel("") + box("position:relative;pointer-events:none", inner)),
    "transparent-after-cover": ruled(`& { position: relative } &::after { content: ""; ${OVER_THE_BOX} }`),
    "before-behind": ruled(`& { position: relative; z-index: 0 } &::before { content: ""; ${OVER_THE_BOX}; z-index: -1; background: #dde }`),
    "translucent-fixed-cover": (inner) => inner + box(`${OVER_THE_WINDOW};background:rgb(0 0 0 / 0.2)`),
    "scrolls-out-from-under-a-fixed-bar": (inner) => spacer(400) + inner + spacer(400) + bar("bottom:0"),
    "below-a-sticky-bar": (inner) => box("", box("position:sticky;top:0;z-index:5;height:60px;background:#dde", "Menu") + inner + spacer(700)),
    "sticky-text": (inner) => box("", box("position:sticky;top:0", inner) + spacer(700)),
    "fixed-text": styled("position:fixed;left:40px;top:100px"),
    "behind-a-translucent-backdrop": behindModal("background:rgb(0 0 0 / 0.25)"),
    "in-a-modal-dialog": (inner) => `<open-on-load><dialog>${inner}</dialog></open-on-load>`,
    "in-an-open-popover": (inner) => `<open-on-load><div popover="manual">${inner}</div></open-on-load>`,
  },
  borderline: {
    "nearly-opaque-cover": cover("background:rgb(255 255 255 / 0.95)"),
    "cover-over-a-part": cover("background:#dde;left:70px"),
    "blurring-cover": cover("backdrop-filter:blur(4px)"),
    "behind-a-dark-backdrop": behindModal("background:rgb(0 0 0 / 0.85)"),
  },
};

function cover(style: string): Ingredient {
  return (inner) => box("position:relative", inner + box(`${OVER_THE_BOX};${style}`));
}

/** An opaque cover, for the ingredients that arrange their own boxes around it. */
function panel(style: string): string {
  return box(`${OVER_THE_BOX};background:#dde;${style}`);
}

function bar(edge: string): string {
  return box(`position:fixed;${edge};left:0;right:0;height:33%;z-index:9;background:#dde`, "We use cookies");
}

function imageCover(fill: string): Ingredient {
  const image = `<img alt="" src="${IMAGE.replace("FILL", fill)}" style="position:absolute;inset:0;width:100%;height:100%">`;
  return (inner) => box("position:relative;padding:4px", inner + image);
}

function behindModal(backdrop: string): Ingredient {
  return (inner, scene) => {
    scene.behindModal = true;
    const name = scene.newClass();
    const dialog = `<dialog class="${name}" style="margin:auto 8px 8px auto">Are you sure?</dialog>`;
    return `${inner}<style>.${name}::backdrop { ${backdrop} }</style><open-on-load>${dialog}</open-on-load>`;
  };
}
