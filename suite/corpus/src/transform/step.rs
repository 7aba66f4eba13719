//! One change that a transform makes.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::expression::{Expression, Facts};
use super::path::{self, Path, Place};
use crate::family_format::parse;
use crate::instance::Instance;
use crate::overlay::lay_over;

const OLD_VALUE: &str = "$value";
const OLD_ITEMS: &str = "$items";

/// Of a scenario that a step has changed. Each value counts as one byte more than its text.
const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStep {
    at: Option<Path>,
    when: Option<String>,
    #[serde(default)]
    optional: bool,
    #[serde(default, deserialize_with = "even_null")]
    set: Option<Value>,
    lay: Option<Value>,
    compute: Option<String>,
    move_to: Option<Path>,
    copy_to: Option<Path>,
    #[serde(default)]
    remove: bool,
    replace: Option<[String; 2]>,
}

fn even_null<'de, D: serde::Deserializer<'de>>(written: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(written).map(Some)
}

#[derive(Debug)]
pub(super) struct Step {
    at: Path,
    when: Option<Expression>,
    is_optional: bool,
    action: Action,
}

#[derive(Debug)]
enum Action {
    Set(Value),
    Lay(Value),
    Compute(Expression),
    MoveTo(Path),
    CopyTo(Path),
    Remove,
    Replace([String; 2]),
}

impl Step {
    pub(super) fn read(key: &str, written: Value) -> Result<Self, String> {
        let written: WrittenStep = parse(key, written)?;
        let compile = |name: &str, text: Option<String>| {
            let compiled = text.map(|text| Expression::compile(&format!("{key}.{name}"), &text));
            compiled.transpose()
        };
        let actions = [
            written.set.map(Action::Set),
            written.lay.map(Action::Lay),
            compile("compute", written.compute)?.map(Action::Compute),
            written.move_to.map(Action::MoveTo),
            written.copy_to.map(Action::CopyTo),
            written.remove.then_some(Action::Remove),
            written.replace.map(Action::Replace),
        ];
        let Ok([action]) = <[Action; 1]>::try_from(Vec::from_iter(actions.into_iter().flatten()))
        else {
            return Err(format!(
                "{key}: it needs exactly one of set, lay, compute, move_to, copy_to, remove and replace"
            ));
        };
        match &action {
            Action::Replace([old, _]) if old.is_empty() => {
                return Err(format!("{key}.replace: the old text is empty"));
            }
            Action::Replace(_) => {}
            _ if written.at.is_none() => return Err(format!("{key}: it needs an `at`")),
            _ => {}
        }
        Ok(Self {
            at: written.at.unwrap_or_default(),
            when: compile("when", written.when)?,
            is_optional: written.optional,
            action,
        })
    }

    pub(super) fn apply(&self, instances: &mut [Instance], facts: &Facts) -> Result<(), String> {
        if let Some(when) = &self.when
            && !when.holds(facts)?
        {
            return Ok(());
        }
        let (mut was_tried, mut has_found) = (false, false);
        for instance in instances {
            let [own, other] = match instance.is_control {
                true => ["control", "expect"],
                false => ["expect", "control"],
            };
            if self.at.starts_with(other) {
                continue;
            }
            let computes = matches!(self.action, Action::Compute(_));
            let present = computes.then(|| facts.beside(instance));
            // For the length of the step, the expectation is one more key of the scenario.
            let mut root = instance.scenario.take();
            root[own] = instance.expect.take();
            was_tried = true;
            has_found |= self.change(&mut root, present.as_ref().unwrap_or(facts))?;
            let expect = root.as_object_mut().and_then(|keys| keys.remove(own));
            instance.expect = expect.ok_or(format!("it leaves the case with no `{own}`"))?;
            instance.scenario = root;
        }
        if was_tried && !has_found && !self.is_optional {
            return Err(
                "it finds nothing to change; leave this case out, or write `optional: true`".into(),
            );
        }
        Ok(())
    }

    /// Says whether it found something to change.
    fn change(&self, root: &mut Value, facts: &Facts) -> Result<bool, String> {
        let mut places = self.at.find(root);
        if places.is_empty() && self.action.needs_no_old_value() {
            places.extend(self.at.make(root));
        }
        let mut has_found = false;
        for place in &places {
            has_found |= self.action.change(root, place, facts)?;
            if size(root, MAX_DEPTH).is_none_or(|size| size > MAX_BYTES) {
                let most = MAX_BYTES >> 20;
                return Err(format!(
                    "it makes the case larger than {most} MiB, or deeper than {MAX_DEPTH}"
                ));
            }
        }
        Ok(has_found)
    }
}

impl Action {
    fn needs_no_old_value(&self) -> bool {
        match self {
            Self::Set(new) | Self::Lay(new) => !new.to_string().contains(OLD_VALUE),
            Self::Compute(_) => true,
            _ => false,
        }
    }

    fn change(&self, root: &mut Value, place: &Place, facts: &Facts) -> Result<bool, String> {
        let Some(old) = path::get(root, place) else {
            return Ok(false);
        };
        match self {
            Self::Set(new) => *old = fill(new, old)?,
            Self::Lay(top) => lay_over(old, fill(top, old)?),
            Self::Compute(expression) => *old = expression.compute(facts, old)?,
            Self::Replace([from, to]) => return Ok(replace(old, from, to)),
            Self::Remove => return Ok(path::remove(root, place).is_some()),
            Self::MoveTo(target) | Self::CopyTo(target) => {
                let value = old.clone();
                if matches!(self, Self::MoveTo(_)) {
                    path::remove(root, place);
                }
                let made = target.make(root);
                let there = made.and_then(|place| path::get(root, &place));
                lay_over(
                    there.ok_or("the path that it leads to cannot be made")?,
                    value,
                );
            }
        }
        Ok(true)
    }
}

