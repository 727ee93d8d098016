//! Converts runs, their reviews and their events to and from their API messages.

use super::{Convert, lists, messages, required};
use crate::v1;
use crate::v1::given::What;
use crate::v1::run_event::{AttemptLost, AttemptStarted, Event, Recorded, StepFinished};
use reprise_domain::failure::Failure;
use reprise_domain::results::{
    Attempt, Diagnosis, Finding, Heal, LearnedInput, Regressed, Regression, Review, Run, RunEvent, StepResult,
    TestResult, Todo,
};
use reprise_language::problem::Place;
use reprise_language::settings::model::Usage;
use reprise_language::suite::Context;
use reprise_language::test::About;

type Converted<T> = Result<T, tonic::Status>;

messages! {
    Context = Context {
        commit, branch, base_branch, pr, triggered_by, deployment, purpose, gated, plan, seeded, maintains, repository,
        pipeline, stored, slice, shard, proposals, affected,
    }
    Attempt = Attempt { id, status, reason, started_at, finished_at, steps, hypothesis, alone, runner, way, ready_at }
    Heal = Heal { from, to, score, margin, by }
    Failure = Failure { kind, detail, message, expected, actual, nearest, note, sentences, signature }
    Todo = Todo { id, project, environment, summary, occurrences, last_run }
    Review = Review { verdict, headline, summary, findings, diagnoses, regressions, excused, quarantined, weak, usage }
    Finding = Finding { section, diagnosis, tests, intermittent, shown_at }
    Diagnosis = Diagnosis { test, cause, detail, confidence, summary, evidence, suggestion, instead, key }
    Regression = Regression { domain, fell_together, tests }
    Regressed = RegressedTest { test, passed_in, suspects }
    Usage = ModelUsage { calls, tokens, cost }
}

lists! {
    Todo = Todos.todos,
}

required!(StepResult = Step);

impl Convert<v1::Run> for Run {
    fn to_wire(self) -> v1::Run {
        v1::Run {
            verdict: self.review.as_ref().map(|review| review.verdict).to_wire(),
            headline: self.review.as_ref().map(|review| review.headline.clone()),
            id: self.id.to_wire(),
            project: self.project.to_wire(),
            environment: self.environment.to_wire(),
            base_url: self.base_url.to_wire(),
            browser: self.browser.to_wire(),
            state: self.state.to_wire(),
            error: self.error.to_wire(),
            started_at: self.started_at.to_wire(),
            finished_at: self.finished_at.to_wire(),
            tests: self.tests.to_wire(),
            context: self.context.to_wire(),
            trace_id: self.trace_id.to_wire(),
            reporting_errors: self.reporting_errors.to_wire(),
            review: self.review.to_wire(),
        }
    }

    fn from_wire(wire: v1::Run) -> Converted<Self> {
        Ok(Self {
            id: Convert::from_wire(wire.id)?,
            project: Convert::from_wire(wire.project)?,
            environment: Convert::from_wire(wire.environment)?,
            base_url: Convert::from_wire(wire.base_url)?,
            browser: Convert::from_wire(wire.browser)?,
            state: Convert::from_wire(wire.state)?,
            error: Convert::from_wire(wire.error)?,
            started_at: Convert::from_wire(wire.started_at)?,
            finished_at: Convert::from_wire(wire.finished_at)?,
            tests: Convert::from_wire(wire.tests)?,
            context: Convert::from_wire(wire.context)?,
            trace_id: Convert::from_wire(wire.trace_id)?,
            reporting_errors: Convert::from_wire(wire.reporting_errors)?,
            review: Convert::from_wire(wire.review)?,
        })
    }
}

impl Convert<v1::Test> for TestResult {
    fn to_wire(self) -> v1::Test {
        v1::Test {
            name: self.about.name,
            file: self.about.file,
            domain: self.about.domain,
            priority: self.about.priority.to_wire(),
            tags: self.about.tags,
            tickets: self.about.tickets,
            picked: self.about.picked,
            id: self.id.to_wire(),
            status: self.status.to_wire(),
            reason: self.reason.to_wire(),
            attempts: self.attempts.to_wire(),
            lost: self.lost.to_wire(),
        }
    }

    fn from_wire(wire: v1::Test) -> Converted<Self> {
        Ok(Self {
            about: About {
                name: wire.name,
                file: wire.file,
                domain: wire.domain,
                priority: Convert::from_wire(wire.priority)?,
                tags: wire.tags,
                tickets: wire.tickets,
                picked: wire.picked,
            },
            id: Convert::from_wire(wire.id)?,
            status: Convert::from_wire(wire.status)?,
            reason: Convert::from_wire(wire.reason)?,
            attempts: Convert::from_wire(wire.attempts)?,
            lost: Convert::from_wire(wire.lost)?,
        })
    }
}

