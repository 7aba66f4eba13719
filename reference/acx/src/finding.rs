//! What is wrong with a cartridge, and where.

use std::collections::BTreeMap;
use std::fmt;

use harnesscheck_protocol::acx::{Leak, Trust};
use harnesscheck_reference_common::{Finding, truncate};

use crate::rule::{Category, Rule};
use crate::subject;
use crate::waiver::Waiver;

/// More of one kind would only bury the others.
const MAX_OF_A_RULE: usize = 100;

/// How much of a message, which may quote the cartridge, is kept.
const MAX_MESSAGE_BYTES: usize = 600;

/// Whether it says only that the host's trust registry lacks the signer.
pub fn is_unknown_signer(finding: &Finding) -> bool {
    finding.code == Rule::Registered.code()
}

/// Whether it is about a part of the ROM zone that a host acts on, and that no signature covers.
pub fn is_unsigned_rom(finding: &Finding) -> bool {
    finding.code == Rule::UnsignedExtension.code()
}

/// On one line, with its place and its clause.
pub(crate) fn describe(finding: &Finding) -> String {
    let (message, clause) = (&finding.message, finding.clause);
    match &finding.file {
        Some(place) if !message.contains(place) => format!("{place}: {message} ({clause})"),
        _ => format!("{message} ({clause})"),
    }
}

fn finding_of(rule: Rule, message: String) -> Finding {
    Finding {
        is_common: rule.category() == Category::Common,
        ..rule.finding(message)
    }
}

