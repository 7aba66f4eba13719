//! Collecting the ways in which one scenario went wrong.

use harnesscheck_reports::{Mismatch, show};
use serde::Serialize;

#[derive(Default)]
pub(super) struct Mismatches(pub(super) Vec<Mismatch>);

impl Mismatches {
    pub(super) fn add(&mut self, expected: impl Into<String>, saw: impl Into<String>) {
        self.0.push(Mismatch::new(expected, saw));
    }

    pub(super) fn require(&mut self, holds: bool, expected: &str, saw: &str) {
        if !holds {
            self.add(expected, saw);
        }
    }

    pub(super) fn require_equal<T: PartialEq + Serialize>(
        &mut self,
        name: &str,
        expected: T,
        saw: T,
    ) {
        if expected != saw {
            self.add(format!("{name} is {}", show(&expected)), show(&saw));
        }
    }

    /// Requires that there are no `offenders`, and shows them if there are.
    pub(super) fn require_none(
        &mut self,
        expected: &str,
        offenders: impl Iterator<Item: Serialize>,
    ) {
        let offenders = Vec::from_iter(offenders);
        self.require(offenders.is_empty(), expected, &show(&offenders));
    }
}
