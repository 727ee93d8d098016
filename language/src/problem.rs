//! A mistake in a user's file: where it is, what is wrong and how to mend it.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
}

/// Why a piece of text cannot be read, such as a duration with no unit. It is worded for whoever wrote the text.
///
/// The caller knows where the text came from, and makes a [`Problem`] of it if that is a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(String);

impl From<String> for Mistake {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for Mistake {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

impl From<Mistake> for String {
    fn from(mistake: Mistake) -> Self {
        mistake.0
    }
}

/// A position in a project file. Lines and columns count characters from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub fn start_of(file: &str) -> Self {
        Self { file: file.to_owned(), line: 1, column: 1 }
    }

    pub fn problem(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        Problem { place: self.clone(), message: message.into(), help }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

/// Returns help for a name that is not among `known`: the name that it probably misspells, or else the choices.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<String> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
    let likeness = |known: &str| strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("did you mean `{best}`?"),
        Some(_) => format!("use one of: {}", known[..known.len().min(16)].join(", ")),
        None => "none is defined".to_owned(),
    }
}
