/** The shape of a half: its pages, the controls that steps name on them, and what those could be renamed to. */
export interface Half {
  pages: Source[];
  /** Names for new controls that have nothing to do with any target of the half. */
  unrelated: { clicked: string[]; field: string[]; checkbox: string[]; list: string[]; options: string[] };
}

export interface Source {
  name: string;
  /** An address in the Django admin. Without it, the page is `<name>.html` in the half's folder. */
  django?: string;
  targets: Target[];
}

export type Kind = "button" | "link" | "tab" | "field" | "checkbox" | "list";

export interface Scope {
  kind: "row" | "section" | "dialog";
  name: string;
}

/** Whether a wording keeps or changes the meaning is model-labelled. */
export interface Target {
  kind: Kind;
  name: string;
  scope?: Scope;
  /** What to type or select. It must differ from the page's own value, or no event would fire. */
  value?: string;
  synonyms?: string[];
  /** Longer or shorter wordings with the same meaning. */
  resized?: string[];
  /** An icon that a person would read as this control. */
  icon?: string;
  opposite?: string;
  /** The same wording about another number or person. */
  otherData?: string;
  /** Two controls that this one could be split into, neither more its heir than the other. */
  rivals?: [string, string];
}

type Details = Omit<Target, "kind" | "name">;

const targetOf =
  (kind: Kind) =>
  (name: string, details: Details): Target => ({ kind, name, ...details });

export const button = targetOf("button");
export const link = targetOf("link");
export const tab = targetOf("tab");
export const field = targetOf("field");
export const checkbox = targetOf("checkbox");
export const list = targetOf("list");

export const row = (name: string): Scope => ({ kind: "row", name });
export const section = (name: string): Scope => ({ kind: "section", name });
export const dialog = (name: string): Scope => ({ kind: "dialog", name });

export function isClicked(kind: Kind): kind is "button" | "link" | "tab" {
  return kind === "button" || kind === "link" || kind === "tab";
}
