//! What is wrong with a package, and where.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::rule::{Category, Rule};

/// More would only bury the first.
const MAX_FINDINGS: usize = 100;

/// A message may quote source of any length.
const MAX_MESSAGE_BYTES: usize = 1024;

/// A place in a package's source (Yao Core §3).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// For a folder package, the file's path inside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    /// Counted after any byte-order mark.
    pub bytes: Range<usize>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl Span {
    pub(crate) fn start_of(file: Option<Arc<str>>) -> Self {
        Self {
            file,
            bytes: 0..0,
            line: 1,
            column: 1,
        }
    }
}

/// One broken rule.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub category: Category,
    /// Stable from release to release.
    pub code: &'static str,
    pub clause: &'static str,
    pub message: String,
    pub span: Option<Span>,
}

impl Finding {
    pub fn is_failure(&self) -> bool {
        self.category != Category::Warning
    }
}

/// Collects findings, so that one pass reports them all.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) waived: Option<Rule>,
    pub(crate) list: Vec<Finding>,
    failed: bool,
}

impl Findings {
    pub(crate) fn waiving(waived: Option<Rule>) -> Self {
        Self {
            waived,
            ..Self::default()
        }
    }

    /// Notes that `rule` is broken, and says whether it is in force.
    pub(crate) fn report<'a>(
        &mut self,
        rule: Rule,
        span: impl Into<Option<&'a Span>>,
        message: impl Into<String>,
    ) -> bool {
        if self.waived == Some(rule) {
            return false;
        }
        let mut message = message.into();
        if message.len() > MAX_MESSAGE_BYTES {
            message = format!(
                "{}…",
                &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]
            );
        }
        self.push(Finding {
            category: rule.category(),
            code: rule.code(),
            clause: rule.clauses()[0],
            message,
            span: span.into().cloned(),
        });
        true
    }

    pub(crate) fn append(&mut self, other: Self) {
        other
            .list
            .into_iter()
            .for_each(|finding| self.push(finding));
    }

    fn push(&mut self, finding: Finding) {
        let is_first_failure = finding.is_failure() && !std::mem::replace(&mut self.failed, true);
        if self.list.len() < MAX_FINDINGS || is_first_failure {
            self.list.push(finding);
        }
    }

    pub(crate) fn last_is_at(&self, span: &Span) -> bool {
        self.list
            .last()
            .is_some_and(|finding| finding.is_failure() && finding.span.as_ref() == Some(span))
    }

    pub(crate) fn any_failure(&self) -> bool {
        self.failed
    }
}
