//! The tests that a report is about, each with what its runs have shown.

use super::Quality;
use super::tables::{self, TestVersions};
use crate::auth::Caller;
use crate::check_log::read_outlines;
use crate::clock::now;
use crate::error::{Error, Result};
use reprise_domain::quality::outline::Outline;
use reprise_domain::quality::{TestProfile, TestVersion};
use reprise_domain::recording;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Workspace;
use reprise_language::files::config::Config;
use reprise_language::files::project::Sources;
use reprise_language::ids::{AttemptId, TestId};
use reprise_language::suite::Selection;
use reprise_language::test::find_named;
use std::collections::BTreeMap;

/// The query that selects the tests that a report is about.
#[derive(Default)]
pub struct SuiteQuery {
    /// The project's name, which may be empty if there is only one project.
    pub project: String,
    pub selection: Selection,
    /// The sources and recordings that came with the request. If there are none, the report is about the tests that the
    /// coordinator keeps, or else those that were last run.
    pub files: Sources,
}

pub struct SuiteHistory {
    pub(super) project: String,
    /// The name of the caller.
    pub(super) by: String,
    pub(super) config: Config,
    /// The selected tests, in the order of their ids.
    pub(super) profiles: Vec<TestProfile>,
    /// Each test's latest run, in any version.
    pub(super) last_runs: BTreeMap<TestId, TestVersion>,
    /// Whether the selection is the whole suite, with no filter.
    pub(super) is_everything: bool,
    /// The project's files. They include no tests if the tests' files are kept elsewhere.
    pub(super) workspace: Workspace,
    /// Whether the files came from the coordinator's own store, so that it is the coordinator that saves edits.
    pub(super) is_kept: bool,
}

impl From<Submission> for SuiteQuery {
    fn from(submission: Submission) -> Self {
        let project = submission.project().unwrap_or_default();
        let recordings = submission.recordings.into_iter().map(|(test, text)| (recording::path(&test), text));
        let files = submission.sources.into_iter().chain(recordings).collect();
        Self { project, selection: submission.options.selection, files }
    }
}

impl Quality {
    pub async fn suite(
        &self,
        caller: &Caller,
        SuiteQuery { project, selection, files }: SuiteQuery,
    ) -> Result<SuiteHistory> {
        let project = self.projects.store.resolve(caller, &project).await?;
        let by = caller.token.name.clone();
        let is_kept = files.is_empty();
        let is_folder = self.projects.store.is_folder();
        let workspace = if is_kept { self.projects.workspace(&project).await? } else { Workspace::new(files) };
        let ((mut config, mut outlines), workspace) =
            self.workers.run(move || Ok((read_outlines(&workspace)?, workspace))).await?;
        if outlines.is_empty() && !is_folder {
            config = self.projects.config(&project).await?;
            outlines = self.check_log.outlines(&project).await?;
        } else if is_kept {
            let editor = if is_folder { &by } else { "a change to the stored files" };
            self.check_log.note_main(&project, &outlines, editor).await?;
        }

        let chosen = selection.filter(&config, outlines.iter().map(|(id, outline)| (id, &outline.about)))?;
        if chosen.is_empty() {
            let why =
                if outlines.is_empty() { "there is no test here yet" } else { "no test is selected by these options" };
            return Err(Error::NotFound(why.to_owned()));
        }
        let mut versions = tables::versions(&self.db, &project, &chosen).await?;
        let last_runs = last_runs(&versions);
        let profiles = chosen.iter().map(|id| take_profile(&mut versions, id, outlines[*id].clone())).collect();
        let is_everything = selection == Selection::default();
        Ok(SuiteHistory { project, by, config, profiles, last_runs, is_everything, workspace, is_kept })
    }

    /// Analyses the evidence of each test's latest attempt in which no step failed. An attempt that has been analysed
    /// before is skipped, unless `is_anew` is set.
    pub(super) async fn analyse(&self, suite: &mut SuiteHistory, is_anew: bool) -> Result<()> {
        let is_due = |version: &&TestVersion| {
            let analysed = version.analysis.as_ref().map(|analysis| analysis.run.clone());
            is_anew || analysed != version.whole.as_ref().map(AttemptId::run)
        };
        let versions = suite.profiles.iter().filter_map(|profile| profile.version.as_ref());
        let due = Vec::from_iter(versions.filter(is_due).filter_map(|version| version.whole.as_ref()));
        let mut analyses = tables::analyses(&self.db, &due).await?;
        let mut changed = TestVersions::new();
        for TestProfile { id, outline, version, .. } in &mut suite.profiles {
            let Some(version) = version else { continue };
            let analysis = version.whole.as_ref().and_then(|whole| analyses.remove(whole));
            if analysis.is_some() && analysis != version.analysis {
                version.analysis = analysis;
                version.analysed_at = now();
                changed.insert((id.clone(), outline.digest.clone()), version.clone());
            }
        }
        tables::write_versions(&self.db, &suite.project, &changed).await
    }
}

fn last_runs(versions: &TestVersions) -> BTreeMap<TestId, TestVersion> {
    let mut last_runs = BTreeMap::<TestId, TestVersion>::new();
    for ((id, _), version) in versions {
        if last_runs.get(id).is_none_or(|last| last.at < version.at) {
            last_runs.insert(id.clone(), TestVersion { analysis: None, ..version.clone() });
        }
    }
    last_runs
}

fn take_profile(versions: &mut TestVersions, id: &TestId, outline: Outline) -> TestProfile {
    let version = versions.remove(&(id.clone(), outline.digest.clone()));
    let mut others = versions.range((id.clone(), String::new())..).take_while(|((other, _), _)| other == id);
    let has_earlier = others.any(|(_, earlier)| earlier.whole.is_some());
    TestProfile { id: id.clone(), outline, version, has_earlier }
}

impl SuiteHistory {
    pub(super) fn ids(&self) -> Vec<&TestId> {
        self.profiles.iter().map(|profile| &profile.id).collect()
    }

    pub(super) fn profile(&self, id: &TestId) -> Option<&TestProfile> {
        self.profiles.binary_search_by(|profile| profile.id.cmp(id)).ok().map(|index| &self.profiles[index])
    }

    /// Finds a test by its id or its file.
    pub(super) fn named(&self, name: &str) -> Result<&TestId> {
        let found = find_named(name, &self.profiles, |profile| (&profile.id, &profile.outline.about));
        found.map(|profile| &profile.id).map_err(|lack| Error::NotFound(format!("there is {lack}")))
    }
}
