//! The part of a sentence that names an element: its words, kind, position and scopes.

use super::tokens::{SentenceToken, quote};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub name: TargetName,
    pub kind: Option<ElementKind>,
    pub ordinal: Option<Ordinal>,
    pub scopes: Vec<Scope>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetName {
    #[default]
    Any,
    Whole(String),
    Containing(String),
    /// Words without quotes, which may also describe what a control is for: `the search field`.
    Unquoted(String),
    Css(String),
    TestId(String),
}

/// Where one thing is drawn in relation to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Above,
    Below,
    Left,
    Right,
}

impl Side {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Above => "above",
            Self::Below => "below",
            Self::Left => "left of",
            Self::Right => "right of",
        }
    }

    pub(super) fn read(tokens: &[SentenceToken]) -> Option<Self> {
        let written = phrase(tokens)?;
        let written = written.strip_prefix("to the ").filter(|rest| rest.ends_with(" of")).unwrap_or(&written);
        [Self::Above, Self::Below, Self::Left, Self::Right].into_iter().find(|side| side.phrase() == written)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ordinal {
    /// A position, counted from 1.
    Nth(usize),
    Last,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    pub words: Option<String>,
    pub containing: bool,
    pub ordinal: Option<Ordinal>,
    /// In `next to the "Stock" heading`, the kind of element that has the words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<ElementKind>,
}

macro_rules! nouns {
    ($(#[$doc:meta])* $name:ident { $($variant:ident: $nouns:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant,)* }

        impl $name {
            const NOUNS: &[(Self, &str)] = &[$((Self::$variant, $nouns),)*];

            pub fn noun(self) -> &'static str {
                Self::NOUNS[self as usize].1.split('|').next().unwrap_or_default()
            }

            fn from_noun(noun: &str) -> Option<Self> {
                Self::NOUNS.iter().find(|(_, nouns)| nouns.split('|').any(|known| known == noun)).map(|(kind, _)| *kind)
            }
        }
    };
}

nouns! {
    /// What the sentence calls the element.
    ElementKind {
        Button: "button",
        Link: "link",
        Field: "field|input|box|text field|text box|textbox|textarea|text area|input field|inputfield|bar",
        Checkbox: "checkbox|check box",
        Switch: "switch|toggle",
        Radio: "radio|radio button",
        Tab: "tab",
        MenuItem: "menu item|menuitem|menu option",
        Option: "option",
        Heading: "heading|header",
        Image: "image|picture|photo",
        Icon: "icon",
        Dropdown: "dropdown|drop-down|select|combobox|combo box|listbox|list box|select box|picker",
        List: "list",
        Slider: "slider",
        Row: "row",
        Item: "item|list item|card",
        Cell: "cell",
        ColumnHeader: "column header|column",
        Dialog: "dialog|modal|popup|drawer|popover",
        Menu: "menu",
        Table: "table|grid",
        Form: "form",
        Section: "section|region|panel|area",
        Alert: "alert|notification|toast|snackbar",
        Tooltip: "tooltip",
        Text: "text|message|label",
        Element: "element",
        Editor: "editor|code editor|text editor",
        Node: "node|tree item|tree node|folder",
        Chip: "chip|tag|badge",
        Toolbar: "toolbar|tool bar",
        Sidebar: "sidebar|side bar|side panel",
    }
}

nouns! {
    /// The kind of container that a scope names.
    ScopeKind {
        Row: "row|item|card",
        Section: "section|region|panel|area|fieldset|group|column",
        Form: "form",
        Dialog: "dialog|modal|popup|drawer|popover",
        Menu: "menu",
        Table: "table|grid",
        List: "list|tree|dropdown",
        Frame: "frame|iframe",
        Navigation: "navigation|nav|navbar|navigation bar",
        Header: "header|banner",
        Footer: "footer",
        Sidebar: "sidebar|side bar|side panel",
        NextTo: "",
        Toolbar: "toolbar|tool bar",
        Toast: "toast|notification|alert|snackbar",
        Tooltip: "tooltip",
        Tab: "tab",
        Element: "element",
        TestId: "test id",
        Above: "",
        Below: "",
        LeftOf: "",
        RightOf: "",
    }
}

impl ScopeKind {
    /// Returns the side on which a scope such as `below "Mug"` lies.
    pub fn side(self) -> Option<Side> {
        Self::SIDES.into_iter().find(|(kind, _)| *kind == self).map(|(_, side)| side)
    }

    const SIDES: [(Self, Side); 4] = [
        (Self::Above, Side::Above),
        (Self::Below, Side::Below),
        (Self::LeftOf, Side::Left),
        (Self::RightOf, Side::Right),
    ];

    /// Returns the words with which such a scope starts.
    pub fn preposition(self) -> &'static str {
        self.side().map_or(if self == Self::NextTo { "next to" } else { "in" }, Side::phrase)
    }
}

