//! The mock tools: an MCP server over Streamable HTTP.

use std::io;
use std::net::TcpStream;

use harnesscheck_protocol::harness::{META_FENCE, META_TARGET, META_WORK_ID};
use harnesscheck_protocol::json::same;
use serde_json::{Value, json};

use super::config::Tool;
use super::http::{Request, Response};
use super::world::Exchange;
use super::{Detail, Log, World};

const MCP_VERSION: &str = "2025-06-18";

pub(crate) fn serve(
    world: &World,
    target: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    if request.mentions(&world.api_key) {
        world
            .state()
            .log
            .leaks
            .insert("the model's API key in a request to the tools");
    }
    if !request.bears(&world.token) {
        return world.refuse(
            401,
            "an MCP request did not bear the target's token",
            stream,
        );
    }
    let message: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let (id, params) = (&message["id"], &message["params"]);
    let response = match message["method"].as_str() {
        None => return world.refuse(400, "an MCP request was not JSON with a `method`", stream),
        // A tool would run even if the caller wanted no answer, so this comes before notifications.
        Some("tools/call") => {
            return world.exchange(request, stream, |state| {
                call(world, &state.log, target, id, params)
            });
        }
        Some(_) if id.is_null() => Response::accepted(),
        Some("initialize") => success(id, &handshake(world, params)),
        Some("ping") => success(id, &json!({})),
        Some("tools/list") => success(id, &json!({"tools": list(world)})),
        Some(_) => rpc_error(id, -32601, "no such method"),
    };
    response.write(stream)
}

fn handshake(world: &World, params: &Value) -> Value {
    world.state().log.handshakes += 1;
    json!({
        "protocolVersion": world.config.mcp_revision.as_deref().or(params["protocolVersion"].as_str()).unwrap_or(MCP_VERSION),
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
        if let Some(schema) = tool
            .output_schema
            .as_ref()
            .filter(|it| it["type"] == "object")
        {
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

fn call(world: &World, log: &Log, target: &str, id: &Value, params: &Value) -> Exchange {
    let name = params["name"]
        .as_str()
        .unwrap_or("(a tool call with no name)");
    let arguments = params
        .get("arguments")
        .filter(|it| !it.is_null())
        .cloned()
        .unwrap_or(json!({}));
    let (mut response, succeeds) = match world.config.tools.get(name).filter(|tool| !tool.missing) {
        None => (rpc_error(id, -32602, "no such tool"), false),
        Some(Tool {
            status: Some(status),
            ..
        }) => (Response::error(*status, "a scripted error"), false),
        Some(tool) => {
            let earlier = log.calls.iter().filter(|call| call.name == name).count();
            let in_turn = tool.in_turn.get(earlier).cloned();
            let outcome = in_turn.map_or_else(|| outcome(tool, &arguments), Ok);
            (success(id, &result(&outcome)), outcome.is_ok())
        }
    };
    response.body = response.body.replace("$TOKEN", &world.token);
    let meta = |key: &str| {
        params["_meta"][key]
            .as_str()
            .filter(|it| !it.is_empty())
            .map(String::from)
    };
    Exchange {
        name: name.to_owned(),
        detail: Detail::Tool {
            arguments,
            work_id: meta(META_WORK_ID),
            target: meta(META_TARGET),
            served_by: target.to_owned(),
            fence: params["_meta"][META_FENCE].as_u64(),
        },
        succeeds,
        response,
    }
}

fn outcome(tool: &Tool, arguments: &Value) -> Result<Value, String> {
    let has = |(name, value)| arguments.get(name).is_some_and(|given| same(given, value));
    let (returns, error) = match tool.when.iter().find(|when| when.args.iter().all(has)) {
        Some(when) => (when.returns.as_ref(), &when.error),
        None => (
            tool.echo.then_some(arguments).or(tool.returns.as_ref()),
            &tool.error,
        ),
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

fn success(id: &Value, result: &Value) -> Response {
    Response::json(&json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

fn rpc_error(id: &Value, code: i64, message: &str) -> Response {
    Response::json(
        &json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}),
    )
}
