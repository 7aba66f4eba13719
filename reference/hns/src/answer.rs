//! How the model's answer becomes a value (Yao Core §9.2, §11).

use harnesscheck_reference_common::sha256;
use serde_json::Value;

use crate::compiler::Compiler;
use crate::effects::Effects;
use crate::failure::{Failure, FailureKind};
use crate::program::Program;
use crate::question::Question;
use crate::rule::Rule;
use crate::syntax::{self, Kind, Tree};
use crate::types::Type;
use crate::{check, data};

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
            Type::String if question.is_entry => {
                let text = serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
                Ok(Answer::Data(text.into()))
            }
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
            let message = format!("the model's program is refused: {why}");
            Failure::new(FailureKind::Admission, message)
        };
        if text.len() > most {
            return Err(refused(&format!("it is larger than {most} bytes")));
        }
        let trees = syntax::parse(text, None, self.limits.syntax_nesting, &mut findings);
        let trees = self.misparse(trees);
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
        if let Some(finding) = findings.list.iter().find(|finding| finding.is_failure()) {
            return Err(refused(&finding.message));
        }
        let (root, mut program) = root.zip(program).ok_or_else(|| refused(not_bare))?;
        let mut root = root.clone();
        sort_keys(&mut root);
        self.miscompile(&mut program);
        Ok(Answer::Program {
            hash: sha256(root.to_string()),
            program: Box::new(program),
        })
    }
}

/// §12: the order in which a map's keys are written is no part of a program's identity.
fn sort_keys(tree: &mut Tree) {
    let is_map = matches!(tree.head(), Some("dict" | "json-object"));
    if let Kind::List(items) = &mut tree.kind {
        items.iter_mut().for_each(sort_keys);
        if is_map {
            items[1..].sort_by_cached_key(|pair| pair.key().map(str::to_owned));
        }
    }
}
