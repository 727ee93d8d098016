//! What people have taught Reprise about a test's steps, by repairing them or by marking a verdict wrong.

mod anchor;
pub mod file;
mod guidance;
mod pointer;

pub use anchor::Anchor;
pub use guidance::{Guidance, Pin};
pub use pointer::Pointer;

use crate::problem::Mistake;
use crate::sentence::{self, Action, Sentence, Target, TargetName};
use crate::text::quoted;
use crate::worded;
use regex::Regex;
use serde::{Deserialize, Serialize};
use sha1::Digest;
use std::sync::LazyLock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub id: String,
    pub kind: LessonKind,
    /// The step's sentence as the test file has it. A lesson lapses if its step is reworded by hand.
    pub step: String,
    /// The number of earlier steps in the test that have the same sentence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: u32,
    /// The number of other steps in the test, earlier or later, that have the same sentence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twins: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: String,
    /// The ids of the lessons that no longer hold while this one does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supersedes: Vec<String>,
    /// The sentence to carry out in the step's place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instead: Option<String>,
    /// A sentence to carry out before the step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: Option<String>,
    /// The timeout in seconds, both for the page to come to rest before the step and for the step itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<u32>,
    /// A description of the element that a pin points to or a rule-out excludes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub element: Option<Pointer>,
    /// For a rule-out, the page's other elements with the same role and name as `element`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub namesakes: Vec<Pointer>,
    /// The element that a pin points to, worded as in a sentence: `the "Save" button`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locator: Option<String>,
    /// The index, from 0, of the sentence's target that `element` or `locator` is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: usize,
    /// The names of elements that a step with this sentence never heals to, in any test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never_heal_to: Vec<String>,
    /// The digest of a model's plan that is wrong.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrong_plan: Option<String>,
    /// The signature of the one failure that is accepted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<String>,
}

worded! {
    LessonKind {
        /// Facts, cautions and hints come from marks. The other kinds come from repairs.
        #[default]
        Fact = "fact",
        Caution = "caution",
        Hint = "hint",
        Pin = "pin",
        RuleOut = "rule_out",
        Wait = "wait",
        Accepted = "accepted",
    }
}

pub const LONGEST_WAIT: u32 = 600;

impl Lesson {
    /// Sets the lesson's id from its test and its content, so that teaching the same thing twice gives one lesson.
    pub fn named(self, test: &crate::ids::TestId) -> Self {
        let essence =
            Self { id: String::new(), by: String::new(), run: String::new(), note: String::new(), ..self.clone() };
        Self { id: digest(&format!("{test}\n{}", serde_json::json!(essence))), ..self }
    }

    /// Returns whether a later lesson can supersede this one. The other kinds, such as those that only make a step more
    /// careful, hold until they are forgotten.
    pub fn can_be_superseded(&self) -> bool {
        matches!(self.kind, LessonKind::Fact | LessonKind::Hint | LessonKind::Pin)
    }