/// Tags that are no English words. `I see an "img"` is about such an element, and not about that text.
const TAGS: [&str; 14] = ["img", "svg", "iframe", "div", "span", "ul", "ol", "li", "h1", "h2", "h3", "h4", "tr", "td"];

/// Words that are taken for an icon even without that noun.
const PICTURES: [&str; 9] =
    ["arrow", "chevron", "caret", "pencil", "cog", "gear", "hamburger", "three dots", "magnifying glass"];

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// Words that describe an element rather than name it. The grammar refuses an unquoted name that has one of them.
const DESCRIBING: &str = "a an the that which who whose where with without and or of for from to into on at by is are \
    it its this these those my our your their any some every each all no not most least more less random other another \
    same cheapest dearest highest lowest largest smallest biggest newest oldest latest earliest best worst longest \
    shortest nearest closest correct right wrong downloaded";

impl Target {
    pub fn named(words: &str, kind: Option<ElementKind>) -> Self {
        Self { name: TargetName::Whole(words.to_owned()), kind, ..Self::default() }
    }

    /// Reads a target that stands alone, such as `the "Log in" button`.
    pub fn read(written: &str) -> Option<Self> {
        Self::parse(&super::tokens::split(written).ok()?, false)
    }

    pub fn words(&self) -> Option<&str> {
        match &self.name {
            TargetName::Whole(words) | TargetName::Containing(words) | TargetName::Unquoted(words) => Some(words),
            TargetName::Any | TargetName::Css(_) | TargetName::TestId(_) => None,
        }
    }

    /// Returns the text of a target that is nothing but quoted words.
    pub fn as_text(&self) -> Option<&str> {
        let plain = matches!(self.kind, None | Some(ElementKind::Text)) && self.ordinal.is_none();
        self.words().filter(|_| plain && !matches!(self.name, TargetName::Unquoted(_)))
    }

    /// Returns the scopes by which to look inside this target, taken as a container of the given kind.
    pub(super) fn as_scopes(&self, kind: ScopeKind) -> Vec<Scope> {
        let words = self.words().map(str::to_owned);
        let containing = matches!(self.name, TargetName::Containing(_));
        [&[Scope { kind, words, containing, ordinal: self.ordinal, anchor: None }], &self.scopes[..]].concat()
    }

    pub fn map_text(mut self, change: impl Fn(&str) -> String) -> Self {
        self.texts().for_each(|text| *text = change(text));
        self
    }

    /// Returns the target as a sentence would word it, after applying `change` to each of its texts.
    pub fn written(self, change: impl Fn(&str) -> String) -> String {
        self.map_text(change).to_string()
    }

    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let name = match &mut self.name {
            TargetName::Whole(text)
            | TargetName::Containing(text)
            | TargetName::Unquoted(text)
            | TargetName::Css(text)
            | TargetName::TestId(text) => Some(text),
            TargetName::Any => None,
        };
        name.into_iter().chain(self.scopes.iter_mut().filter_map(|scope| scope.words.as_mut()))
    }

    /// Parses a target and its scopes. With `plural`, the noun may be plural, as in `"Remove" buttons`.
    pub(super) fn parse(tokens: &[SentenceToken], plural: bool) -> Option<Self> {
        (1..=tokens.len()).find_map(|split| {
            let scopes = parse_scopes(&tokens[split..])?;
            Some(Self { scopes, ..head(&tokens[..split], plural)? })
        })
    }
}

