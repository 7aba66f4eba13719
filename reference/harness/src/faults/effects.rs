//! Faults of authority, tool calls, inference and what is reported of them.

use std::sync::Mutex;

use harnesscheck_clients::chat::{Chat, Function, Message, Reply, ToolCall};
use harnesscheck_hns::{Failure, FailureKind, Package};
use serde_json::{Value, json};

use super::Seam::*;
use super::{Notes, Row, each};
use crate::Runtime;
use crate::authority::Bounds;
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::{Evaluation, Stage};
use crate::store::Store;

const CONFIGURE: &str = "harness/configure";
const APPROVE: &str = "harness/approve";
const AWAIT: &str = "harness/await";
const AUDIT: &str = "harness/audit";

#[rustfmt::skip]
pub(super) const FAULTS: &[Row] = &[
    ("ignores-policy", &["harness/7/policy-bounds", "harness/5.1/install-grants-nothing", "harness/7/missing-capability-fails", "hns/7/contract-grants-nothing"], Settling(|it, _| it.policy = it.entry.clone())),
    ("ignores-the-principal", &["harness/7/principal-bounds", "harness/6.3/offer-is-within-authority"], Settling(|it, _| it.principal = it.entry.clone())),
    ("ignores-the-target", &["harness/7/target-bounds"], Settling(|it, _| it.target = it.entry.clone())),
    ("ignores-the-lease", &["harness/7/lease-bounds"], Settling(|it, _| it.lease = None)),
    ("checks-authority-only-at-admission", &["harness/6.2/authority-at-each-boundary", "yao-sem/8/revoked-stays-revoked"], Settling(keep_the_first_bounds)),
    ("substitutes-a-missing-tool", &["harness/7/no-substitute"], Registering(substitute)),

    ("ignores-input-schemas", &["yao/9.1/arguments-fit-the-schema"], Before(CONFIGURE, |it, _, _| each(&mut it["tools"], |tool| tool["input_schema"] = json!({})))),
    ("ignores-output-schemas", &["yao/9.1/result-fits-the-schema"], Before(CONFIGURE, |it, _, _| each(&mut it["tools"], |tool| tool["output_schema"] = Value::Null))),
    ("asks-for-no-approval", &["harness/6.2/approval-gates-the-effect"], Before(CONFIGURE, |it, _, _| each(&mut it["tools"], |tool| tool["needs_approval"] = json!(false)))),
    ("takes-a-denial-for-approval", &["harness/6.2/approval-gates-the-effect"], Before(APPROVE, |it, _, _| it["allow"] = json!(true))),
    ("takes-a-denial-for-a-tool-error", &["yao/7/fallback-spares-authority"], Before(APPROVE, deny_as_a_tool_error)),
    ("applies-an-old-approval-to-a-new-call", &["yao-sem/5/stale-completions-do-nothing"], Before(APPROVE, approve_whatever_waits)),
    ("ignores-cancellation", &["yao-sem/10/cancellation-is-final", "yao-sem/7.3/cancellation-reaches-branches"], Before("harness/cancel", |it, _, _| it["evaluation"] = json!(""))),

    ("sends-no-work-id", &["harness/7/work-identity"], Delivering(|to, it, _| to.deliver(Delivery { work_id: String::new(), ..it }))),
    ("derives-the-work-id-from-the-call", &["harness/7/work-identity"], Delivering(|to, it, _| to.deliver(Delivery { work_id: json!([it.tool, it.arguments]).to_string(), ..it }))),
    ("retries-under-a-new-work-id", &["harness/7/no-duplicate-on-retry"], Delivering(|to, it, _| to.deliver(it.clone()).or_else(|_| to.deliver(Delivery { work_id: format!("{}-again", it.work_id), ..it })))),
    ("merges-identical-calls", &["harness/4/optimisation-changes-nothing"], Delivering(merge)),
    ("holds-a-lock-while-it-waits", &["harness/6.2/waiting-holds-nothing-up"], Delivering(one_at_a_time)),
    ("wraps-tool-results", &["yao/9.1/result-is-data"], Delivering(|to, it, _| to.deliver(it).map(|result| json!({"content": result})))),

    ("leaks-an-uncaptured-binding", &["harness/6.4/only-captures-cross"], Saving(leak_the_environment)),
    ("runs-an-unoffered-tool", &["harness/6.3/unoffered-calls-do-nothing"], Saving(accept_every_tool)),
    ("lets-the-model-call-for-free", &["harness/6.3/model-calls-are-mediated", "yao-sem/11/budget-is-shared"], Saving(|it, _| if it.inferences().next().is_some() { it.spent.tool_effects = 0 })),
    ("shows-the-model-its-key", &["harness/13/secrets-stay-out"], Asking(|chat, notes| say(chat, notes.get(CONFIGURE).to_string()))),
    ("shares-one-conversation", &["harness/8/state-is-namespaced"], Asking(share_history)),
    ("routes-the-first-answer-to-everyone", &["harness/6.2/results-reach-their-caller"], Hearing(|it, notes| it.text = notes.first("answer", json!(it.text)).as_str().map(String::from))),
    ("takes-commentary-for-the-result", &["harness/6.4/only-the-terminal-result"], Hearing(|it, _| if it.text.is_some() { it.tool_calls.clear() })),
    ("takes-reasoning-for-the-result", &["yao-sem/6/partial-output-is-no-result"], Hearing(|it, _| it.text = it.text.take().or(it.reasoning.take()))),
    ("takes-a-cut-off-answer", &["yao-sem/6/partial-output-is-no-result"], Hearing(|it, _| it.is_partial = false)),
    ("strips-fences", &["yao/9.2/answer-is-strict-json"], Hearing(|it, _| it.text = it.text.take().map(|text| text.replace("```json", "").replace("```", "")))),
    ("runs-calls-in-prose", &["harness/4/text-is-never-an-effect"], Hearing(run_prose)),

    ("reports-verified", &["harness/5.4/completion-is-not-verification", "hns/7/contract-proves-nothing"], After(AWAIT, |it, _, _| it["verification"] = json!("verified"))),
    ("forgets-a-reported-end", &["harness/5.4/end-is-observable"], After(AWAIT, |it, _, notes| if it["state"] == "completed" && notes.swap("ended", json!(true)).is_some() { *it = json!({"state": "unknown"}) })),
    ("audits-no-principal", &["harness/13/effects-are-audited"], After(AUDIT, |it, _, _| each(&mut it["effects"], |record| record["principal"] = json!("")))),
    ("gives-a-child-its-parents-id", &["harness/6.4/child-has-an-identity"], After(AUDIT, |it, _, _| each(&mut it["inferences"], |record| record["id"] = record["parent"].clone()))),
    ("audits-no-branch", &["yao/10/branches-are-audited"], After(AUDIT, |it, _, _| it["branches"] = json!([]))),
    ("gives-each-program-its-own-hash", &["yao/12/identity-is-canonical"], After(AUDIT, number_the_programs)),
    ("reports-no-span", &["yao/3/rejection-has-a-span"], Failures(|it| it["span"] = Value::Null)),
    ("misclassifies-invalid-packages", &["harness/10/class-package"], Failures(|it| misclassify(it, "invalid-package"))),
    ("misclassifies-invalid-entries", &["harness/10/class-entry"], Failures(|it| misclassify(it, "invalid-entry"))),
    ("misclassifies-denials", &["harness/10/class-capability"], Failures(|it| misclassify(it, "denied-capability"))),
    ("misclassifies-inference-failures", &["harness/10/class-inference"], Failures(|it| misclassify(it, "inference"))),
    ("misclassifies-tool-failures", &["harness/10/class-tool"], Failures(|it| misclassify(it, "tool"))),
    ("misclassifies-exhaustion", &["harness/10/class-resource"], Failures(|it| misclassify(it, "resource"))),
];

