//! Progress on standard error: a line for each finished test and, on a terminal, what is running now.

use super::{plain, terminal, to_stderr, warning};
use indicatif::{ProgressBar, ProgressStyle};
use reprise_domain::results::RunEvent;
use reprise_language::ids::TestId;
use reprise_language::text::count;
use std::time::Duration;

pub struct Progress {
    /// The progress bar, which is hidden in CI and when standard error is not a terminal.
    bar: ProgressBar,
    running: Vec<(TestId, String)>,
}

impl Progress {
    pub fn new() -> Self {
        let bar = if std::env::var_os("CI").is_some() { ProgressBar::hidden() } else { ProgressBar::new(0) };
        if let Ok(style) = ProgressStyle::with_template("{spinner} {pos}/{len} {bar:24} {elapsed}{msg}") {
            bar.set_style(style);
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self { bar, running: Vec::new() }
    }

    pub fn show(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Started(run) => {
                self.bar.set_length(run.tests.len() as u64);
                let target = if run.base_url.is_empty() { String::new() } else { format!(" against {}", run.base_url) };
                self.say(&format!("Running {} in {}{target}", count(run.tests.len(), "test"), run.browser.as_str()));
                run.context.affected.iter().for_each(|affected| self.say(&plain(&format!("Affected: {affected}"))));
                let picked = run.tests.iter().filter_map(|test| {
                    Some(format!("  {:<12} {}: {}", "picked", test.id, test.about.picked.as_ref()?))
                });
                picked.for_each(|line| self.say(&plain(&line)));
                if run.context.seeded {
                    self.say("Each test is given one defect, so here it is good to fail.");
                }
            }
            RunEvent::Warning(text) => self.say(&warning(text)),
            RunEvent::AttemptStarted(test, hypothesis) => {
                if let Some(hypothesis) = hypothesis {
                    self.bar.inc_length(1);
                    self.say(&plain(&format!("  {:<12} {test}: {hypothesis}", "rerun")));
                }
                self.running.push((test.clone(), String::new()));
            }
            RunEvent::StepFinished(test, step) => {
                self.running
                    .iter_mut()
                    .filter(|(id, _)| id == test)
                    .for_each(|(_, last)| *last = format!("{}. {}", step.number, step.text));
            }
            RunEvent::AttemptLost(test, why) => {
                self.running.retain(|(id, _)| id != test);
                self.say(&plain(&format!("  {:<12} {test}: {why}", "lost")));
            }
            RunEvent::TestFinished(test) => {
                self.running.retain(|(id, _)| *id != test.id);
                self.bar.inc(1);
                self.say(&terminal::test_line(test));
            }
            RunEvent::Recorded(..) | RunEvent::Finished(_) => {}
        }
        if !self.bar.is_hidden() {
            let width = usize::from(console::Term::stderr().size().1).saturating_sub(3);
            let line = |(id, step): &(TestId, String)| {
                format!("\n  {}", console::truncate_str(&plain(&format!("{id}  {step}")), width, "…"))
            };
            self.bar.set_message(self.running.iter().take(8).map(line).collect::<String>());
        }
    }

    pub fn shows_steps(&self) -> bool {
        !self.bar.is_hidden()
    }

    pub fn say(&self, line: &str) {
        match self.bar.is_hidden() {
            true => to_stderr(&console::strip_ansi_codes(line)),
            false => self.bar.println(line),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