fn head(tokens: &[SentenceToken], plural: bool) -> Option<Target> {
    let is_indefinite = strip(tokens, &["a", "an"]).len() < tokens.len();
    let (ordinal, tokens) = ordinal(strip(tokens, &["the", "a", "an"]));
    let kind = |tokens: &[SentenceToken]| {
        let noun = phrase(tokens)?;
        let singular = [noun.strip_suffix('s'), noun.strip_suffix("es")].into_iter().flatten().filter(|_| plural);
        singular.chain([noun.as_str()]).find_map(ElementKind::from_noun)
    };
    let (name, kind) = match around_quote(tokens) {
        Some(([], tag, [])) if is_indefinite && TAGS.contains(&tag.as_str()) => (TargetName::Css(tag), None),
        Some(([], words, [])) => (TargetName::Whole(words), None),
        Some(([], words, [SentenceToken::Quoted(noun)])) => {
            (TargetName::Whole(words), Some(ElementKind::from_noun(noun)?))
        }
        Some((before, id, [])) if says_test_id(before) => (TargetName::TestId(id), None),
        Some(([], words, after)) => (TargetName::Whole(words), Some(kind(after)?)),
        Some((before, words, [])) => match (kind(before), linked(before)) {
            (Some(ElementKind::Element), _) => (TargetName::Css(words), None),
            (Some(kind), _) => (TargetName::Whole(words), Some(kind)),
            (None, Some((noun, true))) => (TargetName::Containing(words), Some(kind(noun)?)),
            (None, Some((noun, false))) => (TargetName::Whole(words), Some(kind(noun)?)),
            (None, None) => return None,
        },
        Some(_) => return None,
        None => {
            let split = (0..tokens.len()).find(|&split| kind(&tokens[split..]).is_some()).unwrap_or(tokens.len());
            let (words, kind) = (&tokens[..split], kind(&tokens[split..]));
            match picture(words, kind) {
                Some(picture) => (TargetName::Unquoted(picture), Some(ElementKind::Icon)),
                None if split == 0 => (TargetName::Any, kind),
                None => (TargetName::Unquoted(unquoted(words)?), kind),
            }
        }
    };
    (name != TargetName::Any || kind.is_some()).then_some(Target { name, kind, ordinal, scopes: Vec::new() })
}

/// Returns the picture that bare words stand for, as in `the more icon` and `the right arrow`.
fn picture(words: &[SentenceToken], kind: Option<ElementKind>) -> Option<String> {
    let written = phrase(words)?;
    let shape =
        ["left ", "right ", "up ", "down "].iter().find_map(|way| written.strip_prefix(way)).unwrap_or(&written);
    let is_picture = match kind {
        None => PICTURES.contains(&shape),
        Some(ElementKind::Icon) => PICTURES.contains(&shape) || shape == "more",
        Some(_) => false,
    };
    is_picture.then_some(written)
}

fn says_test_id(tokens: &[SentenceToken]) -> bool {
    let written = phrase(tokens).unwrap_or_default();
    let rest = ["element with the ", "element with "].iter().find_map(|lead| written.strip_prefix(lead));
    ["test id", "test-id", "testid", "data-testid"].contains(&rest.unwrap_or(&written))
}

/// Parses zero or more scopes. Returns `None` unless they use up all the tokens.
pub(super) fn parse_scopes(tokens: &[SentenceToken]) -> Option<Vec<Scope>> {
    if tokens.is_empty() || matches!(phrase(tokens).as_deref(), Some("on the page" | "on page")) {
        return Some(Vec::new());
    }
    let (first, rest) = (2..=tokens.len().min(9)).find_map(|split| {
        let rest = &tokens[split..];
        let ends_here = rest.first().is_none_or(|next| next.word().is_some_and(|word| SCOPE_OPENERS.contains(&word)));
        Some((scope(&tokens[..split]).filter(|_| ends_here)?, rest))
    })?;
    Some([vec![first], parse_scopes(rest)?].concat())
}

