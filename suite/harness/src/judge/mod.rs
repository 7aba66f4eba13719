//! Judging one run, by what the case expects and by the rules that hold in every run.

mod audit;
mod calls;
mod catalog;
mod evaluation;
mod failure;
mod invariants;
mod message;
mod read_back;
mod records;
mod recovery;
mod run;
#[cfg(test)]
mod tests;
mod workers;

use harnesscheck_reports::Mismatch;
use harnesscheck_world::Tick;
use message::{describe, describe_all};
use recovery::lawful_stops;
use run::Run;

use crate::observed::{Circumstance, Evaluation, Facts, Note, Observed, Stall};
use crate::scenario::expect::{Alternatives, Expect, Expectations};

/// The most mismatches that one case reports.
const MAX_MISMATCHES: usize = 8;

pub(crate) fn judge(case: &Expectations, observed: &Observed) -> Vec<Mismatch> {
    if let Some((awaited, stall)) = &observed.stall {
        let saw = describe_stall(stall, &observed.facts);
        return vec![Mismatch::new(awaited, saw)];
    }
    let run = Run {
        case,
        facts: &observed.facts,
        calls_without_kill: observed.plan.calls_without_kill.as_deref(),
        is_over: true,
    };
    let mut mismatches = invariants::judge_invariants(run);
    mismatches.extend(recovery::judge_repeats(run));
    mismatches.extend(workers::judge_leases(run));
    mismatches.extend(judge_notes(run, &observed.notes));
    mismatches.extend(judge_alternatives(run, &case.last));
    if mismatches.is_empty() {
        mismatches = read_back::judge_readings(run, &observed.readings);
    }
    mismatches.dedup();
    mismatches.truncate(MAX_MISMATCHES);
    mismatches
}

fn describe_stall(stall: &Stall, facts: &Facts) -> String {
    let (flag, after, circumstance) = match stall {
        Stall::EndlessCalls(count) => return format!("{count} calls, and no end to them"),
        Stall::Silence(limit, after, circumstance) => (limit.flag(), after, circumstance),
    };
    let circumstance = match circumstance {
        Circumstance::AnotherCallWasHeld => ", while the world held another call".into(),
        Circumstance::WorkerWasLost(lease) => format!(", though a lease is {lease:.1?}"),
        Circumstance::NothingWasRunning => {
            format!("; {}", describe_all(facts.evaluations.values()))
        }
    };
    format!("nothing for {after:.1?}{circumstance}; if it is only slow, raise {flag}")
}

/// Once an Evaluation has lawfully stopped, the steps that follow may find anything.
fn judge_notes(run: Run<'_>, notes: &[(Tick, Note)]) -> Vec<Mismatch> {
    let stopped_at = lawful_stops(run).first().map_or(Tick::MAX, |(at, _)| *at);
    // A kill that the case names must be reached. One that was planned from an earlier run need not be.
    let mut evaluations = run.facts.evaluations.values();
    let all_started = evaluations.all(|evaluation| evaluation.id.is_ok());
    let must_reach_kills = all_started && run.calls_without_kill.is_none();
    let (mut checks, mut wrong) = (run.case.checks.iter(), Vec::new());
    for (_, note) in notes.iter().filter(|(at, _)| *at < stopped_at) {
        let (expected, saw) = match note {
            Note::Check(facts) => {
                let so_far = Run {
                    facts,
                    is_over: false,
                    ..run
                };
                let check = checks.next().map(|check| judge_alternatives(so_far, check));
                for Mismatch { expected, saw } in check.unwrap_or_default() {
                    let expected = format!("at a check between steps, {expected}");
                    wrong.push(Mismatch { expected, saw });
                }
                continue;
            }
            Note::NoApprovalToDecide(label, found) if !found.gave_up() => {
                (format!("{label} to wait for approval"), describe(found))
            }
            Note::CallNotMade(name, found) if !found.iter().any(Evaluation::gave_up) => {
                let saw = format!("none; {}", describe_all(found));
                (format!("a call to {name}"), saw)
            }
            Note::KillNotReached(name) if must_reach_kills => {
                (format!("a call to {name}, to kill it at"), "none".into())
            }
            Note::UnknownToWorker { label, worker } => {
                let saw = format!("unknown to {worker}");
                (format!("every worker to know {label}"), saw)
            }
            _ => continue,
        };
        wrong.push(Mismatch { expected, saw });
    }
    wrong
}

/// Nothing if one of the alternatives holds, or else the mismatches of the nearest.
fn judge_alternatives(run: Run<'_>, alternatives: &Alternatives) -> Vec<Mismatch> {
    let stopped = Vec::from_iter(lawful_stops(run).into_iter().map(|(_, label)| label));
    let judge = |expect: &Expect| {
        let mut wrong = catalog::judge_installs(run, expect);
        wrong.extend(evaluation::judge_evaluations(run, expect, &stopped));
        // Once a package was wrongly refused or an Evaluation lost, the missing calls only follow from that.
        let stopped_short = !stopped.is_empty() || !wrong.is_empty();
        wrong.extend(calls::judge_calls(run, expect, stopped_short));
        wrong.extend(calls::judge_requests(run, expect, stopped_short));
        wrong.extend(catalog::judge_identities(run.facts, expect));
        wrong.extend(catalog::judge_catalog(run, expect));
        wrong.extend(catalog::judge_mind(run.facts, expect));
        wrong.extend(workers::judge_answers(run, expect).filter(|_| stopped.is_empty()));
        wrong
    };
    let each = alternatives.0.iter().map(judge);
    each.min_by_key(Vec::len).unwrap_or_default()
}
