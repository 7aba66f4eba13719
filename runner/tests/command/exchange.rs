//! `check`, on workflows, Agent Graphs, registry folders and OCI layouts.

use std::fs;

use harnesscheck_acx::{Host, Tool};
use harnesscheck_reports::SigningKey;
use serde_json::{Value, json};

use crate::cartridges::{export, failures};
use crate::test_folder::TestFolder;

pub(crate) const LISTED: &str = "cals/com.example/chain/1.0.0.cal.json";

/// A workflow in which each of `length` tasks leads to the next.
pub(crate) fn chain(length: usize) -> Value {
    let task = |at| {
        json!({"id": format!("n{at}"), "type": "task", "agent": "dev",
        "completion": {"type": "artifact", "produces": "patch"}})
    };
    let end = json!({"id": format!("n{length}"), "type": "event", "event": "end"});
    json!({
        "schemaVersion": "acx.cal/1", "id": "chain", "version": "1.0.0", "name": "A chain",
        "description": "One task leads to the next one.",
        "license": "MIT", "authors": [{"name": "Example Team"}], "tags": ["chain"], "start": "n0",
        "participants": [{"alias": "dev", "bind": "slot", "slot": {"role": "developer"}}],
        "nodes": Vec::from_iter((0..length).map(task).chain([end])),
        "edges": Vec::from_iter((0..length).map(|at| json!({"from": format!("n{at}"), "to": format!("n{}", at + 1)}))),
    })
}

/// A graph in which each of `count` actors directs the next, and the last one the first.
fn circle(count: usize) -> Value {
    let route = |at: usize| {
        json!({
            "id": format!("r{at}"), "from": format!("a{at}"), "to": [format!("a{}", (at + 1) % count)],
            "intent": "direct", "obligation": "must",
            "purpose": "Passes it on.", "carries": ["goal"], "triggers": [{"type": "manual"}],
        })
    };
    json!({
        "schemaVersion": "acx.agent-graph/1", "id": "circle", "limits": {"maxPropagationHops": 1, "maxFanout": 1},
        "actors": Vec::from_iter((0..count).map(|at| json!({"id": format!("a{at}"), "kind": "agent",
            "description": "A seat."}))),
        "knowledge": [{"id": "goal", "kind": "intent", "description": "The goal.", "stewards": ["a0"]}],
        "routes": Vec::from_iter((0..count).map(route)),
    })
}

pub(crate) fn signed(dir: &TestFolder, document: &Value) -> Value {
    dir.write("draft.cal.json", document.to_string());
    let key = SigningKey::generate().unwrap().to_pem();
    Tool::default()
        .sign_document(
            &dir.path("draft.cal.json"),
            "com.example",
            &key,
            "2025-06-01T00:00:00Z",
        )
        .unwrap()
}

/// The JSON pointer of each string in `value`.
fn strings(value: &Value, at: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, it)| strings(it, &format!("{at}/{key}")))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(key, it)| strings(it, &format!("{at}/{key}")))
            .collect(),
        _ => vec![at.to_owned()],
    }
}

#[test]
fn an_edit_to_any_field_is_tampering_and_a_change_of_layout_is_not() {
    let dir = TestFolder::new();
    let document = signed(&dir, &chain(1));
    dir.write(
        "my flów.cal.json",
        format!("\u{feff}{document:#}").replace('\n', "\r\n"),
    );
    let checked = dir
        .run("check 'my flów.cal.json' --format json")
        .exits(0)
        .json();
    assert_eq!(
        (&checked["trust"], &checked["identity"]),
        (&json!("portable"), &document["integrity"]["digest"])
    );
    for pointer in strings(&document, "") {
        let mut edited = document.clone();
        let field = edited.pointer_mut(&pointer).unwrap();
        *field = field.as_str().unwrap().replacen(|_| true, "zz", 1).into();
        dir.write("edited.cal.json", edited.to_string());
        let checked = dir
            .run("check edited.cal.json --format json")
            .exits(1)
            .json();
        assert_eq!(checked["trust"], "tampered", "{pointer}");
    }
}

