//! Changes what a sentence calls one of its targets, and nothing else about the sentence.

use super::{Action, Sentence, Target, parse};

/// Returns `sentence` with the name and kind of its target number `slot` replaced by `words`, such as `the "Log in"
/// button`. Returns `None` if that cannot be done without changing the rest of its meaning.
pub fn reword(sentence: &str, slot: usize, words: &str) -> Option<String> {
    let Ok(Sentence::Act(Action::Point(_, new))) = parse(&format!("click {words}")) else { return None };
    let mut expected = parse(sentence).ok()?;
    let target = expected.targets().into_iter().nth(slot)?;
    *target = Target { scopes: std::mem::take(&mut target.scopes), ..new };
    put_in(sentence, words, &expected)
}

/// Returns an action or a check with the whole of its target number `slot`, scopes included, replaced by `new`.
pub fn retarget(sentence: &str, slot: usize, new: &Target) -> Option<String> {
    let mut expected = parse(sentence).ok()?;
    let target = match &mut expected {
        Sentence::Check(check) | Sentence::Act(Action::WaitUntil(check)) => check.target_mut()?,
        Sentence::Act(Action::Remember(target, _)) => target,
        action => action.targets().into_iter().nth(slot)?,
    };
    target.clone_from(new);
    put_in(sentence, &new.to_string(), &expected)
}

fn put_in(sentence: &str, words: &str, expected: &Sentence) -> Option<String> {
    // The parser keeps no positions, so try replacing each run of words, shortest first, until the result parses to the
    // expected sentence.
    let is_edge = |at: usize| {
        sentence.is_char_boundary(at)
            && (sentence[..at].ends_with(' ')
                || sentence[at..].starts_with([' ', '.', ','])
                || at == 0
                || at == sentence.len())
    };
    let edges: Vec<usize> = (0..=sentence.len()).filter(|&at| is_edge(at)).take(160).collect();
    let mut spans: Vec<(usize, usize)> = edges
        .iter()
        .flat_map(|&start| edges.iter().map(move |&end| (start, end)))
        .filter(|(start, end)| start < end)
        .collect();
    spans.sort_by_key(|(start, end)| end - start);
    let mut rewordings =
        spans.into_iter().map(|(start, end)| format!("{}{words}{}", &sentence[..start], &sentence[end..]));
    rewordings.find(|reworded| parse(reworded).as_ref() == Ok(expected))
}

impl Sentence {
    /// Returns the targets that an action acts on, in the order of the elements in its recording.
    pub fn targets(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Act(Action::Drag(from, to) | Action::DragBeside(from, _, to)) => vec![from, to],
            Self::Act(
                Action::Point(_, target)
                | Action::Type(_, target)
                | Action::Select(_, target)
                | Action::SetChecked(_, target)
                | Action::Upload(_, target)
                | Action::Deselect(_, target)
                | Action::SetExpanded(_, target)
                | Action::Toggle(target)
                | Action::Close(target)
                | Action::Sort { header: target, .. }
                | Action::DragBy(target, ..)
                | Action::Insert(_, Some(target))
                | Action::Scroll(_, Some(target))
                | Action::Press(_, Some(target)),
            ) => vec![target],
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_targets_own_words_change() {
        for (sentence, slot, expected) in [
            (r#"Tap on the “Sign in” link."#, 0, r#"Tap on the "Go" button."#),
            (r#"I type "Name" into "Name" next to "Name""#, 0, r#"I type "Name" into the "Go" button next to "Name""#),
            (
                r#"I drag "A" to the second "A" link in the row "A""#,
                1,
                r#"I drag "A" to the "Go" button in the row "A""#,
            ),
        ] {
            assert_eq!(super::reword(sentence, slot, r#"the "Go" button"#).as_deref(), Some(expected));
        }
    }
}
