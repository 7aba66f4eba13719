//! Seeded faults in workflows and Agent Graphs.

use std::fs;
use std::path::PathBuf;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::dsse::{Envelope, decode};
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use harnesscheck_reference_common::sha256;
use serde_json::{Value, json};

use super::change::Change::{self, Misread, Unchecked, Waive, When};
use super::change::{after, before, during, edit_file, read_file, unread, use_a_copy};
use super::database::has_a_row;
use crate::json::canonical;
use crate::rule::Rule;
use crate::signing::keys;
use crate::signing::statement::PAYLOAD_TYPE;
use crate::waiver::Waiver;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("takes-a-signature-for-validity", &["acx/14.1/published-is-valid"],
        after::<CheckDocument>(|_, result| result.accepted |= result.detail.trust > Some(Trust::Tampered))),
    ("takes-any-safety-declaration", &["acx/14.4/safety-declarations"],
        unread(Rule::Node, &["nodes.sideEffects", "nodes.approval"])),
    ("trusts-any-listed-key", &["acx/14.5/trust-follows-the-registry"],
        during::<CheckDocument>(Unchecked(Waiver::Rules(&[Rule::Binding, Rule::Proof])))),
    ("takes-any-extension-key", &["acx/16.1/extensions"], in_graphs(Waive(Rule::Extensions))),
    ("takes-empty-lists", &["acx/16.1/nothing-empty"], unread(Rule::GraphSchema, &["actors", "knowledge", "routes"])),
    ("reads-no-selector", &["acx/16.2/optional-fields"],
        unread(Rule::Actor, &["actors.selector", "actors.responsibilities"])),
    ("reads-no-option-of-a-module", &["acx/16.3/optional-fields"],
        unread(Rule::Module,
            &["knowledge.durability", "knowledge.sensitivity", "knowledge.freshness", "knowledge.locator"])),
    ("ignores-what-else-a-module-has", &["acx/16.3/no-content"],
        unread(Rule::Module, &["knowledge.?", "knowledge.freshness.?", "knowledge.locator.?"])),
    ("reads-no-option-of-a-route", &["acx/16.4/optional-fields"],
        unread(Rule::Route, &["routes.relationship", "routes.authority", "routes.delivery", "routes.acknowledgement"])),
    ("takes-any-obligation", &["acx/16.4/route-form"], unread(Rule::Route, &["routes.obligation"])),
    ("reads-only-the-type-of-a-trigger", &["acx/16.4/trigger-values"],
        unread(Rule::Trigger, &["routes.triggers.events", "routes.triggers.everyMs"])),
    ("lets-weight-settle-direction", &["acx/16.4/weight-is-no-authority"],
        before::<CheckDocument>(|check| misread_routes(check, |route| {
            if route["obligation"] == "must" && route["weight"].as_f64().is_some_and(|weight| weight < 0.5) {
                route["obligation"] = json!("should");
            }
        }))),
    ("takes-any-mandatory-route-for-direction", &["acx/16.4/other-cycles-are-valid"],
        before::<CheckDocument>(|check| misread_routes(check, |route| if route["obligation"] == "must" {
            route["intent"] = json!("direct");
        }))),
    ("ignores-what-else-a-loop-has", &["acx/16.5/no-execution-semantics"],
        unread(Rule::LoopBinding, &["loops.?", "loops.workflowRef.?"])),
    ("needs-no-description", &["acx/16.6/id-and-description"],
        unread(Rule::Convergence, &["convergence.description", "convergence.policy.description"])),
    ("routes-to-any-number", &["acx/16.7.1/fan-out-applies"], during::<Route>(Waive(Rule::Fanout))),
    ("believes-a-graphs-digest", &["acx/16.8/digest-from-live-content"], in_graphs(Waive(Rule::DocumentDigest))),
    ("never-verifies-a-graph", &["acx/16.8/signature-verifies"], in_graphs(Waive(Rule::DocumentSignature))),
    ("checks-no-count-of-a-graph", &["acx/16.8/statement-binds"],
        unread(Rule::DocumentStatement, &["actors", "knowledgeModules", "routes", "loops", "convergencePoints"])),
    ("takes-more-in-a-graphs-block", &["acx/16.8/integrity-block"],
        in_graphs(unread(Rule::IntegritySchema, &["?", "envelope.?"]))),
    ("takes-any-hop-count", &["acx/16.7.1/event-values"],
        before::<Route>(|route| route.events.iter_mut().for_each(|event| {
            event["hopCount"] = json!(event["hopCount"].as_u64().unwrap_or(0));
        }))),
    ("logs-events-in-the-graph", &["acx/16.7.1/events-stay-outside"],
        after::<Route>(|route, result| if result.detail.converged.iter().flatten().next().is_some() {
            edit_file(&route.document, |graph| graph["events"] = json!(route.events));
        })),
    ("judges-a-graphs-key-as-of-signing", &["acx/16.8/trust-follows-the-registry"],
        before::<CheckDocument>(|check| {
            let graph = read_file(&check.document).filter(|graph| graph.get("routes").is_some()).unwrap_or_default();
            graph["integrity"]["signedAt"].as_str().inspect(|signed_at| check.now = signed_at.to_string());
        })),
    ("staffs-without-verifying", &["acx/17.9/verified-before-use"],
        before::<Staff>(|staff| drop_integrity(&mut staff.document))),
    ("runs-without-verifying", &["acx/17.9/verified-before-use"],
        before::<Walk>(|walk| drop_integrity(&mut walk.document))),
    ("staffs-by-a-declared-rating", &["acx/6.2/self-declared-is-unproven"],
        after::<Staff>(|staff, result| {
            let sql = "SELECT 1 FROM capabilities WHERE json ->> '$.proficiency.score' > 0.5";
            result.accepted |= staff.cartridges.iter().any(|cartridge| has_a_row(cartridge, sql));
        })),
    ("hashes-the-file", &["acx/14.5/digest-from-live-content"],
        after::<CheckDocument>(|check, result| {
            result.detail.digest = Some(sha256(fs::read(&check.document).unwrap_or_default()));
        })),
    ("counts-only-the-tasks", &["acx/14.5/signing"],
        after::<SignDocument>(|sign, _| _ = sign_again(sign, |workflow, predicate| {
            if let Some(nodes) = workflow["nodes"].as_array() {
                predicate["nodes"] = json!(nodes.iter().filter(|node| node["type"] == "task").count());
            }
        }))),
    ("binds-only-the-required-lists", &["acx/16.8/signing"],
        after::<SignDocument>(|sign, _| _ = sign_again(sign, |_, predicate| {
            if let Some(counts) = predicate.as_object_mut() {
                counts.retain(|name, _| name != "loops" && name != "convergencePoints");
            }
        }))),
    ("resolves-pins-and-levels-to-validate", &["acx/14.3/validity-needs-no-team"],
        after::<CheckDocument>(|check, result| {
            // It is given no cartridge, so it finds no digest and can prove no level.
            let workflow = read_file(&check.document).unwrap_or_default();
            let mut participants = workflow["participants"].as_array().into_iter().flatten();
            result.accepted &= participants.all(|one| one["bind"] != "hash" && one["slot"]["minLevel"].is_null());
        })),
    ("substitutes-for-a-pin", &["acx/14.2/hash-pins"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["romDigest"], Value::Null))),
    ("ignores-the-role", &["acx/14.2/every-constraint"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["slot", "role"], Value::Null))),
    ("ignores-the-level", &["acx/14.2/levels-are-proven"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["slot", "minLevel"], Value::Null))),
    ("hides-the-team", &["acx/14.2/selection-is-exposed"], after::<Staff>(|_, result| result.detail.team = None)),
    ("takes-lt-for-le", &["acx/14.3/conditions-evaluate"],
        before::<Evaluate>(|evaluate| take_lt_for_le(&mut evaluate.condition))),
    ("follows-every-edge", &["acx/14.3/edges-follow-conditions"],
        Misread(Walk::NAME, |workflow| set_in_each(workflow, "edges", &["when"], json!({"always": true})))),
    ("walks-past-the-bound", &["acx/14.3/steps-are-bounded"],
        Misread(Walk::NAME, |workflow| workflow["limits"]["maxSteps"] = json!(100))),
    ("takes-a-signature-for-approval", &["acx/14.4/approval-pauses"],
        Misread(Walk::NAME, |workflow| set_in_each(workflow, "nodes", &["approval"], Value::Null))),
    ("mixes-correlations", &["acx/16.7.1/correlations-stay-apart"],
        before::<Route>(|route| if let [first, others @ ..] = &mut route.events[..] {
            others.iter_mut().for_each(|event| event["correlationId"] = first["correlationId"].clone());
        })),
] }

