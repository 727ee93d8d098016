//! Why something that is in the page cannot count as seen.

use reprise_language::text::quoted;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "concealed", rename_all = "snake_case")]
pub enum Concealment {
    /// Something opaque lies over it wherever it is scrolled to.
    Covered {
        #[serde(default)]
        role: String,
        #[serde(default)]
        name: String,
    },
    /// It has its background's colour, or is too small, faded or blurred to make out.
    Faint,
    Clipped,
    /// It is an image that has not loaded.
    Broken,
    /// It is in an editor, where the test itself typed it.
    Typed,
    Canvas,
    /// There were too many like it to look at each.
    Unexamined,
}

/// How a sentence would name what lies over something.
pub fn cover(role: &str, name: &str) -> String {
    match name {
        "" => reprise_language::roles::describe(role, ""),
        name => format!("the {} {}", reprise_language::roles::noun(role), quoted(name)),
    }
}

impl fmt::Display for Concealment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Covered { role, name } => return write!(f, "it is covered by {}", cover(role, name)),
            Self::Faint => "it cannot be told from its background",
            Self::Clipped => "it is cut off, and no scrolling brings it into view",
            Self::Broken => "its picture has not loaded",
            Self::Typed => "it is in an editor only because this test typed it there. Use `has the value` for that",
            Self::Canvas => "it was drawn on a canvas, where Reprise cannot tell whether it still shows",
            Self::Unexamined => "the places that were examined are all hidden. Add a scope",
        })
    }
}
