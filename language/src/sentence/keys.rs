//! Key names, as in `I press "Control+A"`.

use crate::problem::{Mistake, suggest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// The DOM's `KeyboardEvent.key`.
    pub key: String,
    /// The DOM's `KeyboardEvent.code`.
    pub code: String,
    /// The DOM's legacy `keyCode`.
    pub key_code: u8,
    /// The character by which WebDriver knows the key.
    pub webdriver: char,
}

/// The named keys. Each row has the key's name, its aliases, its `keyCode` and its WebDriver character.
const NAMED: [(&str, &str, u8, char); 18] = [
    ("Shift", "", 16, '\u{e008}'),
    ("Control", "ctrl", 17, '\u{e009}'),
    ("Alt", "option", 18, '\u{e00a}'),
    ("Meta", "cmd command", 91, '\u{e03d}'),
    ("Enter", "return", 13, '\u{e006}'),
    ("Tab", "", 9, '\u{e004}'),
    ("Escape", "esc", 27, '\u{e00c}'),
    ("Backspace", "", 8, '\u{e003}'),
    ("Delete", "del", 46, '\u{e017}'),
    ("Insert", "", 45, '\u{e016}'),
    ("Home", "", 36, '\u{e011}'),
    ("End", "", 35, '\u{e010}'),
    ("PageUp", "", 33, '\u{e00e}'),
    ("PageDown", "", 34, '\u{e00f}'),
    ("ArrowLeft", "left leftarrow", 37, '\u{e012}'),
    ("ArrowUp", "up uparrow", 38, '\u{e013}'),
    ("ArrowRight", "right rightarrow", 39, '\u{e014}'),
    ("ArrowDown", "down downarrow", 40, '\u{e015}'),
];

/// The characters of a US keyboard's other keys, with each key's `code` and `keyCode`.
const PUNCTUATION: [(&str, &str, u8); 12] = [
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

/// Parses a chord such as `Control+A` into its keys, which are to be pressed in order and released in reverse.
pub fn chord(text: &str) -> Result<Vec<Key>, Mistake> {
    let (modifiers, last) = match text.strip_suffix('+').filter(|rest| rest.is_empty() || rest.ends_with('+')) {
        Some(rest) => (rest.trim_end_matches('+'), "+"),
        None => text.rsplit_once('+').unwrap_or(("", text)),
    };
    let names = modifiers.split('+').filter(|name| !name.is_empty()).chain([last]);
    let mut keys = names.map(|name| Key::named(name).ok_or_else(|| unknown(name))).collect::<Result<Vec<_>, _>>()?;
    // In `Control+A` the capital names the key; it does not ask for Shift.
    if let [modifiers @ .., last] = keys.as_mut_slice()
        && !modifiers.is_empty()
        && last.webdriver.is_ascii_alphabetic()
    {
        let shifted = modifiers.iter().any(|key| key.key == "Shift");
        *last = Key::typing(if shifted {
            last.webdriver.to_ascii_uppercase()
        } else {
            last.webdriver.to_ascii_lowercase()
        });
    }
    Ok(keys)
}

/// Whether words are a key or a chord, or were probably meant to be one, as "Entr" and "Ctrl+Foo" were.
pub fn may_be_meant(words: &str) -> bool {
    let is_near =
        |name: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &words.to_lowercase()) <= 1 && name.len() > 3;
    let starts_a_chord =
        words.split_once(['+', '-']).is_some_and(|(first, _)| first.trim().len() > 1 && Key::named(first).is_some());
    chord(words).is_ok()
        || words.is_empty()
        || words.contains("{{")
        || starts_a_chord
        || NAMED.iter().any(|(name, ..)| is_near(name))
}

fn unknown(name: &str) -> String {
    format!("unknown key `{name}`: {}", suggest(name, NAMED.iter().map(|(name, ..)| name)))
}

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        let name = if name.trim().is_empty() { name } else { name.trim() };
        if name.chars().count() == 1 {
            return name.chars().next().map(Self::typing);
        }
        let name = name.to_lowercase().replace(' ', "");
        if name == "space" || name == "spacebar" {
            return Some(Self::typing(' '));
        }
        if let Some(number) = name.strip_prefix('f').and_then(|n| n.parse::<u8>().ok()).filter(|n| (1..=12).contains(n))
        {
            let key = format!("F{number}");
            let webdriver = char::from_u32(0xe030 + u32::from(number))?;
            return Some(Self { code: key.clone(), key, key_code: 111 + number, webdriver });
        }
        let is_it = |(key, others, ..): &(&str, &str, u8, char)| {
            key.eq_ignore_ascii_case(&name) || others.split_whitespace().any(|other| other == name)
        };
        let index = NAMED.iter().position(is_it)?;
        let (key, _, key_code, webdriver) = NAMED[index];
        let code = if index < 4 { format!("{key}Left") } else { key.to_owned() };
        Some(Self { key: key.to_owned(), code, key_code, webdriver })
    }

    /// Returns the key that types a character.
    pub fn typing(c: char) -> Self {
        let digit = c.to_digit(10).map(|digit| digit as usize).or_else(|| ")!@#$%^&*(".find(c));
        let (code, key_code) = match (digit, PUNCTUATION.iter().find(|(chars, ..)| chars.contains(c))) {
            _ if c.is_ascii_alphabetic() => (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase() as u8),
            (Some(digit), _) => (format!("Digit{digit}"), b'0' + digit as u8),
            (_, Some((_, code, key_code))) => ((*code).to_owned(), *key_code),
            _ => (String::new(), 0),
        };
        Self { key: c.to_string(), code, key_code, webdriver: c }
    }
}
