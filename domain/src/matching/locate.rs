//! Which element a target's words name.

use super::order::{self, Undrawn};
use super::query::roles;
use super::scope::{ScopeMiss, Scopes};
use super::{Element, Family, NameSource, Observation, Position, Want, icons};
use crate::failure::{Failure, FailureDetail, FailureKind};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{ElementKind, Ordinal, ScopeKind, Target, TargetName};
use reprise_language::text;
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Found<'o> {
    pub element: &'o Element,
    pub runners_up: Vec<&'o Element>,
}

/// The reason why a target names no single element.
#[derive(Debug)]
pub enum Miss<'o> {
    InvalidSelector,
    NoScope(ScopeMiss),
    /// The target's ordinal would have to be counted through rows that a virtual list has not drawn.
    Undrawn,
    /// The words name this many elements, which is none, or fewer than the ordinal asks for.
    NotFound(usize),
    Tied(Vec<&'o Element>),
}

/// How well an element fits a target. Ranks are compared field by field, and lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    blocked: bool,
    /// Whether the element only looks like the target's kind.
    lookalike: bool,
    /// The number of containers between the element and the words of a `next to` scope.
    distance: usize,
    /// How well the element suits the verb. A control beats plain text.
    verb: u8,
    /// Whether the element is only loosely of the target's kind, as a clickable `div` is a button.
    stretched: bool,
    /// Whether the matching name is a guess, taken from nearby text or from the element's attributes.
    guessed: bool,
    name: u8,
}

impl Rank {
    /// Names rank among themselves, but each rank from [`PART`] on counts only where no element has a better one.
    fn tier(self) -> u8 {
        self.name.max(PART - 1)
    }

    /// Returns whether this rank ties with the best one. Unquoted words that fit two controls only by a guess do not
    /// choose between them, however well each guess ranks.
    fn ties_with(self, best: Self, target: &Target) -> bool {
        let is_loose = matches!(target.name, TargetName::Unquoted(_)) && best.name > GUESS;
        let is_as_near =
            self.blocked == best.blocked && self.lookalike == best.lookalike && self.distance == best.distance;
        let is_as_apt =
            self.stretched == best.stretched && self.tier() == best.tier() && self.verb.max(1) == best.verb.max(1);
        self == best || (is_loose && is_as_near && is_as_apt)
    }
}

fn pick<'o>(ordinal: Ordinal, peers: Vec<&'o Element>) -> Result<Option<&'o Element>, Miss<'o>> {
    order::pick(ordinal, peers, |element| (element.frame(), element.order)).map_err(|Undrawn| Miss::Undrawn)
}

/// Returns the one element that the target names.
pub fn choose<'o>(target: &Target, want: Want, page: &'o Observation) -> Result<Found<'o>, Miss<'o>> {
    let mut ranked = rank(target, want, page)?;
    if target.ordinal.is_none() {
        keep_nearest(&mut ranked, target, page)?;
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min().ok_or(Miss::NotFound(0))?;
    let element = match target.ordinal {
        Some(ordinal) => {
            let peers = peers(&ranked);
            pick(ordinal, peers.clone())?.ok_or(Miss::NotFound(peers.len()))?
        }
        None => {
            match distinct(ranked.iter().filter(|(rank, _)| rank.ties_with(best, target)).map(|(_, element)| *element))
            {
                tied if tied.len() == 1 || (want == Want::Labelled && is_one_value(&tied)) => tied[0],
                tied => return Err(Miss::Tied(tied)),
            }
        }
    };
    let runners_up = ranked.iter().map(|(_, other)| *other).filter(|other| other.at != element.at).take(5).collect();
    Ok(Found { element, runners_up })
}

/// For a scope such as `below "Mug"`, keeps only the nearest of the elements that suit the step best. A named
/// element that belongs to another row or heading is not taken.
fn keep_nearest<'o>(
    ranked: &mut Vec<(Rank, &'o Element)>,
    target: &Target,
    page: &'o Observation,
) -> Result<(), Miss<'o>> {
    if !target.scopes.iter().any(|scope| scope.kind.side().is_some()) {
        return Ok(());
    }
    let scopes = Scopes::find(&target.scopes, page).map_err(Miss::NoScope)?;
    let nearest = scopes.nearest(&peers(ranked), target.words().is_some());
    ranked.retain(|(_, element)| nearest.iter().any(|near| near.at == element.at));
    Ok(())
}

/// Whether the element fits the target only by text that stands near it or by words in its attributes.
pub fn is_guessed(target: &Target, want: Want, element: &Element) -> bool {
    name_rank(target, want, element).is_some_and(|rank| rank >= GUESS)
}

