//! Works out which element a recorded one has become, when the step's words no longer name anything.
//!
//! Ids, classes and positions pass from one element to another, so they only ever support a candidate. The candidate
//! must also do the same thing, judging by the meaning of its name, where it leads or what it sends.

use crate::matching::{Element, Family, Signals};
use crate::recording::Fingerprint;
use crate::vocabulary::{DOUBTFUL, NameRelation};
use reprise_language::roles::AriaRole;
use reprise_language::text;

/// The lowest score that a heal needs. It must also lead the runner-up by `MARGIN`, counting only the signals that are
/// not mere position.
const THRESHOLD: f64 = 0.5;
const MARGIN: f64 = 0.15;

/// The weight of the likeness of two names in a score. `WEIGHTS` gives each other signal's weight, and whether that
/// signal tells two look-alikes apart.
const MEANING: f64 = 0.5;
/// The score added for being the only new control where the recorded one has gone.
const ALONE: f64 = 0.12;
#[rustfmt::skip]
const WEIGHTS: [(Signal, f64, bool); 12] = [
    (|old, new| same(&old.link, &new.link),       0.45, true),
    (|old, new| same(&old.field, &new.field),     0.45, true),
    (|old, new| same(&old.submits, &new.submits), 0.15, true),
    (|old, new| same(&old.test_id, &new.test_id), 0.15, true),
    (|old, new| same(&old.id, &new.id),           0.10, false),
    (|old, new| same(&old.row, &new.row),         0.10, true),
    (|old, new| same(&old.section, &new.section), 0.06, false),
    (|old, new| same(&old.before, &new.before),   0.06, false),
    (|old, new| same(&old.after, &new.after),     0.06, false),
    (|old, new| same(&old.classes, &new.classes), 0.04, false),
    (|old, new| same(&old.page, &new.page),       0.05, false),
    (nearness,                                    0.08, false),
];
type Signal = fn(&Signals, &Signals) -> f64;

#[derive(Debug)]
pub enum HealDecision<'e> {
    Healed(Candidate<'e>),
    /// The candidates that passed every guard, best first. None of them is clearly the recorded element.
    Unsure(Vec<Candidate<'e>>),
    /// No element may be taken for the recorded one. The text says why the closest element was refused.
    Gone(Option<String>),
}

#[derive(Clone, Debug)]
pub struct Candidate<'e> {
    pub element: &'e Element,
    /// How well the element matches the recorded one, from 0 to 1.
    pub score: f64,
    pub margin: f64,
    /// The part of the score that is not mere position.
    substance: f64,
    does_the_same: bool,
}

/// Decides which element the recorded one has become. `page` holds the controls in the step's scopes that suit its
/// verb, and `rejected` holds the names that a person has ruled out.
pub fn heal<'e>(recorded: &Fingerprint, page: &[&'e Element], rejected: &[String]) -> HealDecision<'e> {
    let family = Family::of(&recorded.role);
    let peers: Vec<&Element> =
        page.iter().copied().filter(|element| element.family() == family && family != Family::Plain).collect();
    let vanished: Vec<&String> =
        recorded.others.iter().filter(|name| !peers.iter().any(|peer| is_named(peer, name))).collect();
    let is_familiar = vanished.len() * 2 <= recorded.others.len() && !recorded.others.is_empty();
    let mut candidates = Vec::new();
    let mut refusal = None::<(f64, String)>;
    let newcomers: Vec<&Element> =
        peers.iter().copied().filter(|element| !element.blocked && !was_another(recorded, element)).collect();
    let is_alone = newcomers.iter().all(|other| other.alias() == newcomers[0].alias());
    for &element in &newcomers {
        let new = element.signals.clone().unwrap_or_default();
        let agreement = |telling: bool| -> f64 {
            WEIGHTS
                .iter()
                .filter(|(.., tells)| *tells || !telling)
                .map(|(signal, weight, _)| signal(&recorded.signals, &new) * weight)
                .sum()
        };
        match likeness(recorded, element, &new, &vanished, rejected) {
            Err(why) if refusal.as_ref().is_none_or(|(best, _)| agreement(false) > *best) => {
                refusal = Some((agreement(false), format!("{element} is not it: {why}")));
            }
            Err(_) => {}
            Ok(likeness) => candidates.push(Candidate {
                element,
                score: MEANING * likeness + agreement(false) + if is_alone { ALONE } else { 0.0 },
                substance: MEANING * likeness + agreement(true),
                does_the_same: does_the_same(recorded, element, &new, likeness, is_familiar),
                margin: 0.0,
            }),
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    // Links to the same address count as one candidate.
    let mut seen = std::collections::HashSet::new();
    candidates.retain(|candidate| candidate.element.href.is_empty() || seen.insert(&candidate.element.href));
    let substances: Vec<f64> = candidates.iter().map(|candidate| candidate.substance).collect();
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let rival = substances
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index)
            .map(|(_, substance)| *substance)
            .fold(0.0, f64::max);
        candidate.margin = hundredths(candidate.substance - rival);
        candidate.score = hundredths(candidate.score);
    }
    let is_split = |best: &Element| newcomers.iter().any(|other| is_rival(recorded, best, other, &vanished));
    match candidates.first() {
        Some(best)
            if best.does_the_same && !is_split(best.element) && best.score >= THRESHOLD && best.margin >= MARGIN =>
        {
            HealDecision::Healed(best.clone())
        }
        Some(_) => HealDecision::Unsure(candidates),
        None => HealDecision::Gone(refusal.filter(|(agreement, _)| *agreement >= 0.1).map(|(_, why)| why)),
    }
}

