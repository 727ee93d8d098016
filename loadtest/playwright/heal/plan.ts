import type { Half, Source, Target } from "./catalogue.js";
import { CHANGES, type Change } from "./changes.js";
import type { Edit } from "./edit.js";
import { Random } from "./random.js";
import type { Step } from "./step.js";

export interface Planned {
  name: string;
  source: Source;
  step: Step;
  change: Change;
  edits: Edit[];
}

/** For each target, so that failing is right in a third of the cases. */
const QUOTAS = [
  { healable: true, count: 4 },
  { healable: false, count: 2 },
];

export function plan(half: Half, seed: string): Planned[] {
  const planned: Planned[] = [];
  const uses = (change: Change): number => planned.filter((other) => other.change === change).length;
  const targets = half.pages.flatMap((source) => source.targets.map((target) => ({ source, target })));
  const random = new Random(seed);
  for (const { source, target } of random.shuffled(targets)) {
    const possible = random.shuffled(CHANGES).flatMap((change) => planOne(half, source, target, change, seed) ?? []);
    // The least used kinds go first, or those that suit few targets would hardly appear.
    possible.sort((a, b) => uses(a.change) - uses(b.change));
    for (const { healable, count } of QUOTAS) {
      planned.push(...possible.filter(({ change }) => change.healable === healable).slice(0, count));
    }
  }
  return planned.sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change));
}

function planOne(half: Half, source: Source, target: Target, change: Change, seed: string): Planned | undefined {
  const name = [source.name, slug(`${target.name} ${target.scope?.name ?? ""}`), change.id].join("--");
  const random = new Random(`${seed}/${name}`);
  const edits = change.parts.map((part) => part(target, random, half));
  if (!edits.every((edit) => edit !== undefined)) return undefined;
  const namesKind = edits.some((edit) => edit.type === "swap kind") || (target.kind !== "list" && random.below(3) > 0);
  const step = { kind: target.kind, name: target.name, namesKind, scope: target.scope, value: target.value ?? "" };
  return { name, source, step, change, edits };
}

function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}
