//! An enum travels as the value that is named for its word: `not_verified` is `STATUS_NOT_VERIFIED`.
//!
//! So a new variant needs only its line in the `.proto` file. The test below fails until it has one.

use super::Convert;
use crate::v1;
use reprise_domain::access::TokenRole;
use reprise_domain::change_sets::overview::{FileChange, ProposalState};
use reprise_domain::change_sets::revisions::RevisionKind;
use reprise_domain::change_sets::set::{ChangeSetState, Decision};
use reprise_domain::corrections::{MarkKind, MarkOutcome};
use reprise_domain::defects::DefectKind;
use reprise_domain::failure::{FailureDetail, FailureKind};
use reprise_domain::notifications::connection::ConnectionKind;
use reprise_domain::quality::Topic;
use reprise_domain::quality::history::{CheckChangeKind, Exercise};
use reprise_domain::quality::maintenance::MaintenanceStanding;
use reprise_domain::quality::sensitivity::{Catch, TriageDecision};
use reprise_domain::quality::strength::{Grade, StrengthStanding};
use reprise_domain::quality::view::Tone;
use reprise_domain::recording::Healer;
use reprise_domain::results::{Cause, CauseDetail, Confidence, Mode, RunState, Section, Status, Verdict, Way};
use reprise_language::lessons::LessonKind;
use reprise_language::settings::BrowserName;
use reprise_language::settings::model::Tier;
use reprise_language::test::Priority;

macro_rules! enums {
    ($($domain:ident = $wire:ident as $prefix:literal,)*) => {
        $(impl Convert<i32> for $domain {
            fn to_wire(self) -> i32 {
                v1::$wire::from_str_name(&value_name($prefix, self.as_str())).unwrap_or_default().into()
            }

            fn from_wire(number: i32) -> Result<Self, tonic::Status> {
                let name = v1::$wire::try_from(number).unwrap_or_default().as_str_name();
                let found = Self::ALL.iter().find(|variant| value_name($prefix, variant.as_str()) == name);
                found.copied().ok_or_else(|| {
                    tonic::Status::invalid_argument(concat!("a ", stringify!($wire), " is missing, or unknown to this version"))
                })
            }
        })*

        #[test]
        fn every_variant_has_its_value_and_no_value_is_read_as_a_default() {
            $(
                for &variant in $domain::ALL {
                    let number: i32 = variant.to_wire();
                    assert_eq!($domain::from_wire(number).ok(), Some(variant), "{}", value_name($prefix, variant.as_str()));
                }
                assert!($domain::from_wire(0).is_err() && $domain::from_wire(1000).is_err());
            )*
        }
    };
}

fn value_name(prefix: &str, word: &str) -> String {
    format!("{prefix}_{}", word.to_ascii_uppercase().replace('-', "_"))
}

enums! {
    RevisionKind = RevisionKind as "REVISION_KIND",
    BrowserName = Browser as "BROWSER",
    Catch = Catch as "CATCH",
    Cause = Cause as "CAUSE",
    ChangeSetState = ChangeSetState as "CHANGE_SET_STATE",
    CheckChangeKind = CheckChangeKind as "CHECK_CHANGE_KIND",
    Confidence = Confidence as "CONFIDENCE",
    ConnectionKind = ConnectionKind as "CONNECTION_KIND",
    Decision = Decision as "DECISION",
    DefectKind = DefectKind as "DEFECT_KIND",
    Exercise = Exercise as "EXERCISE",
    CauseDetail = CauseDetail as "CAUSE_DETAIL",
    FailureDetail = FailureDetail as "FAILURE_DETAIL",
    FailureKind = FailureKind as "FAILURE_KIND",
    FileChange = FileChange as "FILE_CHANGE",
    Grade = Grade as "GRADE",
    Healer = Healer as "HEALER",
    LessonKind = LessonKind as "LESSON_KIND",
    MaintenanceStanding = MaintenanceStanding as "MAINTENANCE_STANDING",
    MarkKind = MarkKind as "MARK_KIND",
    MarkOutcome = MarkOutcome as "MARK_OUTCOME",
    Mode = Mode as "MODE",
    Tier = ModelTier as "MODEL_TIER",
    Priority = Priority as "PRIORITY",
    ProposalState = ProposalState as "PROPOSAL_STATE",
    RunState = RunState as "RUN_STATE",
    Section = Section as "SECTION",
    Status = Status as "STATUS",
    StrengthStanding = StrengthStanding as "STRENGTH_STANDING",
    TokenRole = TokenRole as "TOKEN_ROLE",
    Tone = Tone as "TONE",
    Topic = Topic as "TOPIC",
    TriageDecision = TriageDecision as "TRIAGE_DECISION",
    Verdict = Verdict as "VERDICT",
    Way = Way as "WAY",
}
