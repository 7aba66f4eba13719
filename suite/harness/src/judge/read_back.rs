//! Comparing all that a runtime keeps with what the steps made.

use std::collections::BTreeSet;

use harnesscheck_protocol::harness::{Audit, Binding, Class, Package, State};
use harnesscheck_reports::{Mismatch, show};

use super::invariants::is_same_end;
use super::message::{describe_state, listed, require};
use super::run::Run;
use crate::observed::{Choice, Facts, Reading, Stored};
use crate::scenario::PRINCIPAL;

/// The mismatches of the first reading that has any.
pub(super) fn judge_readings(run: Run<'_>, readings: &[Reading]) -> Vec<Mismatch> {
    for (index, reading) in readings.iter().enumerate() {
        let mut wrong = Vec::from_iter(judge_catalog(run.facts, reading));
        wrong.extend(judge_bindings(run.facts, reading));
        wrong.extend(judge_defaults(run.facts, reading));
        wrong.extend(judge_effects(run, reading));
        let mut when = "when all state is read back";
        if index > 0 {
            when = "when all state is read back after a restart";
            wrong.extend(judge_restart(&readings[index - 1], reading));
        }
        for mismatch in &mut wrong {
            mismatch.expected = format!("{when}, {}", mismatch.expected);
        }
        if !wrong.is_empty() {
            return wrong;
        }
    }
    Vec::new()
}

/// The first `count` packages that the open runtime accepted.
fn accepted(facts: &Facts, count: usize) -> impl Iterator<Item = &Package> {
    let labels = facts.accepted.iter().take(count);
    labels.filter_map(|label| facts.installed(label))
}

fn judge_catalog(facts: &Facts, reading: &Reading) -> Option<Mismatch> {
    let mut wanted = Vec::new();
    for package in accepted(facts, usize::MAX) {
        wanted.extend((!wanted.contains(&package)).then_some(package));
    }
    let found = &reading.catalog;
    let holds = found.len() == wanted.len() && wanted.iter().all(|package| found.contains(package));
    let wanted = listed(wanted.iter().map(show));
    let expected = format!("the catalog to hold each package as its install gave it: {wanted}");
    require(holds, expected, listed(found.iter().map(show)))
}

/// The packages that a choice can mean. Versions have no order, so with none named, each may be the latest.
fn meant<'a>(facts: &'a Facts, choice: &'a Choice) -> impl Iterator<Item = &'a Package> {
    let reference = &choice.reference;
    accepted(facts, choice.accepted).filter(move |package| {
        let has_version = reference
            .version
            .iter()
            .all(|named| *named == package.version);
        let has_hash = reference.hash.iter().all(|named| *named == package.hash);
        package.id == reference.id && has_version && has_hash
    })
}

fn follows(facts: &Facts, choice: &Choice, binding: &Binding) -> bool {
    let bound = (&binding.id, &binding.version, &binding.hash);
    let is_bound = |package: &Package| bound == (&package.id, &package.version, &package.hash);
    binding.inherited_from == choice.objective && meant(facts, choice).any(is_bound)
}

fn describe_choice(facts: &Facts, choice: &Choice) -> String {
    let name = |package: &Package| format!("{} {} {}", package.id, package.version, package.hash);
    let packages = Vec::from_iter(meant(facts, choice).map(name)).join(" or ");
    match &choice.objective {
        Some(objective) => format!("{packages}, inherited from {objective:?}"),
        None => format!("{packages}, not inherited"),
    }
}

fn judge_bindings(facts: &Facts, reading: &Reading) -> Vec<Mismatch> {
    let judge = |(label, stored): (&String, &Stored)| {
        let found = &facts.evaluations[label];
        // A runtime may start an Evaluation of no installed package, and let it fail.
        let choice = found.choice.as_ref();
        let choice = choice.filter(|choice| meant(facts, choice).next().is_some())?;
        let holds = stored.binding.as_ref().is_some_and(|binding| {
            found.id.as_ref() == Ok(&binding.evaluation) && follows(facts, choice, binding)
        });
        let wanted = describe_choice(facts, choice);
        let expected = format!("the Binding of {label} to name its Evaluation and {wanted}");
        require(holds, expected, show(&stored.binding))
    };
    reading.evaluations.iter().filter_map(judge).collect()
}

