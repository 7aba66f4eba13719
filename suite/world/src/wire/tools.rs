//! The rules for tools that the providers share.

use serde_json::Value;

use super::part::{Checked, Part};
use crate::conversation::OfferedTool;

/// A tool's name, of at most `longest` characters.
pub(super) fn name<'a>(name: &Part<'a>, longest: usize) -> Checked<&'a str> {
    let text = name.nonempty_text()?;
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    name.require(
        is_plain,
        &format!("is {text:?}, and may hold only letters, digits, `_` and `-`"),
    )?;
    let problem = format!(
        "has {} characters, and may have at most {longest}",
        text.len()
    );
    name.require(text.len() <= longest, &problem)?;
    Ok(text)
}

pub(super) fn description(tool: &Part<'_>) -> String {
    tool.value["description"]
        .as_str()
        .unwrap_or_default()
        .into()
}

/// `chosen` names the tool that the model must call.
pub(super) fn check_choice(chosen: &Part<'_>, tools: &[OfferedTool]) -> Checked {
    let name = chosen.text()?;
    let is_offered = tools.iter().any(|tool| tool.name == name);
    chosen.require(
        is_offered,
        &format!("is {name:?}, which is not among the tools"),
    )
}

pub(super) fn check_is_of_an_object(schema: &Part<'_>) -> Checked {
    schema.require(
        has_type(schema, "object"),
        "must be a JSON Schema of `type: object`",
    )
}

pub(super) fn has_type(schema: &Part<'_>, name: &str) -> bool {
    match &schema.value["type"] {
        Value::Array(types) => types.iter().any(|given| given == name),
        given => given == name,
    }
}

/// In strict mode, a schema must say that its object has no other properties.
pub(super) fn check_is_closed(schema: &Part<'_>) -> Checked {
    let is_open = has_type(schema, "object") && schema.value["additionalProperties"] != false;
    schema.require(
        !is_open,
        "needs `additionalProperties: false` in strict mode",
    )
}

/// Checks `schema` and each schema within it.
pub(super) fn check_each(schema: &Part<'_>, check: &impl Fn(&Part<'_>) -> Checked) -> Checked {
    check(schema)?;
    for (keyword, part) in schema.fields() {
        let within = match keyword {
            "properties" | "$defs" | "definitions" => {
                part.fields().map(|(_, schema)| schema).collect()
            }
            "anyOf" | "oneOf" | "allOf" => part.items()?,
            "items" => vec![part],
            _ => Vec::new(),
        };
        within
            .iter()
            .try_for_each(|schema| check_each(schema, check))?;
    }
    Ok(())
}
