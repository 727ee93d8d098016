//! Whether two names of a control mean the same, something else, or cannot be told.

use crate::text;
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// From 0, nothing in common, to 1, the same.
    Likeness(f64),
    /// The new name must never be taken for the old, for this reason.
    Turned(&'static str),
}

/// The most that names with a telling difference can score.
pub const DOUBTFUL: f64 = 0.4;

pub fn relate(old: &str, new: &str) -> Relation {
    compare(&terms(old), &terms(new))
}

/// The same for the words that describe an icon, of which only those that the lexicon knows can be trusted.
pub fn relate_icon(old: &str, icon: &str) -> Relation {
    let plain = words(&split_identifier(icon)).into_iter().map(|(word, _)| word).filter(|word| !LEXICON.drawing.contains(&word.as_str()));
    let old = terms(old);
    let mut drawn = terms(&plain.collect::<Vec<_>>().join(" "));
    drawn.retain(|term| !term.senses.is_empty() || old.iter().any(|other| other.word == term.word));
    drawn.dedup_by(|a, b| a.word == b.word);
    compare(&old, &drawn)
}

/// Whether `name` destroys or ends something that `request` does not speak of.
pub fn destroys_unasked(name: &str, request: &str) -> bool {
    let asked = terms(request);
    terms(name).iter().any(|term| term.destroys() && !asked.iter().any(|other| term.likeness(other) > 0.0 || other.is(Kind::Undo)))
}

/// `checkoutBtn_2` as `checkout Btn 2`.
pub fn split_identifier(identifier: &str) -> String {
    let mut spaced = String::new();
    for c in identifier.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c == '_' { ' ' } else { c });
    }
    spaced.to_lowercase()
}

fn compare(old: &[Term], new: &[Term]) -> Relation {
    let likeness = |term: &Term, others: &[Term]| others.iter().map(|other| term.likeness(other)).fold(0.0, f64::max);
    let lost: Vec<&Term> = old.iter().filter(|term| likeness(term, new) == 0.0).collect();
    let gained: Vec<&Term> = new.iter().filter(|term| likeness(term, old) == 0.0).collect();
    if old.is_empty() || new.is_empty() {
        return if new.iter().any(Term::destroys) { Relation::Turned(DESTRUCTIVE) } else { Relation::Likeness(0.0) };
    }
    if let Some(why) = turn(old, new, &lost, &gained) {
        return Relation::Turned(why);
    }
    let share = |terms: &[Term], others: &[Term]| terms.iter().map(|term| likeness(term, others)).sum::<f64>() / terms.len() as f64;
    let (kept, explained) = (share(old, new), share(new, old));
    let picks_another = lost.iter().chain(&gained).any(|term| term.is(Kind::Which) && !term.is(Kind::Do));
    let both_changed = !lost.is_empty() && !gained.is_empty();
    let is_swap = both_changed && [&lost, &gained].iter().all(|side| side.iter().any(|term| !term.is_verb()));
    // A longer or shorter wording of the same thing keeps all of the shorter one.
    let score = 0.7 * kept.max(explained) + 0.3 * kept.min(explained);
    Relation::Likeness(if picks_another || is_swap { score.min(DOUBTFUL) } else { score })
}

const DESTRUCTIVE: &str = "it is destructive";

fn turn(old: &[Term], new: &[Term], lost: &[&Term], gained: &[&Term]) -> Option<&'static str> {
    let both = |test: &dyn Fn(&Term) -> bool| lost.iter().any(|term| test(term)) && gained.iter().any(|term| test(term));
    let either = |test: &dyn Fn(&Term) -> bool| lost.iter().chain(gained).any(|term| test(term));
    let shares_a_verb = old.iter().any(|term| term.is_verb() && !lost.iter().any(|gone| gone.word == term.word));
    let is_anything_shared = lost.len() < old.len();
    let verbs_differ = |a: &Term, b: &Term| a.likeness(b) < 1.0 && a.opposes(b);
    if old.iter().any(|a| gained.iter().any(|b| verbs_differ(a, b))) || lost.iter().any(|a| new.iter().any(|b| verbs_differ(a, b))) {
        Some("it means the opposite")
    } else if gained.iter().any(|term| term.destroys()) {
        Some(DESTRUCTIVE)
    } else if both(&|term| term.is_data) {
        Some("it is about another number or name")
    } else if either(&|term| term.is(Kind::Scope))
        || (lost.iter().any(|term| term.destroys()) && !shares_a_verb)
        || (both(&Term::is_verb) && !shares_a_verb)
    {
        Some("it does something else")
    } else if both(&|term| term.is(Kind::Which)) || (both(&|term| !term.senses.is_empty()) && !is_anything_shared) {
        Some("it is another thing")
    } else {
        None
    }
}

