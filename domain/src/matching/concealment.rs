//! Why something that is in the page cannot count as seen.

use reprise_language::roles::AriaRole;
use reprise_language::text::quoted;
use serde::{Deserialize, Serialize};
use std::fmt;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "concealed", rename_all = "snake_case")]
pub enum Concealment {
    /// An opaque element lies over the content, wherever the page is scrolled to.
    Covered {
        #[serde(default)]
        #[ts(type = "string")]
        role: AriaRole,
        #[serde(default)]
        name: String,
    },
    /// The content has its background's colour, or is too small, faded or blurred to make out.
    Faint,
    Clipped,
    /// The content is an image that has not loaded.
    Broken,
    /// The text is in an editor, where the test itself typed it.
    Typed,
    Canvas,
    /// There were too many matches to examine each, and this one was not examined.
    Unexamined,
}

/// Returns the words for an element that covers another, such as `the dialog "Cookies"`.
pub fn cover(role: &AriaRole, name: &str) -> String {
    match name {
        "" => role.describe(""),
        name => format!("the {} {}", role.noun(), quoted(name)),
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
