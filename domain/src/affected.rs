//! Picks the tests that a change may affect, by the words in the changed files' names. If a file cannot be tied to
//! particular tests, every test runs.

use crate::change_sets::files;
use crate::lineage::Lineage;
use crate::quality::analysis::AttemptAnalysis;
use crate::vocabulary::split_identifier;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::ids::TestId;
use reprise_language::test::Test;
use reprise_language::text;
use std::collections::{BTreeMap, BTreeSet};

/// Words in a file's name that say what sort of file it is, but not which feature it belongs to.
const VAGUE: &str = "index main mod init page view component template controller model service handler route router api test spec style \
                     screen form list detail new edit get post put patch delete html the and with for from not one";
/// The names of source root folders. These folders and the ones above them say nothing about a file's feature.
const ROOTS: &str = "src lib app source static asset public package";
/// Words in a path that indicate shared code, which any screen may depend on.
const SHARED: &str =
    "util helper common shared base layout core config setting middleware global migration schema lock dockerfile env";

/// Returns each picked test with the reason for picking it, or else the reason why every test has to run. The tests
/// that a picked test needs are picked too.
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
    let edited = BTreeSet::from_iter(
        marks
            .iter()
            .filter(|marks| changed.iter().any(|file| marks.made_of(file).is_some()))
            .map(|marks| &marks.test.id),
    );
    for (id, needed) in Lineage::downstream(tests).follow(edited) {
        picked.entry(id.clone()).or_insert_with(|| format!("it needs `{needed}`, which has changed"));
    }
    for test in tests {
        let always = match analyses.contains_key(&test.id) {
            _ if test.about.tags.iter().any(|tag| text::same(tag, "critical")) => "it is tagged critical",
            false if test.skip.is_none() => "it has not passed as it is now written, so what it uses is not known",
            _ => continue,
        };
        picked.entry(test.id.clone()).or_insert_with(|| always.to_owned());
    }
    for (needed, id) in Lineage::upstream(tests).follow(&Vec::from_iter(picked.keys().cloned())) {
        picked.entry(needed.clone()).or_insert_with(|| format!("`{id}` needs it"));
    }
    if picked.is_empty() { Err(Undecidable("no test was picked".to_owned())) } else { Ok(picked) }
}

/// The files and words that tie a test to a changed file.
struct TestKeywords<'t> {
    test: &'t Test,
    parts: BTreeSet<String>,
    /// The test's screens, API calls and id. Each is given as the reason to show for a match, and its words.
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

    /// Returns a reason if `file` is one of the test's own files. Only the end of the path is compared, because the
    /// project may be in any folder of its repository.
    fn made_of(&self, file: &str) -> Option<String> {
        let is_it = |part: &String| {
            file.strip_suffix(part.as_str()).is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        self.parts.iter().any(is_it).then(|| format!("{file} is part of it"))
    }

    /// Returns a reason if the words of a file's name or folder match the test's. Folder words are not matched with the
    /// test's name, since a folder may be named for the whole product, which a test's name can mention in passing.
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

/// Returns the words of a file's own name, and the words of the nearest folder that has any.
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

/// Returns the distinctive words of a name or path, in the singular. `sign_in` and `/signin` both give `signin`.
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

/// The reason why the tests that a change affects cannot be determined. Every test is then run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Undecidable(pub String);
