//! Times the same tests in Reprise and in Playwright Test.

use crate::playwright::Playwright;
use crate::reprise::{BenchProject, Reprise};
use crate::timings::Timings;
use anyhow::Result;
use std::num::NonZeroU32;

pub struct Comparison<'a> {
    pub reprise: &'a Reprise,
    pub playwright: &'a Playwright,
    pub project: &'a BenchProject,
    pub rounds: NonZeroU32,
    pub workers: NonZeroU32,
    /// How many of the tests must fail.
    pub broken: usize,
}

struct EvidenceMode {
    name: &'static str,
    reprise_flags: &'static [&'static str],
    playwright_flags: &'static [&'static str],
}

const MODES: [EvidenceMode; 2] = [
    EvidenceMode { name: "Defaults", reprise_flags: &[], playwright_flags: &[] },
    EvidenceMode {
        name: "`--evidence all` against `trace: on`",
        reprise_flags: &["--evidence", "all"],
        playwright_flags: &["--trace", "on"],
    },
];

impl Comparison<'_> {
    /// Gives a Markdown table under a line that says how to read it. Fails if any test does that is not broken.
    pub async fn run(&self) -> Result<String> {
        let tests = self.project.tests;
        let rounds = self.rounds;
        let workers = reprise_language::text::count(self.workers.get() as usize, "worker");
        let mut lines = vec![
            format!("Wall time of {tests} tests on {workers}: the median of {rounds} (min–max).\n"),
            "| Mode | Reprise | Playwright Test | Ratio of medians |".to_owned(),
            "|---|---|---|---|".to_owned(),
        ];
        for mode in &MODES[..if self.broken > 0 { 1 } else { MODES.len() }] {
            let (reprise, playwright) = self.measure(mode).await?;
            let ratio = playwright.median().div_duration_f64(reprise.median());
            lines.push(format!("| {} | {reprise} | {playwright} | {ratio:.2}× |", mode.name));
        }
        Ok(lines.join("\n"))
    }

    /// Times the same actions from a bare protocol script.
    pub async fn floor(&self, suite: &str) -> Result<Timings> {
        let mut timings = Timings::default();
        for _ in 0..self.rounds.get() {
            timings.push(self.playwright.time_floor(suite, self.project, self.workers).await?);
        }
        Ok(timings)
    }

    /// The tools alternate so that a change in the machine's load falls on both.
    async fn measure(&self, mode: &EvidenceMode) -> Result<(Timings, Timings)> {
        let workers = self.workers.to_string();
        let [reprise_flags, playwright_flags] =
            [mode.reprise_flags, mode.playwright_flags].map(|own| [own, &["--workers", &workers]].concat());
        // Reprise writes its recordings here and Playwright fills its cache of compiled specs.
        eprintln!("{}: warming up", mode.name);
        self.reprise.time_with_failures(self.project, &reprise_flags, self.broken).await?;
        self.playwright.time(self.project, &playwright_flags, self.broken).await?;

        let mut reprise = Timings::default();
        let mut playwright = Timings::default();
        for round in 1..=self.rounds.get() {
            let ours = self.reprise.time_with_failures(self.project, &reprise_flags, self.broken).await?;
            let theirs = self.playwright.time(self.project, &playwright_flags, self.broken).await?;
            eprintln!("{}: round {round}: Reprise {ours:.2?}, Playwright {theirs:.2?}", mode.name);
            reprise.push(ours);
            playwright.push(theirs);
        }
        Ok((reprise, playwright))
    }
}
