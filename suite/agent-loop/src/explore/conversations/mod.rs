//! Conversations with parallel calls, invalid submits, provider errors, summaries, pauses and kills.
//!
//! The [`choices`] are drawn at random, and written as a [`script`] of replies. What each request must show follows
//! from the replies before it.

mod choices;
mod script;

use std::collections::BTreeSet;

use choices::{Choices, Ending};
use harnesscheck_engine::Model;
use proptest::strategy::Strategy;
use script::Script;
use serde_json::{Value, json};

/// The threshold is low, so that the rest of a conversation seldom reaches the limit.
const THRESHOLD_PERCENT: u64 = 1;
const AMPLE_TOKENS: u64 = 9_000_000;

pub(crate) struct Conversations;

/// Conversations under the `deep` harness, in which a call may also be a `task`.
pub(crate) struct Delegations;

impl Model for Conversations {
    const NAME: &'static str = "conversations";
    const PROFILE: &'static str = "loop-basic";
    const UNIT: &'static str = "replies";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        choices::choices(false)
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        write(choices, "basic", &[])
    }
}

impl Model for Delegations {
    const NAME: &'static str = "delegations";
    const PROFILE: &'static str = "loop-deep";
    const UNIT: &'static str = "replies";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        choices::choices(true)
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        write(
            choices,
            "team",
            &["loop/deep/task-answer", "loop/subagents/resumes-inside"],
        )
    }
}

fn write(choices: &Choices, base: &str, more_clauses: &[&str]) -> (Value, usize) {
    let mut script = Script::of(choices);
    let mut limits = json!({"maxSubmitRetries": script.corrections, "maxTokens": AMPLE_TOKENS});
    if script.has_a_summary {
        (limits["summarizeTokens"], limits["summarizeKeepMessages"]) = (8000.into(), 0.into());
    }
    if choices.ending != Ending::AtTheLimit
        && let Some(place) = choices.threshold
        && let Some(most) = script.pass_a_threshold(place, THRESHOLD_PERCENT)
    {
        (limits["maxTokens"], limits["pauseAtPercent"]) = (most.into(), THRESHOLD_PERCENT.into());
    }
    let clauses = [
        "loop/basic/runs-tools",
        "loop/basic/feeds-results",
        "loop/budget/survives",
    ];
    let rulings = [
        "crash",
        "siblings",
        "block-layout",
        "retry-count",
        "summary-trigger",
        "verdict",
    ];
    let mut case = json!({
        "clauses": Vec::from_iter(clauses.iter().chain(more_clauses)),
        "rulings": rulings.map(|name| format!("loop/ruling/{name}")),
        "why": "A generated conversation. Its effects, its figures and its end follow from the model's replies.",
        "since": 2,
        "base": base,
        "agent": {"limits": limits},
        "tools": {"lookup": {"when": script.answers}},
        "replies": script.replies(),
        "then": vec!["resume"; script.pauses],
        "expect": expect(&script, script.exchanges.len()),
    });
    if script.statuses.iter().any(|status| *status != 200) {
        let fallbacks = Vec::from_iter(script.statuses.contains(&400).then_some("spare"));
        case["models"] = json!({"main": {"statuses": script.statuses, "retry_after": "0", "fallbacks": fallbacks}});
    }
    if choices.reuses_call_ids {
        case["reuses_call_ids"] = true.into();
    }
    if choices.is_read_back {
        case["audit"] = json!({"restart": true});
    }
    end_early(choices.ending, &script, &mut case);
    (case, script.exchanges.len())
}

/// Of a run in which the first `used` replies are asked for.
fn expect(script: &Script, used: usize) -> Value {
    let pauses = std::iter::repeat_n(json!({"state": "paused"}), script.pauses);
    let requests = script.exchanges[..used]
        .iter()
        .map(|exchange| &exchange.request);
    json!({
        "stops": Vec::from_iter(pauses.chain([json!({})])),
        "effects": if script.effects.is_empty() { json!([]) } else { json!({"$set": script.effects}) },
        "requests": Vec::from_iter(requests),
    })
}

/// Makes what `case` was its control, and lowers a limit so that the last reply is never asked for.
fn end_early(ending: Ending, script: &Script, case: &mut Value) {
    let used = script.exchanges.len() - 1;
    let (limits, status) = match ending {
        Ending::Completed => return,
        Ending::OutOfCorrections => (
            json!({"maxSubmitRetries": script.corrections - 1}),
            json!({"state": "needs_human", "reason": "submit_retries"}),
        ),
        Ending::AtTheLimit => (
            json!({"maxTokens": script.exchanges[used].spent_before}),
            json!({"state": {"$any": ["stopped", "needs_human"]}, "reason": "limit"}),
        ),
    };
    let mut early = expect(script, used);
    (early["status"], early["unused"]) = (status, 1.into());
    case["edit"] = json!({"agent": {"limits": limits}});
    case["control"] = std::mem::replace(&mut case["expect"], early);
}
