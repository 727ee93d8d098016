//! Runs and their events.

use crate::v1::given::What;
use crate::v1::run_event::{AttemptLost, AttemptStarted, Event, Recorded, StepFinished};
use crate::{all, v1, word};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::recording::Healer;
use reprise_domain::results::{
    Attempt, Heal, LearnedInput, Mode, Run, RunEvent, RunState, Status, StepResult, TestResult, Todo, Way,
};
use reprise_language::problem::Place;
use reprise_language::settings::model::Usage;
use reprise_language::suite::Context;
use reprise_language::test::{About, Priority};

type Converted<T> = Result<T, tonic::Status>;

impl From<Run> for v1::Run {
    fn from(run: Run) -> Self {
        Self {
            id: run.id.to_string(),
            project: run.project,
            environment: run.environment,
            base_url: run.base_url,
            browser: run.browser,
            state: run.state.as_str().into(),
            error: run.error,
            started_at: run.started_at,
            finished_at: run.finished_at,
            tests: run.tests.into_iter().map(Into::into).collect(),
            context: Some(run.context.into()),
            trace_id: run.trace_id,
            reporting_errors: run.reporting_errors,
            verdict: run.review.as_ref().map(|review| review.verdict.as_str().into()),
            headline: run.review.as_ref().map(|review| review.headline.clone()),
            review_json: run.review.and_then(|review| serde_json::to_string(&review).ok()),
        }
    }
}

impl TryFrom<v1::Run> for Run {
    type Error = tonic::Status;

    fn try_from(run: v1::Run) -> Converted<Self> {
        let review = run.review_json.map(|json| serde_json::from_str(&json)).transpose();
        Ok(Self {
            id: run.id.into(),
            project: run.project,
            environment: run.environment,
            base_url: run.base_url,
            browser: run.browser,
            state: word("state", &run.state, RunState::from_word)?,
            error: run.error,
            started_at: run.started_at,
            finished_at: run.finished_at,
            trace_id: run.trace_id,
            reporting_errors: run.reporting_errors,
            tests: all(run.tests)?,
            context: run.context.unwrap_or_default().into(),
            review: review.map_err(|error| tonic::Status::invalid_argument(format!("malformed review: {error}")))?,
        })
    }
}

/// The two have the same fields.
macro_rules! context {
    ($($field:ident),*) => {
        impl From<Context> for v1::Context {
            fn from(Context { $($field),* }: Context) -> Self {
                Self { $($field),* }
            }
        }

        impl From<v1::Context> for Context {
            fn from(v1::Context { $($field),* }: v1::Context) -> Self {
                Self { $($field),* }
            }
        }
    };
}

context! {
    commit, branch, base_branch, pr, triggered_by, deployment, purpose, gated, plan, seeded, maintains, stored, repository, pipeline,
    slice, shard, proposals, affected
}

impl From<Todo> for v1::Todo {
    fn from(Todo { id, environment, summary, occurrences, last_run }: Todo) -> Self {
        Self { id, environment, summary, occurrences, last_run: last_run.to_string() }
    }
}

impl From<v1::Todo> for Todo {
    fn from(v1::Todo { id, environment, summary, occurrences, last_run }: v1::Todo) -> Self {
        Self { id, environment, summary, occurrences, last_run: last_run.into() }
    }
}

impl From<TestResult> for v1::Test {
    fn from(TestResult { id, about, status, reason, attempts, lost }: TestResult) -> Self {
        let About { name, file, domain, priority, tags, tickets, picked } = about;
        let (id, priority, status) =
            (id.to_string(), Priority::ALL[priority as usize].0.into(), status.as_str().into());
        Self {
            id,
            name,
            file,
            domain,
            priority,
            tags,
            tickets,
            picked,
            status,
            reason,
            attempts: attempts.into_iter().map(Into::into).collect(),
            lost: lost.into_iter().map(Into::into).collect(),
        }
    }
}

impl TryFrom<v1::Test> for TestResult {
    type Error = tonic::Status;

    fn try_from(
        v1::Test { id, name, file, domain, priority, tags, tickets, picked, status, reason, attempts, lost }: v1::Test,
    ) -> Converted<Self> {
        let (_, priority) =
            word("priority", &priority, |word| Priority::ALL.into_iter().find(|(name, _)| *name == word))?;
        let about = About { name, file, domain, priority, tags, tickets, picked };
        Ok(Self {
            id: id.into(),
            about,
            status: word("status", &status, Status::from_word)?,
            reason,
            attempts: all(attempts)?,
            lost: all(lost)?,
        })
    }
}

impl From<Attempt> for v1::Attempt {
    fn from(
        Attempt { id, hypothesis, alone, status, reason, runner, way, ready_at, started_at, finished_at, steps }: Attempt,
    ) -> Self {
        let steps = steps.into_iter().map(Into::into).collect();
        Self {
            id: id.to_string(),
            hypothesis,
            alone,
            status: status.as_str().into(),
            reason,
            runner,
            way: way.as_str().into(),
            ready_at,
            started_at,
            finished_at,
            steps,
        }
    }
}

impl TryFrom<v1::Attempt> for Attempt {
    type Error = tonic::Status;

    fn try_from(attempt: v1::Attempt) -> Converted<Self> {
        let v1::Attempt {
            id,
            hypothesis,
            alone,
            status,
            reason,
            runner,
            way,
            ready_at,
            started_at,
            finished_at,
            steps,
        } = attempt;
        let (id, status, steps) = (id.into(), word("status", &status, Status::from_word)?, all(steps)?);
        let way = word("way", &way, Way::from_word)?;
        Ok(Self { id, hypothesis, alone, status, reason, runner, way, ready_at, started_at, finished_at, steps })
    }
}

