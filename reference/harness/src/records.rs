//! An Evaluation's Evidence, Outcomes and Verifier results (Harness §9). They are only ever added to.

use std::collections::BTreeMap;

use harnesscheck_protocol::harness::{
    self as wire, AuthorityClass, Binding, Evidence, Outcome, OutcomeRecord, RECORDS_FORMAT, State,
    Verification, VerifierRecord, VerifierStatus,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Records {
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) results: Vec<VerifierRecord>,
}

impl Records {
    /// The runtime's own Outcome, once the program has ended.
    pub(crate) fn ending(&self) -> Option<&Outcome> {
        self.outcomes
            .iter()
            .find(|outcome| outcome.authority_class == AuthorityClass::Runtime)
    }

    pub(crate) fn is_withdrawn(&self, id: &str) -> bool {
        self.results
            .iter()
            .any(|record| record.invalidates.as_deref() == Some(id))
    }

    /// The Verifiers whose last result is not a pass that still stands.
    pub(crate) fn unmet_verifiers(&self) -> Vec<String> {
        let answers = self
            .results
            .iter()
            .filter(|record| record.invalidates.is_none());
        let last =
            BTreeMap::from_iter(answers.map(|record| (&record.result.verifier, &record.result)));
        let unmet_verifiers = last.into_iter().filter_map(|(verifier, result)| {
            let what = match result.status {
                _ if self.is_withdrawn(&result.verifier_result_id) => {
                    "has had its result withdrawn"
                }
                VerifierStatus::Pass => return None,
                VerifierStatus::Fail => "failed it",
                VerifierStatus::Indeterminate => "could not decide",
                VerifierStatus::Error | VerifierStatus::Invalidated => "gave no verdict",
            };
            Some(format!("{verifier} {what}"))
        });
        unmet_verifiers.collect()
    }

    /// Of the runtime's Outcome.
    pub(crate) fn verification(&self) -> Verification {
        match self.results.is_empty() || !self.unmet_verifiers().is_empty() {
            true => Verification::Unverified,
            false => Verification::Verified,
        }
    }

    pub(crate) fn portable(self, binding: Option<Binding>, state: &State) -> wire::Records {
        let describe = |outcome: &Outcome| {
            let mut record = OutcomeRecord {
                outcome: outcome.clone(),
                verification: Verification::Unverified,
                limitations: vec!["no Verifier has checked it".into()],
                failure: None,
            };
            match state {
                _ if outcome.authority_class != AuthorityClass::Runtime => return record,
                State::Completed { verification, .. } => record.verification = *verification,
                State::Failed { failure } => record.failure = Some(failure.clone()),
                _ => {}
            }
            if !self.results.is_empty() {
                record.limitations = self.unmet_verifiers();
            }
            record
        };
        wire::Records {
            format: RECORDS_FORMAT,
            binding,
            outcomes: self.outcomes.iter().map(describe).collect(),
            evidence: self.evidence,
            verifier_results: self.results,
        }
    }
}
