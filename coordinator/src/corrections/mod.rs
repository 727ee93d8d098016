//! Applies marks and repairs on a run's stored results to the project's files, and manages the lessons that they leave.

mod tables;

pub use tables::confirm_lessons;

use crate::auth::Caller;
use crate::change_sets::{Branch, ChangeSets};
use crate::clock::now;
use crate::db::{Database, Transaction};
use crate::error::{Error, Result};
use crate::names::random_name;
use crate::projects::Projects;
use crate::results::Results;
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::corrections::example::{self, Example};
use reprise_domain::corrections::records::{JudgedExample, LearnedLesson, MarkRecord};
use reprise_domain::corrections::{Mark, MarkedStep, Receipt, Repair};
use reprise_domain::results::{Attempt, Evidence, Run, RunState, StepResult, TestResult};
use reprise_domain::workspace::Workspace;
use reprise_language::ids::RunId;
use reprise_language::lessons::Lesson;
use std::sync::Arc;

/// The branch on which fixes are proposed when the run has no branch of its own.
const REPAIRS: &str = "repairs";

pub struct Corrections {
    pub db: Database,
    pub results: Arc<Results>,
    pub projects: Arc<Projects>,
    pub change_sets: Arc<ChangeSets>,
}

pub struct MarkRequest {
    pub run: RunId,
    /// The test's id or file. It may be empty if the run has only one test.
    pub test: String,
    pub step: u32,
    pub mark: Mark,
    /// Whether to change nothing, and only return a receipt that says what would change.
    pub is_preview: bool,
    /// Whether to propose the fix in a change set even in a local project, where it would otherwise be applied.
    pub proposes: bool,
    /// What the caller has seen the step say by now, if it has been edited since the run.
    pub seen: Option<String>,
}

/// The step of a stored attempt that a correction is about.
pub struct CorrectedStep<'r> {
    pub run: &'r Run,
    pub test: &'r TestResult,
    pub attempt: &'r Attempt,
    pub step: &'r StepResult,
    /// What the caller has seen it say by now, if it has been edited since the run.
    pub seen: Option<String>,
}

/// What the files in which a step would be fixed have for it now.
#[derive(Default)]
pub struct StepToday {
    /// Its sentence, if that has been edited since the run.
    pub edited_to: Option<String>,
    pub lessons: Vec<Lesson>,
}

/// The files that a fix is made in: those of a branch, where it is a proposal, or else main's.
struct FixPlace {
    branch: Option<Branch>,
    workspace: Workspace,
}

impl FixPlace {
    /// Returns the sentence that ends a receipt whose fix waits for a review.
    fn note(&self) -> String {
        match &self.branch {
            Some(branch) if !self.workspace.edits().is_empty() => {
                format!(" This is proposed in the change set {}, and reaches main once that is merged.", branch.key())
            }
            _ => String::new(),
        }
    }
}

impl Corrections {
    pub async fn mark(&self, caller: &Caller, request: MarkRequest) -> Result<Receipt> {
        let MarkRequest { run, test, step: number, mark, is_preview, proposes, seen } = request;
        self.results.check_scope(&run, &caller.token.scope).await?;
        let test = self.results.named_test(&run, &test).await?;
        let run = self.results.head(&run).await?;
        if run.state == RunState::Running {
            return Err(Error::Invalid("the run has not been reviewed yet, so it cannot be marked".to_owned()));
        }
        refuse_seeded(&run)?;
        let (attempt, step) = mark.find(&test, number)?;

        let mut standing =
            self.marks(&run.id).await?.into_iter().filter(|record| !record.replaced).map(|record| record.receipt);
        let earlier = standing.find(|earlier| earlier.test == test.id && earlier.step == number);
        let seen = seen.or_else(|| earlier.as_ref()?.wording(step));
        let at = CorrectedStep { run: &run, test: &test, attempt, step, seen };
        let mut place = self.place_for_fix(caller, &at, proposes).await?;
        let subject = self.subject(caller, &at, &place);
        if let Some(earlier) = earlier.as_ref().filter(|earlier| mark.repeats(&earlier.mark))
            && earlier.holds(&subject, &place.workspace)?
        {
            return Ok(earlier.clone());
        }
        let mut receipt = mark.apply(&subject, &mut place.workspace)?;
        receipt.summary += &place.note();
        receipt.replaces = earlier.map(|earlier| earlier.id);
        receipt.at = now();
        if is_preview {
            return Ok(receipt);
        }

        receipt.id = random_name(10);
        let example = self.example(&mark, &at).await?;
        let mut transaction = self.db.lock().await?;
        tables::add_mark(&mut transaction, &run.project, &receipt, &example).await?;
        self.save(transaction, caller, &run, place, "a mark").await?;
        Ok(receipt)
    }

    /// Makes the repair, and returns a description of what it did.
    pub async fn repair(&self, caller: &Caller, at: CorrectedStep<'_>, repair: Repair) -> Result<String> {
        refuse_seeded(at.run)?;
        let mut place = self.place_for_fix(caller, &at, false).await?;
        let done = repair.apply(&self.subject(caller, &at, &place), &mut place.workspace)? + &place.note();
        self.save(self.db.lock().await?, caller, at.run, place, "a repair").await?;
        Ok(done)
    }

    pub async fn today(&self, caller: &Caller, at: CorrectedStep<'_>) -> Result<StepToday> {
        let place = self.place_for_fix(caller, &at, false).await?;
        let mut subject = self.subject(caller, &at, &place);
        subject.seen = subject.edited_to(&place.workspace);
        Ok(StepToday { lessons: subject.known(&place.workspace)?, edited_to: subject.seen })
    }

