//! For a model of `explore`: putting one defect into a valid JSON value, at any of the places that can have it.

use proptest::sample::Index;
use serde_json::{Map, Value, json};

/// One way to break a clause.
pub struct Defect {
    pub clause: &'static str,
    /// A JSON pointer to the places that can have it. A part `*` is any key or position, and `**` any depth.
    pub at: &'static str,
    pub change: Change,
}

/// What becomes of the value at one place.
pub enum Change {
    Set(Value),
    /// It gets this key and value.
    Insert(&'static str, Value),
    /// Its key goes.
    Remove,
    /// The name gets this suffix, and so is a twin of one that exists.
    Append(&'static str),
    /// The item comes once more, at the end of its list.
    Repeat,
    /// Changes the whole value, given the pointer. It gives nothing if this place cannot have the defect.
    With(fn(&mut Value, &str) -> Option<()>),
}

/// A value with one defect.
pub struct Defective {
    pub clause: &'static str,
    /// The JSON pointer of the place.
    pub place: String,
    pub value: Value,
}

impl Defect {
    pub fn new(clause: &'static str, at: &'static str, change: Change) -> Self {
        Self { clause, at, change }
    }

    /// Picks one of the `defects` that `valid` can have, and one of the places for it.
    pub fn pick(defects: &[Self], valid: &Value, [kind, place]: [Index; 2]) -> Option<Defective> {
        let all = defects.iter().map(|defect| defect.everywhere(valid));
        let mut possible = Vec::from_iter(all.filter(|places| !places.is_empty()));
        let kind = (!possible.is_empty()).then(|| kind.index(possible.len()))?;
        let places = &mut possible[kind];
        Some(places.swap_remove(place.index(places.len())))
    }

    fn everywhere(&self, valid: &Value) -> Vec<Defective> {
        let parts = Vec::from_iter(self.at.split('/').skip(1));
        let made = places(valid, &parts, "").into_iter().filter_map(|place| {
            let (clause, mut value) = (self.clause, valid.clone());
            self.change.make(&mut value, &place)?;
            Some(Defective {
                clause,
                place,
                value,
            })
        });
        made.collect()
    }
}

impl Change {
    fn make(&self, whole: &mut Value, place: &str) -> Option<()> {
        let (parent, last) = place.rsplit_once('/')?;
        let value = whole.pointer_mut(place)?;
        match self {
            Self::Set(new) => *value = new.clone(),
            Self::Insert(key, new) => _ = value.as_object_mut()?.insert((*key).into(), new.clone()),
            Self::Remove => _ = whole.pointer_mut(parent)?.as_object_mut()?.remove(last)?,
            Self::Append(suffix) => *value = json!(format!("{}{suffix}", value.as_str()?)),
            Self::Repeat => {
                let copy = value.clone();
                whole.pointer_mut(parent)?.as_array_mut()?.push(copy);
            }
            Self::With(change) => change(whole, place)?,
        }
        Some(())
    }
}

/// The pointers that fit `parts`, below `value`, which is at the pointer `here`.
fn places(value: &Value, parts: &[&str], here: &str) -> Vec<String> {
    let [part, rest @ ..] = parts else {
        return vec![here.to_owned()];
    };
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, child)| (key.clone(), child))
            .collect(),
        Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let (mut found, below) = match *part {
        "**" => (places(value, rest, here), parts),
        _ => (Vec::new(), rest),
    };
    for (key, child) in children {
        if part.starts_with('*') || key == *part {
            let key = key.replace('~', "~0").replace('/', "~1");
            found.extend(places(child, below, &format!("{here}/{key}")));
        }
    }
    found
}

/// The `edit` that makes `new` when it is laid over `old`. A key that is gone has the value `absent`.
pub fn edit_between(old: &Value, new: &Value, absent: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else {
        return new.clone();
    };
    let gone = old.keys().filter(|key| !new.contains_key(*key));
    let mut edit = Map::from_iter(gone.map(|key| (key.clone(), absent.clone())));
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        let before = old.get(key).unwrap_or(&Value::Null);
        edit.insert(key.clone(), edit_between(before, value, absent));
    }
    edit.into()
}

/// Each list that has one item less than `items`, for [`Model::pruned`](crate::Model::pruned).
pub fn with_one_less<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_defect_is_at_each_place_that_can_have_it() {
        let valid = json!({"a/b": [{"op": "eq"}, {"not": {"op": "lt"}}, {"op": 3}], "op": "ne"});
        let defect = Defect::new("clause", "/*/**/op", Change::Append("-x"));
        let all = defect.everywhere(&valid);
        let places = Vec::from_iter(all.iter().map(|one| &one.place));
        assert_eq!(places, ["/a~1b/0/op", "/a~1b/1/not/op"]);
        assert_eq!(all[1].value["a/b"][1]["not"]["op"], "lt-x");
        assert_eq!(all[1].value["a/b"][0]["op"], "eq");
    }

    #[test]
    fn an_edit_has_only_what_differs() {
        let old = json!({"same": 1, "gone": 2, "inner": {"same": 3, "list": [4, 5]}});
        let new = json!({"same": 1, "new": {"key": 6}, "inner": {"same": 3, "list": [4]}});
        let edit = json!({"gone": "$absent", "new": {"key": 6}, "inner": {"list": [4]}});
        assert_eq!(edit_between(&old, &new, &json!("$absent")), edit);
    }
}
