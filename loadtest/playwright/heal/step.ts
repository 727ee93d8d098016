import type { Kind, Scope } from "./catalogue.js";

/** What a step says, apart from any tool's way of saying it. */
export interface Step {
  kind: Kind;
  name: string;
  namesKind: boolean;
  scope?: Scope;
  value: string;
}

export function sentence({ kind, name, namesKind, scope, value }: Step): string {
  const target = (namesKind ? `the "${name}" ${kind}` : `"${name}"`) + (scope ? ` ${scopeWords(scope)}` : "");
  switch (kind) {
    case "field":
      return `I type "${value}" into ${target}`;
    case "list":
      return `I select "${value}" from ${target}`;
    case "checkbox":
      return `I check ${target}`;
    default:
      return `I click ${target}`;
  }
}

function scopeWords({ kind, name }: Scope): string {
  return kind === "row" ? `in the row "${name}"` : `in the "${name}" ${kind}`;
}
