//! A pattern as a case writes it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Test")]
pub struct Pattern {
    pub(super) written: Value,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// A scalar. Null is also met by an absent key.
    Equal,
    /// These items, in this order.
    List(Vec<Pattern>),
    /// An object with at least these fields.
    Fields(BTreeMap<String, Pattern>),
    Tests(Vec<Test>),
}

#[derive(Deserialize, JsonSchema)]
pub(super) enum Test {
    /// Each is in the text, or in the JSON text of anything else.
    #[serde(rename = "$has")]
    Has(Vec<String>),
    #[serde(rename = "$in_order")]
    InOrder(Vec<String>),
    #[serde(rename = "$lacks")]
    Lacks(Vec<String>),
    /// These items, in any order. Each pattern needs an item of its own.
    #[serde(rename = "$set")]
    Set(Vec<Pattern>),
    #[serde(rename = "$includes")]
    Includes(Vec<Pattern>),
    #[serde(rename = "$excludes")]
    Excludes(Vec<Pattern>),
    #[serde(rename = "$keys")]
    Keys(Vec<String>),
    #[serde(rename = "$between")]
    Between([f64; 2]),
    #[serde(rename = "$hex")]
    Hex(usize),
    #[serde(rename = "$any")]
    Any(Vec<Pattern>),
    #[serde(rename = "$all")]
    All(Vec<Pattern>),
    #[serde(rename = "$not")]
    Not(Box<Pattern>),
}

impl TryFrom<Value> for Pattern {
    type Error = serde_json::Error;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let kind = match &written {
            Value::Array(_) => Kind::List(Deserialize::deserialize(&written)?),
            Value::Object(fields) if fields.keys().any(|key| key.starts_with('$')) => {
                Kind::Tests(fields.iter().map(Test::read).collect::<Result<_, _>>()?)
            }
            Value::Object(_) => Kind::Fields(Deserialize::deserialize(&written)?),
            _ => Kind::Equal,
        };
        Ok(Self { written, kind })
    }
}

impl Pattern {
    pub fn is_null(&self) -> bool {
        self.written.is_null()
    }
}

impl Test {
    fn read((name, argument): (&String, &Value)) -> serde_json::Result<Self> {
        let test = serde_json::from_value(serde_json::json!({name: argument}))?;
        let problem = match &test {
            Self::Set(_) | Self::Not(_) => return Ok(test),
            _ if argument.as_array().is_some_and(Vec::is_empty) => "lists nothing",
            Self::Has(parts) | Self::InOrder(parts) | Self::Lacks(parts)
                if parts.iter().any(String::is_empty) =>
            {
                "lists an empty text"
            }
            Self::Between([least, most]) if least > most => "has its bounds the wrong way round",
            _ => return Ok(test),
        };
        Err(serde::de::Error::custom(format!(
            "`{name}` {problem}, so it tests nothing"
        )))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_misspelt_or_empty_test_is_refused() {
        let lists = "$has $in_order $lacks $includes $excludes $keys $any $all".split(' ');
        let others = [
            json!({"$hass": ["x"]}),
            json!({"$has": [""]}),
            json!({"$between": [2, 1]}),
        ];
        for test in lists.map(|name| json!({name: []})).chain(others) {
            assert!(Pattern::try_from(json!({"a": test})).is_err(), "{test}");
        }
    }
}
