//! An element that a person has pointed to, described so that it is found again or not at all.

use super::is_default;
use crate::roles::AriaRole;
use crate::text::{self, quoted};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A description of one element. The role, name, row and section must always match. The other fields are set only if
/// those four did not single the element out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pointer {
    pub role: AriaRole,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub row: String,
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    #[serde(skip_serializing_if = "is_default")]
    pub test_id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub landmark: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub before: Option<String>,
}

impl Pointer {
    /// Returns the optional fields that tell the element from others of the same name, the most stable first.
    pub fn marks(&self) -> [&Option<String>; 6] {
        [&self.test_id, &self.field, &self.link, &self.landmark, &self.id, &self.before]
    }

    pub fn marks_mut(&mut self) -> [&mut Option<String>; 6] {
        [&mut self.test_id, &mut self.field, &mut self.link, &mut self.landmark, &mut self.id, &mut self.before]
    }

    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self != other && self.role == other.role && text::same(&self.name, &other.name)
    }

    /// Returns a copy in which `change` has been applied to each text that came from the page.
    pub fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        Self { role: self.role.clone(), ..crate::secret::map_strings(self, change).unwrap_or_default() }
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role.describe(&self.name))?;
        match (&self.row, &self.section) {
            (row, _) if !row.is_empty() && *row != self.name => write!(f, " in the row {}", quoted(row))?,
            (_, section) if !section.is_empty() => write!(f, " in the {} section", quoted(section))?,
            _ => {}
        }
        let extra = self.marks().into_iter().flatten().find(|mark| !mark.is_empty());
        extra.iter().try_for_each(|extra| write!(f, " ({extra})"))
    }
}
