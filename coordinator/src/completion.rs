//! What a coordinator adds to a submission: the files and secrets that it keeps, and what a provider knows of its pull request.

use crate::access::Caller;
use crate::{Coordinator, Error, Result};
use reprise_domain::affected;
use reprise_domain::change_sets::set::ChangeSetState;
use reprise_domain::quality::outline::Outline;
use reprise_domain::submission::Submission;
use reprise_language::files::project::kind_of;
use reprise_language::ids::TestId;
use reprise_language::suite::Options;
use reprise_language::test::Test;
use reprise_language::text::count;
use std::collections::BTreeMap;

const HOW_TO_STORE: &str = "run in a project's folder, or store its files with `reprise tests push --main`";

pub struct Completed {
    pub submission: Submission,
    /// If it asks for a commit status: the connection to post that on, or why there is none.
    pub status: Option<std::result::Result<String, String>>,
    /// The paths that are proposed on its branch, if that has an open change set.
    pub proposed: Option<Vec<String>>,
}

/// The files of a change, or why they are not all known.
type Changed = std::result::Result<Vec<String>, String>;

impl Coordinator {
    pub(crate) async fn complete(&self, caller: &Caller, mut submission: Submission) -> Result<Completed> {
        let project = match submission.project() {
            _ if !self.is_server() => self.project_for(caller, None).await?,
            Some(project) => project,
            None if submission.sources.is_empty() => self.only_project(caller).await?,
            None => "default".to_owned(),
        };
        caller.check_project(&project)?;
        submission.options.project = self.is_server().then(|| project.clone());
        let context = &mut submission.options.context;
        (context.proposals, context.repository) = (None, context.repository.take().filter(|_| !context.seeded));
        let status = match context.repository.is_some() {
            true => Some(self.status_target(&project, context).await?),
            false => None,
        };
        let key = context.key().to_owned();
        let set = if key.is_empty() {
            None
        } else {
            self.store.latest_set(&project, &key).await?.filter(|set| set.state == ChangeSetState::Open)
        };
        if submission.sources.is_empty() {
            submission = self.stored(&project, &key, submission).await?;
        }
        if self.is_server() {
            for (name, sealed) in self.store.secrets(&project).await? {
                if submission.variables.get(&name).is_none_or(|given| given.expose().is_empty()) {
                    submission.variables.insert(name.clone(), self.open_secret(&project, &name, sealed)?);
                }
            }
            self.store.add_lessons_to(&project, &mut submission.sources).await?;
        }
        Ok(Completed { submission, status, proposed: set.map(|set| set.proposals.into_keys().collect()) })
    }

    /// Main's files, with the branch's proposals and recordings.
    async fn stored(
        &self,
        project: &str,
        key: &str,
        Submission { variables, mut options, .. }: Submission,
    ) -> Result<Submission> {
        let (main, set) = self.main_and_set(&mut *self.store.connection().await?, project, key).await?;
        let stored = Submission::from(set.overlay(&main));
        options.context.proposals = set.standing();
        match &self.checkout {
            Some(checkout) => {
                let own = checkout.submission(stored.sources, options).map_err(Error::Invalid)?;
                Ok(Submission { recordings: stored.recordings, ..own })
            }
            None if stored
                .sources
                .keys()
                .all(|path| matches!(kind_of(path), Some(reprise_language::files::project::FileKind::Lessons(_)))) =>
            {
                Err(Error::NotFound(format!("the server keeps no tests for the project `{project}`: {HOW_TO_STORE}")))
            }
            None => Ok(Submission { variables, options, ..stored }),
        }
    }

    /// `None` unless only the affected tests are asked for.
    pub(crate) async fn changed_files(
        &self,
        options: &mut Options,
        proposed: Option<&[String]>,
    ) -> Result<Option<Changed>> {
        let changed = match options.changed.take() {
            _ if !options.affected => return Ok(None),
            Some(changed) => Ok(changed),
            None => self.files_of_request(options.project.as_deref().unwrap_or_default(), &options.context).await?,
        };
        Ok(Some(changed.map(|changed| [&changed, proposed.unwrap_or_default()].concat())))
    }

    /// Leaves only the tests that the change may affect, and says what came of that.
    pub(crate) async fn narrow(
        &self,
        project: &str,
        tests: &mut Vec<Test>,
        outlines: &BTreeMap<TestId, Outline>,
        changed: Changed,
    ) -> Result<String> {
        let ids = Vec::from_iter(outlines.keys());
        let current = self
            .store
            .versions(project, &ids)
            .await?
            .into_iter()
            .filter(|((id, digest), _)| outlines[id].digest == *digest);
        let (analyses, all) =
            (current.filter_map(|((id, _), version)| Some((id, version.analysis?))).collect(), tests.len());
        Ok(match changed.and_then(|changed| affected::pick(tests, &analyses, &changed)) {
            Ok(mut picked) => {
                tests.iter_mut().for_each(|test| test.about.picked = picked.remove(&test.id));
                tests.retain(|test| test.about.picked.is_some());
                format!("{} of {}", tests.len(), count(all, "test"))
            }
            Err(why) => format!("every test, since {why}"),
        })
    }

    async fn only_project(&self, caller: &Caller) -> Result<String> {
        let all = self.store.projects(&caller.token.scope).await?.into_iter();
        match &all.filter_map(|(name, has_tests)| has_tests.then_some(name)).collect::<Vec<_>>()[..] {
            [] => Err(Error::NotFound(format!("no test is here, and the server keeps none: {HOW_TO_STORE}"))),
            [only] => Ok(only.clone()),
            all => {
                Err(Error::Invalid(format!("no test is here, so name a project with --project: {}", all.join(", "))))
            }
        }
    }
}
