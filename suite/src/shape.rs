//! Patterns over JSON, loose enough to accept all that a specification allows.

use std::collections::BTreeMap;

use harnesscheck_reports::Mismatch;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::json::{same, show};

/// In bytes. Of a longer list that has too few or too many items, only their number is shown.
const LONGEST_LIST: usize = 400;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Test")]
pub(crate) struct Shape {
    written: Value,
    kind: Kind,
}

enum Kind {
    /// A scalar. Null is also met by an absent key.
    Equal,
    /// These items, in this order.
    List(Vec<Shape>),
    /// An object with at least these fields.
    Fields(BTreeMap<String, Shape>),
    Tests(Vec<Test>),
}

#[derive(Deserialize, JsonSchema)]
enum Test {
    /// Each is in the text, or in the JSON text of anything else.
    #[serde(rename = "$has")]
    Has(Vec<String>),
    #[serde(rename = "$in_order")]
    InOrder(Vec<String>),
    #[serde(rename = "$lacks")]
    Lacks(Vec<String>),
    /// These items, in any order.
    #[serde(rename = "$set")]
    Set(Vec<Shape>),
    #[serde(rename = "$includes")]
    Includes(Vec<Shape>),
    #[serde(rename = "$excludes")]
    Excludes(Vec<Shape>),
    #[serde(rename = "$keys")]
    Keys(Vec<String>),
    #[serde(rename = "$between")]
    Between([f64; 2]),
    #[serde(rename = "$hex")]
    Hex(usize),
    #[serde(rename = "$any")]
    Any(Vec<Shape>),
    #[serde(rename = "$all")]
    All(Vec<Shape>),
    #[serde(rename = "$not")]
    Not(Box<Shape>),
}

impl TryFrom<Value> for Shape {
    type Error = serde_json::Error;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let kind = match &written {
            Value::Array(_) => Kind::List(Deserialize::deserialize(&written)?),
            Value::Object(fields) if fields.keys().any(|key| key.starts_with('$')) => {
                let test = |(key, value): (&String, &Value)| {
                    serde_json::from_value(serde_json::json!({key: value}))
                };
                Kind::Tests(fields.iter().map(test).collect::<Result<_, _>>()?)
            }
            Value::Object(_) => Kind::Fields(Deserialize::deserialize(&written)?),
            _ => Kind::Equal,
        };
        Ok(Self { written, kind })
    }
}

/// Fills in the variables of a case's text.
type Expand<'a> = &'a dyn Fn(&str) -> String;

impl Shape {
    pub(crate) fn is_null(&self) -> bool {
        self.written.is_null()
    }

    /// Each innermost part of `value`, which is called `name`, that does not fit.
    pub(crate) fn mismatches(
        &self,
        name: &str,
        value: &Value,
        expand: Expand<'_>,
    ) -> Vec<Mismatch> {
        match (&self.kind, value) {
            (Kind::Fields(fields), Value::Object(_)) => (fields.iter())
                .flat_map(|(key, it)| it.mismatches(&format!("{name}.{key}"), &value[key], expand))
                .collect(),
            (Kind::List(shapes), Value::Array(items)) if shapes.len() == items.len() => (0..items
                .len())
                .flat_map(|at| shapes[at].mismatches(&format!("{name}[{at}]"), &items[at], expand))
                .collect(),
            (Kind::List(shapes), Value::Array(items)) if value.to_string().len() > LONGEST_LIST => {
                vec![Mismatch::new(
                    format!("{name}: {} of them", shapes.len()),
                    items.len().to_string(),
                )]
            }
            _ if self.fits(value, expand) => Vec::new(),
            _ => vec![Mismatch::new(
                format!("{name}: {}", expand(&show(&self.written))),
                show(value),
            )],
        }
    }

    fn fits(&self, value: &Value, expand: Expand<'_>) -> bool {
        match (&self.kind, &self.written) {
            (Kind::Equal, Value::String(text)) => *value == expand(text),
            (Kind::Equal, written) => same(written, value),
            (Kind::List(shapes), _) => value.as_array().is_some_and(|items| {
                items.len() == shapes.len()
                    && shapes
                        .iter()
                        .zip(items)
                        .all(|(it, item)| it.fits(item, expand))
            }),
            (Kind::Fields(fields), _) => {
                value.is_object() && fields.iter().all(|(key, it)| it.fits(&value[key], expand))
            }
            (Kind::Tests(tests), _) => tests.iter().all(|test| test.holds(value, expand)),
        }
    }
}

impl Test {
    fn holds(&self, value: &Value, expand: Expand<'_>) -> bool {
        let text = || match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        let is_among = |shape: &Shape| items.iter().any(|item| shape.fits(item, expand));
        match self {
            Self::Has(parts) => parts.iter().all(|part| text().contains(&expand(part))),
            Self::Lacks(parts) => parts.iter().all(|part| !text().contains(&expand(part))),
            Self::InOrder(parts) => (parts.iter())
                .try_fold(&*text(), |rest, part| {
                    Some(rest.split_once(&expand(part))?.1)
                })
                .is_some(),
            Self::Set(shapes) => {
                value.is_array() && items.len() == shapes.len() && shapes.iter().all(is_among)
            }
            Self::Includes(shapes) => shapes.iter().all(is_among),
            Self::Excludes(shapes) => !shapes.iter().any(is_among),
            Self::Keys(keys) => keys.iter().all(|key| value.get(key).is_some()),
            Self::Between([least, most]) => value
                .as_f64()
                .is_some_and(|it| (*least..=*most).contains(&it)),
            Self::Hex(length) => value.as_str().is_some_and(|it| {
                it.len() == *length && it.bytes().all(|it| it.is_ascii_hexdigit())
            }),
            Self::Any(shapes) => shapes.iter().any(|shape| shape.fits(value, expand)),
            Self::All(shapes) => shapes.iter().all(|shape| shape.fits(value, expand)),
            Self::Not(shape) => !shape.fits(value, expand),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_test_can_pass_and_can_fail() {
        for (shape, good, bad) in [
            (json!({"a": null}), json!({}), json!(null)),
            (json!([1, "$X"]), json!([1.0, "x"]), json!([1, "x", 2])),
            (json!({"$has": ["b", "a"]}), json!("ab"), json!("a")),
            (json!({"$in_order": ["b", "a"]}), json!("aba"), json!("ab")),
            (json!({"$lacks": ["a"]}), json!(null), json!({"a": 1})),
            (json!({"$set": [1, 2]}), json!([2, 1]), json!([1, 1])),
            (json!({"$set": []}), json!([]), json!(null)),
            (
                json!({"$includes": [1], "$excludes": [2]}),
                json!([3, 1]),
                json!([1, 2]),
            ),
            (json!({"$keys": ["a"]}), json!({"a": null}), json!({})),
            (json!({"$between": [1, 2]}), json!(2), json!(2.5)),
            (json!({"$hex": 2}), json!("0f"), json!("0g")),
            (json!({"$not": {"$any": [1, 2]}}), json!(3), json!(2)),
            (
                json!({"$all": [{"a": 1}, {"b": 2}]}),
                json!({"a": 1, "b": 2}),
                json!({"a": 1}),
            ),
        ] {
            let shape = Shape::try_from(shape).unwrap();
            let count = |value| {
                shape
                    .mismatches("it", value, &|text| text.replace("$X", "x"))
                    .len()
            };
            assert_eq!((count(&good), count(&bad)), (0, 1), "{}", shape.written);
        }
    }

    #[test]
    fn a_misspelt_test_is_refused() {
        assert!(Shape::try_from(json!({"a": {"$hass": ["x"]}})).is_err());
    }
}
