//! Seeded faults that show only where several workers share a store.

use std::time::UNIX_EPOCH;

use harnesscheck_protocol::harness::{Approve, Class, Complete, Configure, SetDefault, Start};
use serde_json::json;

use super::change::Change::{Delivering, LiveWorkers, Loading, Misclassify, Saving, Several, Sql};
use super::change::{Row, amend, before};
use super::memory::Memory;
use super::recovery::give_up;
use crate::dispatch::Delivery;
use crate::evaluation::{Evaluation, JobStage};
use crate::runtime::Runtime;
use crate::store::Store;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("keeps-defaults-in-each-worker", &["harness/12/workers-share-one-store"],
            before::<Start>(|start, _, memory| if start.package.is_none() && memory.last::<SetDefault>().is_none() {
                start.objective = None;
            })),
        ("fails-whatever-it-takes-over", &["harness/12/work-is-taken-over"], Loading(give_up_on_the_dead)),
        ("takes-every-worker-for-dead", &["harness/12/live-leases-are-kept"], LiveWorkers(|live| live.clear())),
        ("never-renews-a-lease", &["harness/12/live-leases-are-kept"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault BEFORE UPDATE ON workers BEGIN SELECT RAISE(IGNORE); END")),
        ("keeps-the-token-at-a-takeover", &["harness/12/fencing-tokens-rise"],
            Delivering(|targets, call, _| targets.deliver(Delivery { fence: Some(1), ..call }))),
        ("commits-a-stale-answer", &["harness/6.2/fenced-workers-commit-nothing"],
            Several(vec![
                Saving(|evaluation, _| set_fences(evaluation, 1)),
                Delivering(|targets, call, _| {
                    let fence = UNIX_EPOCH.elapsed().ok().map(|now| now.as_millis() as u64);
                    targets.deliver(Delivery { fence, ..call })
                }),
            ])),
        ("acts-on-each-approval", &["harness/12/one-effect-among-workers"],
            before::<Approve>(|approve, runtime, _| amend(runtime, &approve.evaluation, send_again))),
        ("lets-only-its-owner-resume", &["harness/6.2/waiting-releases-ownership"],
            before::<Approve>(|approve, _, memory| if memory.last::<Start>().is_none() { approve.approval.clear() })),
        ("calls-a-target-that-it-has", &["harness/12/calls-reach-their-target"], before(replace_unknown_targets)),
        ("trusts-any-fencing-token", &["yao-sem/5/stale-and-foreign-completions-are-refused"],
            before::<Complete>(|complete, runtime, _| {
                complete.fence = 0;
                amend(runtime, &complete.evaluation, |evaluation| set_fences(evaluation, 0));
            })),
        ("completes-whatever-waits", &["yao-sem/5/stale-and-foreign-completions-are-refused"],
            before(complete_whatever_waits)),
        ("applies-a-duplicate-to-the-next-call", &["yao-sem/5/duplicate-completions-are-harmless"],
            before::<Complete>(|complete, runtime, memory| if json!(memory.last::<Complete>()) == json!(complete) {
                complete_whatever_waits(complete, runtime, memory);
            })),
        ("misclassifies-stale-completions", &["harness/10/class-stale"], Misclassify(Class::Stale, Class::Tool)),
    ]
}

fn replace_unknown_targets(setup: &mut Configure, _: Option<&Runtime>, _: &Memory) {
    for tool in &mut setup.tools {
        if let Some(first) = setup.targets.first()
            && setup.targets.iter().all(|target| target.id != tool.target)
        {
            tool.target.clone_from(&first.id);
        }
    }
}

fn set_fences(evaluation: &mut Evaluation, fence: u64) {
    for lease in evaluation.claims.leases.values_mut() {
        lease.fence = fence;
    }
}

fn send_again(evaluation: &mut Evaluation) {
    let work_id = evaluation.next_work_id();
    for job in evaluation.jobs().filter(|job| job.stage == JobStage::Sent) {
        (job.work_id, job.stage) = (work_id.clone(), JobStage::Ready);
    }
}

fn complete_whatever_waits(complete: &mut Complete, runtime: Option<&Runtime>, memory: &Memory) {
    amend(runtime, &complete.evaluation, |evaluation| {
        let first = evaluation.claims.leases.first_key_value();
        memory.lock().waiting_call = first.map(|(work_id, lease)| (work_id.clone(), lease.fence));
    });
    if let Some(waiting) = memory.lock().waiting_call.clone() {
        (complete.work_id, complete.fence) = waiting;
    }
}

fn give_up_on_the_dead(evaluation: &mut Evaluation, store: &mut Store) {
    let live = store.live_workers().unwrap_or_default();
    let mut leases = evaluation.claims.leases.values();
    if leases.any(|lease| !live.contains(&lease.holder)) {
        give_up(evaluation);
    }
}
