//! Servers whose certificates the machine does not trust.

use reprise_tests::{Backend, Project, Site};

on_both_protocols!(a_private_certificate_is_named_until_the_environment_trusts_it);

fn a_private_certificate_is_named_until_the_environment_trusts_it(backend: Backend) {
    let site = Site::start();
    site.page("/", r#"<button onclick="hit('save')">Save</button>"#);
    let front = site.behind_tls();
    let project = Project::new(&site);
    project.write("own.pem", &front.certificate);
    project.write("another.pem", &site.behind_tls().certificate);
    project.test("page", "", &[r#"I open "/""#, r#"I click "Save""#, r#"I see "Done""#]);
    project.test("api", "", &[r#"I send a GET request to "/""#, "the response status is 200"]);

    for (tls, is_trusted) in
        [("{}", false), ("{ca: another.pem}", false), ("{ca: own.pem}", true), ("{verify: false}", true)]
    {
        project.write(
            "reprise.yaml",
            &format!("environments:\n  local:\n    base_url: https://127.0.0.1:{}\n    tls: {tls}\n", front.port),
        );
        let report = project.run(backend, &[]).report();
        for id in ["page", "api"] {
            let test = report.test(id);
            let names_it = test.summary().contains("issuer \"CN=rcgen self signed cert\"");
            assert_eq!((test.status == "passed", names_it), (is_trusted, !is_trusted), "{tls}: {}", test.summary());
        }
    }
}
