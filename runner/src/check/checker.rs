//! What `harnesscheck check` asks of a family's reference, and what it gets back.

use std::path::Path;

use anyhow::Context;
use harnesscheck_reference_common::{Finding, Severity};
use serde::Serialize;

use super::options::Options;

pub(crate) struct Checker {
    /// What it can check, for a message.
    pub(crate) artifacts: &'static str,
    /// Whether a path is surely of one of its kinds, though nobody has named it.
    pub(crate) recognises: fn(&Path) -> bool,
    /// Checks the artifact at a path, if that is of one of its kinds.
    pub(crate) check: fn(&Path, &Options) -> anyhow::Result<Option<Checked>>,
}

/// What a reference found out about one artifact.
#[derive(Serialize)]
pub(crate) struct Checked {
    pub(crate) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trust: Option<String>,
    pub(crate) findings: Vec<Finding>,
    /// What it is, in a few words for the last line.
    #[serde(skip)]
    pub(crate) description: Option<String>,
    /// What a Kapso harness defines, for the summary line that its page prescribes.
    #[serde(skip)]
    pub(crate) counts: Option<String>,
}

impl Checked {
    pub(crate) fn new(kind: &'static str, findings: Vec<Finding>) -> Self {
        Self {
            kind,
            identity: None,
            trust: None,
            findings,
            description: None,
            counts: None,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.count(Severity::Fail) == 0
    }

    pub(super) fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

pub(crate) fn ensure_exists(path: &Path) -> anyhow::Result<()> {
    path.symlink_metadata()
        .map(drop)
        .with_context(|| format!("cannot read {}", path.display()))
}
