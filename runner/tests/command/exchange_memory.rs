//! The memory that `check` takes for each kind of ACX document, when that is full of small values.

use std::process::Command;

use harnesscheck_acx::{Host, Tool};
use rusqlite::Connection;
use serde_json::json;

use crate::cartridges::export;
use crate::exchange::{LISTED, chain, signed};
use crate::test_folder::{BINARY, Ran, TestFolder};

const FILE_BYTES: usize = 3 << 20;

/// What the program takes for the smallest input, with the stacks of its threads.
const BASE_BYTES: usize = 24 << 20;

/// Runs `check` with 20 times [`FILE_BYTES`] of data, past which it aborts.
fn check(dir: &TestFolder, arguments: &str) -> Ran {
    let script = format!(
        "ulimit -d {}; \"$0\" check {arguments}",
        (20 * FILE_BYTES + BASE_BYTES) >> 10
    );
    Ran::of(
        Command::new("sh")
            .args(["-c", &script, BINARY])
            .current_dir(dir.path("")),
    )
}

/// A list of about [`FILE_BYTES`].
fn list_of(item: &str) -> String {
    format!("[{}]", vec![item; FILE_BYTES / (item.len() + 1)].join(","))
}

fn small_objects() -> String {
    list_of(r#"{"a":1}"#)
}

#[test]
fn a_workflow_gets_a_verdict_alone_and_in_a_registry() {
    let (dir, mut workflow) = (TestFolder::new(), chain(1));
    workflow["extensions"] = json!({"com.example": {"items": "ITEMS"}});
    let text = workflow.to_string().replace("\"ITEMS\"", &small_objects());
    dir.write("a.cal.json", &text);
    check(&dir, "a.cal.json").exits(0);

    dir.write(
        &format!("registry/{LISTED}"),
        signed(&dir, &text.parse().unwrap()).to_string(),
    );
    Tool::default()
        .build_index(&dir.path("registry"), &Host::default())
        .unwrap();
    check(&dir, "registry").exits(0);
}

#[test]
fn a_text_of_hardly_more_bytes_than_values_is_refused() {
    let dir = TestFolder::new();
    for item in ["0", "{}", "[[[[0]]]]"] {
        dir.write("a.cal.json", format!(r#"{{"nodes":{}}}"#, list_of(item)));
        check(&dir, "a.cal.json").exits(1).says("over-a-limit");
    }
}

#[test]
fn a_graph_does_not_take_the_product_of_its_modules_and_targets() {
    let dir = TestFolder::new();
    let names = |prefix: &str| Vec::from_iter((0..800).map(|number| format!("{prefix}{number}")));
    let declared = |prefix| {
        Vec::from_iter(
            names(prefix)
                .iter()
                .map(|id| json!({"id": id, "steward": id})),
        )
    };
    let graph = json!({
        "actors": declared("a"), "knowledge": declared("k"), "convergence": declared("a"),
        "routes": [{"from": "a0", "to": names("a"), "carries": names("k"), "intent": "direct", "obligation": "must"}],
    });
    dir.write("a.agent-graph.json", graph.to_string());
    check(&dir, "a.agent-graph.json")
        .exits(1)
        .says("route-to-itself");
}

#[test]
fn the_files_of_a_registry_and_of_a_layout_get_a_verdict() {
    let items = small_objects();
    let annotated = list_of(r#"{"annotations":{"":""}}"#);
    for files in [
        [
            (
                "index.json",
                format!(r#"{{"workflows":[{{"tags":{items}}}]}}"#),
            ),
            ("README", String::new()),
        ],
        [
            ("index.json", "{}".into()),
            (
                "status.json",
                format!(r#"{{"entries":[{{"reason":{items}}}]}}"#),
            ),
        ],
        [("index.json", "{}".into()), ("oci-layout", items.clone())],
        [
            ("index.json", format!(r#"{{"manifests":{annotated}}}"#)),
            ("oci-layout", "{}".into()),
        ],
    ] {
        let dir = TestFolder::new();
        files
            .iter()
            .for_each(|(name, text)| dir.write(&format!("folder/{name}"), text));
        check(&dir, "folder").exits(1).says("folder: invalid");
    }
}

#[test]
fn the_documents_and_the_rows_of_a_cartridge_get_a_verdict() {
    let baseline = "UPDATE sqlar SET data = CAST(?1 AS BLOB), sz = length(?1) WHERE name = 'rom/memory-records.json'";
    let rows = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1 + 0)
        INSERT INTO cartridge SELECT n, '' FROM numbers";
    for (sql, value) in [
        ("UPDATE acx_skill SET resources = ?", small_objects()),
        (baseline, list_of("0")),
        (rows, (FILE_BYTES / 12).to_string()),
    ] {
        let dir = TestFolder::new();
        export(&dir, "a.acx");
        Connection::open(dir.path("a.acx"))
            .unwrap()
            .execute(sql, [value])
            .unwrap();
        check(&dir, "a.acx").exits(1).says("a.acx: invalid");
    }
}

#[test]
fn a_schema_of_too_many_definitions_is_not_loaded() {
    let dir = TestFolder::new();
    export(&dir, "a.acx");
    let view = |number| {
        format!(
            "CREATE VIEW v{number} AS SELECT 1 IN ({}1);",
            "1,".repeat(4000)
        )
    };
    let views = String::from_iter((0..FILE_BYTES / 8000).map(view));
    Connection::open(dir.path("a.acx"))
        .unwrap()
        .execute_batch(&format!("BEGIN; {views} COMMIT"))
        .unwrap();
    check(&dir, "a.acx").exits(1).says("too many tables");
}
