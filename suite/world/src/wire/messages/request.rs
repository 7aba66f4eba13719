//! Reading a Messages request. Each block becomes a message, since the API packs a whole turn into one.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::completion::ApiError;
use crate::conversation::{Conversation, Message, OfferedTool, Role};
use crate::http::Request;
use crate::wire::history::{Results, check_results};
use crate::wire::issued::Issued;
use crate::wire::part::{Checked, Part};
use crate::wire::tools;

const PARAMETERS: &str = "cache_control container diagnostics inference_geo max_tokens messages metadata model \
    output_config service_tier speed stop_sequences stream system temperature thinking tool_choice tools top_k top_p";
const BLOCKS: [&str; 16] = [
    "text",
    "image",
    "document",
    "search_result",
    "thinking",
    "redacted_thinking",
    "tool_use",
    "tool_result",
    "server_tool_use",
    "web_search_tool_result",
    "web_fetch_tool_result",
    "code_execution_tool_result",
    "bash_code_execution_tool_result",
    "text_editor_code_execution_tool_result",
    "tool_search_tool_result",
    "container_upload",
];
const LONGEST_NAME: usize = 128;

/// A mark that a client moves from block to block. It is not part of what is cached.
const CACHE_MARK: Option<&str> = Some("cache_control");

#[derive(Clone, Copy)]
struct Reader {
    /// A beta may add any parameter, or any kind of block.
    has_betas: bool,
}

pub(in crate::wire) fn read(
    request: &Request,
    body: &Part<'_>,
    issued: &Issued,
) -> Checked<Conversation> {
    if request.header("anthropic-version").is_none() {
        return Err(ApiError::new(
            400,
            "the header `anthropic-version` is missing",
        ));
    }
    let reader = Reader {
        has_betas: request.header("anthropic-beta").is_some(),
    };
    let model = body.get("model").nonempty_text()?.to_owned();
    let most = body.get("max_tokens");
    most.value
        .as_u64()
        .ok_or_else(|| most.is_not("a whole number"))?;
    reader.only(body, PARAMETERS)?;
    body.get("temperature").check_is_in(0.0..=1.0)?;

    let system = body.get("system");
    let mut messages = match system.is_given() && *system.value != "" {
        true => reader.blocks(&system, Role::System)?,
        false => Vec::new(),
    };
    reader.add_turns(&body.get("messages"), &mut messages)?;
    check_results(&messages, Results::DirectlyAfter)?;
    if !issued.reuses_call_ids {
        check_ids_are_unique(&messages)?;
    }
    let (listed, choice) = (body.get("tools"), body.get("tool_choice"));
    let listed = match body.value.get("tools") {
        Some(_) => listed.items()?,
        None => Vec::new(),
    };
    let offered = reader.offered_tools(&listed)?;
    if choice.is_given()
        && choice
            .get("type")
            .one_of(&["auto", "any", "tool", "none"])?
            == "tool"
    {
        tools::check_choice(&choice.get("name"), &offered)?;
    }
    Ok(Conversation {
        model,
        messages,
        tools: offered,
        tools_as_sent: listed
            .iter()
            .map(|tool| tool.as_sent_without(CACHE_MARK))
            .collect(),
        forbids_tool_calls: choice.value["type"] == "none",
        is_streamed: body.get("stream").flag()? == Some(true),
        ..Conversation::default()
    })
}

fn check_ids_are_unique(messages: &[Message]) -> Checked {
    let mut ids = BTreeSet::new();
    match messages
        .iter()
        .find(|message| message.calls.iter().any(|id| !ids.insert(id)))
    {
        Some(message) => Err(ApiError::invalid(
            &message.path,
            "has the id of an earlier tool call",
        )),
        None => Ok(()),
    }
}

impl Reader {
    fn only(self, part: &Part<'_>, known: &str) -> Checked {
        if self.has_betas {
            Ok(())
        } else {
            part.only(known)
        }
    }

    fn add_turns(self, listed: &Part<'_>, messages: &mut Vec<Message>) -> Checked {
        for (place, given) in listed.nonempty_items()?.iter().enumerate() {
            let role = match given.get("role").one_of(&["user", "assistant", "system"])? {
                "user" => Role::User,
                "assistant" => Role::Assistant,
                _ if place == 0 => {
                    return Err(given.invalid("is a system message; use the parameter `system`"));
                }
                _ => Role::System,
            };
            self.only(given, "role content")?;
            let content = given.get("content");
            let mut blocks = self.blocks(&content, role)?;
            match blocks.first_mut() {
                // The provider joins the assistant's messages in a row into one turn.
                Some(first) => {
                    let last = messages.last().map(|last| last.role);
                    first.continues = role == Role::Assistant && last == Some(role);
                }
                // Claude Code sends such a message, to set the effort of one turn.
                None if role == Role::System && given.get("output_config").is_given() => {}
                None => content.require(role == Role::Assistant, "is an empty list")?,
            }
            messages.extend(blocks);
        }
        Ok(())
    }

