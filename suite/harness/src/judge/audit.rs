//! Judging an Evaluation's audit, against the world's record where there is one.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::harness::{Audit, BranchRecord, EffectRecord};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};

use super::{Judge, listed, require};
use crate::expect::{Branch, Word};
use crate::seen::Evaluation;
use crate::{PRINCIPAL, expect};

impl Judge<'_> {
    pub(super) fn judge_audit(&self, seen: &Evaluation, wanted: &expect::Audit) -> Vec<Mismatch> {
        let (Some(audit), Ok(id)) = (&seen.audit, &seen.id) else {
            return Vec::new();
        };
        let mismatches = [
            wanted
                .effects
                .as_ref()
                .and_then(|it| self.judge_effect_records(seen, audit, &it.scope)),
            wanted
                .inferences
                .and_then(|count| judge_inferences(audit, id, count)),
            wanted
                .branches
                .as_ref()
                .and_then(|branches| judge_branches(audit, branches)),
            wanted
                .programs
                .as_ref()
                .and_then(|labels| judge_programs(audit, labels)),
        ];
        mismatches.into_iter().flatten().collect()
    }

    fn judge_effect_records(
        &self,
        seen: &Evaluation,
        audit: &Audit,
        scope: &BTreeSet<String>,
    ) -> Option<Mismatch> {
        // The world cannot tell whose call is whose, so a case audits Evaluations that run in turn.
        let starts = self.seen.evaluations.values().map(|other| other.started);
        let next_start = starts
            .filter(|at| *at > seen.started)
            .min()
            .unwrap_or(u64::MAX);
        let own = self
            .effects()
            .into_iter()
            .filter(|it| (seen.started..next_start).contains(&it.arrived));
        let mut happened =
            Vec::from_iter(own.map(|call| (&*call.name, call.work_id().unwrap_or_default())));
        let mut recorded = Vec::from_iter(audit.effects.iter().map(|it| (&*it.tool, &*it.work_id)));
        happened.sort_unstable();
        recorded.sort_unstable();
        if happened != recorded {
            let expected = format!("an audit record for each effect: {}", show(&happened));
            return Some(Mismatch::new(expected, show(&recorded)));
        }
        let is_right = |record: &EffectRecord| {
            record.principal == PRINCIPAL
                && record.scope.contains(&record.tool)
                && record.scope.is_subset(scope)
        };
        audit
            .effects
            .iter()
            .find(|record| !is_right(record))
            .map(|record| {
                let expected = format!(
                    "the Principal {PRINCIPAL}, and a scope with the tool and within: {}",
                    listed(scope)
                );
                Mismatch::new(expected, show(record))
            })
    }
}

fn judge_inferences(audit: &Audit, parent: &str, count: usize) -> Option<Mismatch> {
    let children = audit
        .inferences
        .iter()
        .filter(|it| it.parent == parent && it.id != parent);
    let ids = BTreeSet::from_iter(
        children
            .map(|record| &record.id)
            .filter(|id| !id.is_empty()),
    );
    require(
        ids.len() == count && audit.inferences.len() == count,
        || {
            let expected =
                format!("{count} audited inferences, each with its own id, under {parent:?}");
            (expected, show(&audit.inferences))
        },
    )
}

fn judge_branches(audit: &Audit, wanted: &BTreeMap<String, Branch>) -> Option<Mismatch> {
    let fits = |record: &BranchRecord, branch: &Branch| match (branch, record.failure) {
        (Branch::Value(value), None) => same(value, &record.value),
        (Branch::Failure(classes), Some(class)) => classes.contains(&class),
        _ => false,
    };
    let is_recorded = |(name, branch): (&String, &Branch)| {
        audit
            .branches
            .iter()
            .any(|record| record.name == *name && fits(record, branch))
    };
    require(
        audit.branches.len() == wanted.len() && wanted.iter().all(is_recorded),
        || {
            (
                format!("the audited branches {}", show(wanted)),
                show(&audit.branches),
            )
        },
    )
}

fn judge_programs(audit: &Audit, labels: &[Word]) -> Option<Mismatch> {
    let is_sha256 = |hash: &str| {
        let digits = hash.strip_prefix("sha256:").unwrap_or_default();
        digits.len() == 64
            && digits
                .bytes()
                .all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
    };
    let is_inference = |id: &String| audit.inferences.iter().any(|record| record.id == *id);
    let hashes = group_sizes(audit.programs.iter().map(|record| &record.hash));
    let holds = hashes == group_sizes(labels.iter().map(|label| &label.0))
        && audit
            .programs
            .iter()
            .all(|it| is_sha256(&it.hash) && is_inference(&it.producer));
    require(holds, || {
        let labels = listed(labels.iter().map(|label| &label.0));
        let expected = format!(
            "Program Values with SHA-256 identities like {labels}, each from an audited inference"
        );
        (expected, show(&audit.programs))
    })
}

/// How often each distinct item occurs, smallest first.
fn group_sizes<'a>(items: impl Iterator<Item = &'a String>) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut sizes: Vec<usize> = counts.into_values().collect();
    sizes.sort_unstable();
    sizes
}
