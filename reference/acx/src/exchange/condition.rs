//! The closed conditions of a workflow's edges (§14.3). None is ever an expression to evaluate.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::json::Json;
use crate::rule::Rule;
use crate::{Error, Tool};

pub(super) enum Condition<'j, 'a> {
    Always,
    Compare(&'j str, &'j str, &'j Json<'a>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    Available(&'j str),
}

pub(super) const FORMS: &str =
    "exactly one of {var, op, value}, {all}, {any}, {not}, {racAvailable} and {always: true}";

impl<'j, 'a> Condition<'j, 'a> {
    /// It nests no deeper than JSON may, so neither does this.
    pub(super) fn read(json: &'j Json<'a>) -> Option<Self> {
        let each = |list: &'j Json<'a>| {
            list.items()
                .iter()
                .map(Self::read)
                .collect::<Option<Vec<_>>>()
                .filter(|it| !it.is_empty())
        };
        Some(match json.fields() {
            [(key, value)] => match &**key {
                "always" if *value == Json::Bool(true) => Self::Always,
                "all" => Self::All(each(value)?),
                "any" => Self::Any(each(value)?),
                "not" => Self::Not(Self::read(value)?.into()),
                "racAvailable" => Self::Available(value.text()?),
                _ => return None,
            },
            [_, _, _] => {
                let op = json["op"]
                    .text()
                    .filter(|op| ["eq", "ne", "lt", "gt", "le", "ge", "in"].contains(op))?;
                Self::Compare(json["var"].text()?, op, json.get("value")?)
            }
            _ => return None,
        })
    }

    pub(super) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(part) => part.leaves(),
            leaf => vec![leaf],
        }
    }

    /// Nothing is coerced. What is not set equals nothing, and only numbers and strings have an order.
    pub(super) fn holds(
        &self,
        variables: &Map<String, Value>,
        available: &BTreeSet<String>,
    ) -> bool {
        match self {
            Self::Always => true,
            Self::All(parts) => parts.iter().all(|it| it.holds(variables, available)),
            Self::Any(parts) => parts.iter().any(|it| it.holds(variables, available)),
            Self::Not(part) => !part.holds(variables, available),
            Self::Available(id) => available.contains(*id),
            Self::Compare(path, op, value) => {
                let set = variables.get(*path).or_else(|| {
                    let mut keys = path.split('.');
                    let root = variables.get(keys.next()?)?;
                    keys.try_fold(root, |value, key| value.get(key))
                });
                let set = set.and_then(|it| Json::deserialize(it).ok());
                let order = match (&set, value) {
                    (Some(Json::Number(one)), Json::Number(other)) => one.partial_cmp(other),
                    (Some(Json::Text(one)), Json::Text(other)) => one.partial_cmp(other),
                    _ => None,
                };
                match *op {
                    "eq" => set.as_ref() == Some(value),
                    "ne" => set.as_ref() != Some(value),
                    "in" => set.is_some_and(|it| value.items().contains(&it)),
                    "lt" => order.is_some_and(|it| it.is_lt()),
                    "le" => order.is_some_and(|it| it.is_le()),
                    "gt" => order.is_some_and(|it| it.is_gt()),
                    _ => order.is_some_and(|it| it.is_ge()),
                }
            }
        }
    }
}

impl Tool {
    pub fn evaluate(
        self,
        condition: &Value,
        variables: &Map<String, Value>,
        available: &BTreeSet<String>,
    ) -> Result<bool, Error> {
        match Condition::read(&Json::deserialize(condition)?) {
            Some(condition) => Ok(condition.holds(variables, available)),
            None => self
                .findings()
                .refuse(Rule::Condition, format!("a condition is {FORMS}")),
        }
    }
}
