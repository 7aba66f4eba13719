//! YAML and JSON as one tree, in which every value knows its line.

mod json;
mod text;
mod yaml;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use json::parse as parse_json;
pub(crate) use text::read;
pub use text::read_text;
pub(crate) use yaml::parse as parse_yaml;

use crate::findings::Findings;
use crate::rule::Rule;

/// The keys and values of one document, or the requirements of one file. Each takes far more memory than its text.
pub(crate) const MAX_VALUES: usize = 10_000;

/// A key is repeated in each finding about what it holds.
const MAX_KEY_BYTES: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) line: usize,
    pub(crate) value: Value,
}

/// Shared, so that an alias costs no more than its own text.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Null,
    Text(Rc<str>),
    /// A number, a boolean or a date, as it was written.
    Literal(Literal, Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[Field]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    Number,
    Date,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) key: Rc<str>,
    /// The key's.
    pub(crate) line: usize,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Any scalar but null, as it was written.
    pub(crate) fn written(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Literal(_, text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn fields(&self) -> Option<&[Field]> {
        match &self.value {
            Value::Map(fields) => Some(fields),
            _ => None,
        }
    }

    /// Of a repeated key, the last.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let field = self.fields()?.iter().rfind(|field| *field.key == *key);
        field.map(|field| &field.node)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Reports each key of a mapping that is not `known`.
    pub(crate) fn allow_only(&self, known: &[&str], of: &str, rule: Rule, out: &mut Findings<'_>) {
        for Field { key, line, .. } in self.fields().unwrap_or_default() {
            if !known.contains(&&**key) {
                let known = known.join(", ");
                let message = format!("unknown key `{key}` in {of}, which takes {known}");
                out.add(rule, *line, message);
            }
        }
    }
}

/// The last of each key, which is the one that the hosts keep. Warns of the others.
pub(crate) fn last_of_each_key(fields: &[Field], out: &mut Findings<'_>) -> Vec<Field> {
    let mut latest = HashMap::new();
    for (index, Field { key, line, .. }) in fields.iter().enumerate() {
        if let Some(earlier) = latest.insert(key, index) {
            let lost = fields[earlier].line;
            let message = format!(
                "`{key}` is given twice, so the first, on line {lost}, is lost; merge the two"
            );
            out.add(Rule::LostKey, *line, message);
        }
    }
    let kept = (fields.iter().enumerate()).filter(|(index, field)| latest[&field.key] == *index);
    kept.map(|(_, field)| field.clone()).collect()
}
