//! Marks with their examples, lessons' confirmations, and what was said in a run's chat.

use super::sql::{all, execute, first, insert, values, within};
use super::{Store, Transaction};
use crate::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::corrections::example::{self, Example};
use reprise_domain::corrections::{MarkKind, Receipt};
use reprise_domain::results::{LearnedInput, Run, Status, Trace};
use reprise_domain::review::chat::Exchange;
use reprise_language::ids::{AttemptId, RunId};
use std::collections::{BTreeSet, HashMap};

impl Store {
    /// Oldest first, each with whether a later one has replaced it.
    pub async fn marks(&self, run: &RunId) -> Result<Vec<(Receipt, bool)>> {
        let rows: Vec<(String, i64)> =
            all(&self.pool, "SELECT receipt, replaced FROM marks WHERE run_id = $1 ORDER BY at", values![run]).await?;
        rows.into_iter().map(|(receipt, replaced)| Ok((serde_json::from_str(&receipt)?, replaced != 0))).collect()
    }

    /// Those of the marks that stand.
    pub async fn examples(&self, scope: &ProjectScope) -> Result<Vec<(Receipt, Example)>> {
        let mut values = Vec::new();
        let sql = format!(
            "SELECT receipt, example FROM marks WHERE replaced = 0 AND {} ORDER BY at",
            within(&mut values, scope)
        );
        let read = |(receipt, example): (String, String)| match serde_json::from_str::<Example>(&example)? {
            Example { version, .. } if version > example::VERSION => {
                Err(Error::Unreadable(format!("an example in format {version}")))
            }
            example => Ok((serde_json::from_str(&receipt)?, example)),
        };
        all(&self.pool, &sql, values).await?.into_iter().map(read).collect()
    }

    /// For each lesson, how many runs have passed by it and how many marks have confirmed it.
    pub async fn confirmations(&self, scope: &ProjectScope) -> Result<HashMap<String, (i64, i64)>> {
        let mut values = Vec::new();
        let sql = format!(
            "SELECT lesson, COUNT(*), COUNT(NULLIF(mark, '')) FROM confirmations WHERE {} GROUP BY lesson",
            within(&mut values, scope)
        );
        let rows: Vec<(String, i64, i64)> = all(&self.pool, &sql, values).await?;
        Ok(rows.into_iter().map(|(lesson, both, marks)| (lesson, (both - marks, marks))).collect())
    }

    pub async fn trace(&self, attempt: &AttemptId) -> Result<Trace> {
        let found: Option<(String,)> =
            first(&self.pool, "SELECT trace FROM attempts WHERE id = $1", values![attempt]).await?;
        Ok(found.map(|(json,)| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    pub async fn chat(&self, run: &RunId) -> Result<Vec<Exchange>> {
        let rows: Vec<(String,)> =
            all(&self.pool, "SELECT exchange FROM chat WHERE run_id = $1 ORDER BY at", values![run]).await?;
        rows.iter().map(|(json,)| Ok(serde_json::from_str(json)?)).collect()
    }

    pub async fn add_to_chat(&self, run: &RunId, exchange: &Exchange, at: i64) -> Result<()> {
        execute(&self.pool, "INSERT INTO chat VALUES ($1, $2, $3)", values![run, at, serde_json::to_string(exchange)?])
            .await
            .map(drop)
    }
}

/// Refuses if the step's mark is no longer the one that this replaces.
pub async fn add(transaction: &mut Transaction, project: &str, receipt: &Receipt, example: &Example) -> Result<()> {
    let Receipt { id, run, test, step, at, replaces, .. } = receipt;
    let replace =
        "UPDATE marks SET replaced = 1 WHERE run_id = $1 AND test_id = $2 AND step = $3 AND replaced = 0 RETURNING id";
    if first::<(String,)>(&mut **transaction, replace, values![run, test, *step]).await?.map(|(id,)| id) != *replaces {
        return Err(Error::Exists("the step has been marked meanwhile; try again".to_owned()));
    }
    let row = values![
        id,
        project,
        run,
        test,
        *step,
        *at,
        false,
        serde_json::to_string(receipt)?,
        serde_json::to_string(example)?
    ];
    insert(transaction, "marks", vec![row], "").await?;
    // A run that passed falsely speaks for no lesson.
    let cancel = "DELETE FROM confirmations WHERE run_id = $1 AND (mark = $2 OR (mark = '' AND $3 = 1))";
    execute(&mut **transaction, cancel, values![run, replaces, receipt.mark.kind == MarkKind::FalsePass]).await?;
    insert(
        transaction,
        "confirmations",
        receipt.confirms.iter().map(|lesson| values![project, lesson, run, id]).collect(),
        "",
    )
    .await
}

pub async fn confirm_lessons(transaction: &mut Transaction, run: &Run) -> Result<()> {
    let passes = run.tests.iter().filter(|test| test.status == Status::Passed).filter_map(|test| test.decisive());
    let given = passes.flat_map(|attempt| &attempt.steps).flat_map(|step| &step.given);
    let lessons: BTreeSet<&String> =
        given.filter_map(|given| if let LearnedInput::Lesson(id) = given { Some(id) } else { None }).collect();
    let rows = lessons.into_iter().map(|lesson| values![&run.project, lesson, &run.id, ""]).collect();
    insert(transaction, "confirmations", rows, "").await
}