#[derive(Debug)]
struct Term {
    word: String,
    senses: &'static [Sense],
    /// A number, an address or a proper name.
    is_data: bool,
}

type Sense = (Kind, &'static str);

/// `lexicon.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Do,
    Undo,
    Akin,
    Thing,
    Which,
    Scope,
}

impl Term {
    fn is(&self, kind: Kind) -> bool {
        self.senses.iter().any(|(own, _)| *own == kind)
    }

    fn is_verb(&self) -> bool {
        self.is(Kind::Do) || self.is(Kind::Undo)
    }

    fn destroys(&self) -> bool {
        self.is(Kind::Undo) && !self.is(Kind::Do) && !self.is(Kind::Which)
    }

    fn likeness(&self, other: &Self) -> f64 {
        let shared = || self.senses.iter().filter(|sense| other.senses.contains(sense));
        let (short, long) = if self.word.len() < other.word.len() { (&self.word, &other.word) } else { (&other.word, &self.word) };
        let is_inflected = !self.is_data && short.len() >= 4 && ["ing", "ed", "d", "e", "er"].iter().any(|ending| {
            long.strip_suffix(ending).is_some_and(|stem| stem == short || short.strip_suffix('e') == Some(stem))
        });
        match shared().count() {
            _ if self.word == other.word || is_inflected => 1.0,
            0 => 0.0,
            _ if shared().all(|(kind, _)| *kind == Kind::Akin) => 0.6,
            _ => 1.0,
        }
    }

    fn opposes(&self, other: &Self) -> bool {
        let means = |term: &Self, concept: &str| term.senses.iter().any(|(_, own)| *own == concept);
        let undoes = |a: &Self, b: &Self| ["un", "de", "dis"].iter().any(|prefix| a.word.strip_prefix(prefix) == Some(&b.word));
        let listed = |(a, b): &(&str, &str)| (means(self, a) && means(other, b)) || (means(self, b) && means(other, a));
        undoes(self, other) || undoes(other, self) || LEXICON.opposites.iter().any(listed)
    }
}

/// A name as the lexicon's longest phrases and the words between them.
fn terms(name: &str) -> Vec<Term> {
    const LONGEST_PHRASE: usize = 4;
    let mut words = words(name);
    words.truncate(40);
    words.retain(|(word, _)| !["the", "a", "an", "my", "your"].contains(&word.as_str()));
    let (mut terms, mut rest) = (Vec::new(), words.as_slice());
    while let Some((first, is_data)) = rest.first() {
        let phrase = |length: usize| rest[..length].iter().map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" ");
        let known = (1..=rest.len().min(LONGEST_PHRASE)).rev().find_map(|length| Some((length, LEXICON.senses.get(&phrase(length))?)));
        // "Changes" is filler in `Save changes`, and a verb only at the start of a name.
        let is_filler = LEXICON.filler.contains(first) && known.is_none_or(|(length, _)| length == 1 && !terms.is_empty());
        let (length, senses) = known.map_or((1, &[][..]), |(length, senses)| (length, senses.as_slice()));
        if !is_filler && (!senses.is_empty() || first.contains(char::is_alphanumeric)) {
            terms.push(Term { word: phrase(length), senses, is_data: *is_data && senses.is_empty() });
        }
        rest = &rest[length..];
    }
    terms
}

