//! Portable Outcome, Evidence and Verifier records: Harness Verifiable, as we read it.
//!
//! [`Outcome`] and [`VerifierResult`] have the fields of Morphz's Agent Trajectory schema, and are closed as
//! they are there. What Harness §9 wants besides is in the record around each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Binding, Failure, Verification};

/// The version of [`Records`].
pub const RECORDS_FORMAT: u32 = 1;

/// A Verifier that the deployment knows: an MCP tool that only the runtime calls.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Verifier {
    /// The name of its tool.
    pub name: String,
    pub version: String,
    /// What it checks.
    pub property: String,
    /// The id of the target that serves it.
    pub target: String,
}

/// The arguments of a Verifier's tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    pub binding: Binding,
    /// The Outcome of the `runtime` class.
    pub outcome: Outcome,
    /// Each item that it refers to.
    pub evidence: Vec<Evidence>,
}

/// Has a Verifier check a completed Evaluation, without waiting for its answer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Verify {
    pub evaluation: String,
    pub verifier: String,
}

/// Withdraws a Verifier result, by adding one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Invalidate {
    pub evaluation: String,
    pub verifier_result_id: String,
    pub reason: String,
}

/// Reads an Evaluation's portable records.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadRecords {
    pub evaluation: String,
}

/// The result of `harness/records`. Each list is in the order of its commits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Records {
    /// 1.
    pub format: u32,
    /// Null if the Evaluation is unknown.
    pub binding: Option<Binding>,
    pub evidence: Vec<Evidence>,
    pub outcomes: Vec<OutcomeRecord>,
    pub verifier_results: Vec<VerifierRecord>,
}

/// What one `evidence.commit` stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub evidence_id: String,
    pub kind: String,
    pub value: Value,
    /// `sha256:` and the hash of `value` in the canonical form of RFC 8785.
    pub content_hash: String,
    /// The ids of the Evidence that it rests on.
    pub references: Vec<String>,
    pub producer: String,
    /// The Evaluation that committed it.
    pub source: String,
    /// The Context that it was committed in.
    pub scope: String,
    /// The hash of the package that defines its `kind`.
    pub version: String,
}

/// An Outcome, with what is known of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutcomeRecord {
    pub outcome: Outcome,
    pub verification: Verification,
    /// What remains in doubt, in words.
    #[serde(default)]
    pub limitations: Vec<String>,
    /// Why the Evaluation failed, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

/// A claim about how work turned out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub outcome_id: String,
    /// The Evaluation that it is about.
    pub scope: String,
    pub producer: String,
    pub authority_class: AuthorityClass,
    /// Of the runtime: `completed`, `failed` or `cancelled`. Of a Harness: `succeeded`, `failed` or `blocked`.
    pub status: String,
    /// Whether it is the end of the Evaluation's program.
    pub terminal: bool,
    pub evidence_refs: Vec<String>,
    /// The runtime's name for the point at which it was asserted.
    pub asserted_at_node: String,
    #[serde(default)]
    pub value: Value,
}

/// Who makes a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AuthorityClass {
    /// The runtime says how the program ended.
    Runtime,
    /// The program says so itself, with `outcome.commit`.
    Harness,
}

/// A Verifier result, with what it is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VerifierRecord {
    pub result: VerifierResult,
    /// The Outcome that was checked.
    pub outcome_id: String,
    /// The id of the target that the Verifier ran on.
    pub environment: String,
    /// With the status `invalidated`, the result that this withdraws.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalidates: Option<String>,
}

/// What one Verifier found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VerifierResult {
    pub verifier_result_id: String,
    pub verifier: String,
    pub verifier_version: String,
    pub checked_property: String,
    pub evidence_refs: Vec<String>,
    pub status: VerifierStatus,
    pub output: Value,
    pub asserted_at_node: String,
}

/// A Verifier answers with one of the first three. The runtime gives the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum VerifierStatus {
    Pass,
    Fail,
    Indeterminate,
    Error,
    Invalidated,
}