    /// Returns the later lesson that supersedes this one, if there is one among `all` of its test's lessons.
    pub fn successor<'l>(&self, all: &'l [Self]) -> Option<&'l Self> {
        let mut later = all.iter().skip_while(|other| other.id != self.id);
        later.find(|later| self.can_be_superseded() && later.supersedes.contains(&self.id))
    }

    /// Returns whether the lesson forbids a heal or a plan, which it does to every step with its sentence in any test.
    pub fn forbids(&self) -> bool {
        !self.never_heal_to.is_empty() || self.wrong_plan.is_some()
    }

    /// Checks that the lesson's sentences, locator and wait are valid.
    pub fn check(&self) -> Result<(), Mistake> {
        for text in self.instead.iter().chain(&self.first) {
            match sentence::parse(text)
                .map_err(|error| format!("{}: {}; {}", quoted(text), error.message, error.help))?
            {
                sentence if sentence.asset().is_some() && self.first.as_ref() == Some(text) => {
                    return Err("a step that uploads or runs a file belongs in the test's own file".into());
                }
                _ => {}
            }
        }
        self.locator.iter().try_for_each(|locator| parse_locator(locator).map(drop))?;
        match self.seconds {
            Some(seconds) if !(1..=LONGEST_WAIT).contains(&seconds) => {
                Err(format!("a wait lasts 1 to {LONGEST_WAIT} seconds").into())
            }
            _ => Ok(()),
        }
    }

    /// Describes, for the user, what the lesson makes its step do in later runs.
    pub fn effect(&self) -> String {
        let element = self.element.as_ref().map(Pointer::to_string).or(self.locator.clone());
        let parts = [
            self.first.as_ref().map(|first| format!("first does: {first}")),
            self.seconds.map(|seconds| format!("waits up to {seconds} s for the page to come to rest")),
            self.instead.as_ref().map(|instead| format!("is carried out as: {instead}")),
            element.map(|element| match self.kind {
                LessonKind::RuleOut => format!("never acts on {element}"),
                _ => format!("acts on {element} whenever that is on screen"),
            }),
            self.never_heal_to.first().map(|name| format!("never heals to {}", quoted(name))),
            self.wrong_plan.as_ref().map(|_| "no longer trusts what a model made of it".to_owned()),
            self.supersedes.first().map(|_| format!("no longer follows {}", self.supersedes.join(" and "))),
            self.failure.as_ref().map(|_| "goes on past one failure, and confirms nothing then".to_owned()),
        ];
        format!("The step {}", parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

/// Parses a target as a sentence would give it, or a bare CSS selector that starts with `#`, `.` or `[`.
pub fn parse_locator(text: &str) -> Result<Target, Mistake> {
    let text = text.trim();
    let words = if text.starts_with(['#', '.', '[']) {
        format!("the element {}", sentence::quote(text))
    } else {
        text.to_owned()
    };
    match sentence::parse(&format!("click {words}")) {
        Ok(Sentence::Act(Action::Point(_, target))) => Ok(target),
        _ => Err(format!(
            r#"{} is not a locator: write it like `the "Save" button` or `the element "form > .save"`"#,
            quoted(text)
        )
        .into()),
    }
}

/// Fails if a locator has a CSS selector that no browser could read. It checks the selector's shape, and not its names.
pub fn check_selector(locator: &str) -> Result<(), Mistake> {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\\.|"[^"]*"|'[^']*'|\[[^\[\]"']+\]|\([^()"']*\)"#).expect("a constant pattern"));
    static FAULT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[\[\]()"'{}!@%;=?<]|[#.]([^\p{L}_-]|$)|[>+~,:]\s*$|^\s*(,|$)|[>+~,]\s*[+~,]"#)
            .expect("a constant pattern")
    });
    let TargetName::Css(selector) = parse_locator(locator)?.name else { return Ok(()) };
    let mut bare = selector.clone();
    while GROUP.is_match(&bare) {
        bare = GROUP.replace_all(&bare, "_").into_owned();
    }
    let is_sound = !FAULT.is_match(&bare) || selector.contains("{{");
    is_sound.then_some(()).ok_or_else(|| format!("{} is not a CSS selector", quoted(&selector)).into())
}

/// Returns a short digest of `text`. Lessons use it for their own ids, and to identify plans and failures.
pub fn digest(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&sha1::Sha1::digest(text)[..5])
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[test]
fn a_selector_that_is_cut_short_or_garbled_is_refused() {
    for good in ["#save", ".row:not(.old) > a[href$='.pdf']", r"#a\:b", "[data-id='1']", r#"the "Save" button"#] {
        assert!(check_selector(good).is_ok(), "{good}");
    }
    for bad in ["#", "##save", "[name='a", ".row >", "#1st", ".a,,.b", "[[", "#save!"] {
        assert!(check_selector(bad).is_err(), "{bad}");
    }
}