/// Each word, folded and singular, and whether it looks like data.
fn words(name: &str) -> Vec<(String, bool)> {
    let mut words = Vec::new();
    for (chunk, position) in name.split_whitespace().zip(0..) {
        let bare = chunk.trim_matches(|c: char| !c.is_alphanumeric());
        if bare.contains(|c: char| c.is_numeric() || c == '@') || bare.is_empty() {
            words.push((text::fold(if bare.is_empty() { chunk } else { bare }), !bare.is_empty()));
            continue;
        }
        let is_proper = position > 0 && bare.starts_with(char::is_uppercase);
        for word in text::fold(bare).trim_end_matches("'s").split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()) {
            words.push((singular(word), is_proper));
        }
    }
    words
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']) => stem.strip_suffix("sse").map_or_else(|| stem.to_owned(), |stem| format!("{stem}ss")),
        _ => word.to_owned(),
    }
}

#[derive(Default)]
struct Lexicon {
    senses: HashMap<String, Vec<Sense>>,
    opposites: Vec<(&'static str, &'static str)>,
    filler: Vec<String>,
    drawing: Vec<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    let lines = include_str!("lexicon.txt").lines().filter(|line| !line.starts_with('#'));
    for (head, phrases) in lines.filter_map(|line| line.split_once(": ")) {
        let key = |phrase: &str| words(phrase).into_iter().map(|(word, _)| word).collect::<Vec<_>>().join(" ");
        let (kind, concept) = head.split_once(' ').unwrap_or((head, ""));
        let kinds = [("do", Kind::Do), ("undo", Kind::Undo), ("akin", Kind::Akin), ("thing", Kind::Thing), ("which", Kind::Which), ("scope", Kind::Scope)];
        match kinds.iter().find(|(name, _)| *name == kind) {
            Some((_, kind)) => phrases.split(", ").for_each(|phrase| lexicon.senses.entry(key(phrase)).or_default().push((*kind, concept))),
            None if kind == "opposite" => lexicon.opposites.extend(phrases.split_once(' ')),
            None if kind == "filler" => lexicon.filler.extend(phrases.split(", ").map(key)),
            None => lexicon.drawing.extend(phrases.split(", ")),
        }
    }
    lexicon
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewording_is_told_from_another_meaning() {
        let alike = "Sign in>Log in|Save>Save changes|Add to cart>Add to basket|Surname>Last name|Password (again)>Password confirmation\
            |Place order>Complete purchase|Choose all>Choose all permissions|Remove>Delete|Next>Continue";
        let turned = "Save>Delete|Subscribe>Unsubscribe|Next>Back|Sign in>Sign out|Sign in>Sign up|Pay $12>Pay $15|Message Ada>Message Grace\
            |Save>Don't save|Choose>Choose all groups|Email>Phone|Export CSV>Export PDF|Publish>Unpublish|Delete>Archive|Edit>View\
            |Billing address>Shipping address|Save>Save and delete";
        let doubtful = "Password>Confirm password|Frobnicate>Zorp|Add widget>Add gizmo";
        let relation = |pair: &str| pair.split_once('>').map(|(old, new)| relate(old, new)).unwrap();
        for pair in alike.split('|') {
            assert!(matches!(relation(pair), Relation::Likeness(score) if score >= 0.7), "{pair}: {:?}", relation(pair));
        }
        for pair in turned.split('|') {
            assert!(matches!(relation(pair), Relation::Turned(_)), "{pair}: {:?}", relation(pair));
        }
        for pair in doubtful.split('|') {
            assert!(matches!(relation(pair), Relation::Likeness(score) if score <= DOUBTFUL), "{pair}: {:?}", relation(pair));
        }
    }

    #[test]
    fn an_icon_is_read_by_what_it_draws() {
        assert_eq!(relate_icon("Delete", "fa-solid fa-trash-can h-4"), Relation::Likeness(1.0));
        assert_eq!(relate_icon("Edit", "icon icon-trash"), Relation::Turned(DESTRUCTIVE));
    }
}
