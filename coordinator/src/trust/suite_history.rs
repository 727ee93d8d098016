//! The tests that a report is about, each with what its runs have shown.

use crate::access::Caller;
use crate::store::checks::Sighting;
use crate::store::versions::Versions;
use crate::{Coordinator, Error, Result, now};
use reprise_domain::quality::outline::Outline;
use reprise_domain::quality::{TestProfile, TestVersion};
use reprise_domain::recording::{self, Recording};
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Workspace;
use reprise_language::files::config::Config;
use reprise_language::files::project::Sources;
use reprise_language::ids::TestId;
use reprise_language::problem::{Problem, suggest};
use reprise_language::suite::Selection;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Asked {
    pub project: Option<String>,
    pub selection: Selection,
    /// Sources and recordings. With none, the tests are those that are kept here, or else were last run.
    pub files: Sources,
}

pub struct SuiteHistory {
    pub project: String,
    pub by: String,
    pub config: Config,
    /// In order of id.
    pub profiles: Vec<TestProfile>,
    /// For each test, its latest run in any version.
    pub last_runs: BTreeMap<TestId, TestVersion>,
    pub is_everything: bool,
    /// With no tests where their files are kept elsewhere.
    pub workspace: Workspace,
    /// The files are the coordinator's own, and so are its to edit.
    pub is_kept: bool,
}

impl From<Submission> for Asked {
    fn from(submission: Submission) -> Self {
        let (project, recordings) = (
            submission.project(),
            submission.recordings.into_iter().map(|(test, text)| (recording::path(&test), text)),
        );
        Self {
            project,
            selection: submission.options.selection,
            files: submission.sources.into_iter().chain(recordings).collect(),
        }
    }
}

impl Coordinator {
    pub(crate) async fn suite_history(
        &self,
        caller: &Caller,
        Asked { project, selection, files }: Asked,
    ) -> Result<SuiteHistory> {
        let (project, is_kept) = (self.project_for(caller, project).await?, files.is_empty());
        let workspace = if is_kept { self.workspace(&project).await? } else { Workspace::new(files) };
        let ((mut config, mut outlines), workspace) =
            self.off_thread(move || Ok((outlines(&workspace)?, workspace))).await?;
        if outlines.is_empty() && self.is_server() {
            (config, outlines) = (self.config(&project).await?, self.store.outlines(&project).await?);
        } else if is_kept {
            self.note_main(
                &project,
                &outlines,
                if self.is_server() { "a change to the stored files" } else { &caller.token.name },
            )
            .await?;
        }
        let chosen = selection
            .filter(&config, outlines.iter().map(|(id, outline)| (id, &outline.about)))
            .map_err(Error::Invalid)?;
        if chosen.is_empty() {
            return Err(Error::NotFound(
                if outlines.is_empty() { "there is no test here yet" } else { "no test is selected by these options" }
                    .to_owned(),
            ));
        }
        let mut versions = self.store.versions(&project, &chosen).await?;
        let mut last_runs = BTreeMap::<TestId, TestVersion>::new();
        for ((id, _), version) in &versions {
            if last_runs.get(id).is_none_or(|last| last.at < version.at) {
                last_runs.insert(id.clone(), TestVersion { analysis: None, ..version.clone() });
            }
        }
        let profile = |id: &&TestId| {
            let outline = outlines[*id].clone();
            let version = versions.remove(&((*id).clone(), outline.digest.clone()));
            let mut others =
                versions.range(((*id).clone(), String::new())..).take_while(|((other, _), _)| other == *id);
            TestProfile {
                id: (*id).clone(),
                has_earlier: others.any(|(_, earlier)| earlier.whole.is_some()),
                outline,
                version,
            }
        };
        let (profiles, is_everything) = (chosen.iter().map(profile).collect(), selection == Selection::default());
        Ok(SuiteHistory {
            by: caller.token.name.clone(),
            project,
            config,
            profiles,
            last_runs,
            is_everything,
            workspace,
            is_kept,
        })
    }

    /// Judges the evidence of each test's latest whole attempt: with `is_anew` always, and otherwise if that has not been.
    pub(super) async fn analyse(&self, suite_history: &mut SuiteHistory, is_anew: bool) -> Result<()> {
        let is_due = |version: &TestVersion| {
            is_anew
                || version.analysis.as_ref().map(|analysis| analysis.run.clone())
                    != version.whole.as_ref().map(|whole| whole.run())
        };
        let due = suite_history
            .profiles
            .iter()
            .filter_map(|profile| profile.version.as_ref())
            .filter(|version| is_due(version));
        let due = Vec::from_iter(due.filter_map(|version| version.whole.as_ref()));
        let (mut analyses, mut changed) = (self.store.analyses(&due).await?, Versions::new());
        for TestProfile { id, outline, version, .. } in &mut suite_history.profiles {
            let analysis = version.as_ref().and_then(|version| analyses.remove(version.whole.as_ref()?));
            if let Some(version) = version.as_mut().filter(|version| analysis.is_some() && analysis != version.analysis)
            {
                (version.analysis, version.analysed_at) = (analysis, now());
                changed.insert((id.clone(), outline.digest.clone()), version.clone());
            }
        }
        self.store.write_versions(&suite_history.project, &changed).await
    }

    /// Records how the checks of a project's own files have changed. Files with a mistake say nothing of their checks.
    pub(crate) async fn note_files(&self, project: &str, by: &str) -> Result<()> {
        let workspace = self.workspace(project).await?;
        match self.off_thread(move || outlines(&workspace)).await {
            Ok((config, outlines)) => {
                self.note_main(
                    if self.is_server() { project } else { config.project.as_deref().unwrap_or_default() },
                    &outlines,
                    by,
                )
                .await
            }
            Err(_) => Ok(()),
        }
    }

    async fn note_main(&self, project: &str, outlines: &BTreeMap<TestId, Outline>, by: &str) -> Result<()> {
        let known = outlines.keys().cloned().collect();
        self.store.note_outlines(Sighting { project, line: "", outlines, known: &known, by, at: now() }).await
    }
}

fn outlines(workspace: &Workspace) -> Result<(Config, BTreeMap<TestId, Outline>)> {
    let (project, problems) = workspace.read();
    if !problems.is_empty() {
        return Err(Error::Invalid(Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n")));
    }
    let recording = |id: &TestId| Recording::read(workspace.files().get(&recording::path(id))?).ok();
    let outlines = project.tests.iter().map(|(id, test)| (id.clone(), Outline::of(test, recording(id).as_ref())));
    Ok((project.config.clone().unwrap_or_default(), outlines.collect()))
}

impl SuiteHistory {
    pub fn ids(&self) -> Vec<&TestId> {
        self.profiles.iter().map(|profile| &profile.id).collect()
    }

    pub fn profile(&self, id: &TestId) -> Option<&TestProfile> {
        self.profiles.binary_search_by(|profile| profile.id.cmp(id)).ok().map(|index| &self.profiles[index])
    }

    /// By its id or its file.
    pub fn named(&self, name: &str) -> Result<&TestId> {
        let found =
            self.profiles.iter().find(|profile| profile.id.as_str() == name || profile.outline.about.file == name);
        let help = || suggest(name, self.profiles.iter().map(|profile| profile.id.as_str()));
        found
            .map(|profile| &profile.id)
            .ok_or_else(|| Error::NotFound(format!("there is no test `{name}`: {}", help())))
    }
}
