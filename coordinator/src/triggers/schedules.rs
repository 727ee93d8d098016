//! Starts runs at set times. Every coordinator tries each schedule that is due, and the run's idempotency key ensures
//! that only one run starts.

use crate::auth::Caller;
use crate::clock::now;
use crate::db::{Database, Value, all, execute, to_json, values};
use crate::error::{Error, Result};
use crate::names::check_name;
use crate::outbox;
use crate::projects::Projects;
use crate::runs::{IdempotencyKey, Runs};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reprise_domain::schedule::Schedule;
use reprise_language::problem::{Mistake, suggest};
use reprise_language::suite::{Selection, SuiteOptions};
use std::sync::Arc;
use std::time::Duration;

pub struct Schedules {
    pub db: Database,
    pub projects: Arc<Projects>,
    pub runs: Arc<Runs>,
}

impl Schedules {
    /// Stores the schedule in place of any of the same name, and returns it with the time of its first run.
    pub async fn add(&self, mut schedule: Schedule) -> Result<Schedule> {
        check_name("schedule's name", &schedule.name)?;
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        schedule.cron = schedule.cron.trim().to_owned();
        schedule.zone = given(&schedule.zone).unwrap_or_else(|| "UTC".to_owned());
        schedule.plan = schedule.plan.as_deref().and_then(given);
        schedule.environment = schedule.environment.as_deref().and_then(given);
        schedule.due_at = next_after(&schedule, now())?;
        if !self.projects.has_tests(&schedule.project).await? {
            let why = "a schedule runs the tests that the server keeps: store them with `reprise tests push --main`";
            return Err(Error::Invalid(why.to_owned()));
        }
        let config = self.projects.config(&schedule.project).await?;
        for (what, name, known) in [
            ("plan", &schedule.plan, Vec::from_iter(config.plans.keys())),
            ("environment", &schedule.environment, config.environments.keys().collect()),
        ] {
            if let Some(name) = name.as_ref().filter(|name| !known.contains(name)) {
                return Err(Error::Invalid(format!("unknown {what} `{name}`: {}", suggest(name, known))));
            }
        }
        let sql = "INSERT INTO schedules VALUES ($1, $2, $3, $4) ON CONFLICT (project, name) DO UPDATE SET due_at = $3, schedule = $4";
        execute(&self.db.pool, sql, values![&schedule.project, &schedule.name, schedule.due_at, to_json(&schedule)?])
            .await?;
        Ok(Schedule { obstacle: self.runs.obstacle(&schedule.project, options_of(&schedule)).await?, ..schedule })
    }

    /// Returns the project's schedules, each with anything that would keep it from starting now.
    pub async fn list(&self, project: &str) -> Result<Vec<Schedule>> {
        let mut schedules = self.matching("project = $1 ORDER BY name", values![project]).await?;
        for schedule in &mut schedules {
            schedule.obstacle = self.runs.obstacle(project, options_of(schedule)).await?;
        }
        Ok(schedules)
    }

    pub async fn remove(&self, project: &str, name: &str) -> Result<()> {
        match execute(&self.db.pool, "DELETE FROM schedules WHERE project = $1 AND name = $2", values![project, name])
            .await?
        {
            0 => Err(Error::NotFound(format!("there is no schedule `{name}`"))),
            _ => Ok(()),
        }
    }

