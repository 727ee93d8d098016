//! Marks with their examples, and the confirmations of lessons, in the database.

use crate::db::{Database, Transaction, all, execute, first, insert, rows, to_json, values, within};
use crate::error::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::corrections::example::{self, Example};
use reprise_domain::corrections::records::MarkRecord;
use reprise_domain::corrections::{MarkKind, Receipt};
use reprise_domain::results::{LearnedInput, Run, Status};
use reprise_language::ids::RunId;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Confirmations {
    lesson: String,
    /// The number of runs in which a test passed by following the lesson.
    pub passes: i64,
    /// The number of marks that have confirmed the lesson.
    pub marks: i64,
}

rows!(Confirmations { lesson, passes, marks });
rows!(MarkRecord { receipt, replaced });

pub async fn marks(db: &Database, run: &RunId) -> Result<Vec<MarkRecord>> {
    all(&db.pool, "SELECT receipt, replaced FROM marks WHERE run_id = $1 ORDER BY at", values![run]).await
}

/// Returns the receipt and the example of each mark that has not been replaced, oldest first.
pub async fn examples(db: &Database, scope: &ProjectScope) -> Result<Vec<(Receipt, Example)>> {
    let mut values = Vec::new();
    let sql =
        format!("SELECT receipt, example FROM marks WHERE replaced = 0 AND {} ORDER BY at", within(&mut values, scope));
    let examples: Vec<(Receipt, Example)> = all(&db.pool, &sql, values).await?;
    match examples.iter().find(|(_, example)| example.version > example::VERSION) {
        Some((_, later)) => Err(Error::Unreadable(format!("an example in format {}", later.version))),
        None => Ok(examples),
    }
}

/// Returns the confirmations of each lesson, keyed by the lesson's id.
pub async fn confirmations(db: &Database, scope: &ProjectScope) -> Result<HashMap<String, Confirmations>> {
    let mut values = Vec::new();
    let sql = format!(
        "SELECT lesson, COUNT(*) - COUNT(NULLIF(mark, '')) AS passes, COUNT(NULLIF(mark, '')) AS marks \
         FROM confirmations WHERE {} GROUP BY lesson",
        within(&mut values, scope)
    );
    let rows: Vec<Confirmations> = all(&db.pool, &sql, values).await?;
    Ok(rows.into_iter().map(|row| (row.lesson.clone(), row)).collect())
}

/// Stores a mark. Fails if the step's current mark is no longer the one that the receipt says it replaces.
pub async fn add_mark(
    transaction: &mut Transaction,
    project: &str,
    receipt: &Receipt,
    example: &Example,
) -> Result<()> {
    let Receipt { id, run, test, step, at, replaces, .. } = receipt;
    let replace =
        "UPDATE marks SET replaced = 1 WHERE run_id = $1 AND test_id = $2 AND step = $3 AND replaced = 0 RETURNING id";
    if first::<String>(&mut **transaction, replace, values![run, test, *step]).await? != *replaces {
        return Err(Error::Exists("the step has been marked meanwhile; try again".to_owned()));
    }
    let row = values![id, project, run, test, *step, *at, false, to_json(receipt)?, to_json(example)?];
    insert(transaction, "marks", vec![row], "").await?;

    // Withdraw the confirmations of the replaced mark. After a false pass, also withdraw those of the run itself.
    let cancel = "DELETE FROM confirmations WHERE run_id = $1 AND (mark = $2 OR (mark = '' AND $3 = 1))";
    execute(&mut **transaction, cancel, values![run, replaces, receipt.mark.kind == MarkKind::FalsePass]).await?;
    let confirmed = receipt.confirms.iter().map(|lesson| values![project, lesson, run, id]).collect();
    insert(transaction, "confirmations", confirmed, "").await
}

/// Records a confirmation of each lesson that a passing test of the run followed.
pub async fn confirm_lessons(transaction: &mut Transaction, run: &Run) -> Result<()> {
    let passes = run.tests.iter().filter(|test| test.status == Status::Passed).filter_map(|test| test.decisive());
    let given = passes.flat_map(|attempt| &attempt.steps).flat_map(|step| &step.given);
    let lessons: BTreeSet<&String> =
        given.filter_map(|given| if let LearnedInput::Lesson(id) = given { Some(id) } else { None }).collect();
    let rows = lessons.into_iter().map(|lesson| values![&run.project, lesson, &run.id, ""]).collect();
    insert(transaction, "confirmations", rows, "").await
}
