//! Todos, which are the things that only a person can fix. A need that recurs adds an occurrence to its open todo.

use super::KEY_CHARS;
use crate::clock::now;
use crate::db::{Database, Transaction, all, execute, rows, values, within};
use crate::error::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Review, Run, RunState, Todo};
use reprise_language::text::shorten;

pub struct Todos {
    db: Database,
}

rows!(Todo { id, project, environment, summary, occurrences, last_run });

impl Todos {
    pub fn new(db: Database) -> Self {
        Self { db }
    }

    pub async fn open(&self, scope: &ProjectScope) -> Result<Vec<Todo>> {
        let mut values = Vec::new();
        let sql = format!("SELECT * FROM todos WHERE done_at IS NULL AND {} ORDER BY id", within(&mut values, scope));
        all(&self.db.pool, &sql, values).await
    }

    pub async fn close(&self, id: i64, scope: &ProjectScope) -> Result<()> {
        let mut values = values![now(), i32::try_from(id).map_or(0, i64::from)];
        let scope = within(&mut values, scope);
        let sql = format!("UPDATE todos SET done_at = $1 WHERE id = $2 AND done_at IS NULL AND {scope}");
        match execute(&self.db.pool, &sql, values).await? {
            0 => Err(Error::NotFound(format!("there is no open todo {id}"))),
            _ => Ok(()),
        }
    }
}

/// Adds a todo for each need that the review found, unless the run was cancelled or ended with an error.
pub async fn add_todos(transaction: &mut Transaction, run: &Run, review: &Review) -> Result<()> {
    let sql = "INSERT INTO todos (id, project, environment, need, summary, occurrences, last_run) \
               VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM todos), $1, $2, $3, $4, 1, $5) \
               ON CONFLICT (project, environment, need) WHERE done_at IS NULL \
               DO UPDATE SET occurrences = todos.occurrences + 1, summary = $4, last_run = $5";
    let is_whole = run.state == RunState::Finished && run.error.is_none();
    let needs: Vec<_> = review.needs().filter(|_| is_whole).collect();
    for need in needs {
        let summary = match &need.suggestion {
            Some(advice) => format!("{}; {advice}", need.summary),
            None => need.summary.clone(),
        };
        let key = if need.key.chars().count() > KEY_CHARS { shorten(&need.key, KEY_CHARS) } else { need.key.clone() };
        // `shorten` keeps a first word whole, however long it is.
        let key: String = key.chars().take(KEY_CHARS + " …".len()).collect();
        execute(&mut **transaction, sql, values![&run.project, &run.environment, key, summary, &run.id]).await?;
    }
    Ok(())
}
