//! Which requests the MCP server takes, and in which revision.

use std::sync::Arc;

use harnesscheck_protocol::mcp::{self, REVISIONS};
use harnesscheck_protocol::rpc;
use serde_json::{Value, json};

use super::admission::{check_headers, revision_of, session_id};
use crate::http::Request;
use crate::world::World;

const NEWEST: (&str, &str) = (mcp::REVISION_HEADER, REVISIONS[0]);

fn world(config: Value) -> World {
    let config = serde_json::from_value(config).unwrap();
    World::new(([127, 0, 0, 1], 1).into(), config, Arc::new(drop)).unwrap()
}

/// The revision, or the HTTP status and the JSON-RPC code of the refusal.
fn admit<'a>(
    world: &'a World,
    headers: &[(&str, &str)],
    method: &str,
    params: Value,
) -> Result<&'a str, (u16, i64)> {
    let (id, method) = (Some(json!(1)), method.to_owned());
    let admitted = revision_of(
        world,
        &Request::post(headers, ""),
        &rpc::Request { id, method, params },
    );
    admitted.map_err(|refusal| (refusal.status, refusal.error.code))
}

fn stating(revision: &str) -> Value {
    let meta = json!({mcp::META_REVISION: revision, mcp::META_CAPABILITIES: {}});
    json!({"_meta": meta, "name": "read", "arguments": {"region": "Köln"}})
}

#[test]
fn a_handshake_agrees_only_to_a_revision_that_has_one() {
    let (all, one) = (
        world(json!({})),
        world(json!({"mcp_revision": "2025-06-18"})),
    );
    let ask = |world, revision: &str| {
        admit(
            world,
            &[],
            "initialize",
            json!({"protocolVersion": revision}),
        )
    };
    for revision in &REVISIONS[1..] {
        assert_eq!(ask(&all, revision), Ok(*revision));
        assert_eq!(ask(&one, revision), Ok("2025-06-18"));
    }
    assert_eq!(ask(&all, "2026-07-28"), Ok("2025-11-25"));
    assert_eq!(ask(&all, "1999-01-01"), Ok("2025-11-25"));
    assert_eq!(
        admit(
            &all,
            &[(mcp::REVISION_HEADER, "1999-01-01")],
            "ping",
            json!({})
        ),
        Err((400, -32600))
    );
    assert_eq!(
        admit(&one, &[NEWEST], "server/discover", stating(NEWEST.1)),
        Err((400, -32600))
    );
}

#[test]
fn a_request_without_a_handshake_repeats_its_body_in_its_headers() {
    let schema = json!({"properties": {"region": {"type": "string", "x-mcp-header": "Region"}}});
    let (world, region) = (
        world(json!({"tools": {"read": {"input_schema": schema}}})),
        mcp::encode_header("Köln"),
    );
    let all = [
        NEWEST,
        (mcp::METHOD_HEADER, "tools/call"),
        (mcp::NAME_HEADER, "read"),
        ("mcp-param-region", &region),
    ];
    let call = |headers: &[_], params| admit(&world, headers, "tools/call", params);
    assert_eq!(call(&all, stating(NEWEST.1)), Ok(NEWEST.1));
    for place in 0..all.len() {
        let (mut missing, mut other) = (all.to_vec(), all);
        missing.remove(place);
        other[place].1 = "other";
        assert_eq!(
            call(&missing, stating(NEWEST.1)),
            Err((400, mcp::HEADER_MISMATCH))
        );
        assert_eq!(
            call(&other, stating(NEWEST.1)),
            Err((400, mcp::HEADER_MISMATCH))
        );
    }
    assert_eq!(call(&all, json!({"name": "read"})), Err((400, -32602)));
    let unknown = call(
        &[(mcp::REVISION_HEADER, "2099-01-01")],
        stating("2099-01-01"),
    );
    assert_eq!(unknown, Err((400, mcp::UNSUPPORTED_REVISION)));
}

#[test]
fn a_session_id_must_be_one_that_was_given() {
    let world = world(json!({"mcp_features": ["sessions"]}));
    world.state().log.handshakes = 1;
    let list = |headers: &[_]| {
        admit(&world, headers, "tools/list", json!({})).map_err(|(status, _)| status)
    };
    let [given, other] = [1, 2].map(|handshake| session_id(&world, handshake));
    assert!(list(&[(mcp::SESSION_HEADER, &*given)]).is_ok());
    assert_eq!(list(&[(mcp::SESSION_HEADER, &*other)]), Err(404));
    assert_eq!(list(&[]), Err(400));
}

#[test]
fn each_header_of_the_transport_is_checked() {
    let world = world(json!({}));
    let bearer = format!("Bearer {}", world.token);
    let status = |first: (&str, &str), accept| {
        let json = ("content-type", "application/json; charset=utf-8");
        let request = Request::post(
            &[first, ("authorization", &bearer), ("accept", accept), json],
            "",
        );
        check_headers(&world, &world.token, &request)
            .err()
            .map(|refusal| refusal.status)
    };
    let both = "application/json, text/event-stream";
    assert_eq!(status(("origin", "http://localhost:80"), "*/*"), None);
    assert_eq!(
        status(("origin", "http://localhost.example"), both),
        Some(403)
    );
    assert_eq!(
        status(("accept", "text/html"), "application/json"),
        Some(406)
    );
    assert_eq!(status(("content-type", "text/plain"), both), Some(415));
    assert_eq!(world.state().log.misdirection(), None);
    assert_eq!(status(("authorization", &world.token), both), Some(401));
    assert!(world.state().log.misdirection().is_some());
}
