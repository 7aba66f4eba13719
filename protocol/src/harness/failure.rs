//! Classified failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a runtime refused something, or why an Evaluation failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub class: Class,
    pub message: String,
    /// The runtime's stable diagnostic code, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// Whether it is the failure of a `par` (Yao Semantics §10). Its class is then that of a failed branch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub parallel: bool,
}

/// The nine classes of Harness §10, and two that Yao's semantics add.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    InvalidPackage,
    DeniedCapability,
    InvalidEntry,
    Inference,
    Tool,
    Verification,
    Resource,
    Stale,
    Internal,
    Value,
    Cancelled,
}

/// Where the primary span of a failure starts, in the source as it was installed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// For a folder package, the file's path inside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    pub line: u64,
    /// From 1.
    pub column: u64,
}
