//! Faults that show only where several workers share a store.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::Seam::*;
use super::{Notes, Row, each};
use crate::Runtime;
use crate::dispatch::Delivery;
use crate::evaluation::{Evaluation, Stage};
use crate::store::Store;

const CONFIGURE: &str = "harness/configure";
const COMPLETE: &str = "harness/complete";

#[rustfmt::skip]
pub(super) const FAULTS: &[Row] = &[
    ("keeps-a-store-for-each-worker", &["harness/12/workers-share-one-store"], Before(CONFIGURE, |it, _, _| if let (Some(folder), Some(id)) = (it["state_dir"].as_str(), it["worker"]["id"].as_str()) { it["state_dir"] = json!(format!("{folder}/{id}")) })),
    ("fails-whatever-it-takes-over", &["harness/12/work-is-taken-over"], Loading(give_up_on_the_dead)),
    ("takes-every-worker-for-dead", &["harness/12/live-leases-are-kept"], Counting(|live, _| live.clear())),
    ("never-renews-a-lease", &["harness/12/live-leases-are-kept"], Sql("CREATE TRIGGER IF NOT EXISTS fault BEFORE UPDATE ON workers BEGIN SELECT RAISE(IGNORE); END")),
    ("sends-no-fencing-token", &["harness/12/fencing-tokens-rise"], Delivering(|to, it, _| to.deliver(Delivery { fence: None, ..it }))),
    ("keeps-the-token-at-a-takeover", &["harness/12/fencing-tokens-rise"], Delivering(|to, it, _| to.deliver(Delivery { fence: Some(1), ..it }))),
    ("commits-a-stale-answer", &["harness/6.2/fenced-workers-commit-nothing"], Several(&[
        Saving(|it, _| it.claims.leases.values_mut().for_each(|lease| lease.fence = 1)),
        Delivering(|to, it, _| to.deliver(Delivery { fence: UNIX_EPOCH.elapsed().ok().map(|it| it.as_millis() as u64), ..it })),
    ])),
    ("acts-on-each-approval", &["harness/12/one-effect-among-workers"], Before("harness/approve", |it, runtime, _| amend(it, runtime, send_again))),
    ("lets-only-its-owner-resume", &["harness/6.2/waiting-releases-ownership"], Before("harness/approve", |it, _, notes| if notes.get("harness/start").is_null() { it["approval"] = json!("") })),
    ("calls-the-first-target", &["harness/12/calls-reach-their-target"], Before(CONFIGURE, |it, _, _| { let first = it["targets"][0]["id"].clone(); each(&mut it["tools"], |tool| tool["target"] = first.clone()) })),
    ("trusts-any-fencing-token", &["yao-sem/5/stale-and-foreign-completions-are-refused"], Before(COMPLETE, |it, runtime, _| { it["fence"] = json!(0); amend(it, runtime, |it| it.claims.leases.values_mut().for_each(|lease| lease.fence = 0)) })),
    ("completes-whatever-waits", &["yao-sem/5/stale-and-foreign-completions-are-refused"], Before(COMPLETE, complete_whatever_waits)),
    ("applies-a-duplicate-to-the-next-call", &["yao-sem/5/duplicate-completions-are-harmless"], Before(COMPLETE, |it, runtime, notes| if notes.get(COMPLETE) == *it { complete_whatever_waits(it, runtime, notes) })),
    ("misclassifies-stale-completions", &["harness/10/class-stale"], Failures(|it| if it["class"] == "stale" { it["class"] = json!("tool") })),
];

fn amend(parameters: &Value, runtime: Option<&Runtime>, change: impl Fn(&mut Evaluation)) {
    if let Some((runtime, id)) = runtime.zip(parameters["evaluation"].as_str()) {
        let _ = runtime.apply(id, |plan| change(plan.evaluation));
    }
}

fn send_again(evaluation: &mut Evaluation) {
    let work_id = evaluation.next_work_id();
    for job in evaluation.jobs().filter(|job| job.stage == Stage::Sent) {
        (job.work_id, job.stage) = (work_id.clone(), Stage::Ready);
    }
}

fn complete_whatever_waits(parameters: &mut Value, runtime: Option<&Runtime>, notes: &Notes) {
    amend(parameters, runtime, |it| {
        let waiting = it.claims.leases.iter().next();
        notes.swap(
            "waiting",
            json!(waiting.map(|(work_id, lease)| (work_id, lease.fence))),
        );
    });
    if let Value::Array(mut waiting) = notes.get("waiting") {
        (parameters["work_id"], parameters["fence"]) = (waiting[0].take(), waiting[1].take());
    }
}

fn give_up_on_the_dead(evaluation: &mut Evaluation, store: &mut dyn Store) {
    let live = store.live_workers().unwrap_or_default();
    if evaluation
        .claims
        .leases
        .values()
        .any(|lease| !live.contains(&lease.holder))
    {
        super::recovery::give_up(evaluation);
    }
}
