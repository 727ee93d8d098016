//! Turns the files that a client submits into an open run.

use crate::auth::Caller;
use crate::change_sets::ChangeSets;
use crate::check_log::Outlines;
use crate::clock::now;
use crate::error::{Error, Result};
use crate::integrations::PullRequests;
use crate::jobs::Jobs;
use crate::names::{check_name, check_path, random_name, run_id_prefix};
use crate::outbox::StatusTarget;
use crate::projects::{Projects, Secrets};
use crate::quality::RunNotes;
use crate::results::TestHistory;
use crate::scheduler::{NewRun, Opening, Scheduler};
use crate::workers::Workers;
use reprise_domain::affected::{self, Undecidable};
use reprise_domain::change_sets::files::{self, Versions};
use reprise_domain::change_sets::set::ChangeSetState;
use reprise_domain::quality::outline::Outline;
use reprise_domain::recording::Recording;
use reprise_domain::results::Run;
use reprise_domain::scheduling::{PlannedTest, Pool, RunPlan};
use reprise_domain::submission::Submission;
use reprise_language::files::config;
use reprise_language::ids::{RunId, TestId};
use reprise_language::suite::{self, Context, Selection, Suite, SuiteOptions};
use reprise_language::text::count;
use reprise_proto::trace;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most tests that a server accepts in one run. `docs/api.md` lists the limits for users.
const TESTS_IN_A_RUN: usize = 20_000;
/// Inputs larger than this are written ahead of their run, so that they do not hold the journal's lock for long.
const BYTES_UNDER_THE_LOCK: usize = 2 << 20;

pub struct Runs {
    pub scheduler: Arc<Scheduler>,
    pub projects: Arc<Projects>,
    pub secrets: Arc<Secrets>,
    pub change_sets: Arc<ChangeSets>,
    pub pull_requests: Arc<PullRequests>,
    pub notes: Arc<RunNotes>,
    pub history: Arc<TestHistory>,
    pub jobs: Arc<Jobs>,
    pub workers: Workers,
}

pub struct SubmitRequest {
    pub submission: Submission,
    pub key: Option<IdempotencyKey>,
    pub traceparent: String,
}

/// A client's key for a request. A request that repeats a key gets the first request's run, if the two have the same
/// digest.
pub struct IdempotencyKey {
    pub key: String,
    pub digest: String,
}

/// A submission that has been read and checked.
struct Prepared {
    suite: Suite,
    submission: Submission,
    recordings: BTreeMap<TestId, Recording>,
    warnings: Vec<String>,
    outlines: Outlines,
}

impl Runs {
    /// Starts a run of tests that the coordinator keeps, as opposed to tests that a client sends.
    pub async fn start(
        &self,
        caller: &Caller,
        project: &str,
        mut options: SuiteOptions,
        key: Option<IdempotencyKey>,
    ) -> Result<RunId> {
        options.context.triggered_by.get_or_insert_with(|| caller.token.name.clone());
        options.project = Some(project.to_owned());
        let traceparent = trace::of(&tracing::info_span!(parent: None, "submit")).unwrap_or_else(trace::invented);
        let submission = Submission { options, ..Submission::default() };
        self.submit(caller, SubmitRequest { submission, key, traceparent }).await
    }

    pub async fn submit(
        &self,
        caller: &Caller,
        SubmitRequest { mut submission, key, traceparent }: SubmitRequest,
    ) -> Result<RunId> {
        let started_at = now();
        let is_stored = submission.sources.is_empty();
        let project = self.projects.store.claim(caller, &mut submission).await?;
        let status = self.status_target(&project, &mut submission.options.context).await?;
        if let Some(text) = submission.config().filter(|_| self.scheduler.host().is_server()) {
            let config = config::read("reprise.yaml", text, &mut Vec::new()).unwrap_or_default();
            self.secrets.bind_new(caller, &project, &config).await?;
        }
        let proposed = self.add_stored_files(&project, &mut submission).await?;
        let changed = self.changed_files(&project, &mut submission.options, proposed.as_deref()).await?;
        let Prepared { mut suite, submission, recordings, warnings, outlines } =
            self.workers.run(|| prepare(submission)).await?;

        let mut head = head_of(&suite, &submission.options, is_stored, started_at);
        head.context.slice = status.as_ref().map(|_| slice(&suite, &submission.options, is_stored));
        head.trace_id = trace::id(&traceparent);
        if self.scheduler.host().is_server() {
            check_limits(&head, &suite, key.as_ref().map(|key| key.key.as_str()))?;
        }
        if let Some(config) = submission.config().filter(|_| !is_stored) {
            self.projects.store.note_config(&head.project, config).await?;
        }
        self.notes.note_submitted(&head, &caller.token.name, &outlines, &suite.known).await?;
        if let Some(changed) = changed {
            head.context.affected = Some(self.narrow(&head.project, &mut suite, &outlines, changed).await?);
        }
        if head.context.seeded {
            suite.tests = self.notes.with_baselines(&head, suite.tests).await?;
        }

        let plan = self.plan(&head, &suite, &submission, traceparent).await?;
        let jobs = self.jobs.clone();
        let keeps_uploads = !self.projects.store.is_folder();
        let take_apart = move || {
            let versions = proposed.map(|_| versions_of(&submission, keeps_uploads));
            let inputs = jobs.take_apart(&head.id, &suite, submission, &recordings)?;
            let (key, digest) = key.map(|key| (key.key, key.digest)).unzip();
            Ok((
                NewRun::new(head, &suite.tests, &outlines, versions.as_ref(), key, digest.unwrap_or_default())?,
                inputs,
            ))
        };
        let (run, mut inputs) = self.workers.run(take_apart).await?;
        if inputs.iter().map(|input| input.content.len()).sum::<usize>() > BYTES_UNDER_THE_LOCK {
            // The first input is held back because it has the secrets, which must never be stored without their run.
            self.jobs.store_ahead(inputs.split_off(1)).await?;
        }
        self.scheduler.open_run(Opening { run, plan, inputs, status, warnings }).await
    }

