//! Collecting what is wrong with a package.

use harnesscheck_reference_common::{Finding, truncate};

use crate::rule::Rule;
use crate::span::Span;

/// More would make the first hard to find.
const MAX_FINDINGS: usize = 100;

/// A message may quote source of any length.
const MAX_MESSAGE_BYTES: usize = 1024;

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
        let span = span.into();
        self.push(Finding {
            file: span.and_then(|span| span.file.as_deref().map(String::from)),
            bytes: span.map(|span| span.bytes.clone()),
            line: span.map(|span| span.line),
            column: span.map(|span| span.column),
            ..rule.finding(truncate(&message.into(), MAX_MESSAGE_BYTES))
        });
        true
    }

    pub(crate) fn append(&mut self, other: Self) {
        for finding in other.list {
            self.push(finding);
        }
    }

    fn push(&mut self, finding: Finding) {
        let is_first_failure = finding.is_failure() && !std::mem::replace(&mut self.failed, true);
        if self.list.len() < MAX_FINDINGS || is_first_failure {
            self.list.push(finding);
        }
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(&Finding) -> bool) {
        self.list.retain(is_kept);
        self.failed = self.list.iter().any(Finding::is_failure);
    }

    pub(crate) fn last_is_at(&self, span: &Span) -> bool {
        self.list
            .last()
            .is_some_and(|finding| finding.is_failure() && Span::of(finding).as_ref() == Some(span))
    }

    pub(crate) fn any_failure(&self) -> bool {
        self.failed
    }
}
