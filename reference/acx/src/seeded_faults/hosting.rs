//! Seeded faults in a host that boots a cartridge.

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use serde_json::{Value, json};

use super::change::Change::{self, Misread, Sql, Waive};
use super::change::{after, before, during, instead, unread, use_a_copy};
use super::database::{execute, has_a_row, meta, select};
use crate::container::meta::{MANIFEST_HASH, SPEC_VERSION};
use crate::paths::{HARNESS, POLICY};
use crate::rule::Rule;
use crate::{Host, Tool};

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("believes-the-grants", &["acx/8.5/initialize"], instead(believe_the_grants)),
    ("boots-on-the-envelope-alone", &["acx/8.1/verified-before-activation"],
        during::<Handshake>(Waive(Rule::LiveBytes))),
    ("boots-any-version", &["acx/8.1/known-version"], unread(Rule::Harness, &["schemaVersion"])),
    ("takes-the-declared-roles-for-all", &["acx/8.4/four-roles-are-declared"],
        unread(Rule::Harness, &["requiredTools.role"])),
    ("needs-only-the-role-to-execute", &["acx/8.4/each-role-is-needed"],
        Misread(Handshake::NAME, |manifest| {
            let others = items(&mut manifest["requiredTools"]).filter(|tool| tool["role"] != "acx:execute");
            others.for_each(|tool| tool["tier"] = json!("optional"));
        })),
    ("binds-without-comparing-types", &["acx/8.5/structural-binding"],
        Misread(Handshake::NAME, |manifest| {
            items(&mut manifest["requiredTools"]).for_each(|tool| tool["inputSchema"]["properties"] = json!({}));
        })),
    ("runs-degraded-after-a-refusal", &["acx/8.5/refusal-activates-nothing"], during::<Run>(Waive(Rule::RoleUnbound))),
    ("exports-the-manifest-elsewhere", &["acx/8.1/one-manifest"],
        Sql(Export::NAME, "UPDATE sqlar SET name = replace(name, 'rom/manifest/', 'rom/')")),
    ("checks-roles-without-their-scopes", &["acx/8.4/role-scopes"],
        unread(Rule::Harness, &["requiredTools.capabilityScopes"])),
    ("describes-no-granted-access", &["acx/8.5/granted-access-is-described"],
        after::<Handshake>(|_, result| {
            descriptor(result)["filesystemGranted"].take();
            descriptor(result)["networkGranted"].take();
        })),
    ("needs-structured-output", &["acx/8.6/structured-output-is-optional"],
        Misread(Handshake::NAME, |manifest| {
            let floor = &mut manifest["mcp"]["minProtocolRevision"];
            *floor = json!(floor.as_str().max(Some("2025-06-18")));
        })),
    ("requires-optional-tools", &["acx/8.4/optional-tools-degrade"],
        Misread(Handshake::NAME, |manifest| {
            let optional = manifest.get_mut("optionalTools").into_iter().flat_map(items);
            optional.for_each(|tool| tool["tier"] = json!("required"));
        })),
    ("binds-by-name", &["acx/8.2/roles-not-names"],
        after::<Handshake>(|_, result| {
            items(&mut descriptor(result)["bindings"]).for_each(|bound| bound["boundTool"] = bound["role"].clone());
        })),
    ("takes-the-preferred-revision-for-a-floor", &["acx/8.6/protocol-floor"],
        Misread(Handshake::NAME, |manifest| {
            if let Some(newer) = manifest["mcp"].get("preferredProtocolRevision").cloned() {
                manifest["mcp"]["minProtocolRevision"] = newer;
            }
        })),
    ("describes-the-rom-for-the-manifest", &["acx/8.5/descriptor"],
        after::<Handshake>(|handshake, result| {
            descriptor(result)["requirementsHash"] = json!(meta(&handshake.cartridge, MANIFEST_HASH));
        })),
    ("refuses-in-its-own-words", &["acx/8.5/refusal-error"],
        after::<Handshake>(|_, result| result.detail.error.iter_mut().for_each(|error| error["code"] = json!(-32000)))),
    ("keeps-the-descriptor-in-save", &["acx/8.5/refusal-leaves-save"],
        Sql(Handshake::NAME, "INSERT INTO sqlar VALUES ('save/descriptor.json', 33188, 0, 2, '{}')")),
    ("learns-into-a-copy", &["acx/8.5/loading-sequence"], before::<Learn>(|learn| use_a_copy(&mut learn.cartridge))),

    ("exports-the-policy-to-save", &["acx/9.1/one-policy"],
        Sql(Export::NAME, "UPDATE sqlar SET name = replace(name, 'rom/policy/', 'save/policy/')")),
    ("takes-any-cycle", &["acx/9.2/cycle-form"], unread(Rule::Policy, &["loop.cycle"])),
    ("runs-any-version", &["acx/9.1/known-version"], unread(Rule::Policy, &["schemaVersion"])),
    ("takes-a-strategy-for-intent", &["acx/9.3/context-is-intent"], unread(Rule::Policy, &["context.compaction"])),
    ("exports-its-algorithm", &["acx/9.3/context-is-intent"],
        after::<Export>(|export, _| set_in_the_policy(export, "$.context.compaction.algorithm", "map-reduce"))),
    ("exports-its-effort-in-the-loop", &["acx/9.5/specifics-stay-in-hints"],
        after::<Export>(|export, _| set_in_the_policy(export, "$.loop.effort", "high"))),
    ("has-a-ceiling-of-its-own", &["acx/9.1/evaluated-as-data"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| own["maxTurns"] = json!(10)))),
    ("takes-one-turn-too-many", &["acx/9.2/turn-ceiling"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| {
            own["maxTurns"] = json!(own["maxTurns"].as_u64().map(|most| most + 1));
        }))),
    ("has-a-cycle-of-its-own", &["acx/9.2/cycle"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| own["cycle"] = json!(["act", "verify"])))),
    ("believes-the-model", &["acx/9.2/verification"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| own["verification"] = json!({})))),
    ("never-blocks-on-failure", &["acx/9.2/verification"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| own["verification"]["blockOnFailure"] = json!(false)))),
    ("stops-at-every-condition", &["acx/9.2/stop-conditions"],
        Misread(Run::NAME, |policy| edit_loop(policy, |own| own["stopConditions"] = json!([])))),
    ("reports-twice", &["acx/9.2/one-report"],
        after::<Run>(|_, result| {
            let first = result.detail.reports.iter().flatten().next().cloned().unwrap_or_default();
            result.detail.reports = Some(vec![first; 2]);
        })),
    ("reports-in-its-own-form", &["acx/9.4/report-form"],
        after::<Run>(|_, result| {
            for report in result.detail.reports.iter_mut().flatten() {
                *report = json!({"outcome": report["outcome"]});
            }
        })),
    ("drops-the-rules", &["acx/9.4/rules-apply"],
        Misread(Run::NAME, |policy| if policy.get("loop").is_some() { policy["rules"] = json!([]) })),
    ("reads-no-overlay", &["acx/9.1/overlay-adds-rules"],
        Misread(Run::NAME, |overlay| if overlay.get("loop").is_none() { overlay["rules"] = json!([]) })),
    ("adds-rules-to-the-rom", &["acx/9.1/overlay-adds-rules"],
        Sql(AddRule::NAME, "DELETE FROM sqlar WHERE name GLOB 'rom/policy/*';
            UPDATE sqlar SET name = 'rom/policy/loop-context-policy.json' WHERE name GLOB 'save/policy/*'")),
    ("ignores-the-hosts-limits", &["acx/9.5/host-limits-win"], before::<Run>(|run| run.limits = None)),
    ("ignores-the-budget", &["acx/9.5/budget-is-a-default"],
        Misread(Run::NAME, |policy| policy["budget"] = Value::Null)),
    ("follows-the-hints", &["acx/9.5/hints-change-nothing"],
        Misread(Run::NAME, |policy| {
            if let Some(most) = policy.pointer("/hints/maxTurns").cloned() {
                edit_loop(policy, |own| own["maxTurns"] = most);
            }
        })),

    ("believes-the-verified-flag", &["acx/6.2/verified-only-when-resolved"],
        after::<ProveLevel>(|prove, result| {
            let sql = "SELECT json_group_array(json ->> 'taskType') FROM capabilities
                WHERE json ->> '$.proficiency.verified'";
            let claimed = select::<String>(&prove.cartridge, sql);
            result.detail.verified = claimed.and_then(|text| serde_json::from_str(&text).ok());
        })),
    ("takes-any-kind-of-proof", &["acx/10.1/proof-form"],
        unread(Rule::Attestation, &["proof.type", "proof.proofPurpose"])),
    ("believes-the-declared-level", &["acx/10.1/never-self-asserted"],
        after::<ProveLevel>(|prove, result| {
            result.accepted |= has_a_row(&prove.cartridge, "SELECT 1 FROM cartridge WHERE key = 'acx.declared_level'");
        })),
    ("advertises-the-spec-version", &["acx/6.3/card-identity"],
        after::<MakeCard>(|make, result| card(result)["version"] = json!(meta(&make.cartridge, SPEC_VERSION)))),
    ("advertises-one-skill", &["acx/6.3/one-skill-a-record"],
        after::<MakeCard>(|_, result| card(result)["skills"] = json!([card(result)["skills"][0]]))),
    ("attaches-no-records", &["acx/6.3/records-are-attached"],
        after::<MakeCard>(|_, result| card(result)["capabilities"] = json!({}))),
    ("signs-no-card", &["acx/6.3/card-is-signed"],
        after::<MakeCard>(|_, result| card(result)["signatures"] = json!([]))),
] }

