//! Every file of `conformance/` on every back end.

use reprise_tests::{Backend, conformance, files_under};

macro_rules! groups {
    ($($group:ident),+) => {
        const GROUPS: &[&str] = &[$(stringify!($group)),+];

        $(mod $group {
            use super::{Backend, conformance};

            #[test]
            fn cdp() {
                conformance::run(stringify!($group), Backend::Chromium);
            }

            #[test]
            fn firefox() {
                conformance::run(stringify!($group), Backend::Firefox);
            }

            #[test]
            fn chromedriver() {
                conformance::run(stringify!($group), Backend::ChromiumWebDriver);
            }
        })+
    };
}

groups!(
    absence,
    actions,
    claims,
    comparisons,
    drawn,
    failures,
    files,
    forms,
    frames,
    healing,
    isolation,
    long_lists,
    navigation,
    phrasings,
    pointer,
    replay,
    running_ahead,
    scopes,
    seeing,
    steps,
    targets,
    text,
    traps,
    values,
    waiting,
    widgets,
    windows
);

#[test]
fn every_file_is_a_listed_group() {
    let files = files_under(&conformance::folder());
    let names: Vec<&str> = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap()).collect();
    assert_eq!(names, GROUPS);
}
