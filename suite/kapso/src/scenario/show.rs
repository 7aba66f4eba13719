//! A scenario for a person to read, with the files of its harness in place of the keys that describe them.

use serde_json::{Value, json};

use super::setup::Scenario;
use super::tree::{Entry, Special, without_nulls};

const DESCRIBING_KEYS: [&str; 7] = [
    "environment",
    "modules",
    "skills",
    "agents",
    "servers",
    "hooks",
    "saved_as",
];

pub(crate) fn show(scenario: &Scenario, mut written: Value) -> Value {
    let harness = scenario.harness("0.1.0");
    let files = harness.entries().map(|(path, entry)| {
        let content = match entry {
            Entry::Text(text) => json!(text),
            Entry::Special(Special::Json(value)) => without_nulls(value),
            Entry::Special(special) => json!(special),
        };
        (path, content)
    });
    if let Some(keys) = written.as_object_mut() {
        keys.retain(|key, _| key != "read_back" && !DESCRIBING_KEYS.contains(&&**key));
        keys.insert("harness".into(), files.collect());
    }
    written
}
