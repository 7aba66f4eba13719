//! Why an expression has no value.

use serde::{Deserialize, Serialize};

use crate::span::Span;

/// A classified failure (Yao Semantics §10).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub span: Option<Span>,
    /// Whether it is that of a `par`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_parallel: bool,
}

/// The class of a [`Failure`]. A failed `par` has that of one of its branches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    Value,
    Inference,
    Tool,
    Resource,
    Authority,
    Admission,
    Integrity,
    Verification,
    /// Nobody knows whether a non-idempotent call took effect, so no backup may be tried.
    InDoubt,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            span: None,
            is_parallel: false,
        }
    }

    /// Places it at `span`, unless it has a place.
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Whether `fallback` catches it.
    pub fn is_catchable(&self) -> bool {
        use FailureKind::*;
        matches!(self.kind, Value | Inference | Tool | Resource)
    }
}
