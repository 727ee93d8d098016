import type { Step } from "./step.js";

/** The contents of `cases.json`, which `src/heal/case.rs` reads too. */
export interface Cases {
  cases: Case[];
  dropped: { name: string; reason: string }[];
}

export interface Case {
  name: string;
  /** Its page is at `/cases/<number>`. */
  number: number;
  page: string;
  kind: string;
  change: string;
  sentence: string;
  /** The number under which the step's control reports on the unchanged page. */
  recorded: number;
  /** The same on the changed page, or null if failing is right. */
  expected: number | null;
  step: Step;
  xpath: string;
  /** Whether the role locator had to be exact to be unique on the unchanged page. */
  exact: boolean;
}