/// Returns whether `other` has as good a claim as `best` to be the recorded element. When one control is split in two,
/// one of them inherits its attributes, which does not make it the right one.
fn is_rival(recorded: &Fingerprint, best: &Element, other: &Element, vanished: &[&String]) -> bool {
    let old = recorded.names.first().map_or("", String::as_str);
    let likeness = |name: &str| score(crate::vocabulary::relate(name, other.name(), other.family() == Family::Pressed));
    let is_distinct = other.at != best.at && (other.href.is_empty() || other.href != best.href);
    let is_accounted_for = other.signals.as_ref().is_some_and(|new| is_in_another_row(recorded, new))
        || vanished.iter().any(|gone| likeness(gone) > likeness(old).max(0.7));
    let its_share = crate::vocabulary::overlap(old, other.name());
    let best_share = crate::vocabulary::overlap(old, best.name());
    is_distinct && !is_accounted_for && its_share > 0.0 && its_share >= (best_share - MARGIN).min(0.5)
}

/// Returns the element that an earlier heal found, if it is still as it was then.
pub fn find_again<'e>(healed: &Fingerprint, page: &[&'e Element]) -> Option<&'e Element> {
    let is_it = |element: &&Element| {
        let new = element.signals.clone().unwrap_or_default();
        let looks_the_same =
            !healed.names.is_empty() || (new.icon == healed.signals.icon && new.field == healed.signals.field);
        let old = &healed.signals;
        let is_in_place = text::same(&old.section, &new.section) && old.page == new.page && old.link == new.link;
        !element.blocked
            && is_in_place
            && healed.agrees_with(element)
            && looks_the_same
            && !is_in_another_row(healed, &new)
    };
    match page.iter().copied().filter(is_it).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ref several if several.iter().all(|link| !link.href.is_empty() && link.href == several[0].href) => {
            several.first().copied()
        }
        ref several => healed.singles_out(several),
    }
}

/// Returns whether the element was already on the page, under its present name, when the recording was made.
fn was_another(recorded: &Fingerprint, element: &Element) -> bool {
    let is_twin_in_place = recorded.names.iter().any(|name| is_named(element, name))
        && element.signals.as_ref().is_some_and(|new| same(&new.row, &recorded.signals.row) > 0.0);
    !is_twin_in_place && recorded.others.iter().any(|other| text::same(other, &element.alias()))
}

