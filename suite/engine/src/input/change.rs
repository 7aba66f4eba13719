//! The difference between a control and its edited scenario.

use std::collections::BTreeSet;

use serde_json::Value;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::layout::{cut, inline, lines};

/// How many unchanged lines stand around a changed one.
const CONTEXT: usize = 1;

/// Each place at which they differ: as `path: old → new` if both are short, and otherwise as a diff of their lines.
pub fn change_between(old: &Value, new: &Value) -> String {
    let mut found = Vec::new();
    compare("", Some(old), Some(new), &mut found);
    Vec::from_iter(found.iter().map(|line| cut(line))).join("\n")
}

fn compare(path: &str, old: Option<&Value>, new: Option<&Value>, found: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let dot = if path.is_empty() { "" } else { "." };
            for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                compare(
                    &format!("{path}{dot}{key}"),
                    old.get(key),
                    new.get(key),
                    found,
                );
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            for (at, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{at}]"), Some(old), Some(new), found);
            }
        }
        _ => match [old, new].map(|value| value.map_or(Some("(absent)".into()), inline)) {
            [Some(old), Some(new)] => found.push(format!("{path}: {old} → {new}")),
            _ => {
                found.push(format!("{path}:"));
                let [old, new] = [old, new].map(|value| value.map(lines).unwrap_or_default());
                add_diff(&old, &new, found);
            }
        },
    }
}

fn add_diff(old: &[String], new: &[String], found: &mut Vec<String>) {
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT);
    if hunks.is_empty() {
        found.push("  (only the last line's end differs)".into());
    }
    for (at, hunk) in hunks.iter().enumerate() {
        found.extend((at > 0).then(|| "  …".into()));
        for change in hunk.iter().flat_map(|op| op.iter_changes(old, new)) {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            found.push(format!("{sign} {}", change.value()));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_short_change_is_one_line_and_one_in_a_text_is_a_diff() {
        let old = json!({"a": [{"refs": []}], "file": "1\n2\n3\n4\n", "gone": 1, "same": 2});
        let new = json!({"a": [{"refs": [{"kind": "x"}]}], "file": "1\n2\n3\nfour\n", "same": 2});
        let change = "a[0].refs: [] → [{kind: x}]\nfile:\n  3\n- 4\n+ four\ngone: 1 → (absent)";
        assert_eq!(change_between(&old, &new), change);
    }
}
