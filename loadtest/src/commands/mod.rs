//! The subcommands, one module each.

mod agent;
mod faults;
mod footprint;
mod heal;
mod kinds;
mod load;
mod pages;
mod real;
mod review;
mod scale;
mod schedule;
mod speed;
mod trust;

use crate::application::{DJANGO, JUPYTERLAB};
use crate::reprise::Reprise;
use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Benchmark {
    /// Time 40 tests of the demo shop in Reprise and in Playwright Test
    Speed(speed::SpeedOptions),
    /// Time the Django admin suite in Reprise and in Playwright Test, and its floor
    Django(real::RealOptions),
    /// Time the JupyterLab suite in Reprise and in Playwright Test, and its floor
    Jupyterlab(real::RealOptions),
    /// Time very large pages, and pages that wait, in Reprise and in Playwright Test
    Kinds,
    /// Time each command, page and tool on a project, and on one with ten times the tests
    Scale(scale::ScaleOptions),
    /// Measure the time of one trivial test, and Reprise's own peak memory
    Footprint,
    /// Count how often Reprise heals a changed page, refuses, or acts on the wrong element
    Heal(heal::HealOptions),
    /// Count how many free-form tasks a model gets right, and how many false claims it lets pass
    Agent(agent::AgentOptions),
    /// Count how often the review names the right cause of an injected fault
    Faults(faults::FaultsOptions),
    /// Time the review of 10,000 results
    Review,
    /// Time check strength on 10,000 checks and sensitivity against a normal run, and apply both to the Django admin suite
    Trust,
    /// Submit runs to a fleet at a fixed rate, break it if asked, and audit every attempt
    Load(load::LoadOptions),
    /// Time a fleet on tests of very different lengths, and on a small run behind a large one
    Schedule,
    /// Time the web app's pages, with 10,000 runs stored and on a run of 5,000 tests
    Pages(pages::PagesOptions),
    /// Be one simulated runner
    #[command(hide = true)]
    Simulate(crate::fleet::simulation::SimulationOptions),
}

impl Benchmark {
    pub async fn run(self, reprise: &Reprise) -> Result<()> {
        match self {
            Self::Speed(options) => speed::run(reprise, options).await,
            Self::Django(options) => real::run(reprise, DJANGO, options).await,
            Self::Jupyterlab(options) => real::run(reprise, JUPYTERLAB, options).await,
            Self::Kinds => kinds::run(reprise).await,
            Self::Scale(options) => scale::run(reprise, options).await,
            Self::Footprint => footprint::run(reprise).await,
            Self::Heal(options) => heal::run(reprise, options).await,
            Self::Agent(options) => agent::run(reprise, options).await,
            Self::Faults(options) => faults::run(reprise, options).await,
            Self::Load(options) => load::run(reprise, options).await,
            Self::Trust => trust::run(reprise).await,
            Self::Schedule => schedule::run(reprise).await,
            Self::Pages(options) => pages::run(reprise, options).await,
            Self::Simulate(options) => crate::fleet::simulation::run(options).await,
            Self::Review => {
                review::run();
                Ok(())
            }
        }
    }
}
