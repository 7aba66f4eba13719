//! Several processes on one store: Harness Distributed, as we read it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One of the processes that share a store.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Worker {
    /// No two live workers have the same.
    pub id: String,
    /// How long it may be silent before another takes over its work.
    pub lease_ms: u64,
}

/// Hands in a tool call's result, as a target that answers out of band would.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Complete {
    pub evaluation: String,
    pub work_id: String,
    /// The fencing token of the delivery that this answers.
    pub fence: u64,
    pub result: Value,
}