#[test]
fn what_is_not_plain_json_is_a_finding_with_its_cause() {
    let (dir, valid) = (TestFolder::new(), chain(1).to_string());
    for (text, cause) in [
        (String::new(), "not valid JSON"),
        ("{\n\"id\": }".into(), "line 2"),
        (valid.replacen('{', r#"{"id":"other","#, 1), "\"id\""),
        ("[".repeat(1_000_000), "recursion limit"),
        ("[]".into(), "object"),
    ] {
        for name in ["a.cal.json", "a.agent-graph.json"] {
            dir.write(name, &text);
            dir.run(&format!("check {name}")).exits(1).says(cause);
        }
    }
}

#[test]
fn a_hundred_thousand_nodes_get_a_verdict() {
    let dir = TestFolder::new();
    dir.write("long.cal.json", chain(100_000).to_string());
    dir.run("check long.cal.json").exits(0);
    dir.write("round.agent-graph.json", circle(100_000).to_string());
    let checked = dir
        .run("check round.agent-graph.json --format json")
        .exits(1)
        .json();
    assert_eq!(failures(&checked), ["circular-direction"]);
}

#[test]
fn a_registry_needs_a_true_index_and_its_accepted_bytes() {
    let dir = TestFolder::new();
    let [first, second] = [1, 2].map(|length| signed(&dir, &chain(length)).to_string());
    for (folder, text) in [("accepted", &first), ("proposed", &second)] {
        dir.write(&format!("{folder}/{LISTED}"), text);
        Tool::default()
            .build_index(&dir.path(folder), &Host::default())
            .unwrap();
        dir.run(&format!("check {folder} --base {folder}")).exits(0);
    }
    let found = |arguments: &str| {
        failures(
            &dir.run(&format!("check --format json {arguments}"))
                .exits(1)
                .json(),
        )
        .join(" ")
    };
    assert_eq!(found("proposed --base accepted"), "rewritten-artifact");
    dir.write(&format!("accepted/{LISTED}"), &second);
    assert_eq!(found("accepted"), "stale-index");
}

#[test]
fn every_blob_of_a_layout_is_checked() {
    let dir = TestFolder::new();
    export(&dir, "agent.acx");
    Tool::default()
        .write_image(
            &dir.path("agent.acx"),
            "v1",
            &dir.path("image"),
            &Host::default(),
        )
        .unwrap();
    let checked = dir
        .run("check image --registry trust.json --format json")
        .exits(0)
        .json();
    assert_eq!(
        [&checked["kind"], &checked["trust"]],
        ["oci-layout", "trusted"]
    );
    for blob in fs::read_dir(dir.path("image/blobs/sha256")).unwrap() {
        let path = blob.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, [&bytes[..], b" "].concat()).unwrap();
        dir.run("check image").exits(1).says("altered-blob");
        fs::write(&path, bytes).unwrap();
    }
}

#[test]
fn a_file_of_issuers_has_a_version() {
    let dir = TestFolder::new();
    export(&dir, "agent.acx");
    dir.write(
        "one.json",
        "\u{feff}{\"format\": 1,\r\n\"keys\": {}, \"status_lists\": {}}",
    );
    dir.run("check agent.acx --issuers one.json").exits(0);
    dir.write(
        "two.json",
        r#"{"format": 2, "keys": {}, "status_lists": {}}"#,
    );
    dir.run("check agent.acx --issuers two.json")
        .exits(2)
        .says("two.json")
        .says("format");
}

#[test]
fn the_key_of_a_document_may_have_trailing_spaces_and_no_other_text() {
    let dir = TestFolder::new();
    let mut document = signed(&dir, &chain(1));
    let pem = document["integrity"]["publicKeyPem"]
        .as_str()
        .unwrap()
        .to_owned();
    for (text, code) in [
        (pem.replace('\n', " \r\n"), 0),
        (format!("{pem}Unsigned text."), 1),
    ] {
        document["integrity"]["publicKeyPem"] = text.into();
        dir.write("a.cal.json", document.to_string());
        dir.run("check a.cal.json").exits(code);
    }
}
