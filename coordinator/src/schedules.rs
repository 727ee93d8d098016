//! Runs that start by themselves. Every coordinator tries each that is due, and the run's key lets only one through.

use crate::access::Caller;
use crate::submit::check_name;
use crate::{Coordinator, Error, Result, now};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reprise_language::ids::RunId;
use reprise_language::problem::suggest;
use reprise_language::suite::{Options, Selection};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    pub project: String,
    pub name: String,
    pub cron: String,
    pub zone: String,
    pub plan: Option<String>,
    pub environment: Option<String>,
    pub due_at: i64,
    pub last_run: Option<RunId>,
    /// Why its last run could not start.
    pub error: Option<String>,
}

impl Schedule {
    /// By the zone's clock: a time that a change of the clocks skips comes just after it, and one that it repeats comes once.
    fn next_after(&self, after: i64) -> std::result::Result<i64, String> {
        let zone =
            TimeZone::get(&self.zone).map_err(|_| "give the time zone by its IANA name, such as Europe/Paris")?;
        let malformed = || "write the times as five cron fields that come round, such as `0 6 * * MON-FRI`".to_owned();
        let is_plain = self.cron.split_whitespace().count() == 5 && self.cron.len() < 256 && self.cron.is_ascii();
        let cron = is_plain
            .then(|| cronexpr::parse_crontab(&format!("{} UTC", self.cron.to_uppercase())).ok())
            .flatten()
            .ok_or_else(malformed)?;
        let on_the_clock = |at: i64, zone: &TimeZone| Some(zone.to_datetime(Timestamp::from_millisecond(at).ok()?));
        let instant = |time, zone: &TimeZone| Some(zone.to_timestamp(time).ok()?.as_millisecond());
        let times = || {
            let start =
                cronexpr::MakeTimestamp::from_millisecond(instant(on_the_clock(after, &zone)?, &TimeZone::UTC)?)
                    .ok()?;
            let times = cron.iter_after(start).ok()?.map_while(|time| {
                instant(on_the_clock(time.ok()?.timestamp().as_millisecond(), &TimeZone::UTC)?, &zone)
            });
            times.into_iter().find(|at| *at > after)
        };
        times().ok_or_else(malformed)
    }
}

impl Coordinator {
    /// `field` gives an empty text for what was left out.
    pub(crate) async fn add_schedule<'f>(
        &self,
        project: &str,
        name: &str,
        field: impl Fn(&str) -> &'f str,
    ) -> Result<Schedule> {
        self.needs_a_server()?;
        check_name("schedule's name", name)?;
        let given = |name| Some(field(name).trim().to_owned()).filter(|text| !text.is_empty());
        let (cron, zone) = (given("cron").unwrap_or_default(), given("zone").unwrap_or_else(|| "UTC".to_owned()));
        let mut schedule = Schedule {
            project: project.to_owned(),
            name: name.to_owned(),
            plan: given("plan"),
            environment: given("environment"),
            cron,
            zone,
            ..Schedule::default()
        };
        schedule.due_at = schedule.next_after(now()).map_err(Error::Invalid)?;
        if !self
            .store
            .projects(&[project.to_owned()].into_iter().collect())
            .await?
            .iter()
            .any(|(_, has_tests)| *has_tests)
        {
            return Err(Error::Invalid(
                "a schedule runs the tests that the server keeps: store them with `reprise tests push --main`"
                    .to_owned(),
            ));
        }
        let config = self.config(project).await?;
        for (what, name, known) in [
            ("plan", &schedule.plan, Vec::from_iter(config.plans.keys())),
            ("environment", &schedule.environment, config.environments.keys().collect()),
        ] {
            if let Some(name) = name.as_ref().filter(|name| !known.contains(name)) {
                return Err(Error::Invalid(format!("unknown {what} `{name}`: {}", suggest(name, known))));
            }
        }
        self.store.add_schedule(&schedule).await.map(|()| schedule)
    }

    pub(crate) async fn keep_schedules(self) {
        loop {
            for schedule in self.store.due_schedules(now()).await.unwrap_or_default() {
                // If the database is away, it is still due when that is back.
                let _ = self.fire(schedule).await;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// The times that were missed while no coordinator was up make one run.
    async fn fire(&self, mut schedule: Schedule) -> Result<()> {
        let selection = Selection { plan: schedule.plan.clone(), ..Selection::default() };
        let (options, due_at) =
            (Options { selection, environment: schedule.environment.clone(), ..Options::default() }, schedule.due_at);
        let key = format!("schedule {} {due_at}", crate::vault::hash(schedule.name.as_bytes()));
        (schedule.last_run, schedule.error) = match self
            .start_once(
                &Caller::named(&format!("the schedule {}", schedule.name)),
                &schedule.project,
                options,
                Some((key, String::new())),
            )
            .await
        {
            Ok(run) => (Some(run), None),
            Err(error @ (Error::Database(_) | Error::Full(_))) => return Err(error),
            Err(error) => {
                tracing::warn!("the schedule {} could not start its run: {error}", schedule.name);
                (None, Some(error.to_string()))
            }
        };
        schedule.due_at = schedule.next_after(now()).unwrap_or(i64::MAX);
        self.store.advance_schedule(&schedule, due_at).await
    }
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
            let (schedule, at) = (
                Schedule { cron: cron.to_owned(), zone: "Europe/Paris".to_owned(), ..Schedule::default() },
                |time: &str| time.parse::<Timestamp>().unwrap().as_millisecond(),
            );
            assert_eq!(schedule.next_after(at(after)).ok(), next.map(at), "{cron} after {after}");
        }
    }
}
