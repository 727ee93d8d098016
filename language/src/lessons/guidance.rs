//! The combined effect of lessons on one step, in the form that the engine uses.

use super::Pointer;
use crate::sentence::{Sentence, Target};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guidance {
    pub lessons: Vec<String>,
    /// Whether a lesson has replaced the sentence that the test file gives for the step.
    pub is_corrected: bool,
    /// The sentences to perform before the step, each with its text.
    pub first: Vec<(String, Sentence)>,
    /// If set, the page must come to rest before the step, and the step's timeout is at least this long.
    pub wait: Option<Duration>,
    /// The element that each target means, keyed by the target's number in the sentence.
    pub pins: BTreeMap<usize, Pin>,
    /// The elements that the step must not use, each with the others that had its name.
    pub ruled_out: Vec<(Pointer, Vec<Pointer>)>,
    pub never_heal_to: Vec<String>,
    pub wrong_plans: Vec<String>,
    /// The failures that a person has accepted: each one's note, keyed by its signature.
    pub accepted: BTreeMap<String, String>,
    /// Advice that a model is given when it plans the step.
    pub notes: Vec<String>,
}

/// The element that a person has chosen for one of a step's targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pin {
    Element(Box<Pointer>),
    Locator(Target),
}
