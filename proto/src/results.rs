//! Runs and their events.

use crate::v1::run_event::{Event, Recorded, StepFinished};
use crate::{all, v1, word};
use reprise_domain::model::Usage;
use reprise_domain::problem::Place;
use reprise_domain::result::{
    Attempt, Failure, FailureKind, Heal, Healer, Mode, Run, RunEvent, RunState, Status, StepResult, TestResult,
};
use reprise_domain::suite::{About, Priority};

type Converted<T> = Result<T, tonic::Status>;

impl From<Run> for v1::Run {
    fn from(
        Run { id, project, environment, base_url, browser, state, error, started_at, finished_at, tests }: Run,
    ) -> Self {
        let (id, state, tests) = (id.to_string(), state.as_str().into(), tests.into_iter().map(Into::into).collect());
        Self { id, project, environment, base_url, browser, state, error, started_at, finished_at, tests }
    }
}

impl TryFrom<v1::Run> for Run {
    type Error = tonic::Status;

    fn try_from(run: v1::Run) -> Converted<Self> {
        let v1::Run { id, project, environment, base_url, browser, state, error, started_at, finished_at, tests } = run;
        let (id, state, tests) = (id.into(), word("state", &state, RunState::from_word)?, all(tests)?);
        Ok(Self { id, project, environment, base_url, browser, state, error, started_at, finished_at, tests })
    }
}

impl From<TestResult> for v1::Test {
    fn from(TestResult { id, about, status, reason, attempts }: TestResult) -> Self {
        let About { name, file, domain, priority, tags, tickets } = about;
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
            status,
            reason,
            attempts: attempts.into_iter().map(Into::into).collect(),
        }
    }
}

impl TryFrom<v1::Test> for TestResult {
    type Error = tonic::Status;

    fn try_from(
        v1::Test { id, name, file, domain, priority, tags, tickets, status, reason, attempts }: v1::Test,
    ) -> Converted<Self> {
        let (_, priority) =
            word("priority", &priority, |word| Priority::ALL.into_iter().find(|(name, _)| *name == word))?;
        let about = About { name, file, domain, priority, tags, tickets };
        Ok(Self {
            id: id.into(),
            about,
            status: word("status", &status, Status::from_word)?,
            reason,
            attempts: all(attempts)?,
        })
    }
}

impl From<Attempt> for v1::Attempt {
    fn from(Attempt { id, status, reason, started_at, finished_at, steps }: Attempt) -> Self {
        let steps = steps.into_iter().map(Into::into).collect();
        Self { id: id.to_string(), status: status.as_str().into(), reason, started_at, finished_at, steps }
    }
}

impl TryFrom<v1::Attempt> for Attempt {
    type Error = tonic::Status;

    fn try_from(v1::Attempt { id, status, reason, started_at, finished_at, steps }: v1::Attempt) -> Converted<Self> {
        Ok(Self {
            id: id.into(),
            status: word("status", &status, Status::from_word)?,
            reason,
            started_at,
            finished_at,
            steps: all(steps)?,
        })
    }
}

impl From<StepResult> for v1::Step {
    fn from(step: StepResult) -> Self {
        let heal = |Heal { from, to, score, margin, by }| v1::Heal { from, to, score, margin, by: by.as_str().into() };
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
        Ok(Self {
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
    fn from(Failure { kind, message, expected, actual, nearest }: Failure) -> Self {
        Self { kind: kind.as_str().into(), message, expected, actual, nearest }
    }
}

impl TryFrom<v1::Failure> for Failure {
    type Error = tonic::Status;

    fn try_from(v1::Failure { kind, message, expected, actual, nearest }: v1::Failure) -> Converted<Self> {
        Ok(Self { kind: word("kind of failure", &kind, FailureKind::from_word)?, message, expected, actual, nearest })
    }
}

impl From<RunEvent> for v1::RunEvent {
    fn from(event: RunEvent) -> Self {
        let event = match event {
            RunEvent::Started(run) => Event::Started(run.into()),
            RunEvent::Warning(text) => Event::Warning(text),
            RunEvent::AttemptStarted(test) => Event::AttemptStarted(test.to_string()),
            RunEvent::StepFinished(test, step) => {
                Event::StepFinished(StepFinished { test: test.to_string(), step: Some((*step).into()) })
            }
            RunEvent::Recorded(test, content) => Event::Recorded(Recorded { test: test.to_string(), content }),
            RunEvent::TestFinished(test) => Event::TestFinished(test.into()),
            RunEvent::Finished(run) => Event::Finished(run.into()),
        };
        Self { event: Some(event) }
    }
}

impl TryFrom<v1::RunEvent> for RunEvent {
    type Error = tonic::Status;

    fn try_from(event: v1::RunEvent) -> Converted<Self> {
        Ok(match event.event.ok_or_else(|| tonic::Status::invalid_argument("unknown event"))? {
            Event::Started(run) => Self::Started(run.try_into()?),
            Event::Warning(text) => Self::Warning(text),
            Event::AttemptStarted(test) => Self::AttemptStarted(test.into()),
            Event::StepFinished(StepFinished { test, step }) => {
                Self::StepFinished(test.into(), Box::new(step.unwrap_or_default().try_into()?))
            }
            Event::Recorded(Recorded { test, content }) => Self::Recorded(test.into(), content),
            Event::TestFinished(test) => Self::TestFinished(test.try_into()?),
            Event::Finished(run) => Self::Finished(run.try_into()?),
        })
    }
}
