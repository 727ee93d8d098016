//! An application of alike features that a test can break one by one, and a project that tests them.

use crate::{Backend, Output, Project, Site};

pub struct Features {
    pub site: Site,
    pub project: Project,
}

/// What happens when a feature's "Save" button is clicked.
#[derive(Clone, Copy)]
pub enum Behaviour {
    Works,
    /// Its endpoint answers with this status.
    Answers(u16),
    Throws,
    /// It confirms long after the step's timeout.
    Late,
    /// It confirms in other words.
    Reworded,
    Hangs,
    /// The button cannot be clicked until long after the step's timeout.
    StartsLate,
    /// There is no button, because the page's own request answers 500.
    FailsToLoad,
}

impl Features {
    /// Each feature works, and has a test of the same id.
    pub fn start(ids: &[&str]) -> Self {
        let site = Site::start();
        let project = Project::configured(&site, &["timeout: 500ms"], "");
        let features = Self { site, project };
        for id in ids {
            features.set(id, Behaviour::Works);
            features.test(id, id, "");
        }
        features
    }

    /// Writes a test of a feature: it opens the page, clicks at step 2 and checks at step 3.
    pub fn test(&self, id: &str, feature: &str, fields: &str) {
        let open = format!(r#"I open "/{feature}/""#);
        self.project.test(id, fields, &[&open, r#"I click "Save""#, r#"I see "Your changes were saved""#]);
    }

    /// Adds to the top level of `reprise.yaml`.
    pub fn configure(&self, yaml: &str) {
        self.project.write("reprise.yaml", &format!("{}{yaml}\n", self.project.read("reprise.yaml")));
    }

    pub fn set(&self, feature: &str, behaviour: Behaviour) {
        self.site.page(&format!("/{feature}/"), &behaviour.page());
    }

    /// For one visit, after any that are already queued.
    pub fn once(&self, feature: &str, behaviour: Behaviour) {
        self.site.page_once(&format!("/{feature}/"), &behaviour.page());
    }

    /// How often the feature's endpoint was called, in every run so far.
    pub fn saves(&self, feature: &str) -> usize {
        self.site.hits().iter().filter(|hit| hit.name == "save" && hit.folder == format!("/{feature}")).count()
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.project.run(Backend::Chromium, args)
    }

    pub fn run_with_reruns(&self, args: &[&str]) -> Output {
        self.project.run_with_reruns(args)
    }
}

impl Behaviour {
    fn page(self) -> String {
        let status = if let Self::Answers(status) = self { status } else { 200 };
        let on_success = match self {
            Self::Throws => "answer.record.show()",
            Self::Late => "say('Saving…'); setTimeout(say, 20000, 'Your changes were saved')",
            Self::Reworded => "say('Your changes have been saved')",
            Self::Hangs => "await fetch('never', {method: 'POST'})",
            _ => "say('Your changes were saved')",
        };
        let on_load = match self {
            Self::StartsLate => "button.disabled = true; setTimeout(() => button.disabled = false, 20000)",
            Self::FailsToLoad => {
                "button.remove(); fetch('hit/load?status=500').then(() => say('Something went wrong'))"
            }
            _ => "",
        };
        format!(
            r#"<h1>Settings</h1><button id="button">Save</button>
            <script>
              button.onclick = async () => {{
                const answer = await fetch('hit/save?status={status}', {{method: 'POST'}});
                if (answer.ok) {{ {on_success} }} else {{ say('Something went wrong') }}
              }};
              {on_load}
            </script>"#
        )
    }
}