impl Convert<v1::Step> for StepResult {
    fn to_wire(self) -> v1::Step {
        v1::Step {
            file: self.place.file,
            line: self.place.line,
            column: self.place.column,
            model_calls: self.usage.calls,
            model_tokens: self.usage.tokens,
            model_cost: self.usage.cost,
            number: self.number.to_wire(),
            text: self.text.to_wire(),
            clean_up: self.clean_up.to_wire(),
            status: self.status.to_wire(),
            mode: self.mode.to_wire(),
            failure: self.failure.to_wire(),
            note: self.note.to_wire(),
            duration_ms: self.duration_ms.to_wire(),
            picture: self.picture.to_wire(),
            snapshot: self.snapshot.to_wire(),
            heals: self.heals.to_wire(),
            accepted: self.accepted.to_wire(),
            given: self.given.to_wire(),
        }
    }

    fn from_wire(wire: v1::Step) -> Converted<Self> {
        Ok(Self {
            place: Place { file: wire.file, line: wire.line, column: wire.column },
            usage: Usage { calls: wire.model_calls, tokens: wire.model_tokens, cost: wire.model_cost },
            number: Convert::from_wire(wire.number)?,
            text: Convert::from_wire(wire.text)?,
            clean_up: Convert::from_wire(wire.clean_up)?,
            status: Convert::from_wire(wire.status)?,
            mode: Convert::from_wire(wire.mode)?,
            failure: Convert::from_wire(wire.failure)?,
            note: Convert::from_wire(wire.note)?,
            duration_ms: Convert::from_wire(wire.duration_ms)?,
            picture: Convert::from_wire(wire.picture)?,
            snapshot: Convert::from_wire(wire.snapshot)?,
            heals: Convert::from_wire(wire.heals)?,
            accepted: Convert::from_wire(wire.accepted)?,
            given: Convert::from_wire(wire.given)?,
        })
    }
}

impl Convert<v1::StepAddress> for (usize, u32) {
    fn to_wire(self) -> v1::StepAddress {
        v1::StepAddress { attempt: self.0.to_wire(), step: self.1 }
    }

    fn from_wire(wire: v1::StepAddress) -> Converted<Self> {
        Ok((wire.attempt as usize, wire.step))
    }
}

impl Convert<v1::Given> for LearnedInput {
    fn to_wire(self) -> v1::Given {
        let what = match self {
            Self::Lesson(id) => What::Lesson(id),
            Self::Heal(name) => What::Heal(name),
            Self::Plan(digest) => What::Plan(digest),
        };
        v1::Given { what: Some(what) }
    }

    fn from_wire(wire: v1::Given) -> Converted<Self> {
        Ok(match wire.what.ok_or_else(|| tonic::Status::invalid_argument("a step went by something unknown"))? {
            What::Lesson(id) => Self::Lesson(id),
            What::Heal(name) => Self::Heal(name),
            What::Plan(digest) => Self::Plan(digest),
        })
    }
}

impl Convert<Event> for RunEvent {
    fn to_wire(self) -> Event {
        match self {
            Self::Started(run) => Event::Started(run.to_wire()),
            Self::Warning(text) => Event::Warning(text),
            Self::AttemptStarted(test, hypothesis) => {
                Event::AttemptStarted(AttemptStarted { test: test.to_wire(), hypothesis })
            }
            Self::StepFinished(test, step) => {
                Event::StepFinished(StepFinished { test: test.to_wire(), step: step.to_wire() })
            }
            Self::AttemptLost(test, reason) => Event::AttemptLost(AttemptLost { test: test.to_wire(), reason }),
            Self::Recorded(test, content) => Event::Recorded(Recorded { test: test.to_wire(), content }),
            Self::TestFinished(test) => Event::TestFinished(test.to_wire()),
            Self::Finished(run) => Event::Finished(run.to_wire()),
        }
    }

    fn from_wire(event: Event) -> Converted<Self> {
        Ok(match event {
            Event::Started(run) => Self::Started(Run::from_wire(run)?.into()),
            Event::Warning(text) => Self::Warning(text),
            Event::AttemptStarted(AttemptStarted { test, hypothesis }) => Self::AttemptStarted(test.into(), hypothesis),
            Event::StepFinished(StepFinished { test, step }) => {
                Self::StepFinished(test.into(), StepResult::from_wire(step)?.into())
            }
            Event::AttemptLost(AttemptLost { test, reason }) => Self::AttemptLost(test.into(), reason),
            Event::Recorded(Recorded { test, content }) => Self::Recorded(test.into(), content),
            Event::TestFinished(test) => Self::TestFinished(TestResult::from_wire(test)?.into()),
            Event::Finished(run) => Self::Finished(Run::from_wire(run)?.into()),
        })
    }
}
