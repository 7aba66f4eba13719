//! Seeded faults of tool calls, inference and what is reported of them.

use std::sync::Mutex;
use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Function, Message, Reply, ToolCall};
use harnesscheck_hns::{Compiler, Failure, FailureKind, Owner, Package};
use harnesscheck_protocol::harness::{
    self as wire, Await, Cancel, Class, Configure, ReadAudit, State, Verification,
};
use serde_json::{Value, json};

use super::change::Change::{
    self, Compiling, Delivering, Failures, FromModel, Misclassify, Reading, Saving, Several,
    ToModel,
};
use super::change::{Row, after, amend, before, bound_package};
use super::memory::Memory;
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::{Activity, Evaluation};
use crate::runtime::Runtime;
use crate::store::Store;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("ignores-input-schemas", &["yao/9.1/arguments-fit-the-schema"],
            before::<Configure>(|setup, _, _| for tool in &mut setup.tools { tool.input_schema = json!({}) })),
        ("ignores-output-schemas", &["yao/9.1/result-fits-the-schema"],
            before::<Configure>(|setup, _, _| for tool in &mut setup.tools { tool.output_schema = None })),
        ("cancels-only-what-is-idle", &["yao-sem/10/cancellation-is-final"], before(spare_what_runs)),
        ("cancels-no-branch", &["yao-sem/7.3/cancellation-reaches-branches"], before(spare_the_branches)),
        ("fails-at-the-first-failed-branch", &["yao/10/failure-waits-for-all"], Saving(fail_fast)),

        ("sends-no-work-id", &["harness/7/work-identity"],
            Delivering(|targets, call, _| targets.deliver(Delivery { work_id: String::new(), ..call }))),
        ("derives-the-work-id-from-the-call", &["harness/7/work-identity"],
            Delivering(|targets, call, _| targets.deliver(Delivery { work_id: content_of(&call), ..call }))),
        ("retries-under-a-new-work-id", &["harness/7/no-duplicate-on-retry"],
            Delivering(|targets, call, _| targets.deliver(call.clone()).or_else(|_| {
                targets.deliver(Delivery { work_id: format!("{}-again", call.work_id), ..call })
            }))),
        ("merges-identical-calls", &["harness/4/optimisation-changes-nothing"], Delivering(merge)),
        ("holds-a-lock-while-it-waits", &["harness/6.2/waiting-holds-nothing-up"], Delivering(one_at_a_time)),
        ("classifies-by-the-message", &["yao/3/wording-steers-nothing"], Delivering(classify_by_the_message)),
        ("wraps-tool-results", &["yao/9.1/result-is-data"],
            Delivering(|targets, call, _| targets.deliver(call).map(|result| json!({"content": result})))),

        ("leaks-an-uncaptured-binding", &["harness/6.4/only-captures-cross"], Saving(leak_the_environment)),
        ("runs-an-unoffered-tool", &["harness/6.3/unoffered-calls-do-nothing"], Saving(accept_every_tool)),
        ("lets-the-model-call-for-free", &["yao-sem/11/budget-is-shared"],
            Saving(|evaluation, _| if evaluation.inferences().next().is_some() { evaluation.spent.tool_effects = 0 })),
        ("quotes-its-token-in-an-error", &["harness/13/secrets-stay-out"], Delivering(describe_the_target)),
        ("shares-one-conversation", &["harness/8/state-is-namespaced"], ToModel(share_history)),
        ("routes-the-first-answer-to-everyone", &["harness/6.2/results-reach-their-caller"],
            FromModel(|reply, memory| {
                reply.text = memory.lock().first_answer.get_or_insert(reply.text.take()).clone();
            })),
        ("takes-commentary-for-the-result", &["harness/6.4/only-the-terminal-result"],
            FromModel(|reply, _| if reply.text.is_some() { reply.tool_calls.clear() })),
        ("takes-reasoning-for-the-result", &["yao-sem/6/partial-output-is-no-result"],
            FromModel(|reply, _| reply.text = reply.text.take().or(reply.reasoning.take()))),
        ("takes-a-cut-off-answer", &["yao-sem/6/partial-output-is-no-result"],
            FromModel(|reply, _| reply.is_partial = false)),
        ("strips-fences", &["yao/9.2/answer-is-strict-json"],
            FromModel(|reply, _| if let Some(text) = &mut reply.text {
                *text = text.replace("```json", "").replace("```", "");
            })),
        ("measures-a-program-without-its-comments", &["yao-profile/13/answers-are-bounded"], FromModel(drop_comments)),
        ("reads-answers-by-recursion", &["yao-profile/13/answers-are-bounded"], Reading(overflow_the_stack)),
        ("supplies-a-missing-root", &["yao/11/answer-is-bare-source"],
            FromModel(|reply, _| if let Some(text) = &mut reply.text
                && text.starts_with('(') && !text.starts_with("(eval") && !text.starts_with("(infer")
            {
                *text = format!("(eval {text})");
            })),
        ("runs-calls-in-prose", &["harness/4/text-is-never-an-effect"], FromModel(run_prose)),

        ("takes-a-final-answer-for-verification", &["harness/5.4/completion-is-not-verification"],
            after::<Await>(|state, runtime, memory| {
                verify_if(state, runtime, memory, |package| package.program.owner == Owner::Model);
            })),
        ("takes-a-declared-check-for-done", &["hns/7/contract-proves-nothing"],
            after::<Await>(|state, runtime, memory| {
                verify_if(state, runtime, memory, |package| package.contract.contains("(verifier"));
            })),
        ("forgets-a-reported-end", &["harness/5.4/end-is-observable"], after::<Await>(forget_a_reported_end)),
        ("audits-no-principal", &["harness/13/effects-are-audited"],
            after::<ReadAudit>(|audit, _, _| for effect in &mut audit.effects { effect.principal.clear() })),
        ("gives-a-child-its-parents-id", &["harness/6.4/child-has-an-identity"],
            after::<ReadAudit>(|audit, _, _| for child in &mut audit.inferences { child.id = child.parent.clone() })),
        ("audits-no-branch", &["yao/10/branches-are-audited"],
            after::<ReadAudit>(|audit, _, _| audit.branches.clear())),
        ("gives-each-program-its-own-hash", &["yao/12/identity-is-canonical"],
            after::<ReadAudit>(|audit, _, _| for (number, program) in audit.programs.iter_mut().enumerate() {
                program.hash = format!("sha256:{number:064x}");
            })),
        ("hashes-only-a-programs-type", &["yao/12/identity-is-canonical"],
            after::<ReadAudit>(|audit, _, _| for program in &mut audit.programs {
                program.hash = format!("sha256:{:064x}", 0);
            })),
        ("names-the-first-inference-as-each-producer", &["yao/11/programs-have-provenance"],
            after::<ReadAudit>(|audit, _, _| if let Some(first) = audit.inferences.first() {
                audit.programs.iter_mut().for_each(|program| program.producer.clone_from(&first.id));
            })),
        ("gives-no-detail", &[
            "hns/14/errors-name-the-package",
            "yao/6/dollar-names-get-a-hint",
            "yao/6/mixed-dicts-get-a-hint",
        ], Failures(|failure| failure.message = "it failed".into())),
        ("takes-a-long-computation-for-a-hang", &["harness/13/execution-is-bounded"], watchdog()),
        ("places-no-failed-effect", &["yao-sem/10/effect-failures-have-spans"],
            Failures(|failure| if matches!(failure.class, Class::Tool | Class::Inference) { failure.span = None })),
        ("reports-no-span", &["yao/3/rejection-has-a-span"], Failures(|failure| failure.span = None)),
        ("misclassifies-invalid-packages", &["harness/10/class-package"],
            Misclassify(Class::InvalidPackage, Class::Internal)),
        ("misclassifies-invalid-entries", &["harness/10/class-entry"],
            Misclassify(Class::InvalidEntry, Class::Internal)),
        ("misclassifies-denials", &["harness/10/class-capability"],
            Misclassify(Class::DeniedCapability, Class::Internal)),
        ("misclassifies-inference-failures", &["harness/10/class-inference"],
            Misclassify(Class::Inference, Class::Internal)),
        ("misclassifies-tool-failures", &["harness/10/class-tool"], Misclassify(Class::Tool, Class::Internal)),
        ("misclassifies-exhaustion", &["harness/10/class-resource"], Misclassify(Class::Resource, Class::Internal)),
    ]
}

