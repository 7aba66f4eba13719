//! What a report says of who was tested against what.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use harnesscheck_protocol::Implementation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use crate::{CaseResult, Shard, Steward};

/// Who was tested against what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub profile: String,
    pub revision: u32,
    pub subject: Subject,
    /// Its name and version are `unknown` if the adapter did not get through `initialize`.
    pub implementation: Implementation,
    /// What was tested, if whoever ran the suite named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Artifact>,
    /// Present if the run was one part of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The optional features that the implementation claimed.
    pub features: BTreeSet<String>,
    /// The limits that the implementation declared.
    pub limits: BTreeMap<String, u64>,
    /// What the runtime did with a non-idempotent call that was interrupted. Absent if no case showed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery: Option<Delivery>,
    /// At least `adapter`, which is the name of its program, and `storage`. If the implementation called the mock
    /// world, `model_api` and `mcp_revision` say how.
    pub environment: BTreeMap<String, String>,
    pub specification: Specification,
    pub suite: Suite,
    /// RFC 3339.
    #[serde(with = "time::serde::rfc3339")]
    #[schemars(with = "String")]
    pub started_at: OffsetDateTime,
    /// What kept the run from trying every selected case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Claim {
    /// Stands for what the adapter did not say.
    pub const UNKNOWN: &str = "unknown";

    /// Stands between the values of an entry of the `environment` that has several.
    pub const BETWEEN_VALUES: &str = " | ";

    /// Release 0.1.0 called the reference an adapter if `--adapter` started it, so the name counts too.
    pub fn is_self_test(&self) -> bool {
        self.subject == Subject::Reference || self.implementation.name == REFERENCE_NAME
    }
}

/// The name by which the built-in reference introduces itself.
pub const REFERENCE_NAME: &str = "harnesscheck-reference";

/// The two lawful ways to treat a non-idempotent call whose answer never came.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    /// No such call was sent again.
    AtMostOnce,
    /// Such a call was sent again under its work id, in one case or more.
    AtLeastOnce,
}

impl Delivery {
    /// What a report can say, from what was `seen`. A runtime that went wrong after a kill has shown no way to trust.
    pub fn of(seen: impl Iterator<Item = Option<Self>>, results: &[CaseResult]) -> Option<Self> {
        let broke_after_a_kill =
            |result: &CaseResult| result.required && result.kills > 0 && result.outcome.is_wrong();
        let seen = seen.max().flatten();
        seen.filter(|_| !results.iter().any(broke_after_a_kill))
    }
}

impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AtMostOnce => "at most once: it never sent an interrupted non-idempotent call again",
            Self::AtLeastOnce => {
                "at least once: it sent an interrupted non-idempotent call again, so a tool must recognise the work id"
            }
        })
    }
}

/// A build of an implementation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    pub name: String,
    /// `sha256:` and 64 hex digits.
    pub digest: String,
}

/// Whose conformance a report is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Adapter,
    /// A self-test, which certifies nobody.
    Reference,
}

/// A specification, and the exact texts that the suite reads it from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Specification {
    pub name: String,
    pub pins: Vec<Pin>,
}

/// One document of a specification.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    pub title: String,
    pub source: String,
    /// A commit or a date.
    pub pin: String,
}

/// The suite that ran.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    pub version: String,
    pub corpus_digest: String,
    /// Whether the corpus is one that has been published: with the suite, or else by `steward`.
    pub released_corpus: bool,
    /// Who signed the corpus, if the run was given their public key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steward: Option<Steward>,
}
