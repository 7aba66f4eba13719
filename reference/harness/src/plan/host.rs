//! Host effects (Runtime Profile §5 to §8).
//!
//! Each is committed together with the machine that has its answer. So a crash finds both or neither,
//! and none is ever replayed (Yao Semantics §9).

use harnesscheck_hns::{Failure, FailureKind, HostEffect, Reference};
use harnesscheck_protocol::harness::{self as wire, AuthorityClass, Evidence, Verification};
use serde_json::{Value, json};

use super::{Outcome, Plan, mind, spend};
use crate::evaluation::Context;
use crate::ids::digest;

/// The host effects that one Evaluation may have, and the bytes that they may store.
const MAX_EFFECTS: usize = 1024;
const MAX_BYTES: usize = 16 << 20;

impl Plan<'_> {
    pub(super) fn host_effect(&mut self, effect: HostEffect, context: &Context) -> Outcome {
        let spent = &mut self.evaluation.spent.host_effects;
        spend(spent, 1, MAX_EFFECTS, "host effects")?;
        let id = self.evaluation.next_work_id();
        match effect {
            HostEffect::CommitEvidence { kind, value, refs } => {
                self.spend_bytes(&json!([kind, value]))?;
                let binding = &self.evaluation.binding;
                let evidence = Evidence {
                    evidence_id: id.clone(),
                    kind,
                    content_hash: digest(&value),
                    value,
                    references: self.committed_evidence(refs)?,
                    producer: binding.id.clone(),
                    source: binding.evaluation.clone(),
                    scope: self.evaluation.environment.agent.clone(),
                    version: binding.hash.clone(),
                };
                self.evaluation.records.evidence.push(evidence);
                let kind = "Evidence".into();
                Ok(Reference { kind, id }.into())
            }
            HostEffect::CommitOutcome {
                status,
                value,
                evidence,
            } => {
                self.spend_bytes(&value)?;
                let outcome = wire::Outcome {
                    outcome_id: id.clone(),
                    scope: self.evaluation.id().to_owned(),
                    producer: self.evaluation.binding.id.clone(),
                    authority_class: AuthorityClass::Harness,
                    status,
                    terminal: false,
                    evidence_refs: self.committed_evidence(evidence)?,
                    asserted_at_node: id.clone(),
                    value,
                };
                self.evaluation.records.outcomes.push(outcome);
                let kind = "Outcome".into();
                Ok(Reference { kind, id }.into())
            }
            HostEffect::View { object, fields } => {
                let view = self.view(&object, context);
                let mut view = view.ok_or_else(|| unknown(&object))?;
                view["id"] = object.id.into();
                let field = |name: String| (name.clone(), view[&name].take());
                Ok(fields.into_iter().map(field).collect())
            }
            HostEffect::Report {
                objective,
                progress,
                evidence,
            } => {
                let fact =
                    json!({"progress": progress, "evidence": self.committed_evidence(evidence)?});
                self.propose(id, &objective, "progress", fact)
            }
            HostEffect::ProposeWait {
                objective,
                condition,
                reason,
            } => {
                let wait = json!({"condition": condition, "reason": reason});
                self.propose(id, &objective, "wait", wait)
            }
            HostEffect::ProposeCompletion { objective, outcome } => {
                self.view(&outcome, context)
                    .ok_or_else(|| unknown(&outcome))?;
                self.propose(id, &objective, "completion", json!({"outcome": outcome.id}))
            }
            HostEffect::ProposeContext {
                context,
                transaction,
            } => {
                if context.id != self.evaluation.environment.agent {
                    return Err(unknown(&context));
                }
                self.spend_bytes(&json!(transaction))?;
                let source = json!({"transaction": id, "binding": self.evaluation.binding});
                let changed = mind::transact(self.mind, &transaction, &source);
                self.mind
                    .change(changed.map_err(|why| Failure::new(FailureKind::Value, why))?);
                let version = self.mind.revision;
                Ok(
                    json!({"proposal_id": id, "transaction_id": id, "version": version, "status": "committed"}),
                )
            }
        }
    }

    fn spend_bytes(&mut self, value: &Value) -> Result<(), Failure> {
        let spent = &mut self.evaluation.spent.stored_bytes;
        spend(spent, value.to_string().len(), MAX_BYTES, "stored bytes")
    }

    fn evidence(&self, id: &str) -> Option<&Evidence> {
        let mut committed = self.evaluation.records.evidence.iter();
        committed.find(|evidence| evidence.evidence_id == id)
    }

    /// §6: the types allow nothing else, and yet each reference is proven again before a commit.
    fn committed_evidence(&self, references: Vec<Reference>) -> Result<Vec<String>, Failure> {
        let prove = |reference: Reference| match self.evidence(&reference.id) {
            Some(_) => Ok(reference.id),
            None => Err(unknown(&reference)),
        };
        references.into_iter().map(prove).collect()
    }

    /// §7: a program proposes. Nothing that it says ends an Objective.
    fn propose(
        &mut self,
        id: String,
        objective: &Reference,
        key: &str,
        proposal: Value,
    ) -> Outcome {
        self.spend_bytes(&proposal)?;
        let is_own = self.evaluation.environment.objective.as_ref() == Some(&objective.id);
        let own = self.objective.as_mut().filter(|_| is_own);
        let objective = own.ok_or_else(|| unknown(objective))?;
        let (before, mut content) = (objective.revision, objective.content.clone());
        content[key] = proposal;
        objective.change(content);
        Ok(
            json!({"proposal_id": id, "before_revision": before, "after_revision": objective.revision}),
        )
    }

    fn view(&self, Reference { kind, id }: &Reference, context: &Context) -> Option<Value> {
        let (records, binding) = (&self.evaluation.records, &self.evaluation.binding);
        // A Verifier runs only once the program has ended.
        let unverified = Verification::Unverified;
        Some(match &**kind {
            "Evidence" => {
                let evidence = self.evidence(id)?;
                json!({
                    "kind": evidence.kind, "content_hash": evidence.content_hash, "producer": evidence.producer,
                    "source": evidence.source, "verification_status": unverified, "references": evidence.references,
                })
            }
            "Outcome" => {
                let mut outcomes = records.outcomes.iter();
                let outcome = outcomes.find(|outcome| outcome.outcome_id == *id)?;
                json!({
                    "status": outcome.status, "value": outcome.value, "evidence": outcome.evidence_refs,
                    "verifier_status": unverified, "producer": outcome.producer,
                })
            }
            "Objective" => {
                let objective = self.objective.as_ref()?;
                let mut view = objective.content.clone();
                let is_active = view["wait"].is_null();
                view["status"] = if is_active { "active" } else { "waiting" }.into();
                view["revision"] = objective.revision.into();
                view
            }
            "Evaluation" => {
                json!({"owner": self.package.program.owner, "budget": self.evaluation.spent})
            }
            "Context" => json!({"agent": id, "version": self.mind.revision}),
            "HarnessBinding" => {
                json!({"package": binding.id, "version": binding.version, "hash": binding.hash})
            }
            "CapabilitySet" => {
                json!({"capabilities": Vec::from_iter(self.scope(context).iter().map(|tool| format!("tool:{tool}")))})
            }
            "Principal" => json!({"tools": self.authority.principal.tools}),
            _ => return None,
        })
    }
}

fn unknown(reference: &Reference) -> Failure {
    match &*reference.kind {
        "" => Failure::new(FailureKind::Value, "the reference is `none`"),
        kind => Failure::new(
            FailureKind::Integrity,
            format!("this Evaluation has no such {kind}"),
        ),
    }
}
