//! Jobs on their way to a runner, and reports on their way back.

use crate::v1::attempt_report::{Report, StepDone};
use crate::{CHUNK_BYTES, v1};
use reprise_domain::ids::AttemptId;
use reprise_domain::job::{Job, Outcome, StepReport};
use reprise_domain::result::StepResult;
use tonic::Status;

impl From<Job> for v1::Job {
    fn from(job: Job) -> Self {
        Self { json: json(&job), assets: job.assets }
    }
}

impl TryFrom<v1::Job> for Job {
    type Error = Status;

    fn try_from(v1::Job { json, assets }: v1::Job) -> Result<Self, Status> {
        Ok(Self { assets, ..serde_json::from_slice(&json).map_err(|_| malformed("job"))? })
    }
}

impl From<&AttemptId> for v1::AttemptReport {
    fn from(attempt: &AttemptId) -> Self {
        Self { report: Some(Report::Attempt(attempt.to_string())) }
    }
}

/// A step's picture and snapshot in chunks, and then the step.
pub fn step_messages(
    StepReport { result, evidence, snapshot, same_page, picture }: StepReport,
) -> Vec<v1::AttemptReport> {
    let (picture, snapshot) = (picture.unwrap_or_default(), snapshot.unwrap_or_default());
    let pictures = picture.chunks(CHUNK_BYTES).map(|chunk| Report::Picture(chunk.to_vec()));
    let snapshots = snapshot.as_bytes().chunks(CHUNK_BYTES).map(|chunk| Report::Snapshot(chunk.to_vec()));
    let evidence_json = serde_json::to_string(&evidence).expect(PLAIN_DATA);
    let step = Report::Step(StepDone { step: Some(result.into()), evidence_json, same_page });
    pictures.chain(snapshots).chain([step]).map(|report| v1::AttemptReport { report: Some(report) }).collect()
}

pub fn outcome_message(outcome: &Outcome) -> v1::AttemptReport {
    v1::AttemptReport { report: Some(Report::OutcomeJson(json(outcome))) }
}

pub enum Reported {
    Attempt(AttemptId),
    /// The picture and the snapshot are empty if the step has none.
    Step {
        result: Box<StepResult>,
        evidence_json: String,
        picture: Vec<u8>,
        snapshot: Vec<u8>,
        same_page: bool,
    },
    Outcome(Box<Outcome>),
}

/// Puts chunks back together.
#[derive(Default)]
pub struct Assembler {
    picture: Vec<u8>,
    snapshot: Vec<u8>,
}

impl Assembler {
    pub fn push(&mut self, message: v1::AttemptReport) -> Result<Option<Reported>, Status> {
        match message.report.ok_or_else(|| malformed("report"))? {
            Report::Picture(mut chunk) => self.picture.append(&mut chunk),
            Report::Snapshot(mut chunk) => self.snapshot.append(&mut chunk),
            Report::Attempt(id) => return Ok(Some(Reported::Attempt(id.into()))),
            Report::OutcomeJson(json) => {
                return Ok(Some(Reported::Outcome(serde_json::from_slice(&json).map_err(|_| malformed("outcome"))?)));
            }
            Report::Step(StepDone { step, evidence_json, same_page }) => {
                let Self { picture, snapshot } = std::mem::take(self);
                return Ok(Some(Reported::Step {
                    result: Box::new(step.unwrap_or_default().try_into()?),
                    evidence_json,
                    picture,
                    snapshot,
                    same_page,
                }));
            }
        }
        Ok(None)
    }
}

const PLAIN_DATA: &str = "domain types have only string keys";

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect(PLAIN_DATA)
}

/// The parser's own message could quote a secret.
fn malformed(what: &str) -> Status {
    Status::invalid_argument(format!("malformed {what}: the coordinator and its runners must be the same version"))
}
