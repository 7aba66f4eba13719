//! The known-failures file: one glob a line, and `#` for a comment.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use harnesscheck_reports::{CaseResult, Outcome};
use harnesscheck_suite::{Corpus, Pattern};

/// The version that a file has unless a line `format: N` says otherwise.
const FORMAT: &str = "1";

const MAX_BYTES: u64 = 4 << 20;

/// Each glob, after its file and line.
#[derive(Default)]
pub(super) struct KnownFailures(Vec<(String, Pattern)>);

impl KnownFailures {
    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let mut text = String::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text));
        let bytes = read.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            bytes as u64 <= MAX_BYTES,
            "{} is larger than {} MiB",
            path.display(),
            MAX_BYTES >> 20
        );

        let mut entries = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let (place, entry) = (
                format!("{}:{number}", path.display()),
                line.split('#').next().unwrap_or_default().trim(),
            );
            if let Some(format) = entry.strip_prefix("format:") {
                ensure!(
                    format.trim() == FORMAT,
                    "{place}: this version reads only format {FORMAT}"
                );
            } else if !entry.is_empty() {
                entries.push((place.clone(), entry.parse().context(place)?));
            }
        }
        Ok(Self(entries))
    }

    pub(super) fn mark(&self, result: &mut CaseResult) {
        let went_wrong = !matches!(result.outcome, Outcome::Passed | Outcome::NotRun);
        result.known_failure = went_wrong
            && self
                .0
                .iter()
                .any(|(_, pattern)| pattern.matches(&result.id));
    }

    /// An entry that has gone stale would hide the next regression, so each one fails the run.
    pub(super) fn objections<'a>(
        &self,
        corpus: &Corpus,
        results: impl Iterator<Item = &'a CaseResult>,
    ) -> Vec<String> {
        let passed: Vec<&str> = results
            .filter(|it| it.required && it.outcome == Outcome::Passed)
            .map(|it| &*it.id)
            .collect();
        let mut objections = Vec::new();
        for (place, pattern) in &self.0 {
            if !corpus.cases().iter().any(|case| pattern.matches(&case.id)) {
                objections.push(format!("{place}: {pattern} matches no case"));
            }
            let stale = passed.iter().filter(|id| pattern.matches(id));
            objections.extend(
                stale.map(|id| format!("{place}: {id} is listed as a known failure, but passed")),
            );
        }
        objections
    }
}
