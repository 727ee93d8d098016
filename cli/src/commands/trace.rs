//! `reprise trace`: where a run's time went, from what is stored. It needs no collector.

use crate::arguments::Remote;
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{duration, plain, to_stdout};
use reprise_domain::timing::Timing;
use reprise_language::text::count;

pub async fn trace(id: &str, as_json: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let run = Client::existing(remote, &Folder::find(&[])?).await?.run(id).await?;
    let timing = Timing::of(&run, jiff::Timestamp::now().as_millisecond());
    if as_json {
        let mut value = serde_json::json!(timing);
        value["run"] = run.id.as_str().into();
        value["trace_id"] = run.trace_id.into();
        to_stdout(&format!("{value:#}"));
        return Ok(Exit::Success);
    }
    let trace = run.trace_id.map(|id| format!(", trace {id}")).unwrap_or_default();
    to_stdout(&plain(&format!("Run {}{trace}", run.id)));
    for (title, parts) in [("On the clock", &timing.wall_ms), ("In all attempts together", &timing.attempts_ms)] {
        let total: u64 = parts.values().sum();
        to_stdout(&format!("\n{title}: {}", duration(total)));
        for (what, part) in parts.iter().filter(|(_, part)| **part > 0) {
            to_stdout(&format!("  {:>10} {:>4}%  {what}", duration(*part), (part * 100 + total / 2) / total));
        }
    }
    let median = duration(timing.median_wait_ms);
    let longest = duration(timing.longest_wait_ms);
    to_stdout(&format!("\nFrom ready to started: {median} at the median, {longest} at most\n\nRunners"));
    for (name, runner) in &timing.runners {
        let ways: Vec<String> = runner.ways.iter().map(|(way, claims)| format!("{claims} {}", way.as_str())).collect();
        let attempts = count(runner.ways.values().sum(), "attempt");
        to_stdout(&plain(&format!("  {:>10}  {name}: {attempts} ({})", duration(runner.busy_ms), ways.join(", "))));
    }
    to_stdout("\nSlowest steps");
    for step in &timing.slowest_steps {
        to_stdout(&plain(&format!("  {:>10}  {}, step {}: {}", duration(step.ms), step.test, step.number, step.text)));
    }
    Ok(Exit::Success)
}