fn judge_defaults(facts: &Facts, reading: &Reading) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    for (objective, found) in &reading.defaults {
        let choice = &facts.defaults[objective];
        if meant(facts, choice).next().is_none() {
            continue;
        }
        let (holds, saw) = match found {
            Ok(binding) => {
                let holds = binding.iter().any(|bound| follows(facts, choice, bound));
                (holds, show(binding))
            }
            // A deployment may retire a version that has a rival, and the authority may not be enough for it.
            Err(failure) => {
                let all = accepted(facts, usize::MAX);
                let versions = all.filter(|package| package.id == choice.reference.id);
                let holds = failure.class != Class::InvalidPackage || versions.count() > 1;
                (holds, format!("refused: {}", show(failure)))
            }
        };
        let wanted = describe_choice(facts, choice);
        let expected = format!("a new Evaluation to get the last default that was set: {wanted}");
        wrong.extend(require(holds, expected, saw));
    }
    wrong
}

/// An audit may also hold a call that was recorded, and never left.
fn judge_effects(run: Run<'_>, reading: &Reading) -> Option<Mismatch> {
    let audits = reading.evaluations.values().map(|stored| &stored.audit);
    let records = Vec::from_iter(audits.flat_map(|audit| &audit.effects));
    let verifiers = BTreeSet::from_iter(run.verifier_calls().map(|call| &call.name));
    let mut effects = run.facts.effects();
    effects.retain(|call| !verifiers.contains(&call.name));
    effects.iter().find_map(|call| {
        let (tool, work_id) = (&call.name, call.work_id()?);
        let own = Vec::from_iter(records.iter().filter(|record| record.work_id == work_id));
        let holds = matches!(own[..], [record] if record.tool == *tool
            && record.principal == PRINCIPAL
            && record.scope.contains(tool));
        let expected = format!(
            "one audit record of the call to {tool} as work {work_id:?}, with its Principal and its scope"
        );
        require(holds, expected, listed(own.iter().map(show)))
    })
}

/// What has ended stays as it was. What has not is still known.
fn judge_restart(before: &Reading, after: &Reading) -> Vec<Mismatch> {
    let judge = |((label, old), new): ((&String, &Stored), &Stored)| {
        let (was, is) = (describe_state(&old.state), describe_state(&new.state));
        if matches!(old.state, State::Running | State::Waiting(_)) {
            let expected = format!("{label}, which was {was}, to be known");
            return require(new.state != State::Unknown, expected, is);
        }
        let same_end = is_same_end(&old.state, &new.state);
        require(same_end, format!("{label} to stay {was}"), is)
            .or_else(|| {
                let holds = is_same_audit(&old.audit, &new.audit);
                let expected = format!("the audit of {label} to stay {}", show(&old.audit));
                require(holds, expected, show(&new.audit))
            })
            .or_else(|| {
                let expected = format!("the records of {label} to stay {}", show(&old.records));
                require(old.records == new.records, expected, show(&new.records))
            })
    };
    let pairs = before.evaluations.iter().zip(after.evaluations.values());
    pairs.filter_map(judge).collect()
}

/// The lists of an audit may be in any order.
fn is_same_audit(old: &Audit, new: &Audit) -> bool {
    fn same_items<T: PartialEq>(old: &[T], new: &[T]) -> bool {
        old.len() == new.len() && old.iter().all(|item| new.contains(item))
    }
    same_items(&old.effects, &new.effects)
        && same_items(&old.inferences, &new.inferences)
        && same_items(&old.branches, &new.branches)
        && same_items(&old.programs, &new.programs)
}