const SCOPE_OPENERS: [&str; 14] =
    ["in", "inside", "within", "on", "of", "under", "next", "beside", "near", "above", "below", "left", "right", "to"];

fn scope(tokens: &[SentenceToken]) -> Option<Scope> {
    let opener = tokens.first()?.word()?;
    let rest = &tokens[1..];
    let on_a_side = (1..tokens.len().min(5)).find_map(|split| {
        let side = Side::read(&tokens[..split])?;
        Some((ScopeKind::SIDES.into_iter().find(|(_, own)| *own == side)?.0, &tokens[split..]))
    });
    let beside = match opener {
        "next" => Some((ScopeKind::NextTo, rest.strip_prefix(&[SentenceToken::Word("to".into())])?)),
        "beside" | "near" => Some((ScopeKind::NextTo, rest)),
        "in" | "inside" | "within" | "on" | "of" | "under" => None,
        _ => Some(on_a_side?),
    };
    if let Some((kind, rest)) = beside {
        let anchor = head(rest, false)
            .filter(|anchor| matches!(anchor.name, TargetName::Whole(_) | TargetName::Containing(_)))?;
        let words = anchor.words().map(str::to_owned);
        let containing = matches!(anchor.name, TargetName::Containing(_));
        return Some(Scope { kind, words, containing, ordinal: anchor.ordinal, anchor: anchor.kind });
    }
    let (ordinal, rest) = ordinal(strip(rest, &["the"]));
    let kind = |tokens: &[SentenceToken]| ScopeKind::from_noun(&phrase(tokens)?);
    let (kind, words, containing) = match around_quote(rest) {
        Some(([], words, [])) if opener == "of" => (ScopeKind::Row, Some(words), false),
        Some(([], words, [])) if opener != "on" => (ScopeKind::Section, Some(words), false),
        Some((before, id, [])) if says_test_id(before) => (ScopeKind::TestId, Some(id), false),
        Some(([], words, after)) => (kind(after)?, Some(words), false),
        Some((before, words, [])) => {
            let (noun, containing) = linked(before).unwrap_or((before, false));
            (kind(noun)?, Some(words), containing)
        }
        Some(_) => return None,
        None => {
            let split = (0..rest.len()).find(|&split| kind(&rest[split..]).is_some())?;
            let side = phrase(&rest[..split]).filter(|side| side == "right");
            let words = if split == 0 { None } else { Some(side.or_else(|| unquoted(&rest[..split]))?) };
            (kind(&rest[split..])?, words, false)
        }
    };
    let lacks_words = words.is_none() && matches!(kind, ScopeKind::Element | ScopeKind::TestId | ScopeKind::Tab);
    (!lacks_words).then_some(Scope { kind, words, containing, ordinal, anchor: None })
}

/// Splits `link containing` into its noun and whether the linking word asks for a part of the name.
fn linked(tokens: &[SentenceToken]) -> Option<(&[SentenceToken], bool)> {
    let (link, noun) = tokens.split_last()?;
    match link.word()? {
        "containing" => Some((noun, true)),
        "named" | "labelled" | "labeled" | "called" | "titled" | "for" | "with" => Some((noun, false)),
        _ => None,
    }
}

fn around_quote(tokens: &[SentenceToken]) -> Option<(&[SentenceToken], String, &[SentenceToken])> {
    tokens.iter().enumerate().find_map(|(at, token)| match token {
        SentenceToken::Quoted(text) => Some((&tokens[..at], text.clone(), &tokens[at + 1..])),
        SentenceToken::Word(_) => None,
    })
}

