//! The `runtime` record that every Entry Program starts with (Runtime Profile §4).

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) const RUNTIME: &str = "runtime";

/// Each field of `runtime`, the kind that it refers to, and whether it is optional.
pub(crate) const RUNTIME_FIELDS: [(&str, &str, bool); 8] = [
    ("agent", "Agent", false),
    ("evaluation", "Evaluation", false),
    ("context", "Context", false),
    ("capabilities", "CapabilitySet", false),
    ("objective", "Objective", true),
    ("harness", "HarnessBinding", true),
    ("principal", "Principal", true),
    ("execution_target", "ExecutionTarget", true),
];

/// The identities that `runtime` refers to (Runtime Profile §4).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Environment {
    pub agent: String,
    pub evaluation: String,
    pub principal: String,
    pub objective: Option<String>,
}

impl Environment {
    pub(crate) fn value(&self) -> Value {
        let fields = RUNTIME_FIELDS.map(|(field, kind, is_optional)| {
            let id = match field {
                "agent" | "context" => Some(&self.agent),
                "principal" => Some(&self.principal),
                "objective" => self.objective.as_ref(),
                "execution_target" => None,
                _ => Some(&self.evaluation),
            };
            let value = match (id.map(|id| json!({"ref": kind, "id": id})), is_optional) {
                (Some(reference), false) => reference,
                (Some(reference), true) => json!({"case": "some", "value": reference}),
                (None, _) => json!({"case": "none"}),
            };
            (field, value)
        });
        Value::from_iter(fields)
    }
}
