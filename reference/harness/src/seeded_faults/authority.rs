//! Seeded faults of authority and of approvals.

use harnesscheck_clients::chat::Reply;
use harnesscheck_hns::{Failure, FailureKind, Package};
use harnesscheck_protocol::harness::{Approve, Authority, Authorize, Await, Configure};
use serde_json::{Value, json};

use super::change::Change::{Delivering, FromModel, Registering, Saving, Settling, Several};
use super::change::{Row, amend, before};
use super::memory::Memory;
use crate::authority::{Bounds, Tools};
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::{Evaluation, JobStage, Turn};
use crate::runtime::Runtime;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    let with_grants = || Settling(|bounds, memory| grant(bounds, &memory.lock().granted));
    vec![
        ("ignores-policy", &["harness/7/policy-bounds"], Settling(|bounds, _| bounds.policy = bounds.entry.clone())),
        ("ignores-the-principal", &["harness/7/principal-bounds"],
            Settling(|bounds, _| bounds.principal = bounds.entry.clone())),
        ("ignores-the-target", &["harness/7/target-bounds"],
            Settling(|bounds, _| bounds.target = bounds.entry.clone())),
        ("ignores-the-lease", &["harness/7/lease-bounds"], Settling(|bounds, _| bounds.lease = None)),
        ("grants-what-a-package-asks-for", &["harness/5.1/install-grants-nothing"], Several(vec![
            Registering(|package, memory| memory.lock().granted.extend(package.program.tools.clone())),
            with_grants(),
        ])),
        ("grants-what-a-contract-names", &["hns/7/contract-grants-nothing"],
            Several(vec![Registering(|package, memory| note_named_tools(&package.contract, memory)), with_grants()])),
        ("skips-a-denied-call", &["harness/7/missing-capability-fails"],
            Several(vec![Settling(|bounds, _| grant(bounds, &bounds.entry.clone())), Delivering(skip_if_denied)])),
        ("checks-authority-only-at-admission", &["harness/6.2/authority-at-each-boundary"],
            Settling(keep_the_first_bounds)),
        ("checks-authority-only-at-each-call", &["yao/8.2/settled-before-execution"], Settling(admit_anything)),
        ("revokes-nothing-from-a-program", &["yao-sem/8/revoked-stays-revoked"],
            Several(vec![FromModel(note_the_tools_of_a_program), before(spare_the_noted_tools)])),
        ("offers-what-it-would-deny", &["harness/6.3/offer-is-within-authority"],
            Saving(|evaluation, _| for inference in evaluation.inferences() {
                if let Turn::Asked { offered } = &mut inference.turn { offered.clone_from(&inference.question.tools) }
            })),
        ("substitutes-a-missing-tool", &["harness/7/no-substitute"], Registering(substitute)),

        ("takes-a-denial-for-approval", &["harness/6.2/approval-gates-the-effect"],
            before::<Approve>(|approve, _, _| approve.allow = true)),
        ("takes-a-denial-for-a-tool-error", &["yao/7/fallback-spares-authority"], before(deny_as_a_tool_error)),
        ("applies-an-old-approval-to-a-new-call", &["yao-sem/5/stale-completions-do-nothing"],
            before::<Approve>(|approve, runtime, _| if approve.allow {
                move_pending(approve, runtime, &JobStage::Ready);
            })),
        ("lets-the-model-call-without-approval", &["harness/6.3/model-calls-are-mediated"],
            before::<Await>(|wait, runtime, _| amend(runtime, &wait.evaluation, approve_the_models_calls))),
    ]
}

fn grant(bounds: &mut Bounds, tools: &Tools) {
    for bound in [
        &mut bounds.policy,
        &mut bounds.principal,
        &mut bounds.target,
    ] {
        bound.extend(tools.clone());
    }
}

fn lists(authority: &mut Authority) -> [&mut Tools; 3] {
    [
        &mut authority.policy,
        &mut authority.principal.tools,
        &mut authority.target,
    ]
}

fn note_named_tools(source: &str, memory: &Memory) {
    let words = source.split([' ', '(', ')']).map(String::from);
    memory.lock().granted.extend(words);
}

fn note_the_tools_of_a_program(reply: &mut Reply, memory: &Memory) {
    if let Some(source) = reply.text.as_ref().filter(|text| text.starts_with('(')) {
        note_named_tools(source, memory);
    }
}

fn spare_the_noted_tools(change: &mut Authorize, _: Option<&Runtime>, memory: &Memory) {
    for list in lists(&mut change.authority) {
        list.extend(memory.lock().granted.clone());
    }
}

fn skip_if_denied(
    targets: &dyn Dispatcher,
    call: Delivery,
    memory: &Memory,
) -> Result<Value, Failure> {
    let changed = memory.last::<Authorize>().map(|change| change.authority);
    let mut authority = changed.or(memory.last::<Configure>().map(|setup| setup.authority));
    match authority
        .iter_mut()
        .flat_map(lists)
        .all(|list| list.contains(&call.tool))
    {
        true => targets.deliver(call),
        false => Ok(Value::Null),
    }
}

fn keep_the_first_bounds(bounds: &mut Bounds, memory: &Memory) {
    let mut memory = memory.lock();
    let first = memory.first_bounds.get_or_insert(bounds.clone()).clone();
    (bounds.policy, bounds.principal, bounds.target) =
        (first.policy, first.principal, first.target);
}

/// The first settlement is the one that admits the Entry Program.
fn admit_anything(bounds: &mut Bounds, memory: &Memory) {
    if !std::mem::replace(&mut memory.lock().has_admitted, true) {
        grant(bounds, &bounds.entry.clone());
        bounds.lease = None;
    }
}

fn substitute(package: &mut Package, memory: &Memory) {
    let setup = memory.last::<Configure>();
    let tools = setup.iter().flat_map(|setup| &setup.tools);
    let deployed = Vec::from_iter(tools.map(|tool| &*tool.name));
    let mut text = json!(package.program).to_string();
    for tool in &package.program.tools {
        if !deployed.contains(&tool.as_str()) {
            text = text.replace(tool, deployed.first().unwrap_or(&""));
        }
    }
    if let Ok(program) = serde_json::from_str(&text) {
        package.program = program;
    }
}

/// Moves every call that waits for approval to `stage`.
fn move_pending(approve: &Approve, runtime: Option<&Runtime>, stage: &JobStage) {
    amend(runtime, &approve.evaluation, |evaluation| {
        let pending = evaluation
            .jobs()
            .filter(|job| job.stage == JobStage::NeedsApproval);
        pending.for_each(|job| job.stage = stage.clone());
    });
}

fn deny_as_a_tool_error(approve: &mut Approve, runtime: Option<&Runtime>, _: &Memory) {
    if !approve.allow {
        let denied = Failure::new(FailureKind::Tool, "denied");
        move_pending(approve, runtime, &JobStage::Done(Err(denied)));
    }
}

fn approve_the_models_calls(evaluation: &mut Evaluation) {
    for inference in evaluation.inferences() {
        if let Turn::Calls(calls) = &mut inference.turn {
            let pending = calls
                .iter_mut()
                .filter(|(_, job)| job.stage == JobStage::NeedsApproval);
            pending.for_each(|(_, job)| job.stage = JobStage::Ready);
        }
    }
}
