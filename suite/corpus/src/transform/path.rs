//! Paths into a scenario, such as `[hooks, "*", 0]`.

use globset::{Glob, GlobMatcher};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Debug, Default, Deserialize)]
pub(super) struct Path(Vec<Part>);

#[derive(Debug, Deserialize)]
#[serde(try_from = "Value")]
enum Part {
    Key(String),
    /// From the end, if it is negative.
    Position(isize),
    Any,
    Glob(GlobMatcher),
    AnyDepth,
}

impl TryFrom<Value> for Part {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        match written {
            Value::String(text) if text == "*" => Ok(Self::Any),
            Value::String(text) if text == "**" => Ok(Self::AnyDepth),
            Value::String(text) if text.contains('*') => Glob::new(&text)
                .map(|glob| Self::Glob(glob.compile_matcher()))
                .map_err(|cause| cause.to_string()),
            Value::String(key) => Ok(Self::Key(key)),
            other => isize::deserialize(&other)
                .map(Self::Position)
                .map_err(|_| format!("{other} is neither a key nor a position")),
        }
    }
}

/// One value's place: the keys and positions that lead to it.
pub(super) type Place = Vec<String>;

impl Path {
    pub(super) fn starts_with(&self, key: &str) -> bool {
        matches!(self.0.first(), Some(Part::Key(first)) if first == key)
    }

    /// The places that it names. Each comes before its parents and its earlier siblings, so a change moves no other.
    pub(super) fn find(&self, root: &Value) -> Vec<Place> {
        let mut found = Vec::new();
        find(&self.0, root, &mut Vec::new(), &mut found);
        found.reverse();
        found
    }

    /// Makes the keys at its end that `root` lacks, with null as the last value.
    pub(super) fn make(&self, root: &mut Value) -> Option<Place> {
        let mut place = Vec::new();
        self.0
            .iter()
            .try_for_each(|part| matches!(part, Part::Key(_) | Part::Position(_)).then_some(()))?;
        let mut value = root;
        for part in &self.0 {
            if value.is_null() && matches!(part, Part::Key(_)) {
                *value = Map::new().into();
            }
            value = match (part, value) {
                (Part::Key(key), Value::Object(fields)) => {
                    place.push(key.clone());
                    fields.entry(key).or_insert(Value::Null)
                }
                (Part::Position(position), Value::Array(items)) => {
                    let at = index(*position, items.len())?;
                    place.push(at.to_string());
                    items.get_mut(at)?
                }
                _ => return None,
            };
        }
        Some(place)
    }
}

fn index(position: isize, length: usize) -> Option<usize> {
    usize::try_from(position)
        .ok()
        .or_else(|| length.checked_add_signed(position))
}

fn find(parts: &[Part], value: &Value, here: &mut Place, found: &mut Vec<Place>) {
    let Some((part, rest)) = parts.split_first() else {
        return found.push(here.clone());
    };
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), field))
            .collect(),
        Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    if matches!(part, Part::AnyDepth) {
        find(rest, value, here, found);
    }
    let length = children.len();
    for (at, (name, child)) in children.into_iter().enumerate() {
        let onward = match part {
            Part::Key(key) => (*key == name).then_some(rest),
            Part::Position(position) => {
                (value.is_array() && index(*position, length) == Some(at)).then_some(rest)
            }
            Part::Any => Some(rest),
            Part::Glob(glob) => glob.is_match(&name).then_some(rest),
            Part::AnyDepth => Some(parts),
        };
        if let Some(onward) = onward {
            here.push(name);
            find(onward, child, here, found);
            here.pop();
        }
    }
}

pub(super) fn get<'a>(root: &'a mut Value, place: &[String]) -> Option<&'a mut Value> {
    place.iter().try_fold(root, |value, name| match value {
        Value::Array(items) => items.get_mut(name.parse::<usize>().ok()?),
        other => other.get_mut(name),
    })
}

pub(super) fn remove(root: &mut Value, place: &[String]) -> Option<Value> {
    let (name, parent) = place.split_last()?;
    match get(root, parent)? {
        Value::Object(fields) => fields.remove(name),
        Value::Array(items) => {
            let at = name.parse().ok().filter(|at| *at < items.len())?;
            Some(items.remove(at))
        }
        _ => None,
    }
}
