//! Converts the jobs that are sent to a runner, and the reports that it sends back.

use super::Convert;
use crate::v1;
use crate::v1::attempt_report::{Report, StepDone};
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_domain::results::{StepResult, Trace};
use reprise_domain::scheduling::{Abilities, Loss};
use reprise_language::ids::AttemptId;
use reprise_language::settings::parse_label;
use serde::{Deserialize, Serialize};
use tonic::Status;

/// The JSON value of the Kafka record that offers an attempt. Its trace context is in the record's `traceparent`
/// header.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub attempt: AttemptId,
}

pub enum Reported {
    Step(Box<ReportedStep>),
    Outcome(Box<AttemptOutcome>),
    Loss(Loss),
}

/// A finished step as a runner reports it. The picture and the snapshot are empty if the step has none of its own.
pub struct ReportedStep {
    pub result: StepResult,
    pub evidence_json: String,
    pub picture: Vec<u8>,
    pub snapshot: Vec<u8>,
    pub snapshot_of: Option<u32>,
    pub trace: Option<Box<Trace>>,
}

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

impl ReportedStep {
    /// Prepares a step's report for sending. `last_snapshot` is the number of the latest step that had a snapshot of
    /// its own.
    pub fn new(step: StepReport, last_snapshot: Option<u32>) -> Self {
        Self {
            snapshot_of: last_snapshot.filter(|_| step.same_page && step.snapshot.is_none()),
            evidence_json: serde_json::to_string(&step.evidence).expect(PLAIN_DATA),
            picture: step.picture.unwrap_or_default(),
            snapshot: step.snapshot.unwrap_or_default().into_bytes(),
            result: step.result,
            trace: step.trace,
        }
    }
}

impl From<Reported> for Report {
    fn from(reported: Reported) -> Self {
        match reported {
            Reported::Outcome(outcome) => Self::OutcomeJson(json(&outcome)),
            Reported::Loss(loss) => Self::LossJson(json(&loss)),
            Reported::Step(step) => {
                let ReportedStep { result, evidence_json, picture, snapshot, snapshot_of, trace } = *step;
                let trace_json = trace.as_ref().map(json);
                Self::Step(StepDone {
                    step: result.to_wire(),
                    evidence_json,
                    picture,
                    snapshot,
                    snapshot_of,
                    trace_json,
                })
            }
        }
    }
}

impl TryFrom<Option<Report>> for Reported {
    type Error = Status;

    fn try_from(report: Option<Report>) -> Result<Self, Status> {
        Ok(match report.ok_or_else(|| malformed("report"))? {
            Report::OutcomeJson(json) => {
                Self::Outcome(serde_json::from_slice(&json).map_err(|_| malformed("outcome"))?)
            }
            Report::LossJson(json) => Self::Loss(serde_json::from_slice(&json).map_err(|_| malformed("loss"))?),
            Report::Step(StepDone { step, evidence_json, picture, snapshot, snapshot_of, trace_json }) => {
                let trace =
                    trace_json.map(|json| serde_json::from_slice(&json)).transpose().map_err(|_| malformed("trace"))?;
                let result = StepResult::from_wire(step)?;
                Self::Step(Box::new(ReportedStep { result, evidence_json, picture, snapshot, snapshot_of, trace }))
            }
        })
    }
}

pub fn abilities(browsers: Vec<i32>, labels: &[String]) -> Result<Abilities, Status> {
    Ok(Abilities {
        browsers: Convert::from_wire(browsers)?,
        labels: labels
            .iter()
            .map(|label| parse_label(label))
            .collect::<Result<_, _>>()
            .map_err(Status::invalid_argument)?,
    })
}

/// Returns a runner's browsers and labels in the form that messages hold them.
pub fn wire_abilities(abilities: &Abilities) -> (Vec<i32>, Vec<String>) {
    let Abilities { browsers, labels } = abilities.clone();
    (browsers.to_wire(), labels.to_wire())
}

const PLAIN_DATA: &str = "domain types have only string keys";

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect(PLAIN_DATA)
}

/// Returns the error for JSON that cannot be parsed. It leaves out the parser's own message, which could quote a
/// secret.
fn malformed(what: &str) -> Status {
    Status::invalid_argument(format!("malformed {what}: the coordinator and its runners must be the same version"))
}
