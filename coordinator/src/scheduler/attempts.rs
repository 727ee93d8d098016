//! Applies what a node reports. Only the node that holds an attempt can report on it, and a repeated report changes
//! nothing.

use super::ScheduleTransaction;
use crate::error::Result;
use reprise_domain::job::{AttemptOutcome, Handoff};
use reprise_domain::results::Status;
use reprise_domain::scheduling::{JournalChange, Loss};
use reprise_language::ids::{AttemptId, NodeId, RunId};
use reprise_proto::{Reported, ReportedStep};

impl ScheduleTransaction {
    pub fn report(
        &mut self,
        node: &NodeId,
        attempt: &AttemptId,
        reports: Vec<Reported>,
        has_files: bool,
    ) -> Result<()> {
        let held = self.schedule().attempt(attempt).filter(|(_, active)| active.has_started && active.node == *node);
        let Some((stored, is_embedded)) = held.map(|(run, active)| (active.steps, run.plan.owner.is_some())) else {
            return Ok(());
        };
        let mut steps = Vec::<ReportedStep>::new();
        let mut end = None;
        for report in reports {
            match report {
                Reported::Step(step) if step.result.number == stored + steps.len() as u32 + 1 => steps.push(*step),
                Reported::Step(_) => {}
                other => end = Some(other),
            }
        }
        if !steps.is_empty() {
            let last = stored + steps.len() as u32;
            let usage = steps.iter().map(|step| step.result.usage).sum();
            let failure = steps.iter_mut().find_map(|step| step.trace.take());
            if !has_files && stored == 0 {
                self.record(
                    &attempt.run(),
                    JournalChange::Warning(format!(
                        "the evidence store fails, so attempt {attempt} has no pictures or snapshots"
                    )),
                );
            }
            steps.into_iter().try_for_each(|step| self.rows.step(attempt, &step.result, step.evidence_json))?;
            self.record(
                &attempt.run(),
                JournalChange::Stepped { attempt: attempt.clone(), first: stored + 1, last, usage, failure },
            );
        }
        match end {
            Some(Reported::Outcome(outcome)) => self.end(attempt, *outcome),
            // A local run has no other node to try, so it stops if no browser starts.
            Some(Reported::Loss(Loss::NoBrowser(why))) if is_embedded => {
                self.give_up(attempt, why, "no browser could be started")
            }
            Some(Reported::Loss(loss)) => self.lose(attempt, loss),
            Some(Reported::Step(_)) | None => Ok(()),
        }
    }

    pub fn cancel(&mut self, id: &RunId) {
        if self.schedule().runs().get(id).is_some_and(|run| !run.is_stopped) {
            self.record(id, JournalChange::Stopped(None));
        }
    }

    /// Ends the attempt, and stops its run with `error`.
    pub fn give_up(&mut self, attempt: &AttemptId, error: String, reason: &str) -> Result<()> {
        if self.schedule().attempt(attempt).is_some() {
            self.record(&attempt.run(), JournalChange::Stopped(Some(error)));
        }
        self.end(attempt, AttemptOutcome::unverifiable(reason))
    }

    pub fn lose(&mut self, attempt: &AttemptId, loss: Loss) -> Result<()> {
        let Some((run, active)) = self.schedule().attempt(attempt) else { return Ok(()) };
        // A failure that was already reported stands, even if the runner was lost during the clean-up.
        if let Some(trace) = active.failure.clone() {
            return self.end(
                attempt,
                AttemptOutcome {
                    status: Status::Failed,
                    reason: None,
                    trace: *trace,
                    ..AttemptOutcome::unverifiable("")
                },
            );
        }
        let changes = run.lose(attempt, loss.clone());
        self.rows.end(attempt, (Status::Unverifiable, Some(loss.reason())), None, self.clock.now)?;
        changes.into_iter().for_each(|change| self.record(&attempt.run(), change));
        let scheduler = self.scheduler.clone();
        self.once_stored(move || scheduler.metrics.ended("lost"));
        Ok(())
    }

    fn end(&mut self, attempt: &AttemptId, mut outcome: AttemptOutcome) -> Result<()> {
        let Some((run, active)) = self.cache.schedule.attempt(attempt) else { return Ok(()) };
        let id = attempt.run();
        let now = self.clock.now;
        let scheduler = self.scheduler.clone();
        let ended = run.judge(attempt, &mut outcome);
        let test = run.plan.tests[active.test].id.clone();
        let AttemptOutcome { status, reason, recording, carry, trace, .. } = outcome;
        self.rows.end(attempt, (status, reason), Some(&trace), now)?;
        if status == Status::Passed {
            if !run.plan.is_seeded {
                self.rows.duration(&run.plan.project, &test, now - active.since);
            }
            if carry != Handoff::default() {
                self.rows.inputs.push(scheduler.jobs.seal_handoff(&id, &test, &carry)?);
            }
        }
        if let Some(recording) = recording.filter(|_| !run.plan.is_seeded) {
            if status == Status::Failed {
                self.rows.inputs.push(scheduler.jobs.seal_recording(&id, &test, &recording)?);
            }
            let content = recording.write();
            let project = run.plan.project.clone();
            // A run that brought its own files gets its recordings back as events.
            if run.plan.is_stored && run.plan.branch_key.is_empty() {
                self.rows.recordings.insert((project, test.clone()), content.clone());
            } else if run.plan.is_stored {
                self.rows
                    .branch_recordings
                    .insert((project, run.plan.branch_key.clone(), test.clone()), content.clone());
            }
            self.record(&id, JournalChange::Recorded { test, content });
        }
        ended.into_iter().for_each(|change| self.record(&id, change));
        self.once_stored(move || scheduler.metrics.ended(status.as_str()));
        Ok(())
    }
}
