//! Makes small edits to a YAML file, such as replacing one sentence or adding one entry, and leaves the rest as it is.

use super::yaml::single_quoted;
use crate::problem::Place;
use granit_parser::{Event, Parser, ScalarStyle};
use std::ops::Range;

/// Returns `source` with the sentence `old` at `place` replaced by `new`, or `None` if `old` is no longer there.
pub fn replace_sentence(source: &str, place: &Place, old: &str, new: &str) -> Option<String> {
    let (mark, body) = source.split_at(source.len() - source.trim_start_matches('\u{feff}').len());
    let before = scalars(body)?;
    let is_here = |scalar: &Scalar| (scalar.line, scalar.column) == (place.line as usize, place.column as usize);
    let index = before.iter().position(|scalar| is_here(scalar) && scalar.text.contains(old))?;
    let Scalar { text, bytes, style, .. } = &before[index];
    let new = text.replacen(old, new, 1);
    let in_its_own_style = match style {
        ScalarStyle::DoubleQuoted { .. } => serde_json::to_string(&new).ok()?,
        ScalarStyle::SingleQuoted { .. } => single_quoted(&new),
        _ => body[bytes.clone()].replacen(text.trim(), new.trim(), 1),
    };
    let mut expected: Vec<&str> = before.iter().map(|scalar| scalar.text.as_str()).collect();
    expected[index] = &new;
    // The new sentence may need quotes that the old one did not, so each way of quoting it is tried and parsed back.
    let mut edits = [in_its_own_style, new.clone(), single_quoted(&new)]
        .into_iter()
        .map(|spelling| format!("{}{spelling}{}", &body[..bytes.start], &body[bytes.end..]));
    let edited = edits.find(|edited| {
        scalars(edited)
            .is_some_and(|after| after.iter().map(|scalar| scalar.text.as_str()).eq(expected.iter().copied()))
    })?;
    Some(format!("{mark}{edited}"))
}

/// Adds `name` with its fields as the last entry of a top-level section, and creates the section if it is missing.
/// Returns `None` if the section is written on one line, as in `plans: {one: {}}`.
pub fn add_entry(source: &str, section: &str, name: &str, fields: &[(&str, serde_json::Value)]) -> Option<String> {
    let end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let is_content = |line: &&String| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let rest = |line: &String| {
        Some(line.trim_start_matches('\u{feff}').strip_prefix(section)?.trim_start().strip_prefix(':')?.to_owned())
    };
    let head = lines.iter().position(|line| rest(line).is_some()).unwrap_or_else(|| {
        lines.push(format!("{section}:"));
        lines.len() - 1
    });
    rest(&lines[head]).filter(|rest| !is_content(&rest))?;
    let body = (head + 1..lines.len()).filter(|&at| is_content(&&lines[at]));
    let body: Vec<usize> = body.take_while(|&at| lines[at].starts_with(' ')).collect();
    let indent = body.first().map_or(2, |&at| lines[at].len() - lines[at].trim_start().len());
    let is_plain =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let key =
        format!("{:indent$}{}:", "", if is_plain { name.to_owned() } else { serde_json::json!(name).to_string() });
    let key = if fields.is_empty() { format!("{key} {{}}") } else { key };
    let fields = fields.iter().map(|(field, value)| format!("{0:indent$}{0:indent$}{field}: {value}", ""));
    let at = body.last().unwrap_or(&head) + 1;
    lines.splice(at..at, [key].into_iter().chain(fields));
    Some(lines.iter().flat_map(|line| [line, end]).collect())
}

/// Sets a test file's `skip` to `reason`, on a line of its own. Returns `None` if no line starts with `steps:`, as when
/// the whole file is written on one line.
pub fn set_skip(source: &str, reason: &str) -> Option<String> {
    let end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<&str> = source.split_inclusive('\n').filter(|line| !line.starts_with("skip:")).collect();
    let at = lines.iter().position(|line| line.starts_with("steps:"))?;
    let skip = format!("skip: {}{end}", single_quoted(reason));
    lines.insert(at, &skip);
    Some(lines.concat())
}

/// Replaces the steps of a test file. Each of `steps` is a sentence, or a map of a step's keys.
pub fn set_steps(source: &str, steps: &[serde_json::Value]) -> String {
    let end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let spelling = |step: &serde_json::Value| {
        let is_plain =
            |text: &&str| scalars(text).is_some_and(|read| matches!(&read[..], [only] if only.text == *text));
        step.as_str().filter(is_plain).map_or_else(|| step.to_string(), str::to_owned)
    };
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let start = lines.iter().position(|line| line.starts_with("steps:")).unwrap_or(lines.len());
    let stop = (start + 1..lines.len()).find(|&at| lines[at].starts_with(char::is_alphabetic)).unwrap_or(lines.len());
    lines.splice(
        start..stop,
        ["steps:".to_owned()].into_iter().chain(steps.iter().map(|step| format!("  - {}", spelling(step)))),
    );
    lines.iter().flat_map(|line| [line, end]).collect()
}

struct Scalar {
    text: String,
    style: ScalarStyle,
    bytes: Range<usize>,
    line: usize,
    column: usize,
}

fn scalars(source: &str) -> Option<Vec<Scalar>> {
    let mut found = Vec::new();
    for event in Parser::new_from_str(source) {
        if let (Event::Scalar { value, style, .. }, span) = event.ok()? {
            found.push(Scalar {
                text: value.into_owned(),
                style,
                bytes: span.byte_range()?,
                line: span.start.line(),
                column: span.start.col() + 1,
            });
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_at_the_end_of_its_section() {
        let add = |source: &str| add_entry(source, "plans", "all", &[("tags", serde_json::json!(["a"]))]);
        let expected = "plans: # ours\n    one: {}\n    all:\n        tags: [\"a\"]\n\n# Who\nroles: {}\n";
        assert_eq!(add("plans: # ours\n    one: {}\n\n# Who\nroles: {}").unwrap(), expected);
        assert_eq!(add("project: a\r\n").unwrap(), "project: a\r\nplans:\r\n  all:\r\n    tags: [\"a\"]\r\n");
        assert_eq!(add("plans: {one: {}}"), None);
    }

    #[test]
    fn layout_comments_and_quoting_stay() {
        for (written, new, expected) in [
            (r#"I click "A"  # why"#, r#"I click "B""#, r#"I click "B"  # why"#),
            (r#"'I click "A"' # why"#, r#"I click "it's""#, r#"'I click "it''s"' # why"#),
            (r#""I click \"A\"""#, r#"I click "B""#, r#""I click \"B\"""#),
            (r#"I click "A""#, r#"I click "No #1: B""#, r#"'I click "No #1: B"'"#),
        ] {
            let file = |step: &str| format!("\u{feff}# é\r\nsteps:\r\n  - when:  {step}\r\n\r\n  - I click \"A\"\r\n");
            let place = Place { file: String::new(), line: 3, column: 12 };
            assert_eq!(replace_sentence(&file(written), &place, r#"I click "A""#, new), Some(file(expected)));
        }
    }
}
