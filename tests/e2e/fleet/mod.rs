//! Servers and runners.

mod access;
mod api;
mod budget;
mod guards;
mod losses;
mod scaling;
mod start_up;
mod suite;
mod traces;

use reprise_tests::{Project, Site};

/// A project whose tests each post `started`, wait for the gate to open, and then post `finished`.
struct Gated {
    site: Site,
    project: Project,
}

impl Gated {
    fn new(tests: &[(&str, &str)]) -> Self {
        let site = Site::start();
        site.page("/gate", "shut");
        site.page(
            "/",
            r#"<button onclick="hit('finished', location.search)">Finish</button><script>
              hit('started', location.search);
              const look = async () => (await (await fetch('gate')).text()).endsWith('open') ? say('Ready') : setTimeout(look, 200);
              look();
            </script>"#,
        );
        let project = Project::new(&site);
        for (id, fields) in tests {
            let open = format!(r#"I open "/?{id}={{{{unique}}}}""#);
            project.test(
                id,
                fields,
                &[
                    &open,
                    r#"{then: I see "Ready", timeout: 170s}"#,
                    r#"I click "Finish""#,
                    r#"I see "Done with finished""#,
                ],
            );
        }
        Self { site, project }
    }

    fn open(&self) {
        self.site.page("/gate", "open");
    }

    /// Each is `?test=unique`.
    fn posts(&self, name: &str) -> Vec<String> {
        self.site.hits().into_iter().filter(|hit| hit.name == name).map(|hit| hit.body).collect()
    }
}
