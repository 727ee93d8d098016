//! Black-box tests of the `reprise` binary against real browsers. One binary, because each costs a link.

/// Makes a test for each protocol, CDP and WebDriver, from functions that take a `Backend`.
macro_rules! on_both_protocols {
    ($($test:ident),+ $(,)?) => {
        mod chromium {
            $(#[test]
            fn $test() {
                super::$test(reprise_tests::Backend::Chromium);
            })+
        }
        mod firefox {
            $(#[test]
            fn $test() {
                super::$test(reprise_tests::Backend::Firefox);
            })+
        }
    };
}

mod agent;
mod app;
mod applications;
mod back_ends;
mod certificates;
mod check;
mod clashes;
mod commands;
mod conformance;
mod damage;
mod environments;
mod evidence;
mod exit_codes;
mod fleet;
mod grid;
mod heals;
mod isolation;
mod lifecycle;
mod marks;
mod model_checks;
mod model_errors;
mod model_guards;
mod oracle;
mod recordings;
mod regressions;
mod reports;
mod reruns;
mod review;
mod scheduling;
mod secrets;
mod selection;
mod stalls;
mod targets;
mod team;
mod todos;
mod trust;
mod upgrade;