    /// A string stands for one text block.
    fn blocks(self, content: &Part<'_>, role: Role) -> Checked<Vec<Message>> {
        if content.value.is_string() {
            return Ok(vec![text(content, role)?]);
        }
        let blocks = content
            .items()
            .map_err(|_| content.is_not("a string or a list of blocks"))?;
        let mut messages: Vec<Message> = Vec::new();
        for block in &blocks {
            let mut message = self.block(block, role)?;
            message.continues = messages
                .last()
                .is_some_and(|last| last.role == message.role && last.answers.is_none());
            messages.push(message);
        }
        Ok(messages)
    }

    fn block(self, block: &Part<'_>, role: Role) -> Checked<Message> {
        let kind = block.get("type");
        let message = |role, text: String| Message {
            as_sent: block.as_sent_without(CACHE_MARK),
            ..block.message(role, text)
        };
        match if self.has_betas {
            kind.text()?
        } else {
            kind.one_of(&BLOCKS)?
        } {
            "text" => {
                self.only(block, "type text cache_control citations")?;
                text(&block.get("text"), role)
            }
            "tool_use" => {
                block.require(
                    role == Role::Assistant,
                    "is a tool call outside a message of the assistant",
                )?;
                self.only(
                    block,
                    "type id name input cache_control caller toolset_name",
                )?;
                block.get("name").nonempty_text()?;
                let input = block.get("input");
                input
                    .value
                    .as_object()
                    .ok_or_else(|| input.is_not("an object"))?;
                Ok(Message {
                    calls: vec![tools::name(&block.get("id"), usize::MAX)?.to_owned()],
                    ..message(role, input.value.to_string())
                })
            }
            "tool_result" => {
                block.require(
                    role == Role::User,
                    "is a tool result outside a message of the user",
                )?;
                self.only(
                    block,
                    "type tool_use_id content is_error cache_control status toolset_name",
                )?;
                Ok(Message {
                    answers: Some(block.get("tool_use_id").text()?.to_owned()),
                    ..message(Role::Tool, result_text(&block.get("content"))?)
                })
            }
            "thinking" => block
                .get("signature")
                .text()
                .map(|_| message(role, String::new())),
            _ => Ok(message(role, String::new())),
        }
    }

    fn offered_tools(self, listed: &[Part<'_>]) -> Checked<Vec<OfferedTool>> {
        let (mut offered, mut names) = (Vec::new(), BTreeSet::new());
        for tool in listed {
            // Each other type is one of the provider's own tools, and ends in a date.
            let kind = tool.get("type");
            if kind.is_given() && kind.text()? != "custom" {
                kind.require(
                    kind.text()?.ends_with(|c: char| c.is_ascii_digit()) || self.has_betas,
                    "is unknown",
                )?;
                continue;
            }
            let (name, schema) = (tool.get("name"), tool.get("input_schema"));
            let text = tools::name(&name, LONGEST_NAME)?;
            name.require(names.insert(text), "is the name of an earlier tool too")?;
            tools::check_is_of_an_object(&schema)?;
            for keyword in ["oneOf", "anyOf", "allOf"].map(|keyword| schema.get(keyword)) {
                keyword.require(
                    !keyword.is_given(),
                    "is not allowed at the top of a tool's schema",
                )?;
            }
            if tool.get("strict").flag()? == Some(true) {
                tools::check_each(&schema, &tools::check_is_closed)?;
            }
            let known = "type name description input_schema input_examples strict cache_control defer_loading \
                allowed_callers eager_input_streaming";
            self.only(tool, known)?;
            offered.push(OfferedTool {
                name: text.to_owned(),
                description: tools::description(tool),
                parameters: schema.value.clone(),
                namespace: None,
                is_custom: false,
            });
        }
        Ok(offered)
    }
}

fn text(given: &Part<'_>, role: Role) -> Checked<Message> {
    let text = given.text()?;
    given.require(!text.trim().is_empty(), "has no text but white space")?;
    Ok(Message {
        as_sent: json!({"role": format!("{role:?}"), "text": text}).to_string(),
        ..given.message(role, text)
    })
}

fn result_text(content: &Part<'_>) -> Checked<String> {
    if let Value::String(text) = content.value {
        return Ok(text.clone());
    }
    let blocks = content
        .items_if_given()
        .map_err(|_| content.is_not("a string or a list of blocks"))?;
    let mut texts = Vec::new();
    for block in blocks {
        if block.get("type").text()? == "text" {
            texts.push(block.get("text").text()?);
        }
    }
    Ok(texts.join("\n"))
}
