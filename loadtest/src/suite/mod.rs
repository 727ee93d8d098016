//! One description of the shop's benchmark tests, written out for each tool so that both do the same work.

mod flows;
mod sentences;
mod specs;

pub use flows::generate;
pub use sentences::write_reprise_project;
pub use specs::write_playwright_specs;

pub const STEPS: usize = 10;

/// Stands in a typed value for what must differ from one run to the next.
const UNIQUE: &str = "{{unique}}";

pub struct BenchTest {
    flow: &'static str,
    number: usize,
    steps: [BenchStep; STEPS],
}

impl BenchTest {
    /// Makes the last step look for a text that the shop never shows.
    pub fn break_last_step(&mut self) {
        self.steps[STEPS - 1] = BenchStep::See("Thank you for your patience".to_owned());
    }

    fn id(&self) -> String {
        format!("{}-{:03}", self.flow, self.number)
    }
}

enum BenchStep {
    Open(String),
    ClickLink(&'static str),
    ClickButton(&'static str),
    ClickInRow {
        button: &'static str,
        row: &'static str,
    },
    Type {
        field: &'static str,
        value: String,
    },
    Select {
        field: &'static str,
        option: &'static str,
    },
    See(String),
    DoNotSee(&'static str),
    SeeHeading(&'static str),
    SeeLink(&'static str),
    UrlContains(&'static str),
    /// A `dt` and its `dd`.
    TermShows {
        term: &'static str,
        value: String,
    },
    CartCount(u32),
}
