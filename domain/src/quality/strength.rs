//! Whether a check that passed could have failed, judged from what its run stored.

use super::TestProfile;
use super::mutation::{wrong_checks, wrong_claims};
use super::view::{Report, ReportItem, ReportView, Tone, tally, worst_first};
use crate::fetched::{ClaimEvidence, judge_claim};
use crate::matching::Observation;
use crate::matching::judge::judge;
use crate::results::{CheckEvidence, CheckKind, Evidence, RequestKind, Status, StepResult, StepTrace};
use reprise_language::ids::{RunId, TestId};
use reprise_language::sentence::{Check, Relation, Verb, says_still};
use reprise_language::text::{self, count};
use reprise_language::worded;
use serde::{Deserialize, Serialize};

worded! {
    Grade {
        /// The check fails when it expects a wrong answer.
        Strong = "seen_fail",
        Weak = "weak",
        /// The check was already true before the action, and guards against the action changing that.
        Guard = "guard",
        #[default]
        NotEvaluated = "not_evaluated",
    }
}

worded! {
    StrengthStanding {
        SeenFail = "seen_fail",
        WeakChecks = "weak_checks",
        CantFail = "cant_fail",
        NotEvaluated = "not_evaluated",
        #[default]
        NotCheckedYet = "not_checked_yet",
        ChangedSinceCheck = "changed_since_check",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradedCheck {
    pub step: u32,
    pub text: String,
    pub grade: Grade,
    pub why: String,
    pub tighten: Option<String>,
    /// Whether the check passed and was not optional.
    pub confirmed: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Strength {
    pub tests: Vec<RatedTest>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RatedTest {
    pub id: TestId,
    pub standing: StrengthStanding,
    pub why: String,
    /// The run whose evidence was judged.
    pub run: Option<RunId>,
    pub checks: Vec<GradedCheck>,
}

/// The grade that a rule has given one check, with the reason.
struct Ruling {
    grade: Grade,
    why: String,
    /// Advice on how to make the check stronger.
    tighten: Option<String>,
    /// The action before which the check was already true, if that is what makes it weak.
    true_before: Option<String>,
}

/// Grades each check of an attempt. `steps` is its trace, and `results` has the same steps with their evidence.
pub fn grade_checks(steps: &[StepTrace], results: &[(StepResult, Evidence)]) -> Vec<GradedCheck> {
    let checks = results.iter().enumerate().take(steps.len()).filter(|(index, _)| steps[*index].checks);
    let rulings: Vec<_> =
        checks.map(|(index, (result, evidence))| (index, rule_on(steps, index, result, evidence))).collect();
    let strong_checks = rulings.iter().filter(|(_, ruling)| ruling.grade == Grade::Strong);
    let proven_actions: Vec<usize> = strong_checks.filter_map(|(index, _)| action_before(steps, *index)).collect();
    let graded = |(index, ruling): (usize, Ruling)| {
        let Ruling { grade, why, tighten, .. } = match action_before(steps, index) {
            Some(action) if proven_actions.contains(&action) => excuse(ruling, steps, action, index),
            _ => ruling,
        };
        let result = &results[index].0;
        let confirmed = result.status == Status::Passed && !steps[index].optional;
        GradedCheck { step: result.number, text: result.text.clone(), grade, why, tighten, confirmed }
    };
    rulings.into_iter().map(graded).collect()
}

fn action_before(steps: &[StepTrace], check: usize) -> Option<usize> {
    steps[..check].iter().rposition(|step| !step.checks)
}

fn rule_on(steps: &[StepTrace], index: usize, result: &StepResult, evidence: &Evidence) -> Ruling {
    let rulings = evidence.checks.iter().map(|seen| rule_on_check(seen, steps, index));
    let rulings = rulings.chain(evidence.claim.iter().map(|seen| rule_on_claim(seen, &steps[index])));
    match rulings.min_by_key(|ruling| ruling.grade) {
        _ if result.accepted.is_some() => {
            weak("its failure has been accepted", "mend the check or the application, and forget the lesson")
        }
        _ if steps[index].optional => weak("it is optional, so it cannot fail the test", "remove `optional: true`"),
        Some(ruling) => ruling,
        None if evidence.missing.is_empty() => not_evaluated("a model judged it, and no rule can do that again"),
        None => not_evaluated("its evidence is no longer kept"),
    }
}

/// Upgrades a check that is weak only for being true before its action, once another check shows that the action took
/// place. Two sorts are then sound: a check on the page that the action led to, and an absence that the action must not
/// end, such as not being signed in after a wrong password.
fn excuse(ruling: Ruling, steps: &[StepTrace], action: usize, check: usize) -> Ruling {
    let Some(action_in_words) = &ruling.true_before else { return ruling };
    let own = &steps[check];
    let earlier_page = steps[..action].iter().rfind(|step| !step.path.is_empty());
    let has_moved = earlier_page.is_some_and(|before| !own.path.is_empty() && before.path != own.path);
    let mut calls = steps[action..=check].iter().flat_map(|step| &step.calls);
    if own.check == CheckKind::Absence {
        guard(action_in_words)
    } else if has_moved || calls.any(|call| call.kind == RequestKind::Document) {
        strong()
    } else {
        ruling
    }
}

fn rule_on_check(
    CheckEvidence { check, before, after, whole }: &CheckEvidence,
    steps: &[StepTrace],
    index: usize,
) -> Ruling {
    let Ok(held) = judge(check, after, *whole) else { return not_evaluated("what it saw is masked in the evidence") };
    let wider =
        (!after.near_misses.is_empty()).then(|| Observation { passages: after.near_misses.clone(), ..after.clone() });
    let passes = |wrong: &Check| wider.iter().chain([after]).any(|page| judge(wrong, page, held.whole).is_ok());
    let earlier = &steps[..index];
    let own = &steps[index];
    let action = action_before(steps, index);
    let changes_nothing =
        action.is_some_and(|at| matches!(steps[at].action, Verb::Remember | Verb::Stub | Verb::Scroll | Verb::Network));
    let before = before.as_ref().filter(|_| !changes_nothing);
    if let Some((wrong, _)) = wrong_checks(check).into_iter().find(|(_, wrong)| passes(wrong)) {
        let tighten = match check {
            Check::Text { .. } => r#"give it a scope, such as `in the row "…"`, or use `the "…" shows "…"`"#,
            Check::Sorted { .. } => "sort rows whose values differ",
            _ => "expect the whole value, with `is` or `shows`",
        };
        weak(&format!("it also passes when it expects {wrong}"), tighten)
    } else if before.is_some_and(|before| judge(check, before, held.whole).is_ok()) {
        already_true(own, action.map(|at| (at, &steps[at])))
    } else if is_an_echo(check, earlier, own) {
        weak("it reads back what the test has just entered", "save the form, and check what the application then shows")
    } else if matches!(check, Check::Url { text, whole: false } if !text.contains(char::is_alphanumeric)) {
        weak("every address contains that", "use `the URL is`")
    } else if check.is_negative() && before.is_none() && !is_anchored(steps, index) {
        weak(
            "it passes on any page that lacks those words, and the test never saw them",
            "also check something that must be there",
        )
    } else {
        strong()
    }
}

fn rule_on_claim(ClaimEvidence { claim, before, after }: &ClaimEvidence, own: &StepTrace) -> Ruling {
    let Some(after) = after else { return not_evaluated("what it read was too large to keep") };
    if judge_claim(claim, after).is_err() {
        return not_evaluated("what it read is masked in the evidence");
    }
    match wrong_claims(claim).into_iter().find(|(_, wrong)| judge_claim(wrong, after).is_ok()) {
        Some((wrong, _)) => weak(&format!("it also passes when it expects {wrong}"), "check one field, with `is`"),
        // The status is exempt, since the same status before and after only says that the request worked both times.
        None if claim.field != reprise_language::sentence::Field::Status
            && before.as_ref().is_some_and(|before| judge_claim(claim, before).is_ok()) =>
        {
            already_true(own, None)
        }
        None if matches!(&claim.relation, Relation::Contains(text) if !text.contains(char::is_alphanumeric)) => {
            weak("nearly every answer contains that", "check one field, with `is`")
        }
        None => strong(),
    }
}

fn already_true(own: &StepTrace, action: Option<(usize, &StepTrace)>) -> Ruling {
    let action =
        action.map_or_else(|| "the last action".to_owned(), |(at, step)| format!("step {} ({})", at + 1, step.text));
    if says_still(&own.text) {
        return guard(&action);
    }
    let tighten = "check something that the action changes; if this must stay as it was, put `still` in the sentence";
    let ruling = weak(&format!("it was already true before {action}"), tighten);
    Ruling { true_before: Some(action), ..ruling }
}

fn guard(action: &str) -> Ruling {
    Ruling {
        grade: Grade::Guard,
        why: format!("it guards what was true before {action}"),
        tighten: None,
        true_before: None,
    }
}

/// Returns whether the check only reads back a value that the test has just entered. That proves nothing, since
/// entering a value already fails unless the field takes it.
fn is_an_echo(check: &Check, earlier: &[StepTrace], own: &StepTrace) -> bool {
    let entries = earlier.iter().rev().take_while(|step| {
        step.checks || matches!(step.action, Verb::Type | Verb::Select | Verb::Check | Verb::Uncheck)
    });
    let has_its_words =
        |step: &StepTrace| own.words.iter().all(|words| step.words.iter().any(|other| text::same(words, other)));
    let last_entry = entries.filter(|step| !step.checks).take(1).any(has_its_words);
    last_entry && matches!(check, Check::Value { .. } | Check::State { .. })
}

/// Returns whether an absence check is backed up, because an earlier step used the absent words or a neighbouring check
/// looks for something that is there.
fn is_anchored(steps: &[StepTrace], index: usize) -> bool {
    let beside = steps[..index]
        .iter()
        .rev()
        .take_while(|step| step.checks)
        .chain(steps[index..].iter().take_while(|step| step.checks));
    let met = steps[..index].iter().filter(|step| step.check != CheckKind::Absence).flat_map(|step| &step.words);
    beside.into_iter().any(|step| step.check != CheckKind::Absence && !step.optional)
        || met.into_iter().any(|words| steps[index].words.last().is_some_and(|absent| text::contains(words, absent)))
}

fn strong() -> Ruling {
    Ruling {
        grade: Grade::Strong,
        why: "it fails when it expects something else".to_owned(),
        tighten: None,
        true_before: None,
    }
}

fn weak(why: &str, tighten: &str) -> Ruling {
    Ruling { grade: Grade::Weak, why: why.to_owned(), tighten: Some(tighten.to_owned()), true_before: None }
}

fn not_evaluated(why: &str) -> Ruling {
    Ruling { grade: Grade::NotEvaluated, why: why.to_owned(), tighten: None, true_before: None }
}

impl StrengthStanding {
    pub fn of(checks: &[GradedCheck]) -> Self {
        let has = |grade: Grade| checks.iter().any(|check| check.grade == grade);
        match (has(Grade::Strong), has(Grade::Weak), has(Grade::NotEvaluated)) {
            (false, _, false) => Self::CantFail,
            (_, true, _) => Self::WeakChecks,
            (true, false, _) => Self::SeenFail,
            (false, false, true) => Self::NotEvaluated,
        }
    }

    pub fn is_weak(self) -> bool {
        matches!(self, Self::WeakChecks | Self::CantFail)
    }
}

impl Strength {
    pub fn of(profiles: &[TestProfile]) -> Self {
        let rate = |profile: &TestProfile| {
            let checks = profile.analysis().map(|analysis| analysis.checks.clone()).unwrap_or_default();
            let standing = match profile.analysis() {
                Some(_) => StrengthStanding::of(&checks),
                None if profile.has_earlier => StrengthStanding::ChangedSinceCheck,
                None => StrengthStanding::NotCheckedYet,
            };
            let why = match standing {
                StrengthStanding::CantFail if checks.is_empty() => {
                    "it has no check: add one for what its last action should do"
                }
                StrengthStanding::CantFail => "none of its checks shows that its actions worked",
                StrengthStanding::WeakChecks => "some of its checks would let a wrong answer through",
                StrengthStanding::SeenFail => "a wrong answer fails its checks",
                StrengthStanding::NotEvaluated => "none of its checks can be judged again",
                StrengthStanding::NotCheckedYet => "it has not passed yet: run it",
                StrengthStanding::ChangedSinceCheck => "it has not passed since it was changed: run it",
            };
            RatedTest {
                id: profile.id.clone(),
                standing,
                why: why.to_owned(),
                run: profile.analysis().map(|analysis| analysis.run.clone()),
                checks,
            }
        };
        Self { tests: profiles.iter().filter(|profile| profile.outline.skip.is_none()).map(rate).collect() }
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.tests.iter().flat_map(|test| &test.checks).filter(|check| check.grade == grade).count()
    }
}

impl Report for Strength {
    fn sheet(&self) -> ReportView {
        let item = |test: &RatedTest| {
            let (standing, tone) = match test.standing {
                StrengthStanding::CantFail => ("can't fail", Tone::Bad),
                StrengthStanding::WeakChecks => ("weak checks", Tone::Unsure),
                StrengthStanding::SeenFail => ("seen fail", Tone::Good),
                other => (other.as_str(), Tone::Quiet),
            };
            let noted = test.checks.iter().filter(|check| matches!(check.grade, Grade::Weak | Grade::NotEvaluated));
            let lines = noted.flat_map(|check| {
                let tighten = check.tighten.iter().map(|tighten| format!("  To tighten it: {tighten}."));
                [format!("Step {}, {}: {}.", check.step, check.text, check.why)].into_iter().chain(tighten)
            });
            let why = (tone != Tone::Good).then(|| format!("{}.", text::capitalised(&test.why)));
            ReportItem::of_test(standing, tone, &test.id, test.run.as_ref()).saying(why.into_iter().chain(lines))
        };
        let items = worst_first(self.tests.iter().map(item));
        let weak = self.count(Grade::Weak);
        let judged = self.count(Grade::Weak) + self.count(Grade::Strong) + self.count(Grade::Guard);
        let summary = vec![
            format!("{}: {}.", count(items.len(), "test"), tally(&items)),
            format!("{} judged again, {weak} of them weak.", count(judged, "check")),
        ];
        ReportView { title: "Check strength", summary, sections: vec![("", items)] }
    }

    fn has_faults(&self) -> bool {
        self.tests.iter().any(|test| test.standing.is_weak())
    }
}
