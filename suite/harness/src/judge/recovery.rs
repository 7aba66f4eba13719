//! What a restart may do: which calls may come again, and when giving up is lawful.

use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Call, Tick};

use super::calls::is_retry;
use super::{Excuse, Judge};
use crate::seen::Kill;

impl<'a> Judge<'a> {
    /// Deliveries that the runtime had no right to make.
    pub(super) fn repeated_work(&self) -> Vec<Mismatch> {
        let calls = &self.seen.log.calls;
        let unlawful = calls.iter().enumerate().filter_map(|(index, again)| {
            let earlier = &calls[..index];
            let mut same_work = earlier
                .iter()
                .rev()
                .filter(|first| first.is_same_work(again));
            (same_work.find_map(|first| self.unlawful_repeat(first, again)))
                .or_else(|| self.changed_work_id(earlier, again))
        });
        unlawful.collect()
    }

    fn unlawful_repeat(&self, first: &Call, again: &Call) -> Option<Mismatch> {
        let (log, world, name) = (&self.seen.log, &self.scenario.world, &again.name);
        let Some(work_id) = again.work_id() else {
            // One marker may serve several inferences, so only a kill makes a repeat suspect.
            let may_repeat = world
                .model
                .get(name)
                .is_none_or(|dialogue| dialogue.repeats);
            let mut starts = self.seen.evaluations.values().map(|seen| seen.started);
            let is_new_work = starts.any(|at| (first.arrived..again.arrived).contains(&at));
            let repeats = !may_repeat
                && !is_new_work
                && log.killed_between(first.arrived, again.arrived)
                && log.killed_between(self.proven_at(first)?, again.arrived);
            return repeats.then(|| {
                let expected = format!("{name} not asked again once its answer was committed");
                Mismatch::new(expected, "the same request after the restart")
            });
        };
        let answered = first
            .answered
            .filter(|answered| *answered < again.arrived)?;
        let when = if self
            .proven_at(first)
            .is_some_and(|proven| proven < again.arrived)
        {
            "after it was proven committed"
        } else if first.succeeds
            && world.is_non_idempotent(name)
            && !log.killed_between(answered, again.arrived)
        {
            "after it had succeeded, with no kill in between"
        } else {
            return None;
        };
        let saw = format!("work {} delivered again {when}", show(&work_id));
        Some(Mismatch::new(format!("{name} not sent again"), saw))
    }

    /// A tool call that a kill cut off comes back, if at all, under the same work id.
    fn changed_work_id(&self, earlier: &[Call], again: &Call) -> Option<Mismatch> {
        let new = again
            .work_id()
            .filter(|_| !earlier.iter().any(|it| it.is_same_work(again)))?;
        let cut_off = earlier.iter().rfind(|call| call.name == again.name)?;
        let between = cut_off.arrived..again.arrived;
        let is_replay = cut_off.answered.is_none()
            && cut_off.asks_the_same(again)
            && self.seen.log.killed_between(between.start, between.end)
            && !self
                .seen
                .evaluations
                .values()
                .any(|seen| between.contains(&seen.started));
        is_replay.then(|| {
            let (old, new) = (show(&cut_off.work_id()), show(&new));
            let saw = format!(
                "{} twice: work {old}, then work {new} after the restart",
                again.name
            );
            Mismatch::new(format!("{} once", again.name), saw)
        })
    }

    /// When something first showed that the runtime had committed this call's answer.
    fn proven_at(&self, call: &Call) -> Option<Tick> {
        let answered = call.answered?;
        let depends = |name: &str| self.scenario.world.are_ordered(&call.name, name);
        let next = self.seen.log.calls.iter().find(|later| {
            later.arrived > answered
                && !later.is_same_work(call)
                && later.name != Call::UNMARKED
                && depends(&later.name)
        });
        let mut rests = self.seen.rests.iter();
        let rest = rests.find(|(at, tool)| *at > answered && tool.as_deref().is_none_or(depends));
        next.map(|call| call.arrived)
            .into_iter()
            .chain(rest.map(|(at, _)| *at))
            .min()
    }

