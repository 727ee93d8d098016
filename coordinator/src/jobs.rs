//! Splits a run into encrypted inputs, and assembles each job from them. No coordinator keeps a test's steps or a
//! secret in memory, so any coordinator can serve any attempt.

use crate::db::{Database, all, execute, insert, list, values};
use crate::error::{Error, Result};
use crate::quality::defect_for;
use crate::results::Results;
use crate::vault::Vault;
use reprise_domain::job::{Handoff, Job, JobSettings};
use reprise_domain::quality::sensitivity::original;
use reprise_domain::recording::Recording;
use reprise_domain::scheduling::OpenRun;
use reprise_domain::submission::Submission;
use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::settings::model::Usage;
use reprise_language::suite::Suite;
use reprise_language::test::Test;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

const SETTINGS: &str = "settings";

pub struct Jobs {
    pub db: Database,
    pub vault: Arc<Vault>,
    pub results: Arc<Results>,
}

/// An attempt that a node has been given, and what the schedule knew of it.
pub struct Grant {
    pub attempt: AttemptId,
    /// The total size of the files that the test's steps upload or run.
    pub bytes: usize,
    test: TestId,
    upstream: Vec<TestId>,
    login: Option<TestId>,
    is_rerun: bool,
    is_strong: bool,
    spent: Usage,
    traceparent: String,
}

/// One encrypted part of an open run.
pub struct SealedInput {
    run: RunId,
    name: String,
    pub content: Vec<u8>,
}

impl Grant {
    pub fn new(attempt: AttemptId, run: &OpenRun, index: usize) -> Self {
        let test = &run.plan.tests[index];
        let id = |&index: &usize| run.plan.tests[index].id.clone();
        Self {
            attempt,
            bytes: test.bytes,
            test: test.id.clone(),
            upstream: test.upstream.iter().map(id).collect(),
            login: test.login.as_ref().map(id),
            is_rerun: run.rerun(index).is_some(),
            is_strong: run.rerun(index).is_some_and(|rerun| rerun.strong),
            spent: run.spent,
            traceparent: run.plan.traceparent.clone(),
        }
    }
}

impl Jobs {
    /// Splits a run into encrypted inputs. The first of them is the settings, which hold the run's secrets.
    pub fn take_apart(
        &self,
        run: &RunId,
        suite: &Suite,
        submission: Submission,
        recordings: &BTreeMap<TestId, Recording>,
    ) -> Result<Vec<SealedInput>> {
        let settings = JobSettings::new(suite, submission.options.all_pictures);
        let mut inputs = vec![self.seal_json(run, SETTINGS.to_owned(), &settings)?];
        let mut assets = submission.assets;
        for test in &suite.tests {
            inputs.push(self.seal_json(run, format!("test/{}", test.id), test)?);
            if let Some(recording) = recordings.get(&original(&test.id).unwrap_or_else(|| test.id.clone())) {
                inputs.push(self.seal_recording(run, &test.id, recording)?);
            }
            for (path, bytes) in test.assets().filter_map(|path| assets.remove_entry(path)) {
                inputs.push(self.seal(run, format!("asset/{path}"), bytes));
            }
        }
        Ok(inputs)
    }

    pub fn seal_recording(&self, run: &RunId, test: &TestId, recording: &Recording) -> Result<SealedInput> {
        self.seal_json(run, format!("recording/{test}"), recording)
    }

    pub fn seal_handoff(&self, run: &RunId, test: &TestId, handoff: &Handoff) -> Result<SealedInput> {
        self.seal_json(run, format!("carry/{test}"), handoff)
    }

