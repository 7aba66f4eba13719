//! The mock tools: an MCP server over Streamable HTTP.

use std::io;
use std::net::TcpStream;

use harnesscheck_protocol::harness::{META_FENCE, META_TARGET, META_WORK_ID};
use harnesscheck_protocol::json::same;
use harnesscheck_protocol::rpc::{self, Message};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::answer::{Answer, Hold};
use crate::config::Tool;
use crate::delivery::Service;
use crate::http::{Request, Response};
use crate::lenient;
use crate::log::{Call, Detail, Log};
use crate::world::World;

/// In a tool's answer, this text is replaced with the MCP server's token.
pub const TOKEN_VARIABLE: &str = "{{ token }}";

const MCP_VERSION: &str = "2025-06-18";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InitializeParams {
    protocol_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CallParams {
    #[serde(deserialize_with = "lenient::plain")]
    name: Option<String>,
    arguments: Option<Value>,
    #[serde(rename = "_meta", deserialize_with = "lenient::plain")]
    meta: Map<String, Value>,
}

pub(crate) fn serve(
    world: &World,
    target: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    if request.mentions(&world.api_key) {
        let leak = "the model's API key in a request to the tools";
        world.state().log.leaks.insert(leak);
    }
    if !request.bears(&world.token) {
        let why = "an MCP request did not bear the target's token";
        return world.refuse(401, why, stream);
    }
    let Ok(Message::Request(rpc::Request { id, method, params })) = Message::parse(&request.body)
    else {
        return world.refuse(400, "an MCP request was not JSON with a `method`", stream);
    };
    let id = id.unwrap_or_default();
    let result = match &*method {
        // A tool would run even if the caller wanted no answer, so this comes before notifications.
        "tools/call" => {
            return world.deliver(Service::Tools, request, stream, |state| {
                call(world, &state.log, target, id, lenient::read(&params))
            });
        }
        _ if id.is_null() => return Response::accepted().write(stream),
        "initialize" => Ok(handshake(world, lenient::read(&params))),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({"tools": list(world)})),
        _ => Err(rpc::Error::new(-32601, "no such method")),
    };
    Response::json(&Message::response(id, result)).write(stream)
}

fn handshake(world: &World, params: InitializeParams) -> Value {
    world.state().log.handshakes += 1;
    let revision = world.config.mcp_revision.clone();
    let version = revision.or(params.protocol_version);
    json!({
        "protocolVersion": version.as_deref().unwrap_or(MCP_VERSION),
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION")},
    })
}

fn list(world: &World) -> Vec<Value> {
    let tools = world.config.tools.iter().filter(|(_, tool)| !tool.missing);
    let describe = |(name, tool): (&String, &Tool)| {
        let mut description = json!({
            "name": name,
            "description": Tool::DESCRIPTION,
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
    if world.config.shuffles && !listed.is_empty() {
        let mut state = world.state();
        state.log.listings += 1;
        let turn = state.log.listings % listed.len();
        listed.rotate_left(turn);
    }
    listed
}

fn call(world: &World, log: &Log, target: &str, id: Value, params: CallParams) -> Answer {
    let name = params.name.unwrap_or("(a tool call with no name)".into());
    let arguments = params.arguments.unwrap_or(json!({}));
    let respond = |result| Response::json(&Message::response(id, result));
    let tool = world.config.tools.get(&name).filter(|tool| !tool.missing);
    let unknown = rpc::Error::invalid_params("no such tool");
    let (mut response, succeeds) = match tool {
        None => (respond(Err(unknown)), false),
        Some(tool) if let Some(status) = tool.status => (Response::failure(status), false),
        Some(tool) => {
            let is_its_call = |call: &&Call| call.is_tool() && call.name == name;
            let earlier = log.calls.iter().filter(is_its_call).count();
            let in_turn = tool.in_turn.get(earlier).cloned();
            let outcome = in_turn.map_or_else(|| outcome(tool, &arguments), Ok);
            (respond(Ok(result(&outcome))), outcome.is_ok())
        }
    };
    response.body = response.body.replace(TOKEN_VARIABLE, &world.token);
    let meta_text = |key: &str| {
        let text = params.meta.get(key)?.as_str()?;
        (!text.is_empty()).then(|| text.to_owned())
    };
    Answer {
        name,
        detail: Detail::Tool {
            arguments,
            work_id: meta_text(META_WORK_ID),
            target: meta_text(META_TARGET),
            served_by: target.to_owned(),
            fence: params.meta.get(META_FENCE).and_then(Value::as_u64),
        },
        succeeds,
        response,
        hold: Hold::default(),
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
