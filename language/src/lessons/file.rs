//! Reads and edits `lessons/<test id>.lessons.yaml`. The file is edited as text, to keep people's comments in it.

use super::Lesson;
use crate::ids::TestId;
use crate::problem::Mistake;
use crate::text::shorten;
use serde::Deserialize;

pub const VERSION: u32 = 1;
pub const FOLDER: &str = "lessons/";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    lessons: Option<Vec<Lesson>>,
}

pub fn path(test: &TestId) -> String {
    format!("{FOLDER}{test}.lessons.yaml")
}

/// Parses a lessons file. An unreadable file is an error and is never skipped, since a caution in it may be all that
/// prevents a false pass.
pub fn read(text: &str) -> Result<Vec<Lesson>, Mistake> {
    #[derive(Deserialize)]
    struct LessonsHeader {
        version: u32,
    }
    let describe = |error: serde_saphyr::Error| shorten(error.to_string().lines().next().unwrap_or_default(), 200);
    let LessonsHeader { version } = serde_saphyr::from_str(text).map_err(describe)?;
    if version > VERSION {
        return Err(format!("its format is version {version}, and this Reprise reads up to {VERSION}").into());
    }
    let lessons = serde_saphyr::from_str::<File>(text).map_err(describe)?.lessons.unwrap_or_default();
    lessons.iter().try_for_each(Lesson::check).map(|()| lessons)
}

/// Returns the file's text with `lesson` appended, and any lesson with the same id removed. If `text` is `None`, a new
/// file is started.
pub fn add(text: Option<&str>, lesson: &Lesson) -> Result<String, Mistake> {
    lesson.check()?;
    let kept = text.map(|text| remove(text, &lesson.id)).transpose()?.flatten();
    let new = format!("# What people have taught Reprise about this test. Commit it.\nversion: {VERSION}\nlessons:\n");
    let text = kept.unwrap_or(new);
    let indent = items(&text).next().map_or(0, |(_, indent)| indent);
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let item = serde_saphyr::to_string(&[lesson]).map_err(|error| error.to_string())?;
    let item: String = item.lines().map(|line| format!("{:indent$}{line}{end}", "")).collect();
    let edited = format!("{}{end}{item}", text.trim_end_matches(['\r', '\n']));
    confirm(edited, read(&text)?.into_iter().chain([lesson.clone()]).collect())
}

/// Returns the file's text without the lesson `id`, or `None` if no lesson is left.
pub fn remove(text: &str, id: &str) -> Result<Option<String>, Mistake> {
    let mut lessons = read(text)?;
    let Some(index) = lessons.iter().position(|lesson| lesson.id == id) else {
        return Ok((!lessons.is_empty()).then(|| text.to_owned()));
    };
    lessons.remove(index);
    if lessons.is_empty() {
        return Ok(None);
    }
    let starts: Vec<usize> = items(text).map(|(line, _)| line).chain([usize::MAX]).collect();
    let gone = starts.get(index).copied().unwrap_or(0)..starts.get(index + 1).copied().unwrap_or(0);
    let kept =
        text.split_inclusive('\n').enumerate().filter(|(number, line)| !gone.contains(number) || line.starts_with('#'));
    confirm(kept.map(|(_, line)| line).collect(), lessons).map(Some)
}

/// Returns the text of one lessons file that has the lessons of both `first` and `second`.
pub fn join(first: Option<String>, second: &str) -> Result<Option<String>, Mistake> {
    read(second)?.iter().try_fold(first, |joined, lesson| add(joined.as_deref(), lesson).map(Some))
}

/// Undoes [`join`] after the joined file has been edited. Returns what is left of the `first` file, and a second file
/// with all the other lessons.
pub fn split(joined: Option<&str>, first: Option<&str>) -> Result<(Option<String>, Option<String>), Mistake> {
    let all = joined.map(read).transpose()?.unwrap_or_default();
    let own = first.map(read).transpose()?.unwrap_or_default();
    let mut gone = own.iter().filter(|lesson| !all.contains(lesson));
    let left = gone
        .try_fold(first.map(str::to_owned), |text, lesson| text.map_or(Ok(None), |text| remove(&text, &lesson.id)))?;
    let mut others = all.iter().filter(|lesson| !own.contains(lesson));
    Ok((left, others.try_fold(None::<String>, |text, lesson| add(text.as_deref(), lesson).map(Some))?))
}

/// Returns the line number and the indent of each line that starts a lesson.
fn items(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let dashes = || {
        text.lines()
            .enumerate()
            .filter_map(|(number, line)| Some((number, line.len() - line.trim_start().strip_prefix("- ")?.len() - 2)))
    };
    let outermost = dashes().next().map(|(_, indent)| indent);
    dashes().filter(move |(_, indent)| Some(*indent) == outermost)
}

fn confirm(edited: String, expected: Vec<Lesson>) -> Result<String, Mistake> {
    match read(&edited) {
        Ok(lessons) if lessons == expected => Ok(edited),
        _ => Err("its layout is not one that Reprise can edit: put each lesson under `lessons:` as a block that starts with `- `".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]
        #[test]
        fn lessons_come_and_go_and_comments_stay(notes in prop::collection::vec("[ -~é\n]{0,40}", 2..5), crlf in any::<bool>(), gone in 0..2usize) {
            let lesson = |(index, note): (usize, &String)| {
                Lesson { id: format!("l{index}"), step: note.clone(), note: note.trim().to_owned(), supersedes: vec!["a".into()], ..Lesson::default() }
            };
            let mut lessons: Vec<Lesson> = notes.iter().enumerate().map(lesson).collect();
            let mut text = add(None, &lessons[0]).unwrap() + "# Ask the shop's team first\n";
            text = if crlf { text.replace('\n', "\r\n") } else { text };
            for lesson in &lessons[1..] {
                text = add(Some(&text), lesson).unwrap();
            }
            text = remove(&text, &lessons.remove(gone).id).unwrap().unwrap();
            prop_assert_eq!(read(&text).unwrap(), lessons);
            prop_assert!(text.contains("# Ask the shop's team first"));
        }
    }
}
