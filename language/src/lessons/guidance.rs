//! Lessons as the engine meets them: on the steps that they are about.

use super::Pointer;
use crate::sentence::{Sentence, Target};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guidance {
    pub lessons: Vec<String>,
    /// The step's sentence is a lesson's, and not the file's.
    pub is_corrected: bool,
    /// The sentences to perform before the step, each with its text.
    pub first: Vec<(String, Sentence)>,
    /// The page must come to rest first, and the step has at least this long.
    pub wait: Option<Duration>,
    /// The element that each target means, keyed by the target's number in the sentence.
    pub pins: BTreeMap<usize, Pin>,
    /// The elements that the step must not use, each with the others that had its name.
    pub ruled_out: Vec<(Pointer, Vec<Pointer>)>,
    pub never_heal_to: Vec<String>,
    pub wrong_plans: Vec<String>,
    /// The note for each failure's signature.
    pub accepted: BTreeMap<String, String>,
    /// Advice that a model is given when it plans the step.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pin {
    Element(Box<Pointer>),
    Locator(Target),
}