    /// Returns a run's marks, oldest first.
    pub async fn marks(&self, run: &RunId) -> Result<Vec<MarkRecord>> {
        tables::marks(&self.db, run).await
    }

    /// Judges the example of each mark that has not been replaced by the current rules, to see whether they agree.
    pub async fn evaluate(&self, scope: &ProjectScope) -> Result<Vec<JudgedExample>> {
        let examples = tables::examples(&self.db, scope).await?;
        Ok(examples.into_iter().map(|(receipt, example)| JudgedExample::new(receipt, &example)).collect())
    }

    pub async fn lessons(&self, project: &str) -> Result<Vec<LearnedLesson>> {
        // In a local project every run counts, whatever the project was called at the time, so no name is filtered on.
        let named = (!self.projects.store.is_folder()).then(|| project.to_owned());
        let confirmations = tables::confirmations(&self.db, &named.into_iter().collect()).await?;
        let mut learned = Vec::new();
        let workspace = self.projects.workspace(project).await?;
        let lapsed = workspace.lapsed_lessons()?;
        for (test, lessons) in workspace.lessons()? {
            for lesson in &lessons {
                let confirmed = confirmations.get(&lesson.id);
                learned.push(LearnedLesson {
                    test: test.clone(),
                    effect: lesson.effect(),
                    lesson: lesson.clone(),
                    passes: confirmed.map_or(0, |confirmed| confirmed.passes),
                    confirmations: confirmed.map_or(0, |confirmed| confirmed.marks),
                    has_lapsed: lapsed.contains(&lesson.id),
                    superseded_by: lesson.successor(&lessons).map(|later| later.id.clone()),
                });
            }
        }
        Ok(learned)
    }

    pub async fn forget(&self, caller: &Caller, project: &str, id: String) -> Result<Lesson> {
        self.projects.edit(caller, project, move |workspace| workspace.forget(&id)).await
    }

    pub async fn propose_forgetting(&self, caller: &Caller, project: &str, id: String) -> Result<Overview> {
        let branch = self.change_sets.branch(caller, project, REPAIRS).await?;
        let forget =
            move |workspace: &mut Workspace| Ok(format!("to forget a {}", workspace.forget(&id)?.kind.as_str()));
        self.change_sets.propose(&branch, forget).await
    }

    async fn example(&self, mark: &Mark, at: &CorrectedStep<'_>) -> Result<Example> {
        let CorrectedStep { test, attempt, step, .. } = *at;
        let Evidence { checks, heals, .. } = self.results.evidence(&attempt.id, step.number).await?;
        let mut failure = None;
        if attempt.failed_step() == Some(step) {
            let alone = TestResult {
                status: attempt.status,
                attempts: vec![attempt.clone()],
                lost: Vec::new(),
                ..test.clone()
            };
            failure = Some((alone, self.results.trace(&attempt.id).await?));
        }
        let example =
            Example { version: example::VERSION, label: mark.kind, checks, heals, failure, agreed_then: None };
        Ok(Example { agreed_then: example.judge().map(|(agrees, _)| agrees), ..example })
    }

    /// Chooses where a fix is made. A fix to a test that a server stores is a proposal, on the run's branch or else on
    /// the `repairs` branch.
    async fn place_for_fix(&self, caller: &Caller, at: &CorrectedStep<'_>, proposes: bool) -> Result<FixPlace> {
        let Run { project, context, environment, .. } = at.run;
        let place = |branch, mut workspace: Workspace| {
            workspace.environment = Some(environment.clone());
            FixPlace { branch, workspace }
        };
        if proposes || !self.projects.store.is_folder() || (context.stored && context.side_branch().is_some()) {
            let branch = self.change_sets.branch(caller, project, context.side_branch().unwrap_or(REPAIRS)).await?;
            let workspace = self.change_sets.workspace(&branch).await?;
            if workspace.files().contains_key(&at.test.about.file) {
                return Ok(place(Some(branch), workspace));
            }
        }
        Ok(place(None, self.projects.workspace(project).await?))
    }

    async fn save(
        &self,
        transaction: Transaction,
        caller: &Caller,
        run: &Run,
        place: FixPlace,
        what: &str,
    ) -> Result<()> {
        let edits = place.workspace.edits();
        match place.branch {
            Some(branch) => {
                let note = format!("{what} in run {}", run.id);
                self.change_sets.propose_edits(transaction, &branch, edits, &note).await.map(drop)
            }
            None => self.projects.save(transaction, &run.project, &edits, &caller.token.name).await,
        }
    }

    fn subject<'r>(&self, caller: &'r Caller, at: &CorrectedStep<'r>, place: &FixPlace) -> MarkedStep<'r> {
        let CorrectedStep { run, test, attempt, step, .. } = *at;
        MarkedStep {
            run: &run.id,
            by: &caller.token.name,
            test,
            attempt,
            step,
            cause: run.review.as_ref().and_then(|review| review.diagnosis(&test.id)?.cause),
            seen: at.seen.clone(),
            is_local: self.projects.store.is_folder() || (place.branch.is_some() && run.context.stored),
        }
    }
}

fn refuse_seeded(run: &Run) -> Result<()> {
    if run.context.seeded {
        let why = "that is a sensitivity run: its failures were seeded, so nothing is learned from it";
        return Err(Error::Invalid(why.to_owned()));
    }
    Ok(())
}