/// Applies the guards that every heal must pass, whoever proposes it. Returns how alike the two names are, or the
/// reason why a guard refuses the element.
fn likeness(
    recorded: &Fingerprint,
    element: &Element,
    new: &Signals,
    vanished: &[&String],
    rejected: &[String],
) -> Result<f64, &'static str> {
    let is_password = |input_type: &str| input_type == "password";
    if rejected.iter().any(|name| text::same(name, &element.alias())) {
        return Err("that heal was rejected");
    }
    if is_password(&recorded.input_type) != is_password(&element.input_type)
        || (recorded.role == AriaRole::Radio) != (element.role == AriaRole::Radio)
    {
        return Err("it takes another kind of value");
    }
    if is_in_another_row(recorded, new) {
        return Err("it is in another row");
    }
    if is_other_record(&recorded.signals.link, &new.link) {
        return Err("it leads to another record");
    }
    let is_command = element.family() == Family::Pressed;
    let relate = |old: &str| match element.has_words() {
        true => crate::vocabulary::relate(old, element.name(), is_command),
        false => crate::vocabulary::relate_icon(old, &format!("{} {}", element.name(), new.icon)),
    };
    let old_name =
        recorded.names.first().cloned().unwrap_or_else(|| crate::vocabulary::split_identifier(&recorded.signals.icon));
    let best = match relate(&old_name) {
        NameRelation::Turned(why) => return Err(why),
        NameRelation::Likeness(likeness) => likeness,
    };
    let pairs = recorded
        .names
        .iter()
        .flat_map(|old| element.names.iter().map(move |new| crate::vocabulary::relate(old, &new.text, is_command)));
    // An element that kept a descriptive id, and whose new name matches that id, has been renamed and not replaced.
    let kept_ids = [(&recorded.signals.id, &new.id), (&recorded.signals.test_id, &new.test_id)]
        .into_iter()
        .filter(|(old, new)| same(old, new) > 0.0);
    let by_id = kept_ids
        .map(|(id, _)| crate::vocabulary::relate_icon(if element.has_words() { element.name() } else { &old_name }, id))
        .map(|relation| score(relation) * 0.8);
    let drawn = score(crate::vocabulary::relate_icon(&old_name, &new.icon))
        * f64::from(u8::from(new.icon != recorded.signals.icon));
    let best = pairs.map(score).chain(by_id).fold(best.max(drawn), f64::max);
    if vanished.iter().any(|other| score(relate(other)) >= best.max(DOUBTFUL) && !recorded.names.contains(other))
        && !is_same_function(&recorded.signals, new)
    {
        return Err("it may be another control that was renamed");
    }
    Ok(best)
}

fn does_the_same(recorded: &Fingerprint, element: &Element, new: &Signals, likeness: f64, is_familiar: bool) -> bool {
    let old = &recorded.signals;
    let differs = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
    let is_marked = same(&old.test_id, &new.test_id) + same(&old.id, &new.id) > 0.0;
    let has_its_neighbours =
        same(&old.before, &new.before) + same(&old.after, &new.after) + same(&old.section, &new.section) > 0.0;
    // A "Next" on another page is that page's own button, however like "Continue" it sounds.
    let is_same_place = !differs(&old.page, &new.page) && (is_marked || has_its_neighbours || is_familiar);
    let has_its_name = recorded.names.iter().any(|name| is_named(element, name));
    let by_name =
        likeness > DOUBTFUL && (is_same_place || has_its_name) && (likeness >= 0.95 || !differs(&old.link, &new.link));
    let old_name = recorded.names.first().filter(|_| element.family() == Family::Pressed).map_or("", String::as_str);
    let is_kept = is_marked || is_same_function(old, new) || same(&old.submits, &new.submits) > 0.0;
    let has_left_its_object = crate::vocabulary::leans_on_its_place(old_name)
        && differs(&old.section, &new.section)
        && same(&old.row, &new.row) == 0.0;
    let reaches_further = crate::vocabulary::destroys_more(
        old_name,
        element.name(),
        &format!("{} {} {}", old.row, old.section, old.page.replace('/', " ")),
    );
    // A verb that has given way to an unknown word may have turned into anything.
    let commands =
        crate::vocabulary::is_command(old_name) || (recorded.role == AriaRole::Button && old.link.is_empty());
    let may_be_reworded = !differs(&old.page, &new.page) && (!commands || likeness > 0.0 || !element.has_words());
    (is_same_function(old, new) && (likeness > DOUBTFUL || may_be_reworded))
        || (by_name && (is_kept || !(has_left_its_object || reaches_further)))
}

