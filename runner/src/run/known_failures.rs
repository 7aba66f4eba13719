//! The known-failures file: one glob a line, and `#` for a comment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, ensure};
use harnesscheck_corpus::{Corpus, IdGlob};
use harnesscheck_reports::{CaseResult, Outcome, printable, source_of};

use crate::save;
use crate::terminal::say;

/// The version that a file has unless a line `format: N` says otherwise.
const FORMAT: &str = "1";

#[derive(Default)]
pub(super) struct KnownFailures {
    /// The file's name, for messages.
    name: String,
    /// Each line as it is written, and its glob if it has one.
    lines: Vec<(String, Option<IdGlob>)>,
}

impl KnownFailures {
    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let (name, mut lines) = (path.display().to_string(), Vec::new());
        for (number, line) in (1..).zip(save::read(path)?.lines()) {
            let entry = line.split('#').next().unwrap_or_default().trim();
            let format = entry.strip_prefix("format:");
            ensure!(
                format.is_none_or(|version| version.trim() == FORMAT),
                "{name}:{number}: this version reads only format {FORMAT}"
            );
            let pattern = (format.is_none() && !entry.is_empty()).then(|| entry.parse());
            lines.push((
                line.to_owned(),
                pattern
                    .transpose()
                    .with_context(|| format!("{name}:{number}"))?,
            ));
        }
        Ok(Self { name, lines })
    }

    fn entries(&self) -> impl Iterator<Item = (String, &IdGlob)> {
        (1..).zip(&self.lines).filter_map(|(number, (_, pattern))| {
            Some((format!("{}:{number}", self.name), pattern.as_ref()?))
        })
    }

    /// Writes the file anew. A glob that has gone stale gives way to those of its cases that have not
    /// passed, and what did not run stays listed.
    pub(super) fn update<'a>(
        &self,
        path: &Path,
        corpus: &Corpus,
        results: impl Iterator<Item = &'a CaseResult>,
    ) -> anyhow::Result<Self> {
        let outcomes = BTreeMap::from_iter(
            results
                .filter(|result| result.required && result.outcome != Outcome::NotRun)
                .map(|result| (&*result.id, result.outcome)),
        );
        let mut unlisted = BTreeSet::from_iter(
            outcomes
                .iter()
                .filter(|(_, outcome)| **outcome != Outcome::Passed)
                .map(|(id, _)| *id),
        );
        let is_wrong = |id: &str| {
            outcomes
                .get(id)
                .is_some_and(|outcome| *outcome != Outcome::Passed)
        };
        let is_covered = |source: &str| {
            is_wrong(source)
                || (!outcomes.contains_key(source)
                    && self.entries().any(|(_, glob)| glob.matches(source)))
        };
        unlisted.retain(|id| !source_of(id).is_some_and(is_covered));
        let (mut lines, mut mended) = (
            Vec::from_iter(self.lines.is_empty().then(|| format!("format: {FORMAT}"))),
            0,
        );
        for (line, pattern) in &self.lines {
            let matching = corpus
                .cases()
                .iter()
                .filter(|case| pattern.as_ref().is_some_and(|glob| lists(glob, &case.id)));
            let (passed, left): (Vec<_>, Vec<_>) =
                matching.partition(|case| outcomes.get(&*case.id) == Some(&Outcome::Passed));
            unlisted.retain(|id| left.iter().all(|case| case.id != *id));
            mended += passed.len();
            if pattern.is_none() || (passed.is_empty() && !left.is_empty()) {
                lines.push(line.clone());
            } else {
                let comment = line
                    .find('#')
                    .map_or(String::new(), |at| format!("  {}", &line[at..]));
                lines.extend(
                    left.iter()
                        .filter(|case| !case.advisory)
                        .map(|case| format!("{}{comment}", case.id)),
                );
            }
        }
        lines.extend((!unlisted.is_empty()).then(String::new));
        lines.extend(unlisted.iter().map(|id| (*id).to_owned()));
        save::write(path, &(lines.join("\n") + "\n"))?;
        say(printable(&format!(
            "Updated {}: {} added, {mended} removed.\n",
            path.display(),
            unlisted.len()
        )));
        Self::read(path)
    }

    pub(super) fn mark(&self, result: &mut CaseResult) {
        let went_wrong = !matches!(result.outcome, Outcome::Passed | Outcome::NotRun);
        result.known_failure = went_wrong
            && self
                .lines
                .iter()
                .filter_map(|(_, pattern)| pattern.as_ref())
                .any(|glob| glob.covers(&result.id));
    }

    /// An entry that has gone stale would hide the next regression, so each one fails the run.
    pub(super) fn objections<'a>(
        &self,
        corpus: &Corpus,
        results: impl Iterator<Item = &'a CaseResult>,
    ) -> Vec<String> {
        let passed: Vec<&str> = results
            .filter(|result| result.required && result.outcome == Outcome::Passed)
            .map(|result| &*result.id)
            .collect();
        let mut objections = Vec::new();
        for (place, pattern) in self.entries() {
            if !corpus.cases().iter().any(|case| pattern.matches(&case.id)) {
                objections.push(format!("{place}: {pattern} matches no case"));
            }
            let stale = passed.iter().filter(|id| lists(pattern, id));
            objections.extend(
                stale.map(|id| format!("{place}: {id} is listed as a known failure, but passed; --update-known-failures mends the file")),
            );
        }
        objections
    }
}

/// Whether `glob` says that this case fails. Of a case whose source it lists, it says only that it may.
fn lists(glob: &IdGlob, id: &str) -> bool {
    glob.matches(id) && !source_of(id).is_some_and(|source| glob.matches(source))
}
