//! The runners that a server has heard from.

use super::Transaction;
use super::sql::{all, execute, insert, values};
use crate::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::scheduling::Abilities;
use reprise_language::ids::NodeId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub name: String,
    pub slots: u32,
    pub abilities: Abilities,
    pub scope: ProjectScope,
    /// The lease that it counts with; 0 for one that never lapses.
    pub lease_ms: i64,
}

/// With when each was last heard from.
pub type Nodes = BTreeMap<NodeId, (About, i64)>;

pub async fn read(transaction: &mut Transaction) -> Result<Nodes> {
    let rows: Vec<(String, String, i64)> = all(&mut **transaction, "SELECT * FROM nodes", values![]).await?;
    rows.into_iter().map(|(id, about, seen_at)| Ok((id.into(), (serde_json::from_str(&about)?, seen_at)))).collect()
}

pub async fn write(transaction: &mut Transaction, nodes: &Nodes) -> Result<()> {
    let row =
        |(id, (about, seen_at)): (&NodeId, &(About, i64))| Ok(values![id, serde_json::to_string(about)?, *seen_at]);
    let conflict = "ON CONFLICT (id) DO UPDATE SET about = excluded.about, seen_at = excluded.seen_at";
    insert(transaction, "nodes", nodes.iter().map(row).collect::<Result<_>>()?, conflict).await
}

pub async fn remove(transaction: &mut Transaction, node: &NodeId) -> Result<()> {
    execute(&mut **transaction, "DELETE FROM nodes WHERE id = $1", values![node]).await.map(drop)
}