/// None if it is nested more deeply than `depth`.
fn size(value: &Value, depth: usize) -> Option<usize> {
    let inner = |child| size(child, depth.checked_sub(1)?);
    let own = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(inner).sum::<Option<_>>()?,
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| Some(key.len() + inner(field)?))
            .sum::<Option<_>>()?,
        _ => 0,
    };
    Some(own + 1)
}

/// `new`, with the old value in the places that it leaves for it.
fn fill(new: &Value, old: &Value) -> Result<Value, String> {
    let fill_text = |text: &str| match old {
        _ if !text.contains(OLD_VALUE) => text.to_owned(),
        Value::String(old) => text.replace(OLD_VALUE, old),
        other => text.replace(OLD_VALUE, &other.to_string()),
    };
    Ok(match new {
        Value::String(text) if text == OLD_VALUE => old.clone(),
        Value::String(text) => fill_text(text).into(),
        Value::Array(items) => {
            let mut filled = Vec::new();
            for item in items {
                match old {
                    _ if item != OLD_ITEMS => filled.push(fill(item, old)?),
                    Value::Array(old) => filled.extend_from_slice(old),
                    Value::Null => {}
                    other => return Err(format!("{OLD_ITEMS} needs a list, and finds {other}")),
                }
            }
            filled.into()
        }
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, field)| Ok((fill_text(key), fill(field, old)?)));
            fields.collect::<Result<Map<_, _>, String>>()?.into()
        }
        other => other.clone(),
    })
}

/// Says whether `from` was in any string or key.
fn replace(value: &mut Value, from: &str, to: &str) -> bool {
    let mut has_found = false;
    match value {
        Value::String(text) if text.contains(from) => {
            (*text, has_found) = (text.replace(from, to), true)
        }
        Value::Array(items) => {
            for item in items {
                has_found |= replace(item, from, to);
            }
        }
        Value::Object(fields) => {
            for (key, mut field) in std::mem::take(fields) {
                has_found |= replace(&mut field, from, to) | key.contains(from);
                fields.insert(key.replace(from, to), field);
            }
        }
        _ => {}
    }
    has_found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The scenario and the expectation that `step` makes of the same ones each time.
    fn changed(step: &str) -> Result<(Value, Value), String> {
        let mut instances = [Instance {
            scenario: json!({"hooks": {"a": ["bad"], "b": [{"a": 1}, "old"]}}),
            expect: json!({"file": "a"}),
            is_control: false,
        }];
        let facts = Facts::of(&instances[0], None);
        let step = Step::read("step", serde_yaml::from_str(step).unwrap())?;
        step.apply(&mut instances, &facts)?;
        let [instance] = instances;
        Ok((instance.scenario, instance.expect))
    }

    #[test]
    fn each_action_changes_what_its_path_names() {
        for (step, hooks) in [
            (
                "{at: [hooks, '*'], set: [x, $items]}",
                "{a: [x, bad], b: [x, {a: 1}, old]}",
            ),
            (
                "{at: [hooks, b, -1], set: {$value: not $value}}",
                "{a: [bad], b: [{a: 1}, {old: not old}]}",
            ),
            (
                "{at: [hooks, c, d], lay: {e: 1}}",
                "{a: [bad], b: [{a: 1}, old], c: {d: {e: 1}}}",
            ),
            (
                "{at: [hooks, b], compute: 'value[::-1]'}",
                "{a: [bad], b: [old, {a: 1}]}",
            ),
            ("{at: ['**', a], remove: true}", "{b: [{}, old]}"),
            ("{at: [hooks, b, '*'], remove: true}", "{a: [bad], b: []}"),
            (
                "{at: [hooks, a], move_to: [hooks, z]}",
                "{z: [bad], b: [{a: 1}, old]}",
            ),
            (
                "{at: [hooks, a], set: null, when: expect.other.key}",
                "{a: [bad], b: [{a: 1}, old]}",
            ),
        ] {
            let hooks: Value = serde_yaml::from_str(hooks).unwrap();
            assert_eq!(changed(step).unwrap().0["hooks"], hooks, "{step}");
        }
    }

    #[test]
    fn a_replacement_reaches_keys_and_the_expectation() {
        let (scenario, expect) = changed("{replace: [a, z]}").unwrap();
        assert_eq!(
            scenario,
            json!({"hooks": {"z": ["bzd"], "b": [{"z": 1}, "old"]}})
        );
        assert_eq!(expect, json!({"file": "z"}));
    }

    #[test]
    fn a_step_cannot_grow_a_case_without_end() {
        let many = ["$value"; 50].join(", ");
        let complaint = changed(&format!("{{at: [hooks, '**'], set: [{many}]}}")).unwrap_err();
        assert!(complaint.contains("larger than 4 MiB"), "{complaint}");
    }

    #[test]
    fn finding_nothing_is_an_error_unless_it_is_optional() {
        assert!(changed("{at: [hooks, c, '*'], set: 1}").is_err());
        assert!(changed("{at: [hooks, c, '*'], set: 1, optional: true}").is_ok());
    }
}
