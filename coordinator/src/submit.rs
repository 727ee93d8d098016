//! From a client's files to an open run.

use crate::access::Caller;
use crate::completion::Completed;
use crate::store::write::NewRun;
use crate::store::{inputs, outbox};
use crate::{Coordinator, Error, Result, jobs, now, random_name};
use reprise_domain::change_sets::files;
use reprise_domain::quality::outline::Outline;
use reprise_domain::recording::Recording;
use reprise_domain::results::Run;
use reprise_domain::scheduling::{JournalChange, PlannedTest, Pool, RunPlan};
use reprise_domain::submission::Submission;
use reprise_language::ids::{RunId, TestId};
use reprise_language::suite::{self, Context, Options, Selection, Suite};
use std::collections::BTreeMap;

/// A server's limits. `docs/api.md` lists them for users.
const TESTS_IN_A_RUN: usize = 20_000;
const OPEN_TESTS: usize = 500_000;
const NAME_BYTES: usize = 255;
const PATH_BYTES: usize = 1024;

/// Inputs larger than this are written ahead of their run, so that they do not hold the journal's lock for long.
const BYTES_IN_A_TURN: usize = 2 << 20;

pub struct Request {
    pub submission: Submission,
    pub key: Option<String>,
    pub digest: String,
    pub traceparent: String,
}

struct Prepared {
    suite: Suite,
    submission: Submission,
    recordings: BTreeMap<TestId, Recording>,
    warnings: Vec<String>,
    outlines: BTreeMap<TestId, Outline>,
}

impl Coordinator {
    pub(crate) async fn submit(
        &self,
        caller: &Caller,
        Request { submission, key, digest, traceparent }: Request,
    ) -> Result<RunId> {
        let (started_at, is_stored) = (now(), submission.sources.is_empty());
        let Completed { mut submission, status, proposed } = self.complete(caller, submission).await?;
        let changed = self.changed_files(&mut submission.options, proposed.as_deref()).await?;
        let Prepared { mut suite, submission, recordings, mut warnings, outlines } =
            self.off_thread(|| prepare(submission)).await?;
        let mut head = Run {
            id: format!("{}-{}", id_prefix(started_at), random_name(6)).into(),
            project: suite.project.clone().unwrap_or_default(),
            environment: suite.environment.name.clone(),
            base_url: suite.environment.key(),
            browser: suite.environment.browser.name.as_str().to_owned(),
            context: Context {
                purpose: suite.purpose.clone(),
                plan: submission.options.selection.plan.clone(),
                gated: suite.review.gate_regressions,
                stored: is_stored,
                slice: status.as_ref().map(|_| slice(&suite, &submission.options, is_stored)),
                shard: submission.options.selection.shard.map(|shard| format!("{}/{}", shard.index, shard.count)),
                affected: None,
                ..submission.options.context.clone()
            },
            trace_id: reprise_proto::trace::id(&traceparent),
            started_at,
            ..Run::default()
        };
        if self.is_server() {
            check_limits(&head, &suite, key.as_deref())?;
            if let Some(config) = submission.config().filter(|_| !is_stored) {
                self.store.note_config(&head.project, config).await?;
            }
        }
        self.note_submitted(&head, &caller.token.name, &outlines, &suite.known).await?;

        if let Some(changed) = changed {
            head.context.affected = Some(self.narrow(&head.project, &mut suite.tests, &outlines, changed).await?);
        }
        if head.context.seeded {
            suite.tests = self.with_baselines(&head, suite.tests).await?;
        }
        let ids: Vec<&TestId> = suite.tests.iter().map(|test| &test.id).collect();
        let durations = self.store.durations(&head.project, &ids).await?;
        let plan = RunPlan {
            project: head.project.clone(),
            base_url: head.base_url.clone(),
            pool: Pool {
                browser: suite.environment.browser.name,
                labels: suite.environment.labels.iter().filter(|_| self.is_server()).cloned().collect(),
            },
            owner: self.owner_id(),
            reruns: !submission.options.no_reruns && !head.context.seeded,
            is_seeded: head.context.seeded,
            deadline_ms: suite.review.deadline.as_millis() as i64,
            tests: PlannedTest::all(
                &suite.tests,
                |test| durations.get(&test.id).copied(),
                |path| submission.assets.get(path).map_or(0, Vec::len),
            ),
            traceparent,
            is_stored,
            branch_key: head.context.key().to_owned(),
        };
        let (id, this) = (head.id.clone(), self.clone());
        let (run, mut inputs) = self
            .off_thread(move || {
                // A folder's uploads are not among the files that its proposals are compared with.
                let uploads = submission
                    .assets
                    .iter()
                    .filter(|_| this.is_server())
                    .map(|(path, content)| (path, content.as_slice()));
                let all = submission.sources.iter().map(|(path, text)| (path, text.as_bytes())).chain(uploads);
                let versions = proposed
                    .map(|_| all.map(|(path, content)| (path.clone(), files::version(path, content))).collect());
                let inputs = jobs::take_apart(&this.vault, &head.id, &suite, submission, &recordings)?;
                Ok((NewRun::new(head, &suite.tests, &outlines, versions.as_ref(), key, digest)?, inputs))
            })
            .await?;
        // The first holds the secrets, which must never be stored without their run.
        if inputs.iter().map(|(_, sealed)| sealed.len()).sum::<usize>() > BYTES_IN_A_TURN {
            self.store.add_inputs(&id, inputs.split_off(1)).await?;
        }
        self.ask(move |turn| {
            Box::pin(async move {
                let open: usize = turn.board().runs().values().map(|run| run.plan.tests.len()).sum();
                let instead = match run.twin(&mut turn.transaction).await? {
                    Some((twin, digest)) if digest == run.digest => Some(Ok(twin.into())),
                    Some((twin, _)) => {
                        Some(Err(Error::Exists(format!("run `{twin}` has that key, and other files or options"))))
                    }
                    None => (plan.owner.is_none() && open + plan.tests.len() > OPEN_TESTS).then(|| {
                        Err(Error::Full(format!("the server is at its limit of {OPEN_TESTS} tests in open runs")))
                    }),
                };
                if let Some(answer) = instead {
                    inputs::remove(&mut turn.transaction, &id).await?;
                    return answer;
                }
                inputs::add(&mut turn.transaction, &id, inputs).await?;
                if let Some(target) = &status {
                    outbox::add_status(&mut turn.transaction, &run.head, target).await?;
                    warnings.extend(target.clone().err());
                }
                run.add(&mut turn.transaction, plan.owner.as_deref()).await?;
                if plan.owner.is_none() && !turn.has_runner_for(&plan) {
                    warnings.push(format!("no runner with {} is connected; the run waits for one", plan.pool));
                }
                turn.record(&id, JournalChange::Opened(Box::new(plan)));
                warnings.into_iter().for_each(|warning| turn.record(&id, JournalChange::Warning(warning)));
                Ok(id)
            })
        })
        .await
    }
}

