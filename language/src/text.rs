//! Compares text as a reader would, and formats text for messages.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Normalises text for matching, which ignores case, white space, Unicode normal form and curly quotes.
pub fn fold(text: &str) -> String {
    // Most text is ASCII with single spaces between its words, and needs only its case folded.
    if text.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic())) {
        return text.to_ascii_lowercase();
    }
    normalise(text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase))
}

/// Normalises text as [`fold`] does, but keeps letter case.
pub fn fold_keeping_case(text: &str) -> String {
    normalise(text.chars())
}

fn normalise(text: impl Iterator<Item = char>) -> String {
    let mut folded = String::with_capacity(text.size_hint().0);
    let visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fe0f}');
    for c in text.filter(visible).nfc() {
        match c {
            '‘' | '’' | '‚' | 'ʼ' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            '…' => folded.push_str("..."),
            // Drop the combining dot that lower-casing leaves behind from a Turkish İ.
            '\u{307}' if folded.ends_with('i') => {}
            c if c.is_whitespace() && (folded.is_empty() || folded.ends_with(' ')) => {}
            c if c.is_whitespace() => folded.push(' '),
            c => folded.push(c),
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// Folds text as [`fold`] does, and removes a label's trailing `:` or `*`.
pub fn fold_label(text: &str) -> String {
    let folded = fold(text);
    match folded.trim_end_matches([':', '：', '*', ' ']) {
        "" => folded,
        label => label.to_owned(),
    }
}

/// Returns whether two texts are equal once both are folded by [`fold_label`].
pub fn same(a: &str, b: &str) -> bool {
    a == b || fold_label(a) == fold_label(b)
}

/// Whether `name` is `words` with an icon character before or after it, as in `🛒 Cart` or `Next »`.
pub fn same_but_for_icons(name: &str, words: &str) -> bool {
    let name = fold_label(name);
    let is_glyph = |c: char| matches!(c, '\u{2190}'..='\u{21ff}' | '\u{2300}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}' | '\u{1f000}'..);
    let is_icon = |word: &&str| word.chars().all(|c| is_glyph(c) || "+×<>«»‹›·•|".contains(c));
    let parts: Vec<&str> = name.split(' ').skip_while(is_icon).collect();
    let kept = parts.len() - parts.iter().rev().take_while(|part| is_icon(part)).count();
    kept > 0 && same(parts[..kept].join(" ").trim_matches(is_glyph), words)
}

/// Whether `needle` occurs in `text` without starting or ending inside a word or a number.
pub fn contains(text: &str, needle: &str) -> bool {
    let folded = fold(text);
    let needle = fold_label(needle);
    // A no-break space that groups a number's digits is folded like any other space, but a match must not start or end
    // there: "500" is not in "1 500".
    let grouped = text.contains(['\u{a0}', '\u{202f}']).then(|| fold(&with_grouping_commas(text)));
    let is_whole =
        |at: &usize| grouped.as_ref().is_none_or(|text| is_boundary(text, *at) && is_boundary(text, at + needle.len()));
    occurrences(&folded, &needle).any(|at| is_whole(&at))
}

/// Returns whether a folded word, such as "not" or "isn't", negates what follows it.
pub fn is_denial(word: &str) -> bool {
    ["not", "no", "never", "cannot"].contains(&word) || word.ends_with("n't")
}

/// Returns whether `needle` is in `text` only straight after a denial, as "paid" is in "Not paid" and "has not been
/// paid". A tab in `text` stands between two boxes, and a box that ends with "No" or says only "Never" denies nothing
/// after it.
pub fn denies(text: &str, needle: &str) -> bool {
    let is_value = |part: &str| fold(part) == "never" || fold(part).rsplit(' ').next() == Some("no");
    let parts =
        Vec::from_iter(text.split('\t').map(|part| format!("{part}{}", if is_value(part) { " |" } else { "" })));
    let text = fold(&parts.join(" "));
    let needle = fold_label(needle);
    let is_denied = |at: usize| {
        let is_link = |word: &&str| ["yet", "be", "been", "longer"].contains(word);
        let mut before = text[..at].split_whitespace().rev().skip_while(is_link);
        let word = before.next().unwrap_or_default();
        let word = word.rsplit(|c: char| !c.is_alphanumeric() && c != '\'').next().unwrap_or(word);
        // "No" is not a denial where it means "number", as in "Invoice no A-17", or is an answer, as in "Gift: no
        // Delivery: express".
        let is_number = needle.split(' ').next().is_some_and(|first| first.contains(char::is_numeric));
        let is_answer =
            before.next().is_some_and(|label| label.ends_with(':')) && text[at + needle.len()..].starts_with(':');
        is_denial(word) && !(word == "no" && (is_number || is_answer))
    };
    let denied: Vec<bool> = occurrences(&text, &needle).map(is_denied).collect();
    !denied.is_empty() && !denied.contains(&false)
}

/// Whether `needle` is in `text` and is not denied there.
pub fn affirms(text: &str, needle: &str) -> bool {
    contains(text, needle) && !denies(text, needle)
}

fn with_grouping_commas(text: &str) -> String {
    let groups = |at: usize, c: char| {
        text[..at].ends_with(char::is_numeric) && text[at + c.len_utf8()..].starts_with(char::is_numeric)
    };
    text.char_indices()
        .map(|(at, c)| if matches!(c, '\u{a0}' | '\u{202f}') && groups(at, c) { ',' } else { c })
        .collect()
}

/// Returns the byte offsets at which `needle` occurs in `text` as whole words. Both must already be folded.
pub fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts =
        text.char_indices().map(|(at, _)| at).filter(move |&at| !needle.is_empty() && text[at..].starts_with(needle));
    starts.filter(move |&at| is_boundary(text, at) && is_boundary(text, at + needle.len()))
}

fn is_boundary(text: &str, at: usize) -> bool {
    let mut before = text[..at].chars().rev();
    let mut after = text[at..].chars();
    let (Some(left), Some(right)) = (before.next(), after.next()) else { return true };
    let far_left = before.next();
    let far_right = after.next();
    let joins = |a: Option<char>, joint: char, b: Option<char>| match (a, joint, b) {
        (Some(a), '.' | ',' | ':', Some(b)) => a.is_numeric() && b.is_numeric(),
        (Some(a), '\'', Some(b)) => is_word(a) && is_word(b),
        _ => false,
    };
    let is_amount = right.is_numeric() || ("$€£¥".contains(right) && far_right.is_some_and(char::is_numeric));
    let after_minus = matches!(left, '-' | '−') && is_amount && !far_left.is_some_and(char::is_alphanumeric);
    !((is_word(left) && is_word(right))
        || is_combining_mark(right)
        || joins(Some(left), right, far_right)
        || joins(far_left, left, Some(right))
        || after_minus
        || ["non-", "un-", "ex-"]
            .iter()
            .any(|prefix| text[..at].strip_suffix(prefix).is_some_and(|rest| !rest.ends_with(is_word))))
}

/// Returns whether a character is part of a word. Characters of scripts written without spaces are not, since their
/// word boundaries cannot be detected here.
fn is_word(c: char) -> bool {
    let unspaced = matches!(c, '\u{e00}'..='\u{fff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    !unspaced && (c.is_alphanumeric() || c == '_' || is_combining_mark(c))
}

/// Returns whether a name may be what `words` were meant to be: nearly the same letters, or one within the other.
pub fn is_near(words: &str, name: &str) -> bool {
    let words = fold_label(words);
    let name = fold_label(name);
    let is_close =
        strsim::sorensen_dice(&words, &name) >= 0.5 || strsim::normalized_damerau_levenshtein(&words, &name) >= 0.7;
    !name.is_empty() && name.len() <= 200 && (is_close || contains(&name, &words) || contains(&words, &name))
}

/// Returns the items of up to `count` of `names`, with the name most like `words` first.
pub fn nearest<T>(words: &str, names: impl IntoIterator<Item = (String, T)>, count: usize) -> Vec<T> {
    let words = fold_label(words);
    let likeness = |name: &str| {
        let name: String = fold_label(name).chars().take(200).collect();
        let nested = !name.is_empty() && (name.contains(&words) || words.contains(&name));
        strsim::sorensen_dice(&name, &words) + strsim::jaro(&name, &words) / 4.0 + f64::from(u8::from(nested)) / 4.0
    };
    let mut scored: Vec<(f64, T)> = names.into_iter().map(|(name, item)| (likeness(&name), item)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(count).map(|(_, item)| item).collect()
}

/// Formats a duration for people, such as `510 ms`, `5.7 s` or `2 min 3 s`.
pub fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0..1000 => format!("{milliseconds} ms"),
        1000..60_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min {} s", milliseconds / 60_000, milliseconds / 1000 % 60),
    }
}

/// Puts text on one line and in quotes, and cuts it between words if it is long.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text, 160))
}

