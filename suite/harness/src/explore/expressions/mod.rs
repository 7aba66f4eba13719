//! Generated pure expressions, for bugs of the checker and the evaluator (Yao Core §5 to §7).
//!
//! A random [`shape`] is [`built`](build) into a well-typed [`expression`], whose value a small evaluator computes.
//! The case's edit then puts one operand of the wrong type somewhere in it, and that program must be refused.

mod build;
mod expression;
mod shape;

use std::collections::BTreeSet;

use build::Builder;
use expression::{DECLARATIONS, Stop};
use harnesscheck_engine::Model;
use proptest::option;
use proptest::strategy::Strategy;
use serde_json::{Value, json};
use shape::Shape;

pub(crate) struct Expressions;

const RULINGS: [&str; 3] = ["numbers", "unrelated-branches", "when-programs-are-refused"];

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    shape: Shape,
    /// Which type the whole has.
    ty: usize,
    /// Which of the places that fix a type gets the wrong one.
    error: Option<usize>,
}

impl Model for Expressions {
    const NAME: &'static str = "expressions";
    const PROFILE: &'static str = "harness-core";
    const UNIT: &'static str = "forms";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let error = option::weighted(0.8, 0..64_usize);
        (error, shape::shape(), 0..60_usize).prop_map(|(error, shape, ty)| Choices {
            shape,
            ty,
            error,
        })
    }

    /// A part may have had another type than the whole, so each is also tried as each of the first four types.
    fn pruned(choices: &Choices) -> Vec<Choices> {
        let parts = choices.shape.parts.iter();
        let lifted = parts.flat_map(|part| (0..4).map(|ty| (part.clone(), ty)));
        let smaller = choices
            .shape
            .pruned()
            .into_iter()
            .map(|shape| (shape, choices.ty));
        let error = choices.error;
        lifted
            .chain(smaller)
            .map(|(shape, ty)| Choices { shape, ty, error })
            .collect()
    }

    fn write(Choices { shape, ty, error }: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let mut builder = Builder::new(None);
        let whole = builder.whole(*ty, shape);
        let mut right = json!({"effects": ["host_probe"]});
        match whole.evaluate(&Vec::new()) {
            Ok(value) => right["value"] = value,
            Err(Stop::Failure | Stop::Unspecified) => right["state"] = "any".into(),
        }
        let body = whole.to_string();
        let mut case = json!({
            "clauses": ["yao/6/constructors", "yao/6/arithmetic", "yao/6/operands-are-typed"],
            "rulings": RULINGS.map(|id| format!("harness/ruling/{id}")),
            "why": "A generated expression has the value that Yao Core gives it. With a type error, it is refused.",
            "package": {"base": "probed", "types": DECLARATIONS, "body": body},
            "expect": right,
        });
        if let Some(place) = error.and_then(|error| error.checked_rem(builder.typed_places())) {
            let wrong = Builder::new(Some(place)).whole(*ty, shape);
            case["edit"] = json!({"package": {"body": wrong.to_string()}});
            case["control"] =
                std::mem::replace(&mut case["expect"], json!({"base": "invalid-program"}));
        }
        (case, body.matches('(').count())
    }
}
