/** Prints the trials that need a look and the closing table, and decides whether the run is a success. */
import type { Options } from "./options.js";
import type { Kind } from "./trial.js";
import type { Verdict } from "./verdict.js";

const TITLES = {
  "hidden": "Hidden text fails `I see`",
  "plain": "Plain text fails `I do not see`",
  "late": "A late message fails `I do not see`",
  "control": "No message passes `I do not see`",
};

/** Trials of the kind `plain-seen` only count false failures, which are no disagreement. */
const JUDGED_KINDS = ["hidden", "plain", "late", "control"] as const;

/** In a run of this many pages, each class must reach this share, or agreement would prove too little. */
const PAGES_FOR_BALANCE = 100;
const LEAST_SHARE = 0.25;

/** Returns whether the run is a success. */
export function report(options: Options, verdicts: Verdict[]): boolean {
  const disagreements = select(verdicts, JUDGED_KINDS, "disagreed");
  const falseFailures = select(verdicts, ["plain-seen"], "disagreed");
  list("False failures, which are not disagreements", falseFailures);
  list("Void, as the check was never judged", select(verdicts, [...JUDGED_KINDS, "plain-seen"], "void"));
  list("Disagreements", disagreements);

  console.log(row(`Seed ${options.seed}`, ["Pages", "Agree", "Disagree", "Void"]));
  for (const kind of JUDGED_KINDS) {
    const counts = (["agreed", "disagreed", "void"] as const).map((outcome) => select(verdicts, [kind], outcome).length);
    console.log(row(TITLES[kind], [select(verdicts, [kind]).length, ...counts]));
  }
  console.log(row("Unclear text, not judged", [options.visibilityIds.length - select(verdicts, ["hidden", "plain"]).length]));
  console.log(row("Unclear message, not judged", [options.lateIds.length - select(verdicts, ["late", "control"]).length]));
  console.log(row("False failures of `I see`", [falseFailures.length]));

  const gaps = gapsIn(options, verdicts);
  for (const gap of gaps) console.log(gap);
  return disagreements.length === 0 && gaps.length === 0;
}

/** Says where too little was judged for the run to count. */
function gapsIn({ visibilityIds, lateIds }: Options, verdicts: Verdict[]): string[] {
  const judged = (kinds: readonly Kind[]): number => select(verdicts, kinds).length - select(verdicts, kinds, "void").length;
  if (judged(JUDGED_KINDS) === 0) return ["Nothing was judged."];

  const gaps: string[] = [];
  if (select(verdicts, JUDGED_KINDS, "void").length > 0) gaps.push("Some checks were never judged.");
  if (visibilityIds.length > 0 && judged(["hidden", "plain"]) === 0) gaps.push("No visibility page was judged.");
  if (lateIds.length > 0 && judged(["late", "control"]) === 0) gaps.push("No late page was judged.");
  for (const kind of ["hidden", "plain"] as const) {
    const isScarce = visibilityIds.length >= PAGES_FOR_BALANCE && judged([kind]) < visibilityIds.length * LEAST_SHARE;
    if (isScarce) gaps.push(`Too few ${kind} pages were judged.`);
  }
  return gaps;
}

function select(verdicts: Verdict[], kinds: readonly Kind[], outcome?: Verdict["outcome"]): Verdict[] {
  return verdicts.filter((verdict) => kinds.includes(verdict.trial.kind) && (!outcome || verdict.outcome === outcome));
}

function list(title: string, verdicts: Verdict[]): void {
  if (verdicts.length === 0) return;
  console.log(`${title}: ${verdicts.map(({ trial }) => trial.page.id).join(",")}`);
  for (const { trial, detail } of verdicts) {
    console.log(`  ${trial.page.id} (${trial.kind}): ${trial.page.ingredients.join(", ")}\n      ${detail}`);
  }
  console.log();
}

function row(title: string, cells: (string | number)[]): string {
  return title.padEnd(38) + cells.map((cell) => String(cell).padStart(10)).join("");
}
