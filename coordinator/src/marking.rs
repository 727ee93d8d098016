//! Marks and repairs, from a run's stored results to the project's files.

use crate::access::Caller;
use crate::changes::Branch;
use crate::store::{Transaction, marks};
use crate::{Coordinator, Error, Result, now, random_name};
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::corrections::example::{self, Example};
use reprise_domain::corrections::{Mark, MarkedStep, Receipt, Repair};
use reprise_domain::results::{Attempt, Evidence, Run, RunState, StepResult, TestResult};
use reprise_domain::workspace::Workspace;
use reprise_language::ids::{RunId, TestId};
use reprise_language::lessons::Lesson;
use reprise_language::problem::suggest;
use serde::Serialize;

const REPAIRS: &str = "repairs";

#[derive(Serialize)]
pub struct Learned {
    pub test: TestId,
    #[serde(flatten)]
    pub lesson: Lesson,
    pub effect: String,
    /// How many runs have passed by it, and how many marks have confirmed it.
    pub passes: i64,
    pub confirmations: i64,
    pub superseded_by: Option<String>,
}

impl Coordinator {
    /// With no test named, the run must have only one.
    pub(crate) async fn mark(
        &self,
        caller: &Caller,
        run: &RunId,
        (test, number): (&str, u32),
        mark: Mark,
        is_preview: bool,
        proposes: bool,
    ) -> Result<Receipt> {
        let (run, test) = self.test_of(caller, run, test).await?;
        if run.state == RunState::Running {
            return Err(Error::Invalid("the run has not been reviewed yet, so it cannot be marked".to_owned()));
        }
        refuse_seeded(&run)?;
        let (attempt, step) = mark.find(&test, number).map_err(Error::Invalid)?;
        let is_standing = |(earlier, is_replaced): &(Receipt, bool)| {
            !is_replaced && earlier.test == test.id && earlier.step == number
        };
        let earlier = self.store.marks(&run.id).await?.into_iter().find(is_standing).map(|(earlier, _)| earlier);
        if let Some(earlier) = earlier.as_ref().filter(|earlier| mark.repeats(&earlier.mark)) {
            return Ok(earlier.clone());
        }
        let (branch, mut workspace) = self.place_for_fixes(caller, &run, &test, proposes).await?;
        let mut receipt = mark
            .apply(&self.subject(caller, &run, &test, (attempt, step), branch.is_some()), &mut workspace)
            .map_err(Error::Invalid)?;
        receipt.summary += &waits(branch.as_ref(), &workspace);
        let receipt = Receipt { replaces: earlier.map(|earlier| earlier.id), at: now(), ..receipt };
        if is_preview {
            return Ok(receipt);
        }
        let (receipt, example) =
            (Receipt { id: random_name(10), ..receipt }, self.example(&mark, &test, attempt, step).await?);
        let (mut transaction, _) = self.store.lock().await?;
        marks::add(&mut transaction, &run.project, &receipt, &example).await?;
        self.fix(transaction, caller, &run, branch, &workspace, "a mark").await.map(|()| receipt)
    }

    async fn example(&self, mark: &Mark, test: &TestResult, attempt: &Attempt, step: &StepResult) -> Result<Example> {
        let Evidence { checks, heals, .. } =
            serde_json::from_str(&self.store.evidence(&attempt.id, step.number).await?)?;
        let alone =
            TestResult { status: attempt.status, attempts: vec![attempt.clone()], lost: Vec::new(), ..test.clone() };
        let failure =
            Some((alone, self.store.trace(&attempt.id).await?)).filter(|_| attempt.failed_step() == Some(step));
        let example =
            Example { version: example::VERSION, label: mark.kind, checks, heals, failure, agreed_then: None };
        Ok(Example { agreed_then: example.judge().map(|(agrees, _)| agrees), ..example })
    }

    /// Says what it did.
    pub(crate) async fn repair(
        &self,
        caller: &Caller,
        run: &Run,
        test: &TestResult,
        at: (&Attempt, &StepResult),
        repair: Repair,
    ) -> Result<String> {
        refuse_seeded(run)?;
        let (branch, mut workspace) = self.place_for_fixes(caller, run, test, false).await?;
        let done = repair
            .apply(&self.subject(caller, run, test, at, branch.is_some()), &mut workspace)
            .map_err(Error::Invalid)?;
        let done = done + &waits(branch.as_ref(), &workspace);
        self.fix(self.store.lock().await?.0, caller, run, branch, &workspace, "a repair").await.map(|()| done)
    }

