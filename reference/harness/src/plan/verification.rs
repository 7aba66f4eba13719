//! Having Verifiers check an Outcome (Harness §9). Each is a tool call that the runtime makes itself.

use harnesscheck_hns::{Failure, FailureKind};
use harnesscheck_protocol::harness::{
    State, Submission, Verifier, VerifierRecord, VerifierResult, VerifierStatus,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Plan};
use crate::evaluation::{Check, Job, JobStage};

/// What a Verifier answers.
#[derive(Deserialize)]
struct Verdict {
    status: VerifierStatus,
    #[serde(default)]
    output: Value,
}

fn failure(message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::Verification, message)
}

impl Plan<'_> {
    /// Harness §13: a Verifier that is missing is a failure, and never a pass.
    pub(crate) fn verifier(&self, name: &str) -> Result<&Verifier, Failure> {
        let verifier = self.deployment.verifiers.get(name);
        verifier.ok_or_else(|| failure(format!("{name} is no Verifier of this deployment")))
    }

    /// The program has returned. Harness §5.4: that alone does not verify it.
    pub(super) fn conclude_with(&mut self, value: Value) {
        self.evaluation.record_ending("completed", value);
        let required = self.evaluation.required_verifiers.clone();
        if let Err(failure) = required.iter().try_for_each(|name| self.submit(name)) {
            self.evaluation.fail(&failure);
        }
    }

    /// A verification that is asked for afterwards.
    pub(crate) fn verify(&mut self, name: &str) -> Result<(), Failure> {
        match self.evaluation.end {
            Some(State::Completed { .. }) => self.submit(name),
            _ => Err(failure("only a completed Evaluation can be verified")),
        }
    }

    fn submit(&mut self, name: &str) -> Result<(), Failure> {
        let verifier = self.verifier(name)?.clone();
        let records = &self.evaluation.records;
        let submission = records.ending().map(|outcome| Submission {
            binding: self.evaluation.binding.clone(),
            outcome: outcome.clone(),
            evidence: records.evidence.clone(),
        });
        let Value::Object(arguments) = json!(submission) else {
            return Err(failure("there is no Outcome to verify"));
        };
        let job = Job {
            stage: JobStage::Ready,
            ..self.new_job(verifier.name.clone(), arguments)
        };
        self.evaluation.checks.push(Check { verifier, job });
        Ok(())
    }

    /// Sends the checks that are due and records those that are answered. After the last that was
    /// required, the Evaluation ends.
    pub(super) fn advance_checks(&mut self) {
        for mut check in std::mem::take(&mut self.evaluation.checks) {
            let deployed = self.deployment.verifiers.get(&check.verifier.name);
            let is_known =
                deployed.is_some_and(|verifier| verifier.version == check.verifier.version);
            match check.job.stage.clone() {
                JobStage::Done(answer) => self.record_result(check, answer),
                JobStage::Ready if !is_known => {
                    self.record_result(check, Err(failure("this version of it is gone")))
                }
                _ => {
                    if self.deployment.reaches(&check.verifier.target) {
                        check.job.stage = JobStage::Sent;
                    }
                    self.evaluation.checks.push(check);
                }
            }
        }
        let records = &self.evaluation.records;
        if let Some(ending) = records.ending()
            && self.evaluation.checks.is_empty()
        {
            match &records.unmet_verifiers()[..] {
                [] => self.evaluation.finish(State::Completed {
                    value: ending.value.clone(),
                    verification: records.verification(),
                }),
                unmet => self.evaluation.fail(&failure(unmet.join("; "))),
            }
        }
    }

    fn record_result(&mut self, Check { verifier, job }: Check, answer: Outcome) {
        use VerifierStatus::*;
        let (status, output) = match answer {
            Ok(answer) => match Verdict::deserialize(&answer) {
                // serde would take a list for a struct.
                Ok(Verdict {
                    status: status @ (Pass | Fail | Indeterminate),
                    output,
                }) if answer.is_object() => (status, output),
                _ => (
                    Error,
                    json!({"error": "its answer has no verdict", "answer": answer}),
                ),
            },
            Err(failure) => (Error, json!({"error": failure.message})),
        };
        let records = &mut self.evaluation.records;
        let record = records.ending().map(|outcome| VerifierRecord {
            result: VerifierResult {
                verifier_result_id: job.work_id.clone(),
                verifier: verifier.name,
                verifier_version: verifier.version,
                checked_property: verifier.property,
                evidence_refs: outcome.evidence_refs.clone(),
                status,
                output,
                asserted_at_node: job.work_id,
            },
            outcome_id: outcome.outcome_id.clone(),
            environment: verifier.target,
            invalidates: None,
        });
        records.results.extend(record);
    }

    /// Adds a result that withdraws an earlier one, which stays as it is.
    pub(crate) fn invalidate(&mut self, id: &str, reason: &str) -> Result<(), Failure> {
        let records = &self.evaluation.records;
        let earlier = records
            .results
            .iter()
            .find(|record| record.result.verifier_result_id == id && record.invalidates.is_none());
        let mut record = earlier
            .cloned()
            .ok_or_else(|| failure(format!("this Evaluation has no result {id}")))?;
        if !records.is_withdrawn(id) {
            record.invalidates = Some(id.to_owned());
            record.result.status = VerifierStatus::Invalidated;
            record.result.output = json!({"reason": reason});
            record.result.verifier_result_id = self.evaluation.next_work_id();
            record.result.asserted_at_node = record.result.verifier_result_id.clone();
            self.evaluation.records.results.push(record);
        }
        Ok(())
    }
}