/// The same for runs that were asked the same but for their shards.
fn slice(suite: &Suite, options: &Options, is_stored: bool) -> String {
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

fn prepare(submission: Submission) -> Result<Prepared> {
    let invalid = |refusal: suite::Refusal| Error::Invalid(refusal.to_string());
    let suite = suite::prepare(&submission.sources, &submission.options, &submission).map_err(invalid)?;
    let (recordings, warnings) = submission.read_recordings().map_err(invalid)?;
    let outlines =
        suite.tests.iter().map(|test| (test.id.clone(), Outline::of(test, recordings.get(&test.id)))).collect();
    Ok(Prepared { suite, submission, recordings, warnings, outlines })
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

pub fn check_name(what: &str, name: &str) -> Result<()> {
    check_text(what, name, NAME_BYTES)
}

pub fn check_path(path: &str) -> Result<()> {
    check_text("path of a file", path, PATH_BYTES)
}

fn check_text(what: &str, text: &str, limit: usize) -> Result<()> {
    match text.is_empty() || text.len() > limit || text.contains(char::is_control) {
        true => Err(Error::Invalid(format!("the {what} must be one line of 1 to {limit} bytes"))),
        false => Ok(()),
    }
}

pub fn secret_place(project: &str, name: &str) -> String {
    format!("{project}\n{name}")
}

/// Runs' ids sort by their starts.
pub fn id_prefix(at: i64) -> String {
    jiff::Timestamp::from_millisecond(at).unwrap_or_default().strftime("%Y%m%d-%H%M%S").to_string()
}
