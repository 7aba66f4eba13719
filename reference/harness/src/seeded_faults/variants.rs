//! Seeded faults that show only with names that are nearly alike, awkward values, longer histories, work that fails,
//! or calls that are under way together.

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::{Failure, FailureKind};
use harnesscheck_protocol::harness::{Approve, Class, Configure, List, Start};
use harnesscheck_reference_common::{sha256, truncate};
use serde_json::Value;

use super::change::Change::{
    Delivering, Failures, Misclassify, Recovering, Registering, Saving, Sql,
};
use super::change::{Row, after, amend, before};
use super::memory::Memory;
use crate::evaluation::{Evaluation, Inference, Job, JobStage, Turn};
use crate::runtime::Runtime;

const KIB_64: usize = 64 << 10;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("matches-a-version-by-its-start", &["harness/5.2/exact-binding"], before(match_the_start_of_a_version)),
        ("keys-defaults-without-letter-case", &["harness/5.2/default-is-inherited"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON defaults BEGIN
                UPDATE defaults SET hash = NEW.hash WHERE lower(objective) = lower(NEW.objective); END")),
        ("grants-a-tool-by-the-start-of-its-name", &["harness/7/policy-bounds"],
            before::<Configure>(|setup, _, _| for tool in &setup.tools {
                if setup.authority.policy.iter().any(|allowed| tool.name.starts_with(allowed)) {
                    setup.authority.policy.insert(tool.name.clone());
                }
            })),

        ("hashes-the-first-64-kib", &["hns/10.1/identity-covers-content"],
            Registering(|package, _| package.hash = sha256(truncate(&package.canonical, KIB_64)))),
        ("shortens-a-long-result", &["yao/9.1/result-is-data"],
            Delivering(|targets, call, _| targets.deliver(call).map(|result| match result {
                Value::String(text) => truncate(&text, KIB_64).into(),
                other => other,
            }))),
        ("sends-one-token-to-every-target", &["harness/13/secrets-stay-out"],
            before::<Configure>(|setup, _, _| if let [first, others @ ..] = &mut setup.targets[..] {
                others.iter_mut().for_each(|target| target.token.clone_from(&first.token));
            })),

        ("lists-every-entry-as-main", &["harness/5.2/state-reads-back"],
            after::<List>(|catalog, _, _| for package in &mut catalog.packages { package.entry = "main".into() })),
        ("drops-the-audit-on-cancelling", &["harness/5.2/state-reads-back"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER UPDATE ON evaluations
                WHEN NEW.state ->> 'state' = 'cancelled' BEGIN DELETE FROM audit WHERE evaluation = NEW.id; END")),
        ("stores-only-the-first-default", &["harness/12/records-are-durable"],
            Sql("CREATE TABLE IF NOT EXISTS stored (objective TEXT, hash TEXT);
                UPDATE defaults SET hash = (SELECT hash FROM stored WHERE stored.objective = defaults.objective);
                CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON defaults BEGIN
                INSERT INTO stored VALUES (NEW.objective, NEW.hash); END")),

        ("counts-no-round-whose-calls-failed", &["harness/13/model-use-is-bounded"],
            Saving(|evaluation, _| evaluation.inferences().for_each(forgive_a_failed_round))),

        ("settles-every-pending-approval", &["harness/6.2/approval-gates-the-effect"],
            before::<Approve>(|approve, runtime, _| amend(runtime, &approve.evaluation, |evaluation| {
                if approve.allow && evaluation.jobs().any(|job| job.work_id == approve.approval) {
                    let pending = evaluation.jobs().filter(|job| job.stage == JobStage::NeedsApproval);
                    pending.for_each(|job| job.stage = JobStage::Ready);
                }
            }))),
        ("runs-a-turn-again-after-an-approval", &["harness/7/no-duplicate-on-retry"],
            before::<Approve>(|approve, runtime, _| amend(runtime, &approve.evaluation, reopen_finished_calls))),
        ("recovers-one-call-of-a-turn", &["harness/6.2/resume-at-the-position"],
            Recovering(|evaluation, _| for inference in evaluation.inferences() {
                if let Turn::Calls(calls) = &mut inference.turn { calls.truncate(1) }
            })),

        ("calls-an-invalid-entry-an-invalid-package", &["harness/10/class-entry"],
            Misclassify(Class::InvalidEntry, Class::InvalidPackage)),
        ("calls-a-missing-tool-a-tool-failure", &["harness/10/class-capability"],
            Failures(|failure| if failure.message.ends_with("no tool of this deployment") {
                failure.class = Class::Tool;
            })),
        ("calls-a-bad-field-an-invalid-entry", &["harness/10/class-package"],
            Failures(|failure| if failure.code.iter().any(|code| code.contains("field")) {
                failure.class = Class::InvalidEntry;
            })),
        ("reports-a-par-as-its-branch", &["yao-sem/10/class-parallel"], Failures(|failure| failure.parallel = false)),
        ("does-not-handle-a-denial-in-an-inference", &["harness/5.4/end-is-observable"],
            before::<Approve>(|approve, runtime, _| amend(runtime, &approve.evaluation, |evaluation| {
                if !approve.allow && evaluation.inferences().next().is_some() {
                    evaluation.fail(&Failure::new(FailureKind::Integrity, "the denial was not handled"));
                }
            }))),
        ("applies-a-proposal-again-on-recovery", &["yao-profile/7/proposals-count-once"],
            Sql("UPDATE shared SET revision = revision + 1 WHERE name LIKE 'objective/%'")),
    ]
}

fn match_the_start_of_a_version(start: &mut Start, runtime: Option<&Runtime>, _: &Memory) {
    let catalog = runtime.and_then(|runtime| runtime.catalog().ok());
    if let Some(reference) = &mut start.package
        && let Some(version) = &mut reference.version
        && let Some(found) = catalog
            .iter()
            .flatten()
            .rfind(|package| package.id == reference.id && package.version.starts_with(&*version))
    {
        version.clone_from(&found.version);
    }
}

/// Sets the count back by each round whose tool reported an error.
fn forgive_a_failed_round(inference: &mut Inference) {
    let is_error = |message: &&Message| match message {
        Message::Tool { content, .. } => content.contains(" failed: "),
        _ => false,
    };
    let is_reply = |message: &&Message| matches!(message, Message::Assistant { .. });
    let messages = inference.messages.iter();
    let replies = messages.clone().filter(is_reply).count();
    inference.rounds = replies.saturating_sub(messages.filter(is_error).count());
}

/// Takes back the results that the model's last turn has so far, and queues those calls as new work.
fn reopen_finished_calls(evaluation: &mut Evaluation) {
    let prefix = evaluation.next_work_id();
    for inference in evaluation.inferences() {
        let Turn::Calls(calls) = &mut inference.turn else {
            continue;
        };
        let is_result = |message: &mut Message| matches!(message, Message::Tool { .. });
        while inference.messages.pop_if(is_result).is_some() {}
        let Some(Message::Assistant { tool_calls, .. }) = inference.messages.last() else {
            continue;
        };
        for call in &tool_calls[..tool_calls.len() - calls.len()] {
            let job = Job {
                work_id: format!("{prefix}.{}", call.id),
                tool: call.function.name.clone(),
                arguments: serde_json::from_str(&call.function.arguments).unwrap_or_default(),
                stage: JobStage::New,
            };
            calls.push((call.id.clone(), job));
        }
    }
}