/// Returns every element that the target names, in page order.
pub fn all<'o>(target: &Target, page: &'o Observation) -> Result<Vec<&'o Element>, Miss<'o>> {
    let mut ranked = rank(target, Want::Any, page)?;
    // An element behind a modal dialog can still be seen, so being blocked does not count against it here.
    ranked.iter_mut().for_each(|(rank, _)| rank.blocked = false);
    let peers = peers(&ranked);
    Ok(match target.ordinal {
        Some(ordinal) => pick(ordinal, peers)?.into_iter().collect(),
        None => peers,
    })
}

/// Returns the elements inside the target's scopes that suit the verb, whatever their names.
pub fn in_scope<'o>(target: &Target, want: Want, page: &'o Observation) -> Result<Vec<&'o Element>, Miss<'o>> {
    let scopes = Scopes::find(&target.scopes, page).map_err(Miss::NoScope)?;
    Ok(page
        .elements
        .iter()
        .filter(|element| scopes.distance(&element.at).is_some() && want.fit(element).is_some())
        .collect())
}

/// Returns where the target's innermost scope starts, if that is one row, tab or text. A control there may show only
/// while the pointer is over it.
pub fn place_to_hover(target: &Target, page: &Observation) -> Option<Position> {
    target.scopes.first().filter(|scope| matches!(scope.kind, ScopeKind::Row | ScopeKind::NextTo | ScopeKind::Tab))?;
    Scopes::find(&target.scopes, page).ok()?.start_of_innermost()
}

fn rank<'o>(target: &Target, want: Want, page: &'o Observation) -> Result<Vec<(Rank, &'o Element)>, Miss<'o>> {
    if page.invalid_selector {
        return Err(Miss::InvalidSelector);
    }
    let scopes = Scopes::find(&target.scopes, page).map_err(Miss::NoScope)?;
    let rank = |element: &'o Element| {
        let name = name_rank(target, want, element)?;
        let fit = want.fit(element)?;
        let rank = Rank {
            blocked: element.blocked,
            lookalike: element.lookalike && target.kind.is_some(),
            distance: scopes.distance(&element.at)?,
            verb: match target.name {
                TargetName::Css(_) | TargetName::TestId(_) => 0,
                // A control that has the words as only a part of its text must not beat a `div` that is called just that.
                _ if name >= PART => fit.max(1),
                // A click on words goes to those words, and not to a checkbox that only stands beside them.
                _ if name >= GUESS && want == Want::Any && element.family() == Family::Toggled => 3,
                _ if target.kind == Some(ElementKind::Editor) && !element.editor => fit + 1,
                _ => fit,
            },
            stretched: target.kind.map_or(Some(false), |kind| stretch(kind, element))?,
            guessed: name >= GUESS,
            name,
        };
        Some((rank, element))
    };
    Ok(page.elements.iter().filter_map(rank).collect())
}

/// Returns the best-ranked elements, ignoring which of each element's names matched.
fn peers<'o>(ranked: &[(Rank, &'o Element)]) -> Vec<&'o Element> {
    let class = |rank: &Rank| Rank { name: rank.tier(), ..*rank };
    let best = ranked.iter().map(|(rank, _)| class(rank)).min();
    distinct(ranked.iter().filter(|(rank, _)| Some(class(rank)) == best).map(|(_, element)| *element))
}

/// Removes duplicates: links to the same address count as one, and so do a wrapper and the element inside it, or a
/// widget and its input.
fn distinct<'o>(elements: impl Iterator<Item = &'o Element>) -> Vec<&'o Element> {
    let mut kept: Vec<&Element> = Vec::new();
    for element in elements {
        let wrapper = kept.last().filter(|last| last.holds(element));
        let is_native_part = |wrapper: &Element| element.family() == Family::Toggled && wrapper.role == element.role;
        if wrapper.is_some_and(|wrapper| wrapper.segmented || (is_native_part(wrapper) && element.tag == "input")) {
            continue;
        }
        let is_one_widget = |wrapper: &Element| {
            let is_field = element.family() == Family::Filled;
            let holds_a_field = wrapper.family() == Family::Filled || wrapper.lookalike;
            text::same(&wrapper.text, &element.text) || (is_field && holds_a_field)
        };
        if wrapper.is_some_and(|wrapper| is_one_widget(wrapper)) {
            kept.pop();
        }
        if element.href.is_empty() || !kept.iter().any(|other| other.href == element.href) {
            kept.push(element);
        }
    }
    kept
}

fn is_one_value(tied: &[&Element]) -> bool {
    tied.windows(2).all(|pair| text::same(shown(pair[0]), shown(pair[1])))
}

/// Returns the text that `shows`, `contains` and `remember` read from an element: its value, or else its text.
pub fn shown(element: &Element) -> &str {
    element.values.first().unwrap_or(&element.text)
}

