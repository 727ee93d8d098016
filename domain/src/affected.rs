//! Which tests a change may affect, by the words in its files' names. A file that cannot be placed runs everything.

use crate::change_sets::files;
use crate::quality::analysis::AttemptAnalysis;
use crate::vocabulary::split_identifier;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::ids::TestId;
use reprise_language::test::Test;
use reprise_language::text;
use std::collections::{BTreeMap, BTreeSet};

/// Words that say what sort of file it is, and nothing of what it is for.
const VAGUE: &str = "index main mod init page view component template controller model service handler route router api test spec style \
                     screen form list detail new edit get post put patch delete html the and with for from not one";
/// Folders above which a path says nothing either.
const ROOTS: &str = "src lib app source static asset public package";
/// Code that any screen may rest on.
const SHARED: &str =
    "util helper common shared base layout core config setting middleware global migration schema lock dockerfile env";

/// Gives each picked test with why, or else why everything has to run. What a picked test needs is picked too.
pub fn pick(
    tests: &[Test],
    analyses: &BTreeMap<TestId, AttemptAnalysis>,
    changed: &[String],
) -> Result<BTreeMap<TestId, String>, Undecidable> {
    let mut picked = BTreeMap::new();
    let marks = Vec::from_iter(tests.iter().map(|test| TestKeywords::of(test, analyses.get(&test.id))));
    if changed.is_empty() {
        return Err(Undecidable("no file is known to have changed".to_owned()));
    }
    for file in changed {
        let name = file.rsplit('/').next().unwrap_or_default();
        let is_prose = name.ends_with(".md") && (!file.contains('/') || file.starts_with("docs/"))
            || ["LICENSE", ".gitignore"].contains(&name);
        let is_a_test_s = kind_of(name).is_some_and(|kind| kind != FileKind::Config)
            || name.ends_with(".recording.yaml")
            || name.ends_with(".lessons.yaml");
        let (own, folder) = words_of(file);
        if !is_a_test_s
            && !is_prose
            && (kind_of(name).is_some() || own.iter().chain(&folder).any(|word| has(SHARED, word)))
        {
            return Err(Undecidable(format!("any test may depend on {file}")));
        }
        let reason = |marks: &TestKeywords| {
            marks.made_of(file).or_else(|| marks.matching(file, &own, &folder).filter(|_| !is_a_test_s && !is_prose))
        };
        let reasons = Vec::from_iter(marks.iter().filter_map(|marks| Some((marks.test.id.clone(), reason(marks)?))));
        if reasons.is_empty() && !is_a_test_s && !is_prose {
            return Err(Undecidable(format!("nothing ties {file} to a test")));
        }
        for (id, why) in reasons {
            picked.entry(id).or_insert(why);
        }
    }
    let by_id = BTreeMap::from_iter(tests.iter().map(|test| (&test.id, test)));
    let edited = BTreeSet::from_iter(
        marks
            .iter()
            .filter(|marks| changed.iter().any(|file| marks.made_of(file).is_some()))
            .map(|marks| &marks.test.id),
    );
    for test in tests {
        if let Some(needed) =
            files::lineage(test, |id| by_id.get(id).copied()).into_keys().find(|id| edited.contains(id))
        {
            picked.entry(test.id.clone()).or_insert_with(|| format!("it needs `{needed}`, which has changed"));
        }
        let always = match analyses.contains_key(&test.id) {
            _ if test.about.tags.iter().any(|tag| text::same(tag, "critical")) => "it is tagged critical",
            false if test.skip.is_none() => "it has not passed as it is now written, so what it uses is not known",
            _ => continue,
        };
        picked.entry(test.id.clone()).or_insert_with(|| always.to_owned());
    }
    for id in Vec::from_iter(picked.keys().cloned()) {
        for needed in files::lineage(by_id[&id], |id| by_id.get(id).copied()).into_keys() {
            picked.entry(needed.clone()).or_insert_with(|| format!("`{id}` needs it"));
        }
    }
    if picked.is_empty() { Err(Undecidable("no test was picked".to_owned())) } else { Ok(picked) }
}

/// What a test is known by.
struct TestKeywords<'t> {
    test: &'t Test,
    parts: BTreeSet<String>,
    /// Each with its words.
    paths: Vec<(String, BTreeSet<String>)>,
    name: BTreeSet<String>,
}

impl<'t> TestKeywords<'t> {
    fn of(test: &'t Test, analysis: Option<&AttemptAnalysis>) -> Self {
        let screens = analysis
            .iter()
            .flat_map(|analysis| analysis.screens.keys())
            .map(|screen| (format!("it was on {screen}"), words(screen)));
        let calls = analysis
            .iter()
            .flat_map(|analysis| analysis.calls.keys())
            .map(|call| (format!("it called {call}"), words(call)));
        let paths = screens.chain(calls).chain([(format!("its id is {}", test.id), words(test.id.as_str()))]).collect();
        let parts = files::parts(test).into_iter().chain([crate::recording::path(&test.id)]).collect();
        Self { test, parts, paths, name: words(&test.about.name) }
    }

    /// The project may be in any folder of its repository.
    fn made_of(&self, file: &str) -> Option<String> {
        let is_it = |part: &String| {
            file.strip_suffix(part.as_str()).is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        self.parts.iter().any(is_it).then(|| format!("{file} is part of it"))
    }

    /// A folder may be named for the whole product, which a test's name can mention by the way.
    fn matching(&self, file: &str, own: &BTreeSet<String>, folder: &BTreeSet<String>) -> Option<String> {
        let by_path = self
            .paths
            .iter()
            .find(|(_, words)| !words.is_disjoint(own) || !words.is_disjoint(folder))
            .map(|(why, _)| why.clone());
        by_path
            .or_else(|| Some(format!("its name has \"{}\"", self.name.intersection(own).next()?)))
            .map(|why| format!("{why}, and {file} has changed"))
    }
}

/// Those of a file's own name, and those of the nearest folder that has any.
fn words_of(file: &str) -> (BTreeSet<String>, BTreeSet<String>) {
    let mut parts = file.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let own = words(
        name.rsplit_once('.')
            .filter(|(stem, ending)| !stem.is_empty() && *ending != "lock")
            .map_or(name, |(stem, _)| stem),
    );
    let folder =
        parts.map(words).take_while(|words| !words.iter().any(|word| has(ROOTS, word))).find(|words| !words.is_empty());
    (own, folder.unwrap_or_default())
}

/// In the singular. `sign_in` and `/signin` both give `signin`.
fn words(text: &str) -> BTreeSet<String> {
    let spaced = split_identifier(&text.replace(|c: char| !c.is_alphanumeric(), " ")).to_lowercase();
    let all = Vec::from_iter(spaced.split_whitespace());
    let joined = all.windows(2).filter(|pair| ["in", "up", "out"].contains(&pair[1])).map(|pair| pair.concat());
    let singular = |word: String| {
        word.strip_suffix("ies").map_or_else(|| word.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"))
    };
    all.iter()
        .map(|word| (*word).to_owned())
        .chain(joined)
        .map(singular)
        .filter(|word| word.len() > 2 && !has(VAGUE, word) && !word.contains(char::is_numeric))
        .collect()
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Why it cannot be told which tests a change affects. Every test is then run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Undecidable(pub String);
