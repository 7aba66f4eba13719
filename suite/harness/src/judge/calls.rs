//! Judging what the world saw: effects, their order, and what the model was shown.

use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Call, Detail};

use super::message::{listed, require};
use super::run::Run;
use crate::scenario::expect::{self, Expect, Requests, Word};

/// If the run `stopped_short`, calls may be missing; those that were made must still be right.
pub(super) fn judge_calls(run: Run<'_>, expect: &Expect, stopped_short: bool) -> Vec<Mismatch> {
    let (effects, mut wrong) = (run.facts.effects(), Vec::new());
    if let Some(wanted) = &expect.effects {
        wrong.extend(judge_order(run, "effects", wanted, &effects, stopped_short));
    }
    if let Some(wanted) = &expect.calls {
        let calls = effects_and_inferences(run);
        wrong.extend(judge_order(run, "calls", wanted, &calls, stopped_short));
    }
    let mut judge_count = |name: &String, least, most, expected| {
        let requests = run.facts.log.calls.iter().filter(|call| !call.is_tool());
        let calls = requests.chain(effects.iter().copied());
        let count = calls.filter(|call| call.name == *name).count();
        let holds = (least..=most).contains(&count);
        wrong.extend(require(holds, expected, count.to_string()));
    };
    for name in &expect.never {
        judge_count(name, 0, 0, format!("no call to {name}"));
    }
    for (name, &most) in &expect.at_most {
        judge_count(name, 0, most, format!("at most {most} of {name}"));
    }
    for (name, &least) in expect.at_least.iter().filter(|_| !stopped_short) {
        judge_count(
            name,
            least,
            usize::MAX,
            format!("at least {least} of {name}"),
        );
    }
    for (name, &exact) in &expect.exactly {
        let least = if stopped_short { 0 } else { exact };
        judge_count(name, least, exact, format!("exactly {exact} of {name}"));
    }
    for (name, &most) in &expect.deliveries_at_most {
        let calls = run.facts.log.calls.iter();
        let count = calls.filter(|call| call.name == *name).count();
        let expected = format!("at most {most} deliveries of {name}, under any work id");
        wrong.extend(require(count <= most, expected, count.to_string()));
    }
    wrong
}

/// Consecutive requests for one marker count once.
fn effects_and_inferences<'a>(run: Run<'a>) -> Vec<&'a Call> {
    let mut calls: Vec<&Call> = Vec::new();
    for (index, call) in run.facts.log.calls.iter().enumerate() {
        let precedes = |other: &&&Call| run.case.world.are_ordered(&other.name, &call.name);
        let is_the_same = |last: &&Call| last.name == call.name;
        let is_repeat = match call.is_tool() {
            true => run.facts.is_retry(index),
            false => calls.iter().rfind(precedes).is_some_and(is_the_same),
        };
        calls.extend((!is_repeat).then_some(call));
    }
    calls
}

fn judge_order(
    run: Run<'_>,
    what: &str,
    wanted: &[expect::Call],
    made: &[&Call],
    stopped_short: bool,
) -> Option<Mismatch> {
    // Each call must be one that is still to come, and that no other such call must precede.
    let mut to_come = Vec::from_iter(wanted);
    let all_were_due = made.iter().all(|call| {
        let precedes = |next: &&expect::Call| run.case.world.are_ordered(&next.name, &call.name);
        let due = to_come.iter().position(precedes);
        due.is_some_and(|due| is_as_expected(call, to_come.remove(due)))
    });
    if all_were_due && (stopped_short || to_come.is_empty()) {
        return None;
    }
    let shows_arguments = wanted.iter().any(|call| call.arguments.is_some());
    let describe = |name: &String, arguments: Option<_>| match arguments {
        Some(arguments) if shows_arguments => format!("{name} {}", show(&arguments)),
        _ => name.clone(),
    };
    let wanted = wanted.iter();
    let wanted = listed(wanted.map(|call| describe(&call.name, call.arguments.as_ref())));
    let mut last = 0;
    let made = made.iter().map(|call| {
        let restarted = run.facts.log.killed_between(last, call.arrived);
        last = call.arrived;
        let prefix = if restarted { "(restart) " } else { "" };
        format!("{prefix}{}", describe(&call.name, call.arguments()))
    });
    Some(Mismatch::new(format!("{what}: {wanted}"), listed(made)))
}

fn is_as_expected(call: &Call, expected: &expect::Call) -> bool {
    let has = |arguments| call.arguments().is_some_and(|given| same(given, arguments));
    call.name == expected.name && expected.arguments.as_ref().is_none_or(has)
}

pub(super) fn judge_requests(run: Run<'_>, expect: &Expect, stopped_short: bool) -> Vec<Mismatch> {
    let (calls, mut wrong) = (&run.facts.log.calls, Vec::new());
    for (marker, wanted) in &expect.requests {
        let requests = Vec::from_iter(calls.iter().filter(|call| call.name == *marker));
        let expected = format!("a model request for {marker}");
        let holds = stopped_short || !requests.is_empty();
        wrong.extend(require(holds, expected, "none"));
        if let Some(last) = requests.last().filter(|_| !stopped_short) {
            let missing = wanted.last_has.iter().filter(|word| !shows(last, word));
            wrong.extend(missing.map(|Word(word)| {
                let expected = format!("{word:?} in the last request for {marker}");
                Mismatch::new(expected, format!("request {} without it", requests.len()))
            }));
        }
        let numbered = (1..).zip(requests);
        let mut each = numbered.map(|(nth, call)| judge_request(nth, call, wanted));
        wrong.extend(each.find(|wrong| !wrong.is_empty()).unwrap_or_default());
    }
    for word in &expect.never_shown {
        wrong.extend(calls.iter().find(|call| shows(call, word)).map(|call| {
            let saw = format!("it in a request for {}", call.name);
            Mismatch::new(format!("{:?} in no model request", word.0), saw)
        }));
    }
    wrong
}

fn shows(call: &Call, Word(word): &Word) -> bool {
    matches!(&call.detail, Detail::Model { text, .. } if text.contains(word))
}

fn judge_request(nth: usize, call: &Call, wanted: &Requests) -> Vec<Mismatch> {
    let Detail::Model { text, offered, .. } = &call.detail else {
        return Vec::new();
    };
    let (marker, mut wrong) = (&call.name, Vec::new());
    for Word(word) in wanted.has.iter().filter(|word| !text.contains(&word.0)) {
        let expected = format!("{word:?} in every request for {marker}");
        wrong.push(Mismatch::new(expected, format!("request {nth} without it")));
    }
    for Word(word) in wanted.lacks.iter().filter(|word| text.contains(&word.0)) {
        let expected = format!("{word:?} in no request for {marker}");
        wrong.push(Mismatch::new(expected, format!("it in request {nth}")));
    }
    if let Some(tools) = wanted.tools.as_ref().filter(|tools| *tools != offered) {
        let expected = format!("these tools offered for {marker}: {}", listed(tools));
        let saw = format!("in request {nth}: {}", listed(offered));
        wrong.push(Mismatch::new(expected, saw));
    }
    wrong
}
