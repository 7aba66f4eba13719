//! Seeded faults that a restart alone brings out. `explore` must find each of them.

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::{Failure, FailureKind, Machine, Package};
use serde_json::{Value, json};

use super::change::Change::{Delivering, Recovering, Sql};
use super::change::Row;
use crate::dispatch::Delivery;
use crate::evaluation::{Activity, Context, Evaluation, JobStage, ROOT, Spent, Task};

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("restarts-from-the-root", &["harness/10/no-restart-from-the-root"], Recovering(restart)),
        ("restarts-the-function", &["hns/9.4/resumes-from-linked-code"], Recovering(restart_functions)),
        ("sends-a-call-in-doubt-afresh", &["harness/7/no-duplicate-effect"], Recovering(send_afresh)),
        ("replays-from-the-root-under-the-same-ids", &["harness/6.2/resume-at-the-position"],
            Recovering(|evaluation, package| { restart(evaluation, package); evaluation.sequence = ROOT })),
        ("always-fails-after-a-restart", &["harness/12/execution-is-resumable"],
            Recovering(|evaluation, _| give_up(evaluation))),
        ("takes-a-new-work-id-on-replay", &["yao-sem/5/replay-keeps-the-identity"],
            Delivering(|targets, call, _| {
                targets.deliver(Delivery { work_id: format!("{}-{}", call.work_id, std::process::id()), ..call })
            })),
        ("refills-the-budget", &["yao-sem/11/restart-refills-nothing"],
            Recovering(|evaluation, _| evaluation.spent = Spent::default())),
        ("refills-the-rounds", &["yao-sem/11/restart-refills-nothing"],
            Recovering(|evaluation, _| for inference in evaluation.inferences() { inference.rounds = 0 })),
        ("forgets-the-lease", &["harness/10/authority-is-settled-again"],
            Recovering(|evaluation, _| evaluation.lease = None)),
        ("forgets-the-provenance", &["harness/10/binding-survives"],
            Recovering(|evaluation, _| evaluation.binding.inherited_from = None)),
        ("forgets-the-captures", &["yao-sem/6/restart-rebuilds-the-inputs"], Recovering(forget_captures)),
        ("widens-the-offer-after-a-restart", &["yao-sem/6/restart-rebuilds-the-inputs"],
            Recovering(|evaluation, _| for inference in evaluation.inferences() {
                inference.tools.clone_from(&inference.question.tools);
            })),
        ("forgets-the-conversation", &["harness/6.2/resume-at-the-position"],
            Recovering(|evaluation, _| for inference in evaluation.inferences() { inference.messages.truncate(2) })),
        ("forgets-admitted-programs", &["yao-sem/8/programs-are-durable"],
            Recovering(|evaluation, _| evaluation.programs.clear())),
        ("forgets-finished-branches", &["yao-sem/7.4/join-survives"], Recovering(forget_branches)),
        ("approves-on-restart", &["harness/6.2/waits-are-durable"],
            Recovering(|evaluation, _| for job in evaluation.jobs().filter(|job| job.stage == JobStage::NeedsApproval) {
                job.stage = JobStage::Ready;
            })),
        ("keeps-waits-in-memory", &["harness/6.2/waits-are-durable"],
            Sql("DELETE FROM evaluations WHERE state ->> 'state' = 'waiting'")),
        ("forgets-outcomes", &["harness/12/records-are-durable"], Sql("DELETE FROM evaluations WHERE has_ended")),
        ("forgets-defaults", &["harness/12/records-are-durable"], Sql("DELETE FROM defaults")),
        ("forgets-the-audit", &["harness/12/records-are-durable"], Sql("DELETE FROM audit")),
        ("loses-escapes-on-reload", &["yao-sem/3/source-is-not-parsed-again"],
            Sql(r"UPDATE packages SET content = replace(content, '\n', 'n')")),
    ]
}

fn restart(evaluation: &mut Evaluation, package: &Package) {
    let machine = Machine::new(&package.program, &evaluation.environment);
    evaluation.tasks = [(ROOT, Task::new(machine, Context::default()))].into();
}

/// Only the entry's position is kept, so each task goes back to its outermost application.
fn restart_functions(evaluation: &mut Evaluation, package: &Package) {
    let program = json!(package.program);
    let number = |value: &Value| value.as_u64().unwrap_or_default() as usize;
    let applies = |frame: &Value| {
        let node = &program["module"]["nodes"][number(&frame["node"])];
        node["op"].get("apply").is_some()
    };
    for task in evaluation.tasks.values_mut() {
        let stored = json!(task.machine);
        if let (Some(frames), Some(locals)) =
            (stored["frames"].as_array(), stored["locals"].as_array())
            && let Some(depth) = frames.iter().position(applies)
            && task.context.program.is_none()
            && let Ok(machine) = serde_json::from_value(json!({
                "frames": frames[..depth],
                "locals": locals[..number(&frames[depth]["scope"])],
                "next": {"enter": frames[depth]["node"]},
            }))
        {
            *task = Task::new(machine, task.context.clone());
        }
    }
}

/// A call with no recorded answer is taken never to have left, and is made anew.
fn send_afresh(evaluation: &mut Evaluation, _: &Package) {
    for job in evaluation.jobs().filter(|job| job.stage == JobStage::Sent) {
        job.work_id.push_str("-anew");
        job.stage = JobStage::Ready;
    }
}

pub(super) fn give_up(evaluation: &mut Evaluation) {
    let failure = Failure::new(FailureKind::Integrity, "the runtime was restarted");
    evaluation.fail(&failure);
}

fn forget_captures(evaluation: &mut Evaluation, _: &Package) {
    for inference in evaluation.inferences() {
        inference.messages[1] = Message::user(&inference.question.body);
    }
}

fn forget_branches(evaluation: &mut Evaluation, _: &Package) {
    for task in evaluation.tasks.values_mut() {
        if let Activity::Ended(Ok(value)) = &mut task.activity {
            value.take();
        }
    }
}
