/** Windows and boxes that scroll, and places that their scrolling does not reach. */
import { box, spacer, styled, type Family } from "../scene.js";

const SCROLLER = "height:160px;overflow:auto";
const TO_THE_RIGHT = "margin-left:480px;width:340px";

export const scrollers: Family = {
  hiding: {
    "below-a-locked-window": (inner) => `<style>html { overflow: hidden }</style>${spacer(700)}${inner}`,
    "below-a-window-locked-by-its-body": (inner) => `<style>body { overflow: hidden }</style>${spacer(700)}${inner}`,
    "right-of-a-window-that-only-scrolls-down": (inner) => `<style>html { overflow-x: hidden }</style>${box("margin-left:900px;width:340px", inner)}`,
    "before-the-start-of-a-scroller": styled(`${SCROLLER};position:relative`, "position:absolute;bottom:200px"),
    "left-of-a-scroller": styled(SCROLLER, "margin-left:-600px;width:560px"),
    "beside-a-scroller-that-only-scrolls-down": styled("width:400px;overflow:hidden auto", TO_THE_RIGHT),
    "below-a-scroller-that-only-scrolls-across": (inner) => box("height:100px;overflow:auto hidden", spacer(140) + inner),
    "in-a-scroller-of-no-height": styled("height:0;overflow:auto"),
    "in-a-scroller-below-a-clip": (inner) => box("height:60px;overflow:hidden", spacer(90) + box(SCROLLER, spacer(180) + inner)),
    "in-the-clipped-end-of-a-scroller": (inner) => box("height:40px;overflow:hidden", box("height:300px;overflow:auto", spacer(380) + inner)),
    "under-a-cover-that-scrolls-with-it": (inner) =>
      box(SCROLLER, spacer(200) + box("position:relative", inner + box("position:absolute;inset:-4px 0;background:#dde"))),
    "below-a-fixed-box-that-does-not-scroll": (inner) => box("position:fixed;top:80px", spacer(600) + inner) + spacer(900),
  },
  harmless: {
    "below-the-fold": (inner) => spacer(800) + inner,
    "right-of-the-fold": styled("margin-left:900px;width:360px"),
    "far-down-a-scroller": (inner) => box(SCROLLER, spacer(240) + inner),
    "midway-down-a-scroller": (inner) => box("height:160px;overflow-y:scroll", spacer(180) + inner + spacer(160)),
    "far-down-a-smooth-scroller": (inner) => box(`${SCROLLER};scroll-behavior:smooth`, spacer(240) + inner),
    "far-across-a-scroller": styled("width:400px;overflow:auto", TO_THE_RIGHT),
    "far-left-in-a-right-to-left-scroller": styled("width:400px;overflow:auto;direction:rtl", "margin-right:480px;width:340px;direction:ltr"),
    "far-up-a-reversed-scroller": (inner) => box(`${SCROLLER};display:flex;flex-direction:column-reverse`, spacer(240) + box("flex:none", inner)),
    "nested-scrollers": (inner) => box("height:220px;overflow:auto", spacer(240) + box(SCROLLER, spacer(200) + inner)),
    "scroller-in-a-clip": (inner) => box("overflow:hidden", box(SCROLLER, spacer(240) + inner)),
    "scroller-with-a-sticky-header": (inner) => box(SCROLLER, box("position:sticky;top:0;height:50px;background:#dde", "Orders") + spacer(180) + inner + spacer(120)),
    "fixed-scroller": (inner) => box("position:fixed;inset:80px 0 0 20px;overflow:auto", spacer(600) + inner),
  },
  borderline: {
    "in-a-slit-of-a-scroller": styled("height:6px;overflow:auto"),
  },
};
