//! Strict JSON, with lines.

use std::collections::HashSet;

use jsonc_parser::common::Ranged;
use jsonc_parser::{ast, parse_to_ast};

use super::{Field, Literal, Node, Value};
use crate::finding::Findings;
use crate::rule::Rule;

pub(crate) fn parse(text: &str, out: &mut Findings<'_>) -> Option<Node> {
    // serde_json decides what is JSON, and bounds its depth. The other parser only finds lines.
    if let Err(cause) = serde_json::from_str::<serde_json::Value>(text) {
        let line = text
            .lines()
            .nth(cause.line().saturating_sub(1))
            .unwrap_or_default();
        let is_comment = (line.as_bytes().get(cause.column().saturating_sub(1))) == Some(&b'/');
        let hint = if is_comment {
            "; JSON has no comments"
        } else {
            ""
        };
        out.add(
            Rule::Syntax,
            cause.line(),
            format!("not valid JSON: {cause}{hint}"),
        );
        return None;
    }
    let newlines: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    match parse_to_ast(text, &Default::default(), &Default::default()) {
        Ok(parsed) => parsed.value.map(|value| convert(&value, &newlines)),
        Err(cause) => {
            out.add(Rule::Syntax, None, format!("not valid JSON: {cause}"));
            None
        }
    }
}

fn convert(value: &ast::Value<'_>, newlines: &[usize]) -> Node {
    let line_at = |offset| newlines.partition_point(|at| *at < offset) + 1;
    let line = line_at(value.start());
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(it) => Value::Text(it.value.as_ref().into()),
        ast::Value::NumberLit(it) => Value::Literal(Literal::Number, it.value.into()),
        ast::Value::BooleanLit(it) => {
            Value::Literal(Literal::Bool(it.value), it.value.to_string().into())
        }
        ast::Value::Array(it) => Value::List(
            it.elements
                .iter()
                .map(|item| convert(item, newlines))
                .collect(),
        ),
        ast::Value::Object(it) => {
            // Of a repeated key the last counts, as it does for the hosts.
            let mut seen = HashSet::new();
            let last = it
                .properties
                .iter()
                .rev()
                .filter(|it| seen.insert(it.name.as_str()));
            let fields = Vec::from_iter(last)
                .into_iter()
                .rev()
                .map(|property| Field {
                    key: property.name.as_str().into(),
                    line: line_at(property.start()),
                    node: convert(&property.value, newlines),
                });
            Value::Map(fields.collect())
        }
    };
    Node { line, value }
}