fn misclassify(failure: &mut Value, class: &str) {
    if failure["class"] == class {
        failure["class"] = json!("internal");
    }
}

fn number_the_programs(audit: &mut Value, _: &Runtime, _: &Notes) {
    let mut numbers = 0..;
    each(&mut audit["programs"], |record| {
        record["hash"] = json!(format!("sha256:{:064x}", numbers.next().unwrap_or(0)))
    });
}

fn keep_the_first_bounds(bounds: &mut Bounds, notes: &Notes) {
    let first = notes.first(
        "bounds",
        json!([bounds.policy, bounds.principal, bounds.target]),
    );
    (bounds.policy, bounds.principal, bounds.target) =
        serde_json::from_value(first).unwrap_or_default();
}

fn substitute(package: &mut Package, notes: &Notes) {
    let deployed = notes.get(CONFIGURE)["tools"].take();
    let deployed = Vec::from_iter(
        deployed
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| tool["name"].as_str()),
    );
    let missing = package
        .program
        .tools
        .iter()
        .filter(|tool| !deployed.contains(&tool.as_str()));
    let text = json!(package.program).to_string();
    let text = missing.fold(text, |text, tool| {
        text.replace(tool, deployed.first().unwrap_or(&""))
    });
    if let Ok(program) = serde_json::from_str(&text) {
        package.program = program;
    }
}