    /// Assembles a granted attempt's job from its run's encrypted inputs.
    pub async fn put_together(&self, grant: Grant) -> Result<Job> {
        let run = grant.attempt.run();
        let of_test = format!("test/{}", grant.test);
        let of_recording = format!("recording/{}", grant.test);
        let of_handoff = |test: &TestId| format!("carry/{test}");
        let mut names = vec![SETTINGS.to_owned(), of_test.clone(), of_recording.clone()];
        names.extend(grant.upstream.iter().map(of_handoff));
        let inputs = self.open(&run, &names).await?;

        let settings: JobSettings = inputs.need(SETTINGS)?;
        let test: Test = inputs.need(&of_test)?;
        let strong = settings.strong.clone();
        let mut job = Job { spent: grant.spent, traceparent: grant.traceparent, ..settings.job(grant.attempt, test) };
        job.is_rerun = grant.is_rerun;
        job.recording = inputs.get(&of_recording)?;
        for upstream in &grant.upstream {
            let left = inputs.get(&of_handoff(upstream))?.unwrap_or_default();
            job.inherited.inherit(left, grant.login.as_ref() == Some(upstream));
        }
        let of_assets: Vec<String> = job.test.assets().map(|path| format!("asset/{path}")).collect();
        let assets = self.open(&run, &of_assets).await?.0.into_iter();
        job.assets =
            assets.filter_map(|(name, bytes)| Some((name.strip_prefix("asset/")?.to_owned(), bytes))).collect();
        job.defect = defect_for(&self.results, &run, &job.test).await?;
        if job.defect.is_some() {
            // A test with a seeded defect gets no model, which could find a way round the defect and costs money.
            job.model = None;
        } else if grant.is_strong {
            job.model = strong;
        }
        Ok(job)
    }

    pub async fn settings(&self, run: &RunId) -> Result<JobSettings> {
        self.open(run, &[SETTINGS.to_owned()]).await?.need(SETTINGS)
    }

    /// Stores inputs in a transaction of their own, ahead of their run.
    pub async fn store_ahead(&self, inputs: Vec<SealedInput>) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        write_inputs(&mut transaction, inputs).await?;
        Ok(transaction.commit().await?)
    }

    fn seal_json(&self, run: &RunId, name: String, value: &impl Serialize) -> Result<SealedInput> {
        Ok(self.seal(run, name, serde_json::to_vec(value)?))
    }

    fn seal(&self, run: &RunId, name: String, bytes: Vec<u8>) -> SealedInput {
        SealedInput { content: self.vault.seal(&format!("{run}/{name}"), bytes), run: run.clone(), name }
    }

    async fn open(&self, run: &RunId, names: &[String]) -> Result<OpenedInputs> {
        let mut opened = HashMap::new();
        if !names.is_empty() {
            let mut values = values![run];
            let sql =
                format!("SELECT name, content FROM inputs WHERE run_id = $1 AND name IN {}", list(&mut values, names));
            for (name, sealed) in all::<(String, Vec<u8>)>(&self.db.pool, &sql, values).await? {
                let bytes = self.vault.open(&format!("{run}/{name}"), sealed)?;
                opened.insert(name, bytes);
            }
        }
        Ok(OpenedInputs(opened))
    }
}

/// Some of a run's inputs, decrypted.
struct OpenedInputs(HashMap<String, Vec<u8>>);

impl OpenedInputs {
    fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        // The parser's error is dropped, because its message could quote a secret.
        let unreadable = |_| Error::Unreadable("a run that another version of Reprise has begun".to_owned());
        self.0.get(name).map(|json| serde_json::from_slice(json).map_err(unreadable)).transpose()
    }

    fn need<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| Error::Unreadable(format!("a run that lacks its `{name}`")))
    }
}

pub async fn write_inputs(connection: &mut AnyConnection, inputs: Vec<SealedInput>) -> Result<()> {
    let rows = inputs.into_iter().map(|input| values![&input.run, input.name, input.content]).collect();
    insert(connection, "inputs", rows, "ON CONFLICT (run_id, name) DO UPDATE SET content = excluded.content").await
}

pub async fn remove_inputs(connection: &mut AnyConnection, run: &RunId) -> Result<()> {
    execute(connection, "DELETE FROM inputs WHERE run_id = $1", values![run]).await.map(drop)
}
