//! The markers `$absent` and `$list`, with which an edit can remove a key or reach one item of a list.

use serde_json::Value;

/// Drops each entry that is `$absent`, and makes a list of each `$list`.
pub(super) fn resolve(value: &mut Value) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(resolve)?,
        Value::Object(fields) => {
            fields.retain(|_, field| field != "$absent");
            fields.values_mut().try_for_each(resolve)?;
            match fields.remove("$list") {
                Some(Value::Object(items)) => *value = items.into_values().collect(),
                Some(_) => return Err("$list must be a mapping".into()),
                None => {}
            }
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_list_is_in_the_order_of_its_labels_and_lacks_what_is_absent() {
        let mut value = json!({"a": {"$list": {"z": 3, "y": "$absent", "x": "c"}}});
        super::resolve(&mut value).unwrap();
        assert_eq!(value, json!({"a": ["c", 3]}));
    }
}
