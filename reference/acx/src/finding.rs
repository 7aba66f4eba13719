//! What is wrong with a cartridge, and where.

use std::collections::BTreeMap;
use std::fmt;

use harnesscheck_protocol::acx::Leak;

use crate::rule::{Category, RULES, Rule};
use crate::subject;

/// More of one kind would only bury the others.
const MAX_OF_A_RULE: usize = 100;

/// How much of a message, which may quote the cartridge, is kept.
const MAX_MESSAGE_BYTES: usize = 600;

/// One broken rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub(crate) rule: Rule,
    /// A file, a table or a row, as in `objects.source_ref`.
    pub place: Option<String>,
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Finding {
    pub fn is_failure(&self) -> bool {
        self.rule.fails()
    }

    /// Whether every published cartridge departs from the text in this way.
    pub fn is_common(&self) -> bool {
        self.rule.category() == Category::Common
    }

    /// Whether it says only that the host's trust registry lacks the signer.
    pub fn is_unknown_signer(&self) -> bool {
        self.rule == Rule::Registered
    }

    /// Whether it is about a part of the ROM zone that a host acts on, and that no signature covers.
    pub fn is_unsigned_rom(&self) -> bool {
        self.rule == Rule::UnsignedExtension
    }

    /// Stable from release to release.
    pub fn code(&self) -> &'static str {
        RULES[self.rule as usize].2
    }

    pub fn clause(&self) -> &'static str {
        RULES[self.rule as usize].3[0]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self
            .place
            .as_ref()
            .filter(|place| !self.message.contains(*place))
        {
            write!(formatter, "{place}: ")?;
        }
        write!(formatter, "{} ({})", self.message, self.clause())
    }
}

/// Why an operation did not happen.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", Vec::from_iter(failures.iter().map(Finding::to_string)).join("; "))]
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
}

/// Collects findings, so that one pass reports them all.
pub(crate) struct Findings {
    waived: Option<Rule>,
    /// What a finding with no place is about.
    whole: &'static str,
    list: Vec<Finding>,
    counts: BTreeMap<Rule, usize>,
}

impl Findings {
    pub(crate) fn waiving(waived: Option<Rule>) -> Self {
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

    pub(crate) fn report_at(
        &mut self,
        rule: Rule,
        place: &str,
        line: Option<usize>,
        message: impl fmt::Display,
    ) {
        if self.has_room_for(rule) {
            let place = clipped(place);
            self.list.push(Finding {
                rule,
                line,
                message: subject::name_in(&clipped(&message.to_string()), &place, self.whole),
                place: Some(place).filter(|place| !place.is_empty()),
            });
        }
    }

    /// Counts one more finding, and says whether to list it.
    fn has_room_for(&mut self, rule: Rule) -> bool {
        if self.waived == Some(rule) {
            return false;
        }
        let count = self.counts.entry(rule).or_default();
        *count += 1;
        *count <= MAX_OF_A_RULE
    }

    pub(crate) fn append(&mut self, other: Self) {
        let mut room = BTreeMap::new();
        for (rule, more) in other.counts {
            let count = self.counts.entry(rule).or_default();
            room.insert(rule, 0..MAX_OF_A_RULE.saturating_sub(*count));
            *count += more;
        }
        let fits = |it: &Finding| room.get_mut(&it.rule).and_then(Iterator::next).is_some();
        self.list.extend(other.list.into_iter().filter(fits));
    }

    /// Adds the findings about one file of a folder.
    pub(crate) fn append_within(&mut self, file: &str, found: Vec<Finding>) {
        self.extend(found.into_iter().map(|finding| Finding {
            line: finding.line.filter(|_| finding.place.is_none()),
            place: Some(clipped(file)),
            ..finding
        }));
    }

    pub(crate) fn extend(&mut self, found: impl IntoIterator<Item = Finding>) {
        for finding in found {
            if self.has_room_for(finding.rule) {
                self.list.push(finding);
            }
        }
    }

    pub(crate) fn has(&self, rule: Rule) -> bool {
        self.counts.contains_key(&rule)
    }

    pub(crate) fn messages(&self) -> Vec<String> {
        self.list
            .iter()
            .map(|finding| finding.message.clone())
            .collect()
    }

    pub(crate) fn any(&self, category: Category) -> bool {
        self.counts.keys().any(|rule| rule.category() == category)
    }

    pub(crate) fn any_failure(&self) -> bool {
        self.counts.keys().any(|rule| rule.fails())
    }

    pub(crate) fn any_refusal(&self) -> bool {
        self.counts.keys().any(|rule| rule.refuses())
    }

    /// Failures come first.
    pub(crate) fn into_list(mut self) -> Vec<Finding> {
        let overflowing = self.counts.iter().filter(|(_, it)| **it > MAX_OF_A_RULE);
        self.list.extend(overflowing.map(|(&rule, count)| Finding {
            rule,
            place: None,
            line: None,
            message: format!(
                "{} more findings of the kind {} are not listed",
                count - MAX_OF_A_RULE,
                RULES[rule as usize].2
            ),
        }));
        self.list.sort_by_key(|it| (!it.is_failure(), it.rule));
        self.list
    }

    pub(crate) fn refusal(self, leaks: Vec<Leak>) -> Error {
        let mut failures = self.into_list();
        failures.retain(Finding::is_failure);
        Error::Refused { failures, leaks }
    }

    /// For what cannot go on, even where its rule is waived.
    pub(crate) fn refuse<T>(mut self, rule: Rule, message: impl fmt::Display) -> Result<T, Error> {
        self.report(rule, "", message);
        Err(self.refusal(Vec::new()))
    }

    pub(crate) fn or_refuse(self) -> Result<(), Error> {
        match self.any_refusal() {
            true => Err(self.refusal(Vec::new())),
            false => Ok(()),
        }
    }
}

fn clipped(text: &str) -> String {
    match text.len() > MAX_MESSAGE_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)]),
        false => text.to_owned(),
    }
}