    /// Returns why a run of main's tests with these options could not start now, if it could not.
    pub async fn obstacle(&self, project: &str, options: SuiteOptions) -> Result<Option<String>> {
        let mut submission = Submission { options, ..Submission::default() };
        let prepared = async {
            self.add_stored_files(project, &mut submission).await?;
            self.workers.run(|| prepare(submission)).await
        };
        match prepared.await {
            Err(Error::Invalid(why) | Error::NotFound(why)) => Ok(Some(why)),
            prepared => prepared.map(|_| None),
        }
    }

    /// Returns where the run's commit status goes, or `None` if it asks for no status. A sensitivity run gets none,
    /// since its failures are intended.
    async fn status_target(&self, project: &str, context: &mut Context) -> Result<Option<StatusTarget>> {
        context.repository = context.repository.take().filter(|_| !context.seeded);
        match context.repository {
            Some(_) => self.pull_requests.status_target(project, context).await.map(Some),
            None => Ok(None),
        }
    }

    /// Fills a submission that has no files with those of its branch, and adds the stored secrets and lessons to any
    /// submission. Returns the paths that are proposed on the branch, if it has an open change set.
    async fn add_stored_files(&self, project: &str, submission: &mut Submission) -> Result<Option<Vec<String>>> {
        let key = submission.options.context.key().to_owned();
        submission.options.context.proposals = None;
        let set = if submission.sources.is_empty() {
            let (main, set) = self.change_sets.read(project, &key).await?;
            let Submission { mut options, variables, .. } = std::mem::take(submission);
            options.context.proposals = set.standing();
            *submission = self.projects.store.submission(project, set.overlay(&main), options)?;
            submission.variables.extend(variables);
            Some(set).filter(|set| !set.id.is_empty())
        } else if key.is_empty() {
            None
        } else {
            self.change_sets.latest(project, &key).await?.filter(|set| set.state == ChangeSetState::Open)
        };
        self.projects.store.add_kept(project, submission).await?;
        Ok(set.map(|set| set.proposals.into_keys().collect()))
    }

    /// Returns the files that have changed, or `None` unless the run asks for only the affected tests.
    async fn changed_files(
        &self,
        project: &str,
        options: &mut SuiteOptions,
        proposed: Option<&[String]>,
    ) -> Result<Option<ChangedFiles>> {
        let changed = match options.changed.take() {
            _ if !options.affected => return Ok(None),
            Some(changed) => Ok(changed),
            None => self.pull_requests.changed_files(project, &options.context).await?,
        };
        Ok(Some(changed.map(|changed| [&changed, proposed.unwrap_or_default()].concat())))
    }

    /// Keeps only the tests that the change may affect, and returns a summary such as "3 of 40 tests".
    async fn narrow(
        &self,
        project: &str,
        suite: &mut Suite,
        outlines: &Outlines,
        changed: ChangedFiles,
    ) -> Result<String> {
        let analyses = self.notes.current_analyses(project, outlines).await?;
        let all = suite.tests.len();
        Ok(match changed.and_then(|changed| affected::pick(&suite.tests, &analyses, &changed)) {
            Ok(mut picked) => {
                suite.tests.iter_mut().for_each(|test| test.about.picked = picked.remove(&test.id));
                suite.tests.retain(|test| test.about.picked.is_some());
                format!("{} of {}", suite.tests.len(), count(all, "test"))
            }
            Err(why) => format!("every test, since {why}"),
        })
    }