/// Puts text on one line, and cuts it between words at about `limit` bytes. The first word is always kept whole.
pub fn shorten(text: &str, limit: usize) -> String {
    let mut short = String::new();
    for word in text.split_whitespace() {
        // Cut only between words, because the mask would not recognise half of a secret.
        if !short.is_empty() && short.len() + word.len() > limit {
            return short + " …";
        }
        short = if short.is_empty() { word.to_owned() } else { format!("{short} {word}") };
    }
    short
}

/// Sanitises text so that it cannot move a terminal's cursor, reorder its line, or give CI a command.
pub fn plain(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_unsafe, " ").replace("##[", "## [").replace("##vso[", "## vso[")
}

/// Escapes text so that Markdown cannot make a link, an image, a tag or a mention of it.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '@' => "@\u{200b}".to_owned(),
        '#' => "\\#\u{200b}".to_owned(),
        c if "\\`*_[]>|~!$%^".contains(c) => format!("\\{c}"),
        c => c.to_string(),
    };
    unlinked(plain(text).trim()).chars().map(escape).collect()
}

/// Inserts a zero-width space into anything that a service would turn into a link, such as `https://` or `www.`.
pub fn unlinked(text: &str) -> String {
    static START: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"(?i)(:)(//)|(www)(\.)|(gh-)([0-9])").expect("a constant pattern")
    });
    START.replace_all(text, "$1$3$5\u{200b}$2$4$6").into_owned()
}

