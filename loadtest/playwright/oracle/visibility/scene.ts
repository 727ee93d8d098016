/** What the ingredients of one visibility page share while they build it, and the markup that many of them use. */
import type { Random } from "../../heal/random.js";

/** Puts something around the markup so far, which holds the text. */
export type Ingredient = (inner: string, scene: Scene) => string;

/** The groups only keep the mix of pages balanced. What a page shows is always decided by its pixels. */
export interface Family {
  hiding: Record<string, Ingredient>;
  harmless: Record<string, Ingredient>;
  borderline: Record<string, Ingredient>;
}

/** Scripts do not run in markup that is set from a string, so the ingredients that need one use these elements. */
const CUSTOM_ELEMENTS = `
customElements.define("closed-box", class extends HTMLElement {
  connectedCallback() {
    this.attachShadow({ mode: "closed" }).setHTMLUnsafe(this.getAttribute("markup"));
  }
});
customElements.define("open-on-load", class extends HTMLElement {
  connectedCallback() {
    addEventListener("DOMContentLoaded", () => {
      const child = this.firstElementChild;
      if (child.popover) child.showPopover();
      else child.showModal();
    });
  }
});`;

export class Scene {
  /** The HTML of the page and of its frames, by the path at which each is served. */
  readonly documents = new Map<string, string>();
  /** How much the ingredients enlarge the text. */
  zoom = 1;
  /** Whether the text is behind a modal dialog, where a person can scroll nothing but the window. */
  behindModal = false;
  private classes = 0;

  constructor(
    readonly random: Random,
    readonly otherOrigin: string,
    private readonly stem: string,
  ) {}

  newClass(): string {
    this.classes += 1;
    return `part-${String(this.classes)}`;
  }

  /** Returns the path at which the frame's document is served. */
  addFrame(body: string): string {
    const path = `${this.stem}-frame-${String(this.documents.size + 1)}.html`;
    this.documents.set(path, htmlDocument("Frame", body));
    return path;
  }
}

export function htmlDocument(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>body { margin: 16px; font: 16px sans-serif; caret-color: transparent }</style>
<script>${CUSTOM_ELEMENTS}
</script>
<body>
${body}
</body>
</html>
`;
}

export function box(style: string, inner = ""): string {
  return `<div style="${style}">${inner}</div>`;
}

/** Nests one box for each style, the outermost first. */
export function styled(...styles: string[]): Ingredient {
  return (inner) => styles.reduceRight((markup, style) => box(style, markup), inner);
}

/** Wraps the text in a box that a style sheet describes. In the rules, `&` stands for that box. */
export function ruled(rules: string): Ingredient {
  return (inner, scene) => {
    const name = scene.newClass();
    return `<style>${rules.replaceAll("&", `.${name}`)}</style><div class="${name}">${inner}</div>`;
  };
}

export function spacer(height: number): string {
  return box(`height:${String(height)}px;flex:none`, "Nothing new today");
}

export function asAttribute(markup: string): string {
  return markup.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
}