impl From<StepResult> for v1::Step {
    fn from(step: StepResult) -> Self {
        let heal = |Heal { from, to, score, margin, by }| v1::Heal { from, to, score, margin, by: by.as_str().into() };
        let given = |given| v1::Given {
            what: Some(match given {
                LearnedInput::Lesson(id) => What::Lesson(id),
                LearnedInput::Heal(name) => What::Heal(name),
                LearnedInput::Plan(digest) => What::Plan(digest),
            }),
        };
        Self {
            number: step.number,
            text: step.text,
            file: step.place.file,
            line: step.place.line,
            column: step.place.column,
            clean_up: step.clean_up,
            status: step.status.as_str().into(),
            mode: step.mode.as_str().into(),
            failure: step.failure.map(Into::into),
            note: step.note,
            duration_ms: step.duration_ms,
            picture: step.picture,
            snapshot: step.snapshot,
            heals: step.heals.into_iter().map(heal).collect(),
            accepted: step.accepted,
            given: step.given.into_iter().map(given).collect(),
            model_calls: step.usage.calls,
            model_tokens: step.usage.tokens,
            model_cost: step.usage.cost,
        }
    }
}

impl TryFrom<v1::Step> for StepResult {
    type Error = tonic::Status;

    fn try_from(step: v1::Step) -> Converted<Self> {
        let heal = |v1::Heal { from, to, score, margin, by }| {
            Ok(Heal { from, to, score, margin, by: word("healer", &by, Healer::from_word)? })
        };
        let given = |what| match what {
            What::Lesson(id) => LearnedInput::Lesson(id),
            What::Heal(name) => LearnedInput::Heal(name),
            What::Plan(digest) => LearnedInput::Plan(digest),
        };
        Ok(Self {
            accepted: step.accepted,
            given: step.given.into_iter().filter_map(|each| each.what).map(given).collect(),
            number: step.number,
            text: step.text,
            place: Place { file: step.file, line: step.line, column: step.column },
            clean_up: step.clean_up,
            status: word("status", &step.status, Status::from_word)?,
            mode: word("mode", &step.mode, Mode::from_word)?,
            failure: step.failure.map(Failure::try_from).transpose()?,
            note: step.note,
            heals: step.heals.into_iter().map(heal).collect::<Converted<_>>()?,
            usage: Usage { calls: step.model_calls, tokens: step.model_tokens, cost: step.model_cost },
            duration_ms: step.duration_ms,
            picture: step.picture,
            snapshot: step.snapshot,
        })
    }
}

impl From<Failure> for v1::Failure {
    fn from(Failure { kind, message, expected, actual, nearest, signature }: Failure) -> Self {
        Self { kind: kind.as_str().into(), message, expected, actual, nearest, signature: signature.map(Into::into) }
    }
}

impl TryFrom<v1::Failure> for Failure {
    type Error = tonic::Status;

    fn try_from(v1::Failure { kind, message, expected, actual, nearest, signature }: v1::Failure) -> Converted<Self> {
        Ok(Self {
            kind: word("kind of failure", &kind, FailureKind::from_word)?,
            message,
            expected,
            actual,
            nearest,
            signature: signature.map(Into::into),
        })
    }
}

impl From<RunEvent> for v1::RunEvent {
    fn from(event: RunEvent) -> Self {
        let event = match event {
            RunEvent::Started(run) => Event::Started((*run).into()),
            RunEvent::Warning(text) => Event::Warning(text),
            RunEvent::AttemptStarted(test, hypothesis) => {
                Event::AttemptStarted(AttemptStarted { test: test.to_string(), hypothesis })
            }
            RunEvent::StepFinished(test, step) => {
                Event::StepFinished(StepFinished { test: test.to_string(), step: Some((*step).into()) })
            }
            RunEvent::AttemptLost(test, reason) => Event::AttemptLost(AttemptLost { test: test.to_string(), reason }),
            RunEvent::Recorded(test, content) => Event::Recorded(Recorded { test: test.to_string(), content }),
            RunEvent::TestFinished(test) => Event::TestFinished((*test).into()),
            RunEvent::Finished(run) => Event::Finished((*run).into()),
        };
        Self { event: Some(event), cursor: 0 }
    }
}

impl TryFrom<v1::RunEvent> for RunEvent {
    type Error = tonic::Status;

    fn try_from(event: v1::RunEvent) -> Converted<Self> {
        Ok(match event.event.ok_or_else(|| tonic::Status::invalid_argument("unknown event"))? {
            Event::Started(run) => Self::Started(Box::new(run.try_into()?)),
            Event::Warning(text) => Self::Warning(text),
            Event::AttemptStarted(AttemptStarted { test, hypothesis }) => Self::AttemptStarted(test.into(), hypothesis),
            Event::StepFinished(StepFinished { test, step }) => {
                Self::StepFinished(test.into(), Box::new(step.unwrap_or_default().try_into()?))
            }
            Event::AttemptLost(AttemptLost { test, reason }) => Self::AttemptLost(test.into(), reason),
            Event::Recorded(Recorded { test, content }) => Self::Recorded(test.into(), content),
            Event::TestFinished(test) => Self::TestFinished(Box::new(test.try_into()?)),
            Event::Finished(run) => Self::Finished(Box::new(run.try_into()?)),
        })
    }
}