/// Why an operation did not happen.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", Vec::from_iter(failures.iter().map(describe)).join("; "))]
    Refused {
        failures: Vec<Finding>,
        /// The report of §7.5, if it was the scrub gate that refused.
        leaks: Vec<Leak>,
    },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error("the model or a tool server failed: {0}")]
    Remote(#[from] harnesscheck_clients::Error),
    #[error(transparent)]
    Input(#[from] serde_json::Error),
    #[error("now is not an RFC 3339 time")]
    Now,
}

impl Error {
    /// Only the failures among `found` are kept.
    pub(crate) fn refusal(found: Vec<Finding>, leaks: Vec<Leak>) -> Self {
        let failures = found.into_iter().filter(Finding::is_failure).collect();
        Self::Refused { failures, leaks }
    }
}

/// Collects findings, so that one pass reports them all.
pub(crate) struct Findings {
    waived: Option<Waiver>,
    /// What a finding with no place is about.
    whole: &'static str,
    list: Vec<Finding>,
    counts: BTreeMap<Rule, usize>,
}

impl Findings {
    pub(crate) fn waiving(waived: Option<Waiver>) -> Self {
        Self {
            waived,
            whole: "the input",
            list: Vec::new(),
            counts: BTreeMap::new(),
        }
    }

    pub(crate) fn about(self, whole: &'static str) -> Self {
        Self { whole, ..self }
    }

    /// An empty collection under the same rules, to [`append`](Self::append) later.
    pub(crate) fn fork(&self) -> Self {
        Self::waiving(self.waived).about(self.whole)
    }

    pub(crate) fn report(&mut self, rule: Rule, place: &str, message: impl fmt::Display) {
        self.report_at(rule, place, None, message);
    }

    /// Reports one field of the document at `place`, named as for [`Waiver::Fields`].
    pub(crate) fn report_field(
        &mut self,
        rule: Rule,
        place: &str,
        field: impl fmt::Display,
        message: impl fmt::Display,
    ) {
        if !(self.waived).is_some_and(|waiver| waiver.covers_field(rule, field)) {
            self.report(rule, place, message);
        }
    }

    /// Reports that `place` cannot be read, if that is so.
    pub(crate) fn readable<T>(
        &mut self,
        rule: Rule,
        place: &str,
        read: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        self.or_report(rule, place, "it cannot be read", read)
    }

    /// Reports `problem` with its cause, if `result` is an error.
    pub(crate) fn or_report<T>(
        &mut self,
        rule: Rule,
        place: &str,
        problem: &str,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        let report = |cause| self.report(rule, place, format!("{problem}: {cause}"));
        result.map_err(report).ok()
    }

    pub(crate) fn report_at(
        &mut self,
        rule: Rule,
        place: &str,
        line: Option<usize>,
        message: impl fmt::Display,
    ) {
        if self.has_room_for(rule, place) {
            let place = clipped(place);
            let message = subject::name_in(&clipped(&message.to_string()), &place, self.whole);
            self.list.push(Finding {
                file: Some(place).filter(|place| !place.is_empty()),
                line,
                ..finding_of(rule, message)
            });
        }
    }

    /// Counts one more finding, and says whether to list it.
    fn has_room_for(&mut self, rule: Rule, place: &str) -> bool {
        if self.waived.is_some_and(|waiver| waiver.covers(rule, place)) {
            return false;
        }
        let count = self.counts.entry(rule).or_default();
        *count += 1;
        *count <= MAX_OF_A_RULE
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.extend(other.list);
        for (rule, count) in other.counts {
            *self.counts.entry(rule).or_default() += count.saturating_sub(MAX_OF_A_RULE);
        }
    }

    /// Adds the findings about one file of a folder.
    pub(crate) fn append_within(&mut self, file: &str, found: Vec<Finding>) {
        self.extend(found.into_iter().map(|finding| Finding {
            line: finding.line.filter(|_| finding.file.is_none()),
            file: Some(clipped(file)),
            ..finding
        }));
    }

    pub(crate) fn extend(&mut self, found: impl IntoIterator<Item = Finding>) {
        for finding in found {
            let place = finding.file.as_deref().unwrap_or_default();
            if Rule::of(&finding).is_some_and(|rule| self.has_room_for(rule, place)) {
                self.list.push(finding);
            }
        }
    }

    pub(crate) fn has(&self, rule: Rule) -> bool {
        self.counts.contains_key(&rule)
    }

    pub(crate) fn messages(&self) -> Vec<String> {
        Vec::from_iter(self.list.iter().map(|finding| finding.message.clone()))
    }

    pub(crate) fn any(&self, category: Category) -> bool {
        self.counts.keys().any(|rule| rule.category() == category)
    }

    /// The verdict of §4.5, in which `tampered` comes before whatever a signature earns.
    pub(crate) fn verdict(&self, earned: Option<Trust>) -> Option<Trust> {
        self.any(Category::Tampered)
            .then_some(Trust::Tampered)
            .or(earned)
    }

    pub(crate) fn any_failure(&self) -> bool {
        self.counts.keys().any(|rule| rule.fails())
    }

    pub(crate) fn any_refusal(&self) -> bool {
        self.counts.keys().any(|rule| rule.refuses())
    }

    /// Failures come first.
    pub(crate) fn into_list(mut self) -> Vec<Finding> {
        for (&rule, count) in &self.counts {
            if let more @ 1.. = count.saturating_sub(MAX_OF_A_RULE) {
                let code = rule.code();
                let message = format!("{more} more findings of the kind {code} are not listed");
                self.list.push(finding_of(rule, message));
            }
        }
        self.list
            .sort_by_cached_key(|finding| (!finding.is_failure(), Rule::of(finding)));
        self.list
    }

    pub(crate) fn refusal(self) -> Error {
        Error::refusal(self.into_list(), Vec::new())
    }

    /// For what cannot go on, even where its rule is waived.
    pub(crate) fn refuse<T>(mut self, rule: Rule, message: impl fmt::Display) -> Result<T, Error> {
        self.report(rule, "", message);
        Err(self.refusal())
    }

    pub(crate) fn or_refuse(self) -> Result<(), Error> {
        match self.any_refusal() {
            true => Err(self.refusal()),
            false => Ok(()),
        }
    }
}

fn clipped(text: &str) -> String {
    truncate(text, MAX_MESSAGE_BYTES)
}
