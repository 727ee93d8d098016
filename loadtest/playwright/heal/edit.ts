export const ICON_STYLES = ["font", "svg", "sprite", "file"] as const;
export const NAMINGS = ["hashed", "utility", "prefixed"] as const;

/** One thing done to a page. Every choice is made beforehand, so that applying it takes no randomness. */
export type Edit =
  | { type: "rename" | "turn" | "change data"; to: string }
  | { type: "iconify"; icon: string; style: (typeof ICON_STYLES)[number]; label?: IconLabel }
  | { type: "swap kind" | "remove" | "remove scope" }
  | { type: "move" | "restyle"; salt: number }
  | { type: "rebuild"; salt: number; naming: (typeof NAMINGS)[number]; dropTestIds: boolean }
  | { type: "replace"; by: string; options: string[]; inherits: "place" | "id" | "classes" }
  | { type: "split"; into: [string, string] };

export interface IconLabel {
  attribute: "aria-label" | "title";
  text: string;
}

export function describe(edit: Edit): string {
  switch (edit.type) {
    case "rename":
    case "turn":
    case "change data":
      return `now reads "${edit.to}"`;
    case "iconify": {
      const label = edit.label ? `${edit.label.attribute} "${edit.label.text}"` : "no label";
      return `now a ${edit.style} icon "${edit.icon}" with ${label}`;
    }
    case "swap kind":
      return "link and button swapped";
    case "remove":
      return "removed";
    case "remove scope":
      return "its row or section removed";
    case "move":
      return "moved";
    case "restyle":
      return "restyled";
    case "rebuild":
      return `new ids, ${edit.naming} classes and wrappers${edit.dropTestIds ? ", no test ids" : ""}`;
    case "replace":
      return `removed, and "${edit.by}" took its place${edit.inherits === "place" ? "" : ` and ${edit.inherits}`}`;
    case "split":
      return `split into "${edit.into[0]}" and "${edit.into[1]}"`;
  }
}
