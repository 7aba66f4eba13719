//! The model `documents`: a valid workflow or Agent Graph, signed or not, with one defect at most.

use std::collections::BTreeSet;

use harnesscheck_engine::{Change, Defect, Model, edit_between, with_one_less};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::{graph, workflow};

const WHY: &str = "A generated document, which is valid by construction until its edit.";

pub(crate) struct Documents;

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    content: Content,
    /// Whether each list of declarations is written from its last item to its first.
    is_reversed: bool,
    is_signed: bool,
    is_pretty: bool,
    edit: Option<Edit>,
}

#[derive(Debug, Clone)]
enum Content {
    Workflow(Vec<workflow::Node>),
    /// With whether it has a convergence point.
    Graph(Vec<graph::Route>, bool),
}

#[derive(Debug, Clone, Copy)]
enum Edit {
    Defect([Index; 2]),
    /// A text changes after signing.
    Tamper([Index; 2]),
}

impl Model for Documents {
    const NAME: &'static str = "documents";
    const PROFILE: &'static str = "acx-exchange";
    const UNIT: &'static str = "nodes or routes";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let content = prop_oneof![
            vec(workflow::node(), 1..12).prop_map(Content::Workflow),
            (vec(graph::route(), 1..10), any::<bool>())
                .prop_map(|(routes, meets)| Content::Graph(routes, meets)),
        ];
        let edit = prop_oneof![
            8 => any::<[Index; 2]>().prop_map(Edit::Defect),
            1 => any::<[Index; 2]>().prop_map(Edit::Tamper),
        ];
        (content, any::<[bool; 3]>(), option::weighted(0.85, edit)).prop_map(
            |(content, [is_reversed, is_signed, is_pretty], edit)| Choices {
                content,
                is_reversed,
                is_signed,
                is_pretty,
                edit,
            },
        )
    }

    fn pruned(choices: &Choices) -> Vec<Choices> {
        let fewer: Vec<_> = match &choices.content {
            Content::Workflow(nodes) if nodes.len() > 1 => {
                with_one_less(nodes).map(Content::Workflow).collect()
            }
            Content::Graph(routes, meets) if routes.len() > 1 => with_one_less(routes)
                .map(|routes| Content::Graph(routes, *meets))
                .collect(),
            _ => Vec::new(),
        };
        Vec::from_iter(fewer.into_iter().map(|content| Choices {
            content,
            ..choices.clone()
        }))
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let (mut valid, defects, [structure, digest], size) = match &choices.content {
            Content::Workflow(nodes) => {
                let clauses = [
                    "acx/14.1/required-parts",
                    "acx/14.5/digest-from-live-content",
                ];
                (
                    workflow::write(nodes),
                    workflow::defects(),
                    clauses,
                    nodes.len(),
                )
            }
            Content::Graph(routes, meets) => {
                let clauses = [
                    "acx/16.1/required-parts",
                    "acx/16.8/digest-from-live-content",
                ];
                (
                    graph::write(routes, *meets),
                    graph::defects(),
                    clauses,
                    routes.len(),
                )
            }
        };
        if choices.is_reversed {
            let fields = valid
                .as_object_mut()
                .into_iter()
                .flat_map(|fields| fields.values_mut());
            fields
                .filter_map(Value::as_array_mut)
                .for_each(|list| list.reverse());
        }
        let mut case = json!({
            "why": WHY, "since": 2, "clauses": [structure], "action": "check_document",
            "document": {"json": valid, "pretty": choices.is_pretty}, "expect": {},
        });
        if choices.is_signed || matches!(choices.edit, Some(Edit::Tamper(_))) {
            (case["document"]["signing"], case["publish"]) = (json!({}), json!(true));
            (case["clauses"], case["rulings"]) = (
                json!([structure, digest]),
                json!(["acx/ruling/predicate-names"]),
            );
            case["expect"] =
                json!({"trust": ["portable"], "sees": {"digest": "{{ digest('document') }}"}});
        }
        let edited = choices.edit.and_then(|edit| match edit {
            Edit::Defect(place) => {
                let defective = Defect::pick(&defects, &valid, place)?;
                let edit = edit_between(&valid, &defective.value, &json!("$absent"));
                Some((defective.clause, json!({"json": edit}), "refused"))
            }
            Edit::Tamper(place) => {
                let texts = ["/**/description", "/**/purpose", "/**/action"];
                let defects = texts.map(|at| Defect::new(digest, at, Change::Append("!")));
                let defective = Defect::pick(&defects, &valid, place)?;
                let texts =
                    [&valid, &defective.value].map(|document| document.pointer(&defective.place));
                Some((digest, json!({"tamper": texts}), "tampered"))
            }
        });
        if let Some((clause, edit, base)) = edited {
            (case["control"], case["clauses"]) = (case["expect"].take(), json!([clause]));
            (case["edit"], case["expect"]) = (json!({"document": edit}), json!({"base": base}));
        }
        (case, size)
    }
}
