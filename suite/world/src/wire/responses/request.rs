//! Reading a Responses request, with whatever it recalls of earlier responses.

use std::collections::BTreeSet;

use crate::completion::ApiError;
use crate::conversation::{Conversation, Message, OfferedTool, Role};
use crate::wire::history::{Results, check_results};
use crate::wire::issued::Issued;
use crate::wire::part::{Checked, Part};
use crate::wire::{openai, tools};

const PARAMETERS: &str = "access_programs background background_options client_metadata context_management \
    conversation image include input instructions max_output_tokens max_tool_calls metadata model moderation \
    parallel_tool_calls previous_response_id prompt prompt_cache_key prompt_cache_options prompt_cache_retention \
    reasoning safety_identifier service_tier storage_routing store stream stream_options temperature text \
    tool_choice tools top_logprobs top_p truncation user";
const INPUT_PARTS: [&str; 4] = ["input_text", "input_image", "input_file", "input_audio"];
const LONGEST_NAME: usize = 128;

pub(in crate::wire) fn read(body: &Part<'_>, issued: &Issued) -> Checked<Conversation> {
    let model = body.get("model").nonempty_text()?.to_owned();
    body.only(PARAMETERS)?;
    openai::check_sampling(body)?;
    body.get("max_output_tokens")
        .check_is_in(16.0..=f64::INFINITY)?;
    let (instructions, previous) = (body.get("instructions"), body.get("previous_response_id"));
    let mut messages = Vec::new();
    if instructions.is_given() {
        messages.push(instructions.message(Role::System, instructions.text()?));
    }
    let mut recalled = 0;
    if previous.is_given() {
        let stored = issued.responses.get(previous.text()?);
        messages
            .extend_from_slice(stored.ok_or_else(|| previous.invalid("names no stored response"))?);
        recalled = messages.len();
    }
    let input = body.get("input");
    match input.value.as_str() {
        Some(text) => messages.push(input.message(Role::User, text)),
        None if previous.is_given() => messages.extend(items(&input.items_if_given()?, issued)?),
        None => messages.extend(items(&input.nonempty_items()?, issued)?),
    }
    check_results(&messages, Results::AnywhereAfter)?;
    let format = body.get("text").get("format");
    openai::check_format(&format, &format, &messages)?;

    let (listed, choice) = (body.get("tools"), body.get("tool_choice"));
    let offered = offered_tools(&listed, None)?;
    if choice.value.is_string() {
        choice.one_of(&["none", "auto", "required"])?;
    } else if choice.value["type"] == "function" {
        tools::check_choice(&choice.get("name"), &offered)?;
    }
    Ok(Conversation {
        model,
        messages,
        recalled,
        tools: offered,
        tools_as_sent: listed.as_sent(),
        forbids_tool_calls: *choice.value == "none",
        is_streamed: body.get("stream").flag()? == Some(true),
        omits_usage: false,
        is_stored: body.get("store").flag()? != Some(false),
    })
}

fn items(input: &[Part<'_>], issued: &Issued) -> Checked<Vec<Message>> {
    let (mut messages, mut ids) = (Vec::new(), BTreeSet::new());
    for (place, given) in input.iter().enumerate() {
        let id = given.get("id");
        let is_new = id.value.as_str().is_none_or(|id| ids.insert(id));
        id.require(is_new, "is the id of an earlier item too")?;
        let message = item(given, issued)?;
        let follows_reasoning = place > 0 && input[place - 1].value["type"] == "reasoning";
        if follows_reasoning && message.role != Role::Assistant {
            return Err(
                input[place - 1].invalid("is a reasoning item without the item that followed it")
            );
        }
        messages.push(message);
    }
    Ok(messages)
}

fn item(given: &Part<'_>, issued: &Issued) -> Checked<Message> {
    let kind = match given.get("type") {
        kind if kind.is_given() => kind.text()?,
        _ if given.get("id").is_given() && !given.get("role").is_given() => "item_reference",
        _ => "message",
    };
    match kind {
        "message" => message(given),
        "item_reference" => stored_item(given, issued),
        "reasoning" => {
            given.get("summary").items()?;
            if given.get("id").is_given() && !given.get("encrypted_content").is_given() {
                stored_item(given, issued)?;
            }
            Ok(given.message(Role::Assistant, ""))
        }
        "function_call" => {
            given.only("type id call_id name namespace arguments status caller")?;
            tools::name(&given.get("name"), LONGEST_NAME)?;
            let id = given.get("id");
            id.require(
                !id.is_given() || id.text()?.starts_with("fc"),
                "must begin with `fc`",
            )?;
            Ok(Message {
                calls: vec![openai::call_id(&given.get("call_id"))?],
                ..given.message(Role::Assistant, given.get("arguments").text()?)
            })
        }
        "custom_tool_call" => Ok(Message {
            calls: vec![openai::call_id(&given.get("call_id"))?],
            ..given.message(Role::Assistant, given.get("input").text()?)
        }),
        "function_call_output" | "custom_tool_call_output" => {
            given.only("type id call_id name namespace output status caller")?;
            let text = openai::content_text(&given.get("output"), &INPUT_PARTS)?;
            Ok(Message {
                answers: Some(openai::call_id(&given.get("call_id"))?),
                ..given.message(Role::Tool, text)
            })
        }
        // The other kinds belong to the provider's own tools, which the mock model never calls.
        _ => Ok(given.message(Role::Assistant, "")),
    }
}

fn message(given: &Part<'_>) -> Checked<Message> {
    let (role, parts) =
        match given
            .get("role")
            .one_of(&["system", "developer", "user", "assistant"])?
        {
            "assistant" => (Role::Assistant, &["output_text", "refusal"][..]),
            "user" => (Role::User, &INPUT_PARTS[..]),
            _ => (Role::System, &INPUT_PARTS[..]),
        };
    given.only("type id role content status phase")?;
    Ok(given.message(role, openai::content_text(&given.get("content"), parts)?))
}

fn stored_item(given: &Part<'_>, issued: &Issued) -> Checked<Message> {
    let id = given.get("id");
    let unknown = || ApiError {
        status: 404,
        ..id.invalid("names no stored item; with `store: false`, none is kept")
    };
    Ok(Message {
        path: given.path.clone(),
        ..issued.items.get(id.text()?).ok_or_else(unknown)?.clone()
    })
}

fn offered_tools(listed: &Part<'_>, namespace: Option<&str>) -> Checked<Vec<OfferedTool>> {
    let mut offered = Vec::new();
    for tool in listed.items_if_given()? {
        match tool.get("type").text()? {
            "function" => offered.push(OfferedTool {
                namespace: namespace.map(String::from),
                ..openai::function(&tool, LONGEST_NAME)?
            }),
            "custom" => offered.push(OfferedTool {
                name: tool.get("name").nonempty_text()?.to_owned(),
                description: String::new(),
                parameters: serde_json::Value::Null,
                namespace: namespace.map(String::from),
                is_custom: true,
            }),
            "namespace" => offered.extend(offered_tools(
                &tool.get("tools"),
                Some(tool.get("name").text()?),
            )?),
            _ => {}
        }
    }
    Ok(offered)
}
