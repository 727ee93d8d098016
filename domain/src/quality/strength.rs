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
        /// A wrong answer fails it.
        Strong = "seen_fail",
        Weak = "weak",
        /// It guards what was true already.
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
    /// It passed, and counted.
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

const ALREADY_TRUE: &str = "it was already true before";
const GUARDS: &str = "it guards what was true before";

/// A grade, why, and how to tighten the check.
type Ruling = (Grade, String, Option<String>);

/// Grades the check at `index`. `steps` are those of its attempt.
pub fn grade(steps: &[StepTrace], index: usize, result: &StepResult, evidence: &Evidence) -> GradedCheck {
    let rulings = evidence.checks.iter().map(|seen| on_a_page(seen, steps, index));
    let rulings = rulings.chain(evidence.claim.iter().map(|seen| on_a_reading(seen, &steps[index])));
    let (grade, why, tighten) = match rulings.min_by_key(|(grade, ..)| *grade) {
        _ if result.accepted.is_some() => {
            weak("its failure has been accepted", "mend the check or the application, and forget the lesson")
        }
        _ if steps[index].optional => weak("it is optional, so it cannot fail the test", "remove `optional: true`"),
        Some(ruling) => ruling,
        None if evidence.missing.is_empty() => not_evaluated("a model judged it, and no rule can do that again"),
        None => not_evaluated("its evidence is no longer kept"),
    };
    let confirmed = result.status == Status::Passed && !steps[index].optional;
    GradedCheck { step: result.number, text: result.text.clone(), grade, why, tighten, confirmed }
}

/// Once another check shows that the action took place, two sorts of check are sound though they were true before it: one
/// on the page that the action led to, and an absence that it must not end, such as being signed in after a wrong password.
pub fn excuse(checks: &mut [GradedCheck], steps: &[StepTrace]) {
    let action = |check: &GradedCheck| steps[..check.step as usize].iter().rposition(|step| !step.checks);
    let proven = Vec::from_iter(checks.iter().filter(|check| check.grade == Grade::Strong).map(action));
    for check in checks.iter_mut().filter(|check| check.why.starts_with(ALREADY_TRUE)) {
        let Some(at) = action(check).filter(|at| proven.contains(&Some(*at))) else { continue };
        let own = &steps[check.step as usize - 1];
        let since = &steps[at..check.step as usize];
        let has_moved = steps[..at]
            .iter()
            .rfind(|step| !step.path.is_empty())
            .is_some_and(|before| !own.path.is_empty() && before.path != own.path);
        if own.check == CheckKind::Absence {
            check.grade = Grade::Guard;
            check.why = check.why.replacen(ALREADY_TRUE, GUARDS, 1);
            check.tighten = None;
        } else if has_moved || since.iter().flat_map(|step| &step.calls).any(|call| call.kind == RequestKind::Document)
        {
            (check.grade, check.why, check.tighten) = strong();
        }
    }
}

fn on_a_page(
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
    let action = earlier.iter().rposition(|step| !step.checks);
    let changes_nothing =
        action.is_some_and(|at| matches!(steps[at].action, Verb::Remember | Verb::Stub | Verb::Scroll));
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

fn on_a_reading(ClaimEvidence { claim, before, after }: &ClaimEvidence, own: &StepTrace) -> Ruling {
    let Some(after) = after else { return not_evaluated("what it read was too large to keep") };
    if judge_claim(claim, after).is_err() {
        return not_evaluated("what it read is masked in the evidence");
    }
    match wrong_claims(claim).into_iter().find(|(_, wrong)| judge_claim(wrong, after).is_ok()) {
        Some((wrong, _)) => weak(&format!("it also passes when it expects {wrong}"), "check one field, with `is`"),
        // A status says only that the request worked, both times.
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
    match says_still(&own.text) {
        true => (Grade::Guard, format!("{GUARDS} {action}"), None),
        false => weak(
            &format!("{ALREADY_TRUE} {action}"),
            "check something that the action changes; if this must stay as it was, put `still` in the sentence",
        ),
    }
}

/// Entering a value already fails unless the field takes it.
fn is_an_echo(check: &Check, earlier: &[StepTrace], own: &StepTrace) -> bool {
    let entries = earlier.iter().rev().take_while(|step| {
        step.checks || matches!(step.action, Verb::Type | Verb::Select | Verb::Check | Verb::Uncheck)
    });
    let has_its_words =
        |step: &StepTrace| own.words.iter().all(|words| step.words.iter().any(|other| text::same(words, other)));
    let last_entry = entries.filter(|step| !step.checks).take(1).any(has_its_words);
    last_entry && matches!(check, Check::Value { .. } | Check::State { .. })
}

/// Whether the test has met the absent words, or checks beside them for something that is there.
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
    (Grade::Strong, "it fails when it expects something else".to_owned(), None)
}

fn weak(why: &str, tighten: &str) -> Ruling {
    (Grade::Weak, why.to_owned(), Some(tighten.to_owned()))
}

fn not_evaluated(why: &str) -> Ruling {
    (Grade::NotEvaluated, why.to_owned(), None)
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
