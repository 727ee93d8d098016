//! One version of a test, cut down to what its checks expect.

use crate::recording::Recording;
use reprise_language::sentence::{
    Action, CheckSummary, Direct, Relation, Sentence, Strictness, Target, TargetName, Verb,
};
use reprise_language::test::{About, Step, Test};
use reprise_language::text::fold;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha1::Digest;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub version: u32,
    /// A digest that changes with anything that changes what the test does, but not with its name, tags or comments.
    pub digest: String,
    pub about: About,
    pub skip: Option<String>,
    pub checks: Vec<Expectation>,
    /// The number and sentence of each step that is not a check and does not just remember a value.
    pub actions: Vec<(u32, String)>,
    /// The number of the test's steps that name an element.
    pub targets: usize,
    /// The numbers of the steps that rely on more than an element's words, each with what it relies on.
    pub fragile: Vec<(u32, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub step: u32,
    pub text: String,
    /// The thing that the check looks at, without its scopes.
    pub subject: String,
    pub scopes: Vec<String>,
    pub expected: String,
    #[serde(rename = "grip")]
    pub strictness: Strictness,
    pub optional: bool,
    /// The signatures of the failures that have been accepted.
    pub accepted: Vec<String>,
}

impl Outline {
    pub fn of(test: &Test, recording: Option<&Recording>) -> Self {
        let mut outline = Self {
            version: VERSION,
            digest: digest(test),
            about: test.about.clone(),
            skip: test.skip.clone(),
            ..Self::default()
        };
        let needs_entries =
            |recording: &&Recording| recording.steps.iter().any(|entry| !entry.plan.is_empty() || entry.is_healed());
        let entries = recording
            .filter(needs_entries)
            .map(|recording| recording.align(test.steps.iter().chain(&test.after)))
            .unwrap_or_default();
        for (step, number) in test.steps.iter().zip(1..) {
            let entry = entries.get(number as usize - 1).and_then(Option::as_ref);
            let planned = entry.iter().flat_map(|entry| &entry.plan).filter(|planned| planned.action == Verb::Verify);
            let planned = Vec::from_iter(planned.map(|planned| planned.step.as_str())).join("; ");
            match Expectation::of(step, number, planned) {
                Some(check) => outline.checks.push(check),
                None if step.sentence.verb() == Verb::Remember => {}
                None => outline.actions.push((number, step.bound.clone())),
            }
            let Some(target) = target_of(step) else { continue };
            outline.targets += 1;
            let why = match &target {
                _ if entry.is_some_and(|entry| entry.is_healed()) => "a heal that nobody has accepted",
                _ if step.guidance.as_ref().is_some_and(|guidance| !guidance.pins.is_empty()) => "a pin",
                Target { name: TargetName::Css(_), .. } => "a CSS selector",
                Target { ordinal, scopes, .. }
                    if ordinal.is_some() || scopes.iter().any(|scope| scope.ordinal.is_some()) =>
                {
                    "a position"
                }
                _ => continue,
            };
            outline.fragile.push((number, why.to_owned()));
        }
        outline
    }
}

pub fn digest(test: &Test) -> String {
    let step = |step: &Step| {
        let request = step.sentence.direct().filter(|direct| matches!(direct, Direct::Send(_)));
        let parts = json!([
            step.bound,
            request,
            step.optional,
            step.timeout,
            step.guidance.as_ref().map(|guidance| &guidance.lessons)
        ]);
        // `allow_errors` is left out when it is empty, so that stored digests of steps without it stay valid.
        if step.allow_errors.is_empty() { parts } else { json!([parts, step.allow_errors]) }
    };
    let steps = |steps: &[Step]| Vec::from_iter(steps.iter().map(step));
    digest_of([json!([test.login, test.needs, steps(&test.steps), steps(&test.after)]).to_string().as_bytes()])
}

pub fn digest_of<'b>(parts: impl IntoIterator<Item = &'b [u8]>) -> String {
    let hash = parts
        .into_iter()
        .fold(sha1::Sha1::new(), |hash, part| hash.chain_update(part.len().to_string()).chain_update(part));
    data_encoding::HEXLOWER.encode(&hash.finalize()[..10])
}

fn target_of(step: &Step) -> Option<Target> {
    match &step.sentence {
        Sentence::Check(check) | Sentence::Act(Action::WaitUntil(check)) => check.target().cloned(),
        Sentence::Act(Action::Remember(target, _)) => Some(target.clone()),
        other => other.clone().targets().first().map(|target| (**target).clone()),
    }
}

impl Expectation {
    fn of(step: &Step, number: u32, planned: String) -> Option<Self> {
        let (subject, scopes, expected, strictness) = match &step.sentence {
            Sentence::Check(check) => {
                let CheckSummary { subject, expected, strictness } = check.summary();
                (subject, check.scopes().iter().map(|scope| fold(&scope.to_string())).collect(), expected, strictness)
            }
            Sentence::Direct(Direct::Claim(claim)) => {
                let strictness = match claim.relation {
                    Relation::Exists(true) => Strictness::Exists,
                    Relation::Exists(false) | Relation::IsNot(_) | Relation::Lacks(_) => Strictness::Absent,
                    Relation::Contains(_) => Strictness::Contains,
                    _ => Strictness::Equals,
                };
                let of_items = if matches!(claim.relation, Relation::Items(_)) { "the items of " } else { "" };
                (
                    format!("{of_items}{}", claim.field),
                    Vec::new(),
                    claim.relation.clone().text().cloned().unwrap_or_default(),
                    strictness,
                )
            }
            Sentence::Free { .. } if step.is_under_then || !planned.is_empty() => {
                (fold(&step.bound), Vec::new(), planned, Strictness::Model)
            }
            _ => return None,
        };
        let accepted = step.guidance.iter().flat_map(|guidance| guidance.accepted.keys().cloned()).collect();
        Some(Self {
            step: number,
            text: step.bound.clone(),
            subject,
            scopes,
            expected,
            strictness,
            optional: step.optional,
            accepted,
        })
    }
}
