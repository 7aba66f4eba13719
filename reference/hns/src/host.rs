//! What a program may ask of the runtime's own objects (Runtime Profile §5 to §8).

use serde::Deserialize;
use serde_json::Value;

use crate::types::{Fields, Type};

/// A host effect, with its operands evaluated.
#[derive(Debug, Deserialize)]
pub enum HostEffect {
    /// The answer is a [`Reference`].
    #[serde(rename = "evidence.commit")]
    CommitEvidence {
        kind: String,
        value: Value,
        refs: Vec<Reference>,
    },
    /// The answer is a [`Reference`].
    #[serde(rename = "outcome.commit")]
    CommitOutcome {
        status: String,
        value: Value,
        evidence: Vec<Reference>,
    },
    /// The answer has these fields of the object's view.
    #[serde(rename = "host.view")]
    View {
        object: Reference,
        fields: Vec<String>,
    },
    #[serde(rename = "objective.report")]
    Report {
        objective: Reference,
        progress: Value,
        evidence: Vec<Reference>,
    },
    #[serde(rename = "objective.propose-wait")]
    ProposeWait {
        objective: Reference,
        condition: Value,
        reason: String,
    },
    #[serde(rename = "objective.propose-completion")]
    ProposeCompletion {
        objective: Reference,
        outcome: Reference,
    },
    /// The transaction is its source, as nested lists of strings.
    #[serde(rename = "context.propose")]
    ProposeContext {
        context: Reference,
        transaction: Vec<Value>,
    },
}

/// A `Ref`. No form unwraps an Option, so one stands for the `Ref` in it, and `none` refers to nothing.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Value")]
pub struct Reference {
    pub kind: String,
    pub id: String,
}

impl From<Value> for Reference {
    fn from(value: Value) -> Self {
        let reference = value.get("value").unwrap_or(&value);
        let text = |key| reference[key].as_str().unwrap_or_default().to_owned();
        Self {
            kind: text("ref"),
            id: text("id"),
        }
    }
}

impl From<Reference> for Value {
    fn from(Reference { kind, id }: Reference) -> Self {
        serde_json::json!({"ref": kind, "id": id})
    }
}

/// The fields of `KINDView`. §5 says what each view holds, and the names are ours.
pub(crate) fn view_of(kind: &str) -> Option<Fields> {
    let (texts, lists, others): (&[&str], &[&str], &[(&str, Type)]) = match kind {
        "Evidence" => (
            &[
                "kind",
                "content_hash",
                "producer",
                "source",
                "verification_status",
            ],
            &["references"],
            &[],
        ),
        "Outcome" => (
            &["status", "verifier_status", "producer"],
            &["evidence"],
            &[("value", Type::Json)],
        ),
        "Objective" => (
            &["status"],
            &[],
            &[
                ("revision", Type::Int),
                ("wait", Type::Json),
                ("completion", Type::Json),
                ("progress", Type::Json),
            ],
        ),
        "Evaluation" => (&["owner"], &[], &[("budget", Type::Json)]),
        "Context" => (&["agent"], &[], &[("version", Type::Int)]),
        "HarnessBinding" => (&["package", "version", "hash"], &[], &[]),
        "CapabilitySet" => (&[], &["capabilities"], &[]),
        "Principal" | "ExecutionTarget" => (&[], &["tools"], &[]),
        _ => return None,
    };
    let texts = ["id"].iter().chain(texts).map(|name| (*name, Type::String));
    let lists = lists
        .iter()
        .map(|name| (*name, Type::List(Type::String.into())));
    let all = texts.chain(lists).chain(others.iter().cloned());
    Some(all.map(|(name, ty)| (name.to_owned(), ty)).collect())
}
