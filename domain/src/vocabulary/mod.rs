//! Whether two names of a control mean the same, something else, or cannot be told.

use reprise_language::text;
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameRelation {
    /// How alike the names are, from 0 for nothing in common to 1 for the same meaning.
    Likeness(f64),
    /// The new name must never be taken for the old, for this reason.
    Turned(&'static str),
}

/// The highest likeness that two names can have if they differ in a way that may matter.
pub const DOUBTFUL: f64 = 0.4;

/// Compares a control's old name with its new one. `is_command` is for a control such as a button, whose verb is what
/// it does. In the label of a field or a box, a verb is only a matter of wording.
pub fn relate(old: &str, new: &str, is_command: bool) -> NameRelation {
    let after =
        |name: &str, word: &str| words(name).windows(2).find(|pair| pair[0].0 == word).map(|pair| pair[1].0.clone());
    match after(old, "from").is_some() && after(old, "from") == after(new, "to") {
        true => NameRelation::Turned(OPPOSITE),
        false => compare(&terms(old), &terms(new), is_command),
    }
}

/// Compares a name with the words that describe an icon, trusting only those that the lexicon knows. An icon can stand
/// for many things, so it rules a name out only by being destructive or the name's opposite.
pub fn relate_icon(old: &str, icon: &str) -> NameRelation {
    let plain: Vec<String> = words(&split_identifier(icon))
        .into_iter()
        .map(|(word, _)| word)
        .filter(|word| !LEXICON.drawing.contains(&word.as_str()))
        .collect();
    let old = terms(old);
    let mut drawn = terms(&plain.join(" "));
    drawn.retain(|term| !term.senses.is_empty() || old.iter().any(|other| other.word == term.word));
    drawn.dedup_by(|a, b| a.word == b.word);
    let is_in =
        |phrase: &Term| phrase.word.split(' ').any(|word| word.len() > 3 && plain.iter().any(|drawn| drawn == word));
    let best = old
        .iter()
        .flat_map(|a| drawn.iter().map(|b| a.likeness(b)))
        .chain(old.iter().any(is_in).then_some(0.7))
        .fold(0.0, f64::max);
    match compare(&old, &drawn, true) {
        NameRelation::Turned(why @ (DESTRUCTIVE | OPPOSITE)) => NameRelation::Turned(why),
        NameRelation::Turned(_) => NameRelation::Likeness(0.0),
        NameRelation::Likeness(likeness) => NameRelation::Likeness(likeness.max(0.7 * best)),
    }
}

/// Returns the share of the old name that is in the new one, from 0 to 1, whatever the new one adds.
pub fn overlap(old: &str, new: &str) -> f64 {
    let by_phrase = (terms(old), terms(new));
    let by_word = [old, new].map(|name| words(name).into_iter().flat_map(|(word, _)| terms(&word)).collect::<Vec<_>>());
    share(&by_phrase.0, &by_phrase.1).max(share(&by_word[0], &by_word[1]))
}

/// Whether the name starts with a verb.
pub fn is_command(name: &str) -> bool {
    terms(name).first().is_some_and(|term| term.is_verb() && !term.is(SenseKind::Thing))
}

/// Whether the name is a lone verb that acts on whatever it stands beside, as `Edit` and `Remove` do.
pub fn leans_on_its_place(name: &str) -> bool {
    let concepts =
        ["delete", "archive", "disable", "reject", "refund", "edit", "view", "add", "buy", "accept", "rename"];
    matches!(&terms(name)[..], [only] if concepts.iter().any(|concept| only.means(concept)))
}

/// Whether a destructive name has gained an object that `context` does not speak of: `Delete` into `Delete account`.
pub fn destroys_more(old: &str, new: &str, context: &str) -> bool {
    let old = terms(old);
    let known = terms(context);
    let is_new_object = |term: &Term| {
        !term.is_verb()
            && !term.word.ends_with("ly")
            && likeness(term, &old) + likeness(term, &known) == 0.0
            && !term.means("product")
    };
    old.iter().any(|term| term.destroys() && !term.means("signout")) && terms(new).iter().any(is_new_object)
}

/// Whether `name` destroys or ends something that `request` does not speak of.
pub fn destroys_unasked(name: &str, request: &str) -> bool {
    let asked = terms(request);
    terms(name).iter().any(|term| {
        term.destroys() && !asked.iter().any(|other| term.likeness(other) > 0.0 || other.is(SenseKind::Undo))
    })
}

/// Whether a control of this name may spend, destroy, or reach other people.
pub fn has_consequences(name: &str) -> bool {
    const DEEDS: &str =
        "buy book submit confirm accept publish invite reply share notify subscribe upgrade merge redeem request";
    const WORDS: [&str; 9] =
        ["send", "resend", "transfer", "withdraw", "donate", "yes", "post", "revoke", "deactivate"];
    // Leave out plurals: `Orders` names a page, while `Order` is an action.
    let words = Vec::from_iter(
        name.split_whitespace().filter(|word| !word.ends_with('s') || word.ends_with("ss") || word.len() < 4),
    )
    .join(" ");
    let is_grave = |term: &Term| {
        (term.is(SenseKind::Undo) && !term.means("signout")) || DEEDS.split(' ').any(|deed| term.means(deed))
    };
    terms(&words).iter().any(is_grave) || WORDS.iter().any(|word| reprise_language::text::contains(name, word))
}

/// Splits an identifier into lower-case words, so `checkoutBtn_2` becomes `checkout btn 2`.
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

fn likeness(term: &Term, others: &[Term]) -> f64 {
    others.iter().map(|other| term.likeness(other)).fold(0.0, f64::max)
}

fn share(terms: &[Term], others: &[Term]) -> f64 {
    terms.iter().map(|term| likeness(term, others)).sum::<f64>() / terms.len().max(1) as f64
}

fn compare(old: &[Term], new: &[Term], is_command: bool) -> NameRelation {
    if old.is_empty() || new.is_empty() {
        return if new.iter().any(Term::destroys) {
            NameRelation::Turned(DESTRUCTIVE)
        } else {
            NameRelation::Likeness(0.0)
        };
    }
    let lost: Vec<&Term> = old.iter().filter(|term| likeness(term, new) == 0.0).collect();
    let gained: Vec<&Term> = new.iter().filter(|term| likeness(term, old) == 0.0).collect();
    let is_verb = |term: &Term| is_command && term.is_verb();
    let shares_a_verb = old.iter().any(|term| is_verb(term) && likeness(term, new) > 0.0);
    let shares_data = old.iter().any(|term| term.is_data && likeness(term, new) > 0.0);
    let both =
        |test: &dyn Fn(&Term) -> bool| lost.iter().any(|term| test(term)) && gained.iter().any(|term| test(term));
    let either = |test: &dyn Fn(&Term) -> bool| lost.iter().chain(&gained).any(|term| test(term));
    let is_opposite = |a: &Term, b: &Term| a.likeness(b) < 1.0 && a.opposes(b);
    let turns = [
        (
            old.iter().any(|a| gained.iter().any(|b| is_opposite(a, b)))
                || lost.iter().any(|a| new.iter().any(|b| is_opposite(a, b))),
            OPPOSITE,
        ),
        (gained.iter().any(|term| term.destroys()), DESTRUCTIVE),
        (both(&|term| term.is_data), "it is about another number or name"),
        (
            either(&|term| term.is(SenseKind::Scope) && !term.is(SenseKind::Do) && !(shares_data && term.means("all"))),
            ELSE,
        ),
        (!shares_a_verb && (lost.iter().any(|term| term.destroys()) || both(&is_verb)), ELSE),
        (
            both(&|term| term.is(SenseKind::Which))
                || (old.len() + new.len() == 2 && both(&|term| !term.senses.is_empty())),
            "it is another thing",
        ),
    ];
    if let Some((_, why)) = turns.iter().find(|(holds, _)| *holds) {
        return NameRelation::Turned(why);
    }
    let kept = share(old, new);
    let explained = share(new, old);
    let picks_another = !shares_a_verb && either(&|term| term.is(SenseKind::Which) && !term.is(SenseKind::Thing));
    let commits_more = gained.iter().any(|term| {
        is_verb(term)
            && !term.is(SenseKind::Thing)
            && (term.means("buy") || term.means("publish"))
            && !term.is(SenseKind::Akin)
    });
    let is_swap = (is_command || kept.min(explained) < 0.6) && both(&|term| !is_verb(term));
    // The higher share weighs more, since a longer or shorter wording of the same thing keeps all of the shorter name.
    let score = 0.7 * kept.max(explained) + 0.3 * kept.min(explained);
    NameRelation::Likeness(if picks_another || commits_more || is_swap { score.min(DOUBTFUL) } else { score })
}

const DESTRUCTIVE: &str = "it is destructive";
const OPPOSITE: &str = "it means the opposite";
const ELSE: &str = "it does something else";

#[derive(Debug)]
struct Term {
    word: String,
    senses: &'static [Sense],
    /// Whether the term is data: a number, an address or a proper name.
    is_data: bool,
}

type Sense = (SenseKind, &'static str);

/// The kind of meaning that a phrase has. `lexicon.txt` explains each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SenseKind {
    Do,
    Undo,
    Akin,
    Thing,
    Which,
    Scope,
}

impl Term {
    fn is(&self, kind: SenseKind) -> bool {
        self.senses.iter().any(|(own, _)| *own == kind)
    }

    fn means(&self, concept: &str) -> bool {
        self.senses.iter().any(|(_, own)| *own == concept)
    }

    fn is_verb(&self) -> bool {
        self.is(SenseKind::Do) || self.is(SenseKind::Undo)
    }

    fn destroys(&self) -> bool {
        self.is(SenseKind::Undo) && !self.is(SenseKind::Do) && !self.is(SenseKind::Which)
    }

    fn likeness(&self, other: &Self) -> f64 {
        let shared = || self.senses.iter().filter(|sense| other.senses.contains(sense));
        let (short, long) =
            if self.word.len() < other.word.len() { (&self.word, &other.word) } else { (&other.word, &self.word) };
        let is_inflected = !self.is_data
            && short.len() >= 4
            && ["ing", "ed", "d", "e", "er", "ly", "ion", "ation", "ment", "al", "s"].iter().any(|ending| {
                long.strip_suffix(ending).is_some_and(|stem| stem == short || short.strip_suffix('e') == Some(stem))
            });
        let digits = |term: &Self| term.word.replace(|c: char| !c.is_numeric(), "");
        match shared().count() {
            _ if self.is_data
                && other.is_data
                && !digits(self).is_empty()
                && digits(self) == digits(other)
                && (long.ends_with(short.as_str())) =>
            {
                1.0
            }
            _ if self.word == other.word || is_inflected => 1.0,
            0 => 0.0,
            _ if shared().all(|(kind, _)| *kind == SenseKind::Akin) => 0.6,
            _ => 1.0,
        }
    }

    fn opposes(&self, other: &Self) -> bool {
        let undoes = |a: &Self, b: &Self| {
            ["un", "de", "dis", "des", "dés", "dé"].iter().any(|prefix| a.word.strip_prefix(prefix) == Some(&b.word))
        };
        let listed = |(a, b): &(&str, &str)| (self.means(a) && other.means(b)) || (self.means(b) && other.means(a));
        undoes(self, other) || undoes(other, self) || LEXICON.opposites.iter().any(listed)
    }
}

/// Splits a name into terms: the longest phrases that the lexicon knows, and the words between them.
fn terms(name: &str) -> Vec<Term> {
    const LONGEST_PHRASE: usize = 4;
    let mut words = words(name);
    words.truncate(40);
    // Drop words with no meaning here: the "no" of `Invoice no. 7` denies nothing, and `this form` names nothing.
    let is_padding = |pair: &[(String, bool)]| pair[0].0 == "no" && pair[1].1;
    if let Some(at) = words.windows(2).position(is_padding) {
        words.remove(at);
    }
    if words.len() == 2 && words[0].0 == "this" {
        words.clear();
    }
    words.retain(|(word, _)| !["the", "a", "an", "my", "your"].contains(&word.as_str()));
    let mut terms = Vec::new();
    let mut rest = words.as_slice();
    while let Some((first, is_data)) = rest.first() {
        let phrase = |length: usize| rest[..length].iter().map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" ");
        let known = (1..=rest.len().min(LONGEST_PHRASE))
            .rev()
            .find_map(|length| Some((length, LEXICON.senses.get(&phrase(length))?)));
        // "Changes" is filler in `Save changes`, and a verb only at the start of a name.
        let is_filler = LEXICON.filler.contains(first)
            && known.is_none_or(|(length, _)| length == 1 && (!terms.is_empty() || rest.len() > 1 && first.len() < 3));
        let (length, senses) = known.map_or((1, &[][..]), |(length, senses)| (length, senses.as_slice()));
        if !is_filler && (!senses.is_empty() || first.contains(char::is_alphanumeric)) {
            terms.push(Term { word: phrase(length), senses, is_data: *is_data && senses.is_empty() });
        }
        rest = &rest[length..];
    }
    terms
}

