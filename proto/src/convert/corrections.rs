//! Converts marks and lessons to and from their API messages.

use super::{Convert, lists, messages};
use crate::v1;
use reprise_domain::corrections::records::{JudgedExample, LearnedLesson, MarkRecord};
use reprise_domain::corrections::{FileDiff, Mark, Receipt};
use reprise_language::lessons::{Lesson, Pointer};

messages! {
    Mark = Mark { kind, note, expectation, action }
    Receipt = Receipt {
        id, run, test, step, text, mark, by, at, outcome, summary, checked, lesson, confirms, changes, replaces,
    }
    FileDiff = FileDiff { path, diff }
    MarkRecord = MarkRecord { receipt, replaced }
    Lesson = Lesson {
        id, kind, step, repeat, twins, note, by, run, supersedes, instead, first, seconds, element, namesakes, locator,
        target, never_heal_to, wrong_plan, failure,
    }
    Pointer = Pointer { role, name, row, section, test_id, field, link, landmark, id, before }
    LearnedLesson = LearnedLesson { test, lesson, effect, passes, confirmations, superseded_by, has_lapsed }
    JudgedExample = JudgedExample { mark, run, test, step, label, outcome, agrees, agreed_then, rules_say }
}

lists! {
    MarkRecord = MarkHistory.marks,
    LearnedLesson = LessonList.lessons,
    JudgedExample = Evaluation.examples,
}