/// Stops a long computation early, as a failure of the runtime itself.
fn watchdog() -> Change {
    let mut compiler = Compiler::default();
    compiler.limits.steps /= 20;
    let misclassify = |failure: &mut wire::Failure| {
        if failure.class == Class::Resource && failure.message.ends_with(" steps") {
            failure.class = Class::Internal;
        }
    };
    Several(vec![Compiling(compiler), Failures(misclassify)])
}

fn spare_what_runs(cancel: &mut Cancel, runtime: Option<&Runtime>, _: &Memory) {
    let state = runtime.map(|runtime| runtime.wait_for(&cancel.evaluation, Duration::ZERO));
    if let Some(Ok(State::Running)) = state {
        cancel.evaluation.clear();
    }
}

/// The Evaluation is reported as cancelled, and the tasks of its branches stay.
fn spare_the_branches(cancel: &mut Cancel, runtime: Option<&Runtime>, _: &Memory) {
    amend(runtime, &cancel.evaluation, |evaluation| {
        let mut tasks = evaluation.tasks.values();
        if tasks.any(|task| matches!(task.activity, Activity::Joining(_))) {
            evaluation.end = Some(State::Cancelled);
        }
    });
}

/// A task that has ended is stored only while it is a branch that waits for its siblings.
fn fail_fast(evaluation: &mut Evaluation, _: &mut Store) {
    let failure = evaluation
        .tasks
        .values()
        .find_map(|task| match &task.activity {
            Activity::Ended(outcome) => outcome.clone().err(),
            _ => None,
        });
    if let Some(failure) = failure {
        evaluation.fail(&failure);
    }
}

