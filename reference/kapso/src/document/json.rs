//! Strict JSON, with lines.

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ast, parse_to_ast};

use super::{Field, Literal, MAX_KEY_BYTES, MAX_VALUES, Node, Value, last_of_each_key};
use crate::findings::Findings;
use crate::rule::Rule;

pub(crate) fn parse(text: &str, out: &mut Findings<'_>) -> Option<Node> {
    if let Some((offset, why)) = excess(text) {
        out.add(Rule::TooLarge, text[..offset].split('\n').count(), why);
        return None;
    }
    // serde_json decides what is JSON, and bounds its depth. The other parser only finds lines.
    if let Err(cause) = serde_json::from_str::<serde_json::Value>(text) {
        let line = text.lines().nth(cause.line().saturating_sub(1));
        let byte = line.and_then(|line| line.as_bytes().get(cause.column().saturating_sub(1)));
        let hint = match byte {
            Some(b'/') => "; JSON has no comments",
            _ => "",
        };
        let message = format!("not valid JSON: {cause}{hint}");
        out.add(Rule::Syntax, cause.line(), message);
        return None;
    }
    let newlines: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    match parse_to_ast(text, &Default::default(), &Default::default()) {
        Ok(parsed) => parsed.value.map(|value| convert(&value, &newlines, out)),
        Err(cause) => {
            out.add(Rule::Syntax, None, format!("not valid JSON: {cause}"));
            None
        }
    }
}

/// Where the text goes over a limit, and which. It is found before any tree is built.
fn excess(text: &str) -> Option<(usize, String)> {
    let mut scanner = Scanner::new(text, &Default::default());
    let (mut values, mut last_length) = (0, 0);
    while let Some(token) = scanner.scan().ok()? {
        let start = scanner.token_start();
        match token {
            Token::Colon if last_length > MAX_KEY_BYTES => {
                return Some((start, format!("a key is longer than {MAX_KEY_BYTES} bytes")));
            }
            Token::Colon | Token::Comma | Token::CloseBrace | Token::CloseBracket => {}
            _ => values += 1,
        }
        if values > MAX_VALUES {
            let why = format!("it holds more than {MAX_VALUES} keys and values");
            return Some((start, why));
        }
        last_length = scanner.token_end() - start;
    }
    None
}

fn convert(value: &ast::Value<'_>, newlines: &[usize], out: &mut Findings<'_>) -> Node {
    let line_at = |offset| newlines.partition_point(|at| *at < offset) + 1;
    let line = line_at(value.start());
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(string) => Value::Text(string.value.as_ref().into()),
        ast::Value::NumberLit(number) => Value::Literal(Literal::Number, number.value.into()),
        ast::Value::BooleanLit(boolean) => Value::Literal(
            Literal::Bool(boolean.value),
            boolean.value.to_string().into(),
        ),
        ast::Value::Array(array) => {
            let items = array.elements.iter();
            Value::List(items.map(|item| convert(item, newlines, out)).collect())
        }
        ast::Value::Object(object) => {
            let fields = Vec::from_iter(object.properties.iter().map(|property| Field {
                key: property.name.as_str().into(),
                line: line_at(property.start()),
                node: convert(&property.value, newlines, out),
            }));
            Value::Map(last_of_each_key(&fields, out).into())
        }
    };
    Node { line, value }
}
