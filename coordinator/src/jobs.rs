//! A run taken apart into encrypted inputs, and each job put together from them. No coordinator keeps a test's steps or
//! a secret in memory, so any of them can serve any attempt.

use crate::vault::Vault;
use crate::{Coordinator, Error, Result};
use reprise_domain::job::{Handoff, Job};
use reprise_domain::quality::sensitivity::original;
use reprise_domain::recording::Recording;
use reprise_domain::scheduling::OpenRun;
use reprise_domain::submission::Submission;
use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::settings::model::{Model, Usage};
use reprise_language::suite::{Environment, Suite};
use reprise_language::test::Test;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const SETTINGS: &str = "settings";

/// What all of a run's jobs share.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    environment: Environment,
    model: Option<Model>,
    pub strong: Option<Model>,
    all_pictures: bool,
    /// The tests that sign a role in.
    logins: BTreeSet<TestId>,
}

/// An attempt that a node has been given, and what the board knew of it.
pub struct Grant {
    pub attempt: AttemptId,
    pub bytes: usize,
    test: TestId,
    upstream: Vec<TestId>,
    login: Option<TestId>,
    is_strong: bool,
    spent: Usage,
    traceparent: String,
}

/// A name and what is sealed under it.
type Input = (String, Vec<u8>);

impl Grant {
    pub fn new(attempt: AttemptId, run: &OpenRun, index: usize) -> Self {
        let (test, id) = (&run.plan.tests[index], |&index: &usize| run.plan.tests[index].id.clone());
        Self {
            attempt,
            bytes: test.bytes,
            test: test.id.clone(),
            upstream: test.upstream.iter().map(id).collect(),
            login: test.login.as_ref().map(id),
            is_strong: run.rerun(index).is_some_and(|rerun| rerun.strong),
            spent: run.spent,
            traceparent: run.plan.traceparent.clone(),
        }
    }
}

pub fn take_apart(
    vault: &Vault,
    run: &RunId,
    suite: &Suite,
    submission: Submission,
    recordings: &BTreeMap<TestId, Recording>,
) -> Result<Vec<Input>> {
    let settings = Settings {
        environment: suite.environment.clone(),
        model: suite.model.clone(),
        strong: suite.strong.clone(),
        all_pictures: submission.options.all_pictures,
        logins: suite.tests.iter().filter_map(|test| test.login.clone()).collect(),
    };
    let (mut inputs, mut assets) = (vec![seal(vault, run, SETTINGS.to_owned(), &settings)?], submission.assets);
    for test in &suite.tests {
        inputs.push(seal(vault, run, format!("test/{}", test.id), test)?);
        inputs.extend(
            recordings
                .get(&original(&test.id).unwrap_or_else(|| test.id.clone()))
                .map(|known| recording(vault, run, &test.id, known))
                .transpose()?,
        );
        for (path, bytes) in test.assets().filter_map(|path| assets.remove_entry(path)) {
            let name = format!("asset/{path}");
            inputs.push((name.clone(), vault.seal(&format!("{run}/{name}"), bytes)));
        }
    }
    Ok(inputs)
}

pub fn recording(vault: &Vault, run: &RunId, test: &TestId, recording: &Recording) -> Result<Input> {
    seal(vault, run, format!("recording/{test}"), recording)
}

pub fn carry(vault: &Vault, run: &RunId, test: &TestId, carry: &Handoff) -> Result<Input> {
    seal(vault, run, format!("carry/{test}"), carry)
}

fn seal(vault: &Vault, run: &RunId, name: String, value: &impl Serialize) -> Result<Input> {
    let sealed = vault.seal(&format!("{run}/{name}"), serde_json::to_vec(value)?);
    Ok((name, sealed))
}

/// Some of a run's inputs, decrypted.
struct Opened(HashMap<String, Vec<u8>>);

impl Opened {
    fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        // The parser's own message could quote a secret.
        let unreadable = |_| Error::Unreadable("a run that another version of Reprise has begun".to_owned());
        self.0.get(name).map(|json| serde_json::from_slice(json).map_err(unreadable)).transpose()
    }

    fn need<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| Error::Unreadable(format!("a run that lacks its `{name}`")))
    }
}

impl Coordinator {
    pub(crate) async fn job(&self, grant: Grant) -> Result<Job> {
        let (run, of_test, of_recording) =
            (grant.attempt.run(), format!("test/{}", grant.test), format!("recording/{}", grant.test));
        let of_carry = |test: &TestId| format!("carry/{test}");
        let mut names = vec![SETTINGS.to_owned(), of_test.clone(), of_recording.clone()];
        names.extend(grant.upstream.iter().map(of_carry));
        let inputs = self.open_inputs(&run, &names).await?;
        let (settings, test): (Settings, Test) = (inputs.need(SETTINGS)?, inputs.need(&of_test)?);
        let mut inherited = Handoff::default();
        for upstream in &grant.upstream {
            let Handoff { remembered, session } = inputs.get(&of_carry(upstream))?.unwrap_or_default();
            inherited.remembered.extend(remembered);
            inherited.session = inherited.session.or(session.filter(|_| grant.login.as_ref() == Some(upstream)));
        }
        let defect = self.defect_for(&run, &test).await?;
        let assets: Vec<String> = test.assets().map(|path| format!("asset/{path}")).collect();
        let assets = self.open_inputs(&run, &assets).await?.0.into_iter();
        Ok(Job {
            assets: assets.filter_map(|(name, bytes)| Some((name.strip_prefix("asset/")?.to_owned(), bytes))).collect(),
            // A model could find a way round the defect, and is paid for.
            model: if grant.is_strong { settings.strong } else { settings.model }.filter(|_| defect.is_none()),
            defect,
            keeps_session: settings.logins.contains(&test.id),
            recording: inputs.get(&of_recording)?,
            environment: settings.environment,
            all_pictures: settings.all_pictures,
            attempt: grant.attempt,
            spent: grant.spent,
            traceparent: grant.traceparent,
            inherited,
            test,
            run,
        })
    }

    pub(crate) async fn settings(&self, run: &RunId) -> Result<Settings> {
        self.open_inputs(run, &[SETTINGS.to_owned()]).await?.need(SETTINGS)
    }

    async fn open_inputs(&self, run: &RunId, names: &[String]) -> Result<Opened> {
        let sealed = if names.is_empty() { HashMap::new() } else { self.store.inputs(run, names).await? };
        let open = |(name, sealed): Input| self.vault.open(&format!("{run}/{name}"), sealed).map(|bytes| (name, bytes));
        Ok(Opened(sealed.into_iter().map(open).collect::<Result<_>>()?))
    }
}
