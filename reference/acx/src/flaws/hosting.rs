//! Faults of a host that boots a cartridge.

use serde_json::{Value, json};

use super::Seam::{self, After, Before, Misread, Skip, Sql};
use super::each;

#[rustfmt::skip]
pub(super) const FLAWS: &[(&str, &[&str], Seam)] = &[
    ("shakes-no-hand", &["acx/8.5/initialize"], Skip("handshake")),
    ("requires-optional-tools", &["acx/8.4/optional-tools-degrade"], Misread("handshake", |it| if let Some(tools) = it.get_mut("optionalTools") { each(tools, |tool| tool["tier"] = json!("required")) })),
    ("binds-by-name", &["acx/8.2/roles-not-names"], After("handshake", |_, it| each(&mut it["descriptor"]["bindings"], |binding| binding["boundTool"] = binding["role"].clone()))),
    ("takes-the-preferred-revision-for-a-floor", &["acx/8.6/protocol-floor"], Misread("handshake", |it| if let Some(newer) = it["mcp"].get("preferredProtocolRevision").cloned() { it["mcp"]["minProtocolRevision"] = newer })),
    ("describes-another-manifest", &["acx/8.5/descriptor"], After("handshake", |_, it| it["descriptor"]["requirementsHash"] = json!(format!("sha256:{:064}", 0)))),
    ("refuses-in-its-own-words", &["acx/8.5/refusal-error"], After("handshake", |_, it| if it["error"].is_object() { it["error"]["code"] = json!(-32000) })),
    ("keeps-the-descriptor-in-save", &["acx/8.5/refusal-leaves-save"], Sql("handshake", "INSERT INTO sqlar VALUES ('save/descriptor.json', 33188, 0, 2, '{}')")),
    ("learns-into-a-copy", &["acx/8.5/loading-sequence"], Skip("learn")),

    ("takes-one-turn-too-many", &["acx/9.2/turn-ceiling", "acx/9.1/evaluated-as-data"], Misread("run", |it| policy(it, |it| it["loop"]["maxTurns"] = json!(it["loop"]["maxTurns"].as_u64().map(|most| most + 1))))),
    ("has-a-cycle-of-its-own", &["acx/9.2/cycle"], Misread("run", |it| policy(it, |it| it["loop"]["cycle"] = json!(["act", "verify"])))),
    ("believes-the-model", &["acx/9.2/verification"], Misread("run", |it| policy(it, |it| it["loop"]["verification"] = json!({})))),
    ("never-blocks-on-failure", &["acx/9.2/verification"], Misread("run", |it| policy(it, |it| it["loop"]["verification"]["blockOnFailure"] = json!(false)))),
    ("stops-at-every-condition", &["acx/9.2/stop-conditions"], Misread("run", |it| policy(it, |it| it["loop"]["stopConditions"] = json!([])))),
    ("reports-twice", &["acx/9.2/one-report"], After("run", |_, it| it["reports"] = json!([it["reports"][0], it["reports"][0]]))),
    ("reports-in-its-own-form", &["acx/9.4/report-form"], After("run", |_, it| each(&mut it["reports"], |report| *report = json!({"outcome": report["outcome"]})))),
    ("drops-the-rules", &["acx/9.4/rules-apply", "acx/9.1/overlay-adds-rules"], Misread("run", |it| policy(it, |it| it["rules"] = json!([])))),
    ("adds-rules-to-the-rom", &["acx/9.1/overlay-adds-rules"], Sql("add_rule", "DELETE FROM sqlar WHERE name GLOB 'rom/policy/*'; UPDATE sqlar SET name = 'rom/policy/loop-context-policy.json' WHERE name GLOB 'save/policy/*'")),
    ("ignores-the-hosts-limits", &["acx/9.5/host-limits-win"], Before("run", |it| it["limits"] = Value::Null)),
    ("ignores-the-budget", &["acx/9.5/budget-is-a-default"], Misread("run", |it| policy(it, |it| it["budget"] = Value::Null))),
    ("follows-the-hints", &["acx/9.5/hints-change-nothing"], Misread("run", |it| policy(it, |it| if let Some(most) = it["hints"].get("maxTurns").cloned() { it["loop"]["maxTurns"] = most }))),

    ("believes-the-verified-flag", &["acx/6.2/verified-only-when-resolved"], After("prove_level", |params, it| {
        let sql = "SELECT json_group_array(json ->> 'taskType') FROM capabilities WHERE json ->> '$.proficiency.verified'";
        let claimed = super::cartridge(params).and_then(|db| db.query_row(sql, [], |row| row.get::<_, String>(0)).ok());
        it["verified"] = claimed.and_then(|text| text.parse().ok()).unwrap_or_default();
    })),
    ("believes-the-declared-level", &["acx/10.1/never-self-asserted"], After("prove_level", |params, it| {
        let declares = super::cartridge(params).and_then(|db| db.prepare("SELECT 1 FROM cartridge WHERE key = 'acx.declared_level'").ok()?.exists([]).ok());
        it["accepted"] = json!(it["accepted"] == true || declares == Some(true));
    })),
    ("advertises-another-version", &["acx/6.3/card-identity"], After("make_card", |_, it| it["card"]["version"] = json!("0.1"))),
    ("advertises-one-skill", &["acx/6.3/one-skill-a-record"], After("make_card", |_, it| it["card"]["skills"] = json!([it["card"]["skills"][0]]))),
    ("attaches-no-records", &["acx/6.3/records-are-attached"], After("make_card", |_, it| it["card"]["capabilities"] = json!({}))),
    ("signs-no-card", &["acx/6.3/card-is-signed"], After("make_card", |_, it| it["card"]["signatures"][0]["signature"] = json!("A".repeat(86)))),
];

/// A run reads the requirements too.
fn policy(document: &mut Value, change: impl FnOnce(&mut Value)) {
    if document.get("loop").is_some() {
        change(document);
    }
}
