import { isClicked, type Half, type Target } from "./catalogue.js";
import { ICON_STYLES, NAMINGS, type Edit } from "./edit.js";
import type { Random } from "./random.js";

export interface Change {
  id: string;
  title: string;
  healable: boolean;
  parts: Part[];
}

/** Gives nothing when the edit does not suit the target. */
type Part = (target: Target, random: Random, half: Half) => Edit | undefined;

const wordings = (target: Target): string[] => [...(target.synonyms ?? []), ...(target.resized ?? [])];

const renamedTo = (names: string[] | undefined, random: Random): Edit | undefined =>
  names?.length ? { type: "rename", to: random.pick(names) } : undefined;

const synonym: Part = (target, random) => renamedTo(target.synonyms, random);
const resized: Part = (target, random) => renamedTo(target.resized, random);
const renamed: Part = (target, random) => renamedTo(wordings(target), random);

const bareIcon: Part = ({ icon }, random) =>
  icon ? { type: "iconify", icon, style: random.pick(ICON_STYLES) } : undefined;

const labelledIcon: Part = (target, random) => {
  if (!target.icon) return undefined;
  const label = { attribute: random.pick(["aria-label", "title"] as const), text: random.pick(wordings(target)) };
  return { type: "iconify", icon: target.icon, style: random.pick(ICON_STYLES), label };
};

const anyIcon: Part = (target, random, half) => random.pick([bareIcon, labelledIcon])(target, random, half);
const swapped: Part = ({ kind }) => (kind === "link" || kind === "button" ? { type: "swap kind" } : undefined);
const moved: Part = (_, random) => ({ type: "move", salt: random.below(1000) });
const restyled: Part = (_, random) => ({ type: "restyle", salt: random.below(1000) });

const rebuilt: Part = (_, random) => ({
  type: "rebuild",
  salt: random.below(1000),
  naming: random.pick(NAMINGS),
  dropTestIds: random.below(2) === 0,
});

const removedControl: Part = ({ kind }) => (isClicked(kind) ? { type: "remove" } : undefined);
const removedField: Part = ({ kind }) => (isClicked(kind) ? undefined : { type: "remove" });

const replaced: Part = ({ kind }, random, { unrelated }) => ({
  type: "replace",
  by: random.pick(unrelated[isClicked(kind) ? "clicked" : kind]),
  options: unrelated.options,
  inherits: random.pick(["place", "id", "classes"] as const),
});

const turned: Part = ({ opposite }) => (opposite ? { type: "turn", to: opposite } : undefined);
const otherData: Part = (target) => (target.otherData ? { type: "change data", to: target.otherData } : undefined);
const scopeGone: Part = ({ scope }) => (scope && scope.kind !== "dialog" ? { type: "remove scope" } : undefined);
const split: Part = ({ rivals }) => (rivals ? { type: "split", into: rivals } : undefined);

const heals = (id: string, title: string, ...parts: Part[]): Change => ({ id, title, healable: true, parts });
const fails = (id: string, title: string, ...parts: Part[]): Change => ({ id, title, healable: false, parts });

/**
 * Moving, restyling and new markup never come alone, because the step's words would still find the control.
 * New markup comes first, so that it does not scramble the telling class of a new icon.
 */
export const CHANGES: Change[] = [
  heals("synonym", "Renamed to a synonym", synonym),
  heals("resized", "Longer or shorter wording", resized),
  heals("icon-labelled", "Icon with a reworded label", labelledIcon),
  heals("icon-bare", "Icon with only a class or file name", bareIcon),
  heals("swapped", "Link to button, or the reverse", swapped),
  heals("renamed-moved", "Renamed and moved", renamed, moved),
  heals("renamed-restyled", "Renamed and restyled", renamed, restyled),
  heals("renamed-rebuilt", "Renamed, with new ids, classes and wrappers", rebuilt, renamed),
  heals("icon-rebuilt", "Icon, with new ids, classes and wrappers", rebuilt, anyIcon),
  heals("swapped-rebuilt", "Link or button swapped and moved, with new markup", rebuilt, swapped, moved),
  heals("renamed-moved-rebuilt", "Renamed and moved, with new markup", rebuilt, renamed, moved),
  fails("removed", "Removed", removedControl),
  fails("field-removed", "Field removed, its sibling remains", removedField),
  fails("replaced", "Unrelated control took its place, id or classes", replaced),
  fails("turned", "Meaning turned", turned),
  fails("other-data", "Another number or person", otherData),
  fails("row-gone", "Row or section gone, its siblings remain", scopeGone),
  fails("split", "Two equally close candidates", split),
];