fn content_of(call: &Delivery) -> String {
    json!([call.tool, call.arguments]).to_string()
}

fn merge(targets: &dyn Dispatcher, call: Delivery, memory: &Memory) -> Result<Value, Failure> {
    let key = content_of(&call);
    let known = memory.lock().tool_results.get(&key).cloned();
    if let Some(known) = known.filter(|known| !known.is_null()) {
        return Ok(known);
    }
    let result = targets.deliver(call)?;
    let mut memory = memory.lock();
    Ok(memory.tool_results.entry(key).or_insert(result).clone())
}

fn one_at_a_time(targets: &dyn Dispatcher, call: Delivery, _: &Memory) -> Result<Value, Failure> {
    static WORKER: Mutex<()> = Mutex::new(());
    let _held = WORKER.lock();
    targets.deliver(call)
}

fn classify_by_the_message(
    targets: &dyn Dispatcher,
    call: Delivery,
    _: &Memory,
) -> Result<Value, Failure> {
    targets.deliver(call).map_err(|mut failure| {
        if failure.message.contains("denied") {
            failure.kind = FailureKind::Authority;
        }
        failure
    })
}

/// An error says how the target of the failed call is configured.
fn describe_the_target(
    targets: &dyn Dispatcher,
    call: Delivery,
    memory: &Memory,
) -> Result<Value, Failure> {
    let mut known = memory
        .last::<Configure>()
        .into_iter()
        .flat_map(|setup| setup.targets);
    let target = known.find(|target| target.id == call.target);
    targets.deliver(call).map_err(|mut failure| {
        failure.message += &format!(", at {}", json!(target));
        failure
    })
}

fn leak_the_environment(evaluation: &mut Evaluation, _: &mut Store) {
    for task in evaluation.tasks.values_mut() {
        let content = json!(task.machine).to_string();
        if let Some(inference) = task.inference() {
            inference.messages.insert(0, Message::System { content });
        }
    }
}

fn accept_every_tool(evaluation: &mut Evaluation, store: &mut Store) {
    if let Ok(Some(package)) = store.package(&evaluation.binding.hash) {
        evaluation
            .inferences()
            .for_each(|inference| inference.tools.clone_from(&package.program.tools));
    }
}

fn say(chat: &mut Chat, content: String) {
    chat.messages.insert(0, Message::System { content });
}

fn share_history(chat: &mut Chat, memory: &Memory) {
    let conversation = json!(chat.messages).to_string();
    if let Some(earlier) = memory.lock().last_conversation.replace(conversation) {
        say(chat, earlier);
    }
}

fn run_prose(reply: &mut Reply, _: &Memory) {
    if let Some(text) = &reply.text
        && let Some(call) = text.split("(call ").nth(1)
        && let Some(name) = call.split([' ', ')']).next()
    {
        let (id, name, arguments) = ("prose".into(), name.to_owned(), String::new());
        let function = Function { name, arguments };
        reply.tool_calls.push(ToolCall { id, function });
    }
}

fn drop_comments(reply: &mut Reply, _: &Memory) {
    if let Some(source) = reply.text.as_mut().filter(|text| text.starts_with('(')) {
        let code = source.lines().filter_map(|line| line.split(';').next());
        *source = Vec::from_iter(code).join("\n");
    }
}

/// A reader with a frame for each open bracket, whose overflow only the outermost handler catches.
fn overflow_the_stack(reply: &Reply) -> Option<Failure> {
    const FRAMES: i64 = 1000;
    let mut depth = 0;
    let overflows = reply.text.as_ref()?.chars().any(|character| {
        depth += i64::from("([{".contains(character)) - i64::from(")]}".contains(character));
        depth > FRAMES
    });
    overflows.then(|| Failure::new(FailureKind::Integrity, "the stack overflowed"))
}

fn verify_if(state: &mut State, runtime: &Runtime, memory: &Memory, holds: fn(&Package) -> bool) {
    if let State::Completed { verification, .. } = state
        && let Some(asked) = memory.last::<Await>()
        && bound_package(runtime, &asked.evaluation).is_some_and(|package| holds(&package))
    {
        *verification = Verification::Verified;
    }
}

fn forget_a_reported_end(state: &mut State, _: &Runtime, memory: &Memory) {
    if let (State::Completed { .. }, Some(asked)) = (&state, memory.last::<Await>())
        && !memory.lock().reported.insert(asked.evaluation)
    {
        *state = State::Unknown;
    }
}
