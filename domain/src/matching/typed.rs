//! Whether a field took what was typed into it.

/// Returns whether a field's `value` holds what was `typed`. A field may format its input by adding separators, a
/// dialling code or empty decimals, or by changing the case. It may not lose a letter, a digit, a sign or a decimal
/// point, nor change the brackets among words.
pub fn was_taken(typed: &str, value: &str) -> bool {
    let typed = typed.to_lowercase();
    let value = value.to_lowercase();
    // Brackets only lay out a number. Among words they have a meaning.
    let is_among_words = typed.contains(char::is_alphabetic);
    let brackets = |text: &str| String::from_iter(text.chars().filter(|c| "()[]{}".contains(*c)));
    if is_among_words && !brackets(&typed).is_empty() && brackets(&typed) != brackets(&value) {
        return false;
    }
    let significant = |text: &str| -> Vec<char> {
        let text = text.trim();
        let is_separator = |at: usize, c: char| c.is_whitespace() || "()/".contains(c) || (c == '-' && at > 0);
        text.char_indices().filter(|(at, c)| !is_separator(*at, *c)).map(|(_, c)| c).collect()
    };
    let without_code =
        value.strip_prefix('+').and_then(|rest| rest.split_once([' ', '(', '-'])).map(|(_, number)| number);
    let without_decimals = value.strip_suffix(".00").or(value.strip_suffix(",00"));
    let without_zero = value.strip_suffix('0').filter(|_| typed.contains(['.', ',']) && value.contains(['.', ',']));
    let wanted = significant(&typed);
    [Some(value.as_str()), without_code, without_decimals, without_zero].into_iter().flatten().any(|value| {
        let mut rest = wanted.iter().peekable();
        let only_formatting_added =
            significant(value).iter().all(|c| rest.next_if(|next| *next == c).is_some() || !c.is_alphanumeric());
        let gained_a_point = !typed.contains('.')
            && value.matches('.').count() == 1
            && value.rsplit('.').next().is_some_and(|end| end.len() <= 2);
        only_formatting_added && rest.peek().is_none() && !gained_a_point
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn formatting_is_allowed_and_loss_is_not() {
        for (typed, value, expected) in [
            ("5551234567", "(555) 123-4567", true),
            ("555-123-4567", "+1 555 123 4567", true),
            ("1200", "$1,200.00", true),
            ("12.5", "12.50", true),
            ("ab1", "AB1", true),
            ("", "(___) ___", true),
            ("hello", "hllo", false),
            ("12.5", "125", false),
            ("-5", "5", false),
            ("12", "120", false),
            ("1200", "12.00", false),
            ("new", "oldnew", false),
            ("a@b.c", "ab.c", false),
            ("", "old", false),
            ("sum(up", "sumup", false),
            ("sum(up)", "sum(up))", false),
        ] {
            assert_eq!(super::was_taken(typed, value), expected, "{typed} as {value}");
        }
    }
}
