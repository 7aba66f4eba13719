//! Holding what was observed against what a case expects.
//!
//! A busy machine can only lengthen a wait. So one that is too short is wrong at once, while one that is too long may
//! be the machine's doing.

mod invariants;

use harnesscheck_protocol::agent_loop::State;
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, clip, show};
use serde_json::json;

use crate::observed::Observed;
use crate::scenario::{Check, Expect, SLIGHT};

/// In seconds: how much too short a wait may be.
const LEEWAY: f64 = 0.05;

pub(crate) fn judge(expect: &Expect, observed: &Observed) -> Vec<Mismatch> {
    let mut wrong = all_but_lateness(expect, observed);
    wrong.extend(late_waits(expect, observed).map(|wait| wait.mismatch("at most", wait.most)));
    if observed.omitted_usage && !wrong.is_empty() {
        let expected = "`stream_options: {include_usage: true}` in a streamed request";
        wrong.insert(
            0,
            Mismatch::new(
                expected,
                "a request without it, whose stream counts no tokens",
            ),
        );
    }
    wrong
}

/// Whether nothing is wrong except lateness that the machine may have caused.
pub(crate) fn is_in_doubt(expect: &Expect, observed: &Observed) -> bool {
    let late = Vec::from_iter(late_waits(expect, observed));
    let is_slight = late.iter().all(|wait| wait.seconds <= wait.most + SLIGHT);
    let may_be_the_machines = !late.is_empty() && (is_slight || observed.machine_stalled);
    may_be_the_machines && all_but_lateness(expect, observed).is_empty()
}

fn all_but_lateness(expect: &Expect, observed: &Observed) -> Vec<Mismatch> {
    let early = waits(expect, observed).filter(Wait::is_early);
    let mut wrong = Vec::from_iter(early.map(|wait| wait.mismatch("at least", wait.least)));
    if observed.was_given_up {
        return wrong;
    }
    let checks = expect.checks().into_iter();
    let unmet = Vec::from_iter(checks.flat_map(|check| unmet(&check, observed)));
    match &observed.refusal {
        // All else follows from the refusal.
        Some(why) if !unmet.is_empty() => {
            let saw = format!("refused: {why}");
            wrong.push(Mismatch::new("the configuration to load", saw));
        }
        _ => {
            wrong.extend(unmet);
            wrong.extend(violations(observed).chain(other_artifact(observed)));
            wrong.extend(invariants::breaches(&observed.audited));
        }
    }
    let (wanted, seen) = (expect.waits.bounds(1.0).len(), observed.waits.len());
    if wrong.is_empty() && seen < wanted {
        let expected = format!("{wanted} waits between requests");
        wrong.push(Mismatch::new(expected, seen.to_string()));
    }
    wrong
}

fn unmet(check: &Check<'_>, observed: &Observed) -> Vec<Mismatch> {
    let name = match check.key {
        "unused" => "scripted replies or turns that are never asked for",
        key => key,
    };
    let status = observed.status.as_ref().filter(|_| check.key == "status");
    let message = status.and_then(|status| status.message.as_deref());
    let explanation = String::from_iter(message.map(|text| format!(" ({})", clip(text, 300))));
    let (pattern, fact) = (check.pattern, (check.fact)(observed));
    let mismatches = pattern.mismatches(name, &fact, check.outline, &str::to_owned);
    let explained = |Mismatch { expected, saw }| Mismatch::new(expected, saw + &explanation);
    mismatches.into_iter().map(explained).collect()
}

/// What no case allows.
fn violations(observed: &Observed) -> impl Iterator<Item = Mismatch> {
    let mut all = observed.violations.clone();
    for state in observed.asked_while.iter().map(show) {
        all.push(format!(
            "a request to the model or the agent while the activation was {state}"
        ));
    }
    if let Some(most) = observed.overran {
        all.push(format!("over {most} requests, with no end in sight"));
    }
    all.into_iter()
        .map(|saw| Mismatch::new("only what the specification allows", saw))
}

fn other_artifact(observed: &Observed) -> Option<Mismatch> {
    let (status, submitted) = observed.status.as_ref().zip(observed.submitted.as_ref())?;
    let is_the_same = matches!(&status.artifact, Some(artifact) if same(artifact, submitted));
    let is_wrong = status.state == State::Completed && !is_the_same;
    let expected = format!("the artifact that was last submitted: {}", show(submitted));
    is_wrong.then(|| Mismatch::new(expected, show(&json!(status.artifact))))
}

/// A wait that took place, with the bounds that the case gives it.
struct Wait {
    /// The number of the request that ended it, from 1.
    before: usize,
    seconds: f64,
    least: f64,
    most: f64,
}

impl Wait {
    fn is_early(&self) -> bool {
        self.seconds < self.least - LEEWAY
    }

    fn mismatch(&self, side: &str, bound: f64) -> Mismatch {
        let expected = format!("a wait of {side} {bound} s before request {}", self.before);
        Mismatch::new(expected, format!("{:.2} s", self.seconds))
    }
}

fn waits(expect: &Expect, observed: &Observed) -> impl Iterator<Item = Wait> {
    let bounds = expect.waits.bounds(observed.timeout_scale);
    let pairs = bounds.zip(&observed.waits);
    pairs.zip(2..).map(|(((least, most), wait), before)| Wait {
        before,
        seconds: wait.as_secs_f64(),
        least,
        most,
    })
}

