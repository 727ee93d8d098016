//! Every file of `conformance/` on every back end.
//!
//! Each file has its own test on CDP. A browser takes seconds to start over WebDriver, so there a set of files shares one.

use reprise_tests::{Backend, conformance, files_under};

macro_rules! sets {
    ($($set:ident: $($group:ident),+;)+) => {
        const GROUPS: &[&str] = &[$($(stringify!($group),)+)+];

        $(mod $set {
            use super::{Backend, conformance};

            $(#[test]
            fn $group() {
                conformance::run(&[stringify!($group)], Backend::Chromium);
            })+

            #[test]
            fn firefox() {
                conformance::run(&[$(stringify!($group)),+], Backend::Firefox);
            }

            #[test]
            fn chromedriver() {
                conformance::run(&[$(stringify!($group)),+], Backend::ChromiumWebDriver);
            }
        })+
    };
}

sets! {
    acting: actions, forms, pointer;
    browsing: failures, frames, navigation, windows;
    checking: claims, comparisons, seeing, text, values;
    finding: long_lists, phrasings, scopes, targets, traps;
    running: files, healing, isolation, replay, steps;
    timing: absence, running_ahead, waiting;
    working_widgets: drawn, widgets;
}

#[test]
fn every_file_is_a_listed_group() {
    let files = files_under(&conformance::folder());
    let names: Vec<&str> = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap()).collect();
    let mut listed = GROUPS.to_vec();
    listed.sort();
    assert_eq!(names, listed);
}