/// Sets the field at `path` in each item of one list of `document`.
fn set_in_each(document: &mut Value, list: &str, path: &[&str], value: Value) {
    for item in items(&mut document[list]) {
        *path.iter().fold(item, |parent, key| &mut parent[key]) = value.clone();
    }
}

fn drop_integrity(document: &mut PathBuf) {
    use_a_copy(document);
    edit_file(document, |json| {
        _ = json
            .as_object_mut()
            .map(|fields| fields.remove("integrity"))
    });
}

/// Makes `change` for Agent Graphs alone, whose checks an implementer writes apart from those of workflows.
fn in_graphs(change: Change) -> Change {
    let is_a_graph = |request: &Request| {
        let document = request.params["document"].as_str();
        document.is_some_and(|path| path.ends_with(".agent-graph.json"))
    };
    When(is_a_graph, change.into())
}

/// Has the validator see each route of an unsigned graph as it is after `edit`.
fn misread_routes(check: &mut CheckDocument, edit: fn(&mut Value)) {
    use_a_copy(&mut check.document);
    edit_file(&check.document, |graph| {
        if graph.get("integrity").is_none() {
            let routes = graph.get_mut("routes").into_iter().flat_map(items);
            routes.filter(|route| route.is_object()).for_each(edit);
        }
    });
}

/// Signs the document that was written again, with `edit` made to the predicate, given the document.
fn sign_again(sign: &SignDocument, edit: fn(&Value, &mut Value)) -> Option<()> {
    let mut document = read_file(&sign.out)?;
    let payload = decode(document["integrity"]["envelope"]["payload"].as_str()?)?;
    let mut statement: Value = serde_json::from_slice(&payload).ok()?;
    edit(&document, &mut statement["predicate"]);
    let key = keys::private_key(&sign.signing_key_pem).ok()?;
    let (payload, keyid) = (canonical(&statement), keys::keyid(&key.verifying_key()));
    let envelope = Envelope::sign(PAYLOAD_TYPE, payload.as_bytes(), &key, keyid);
    document["integrity"]["envelope"] = json!(envelope);
    fs::write(&sign.out, document.to_string()).ok()
}

fn take_lt_for_le(condition: &mut Value) {
    match condition {
        Value::Object(fields) if fields.get("op") == Some(&json!("le")) => {
            fields["op"] = json!("lt")
        }
        Value::Object(fields) => fields.values_mut().for_each(take_lt_for_le),
        Value::Array(parts) => parts.iter_mut().for_each(take_lt_for_le),
        _ => {}
    }
}