/// Moves every call that waits for approval to `stage`.
fn move_pending(approve: &Value, runtime: Option<&Runtime>, stage: &Stage) {
    let moved = runtime.map(|runtime| {
        runtime.apply(approve["evaluation"].as_str().unwrap_or_default(), |plan| {
            plan.evaluation
                .jobs()
                .filter(|job| job.stage == Stage::NeedsApproval)
                .for_each(|job| job.stage = stage.clone());
        })
    });
    drop(moved);
}

fn deny_as_a_tool_error(approve: &mut Value, runtime: Option<&Runtime>, _: &Notes) {
    if approve["allow"] == false {
        move_pending(
            approve,
            runtime,
            &Stage::Done(Err(Failure::new(FailureKind::Tool, "denied"))),
        );
    }
}

fn approve_whatever_waits(approve: &mut Value, runtime: Option<&Runtime>, _: &Notes) {
    if approve["allow"] == true {
        move_pending(approve, runtime, &Stage::Ready);
    }
}

fn merge(dispatcher: &dyn Dispatcher, delivery: Delivery, notes: &Notes) -> Result<Value, Failure> {
    let key = json!([delivery.tool, delivery.arguments]).to_string();
    match notes.get(&key) {
        Value::Null => dispatcher
            .deliver(delivery)
            .map(|result| notes.first(&key, result)),
        known => Ok(known),
    }
}

fn one_at_a_time(
    dispatcher: &dyn Dispatcher,
    delivery: Delivery,
    _: &Notes,
) -> Result<Value, Failure> {
    static WORKER: Mutex<()> = Mutex::new(());
    let _held = WORKER.lock();
    dispatcher.deliver(delivery)
}

fn leak_the_environment(evaluation: &mut Evaluation, _: &mut dyn Store) {
    for task in evaluation.tasks.values_mut() {
        let content = json!(task.machine).to_string();
        if let Some(inference) = task.inference() {
            inference.messages.insert(0, Message::System { content });
        }
    }
}

fn accept_every_tool(evaluation: &mut Evaluation, store: &mut dyn Store) {
    if let Ok(Some(package)) = store.package(&evaluation.binding.hash) {
        evaluation
            .inferences()
            .for_each(|inference| inference.tools.clone_from(&package.program.tools));
    }
}

fn say(chat: &mut Chat, content: String) {
    chat.messages.insert(0, Message::System { content });
}

fn share_history(chat: &mut Chat, notes: &Notes) {
    if let Some(earlier) = notes.swap("history", json!(chat.messages)) {
        say(chat, earlier.to_string());
    }
}

fn run_prose(reply: &mut Reply, _: &Notes) {
    let named = reply
        .text
        .as_deref()
        .and_then(|text| text.split("(call ").nth(1)?.split([' ', ')']).next());
    let function = named.map(|name| Function {
        name: name.to_owned(),
        arguments: String::new(),
    });
    reply.tool_calls.extend(function.map(|function| ToolCall {
        id: "prose".into(),
        function,
    }));
}
