//! Which steps of a proposal may pay, delete or send without a person having read them.

use super::files::ProjectFiles;
use crate::consequence::consequential;
use crate::lineage::Lineage;
use reprise_language::lessons::Guidance;
use reprise_language::problem::Mistake;
use reprise_language::sentence::Sentence;
use reprise_language::suite::Selection;
use reprise_language::test::Test;

/// Describes each consequential step of the chosen tests, and of those that they need, that main lacks in this form.
pub fn unreviewed_steps(
    main: &ProjectFiles,
    proposed: &ProjectFiles,
    selection: &Selection,
) -> Result<Vec<String>, Mistake> {
    let (main, _) = main.read();
    let (project, _) = proposed.read();
    let config = project.config.clone().unwrap_or_default();
    let chosen = selection.filter(&config, project.tests.iter().map(|(id, test)| (id, &test.about)))?;
    let upstream = Lineage::upstream(project.tests.values());

    let mut steps = Vec::new();
    for test in upstream.reach(chosen).into_iter().map(|id| &project.tests[id]).filter(|test| test.skip.is_none()) {
        let on_main = main.tests.get(&test.id);
        if on_main.is_some_and(|reviewed| does_the_same(reviewed, test)) {
            continue;
        }
        let own = consequential(&[&test.steps[..], &test.after].concat(), 0).into_iter().map(|(_, step)| step);
        // New lessons need review too, since a lesson can insert a step or point one at another element.
        let has_new_lessons = lessons(test) != on_main.map(lessons).unwrap_or_default();
        let taught = has_new_lessons.then(|| "it has lessons that nobody has reviewed".to_owned());
        steps.extend(own.chain(taught).map(|step| format!("{}, {step}", test.id)));
    }
    Ok(steps)
}

fn does_the_same(reviewed: &Test, test: &Test) -> bool {
    reviewed.skip.is_none()
        && reviewed.login == test.login
        && sentences(reviewed) == sentences(test)
        && lessons(reviewed) == lessons(test)
}

fn sentences(test: &Test) -> Vec<&Sentence> {
    test.steps.iter().chain(&test.after).map(|step| &step.sentence).collect()
}

fn lessons(test: &Test) -> Vec<&Guidance> {
    test.steps.iter().chain(&test.after).filter_map(|step| step.guidance.as_deref()).collect()
}