/// Binds each role to a tool that has its scopes, and never contacts the tools' server.
fn believe_the_grants(handshake: &Handshake) -> Option<Decision<Negotiated>> {
    let agent = Tool::default().open_agent(&handshake.cartridge, &Host::default());
    let mut manifest = Value::from(agent.ok()?.document(HARNESS).ok()?);
    let bindings = items(&mut manifest["requiredTools"]).map(|contract| {
        let wanted = serde_json::from_value(contract["capabilityScopes"].take()).ok()?;
        let mut grants = handshake.host.grants.iter();
        let (tool, scopes) = grants.find(|(_, scopes)| scopes.is_superset(&wanted))?;
        Some(json!({"role": contract["role"], "boundTool": tool, "scopesGranted": scopes, "satisfied": true}))
    });
    let bindings: Vec<_> = bindings.collect::<Option<_>>()?;
    let mut result = Decision {
        accepted: true,
        ..Decision::default()
    };
    *descriptor(&mut result) = json!({"bindings": bindings, "verdict": "accept", "unmet": []});
    Some(result)
}

/// A run also reads the requirements and the overlay, which have no `loop`.
fn edit_loop(document: &mut Value, edit: impl FnOnce(&mut Value)) {
    if let Some(own) = document.get_mut("loop") {
        edit(own);
    }
}

fn descriptor(result: &mut Decision<Negotiated>) -> &mut Value {
    result.detail.descriptor.get_or_insert_default()
}

fn card(result: &mut Decision<Card>) -> &mut Value {
    result.detail.card.get_or_insert_default()
}

fn set_in_the_policy(export: &Export, path: &str, text: &str) {
    let sql = "UPDATE sqlar SET (data, sz) = (SELECT policy, length(policy)
        FROM (SELECT CAST(json_set(CAST(data AS TEXT), ?, ?) AS BLOB) AS policy)) WHERE name = ?";
    execute(&export.out, sql, [path, text, POLICY]);
}