    /// A fix to a test that a server keeps is a proposal: on the run's branch, or else on one for repairs.
    async fn place_for_fixes<'c>(
        &self,
        caller: &'c Caller,
        run: &Run,
        test: &TestResult,
        proposes: bool,
    ) -> Result<(Option<Branch<'c>>, Workspace)> {
        if proposes || self.is_server() || (run.context.stored && run.context.side_branch().is_some()) {
            let branch = self
                .branch(caller, run.project.clone(), run.context.side_branch().unwrap_or(REPAIRS).to_owned())
                .await?;
            let workspace = self.branch_workspace(&branch).await?;
            if workspace.files().contains_key(&test.about.file) {
                return Ok((Some(branch), workspace));
            }
        }
        Ok((None, self.workspace(&run.project).await?))
    }

    async fn fix(
        &self,
        transaction: Transaction,
        caller: &Caller,
        run: &Run,
        branch: Option<Branch<'_>>,
        workspace: &Workspace,
        what: &str,
    ) -> Result<()> {
        match branch {
            Some(branch) => self
                .propose_edits(transaction, &branch, workspace.edits(), &format!("{what} in run {}", run.id))
                .await
                .map(drop),
            None => self.save(transaction, &run.project, &workspace.edits(), &caller.token.name).await,
        }
    }

    /// The run without its tests, and one of those by its id or its file.
    pub(crate) async fn test_of(&self, caller: &Caller, run: &RunId, test: &str) -> Result<(Run, TestResult)> {
        self.store.check_scope(run, &caller.token.scope).await?;
        let mut found = self.store.whole_tests(run, &[&test.into()]).await?;
        if found.is_empty() {
            let all = self.store.all_tests(run).await?;
            let named = all.iter().find(|each| each.about.file == test || (test.is_empty() && all.len() == 1));
            let unknown = || match test {
                "" => Error::Invalid("the run has several tests: name one with --test".to_owned()),
                _ => Error::NotFound(format!(
                    "the run has no test `{test}`: {}",
                    suggest(test, all.iter().map(|each| each.id.as_str()))
                )),
            };
            found = self.store.whole_tests(run, &[&named.ok_or_else(unknown)?.id]).await?;
        }
        Ok((self.store.head(run).await?, found.into_values().next().unwrap_or_default()))
    }

    pub(crate) async fn propose_forgetting(&self, caller: &Caller, project: String, id: &str) -> Result<Overview> {
        let branch = self.branch(caller, project, REPAIRS.to_owned()).await?;
        let mut workspace = self.branch_workspace(&branch).await?;
        let lesson = workspace.forget(id).map_err(Error::Invalid)?;
        self.propose_edits(
            self.store.lock().await?.0,
            &branch,
            workspace.edits(),
            &format!("to forget a {}", lesson.kind.as_str()),
        )
        .await
    }

    pub(crate) async fn learned(&self, project: &str) -> Result<Vec<Learned>> {
        let scope =
            if self.checkout.is_some() { ProjectScope::default() } else { [project.to_owned()].into_iter().collect() };
        let workspace = self.workspace(project).await?;
        workspace.check_lessons().map_err(Error::Invalid)?;
        let (lessons, confirmations) = (workspace.lessons(), self.store.confirmations(&scope).await?);
        let learned = |test: &TestId, lesson: &Lesson| {
            let (passes, confirmations) = confirmations.get(&lesson.id).copied().unwrap_or_default();
            let superseded_by = lesson.successor(&lessons[test]).map(|later| later.id.clone());
            Learned {
                test: test.clone(),
                effect: lesson.effect(),
                lesson: lesson.clone(),
                passes,
                confirmations,
                superseded_by,
            }
        };
        Ok(lessons.iter().flat_map(|(test, lessons)| lessons.iter().map(move |lesson| learned(test, lesson))).collect())
    }

    fn subject<'r>(
        &self,
        caller: &'r Caller,
        run: &'r Run,
        test: &'r TestResult,
        (attempt, step): (&'r Attempt, &'r StepResult),
        is_proposed: bool,
    ) -> MarkedStep<'r> {
        let cause = run.review.as_ref().and_then(|review| review.diagnosis(&test.id)?.cause);
        MarkedStep {
            run: &run.id,
            by: &caller.token.name,
            test,
            attempt,
            step,
            cause,
            is_local: !self.is_server() || (is_proposed && run.context.stored),
        }
    }
}

fn refuse_seeded(run: &Run) -> Result<()> {
    match run.context.seeded {
        true => Err(Error::Invalid(
            "that is a sensitivity run: its failures were seeded, so nothing is learned from it".to_owned(),
        )),
        false => Ok(()),
    }
}

fn waits(branch: Option<&Branch>, workspace: &Workspace) -> String {
    let branch = branch.filter(|_| !workspace.edits().is_empty());
    branch
        .map(|branch| {
            format!(" This is proposed in the change set {}, and reaches main once that is merged.", branch.key())
        })
        .unwrap_or_default()
}
