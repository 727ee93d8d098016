/** The ways in which a page holds its distinctive text. */
import { box, type Scene } from "./scene.js";

/** `font` is a CSS declaration, which must apply to the whole text. */
type Carrier = (text: string, font: string, scene: Scene) => string;

export const carriers: Record<string, Carrier> = {
  "paragraph": (text, font) => `<p style="${font};margin:4px 0">${text}</p>`,
  "span": (text, font) => `<span style="${font}">${text}</span>`,
  "part-of-a-sentence": (text, font) => box(font, `Note: ${text} today`),
  "span-for-each-word": (text, font) => box(font, text.split(" ").map((word) => `<span>${word}</span>`).join(" ")),
  "wrapped-lines": (text, font) => box(`${font};width:min-content`, text),
  "display-contents": (text, font) => box(`${font};display:contents`, text),
  "table-cell": (text, font) => `<table><tr><td>Status</td><td style="${font}">${text}</td></tr></table>`,
  "button": (text, font) => `<button style="${font};color:inherit;background:none">${text}</button>`,
  "editor": (text, font) => `<div contenteditable style="${font}">${text}</div>`,
  "rich-editor": (text, font) => `<div contenteditable role="textbox" aria-label="Notes"><p style="${font}">${text}</p></div>`,
  "svg-text": (text, font) => svg(`<text x="4" y="28" fill="currentColor" style="${font}">${text}</text>`),
  "svg-tspan": (text, font) => svg(`<g fill="currentColor"><text y="28" style="${font}"><tspan>${text}</tspan></text></g>`),
  "content-before": (text, font, scene) => generated(`::before { content: "${text}" }`, font, "", scene),
  "content-after-from-attribute": (text, font, scene) => generated("::after { content: attr(data-note) }", font, text, scene),
};

/** These hold the text and draw none of it. */
export const hidingCarriers: Record<string, Carrier> = {
  "svg-no-fill": (text, font) => svg(`<text y="28" fill="none" style="${font}">${text}</text>`),
  "svg-fill-opacity-zero": (text, font) => svg(`<text y="28" fill-opacity="0" style="${font}">${text}</text>`),
  "svg-outside-its-box": (text, font) => svg(`<text y="90" style="${font}">${text}</text>`),
  "svg-definition": (text, font) => svg(`<defs><text y="28" style="${font}">${text}</text></defs>`),
  "svg-under-a-shape": (text, font) => svg(`<text y="28" style="${font}">${text}</text><rect width="320" height="40" fill="teal"/>`),
  "svg-on-a-shape-of-its-colour": (text, font) => svg(`<g fill="teal"><rect width="320" height="40"/><text y="28" style="${font}">${text}</text></g>`),
  "content-transparent": (text, font, scene) => generated(`::before { content: "${text}"; color: transparent }`, font, "", scene),
  "content-not-displayed": (text, font, scene) => generated(`::after { content: "${text}"; display: none }`, font, "", scene),
  "font-size-zero": (text, font) => box(`${font};font-size:0`, text),
};

function svg(shapes: string): string {
  return `<svg width="320" height="40">${shapes}</svg>`;
}

function generated(rule: string, font: string, note: string, scene: Scene): string {
  const name = scene.newClass();
  return `<style>.${name}${rule}</style><div class="${name}" style="${font}" data-note="${note}"></div>`;
}
