//! The markers with which a case removes a key, reaches one item of a list, or describes a large value.

use harnesscheck_corpus::parse;
use serde::Deserialize;
use serde_json::{Map, Value};

/// It holds nothing that a scrub gate looks for.
const PROSE: &str = "Plain words fill this line of a long text.\n";

/// The most bytes of `$padded`.
const MOST_PADDING: usize = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Copies {
    times: u16,
    /// Entries in which each `#` stands for the copy's number.
    of: Map<String, Value>,
}

/// Drops each entry that is `$absent`, adds the entries of each `$copies`, and makes a list of each `$list`.
pub(super) fn resolve(value: &mut Value) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(resolve)?,
        Value::Object(fields) => {
            fields.retain(|_, field| field != "$absent");
            if let Some(copies) = fields.remove("$copies") {
                add_copies(parse("$copies", copies)?, fields)?;
            }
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

fn add_copies(copies: Copies, fields: &mut Map<String, Value>) -> Result<(), String> {
    let text = Value::Object(copies.of).to_string();
    for number in 1..=copies.times {
        let copy = serde_json::from_str::<Map<_, _>>(&text.replace('#', &format!("{number:04}")));
        fields.extend(copy.map_err(|cause| format!("$copies: {cause}"))?);
    }
    Ok(())
}

/// Makes a text of each `{$padded: [BYTES, END]}`: that many bytes of prose, and then `END`.
pub(super) fn pad(value: &mut Value) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(pad),
        Value::Object(fields) => {
            let Some(padded) = fields.remove("$padded") else {
                return fields.values_mut().try_for_each(pad);
            };
            let (bytes, end): (usize, String) = parse("$padded", padded)?;
            if bytes > MOST_PADDING {
                return Err(format!(
                    "$padded: {bytes} bytes are more than {MOST_PADDING}"
                ));
            }
            // The prose is cut at its start, so that `END` begins a line.
            let prose = PROSE.repeat(bytes.div_ceil(PROSE.len()));
            *value = [&prose[prose.len() - bytes..], &end].concat().into();
            Ok(())
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn copies_are_numbered_and_padding_has_its_length() {
        let copies = json!({"times": 2, "of": {"b#": "No. #"}});
        let mut value = json!([{"$list": {"c": 1, "$copies": copies}}, {"$padded": [6, "End"]}]);
        super::resolve(&mut value).unwrap();
        super::pad(&mut value).unwrap();
        assert_eq!(value, json!([["No. 0001", "No. 0002", 1], "text.\nEnd"]));
        assert!(super::pad(&mut json!({"$padded": [9 << 20, ""]})).is_err());
    }

    #[test]
    fn a_list_is_in_the_order_of_its_labels_and_lacks_what_is_absent() {
        let mut value = json!({"a": {"$list": {"z": 3, "y": "$absent", "x": "c"}}});
        super::resolve(&mut value).unwrap();
        assert_eq!(value, json!({"a": ["c", 3]}));
    }
}