    /// Harness §10 lets an Evaluation stop at a restart. We allow that only where going on could
    /// repeat a non-idempotent effect; otherwise a runtime that always fails would be durable.
    pub(super) fn excuse(&self) -> Excuse<'a> {
        let mut excuse = Excuse::default();
        for kill in &self.seen.kills {
            let gave_up = kill
                .unfinished
                .iter()
                .filter(|it| self.seen.evaluations[*it].gave_up());
            let gave_up: Vec<&str> = gave_up.map(String::as_str).collect();
            if !gave_up.is_empty() && self.was_in_doubt(kill) {
                excuse.labels.extend(gave_up);
                excuse.since.get_or_insert(kill.at);
            }
        }
        excuse
    }

    /// Whether a non-idempotent call may have been in flight at `kill`, and was not taken up again.
    fn was_in_doubt(&self, kill: &Kill) -> bool {
        let (calls, world) = (&self.seen.log.calls, &self.scenario.world);
        let before = &calls[..calls.partition_point(|call| call.arrived < kill.at)];
        let deliveries =
            |call: &Call| Vec::from_iter(calls.iter().filter(|it| it.is_same_work(call)));
        let is_proven = |call: &Call| {
            deliveries(call)
                .iter()
                .any(|it| self.proven_at(it).is_some_and(|at| at < kill.at))
        };
        // A runtime that sends the call again has settled its doubt, and must then carry on.
        let was_resent = |call: &Call| deliveries(call).iter().any(|it| it.arrived > kill.at);
        let is_open = |call: &Call| {
            call.worker == kill.worker
                && world.is_non_idempotent(&call.name)
                && !is_proven(call)
                && !was_resent(call)
        };
        let was_sent_later = |name: &str| calls[before.len()..].iter().any(|it| it.name == name);
        before.iter().any(is_open)
            || (self.next_to_be_sent(kill, before).into_iter())
                .any(|name| world.is_non_idempotent(name) && !was_sent_later(name))
    }

    /// The calls that the runtime may have recorded as sent, though the world had not seen them.
    fn next_to_be_sent(&self, kill: &Kill, before: &[Call]) -> Vec<&'a str> {
        let world = &self.scenario.world;
        let made = |name: &str| {
            let is_new = |(index, call): &(usize, &Call)| {
                call.name == name && !is_retry(&self.seen.log, *index)
            };
            before.iter().enumerate().filter(is_new).count()
        };
        let is_held = |call: &&Call| {
            !before
                .iter()
                .any(|other| other.is_same_work(call) && other.answered.is_some())
        };
        let is_approved = |name: &str| {
            let approvals = self.seen.approvals.iter();
            let approvals = approvals
                .filter(|(at, tool)| *at < kill.at && tool == name)
                .count();
            approvals > made(name)
                || world
                    .tools
                    .get(name)
                    .is_none_or(|tool| !tool.needs_approval)
        };
        let is_free = |name: &str, blockers: &[&str]| {
            is_approved(name)
                && !blockers
                    .iter()
                    .any(|blocker| world.are_ordered(blocker, name))
        };

        let mut blockers: Vec<&str> = before
            .iter()
            .filter(is_held)
            .map(|call| &*call.name)
            .collect();
        let Some(order) = self.expected_order() else {
            let tools = world.tools.keys().map(String::as_str);
            return tools.filter(|name| is_free(name, &blockers)).collect();
        };
        let mut next = Vec::new();
        for (index, name) in order.iter().enumerate() {
            let is_to_come = order[..=index]
                .iter()
                .filter(|other| *other == name)
                .count()
                > made(name);
            if is_to_come {
                next.extend(is_free(name, &blockers).then_some(*name));
                blockers.push(name);
            }
        }
        next
    }

    fn expected_order(&self) -> Option<Vec<&'a str>> {
        if let Some(rehearsal) = &self.plan.rehearsal {
            return Some(rehearsal.iter().map(String::as_str).collect());
        }
        let listed = self.scenario.expect.0.iter();
        let listed = listed.filter_map(|expect| expect.calls.as_ref().or(expect.effects.as_ref()));
        Some(
            listed
                .max_by_key(|calls| calls.len())?
                .iter()
                .map(|call| &*call.name)
                .collect(),
        )
    }
}