/// Lists the first few names, and says how many more there are.
pub fn some<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    const MOST: usize = 12;
    let more = names.len().checked_sub(MOST + 1).map(|more| format!("and {} more", more + 1));
    Vec::from_iter(names.take(MOST).map(str::to_owned).chain(more)).join(", ")
}

pub fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Formats a number with its noun, such as `1 test` or `3 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_never_starts_or_ends_inside_a_word_or_number() {
        for (text, needle, expected) in [
            ("11 items", "1 item", false),
            ("1 items", "1 item", false),
            ("You have 1 item.", "1 item", true),
            ("$5.50", "5", false),
            ("$5.50", "50", false),
            ("1,500", "500", false),
            ("Total -12", "12", false),
            ("Total -$12", "$12", false),
            ("A-12", "12", true),
            ("10:30", "30", false),
            ("Don't", "Don", false),
            ("Unpaid", "paid", false),
            ("non-refundable", "refundable", false),
            ("1\u{202f}500,00 €", "500,00 €", false),
            ("1\u{202f}500,00 €", "1 500,00 €", true),
            ("Yes, I’m  SURE", "yes, i'm sure", true),
            ("Cafe\u{301} noir", "café", true),
            ("Café", "cafe", false),
            ("STRASSE", "Straße", true),
            ("ご注文ありがとう", "注文", true),
            ("Name", "Name:", true),
            ("anything", "", false),
        ] {
            assert_eq!(contains(text, needle), expected, "{needle:?} in {text:?}");
        }
    }

    #[test]
    fn words_straight_after_a_denial_are_not_affirmed() {
        for (text, needle, expected) in [
            ("Not paid", "Paid", false),
            ("Not\tpaid", "Paid", false),
            ("It has not yet been saved", "saved", false),
            ("It couldn’t be saved", "saved", false),
            ("No results", "results", false),
            ("No longer available", "available", false),
            ("Not paid", "Not paid", true),
            ("Not paid, then paid", "paid", true),
            ("No, keep it", "keep it", true),
            ("Yes\tNo\tCancel", "Cancel", true),
            ("Order no 17", "17", true),
            ("Invoice No INV-2041", "INV-2041", true),
            ("Order No\tCustomer", "Customer", true),
            ("Gift: No Delivery: Express", "Delivery", true),
            ("❌Not verified", "Verified", false),
            ("Status:Not verified", "Verified", false),
            ("Casino open", "open", true),
        ] {
            assert_eq!(affirms(text, needle), expected, "{needle:?} in {text:?}");
        }
    }

    #[test]
    fn icons_are_no_part_of_a_name() {
        for (name, words, expected) in [
            ("🛒 Cart", "Cart", true),
            ("Next »", "next", true),
            ("+ Add", "Add", true),
            ("C++", "C", false),
            ("- 5", "5", false),
        ] {
            assert_eq!(same_but_for_icons(name, words), expected, "{name:?}");
        }
    }
}
