//! What OpenAI's two APIs have in common.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::part::{Checked, Part};
use super::tools;
use crate::completion::ApiError;
use crate::conversation::{Message, OfferedTool};
use crate::http::Request;

const LONGEST_CALL_ID: usize = 64;

pub(super) fn check_content_type(request: &Request) -> Checked {
    match request.header("content-type") {
        Some(given) if !request.is_json() => {
            let message = format!("the Content-Type is {given:?}, and must be application/json");
            Err(ApiError::new(415, message))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_sampling(body: &Part<'_>) -> Checked {
    body.get("temperature").check_is_in(0.0..=2.0)?;
    body.get("top_p").check_is_in(0.0..=1.0)
}

pub(super) fn call_id(id: &Part<'_>) -> Checked<String> {
    let text = id.text()?;
    let problem = format!("may have at most {LONGEST_CALL_ID} characters");
    id.require(text.chars().count() <= LONGEST_CALL_ID, &problem)?;
    Ok(text.to_owned())
}

/// The text of `content`, which is a string or a list of parts of these `types`.
pub(super) fn content_text(content: &Part<'_>, types: &[&str]) -> Checked<String> {
    if let Value::String(text) = content.value {
        return Ok(text.clone());
    }
    let parts = content
        .items()
        .map_err(|_| content.is_not("a string or a list of parts"))?;
    let mut texts = Vec::new();
    for part in parts {
        if part.get("type").one_of(types)?.ends_with("text") {
            texts.push(part.get("text").text()?);
        }
    }
    Ok(texts.join("\n"))
}

/// `function` has a `name` of at most `longest` characters, and perhaps `parameters` and `strict`.
pub(super) fn function(function: &Part<'_>, longest: usize) -> Checked<OfferedTool> {
    let name = tools::name(&function.get("name"), longest)?.to_owned();
    let parameters = function.get("parameters");
    if parameters.is_given() && *parameters.value != json!({}) {
        check_schema(&parameters, &function.get("strict"))?;
    }
    Ok(OfferedTool {
        name,
        description: tools::description(function),
        parameters: parameters.value.clone(),
        namespace: None,
        is_custom: false,
    })
}

fn check_schema(schema: &Part<'_>, strict: &Part<'_>) -> Checked {
    let is_strict = strict.flag()? == Some(true);
    tools::check_is_of_an_object(schema)?;
    tools::check_each(schema, &|schema| {
        let lacks_items = tools::has_type(schema, "array") && !schema.get("items").is_given();
        schema.require(
            !lacks_items,
            "is the schema of an array, and has no `items`",
        )?;
        match is_strict {
            true => tools::check_is_closed(schema).and_then(|()| check_all_are_required(schema)),
            false => Ok(()),
        }
    })
}

fn check_all_are_required(schema: &Part<'_>) -> Checked {
    let required = schema.get("required").items_if_given()?;
    let required = BTreeSet::from_iter(required.iter().filter_map(|name| name.value.as_str()));
    let properties = schema.get("properties");
    let mut properties = properties.fields();
    properties.try_for_each(|(name, property)| {
        property.require(
            required.contains(name),
            "must be in `required` in strict mode",
        )
    })
}

/// `format` says how the reply is to be written. With `json_schema`, `details` has the `schema` and `strict`.
pub(super) fn check_format(format: &Part<'_>, details: &Part<'_>, messages: &[Message]) -> Checked {
    if !format.is_given() {
        return Ok(());
    }
    match format
        .get("type")
        .one_of(&["text", "json_object", "json_schema"])?
    {
        "json_object" => {
            let asks = messages
                .iter()
                .any(|message| message.text.to_lowercase().contains("json"));
            format.require(asks, "is `json_object`, but no message has the word JSON")
        }
        "json_schema" => {
            details.get("name").nonempty_text()?;
            check_schema(&details.get("schema"), &details.get("strict"))
        }
        _ => Ok(()),
    }
}

pub(super) fn error(error: &ApiError) -> Value {
    let (kind, code) = match error.status {
        401 => ("invalid_request_error", Some("invalid_api_key")),
        429 => ("requests", Some("rate_limit_exceeded")),
        500.. => ("server_error", None),
        _ => ("invalid_request_error", None),
    };
    json!({"error": {"message": error.message, "type": kind, "param": error.param, "code": code}})
}

pub(super) fn model(name: &str) -> Value {
    json!({"id": name, "object": "model", "created": 0, "owned_by": "harnesscheck"})
}