/// Returns each word of a name, folded and in the singular, with whether it looks like data.
fn words(name: &str) -> Vec<(String, bool)> {
    let mut words = Vec::new();
    for (chunk, position) in name.split_whitespace().zip(0..) {
        let is_unit = |c: char| "$€£¥%".contains(c) && chunk.contains(char::is_numeric);
        let bare = chunk.trim_matches(|c: char| !c.is_alphanumeric() && !is_unit(c));
        if bare.contains(|c: char| c.is_numeric() || c == '@') || bare.is_empty() {
            words.push((text::fold(if bare.is_empty() { chunk } else { bare }), !bare.is_empty()));
            continue;
        }
        let is_proper = position > 0 && bare.starts_with(char::is_uppercase);
        for word in text::fold(bare)
            .trim_end_matches("'s")
            .split(|c: char| !c.is_alphanumeric() && c != '\'')
            .filter(|word| !word.is_empty())
        {
            words.push((singular(word), is_proper));
        }
    }
    words
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']) => {
            stem.strip_suffix("sse").map_or_else(|| stem.to_owned(), |stem| format!("{stem}ss"))
        }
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
        let kinds = [
            ("do", SenseKind::Do),
            ("undo", SenseKind::Undo),
            ("akin", SenseKind::Akin),
            ("thing", SenseKind::Thing),
            ("which", SenseKind::Which),
            ("scope", SenseKind::Scope),
        ];
        match kinds.iter().find(|(name, _)| *name == kind) {
            Some((_, kind)) => phrases
                .split(", ")
                .for_each(|phrase| lexicon.senses.entry(key(phrase)).or_default().push((*kind, concept))),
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
            |Billing address>Shipping address|Save>Save and delete|Pay $12>Pay €12|Pay now>Pay later\
            |Move from savings to checking>Move from checking to savings|Enregistrer le profil>Supprimer le profil";
        let doubtful = "Password>Confirm password|Frobnicate>Zorp|Add widget>Add gizmo|Deploy to staging server>Deploy to production server";
        let relation =
            |pair: &str| pair.split_once('>').map(|(old, new)| relate(old, new, !old.contains("assword"))).unwrap();
        for pair in alike.split('|') {
            assert!(
                matches!(relation(pair), NameRelation::Likeness(score) if score >= 0.7),
                "{pair}: {:?}",
                relation(pair)
            );
        }
        for pair in turned.split('|') {
            assert!(matches!(relation(pair), NameRelation::Turned(_)), "{pair}: {:?}", relation(pair));
        }
        for pair in doubtful.split('|') {
            assert!(
                matches!(relation(pair), NameRelation::Likeness(score) if score <= DOUBTFUL),
                "{pair}: {:?}",
                relation(pair)
            );
        }
    }

    #[test]
    fn an_icon_is_read_by_what_it_draws() {
        assert_eq!(relate_icon("Delete", "fa-solid fa-trash-can h-4"), NameRelation::Likeness(1.0));
        assert_eq!(relate_icon("Edit", "icon icon-trash"), NameRelation::Turned(DESTRUCTIVE));
    }
}