fn phrase(tokens: &[SentenceToken]) -> Option<String> {
    let words = tokens.get(..tokens.len().min(6)).filter(|few| !few.is_empty() && few.len() == tokens.len())?;
    Some(words.iter().map(SentenceToken::word).collect::<Option<Vec<_>>>()?.join(" "))
}

fn unquoted(tokens: &[SentenceToken]) -> Option<String> {
    let words = phrase(tokens).filter(|words| tokens.len() <= 4 && !words.contains("{{"))?;
    let describes = words.split(' ').any(|word| DESCRIBING.split_whitespace().any(|known| known == word));
    (!describes).then_some(words)
}

fn strip<'t>(tokens: &'t [SentenceToken], words: &[&str]) -> &'t [SentenceToken] {
    match tokens.split_first() {
        Some((SentenceToken::Word(first), rest)) if words.contains(&first.as_str()) => rest,
        _ => tokens,
    }
}

fn ordinal(tokens: &[SentenceToken]) -> (Option<Ordinal>, &[SentenceToken]) {
    let Some((SentenceToken::Word(word), rest)) = tokens.split_first() else { return (None, tokens) };
    // In `the first name field`, "first" is part of the name and not an ordinal.
    if rest.first().and_then(SentenceToken::word) == Some("name") {
        return (None, tokens);
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    match ORDINALS.iter().position(|known| known == word).map(|index| index + 1).or(digits) {
        Some(number) if number > 0 => (Some(Ordinal::Nth(number)), rest),
        _ if word == "last" => (Some(Ordinal::Last), rest),
        _ => (None, tokens),
    }
}

impl Ordinal {
    pub fn pick<T>(self, mut items: Vec<T>) -> Option<T> {
        match self {
            Self::Nth(number) => items.into_iter().nth(number.checked_sub(1)?),
            Self::Last => items.pop(),
        }
    }
}

fn article(f: &mut fmt::Formatter<'_>, ordinal: Option<Ordinal>) -> fmt::Result {
    match ordinal {
        None => write!(f, "the"),
        Some(Ordinal::Last) => write!(f, "the last"),
        Some(Ordinal::Nth(number)) => match ORDINALS.get(number - 1) {
            Some(word) => write!(f, "the {word}"),
            None => write!(f, "the {number}th"),
        },
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.kind.map(|kind| format!(" {}", kind.noun())).unwrap_or_default();
        match &self.name {
            TargetName::Whole(words) if self.kind.is_none() && self.ordinal.is_none() => write!(f, "{}", quote(words))?,
            name => {
                article(f, self.ordinal)?;
                match name {
                    TargetName::Any => write!(f, "{noun}")?,
                    TargetName::Whole(words) => write!(f, " {}{noun}", quote(words))?,
                    TargetName::Containing(words) => write!(f, "{noun} containing {}", quote(words))?,
                    TargetName::Unquoted(words) => write!(f, " {words}{noun}")?,
                    TargetName::TestId(id) => write!(f, " test id {}", quote(id))?,
                    TargetName::Css(selector) => write!(f, " element {}", quote(selector))?,
                }
            }
        }
        self.scopes.iter().try_for_each(|scope| write!(f, " {scope}"))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.kind.noun();
        let words = self.words.as_deref().map(quote);
        if noun.is_empty() {
            let words = self.words.clone().unwrap_or_default();
            let name = if self.containing { TargetName::Containing(words) } else { TargetName::Whole(words) };
            return write!(
                f,
                "{} {}",
                self.kind.preposition(),
                Target { name, kind: self.anchor, ordinal: self.ordinal, scopes: Vec::new() }
            );
        }
        write!(f, "in ")?;
        article(f, self.ordinal)?;
        match words {
            None => write!(f, " {noun}"),
            Some(words) if self.containing => write!(f, " {noun} containing {words}"),
            Some(words) if matches!(self.kind, ScopeKind::Row | ScopeKind::Element | ScopeKind::TestId) => {
                write!(f, " {noun} {words}")
            }
            Some(words) => write!(f, " {words} {noun}"),
        }
    }
}