fn late_waits(expect: &Expect, observed: &Observed) -> impl Iterator<Item = Wait> {
    waits(expect, observed).filter(|wait| !wait.is_early() && wait.seconds > wait.most)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use harnesscheck_protocol::agent_loop::Status;
    use serde_json::Value;

    use super::*;
    use crate::observed::{Request, Stop, Totals};

    fn read(expect: Value) -> Result<Expect, String> {
        let scenario = json!({
            "agent": {"systemPromptFile": "agent.md", "writes": "report"},
            "schema": {},
            "prompts": {},
            "ticket": {"id": "T-1"},
            "models": {"main": {}},
        });
        crate::scenario::read(scenario, expect).map(|(_, expect)| expect)
    }

    /// An activation that completed, and then `change`.
    fn observed(change: impl FnOnce(&mut Observed)) -> Observed {
        let mut observed = Observed {
            status: Some(Status {
                state: State::Completed,
                ..Status::default()
            }),
            ledger: Some(Totals::default()),
            outside: Some("MARK-outside".into()),
            ..Observed::default()
        };
        change(&mut observed);
        observed
    }

    #[test]
    fn each_expectation_can_pass_and_can_fail() {
        let unmet = |written: Value, expected: &str, change: fn(&mut Observed)| {
            let expect = read(written).unwrap();
            assert_eq!(judge(&expect, &observed(|_| {})), []);
            let wrong = judge(&expect, &observed(change));
            let is_named = matches!(&wrong[..], [one] if one.expected.contains(expected));
            assert!(is_named, "{expected}: {wrong:?}");
        };
        unmet(json!({}), "the configuration to load", |run| {
            run.refusal = Some("no".into())
        });
        unmet(json!({}), "status.state: ", |run| {
            run.status = Some(Status::default())
        });
        unmet(json!({}), "never asked for: 0", |run| run.unused = 1);
        unmet(json!({}), "only what", |run| {
            run.violations.push("a".into())
        });
        unmet(json!({}), "only what", |run| {
            run.asked_while.push(State::Paused)
        });
        unmet(json!({}), "only what", |run| run.overran = Some(100));
        unmet(json!({}), "last submitted: 1", |run| {
            run.submitted = Some(json!(1))
        });
        unmet(json!({"acp": {"decisions": []}}), "acp.decisions", |run| {
            run.acp.decisions.push("a".into())
        });
        unmet(json!({"attempts": []}), "attempts", |run| {
            run.attempts.push("main".into())
        });
        unmet(json!({"effects": []}), "effects", |run| {
            run.effects.push([].into())
        });
        unmet(json!({"files": {"a": null}}), "files.a", |run| {
            run.files = [("a".into(), "b".into())].into()
        });
        unmet(json!({"ledger": {"tokens": 0}}), "ledger", |run| {
            run.ledger = None
        });
        unmet(json!({"outside": {"$lacks": ["x"]}}), "outside", |run| {
            run.outside = None
        });
        unmet(json!({"requests": []}), "requests", |run| {
            run.requests.push(Request::default())
        });
        unmet(json!({"stops": []}), "stops", |run| {
            run.stops.push(Stop::default())
        });
    }

    #[test]
    fn a_refusal_a_null_or_a_wait_that_is_expected_must_take_place() {
        for written in [
            json!({"refused": true}),
            json!({"outside": null}),
            json!({"waits": [[1, 2]]}),
        ] {
            assert_eq!(judge(&read(written).unwrap(), &observed(|_| {})).len(), 1);
        }
    }

    #[test]
    fn a_misspelt_key_is_refused() {
        assert!(read(json!({"efects": []})).is_err_and(|why| why.contains("efects")));
    }

    /// How many mismatches there are, and whether they are in doubt.
    fn judged(wait: f64, scale: f64, machine_stalled: bool) -> (usize, bool) {
        let expect = read(json!({"waits": [[2, 3]]})).unwrap();
        let observed = Observed {
            waits: vec![Duration::from_secs_f64(wait)],
            timeout_scale: scale,
            machine_stalled,
            ..observed(|_| {})
        };
        let wrong = judge(&expect, &observed);
        (wrong.len(), is_in_doubt(&expect, &observed))
    }

    #[test]
    fn a_wait_is_early_right_slightly_late_or_late() {
        let all = [1.9, 1.96, 3.5, 4.1].map(|wait| judged(wait, 1.0, false));
        assert_eq!(all, [(1, false), (0, false), (1, true), (1, false)]);
    }

    #[test]
    fn a_stall_puts_only_lateness_in_doubt() {
        let all = [1.9, 4.1].map(|wait| judged(wait, 1.0, true));
        assert_eq!(all, [(1, false), (1, true)]);
    }

    #[test]
    fn a_timeout_scale_only_widens_the_late_end() {
        let all =
            [(1.9, 3.0), (4.9, 3.0), (2.9, 0.1)].map(|(wait, scale)| judged(wait, scale, false));
        assert_eq!(all, [(1, false), (0, false), (0, false)]);
    }
}