    pub async fn keep_starting(self: Arc<Self>) {
        loop {
            for schedule in self.matching("due_at <= $1", values![now()]).await.unwrap_or_default() {
                // An error is ignored: if the database is unavailable, the schedule is still due when it is back.
                let _ = self.fire(schedule).await;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Starts a schedule's run and sets its next time. Any times that were missed while no coordinator was up lead to
    /// just one run.
    async fn fire(&self, mut schedule: Schedule) -> Result<()> {
        let due_at = schedule.due_at;
        let options = options_of(&schedule);
        let key = format!("schedule {} {due_at}", crate::vault::hash(schedule.name.as_bytes()));
        let caller = Caller::named(&format!("the schedule {}", schedule.name));
        let started = self
            .runs
            .start(&caller, &schedule.project, options, Some(IdempotencyKey { key, digest: String::new() }))
            .await;
        match &started {
            Ok(_) => {}
            Err(Error::Database(_) | Error::Full(_)) => return started.map(drop),
            Err(error) => tracing::warn!("the schedule {} could not start its run: {error}", schedule.name),
        }
        schedule.error = started.as_ref().err().map(Error::to_string);
        schedule.last_run = started.ok();
        schedule.due_at = next_after(&schedule, now()).unwrap_or(i64::MAX);
        // This changes nothing if the schedule has been moved on, replaced or removed meanwhile.
        let sql = "UPDATE schedules SET due_at = $3, schedule = $4 WHERE project = $1 AND name = $2 AND due_at = $5";
        let values = values![&schedule.project, &schedule.name, schedule.due_at, to_json(&schedule)?, due_at];
        let mut transaction = self.db.begin().await?;
        if execute(&mut *transaction, sql, values).await? > 0 && schedule.error.is_some() {
            outbox::add_failed_start(&mut transaction, &Schedule { due_at, ..schedule }).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn matching(&self, condition: &str, values: Vec<Value>) -> Result<Vec<Schedule>> {
        let sql = format!("SELECT due_at, schedule FROM schedules WHERE {condition}");
        let rows: Vec<(i64, Schedule)> = all(&self.db.pool, &sql, values).await?;
        Ok(rows.into_iter().map(|(due_at, schedule)| Schedule { due_at, ..schedule }).collect())
    }
}

fn options_of(schedule: &Schedule) -> SuiteOptions {
    let selection = Selection { plan: schedule.plan.clone(), ..Selection::default() };
    SuiteOptions { selection, environment: schedule.environment.clone(), ..SuiteOptions::default() }
}

/// Returns the schedule's next time after `after`, in its time zone. A time that a daylight saving change skips comes
/// just after the change, and a time that it repeats comes only once.
fn next_after(schedule: &Schedule, after: i64) -> std::result::Result<i64, Mistake> {
    let zone =
        TimeZone::get(&schedule.zone).map_err(|_| "give the time zone by its IANA name, such as Europe/Paris")?;
    let malformed =
        || -> Mistake { "write the times as five cron fields that come round, such as `0 6 * * MON-FRI`".into() };
    let is_plain =
        schedule.cron.split_whitespace().count() == 5 && schedule.cron.len() < 256 && schedule.cron.is_ascii();
    let cron = is_plain
        .then(|| cronexpr::parse_crontab(&format!("{} UTC", schedule.cron.to_uppercase())).ok())
        .flatten()
        .ok_or_else(malformed)?;
    let on_the_clock = |at: i64, zone: &TimeZone| Some(zone.to_datetime(Timestamp::from_millisecond(at).ok()?));
    let instant = |time, zone: &TimeZone| Some(zone.to_timestamp(time).ok()?.as_millisecond());
    let times = || {
        let start =
            cronexpr::MakeTimestamp::from_millisecond(instant(on_the_clock(after, &zone)?, &TimeZone::UTC)?).ok()?;
        let times = cron
            .iter_after(start)
            .ok()?
            .map_while(|time| instant(on_the_clock(time.ok()?.timestamp().as_millisecond(), &TimeZone::UTC)?, &zone));
        times.into_iter().find(|at| *at > after)
    };
    times().ok_or_else(malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_the_zone_s_and_comes_once_when_the_clocks_change() {
        for (cron, after, next) in [
            ("0 6 * * mon-fri", "2027-01-01T05:00:00Z", Some("2027-01-04T05:00:00Z")),
            ("0 6 * * *", "2027-07-01T00:00:00Z", Some("2027-07-01T04:00:00Z")),
            ("30 2 * * *", "2027-03-27T12:00:00Z", Some("2027-03-28T01:30:00Z")),
            ("30 2 * * *", "2027-10-30T12:00:00Z", Some("2027-10-31T00:30:00Z")),
            ("30 2 * * *", "2027-10-31T01:10:00Z", Some("2027-11-01T01:30:00Z")),
            ("0 0 30 2 *", "2027-01-01T00:00:00Z", None),
            ("0 6 * *", "2027-01-01T00:00:00Z", None),
        ] {
            let schedule = Schedule { cron: cron.to_owned(), zone: "Europe/Paris".to_owned(), ..Schedule::default() };
            let at = |time: &str| time.parse::<Timestamp>().unwrap().as_millisecond();
            assert_eq!(next_after(&schedule, at(after)).ok(), next.map(at), "{cron} after {after}");
        }
    }
}
