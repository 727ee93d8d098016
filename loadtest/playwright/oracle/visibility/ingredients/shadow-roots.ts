/** Open and closed shadow roots, with the text inside them or slotted into them. */
import { asAttribute, box, type Family } from "../scene.js";

const SLOT = "<slot></slot>";
const COVER = box("position:absolute;inset:-4px;background:#dde");

export const shadowRoots: Family = {
  hiding: {
    "not-slotted": (inner) => open("No slot here", inner),
    "not-slotted-in-a-closed-root": (inner) => closed("No slot here", inner),
    "unused-slot-fallback": (inner) => open(`<slot>${inner}</slot>`, "<span>Slotted instead</span>"),
    "slotted-into-a-transparent-box": (inner) => open(box("opacity:0", SLOT), inner),
    "slotted-into-a-clip": (inner) => open(box("height:0;overflow:hidden", SLOT), inner),
    "slotted-into-a-closed-clip": (inner) => closed(box("height:0;overflow:hidden", SLOT), inner),
    "slotted-onto-its-own-colour": (inner) => open(box("background:#246", SLOT), box("color:#246", inner)),
    "slotted-under-a-cover": (inner) => open(box("position:relative", SLOT + COVER), inner),
    "slotted-under-a-closed-cover": (inner) => closed(box("position:relative", SLOT + COVER), inner),
  },
  harmless: {
    "open-root": (inner) => open(inner, ""),
    "closed-root": (inner) => closed(inner, ""),
    "declared-closed-root": (inner) => `<declared-box style="display:block"><template shadowrootmode="closed">${inner}</template></declared-box>`,
    "slotted": (inner) => open(box("padding:4px", SLOT), inner),
    "slotted-by-name": (inner) => open('<slot name="note"></slot>', `<div slot="note">${inner}</div>`),
    "slotted-into-a-closed-root": (inner) => closed(box("padding:4px", SLOT), inner),
    "slot-fallback": (inner) => open(`<slot>${inner}</slot>`, ""),
    "white-slotted-onto-dark": (inner) => open(box("background:#123", SLOT), box("color:white", inner)),
    "white-slotted-onto-closed-dark": (inner) => closed(box("background:#123", SLOT), box("color:white", inner)),
  },
  borderline: {},
};

function open(shadow: string, light: string): string {
  return `<div><template shadowrootmode="open">${shadow}</template>${light}</div>`;
}

function closed(shadow: string, light: string): string {
  return `<closed-box style="display:block" markup="${asAttribute(shadow)}">${light}</closed-box>`;
}
