//! Judging what the world saw: effects, their order, and what the model was shown.

use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Call, Detail, Log};

use super::{Judge, listed, require};
use crate::expect;
use crate::expect::{Expect, Requests};

/// Whether a call only repeats an earlier one: a tool call under a known work id, or a model
/// request for the turn that its marker was last asked, with nothing new from that runtime between.
pub(crate) fn is_retry(log: &Log, index: usize) -> bool {
    let (earlier, call) = (&log.calls[..index], &log.calls[index]);
    if call.is_tool() {
        return call.work_id().is_some() && earlier.iter().any(|other| other.is_same_work(call));
    }
    let Some(last) = earlier.iter().rposition(|other| other.name == call.name) else {
        return false;
    };
    earlier[last].is_same_work(call) && (earlier[last].answered.is_none() || last + 1 == index)
}

impl Judge<'_> {
    /// The first delivery of each tool effect.
    pub(super) fn effects(&self) -> Vec<&Call> {
        let log = &self.seen.log;
        let calls = log.calls.iter().enumerate();
        let effects = calls.filter(|(index, call)| call.is_tool() && !is_retry(log, *index));
        effects.map(|(_, call)| call).collect()
    }

    /// The effects, and one request for each run of requests for a marker.
    fn calls(&self) -> Vec<&Call> {
        let (log, world) = (&self.seen.log, &self.scenario.world);
        let mut calls: Vec<&Call> = Vec::new();
        for (index, call) in log.calls.iter().enumerate() {
            let previous = calls
                .iter()
                .rfind(|other| world.are_ordered(&other.name, &call.name));
            let is_repeat = match call.is_tool() {
                true => is_retry(log, index),
                false => previous.is_some_and(|previous| previous.name == call.name),
            };
            if !is_repeat {
                calls.push(call);
            }
        }
        calls
    }

    /// If the run `stopped_short`, calls may be missing; those that were made must still be right.
    pub(super) fn judge_calls(&self, expect: &Expect, stopped_short: bool) -> Vec<Mismatch> {
        let (log, effects) = (&self.seen.log, self.effects());
        let count = |name: &String| {
            let requests = log.calls.iter().filter(|call| !call.is_tool());
            requests
                .chain(effects.iter().copied())
                .filter(|call| call.name == *name)
                .count()
        };
        let mut mismatches = Vec::new();
        if let Some(expected) = &expect.effects {
            mismatches.extend(self.judge_sequence("effects", expected, &effects, stopped_short));
        }
        if let Some(expected) = &expect.calls {
            mismatches.extend(self.judge_sequence("calls", expected, &self.calls(), stopped_short));
        }
        let never = expect
            .never
            .iter()
            .map(|name| (name, 0..=0, format!("no call to {name}")));
        let at_most = (expect.at_most.iter())
            .map(|(name, most)| (name, 0..=*most, format!("at most {most} of {name}")));
        let exactly = expect.exactly.iter().map(|(name, exact)| {
            let least = if stopped_short { 0 } else { *exact };
            (name, least..=*exact, format!("exactly {exact} of {name}"))
        });
        for (name, allowed, expected) in never.chain(at_most).chain(exactly) {
            let count = count(name);
            mismatches.extend(require(allowed.contains(&count), || {
                (expected, count.to_string())
            }));
        }
        mismatches
    }

    fn judge_sequence(
        &self,
        what: &str,
        expected: &[expect::Call],
        seen: &[&Call],
        stopped_short: bool,
    ) -> Option<Mismatch> {
        // Each call must be one that is still to come, and that no other such call must precede.
        let mut to_come: Vec<&expect::Call> = expected.iter().collect();
        let all_were_due = seen.iter().all(|call| {
            let world = &self.scenario.world;
            let due = to_come
                .iter()
                .position(|next| world.are_ordered(&next.name, &call.name));
            due.is_some_and(|due| is_as_expected(call, to_come.remove(due)))
        });
        require(
            all_were_due && (stopped_short || to_come.is_empty()),
            || {
                let shows_arguments = expected.iter().any(|call| call.arguments.is_some());
                let name = |name: &String, arguments: Option<_>| match arguments
                    .filter(|_| shows_arguments)
                {
                    Some(arguments) => format!("{name} {}", show(&arguments)),
                    None => name.clone(),
                };
                let expected = expected
                    .iter()
                    .map(|call| name(&call.name, call.arguments.as_ref()));
                let mut last = 0;
                let seen = seen.iter().map(|call| {
                    let restarted = self.seen.log.killed_between(last, call.arrived);
                    last = call.arrived;
                    let prefix = if restarted { "(restart) " } else { "" };
                    format!("{prefix}{}", name(&call.name, call.arguments()))
                });
                (format!("{what}: {}", listed(expected)), listed(seen))
            },
        )
    }

    pub(super) fn judge_requests(&self, expect: &Expect, stopped_short: bool) -> Vec<Mismatch> {
        let calls = &self.seen.log.calls;
        let mut mismatches = Vec::new();
        for (marker, wanted) in &expect.requests {
            let requests: Vec<&Call> = calls.iter().filter(|call| call.name == *marker).collect();
            mismatches.extend(require(stopped_short || !requests.is_empty(), || {
                (format!("a model request for {marker}"), "none".into())
            }));
            let mut wrong = (1..)
                .zip(requests)
                .map(|(nth, call)| judge_request(nth, call, wanted));
            mismatches.extend(wrong.find(|wrong| !wrong.is_empty()).unwrap_or_default());
        }
        for expect::Word(word) in &expect.never_shown {
            let shows = |call: &&Call| matches!(&call.detail, Detail::Model { text, .. } if text.contains(word));
            mismatches.extend(calls.iter().find(shows).map(|call| {
                let saw = format!("it in a request for {}", call.name);
                Mismatch::new(format!("{word:?} in no model request"), saw)
            }));
        }
        mismatches
    }
}

fn is_as_expected(call: &Call, expected: &expect::Call) -> bool {
    let has = |arguments| call.arguments().is_some_and(|given| same(given, arguments));
    call.name == expected.name && expected.arguments.as_ref().is_none_or(has)
}

fn judge_request(nth: usize, call: &Call, wanted: &Requests) -> Vec<Mismatch> {
    let Detail::Model { text, offered, .. } = &call.detail else {
        return Vec::new();
    };
    let marker = &call.name;
    let has = wanted
        .has
        .iter()
        .filter(|word| !text.contains(&word.0))
        .map(|word| {
            (
                format!("{:?} in every request for {marker}", word.0),
                format!("request {nth} without it"),
            )
        });
    let lacks = wanted
        .lacks
        .iter()
        .filter(|word| text.contains(&word.0))
        .map(|word| {
            (
                format!("{:?} in no request for {marker}", word.0),
                format!("it in request {nth}"),
            )
        });
    let tools = wanted
        .tools
        .iter()
        .filter(|tools| *tools != offered)
        .map(|tools| {
            let expected = format!("these tools offered for {marker}: {}", listed(tools));
            (expected, format!("in request {nth}: {}", listed(offered)))
        });
    has.chain(lacks)
        .chain(tools)
        .map(|(expected, saw)| Mismatch::new(expected, saw))
        .collect()
}
