//! A case's input as text for a person: what the implementation was given, and how that differs from the control.

mod change;
mod layout;

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::Case;
use harnesscheck_reports::{Input, first_lines};
use serde_json::Value;

use crate::family::AnyFamily;
use crate::secrets::redact_known;
pub use change::change_between;
pub use layout::lay_out;

/// How many lines of an input and of a change a report keeps.
const MOST_LINES: usize = 200;

/// An input of more lines than this also gets a brief form.
const FEW_LINES: usize = 12;

/// The scenarios of a case, as its family shows them.
pub struct Shown {
    pub control: Option<Value>,
    pub tested: Value,
}

impl Shown {
    /// For an implementation that declares `limits`. Nothing if the case cannot be run at those.
    pub fn of(case: &Case, family: &dyn AnyFamily, limits: &BTreeMap<String, u64>) -> Option<Self> {
        let instances = case.instances(limits).ok()?;
        let mut shown = instances.iter().map(|instance| family.show(instance));
        Some(Self {
            tested: shown.next_back()?,
            control: shown.next(),
        })
    }

    pub(crate) fn input(&self, case: &Case, ended_in_control: bool) -> Input {
        let (given, control) = match &self.control {
            Some(control) if ended_in_control => (control, None),
            control => (&self.tested, control.as_ref()),
        };
        let kept = |text: &str| redact_known(&first_lines(text, MOST_LINES));
        let text = lay_out(given);
        let brief = (text.lines().count() > FEW_LINES).then(|| brief(given, case));
        Input {
            brief: brief.flatten().as_deref().map(kept),
            text: kept(&text),
            change: control.map(|control| kept(&change_between(control, given))),
        }
    }
}

/// `scenario` with `…` for each long part that comes from a base, and that the case says nothing about.
fn brief(scenario: &Value, case: &Case) -> Option<String> {
    let (mut inherited, mut own) = (BTreeSet::new(), BTreeSet::new());
    for (_, base) in case.bases() {
        add_keys(base, &mut inherited);
    }
    add_keys(case.own_part()?, &mut own);
    let mut folded = scenario.clone();
    fold(&mut folded, &(&inherited - &own));
    let legend = "(each … is as in a base, and `harnesscheck explain` shows it)";
    (folded != *scenario).then(|| format!("{}\n{legend}", lay_out(&folded)))
}

fn add_keys<'a>(value: &'a Value, keys: &mut BTreeSet<&'a String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_keys(item, keys)),
        Value::Object(fields) => {
            keys.extend(fields.keys());
            fields.values().for_each(|field| add_keys(field, keys));
        }
        _ => {}
    }
}

fn fold(value: &mut Value, keys: &BTreeSet<&String>) {
    for (key, part) in value.as_object_mut().into_iter().flatten() {
        if keys.contains(key) && layout::is_long(part) {
            *part = layout::FOLDED.into();
        } else {
            fold(part, keys);
        }
    }
}
