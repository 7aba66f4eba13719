//! What the model is asked (Yao Core §9.2).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::data;
use crate::program::{Inference, Program};
use crate::types::Type;

/// One `infer`, with all that may be disclosed for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    /// The body, whole, in canonical form.
    pub body: String,
    pub captures: Map<String, Value>,
    /// The tools that the body names.
    pub tools: BTreeSet<String>,
    /// The result contract, in words for the model.
    pub result_contract: String,
    /// Whether it is a model-owned Entry Program, and not a child.
    pub is_entry: bool,
    pub(crate) returns: Type,
}

impl Question {
    pub(crate) fn new(
        inference: &Inference,
        captures: Map<String, Value>,
        program: &Program,
    ) -> Self {
        let result_contract = match &inference.returns {
            Type::String if inference.is_entry => "Answer with the final text.".to_owned(),
            ty @ Type::Program(..) => {
                format!(
                    "Answer with one Yao program of type {ty}, as bare source: no fence, no JSON and no other text."
                )
            }
            ty => format!(
                "Answer with one JSON value, with no fence and no other text, that fits this schema: {}",
                data::schema(ty, &program.module.definitions)
            ),
        };
        Self {
            body: inference.body.clone(),
            captures,
            tools: inference.tools.clone(),
            result_contract,
            is_entry: inference.is_entry,
            returns: inference.returns.clone(),
        }
    }
}
