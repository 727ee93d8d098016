/** Compares what Reprise did in a trial with what it had to do. */
import type { StepResult, TestResult } from "./reprise.js";
import type { Trial } from "./trial.js";

export interface Verdict {
  trial: Trial;
  /** A trial is void if it says nothing about its check, as when the page did not open. */
  outcome: "agreed" | "disagreed" | "void";
  detail: string;
}

/** These are Reprise's words for the failures. With any others a check failed for another reason, such as a time-out. */
const FAILURES = {
  "fail-as-absent": /^could not see "/,
  "fail-as-unproven": /proves nothing/,
  "fail-as-present": /" is on the page/,
};

export function judge(trial: Trial, result: TestResult | undefined): Verdict {
  if (result?.status === "passed") {
    return { trial, outcome: trial.must === "pass" ? "agreed" : "disagreed", detail: `${trial.check} passed` };
  }
  const failed = result?.attempts.at(0)?.steps.find((step) => step.status === "failed");
  if (result?.status !== "failed" || !failed) {
    return { trial, outcome: "void", detail: result?.reason ?? result?.status ?? "Reprise gave no result" };
  }

  const detail = describe(failed);
  if (failed.number <= trial.leadUp.length) return { trial, outcome: "void", detail };
  if (trial.must === "pass") return { trial, outcome: "disagreed", detail };
  if (FAILURES[trial.must].test(failed.error ?? "")) return { trial, outcome: "agreed", detail };

  // A late message must be found. On a visibility page, another failure shows neither that Reprise is right nor wrong.
  return { trial, outcome: trial.kind === "late" ? "disagreed" : "void", detail };
}

function describe(step: StepResult): string {
  return `${step.text} failed: ${step.error ?? "no reason was given"}`;
}
