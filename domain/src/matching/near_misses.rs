//! Wrong versions of a text, by which it can be told whether a check would have passed on them too.

use reprise_language::text;

/// Returns wrong versions of a text: with its first number one less, with it one more, and with its last letter
/// changed.
pub fn wrong_texts(right: &str) -> Vec<String> {
    let mut wrong = Vec::new();
    let mut words = right.split(|c: char| !c.is_alphanumeric());
    if let Some((digits, number)) = words.find_map(|word| Some((word, word.parse::<u64>().ok()?))) {
        let start = digits.as_ptr().addr() - right.as_ptr().addr();
        let width = if digits.starts_with('0') { digits.len() } else { 0 };
        let beside = [number.checked_sub(1), number.checked_add(1)].into_iter().flatten();
        wrong.extend(
            beside.map(|other| format!("{}{other:0width$}{}", &right[..start], &right[start + digits.len()..])),
        );
    }
    if let Some((at, letter)) = right.char_indices().rfind(|(_, c)| c.is_alphabetic()) {
        wrong.push(format!("{}{}{}", &right[..at], next(letter), &right[at + letter.len_utf8()..]));
    }
    wrong.retain(|other| !text::same(other, right));
    if wrong.is_empty() { vec![format!("{right}x")] } else { wrong }
}

fn next(c: char) -> char {
    match c {
        'z' => 'a',
        'Z' => 'A',
        _ if c.is_ascii() => char::from(c as u8 + 1),
        _ => 'x',
    }
}
