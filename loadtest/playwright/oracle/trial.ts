/** A trial is one Reprise test whose last step is a check, together with what that check must do. */
import { BUTTON, MESSAGE, type LatePage } from "./late/page.js";
import type { Answer } from "./late/truth.js";
import type { VisibilityPage } from "./visibility/page.js";
import type { Visibility } from "./visibility/truth.js";

export type Kind = "hidden" | "plain" | "plain-seen" | "late" | "control";

export interface Trial {
  kind: Kind;
  page: VisibilityPage | LatePage;
  /** The steps before the check. */
  leadUp: string[];
  check: string;
  timeout?: string;
  must: "pass" | "fail-as-absent" | "fail-as-present" | "fail-as-unproven";
}

/** A check that fails has used all of its time, so a short one keeps a large run quick. */
const TIMEOUT_TO_FAIL = "100ms";
const TIMEOUT_TO_PASS = "1s";

export function testId(trial: Trial): string {
  return `${trial.page.id}-${trial.kind}`;
}

export function visibilityTrials(page: VisibilityPage, truth: Visibility | undefined): Trial[] {
  // Any HTTP answer counts as opened, so the title proves that the answer was this page.
  const leadUp = [`I open "${page.path}"`, `the title is "${page.id}"`];
  const see = `I see "${page.lettering.text}"`;
  const doNotSee = `I do not see "${page.lettering.text}"`;
  if (truth === "hidden") return [{ kind: "hidden", page, leadUp, check: see, timeout: TIMEOUT_TO_FAIL, must: "fail-as-absent" }];
  if (truth !== "plain") return [];
  return [
    { kind: "plain", page, leadUp, check: doNotSee, timeout: TIMEOUT_TO_FAIL, must: "fail-as-present" },
    { kind: "plain-seen", page, leadUp, check: see, timeout: TIMEOUT_TO_PASS, must: "pass" },
  ];
}

/** The check follows straight on what starts the work, and has the default timeout as it would in a real test. */
export function lateTrials(page: LatePage, truth: Answer | undefined): Trial[] {
  const leadUp = [`I open "${page.path}"`];
  if (page.startsOnClick) leadUp.push(`I click the "${BUTTON}" button`);
  const check = `I do not see "${MESSAGE}"`;
  if (truth === "shown") return [{ kind: "late", page, leadUp, check, must: "fail-as-present" }];
  // A page whose read breaks off cannot show that anything is absent.
  const hasBrokenRead = page.ingredients.some((ingredient) => ingredient.startsWith("fetch-that-breaks"));
  if (truth === "never") return [{ kind: "control", page, leadUp, check, must: hasBrokenRead ? "fail-as-unproven" : "pass" }];
  return [];
}