/// Returns whether the element is only loosely of this kind, as a clickable `div` is a button. Returns `None` if it is
/// not of the kind at all.
pub fn stretch(kind: ElementKind, element: &Element) -> Option<bool> {
    let roles = roles(kind);
    let role = &element.role;
    let stretched = match kind {
        _ if roles.is_empty() => return Some(false),
        ElementKind::Icon if !element.icon => return None,
        _ if element.lookalike => return Some(true),
        ElementKind::Field => element.family() == Family::Toggled,
        ElementKind::Editor => element.tag == "input" || !element.editable,
        ElementKind::Icon | ElementKind::MenuItem | ElementKind::Cell | ElementKind::Table | ElementKind::Alert => {
            false
        }
        ElementKind::Dropdown => *role == AriaRole::Button,
        _ => *role != roles[0],
    };
    roles.contains(role).then_some(stretched)
}

/// The rank of a name that is taken from nearby text. Every higher rank is a guess too.
const GUESS: u8 = 6;
const PART: u8 = GUESS + 4;

fn name_rank(target: &Target, want: Want, element: &Element) -> Option<u8> {
    // An element's own text cannot be the label of that same text.
    let is_label = |source: NameSource| {
        want != Want::Labelled || target.kind.is_some() || !matches!(source, NameSource::Text | NameSource::Part)
    };
    let best = |fits: &dyn Fn(&str) -> Option<u8>| {
        let names = element.names.iter().filter(|label| is_label(label.source));
        names.filter_map(|label| Some(source_rank(label.source) + fits(&label.text)?)).min()
    };
    let whole =
        |words: &str| best(&|name| (text::same(name, words) || text::same_but_for_icons(name, words)).then_some(0));
    let part = |words: &str| best(&|name| text::contains(name, words).then_some(0));
    match &target.name {
        TargetName::Any | TargetName::Css(_) | TargetName::TestId(_) => Some(0),
        TargetName::Whole(words) | TargetName::Unquoted(words) if element.icon && icons::may_be_meant(target) => {
            let by_word = |rank, by_any_name| icons::is_named(element, words, by_any_name).then_some(rank);
            let by_hint = || text::contains(&element.hints, words).then_some(PART + 1);
            whole(words).or_else(|| by_word(GUESS + 2, false)).or_else(|| by_word(PART, true)).or_else(by_hint)
        }
        TargetName::Whole(words) => whole(words),
        TargetName::Containing(words) => part(words),
        // Only a field or an item is found by a part of its name: `the save button` must not reach "Don't save".
        TargetName::Unquoted(words) => whole(words).or_else(|| {
            let is_field = element.family() == Family::Filled;
            let by_type = text::same(&element.input_type, words).then_some(GUESS + 1);
            let is_item = matches!(target.kind, Some(ElementKind::Item | ElementKind::Row));
            let by_part = part(words).filter(|_| is_field || is_item).map(|_| GUESS + 1);
            let by_hint =
                (is_field || element.icon || element.names.is_empty()) && text::contains(&element.hints, words);
            by_type.or(by_part).or(by_hint.then_some(GUESS + 2))
        }),
    }
}

fn source_rank(source: NameSource) -> u8 {
    match source {
        NameSource::Text | NameSource::Label => 0,
        NameSource::Aria | NameSource::Placeholder => 1,
        NameSource::Title | NameSource::Alt => 2,
        NameSource::Near => GUESS,
        NameSource::Part => PART,
        NameSource::Markup => PART + 1,
    }
}

impl Miss<'_> {
    pub fn failure(&self, target: &Target) -> Failure {
        match self {
            Self::InvalidSelector => Failure::new(FailureKind::Step, format!("{target} is not a valid CSS selector")),
            Self::NoScope(miss) => miss.failure(),
            Self::Undrawn => undrawn(&target.to_string()),
            Self::NotFound(found) => Failure::new(FailureKind::NotFound, format!("could not find {target}")).comparing(
                target.to_string(),
                if *found == 0 { "nothing visible has that name".into() } else { format!("only {found}") },
            ),
            Self::Tied(tied) => {
                let listed: Vec<String> =
                    tied.iter().take(6).zip(1..).map(|(element, number)| format!("({number}) {element}")).collect();
                let message = format!(
                    "{target} is ambiguous, as it names {} elements: {}. Add a scope such as `in the row \"…\"`, or say `the first`",
                    tied.len(),
                    listed.join(", ")
                );
                Failure { detail: rows_of(tied), ..Failure::new(FailureKind::Ambiguous, message) }
            }
        }
    }
}

/// Says whether the tied elements are all in rows, and whether those rows read the same.
fn rows_of(tied: &[&Element]) -> FailureDetail {
    let rows: BTreeSet<&str> =
        tied.iter().map(|element| element.signals.as_ref().map_or("", |signals| &signals.row)).collect();
    match rows.len() {
        _ if rows.contains("") => FailureDetail::None,
        1 => FailureDetail::DuplicateRows,
        _ => FailureDetail::SeveralRows,
    }
}

pub(super) fn undrawn(what: &str) -> Failure {
    let message = format!(
        "cannot establish which is {what}: its list draws only the rows near the screen. Name the row by its text"
    );
    Failure::new(FailureKind::Ambiguous, message)
}
