//! The runners that a server has heard from.

use crate::db::{Transaction, all, execute, insert, rows, to_json, values};
use crate::error::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::scheduling::Abilities;
use reprise_language::ids::NodeId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
/// What a runner says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeProfile {
    pub name: String,
    pub slots: u32,
    pub abilities: Abilities,
    pub scope: ProjectScope,
    /// The length of the lease that the runner is working to. A lease of 0 never lapses.
    pub lease_ms: i64,
}

#[derive(Clone)]
pub struct KnownNode {
    pub id: NodeId,
    pub about: NodeProfile,
}

/// Each node's profile and the time at which it was last heard from, keyed by the node's id.
pub type Nodes = BTreeMap<NodeId, (NodeProfile, i64)>;

struct NodeRow {
    id: NodeId,
    about: String,
    seen_at: i64,
}

rows!(NodeRow { id, about, seen_at });

pub async fn read(transaction: &mut Transaction) -> Result<Nodes> {
    let rows: Vec<NodeRow> = all(&mut **transaction, "SELECT * FROM nodes", values![]).await?;
    rows.into_iter().map(|row| Ok((row.id, (serde_json::from_str(&row.about)?, row.seen_at)))).collect()
}

pub async fn write(transaction: &mut Transaction, nodes: &Nodes) -> Result<()> {
    let rows =
        nodes.iter().map(|(id, (about, seen_at))| Ok(values![id, to_json(about)?, *seen_at])).collect::<Result<_>>()?;
    insert(
        transaction,
        "nodes",
        rows,
        "ON CONFLICT (id) DO UPDATE SET about = excluded.about, seen_at = excluded.seen_at",
    )
    .await
}

pub async fn remove(transaction: &mut Transaction, node: &NodeId) -> Result<()> {
    execute(&mut **transaction, "DELETE FROM nodes WHERE id = $1", values![node]).await.map(drop)
}
