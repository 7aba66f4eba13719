//! The case's tools, as MCP lists and calls them.

use std::time::Duration;

use harnesscheck_protocol::harness::{META_FENCE, META_TARGET, META_WORK_ID};
use harnesscheck_protocol::json::same;
use harnesscheck_protocol::rpc;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::config::{McpFeature, Tool};
use crate::lenient;
use crate::log::{Call, Detail, Log};
use crate::response::Cut;
use crate::world::World;

/// In a tool's answer, this text is replaced with the MCP server's token.
pub const TOKEN_VARIABLE: &str = "{{ token }}";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CallParams {
    #[serde(deserialize_with = "lenient::plain")]
    name: Option<String>,
    arguments: Option<Value>,
    #[serde(rename = "_meta", deserialize_with = "lenient::plain")]
    meta: Map<String, Value>,
}

/// What a tool made of a call.
pub(super) struct Called {
    pub(super) name: String,
    pub(super) detail: Detail,
    pub(super) succeeds: bool,
    /// The JSON-RPC answer, or the HTTP status that the case wants in its place.
    pub(super) answer: Result<Result<Value, rpc::Error>, u16>,
    pub(super) delay: Duration,
    pub(super) cut: Option<Cut>,
}

/// The page of the tools of `target` that begins at `cursor`.
pub(super) fn list(world: &World, target: &str, cursor: Option<&str>) -> Value {
    let config = &world.config;
    let server = config.other_servers.contains(target).then_some(target);
    let tools = config.tools.iter();
    let tools = tools.filter(|(name, tool)| !tool.missing && config.server_of(name).0 == server);
    let describe = |(name, tool): (&String, &Tool)| {
        let mut description = json!({
            "name": config.server_of(name).1,
            "description": config.description_of(name),
            "inputSchema": tool.input_schema(),
            "annotations": {"idempotentHint": tool.idempotent},
        });
        // MCP has output schemas only for objects.
        let schema = tool.output_schema.as_ref();
        if let Some(schema) = schema.filter(|schema| schema["type"] == "object") {
            description["outputSchema"] = schema.clone();
        }
        description
    };
    let mut listed = Vec::from_iter(tools.map(describe));
    if config.mcp_features.contains(&McpFeature::Pages) {
        let at: usize = cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
        let mut page = json!({"tools": Vec::from_iter(listed.get(at))});
        if at < listed.len().saturating_sub(1) {
            page["nextCursor"] = (at + 1).to_string().into();
        }
        return page;
    }
    if config.shuffles && !listed.is_empty() {
        let mut state = world.state();
        let listings = state.log.listings.entry(target.to_owned()).or_default();
        *listings += 1;
        let turn = *listings % listed.len();
        listed.rotate_left(turn);
    }
    json!({"tools": listed})
}

pub(super) fn call(world: &World, log: &Log, target: &str, params: CallParams) -> Called {
    let mut name = params.name.unwrap_or("(a tool call with no name)".into());
    if world.config.other_servers.contains(target) {
        name = format!("{target}/{name}");
    }
    let arguments = params.arguments.unwrap_or(json!({}));
    let tool = world.config.tools.get(&name).filter(|tool| !tool.missing);
    let is_its_call = |call: &&Call| call.is_tool() && call.name == name;
    let earlier = log.calls.iter().filter(is_its_call).count();
    let (answer, succeeds) = match tool {
        None => (Ok(Err(rpc::Error::invalid_params("no such tool"))), false),
        Some(tool) if let Some(status) = tool.status => (Err(status), false),
        Some(tool) if let Some(result) = &tool.sends => (Ok(Ok(result.clone().into())), true),
        Some(tool) => {
            let in_turn = tool.in_turn.get(earlier).cloned();
            let outcome = match earlier < tool.fails_first {
                true => Err("It failed this time.".into()),
                false => in_turn.map_or_else(|| outcome(tool, &arguments), Ok),
            };
            (Ok(Ok(result(&outcome))), outcome.is_ok())
        }
    };
    let meta_text = |key: &str| {
        let text = params.meta.get(key)?.as_str()?;
        (!text.is_empty()).then(|| text.to_owned())
    };
    Called {
        name,
        detail: Detail::Tool {
            arguments,
            work_id: meta_text(META_WORK_ID),
            target: meta_text(META_TARGET),
            served_by: target.to_owned(),
            fence: params.meta.get(META_FENCE).and_then(Value::as_u64),
        },
        succeeds,
        answer,
        delay: Duration::from_millis(tool.map_or(0, |tool| tool.delay_ms)),
        cut: tool.and_then(|tool| tool.cut).filter(|_| earlier == 0),
    }
}

fn outcome(tool: &Tool, arguments: &Value) -> Result<Value, String> {
    let has = |(name, value)| arguments.get(name).is_some_and(|given| same(given, value));
    let (returns, error) = match tool.when.iter().find(|when| when.args.iter().all(has)) {
        Some(when) => (when.returns.as_ref(), &when.error),
        None if tool.echo => (Some(arguments), &tool.error),
        None => (tool.returns.as_ref(), &tool.error),
    };
    match error {
        Some(error) => Err(error.clone()),
        None => Ok(returns.cloned().unwrap_or(json!({"ok": true}))),
    }
}

fn result(outcome: &Result<Value, String>) -> Value {
    let text = outcome
        .as_ref()
        .map_or_else(String::clone, Value::to_string);
    let mut result =
        json!({"content": [{"type": "text", "text": text}], "isError": outcome.is_err()});
    if let Ok(object @ Value::Object(_)) = outcome {
        result["structuredContent"] = object.clone();
    }
    result
}
