//! What the checker has to say of a harness.

use std::fmt;

use harnesscheck_protocol::kapso::{Module, Severity};

use crate::rule::Rule;

/// A failure, a warning or a need.
#[derive(Debug, Clone)]
pub struct Finding {
    pub(crate) rule: Rule,
    /// Relative to the harness.
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    /// Of a need: the modules that need it.
    pub modules: Vec<Module>,
}

impl Finding {
    pub fn severity(&self) -> Severity {
        self.rule.severity()
    }

    pub fn code(&self) -> &'static str {
        self.rule.code()
    }

    pub fn clause(&self) -> &'static str {
        self.rule.clauses()[0]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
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
            rule,
            file: self.file.to_owned(),
            line: line.into(),
            message: message.into(),
            modules: modules.to_vec(),
        });
    }

    /// Warns of something that the page allows, and Kapso's own loader does not.
    pub(crate) fn unportable(&mut self, line: usize, what: &str, fix: &str) {
        let message = format!("Kapso itself refuses {what}; {fix}");
        self.add(Rule::Portability, line, message);
    }
}
