//! What the model is asked, and how its answer becomes a value (Yao Core §9.2, §11).

use std::collections::BTreeSet;

use harnesscheck_reference_common::sha256;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::effects::Effects;
use crate::program::Inference;
use crate::rule::Rule;
use crate::syntax::{self, Kind, Tree};
use crate::types::Type;
use crate::{Compiler, Failure, FailureKind, Program, check, data};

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
    returns: Type,
}

/// A model's answer, once it has been validated.
#[derive(Debug)]
pub enum Answer {
    Data(Value),
    /// Its hash is its value in the program that asked.
    Program {
        hash: String,
        program: Box<Program>,
    },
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

impl Compiler {
    /// Validates the model's final `text` for a question that `asker` put.
    pub fn answer(
        &self,
        asker: &Program,
        question: &Question,
        text: &str,
    ) -> Result<Answer, Failure> {
        let wrong = |why: String| Failure::new(FailureKind::Inference, why);
        match &question.returns {
            _ if text.trim().is_empty() => Err(wrong("the model's answer is empty".into())),
            Type::String if question.is_entry => Ok(Answer::Data(
                serde_json::from_str(text)
                    .unwrap_or_else(|_| text.to_owned())
                    .into(),
            )),
            Type::Program(result, effects) => self.admit(asker, text, result, effects),
            ty => {
                let value = data::parse_strictly(text).map_err(|cause| {
                    wrong(format!("the model's answer is not one JSON value: {cause}"))
                })?;
                data::conform(&value, ty, &asker.module.definitions)
                    .map_err(|misfit| wrong(format!("the model's answer is no {ty}, {misfit}")))?;
                Ok(Answer::Data(value))
            }
        }
    }

    /// §11: the admission pipeline, up to the hash. Authority and persistence are the runtime's.
    fn admit(
        &self,
        asker: &Program,
        text: &str,
        result: &Type,
        bound: &Effects,
    ) -> Result<Answer, Failure> {
        let mut findings = self.findings();
        let most = self.limits.source_bytes;
        let refused = |why: &str| {
            Failure::new(
                FailureKind::Admission,
                format!("the model's program is refused: {why}"),
            )
        };
        if text.len() > most {
            return Err(refused(&format!("it is larger than {most} bytes")));
        }
        let trees = syntax::parse(text, None, self.limits.syntax_nesting, &mut findings);
        let root = trees
            .iter()
            .find(|tree| matches!(tree.head(), Some("eval" | "infer")));
        let not_bare = "it must be one `eval` or `infer`, and nothing else";
        if trees.len() != 1 {
            findings.report(Rule::BareSource, None, not_bare);
        }
        let program = root.map(|root| {
            check::candidate(root, asker, (result, bound), &self.limits, &mut findings)
        });
        match (
            findings.list.iter().find(|finding| finding.is_failure()),
            root.zip(program),
        ) {
            (Some(finding), _) => Err(refused(&finding.message)),
            (None, None) => Err(refused(not_bare)),
            (None, Some((root, mut program))) => {
                let mut root = root.clone();
                sort_keys(&mut root);
                self.miscompile(&mut program);
                Ok(Answer::Program {
                    hash: sha256(&root.to_string()),
                    program: Box::new(program),
                })
            }
        }
    }
}

/// §12: the order in which a map's keys are written is no part of a program's identity.
fn sort_keys(tree: &mut Tree) {
    let first_pair = match tree.head() {
        Some("dict" | "json-object") => 1,
        _ => usize::MAX,
    };
    if let Kind::List(items) = &mut tree.kind {
        items.iter_mut().for_each(sort_keys);
        let key = |pair: &Tree| {
            pair.items()
                .first()
                .and_then(Tree::scalar)
                .map(str::to_owned)
        };
        items
            .get_mut(first_pair..)
            .unwrap_or_default()
            .sort_by_cached_key(key);
    }
}
