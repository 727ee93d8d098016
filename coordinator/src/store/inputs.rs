//! The encrypted parts that an open run's jobs are made of.

use super::Store;
use super::sql::{Value, all, execute, insert, list, values};
use crate::Result;
use reprise_language::ids::RunId;
use sqlx::AnyConnection;
use std::collections::HashMap;

impl Store {
    pub async fn add_inputs(&self, run: &RunId, inputs: Vec<(String, Vec<u8>)>) -> Result<()> {
        let mut transaction = self.begin().await?;
        add(&mut transaction, run, inputs).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn inputs(&self, run: &RunId, names: &[String]) -> Result<HashMap<String, Vec<u8>>> {
        let mut values = values![run];
        let sql =
            format!("SELECT name, content FROM inputs WHERE run_id = $1 AND name IN {}", list(&mut values, names));
        Ok(all(&self.pool, &sql, values).await?.into_iter().collect())
    }
}

pub async fn add(connection: &mut AnyConnection, run: &RunId, inputs: Vec<(String, Vec<u8>)>) -> Result<()> {
    write(connection, inputs.into_iter().map(|(name, content)| values![run, name, content]).collect()).await
}

pub async fn write(connection: &mut AnyConnection, rows: Vec<Vec<Value>>) -> Result<()> {
    insert(connection, "inputs", rows, "ON CONFLICT (run_id, name) DO UPDATE SET content = excluded.content").await
}

pub async fn remove(connection: &mut AnyConnection, run: &RunId) -> Result<()> {
    execute(connection, "DELETE FROM inputs WHERE run_id = $1", values![run]).await.map(drop)
}
