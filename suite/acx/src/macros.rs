//! What a case cannot write out: keys, long or secret-shaped strings, and values known only when it runs.

use serde_json::{Map, Value};

use super::keys;

/// The variables that the builder fills in.
const LATE: &[&str] = &[
    "rom:hex",
    "rom:checksum",
    "rom:count",
    "file:hex",
    "count:memory",
    "count:skills",
    "count:capabilities",
    "requirements",
];

/// Drops each entry that is `$absent`, makes a list of each `$list`, and expands `${…}`.
pub(super) fn expand(value: &mut Value) -> Result<(), String> {
    match value {
        Value::String(text) => *text = expand_text(text)?,
        Value::Array(items) => items.iter_mut().try_for_each(expand)?,
        Value::Object(fields) => {
            let mut expanded = Map::new();
            for (key, mut value) in std::mem::take(fields)
                .into_iter()
                .filter(|(_, it)| it != "$absent")
            {
                expand(&mut value)?;
                expanded.insert(expand_text(&key)?, value);
            }
            *value = match expanded.remove("$list") {
                Some(Value::Object(items)) => items.into_values().collect(),
                Some(_) => return Err("$list must be a mapping".into()),
                None => expanded.into(),
            };
        }
        _ => {}
    }
    Ok(())
}

fn expand_text(text: &str) -> Result<String, String> {
    let mut parts = text.split("${");
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part
            .split_once('}')
            .ok_or(format!("{text:?} has an open ${{"))?;
        expanded += &match Vec::from_iter(name.split(':'))[..] {
            [""] => String::new(),
            ["repeat", piece, times] => piece.repeat(
                times
                    .parse::<u16>()
                    .map_err(|it| format!("{name}: {it}"))?
                    .into(),
            ),
            ["keyid", key] => keys::id(key),
            ["public", key] => keys::public_pem(key),
            ["private", key] => keys::private_pem(key),
            ["digest", _] => format!("${{{name}}}"),
            _ if LATE.contains(&name) => format!("${{{name}}}"),
            _ => return Err(format!("there is no macro ${{{name}}}")),
        };
        expanded += rest;
    }
    Ok(expanded)
}

/// Fills in late variables. A string that is one variable takes that variable's type.
pub(super) fn fill(value: &Value, variables: &[(impl AsRef<str>, Value)]) -> Value {
    match value {
        Value::String(text) => {
            let mut text = text.clone();
            for (name, value) in variables {
                let mark = format!("${{{}}}", name.as_ref());
                if text == mark {
                    return value.clone();
                }
                text = text.replace(&mark, value.as_str().unwrap_or_default());
            }
            text.into()
        }
        Value::Array(items) => items.iter().map(|item| fill(item, variables)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, it)| (key.clone(), fill(it, variables)))
            .collect(),
        other => other.clone(),
    }
}

/// RFC 8785, then the document's own `$replace: [OLD, NEW]`, for a text that no value has.
pub(super) fn serialise(value: &Value) -> Result<String, String> {
    let mut value = value.clone();
    let replace = value
        .as_object_mut()
        .and_then(|fields| fields.remove("$replace"));
    let text = serde_json_canonicalizer::to_string(&value).map_err(|it| it.to_string())?;
    let Some(replace) = replace else {
        return Ok(text);
    };
    let [old, new]: [String; 2] = harnesscheck_corpus::parse("$replace", replace)?;
    match text.matches(&old).count() {
        1 => Ok(text.replace(&old, &new)),
        times => Err(format!("$replace: {old:?} occurs {times} times in {text}")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn early_macros_expand_and_late_ones_wait() {
        let mut value = json!({"a${repeat:b:2}": {"$list": {"x": "c${}d", "y": "$absent", "z": "${rom:count}"}}});
        expand(&mut value).unwrap();
        assert_eq!(
            fill(&value, &[("rom:count", 3.into())]),
            json!({"abb": ["cd", 3]})
        );
        assert_eq!(
            expand(&mut json!("${rom:hx}")).unwrap_err(),
            "there is no macro ${rom:hx}"
        );
    }
}
