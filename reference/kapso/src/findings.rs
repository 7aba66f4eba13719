//! What the checker has to say of a harness.

use harnesscheck_protocol::kapso::Module;
use harnesscheck_reference_common::Finding;

use crate::rule::Rule;

/// `FILE:LINE: MESSAGE`.
pub(crate) fn located(finding: &Finding) -> String {
    let file = finding.file.as_deref().unwrap_or_default();
    match finding.line {
        Some(line) => format!("{file}:{line}: {}", finding.message),
        None => format!("{file}: {}", finding.message),
    }
}

/// Collects the findings about one file.
pub(crate) struct Findings<'a> {
    pub(crate) file: &'a str,
    pub(crate) all: &'a mut Vec<Finding>,
}

impl Findings<'_> {
    pub(crate) fn add(
        &mut self,
        rule: Rule,
        line: impl Into<Option<usize>>,
        message: impl Into<String>,
    ) {
        self.need(rule, line, &[], message);
    }

    pub(crate) fn need(
        &mut self,
        rule: Rule,
        line: impl Into<Option<usize>>,
        modules: &[Module],
        message: impl Into<String>,
    ) {
        self.all.push(Finding {
            file: Some(self.file.to_owned()),
            line: line.into(),
            modules: modules.to_vec(),
            ..rule.finding(message)
        });
    }

    /// Warns of something that the page allows, and Kapso's own loader does not.
    pub(crate) fn unportable(&mut self, line: usize, what: &str, fix: &str) {
        let message = format!("Kapso itself refuses {what}; {fix}");
        self.add(Rule::Portability, line, message);
    }
}
