//! The Context Authority: the one way in which the persistent Mind changes (Harness §8).
//!
//! No pinned document defines `context-tx`. This takes the part of Morphz's that makes, changes and
//! retires frames.

use serde_json::{Value, json};

use crate::store::Shared;

/// The Mind as it is after all of `transaction`, or why none of it applies.
pub(super) fn transact(
    mind: &Shared,
    transaction: &[Value],
    source: &Value,
) -> Result<Value, String> {
    let parts = Vec::from_iter(
        transaction
            .iter()
            .map(|part| part.as_array().map_or(&[][..], Vec::as_slice)),
    );
    let base = parts.iter().find_map(|part| match part {
        [head, Value::String(version)] if head == "base-version" => version.parse::<i64>().ok(),
        _ => None,
    });
    let base = base.filter(|base| (0..=mind.revision).contains(base));
    let base = base.ok_or(format!(
        "a transaction needs a `base-version` from 0 to {}",
        mind.revision
    ))?;

    let mut frames = mind.content.clone();
    for part in parts {
        let (operation, id, body) = match part {
            [head, _] if head == "base-version" || head == "reason" => continue,
            [Value::String(operation), Value::String(id), body @ ..] => (&**operation, id, body),
            _ => return Err("an operation is `(create|revise|retire FRAME …)`".into()),
        };
        if mind.content[id]["version"]
            .as_i64()
            .is_some_and(|changed| changed > base)
        {
            return Err(format!("the frame {id} has changed since version {base}"));
        }
        let body = match (operation, frames[id]["body"].is_array()) {
            ("create", false) | ("revise", true) => json!(body),
            ("retire", true) if body.is_empty() => Value::Null,
            _ => return Err(format!("`{operation}` cannot be applied to the frame {id}")),
        };
        frames[id] = json!({"body": body, "version": mind.revision + 1, "source": source});
    }
    Ok(frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(mind: &mut Shared, base: &str, operation: Value) -> Result<(), String> {
        transact(
            mind,
            &[json!(["base-version", base]), operation],
            &Value::Null,
        )
        .map(|content| mind.change(content))
    }

    #[test]
    fn an_old_base_conflicts_only_over_the_same_frame() {
        let mind = &mut Shared::new("mind");
        apply(mind, "0", json!(["create", "a", "one"])).unwrap();
        apply(mind, "0", json!(["create", "b", "two"])).unwrap();
        assert!(apply(mind, "0", json!(["revise", "a", "three"])).is_err());
        apply(mind, "1", json!(["revise", "a", "four"])).unwrap();
        apply(mind, "3", json!(["retire", "b"])).unwrap();
        assert_eq!(
            json!([
                mind.content["a"]["body"],
                mind.content["b"]["body"],
                mind.revision
            ]),
            json!([["four"], null, 4])
        );
        for (base, refused) in [
            ("5", json!(["create", "c"])),
            ("4", json!(["create", "a"])),
            ("4", json!(["revise", "b"])),
            ("4", json!("x")),
        ] {
            assert!(apply(mind, base, refused).is_err());
        }
    }
}