    async fn plan(&self, head: &Run, suite: &Suite, submission: &Submission, traceparent: String) -> Result<RunPlan> {
        let host = self.scheduler.host();
        let ids: Vec<&TestId> = suite.tests.iter().map(|test| &test.id).collect();
        let durations = self.history.durations(&head.project, &ids).await?;
        // Labels choose among a server's runners. They are ignored in a local run, which has only its own runner.
        let labels = suite.environment.labels.iter().filter(|_| host.is_server()).cloned().collect();
        Ok(RunPlan {
            project: head.project.clone(),
            base_url: head.base_url.clone(),
            pool: Pool { browser: head.browser, labels },
            owner: host.owner_id(),
            reruns: !submission.options.no_reruns && !head.context.seeded,
            is_seeded: head.context.seeded,
            deadline_ms: suite.review.deadline.as_millis() as i64,
            tests: PlannedTest::all(
                &suite.tests,
                |test| durations.get(&test.id).copied(),
                |path| submission.assets.get(path).map_or(0, Vec::len),
            ),
            traceparent,
            is_stored: head.context.stored,
            branch_key: head.context.key().to_owned(),
        })
    }
}

/// The files of a change, or why they are not all known.
type ChangedFiles = std::result::Result<Vec<String>, Undecidable>;

fn prepare(submission: Submission) -> Result<Prepared> {
    let suite = suite::prepare(&submission.sources, &submission.options, &submission)?;
    let (recordings, warnings) = submission.read_recordings()?;
    let outlines =
        suite.tests.iter().map(|test| (test.id.clone(), Outline::of(test, recordings.get(&test.id)))).collect();
    Ok(Prepared { suite, submission, recordings, warnings, outlines })
}

fn head_of(suite: &Suite, options: &SuiteOptions, is_stored: bool, started_at: i64) -> Run {
    Run {
        id: format!("{}-{}", run_id_prefix(started_at), random_name(6)).into(),
        project: suite.project.clone().unwrap_or_default(),
        environment: suite.environment.name.clone(),
        base_url: suite.environment.key(),
        browser: suite.environment.browser.name,
        context: Context {
            purpose: suite.purpose.clone(),
            plan: options.selection.plan.clone(),
            gated: suite.review.gate_regressions || options.context.gated,
            stored: is_stored,
            shard: options.selection.shard.map(|shard| format!("{}/{}", shard.index, shard.count)),
            affected: None,
            ..options.context.clone()
        },
        started_at,
        ..Run::default()
    }
}

/// Returns the version of each submitted file. A local project leaves out its uploads, because they are not among the
/// files that its proposals are compared with.
fn versions_of(submission: &Submission, with_uploads: bool) -> Versions {
    let sources = submission.sources.iter().map(|(path, text)| (path, text.as_bytes()));
    let uploads = submission.assets.iter().filter(|_| with_uploads).map(|(path, content)| (path, content.as_slice()));
    sources.chain(uploads).map(|(path, content)| (path.clone(), files::version(path, content))).collect()
}

/// Returns a digest of what a run was asked to do. All the shards of one request have the same digest.
fn slice(suite: &Suite, options: &SuiteOptions, is_stored: bool) -> String {
    let Selection { paths, plan, tags, exclude_tags, .. } = &options.selection;
    let deployment = options.context.deployment.clone().unwrap_or_else(|| suite.environment.key());
    let asked = serde_json::json!([
        deployment,
        is_stored,
        suite.environment.name,
        suite.environment.browser.name,
        paths,
        plan,
        tags,
        exclude_tags,
        options.affected,
        options.selection.shard.map(|shard| shard.count)
    ]);
    crate::vault::hash(asked.to_string().as_bytes())[..16].to_owned()
}

fn check_limits(head: &Run, suite: &Suite, key: Option<&str>) -> Result<()> {
    if suite.tests.len() > TESTS_IN_A_RUN {
        return Err(Error::Invalid(format!("a run has at most {TESTS_IN_A_RUN} tests: split it with --shard")));
    }
    let Context { commit, branch, .. } = &head.context;
    let names =
        [("project", Some(&*head.project)), ("environment", Some(&*head.environment)), ("idempotency key", key)];
    let names = names.into_iter().chain([("commit", commit.as_deref()), ("branch", branch.as_deref())]);
    names.filter_map(|(what, name)| Some((what, name?))).try_for_each(|(what, name)| check_name(what, name))?;
    suite.tests.iter().flat_map(|test| test.assets().chain([test.id.as_str()])).try_for_each(check_path)
}