fn is_same_function(old: &Signals, new: &Signals) -> bool {
    same(&old.link, &new.link) + same(&old.field, &new.field) > 0.0
}

/// Returns whether the element is in a different row from the recorded one. Leaving a row counts only for one of many
/// alike controls, since a unique control may move into a row or out of one.
fn is_in_another_row(recorded: &Fingerprint, new: &Signals) -> bool {
    let had_twins = recorded.others.iter().any(|other| recorded.names.iter().any(|name| text::same(name, other)));
    let old = &recorded.signals.row;
    let new = &new.row;
    !old.is_empty() && !text::same(old, new) && (had_twins || !new.is_empty())
}

/// Returns whether two links differ only in their digits, as `/orders/12` and `/orders/13` do.
fn is_other_record(old: &str, new: &str) -> bool {
    old != new && old.replace(char::is_numeric, "") == new.replace(char::is_numeric, "")
}

fn is_named(element: &Element, name: &str) -> bool {
    text::same(&element.alias(), name) || element.names.iter().any(|label| text::same(&label.text, name))
}

fn score(relation: NameRelation) -> f64 {
    match relation {
        NameRelation::Likeness(likeness) => likeness,
        NameRelation::Turned(_) => 0.0,
    }
}

fn same(old: &str, new: &str) -> f64 {
    f64::from(u8::from(!old.is_empty() && text::same(old, new)))
}

/// Scores how close two elements are: 1 if their top left corners coincide, falling to 0 at 200 pixels apart.
fn nearness(old: &Signals, new: &Signals) -> f64 {
    let corner = |signals: &Signals| {
        let mut numbers = signals.place.split(' ').map(str::parse::<f64>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    };
    corner(old).zip(corner(new)).map_or(0.0, |(a, b)| (1.0 - (a.0 - b.0).hypot(a.1 - b.1) / 200.0).max(0.0))
}

fn hundredths(value: f64) -> f64 {
    (value.clamp(0.0, 1.0) * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::{Label, NameSource};
    use proptest::prelude::*;

    const NAMES: [&str; 10] =
        ["Save", "Save changes", "Delete", "Cancel", "Log in", "Sign in", "Next", "Back", "Export", "Zorp"];

    fn button(index: u32, name: &str, id: u8) -> Element {
        let signals = Signals {
            id: format!("b{id}"),
            section: "Profile".into(),
            place: format!("{} 0 50 20", index * 60),
            ..Signals::default()
        };
        let names = vec![Label { source: NameSource::Text, text: name.into() }];
        Element { at: vec![index], role: "button".into(), names, signals: Some(signals), ..Element::default() }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]
        #[test]
        fn a_heal_is_never_an_old_neighbour_or_another_meaning(
            before in prop::sample::subsequence(NAMES.to_vec(), 1..5).prop_shuffle(),
            after in prop::collection::vec((prop::sample::select(NAMES.to_vec()), 0..4u8), 0..5),
        ) {
            let old: Vec<Element> = before.iter().zip(0..).map(|(name, index)| button(index, name, index as u8)).collect();
            let new: Vec<Element> = after.iter().filter(|(name, _)| *name != before[0]).zip(0..).map(|((name, id), index)| button(index, name, *id)).collect();
            let recorded = Fingerprint::of(&old[0], &old.iter().collect::<Vec<_>>());
            if let HealDecision::Healed(Candidate { element, .. }) = heal(&recorded, &new.iter().collect::<Vec<_>>(), &[]) {
                let mut pair = [before[0], element.name()];
                pair.sort_unstable();
                prop_assert!(!before.contains(&element.name()));
                prop_assert!([["Save", "Save changes"], ["Log in", "Sign in"], ["Back", "Cancel"]].contains(&pair), "{pair:?}");
                prop_assert_eq!(new.iter().filter(|other| other.name() == element.name()).count(), 1);
            }
        }
    }
}
