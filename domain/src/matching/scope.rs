//! Which parts of a page a target's scopes allow.

use super::locate::undrawn;
use super::order::{self, Undrawn};
use super::query::roles;
use super::{Area, Element, Observation, Ring};
use crate::failure::{Failure, FailureDetail, FailureKind};
use reprise_language::sentence::{Scope, ScopeKind};
use reprise_language::text;

/// For each of a target's scopes, the areas of the page that match it.
pub struct Scopes<'o>(Vec<Vec<&'o Area>>);

#[derive(Debug)]
pub enum ScopeMiss {
    Missing(Scope),
    /// The scope's ordinal would have to be counted through rows that a virtual list has not drawn.
    Undrawn(Scope),
}

impl ScopeMiss {
    pub fn failure(&self) -> Failure {
        let (Self::Missing(scope) | Self::Undrawn(scope)) = self;
        let preposition = scope.kind.preposition();
        let named = scope.to_string();
        let named = named.trim_start_matches(preposition).trim_start();
        match self {
            Self::Undrawn(_) => undrawn(named),
            Self::Missing(_) => {
                let is_row = matches!(scope.kind, ScopeKind::Row | ScopeKind::NextTo);
                let detail = if is_row { FailureDetail::MissingRow } else { FailureDetail::None };
                let failure =
                    Failure::new(FailureKind::NoScope, format!("could not find {named} to look {preposition}"));
                Failure { detail, ..failure.comparing(named, "nothing visible has that name") }
            }
        }
    }
}

impl<'o> Scopes<'o> {
    /// Finds the areas that the scopes name. Fails with the outermost scope that is not on the page.
    pub fn find(scopes: &[Scope], page: &'o Observation) -> Result<Self, ScopeMiss> {
        // Outer scopes come last in a sentence, and an ordinal counts only within them.
        let mut found = Self(Vec::new());
        for (index, scope) in scopes.iter().enumerate().rev() {
            let inside = |area: &&Area| {
                let start = area.rings.first().map(|ring| [&area.frame[..], &[ring.start]].concat());
                scope.ordinal.is_none() || start.is_some_and(|start| found.distance(&start).is_some())
            };
            let mut areas: Vec<&Area> =
                page.areas.iter().filter(|area| area.scope == index && is_named(area, scope)).filter(inside).collect();
            if areas.iter().any(|area| !area.weak) {
                areas.retain(|area| !area.weak);
            }
            let is_of_its_kind = |area: &&Area| {
                scope.anchor.is_some_and(|kind| roles(kind).iter().any(|role| area.roles.contains(role)))
            };
            if areas.iter().any(is_of_its_kind) {
                areas.retain(is_of_its_kind);
            }
            areas.sort_by_key(|area| (&area.frame, area.rings.first().map(|ring| ring.start)));
            if scope.kind != ScopeKind::NextTo && scope.kind.side().is_none() {
                areas.dedup_by(|a, b| (&a.frame, &a.rings) == (&b.frame, &b.rings));
            }
            if let Some(ordinal) = scope.ordinal {
                let picked = order::pick(ordinal, areas, |area| (&area.frame, area.order));
                areas = picked.map_err(|Undrawn| ScopeMiss::Undrawn(scope.clone()))?.into_iter().collect();
            }
            if areas.is_empty() {
                return Err(ScopeMiss::Missing(scope.clone()));
            }
            found.0.push(areas);
        }
        Ok(found)
    }

    /// Returns `None` if the position is outside the scopes. Otherwise returns how many containers out from the words
    /// of `next to` it lies, which is 0 if there is no such scope.
    pub fn distance(&self, at: &[u32]) -> Option<usize> {
        let in_area = |area: &&Area| {
            let index = *at.strip_prefix(area.frame.as_slice())?.first()?;
            let at = area.rings.iter().position(|ring| ring.holds(index))?;
            Some(if area.rings[at].gap.is_some() { 0 } else { at })
        };
        self.0.iter().map(|areas| areas.iter().filter_map(in_area).min()).sum()
    }

    pub fn start_of_innermost(&self) -> Option<Vec<u32>> {
        let area = self.0.last()?.first()?;
        Some([&area.frame[..], &[area.rings.first()?.start]].concat())
    }

    /// Returns those of the elements that are nearest to the words of a scope such as `below "Mug"`, wherever on the page
    /// those words stand. With `own_only`, an element of another row or heading is left out.
    pub fn nearest<'e>(&self, elements: &[&'e Element], own_only: bool) -> Vec<&'e Element> {
        let mut nearest = Vec::new();
        for area in self.0.iter().flatten() {
            let gap = |element: &Element| {
                let index = *element.at.strip_prefix(area.frame.as_slice())?.first()?;
                area.rings.iter().find(|ring| ring.holds(index) && !(own_only && ring.foreign == Some(true)))?.gap
            };
            let least = elements.iter().filter_map(|element| gap(element)).min();
            nearest.extend(elements.iter().filter(|element| least.is_some() && gap(element) == least));
        }
        nearest
    }
}

impl Ring {
    fn holds(&self, index: u32) -> bool {
        (self.start..=self.end).contains(&index)
            && !self.holes.iter().any(|(start, end)| (*start..=*end).contains(&index))
    }
}

fn is_named(area: &Area, scope: &Scope) -> bool {
    scope.words.as_ref().filter(|_| !matches!(scope.kind, ScopeKind::Element | ScopeKind::TestId)).is_none_or(|words| {
        area.names.iter().any(|name| match scope.containing {
            true => text::contains(name, words),
            false => text::same(name, words) || text::same_but_for_icons(name, words),
        })
    })
}
