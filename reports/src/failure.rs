//! A case that went wrong, as text that stands alone.

use crate::{CaseResult, Clause, Input, Labelled, Outcome, Report, Ruling, first_lines, printable};

/// How much of a failure is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Whole,
    /// No part has more lines than this.
    AtMost(usize),
}

impl Length {
    fn lines(self) -> usize {
        match self {
            Self::Whole => usize::MAX,
            Self::AtMost(lines) => lines,
        }
    }
}

impl CaseResult {
    /// The outcome, the id and where the case is written.
    pub fn heading(&self) -> String {
        let outcome = match self.outcome {
            Outcome::Passed => "PASS",
            Outcome::Failed => "FAIL",
            Outcome::Errored => "ERROR",
            Outcome::Skipped => "SKIP",
            Outcome::NotRun => "NOT RUN",
        };
        let standing = match (self.required, self.known_failure) {
            (false, _) => " (not required)",
            (true, true) => " (known failure)",
            (true, false) => "",
        };
        let Self { id, file, line, .. } = self;
        printable(&format!("{outcome}{standing} {id}   {file}:{line}"))
    }

    /// The rules and the rulings that the case rests on, what it was given, and what went wrong.
    pub fn details<'a>(
        &self,
        clauses: impl IntoIterator<Item = &'a Clause>,
        rulings: impl IntoIterator<Item = &'a Ruling>,
        length: Length,
    ) -> Labelled {
        let (mut details, most) = (Labelled::default(), length.lines());
        for clause in clauses {
            if self.clauses.contains(&clause.id) {
                let Clause {
                    id, level, rule, ..
                } = clause;
                details.line("rule", &format!("{id} ({level}): {rule}"));
            }
        }
        for Ruling { id, decision, .. } in rulings {
            if self.rulings.contains(id) {
                details.line("ruling", &format!("{id}: {decision}"));
            }
        }
        details.line("why", &self.why);
        if let Some(run) = &self.run {
            details.line("run", run);
        }
        if let Some(input) = &self.input {
            input.add_to(&mut details, most);
        }
        self.add_what_was_seen(&mut details, most);
        details
    }

    fn add_what_was_seen(&self, details: &mut Labelled, most: usize) {
        let shown = self.mismatches.len().min(most.div_ceil(3));
        let (shown, rest) = self.mismatches.split_at(shown);
        for mismatch in shown {
            details.line("expected", &first_lines(&mismatch.expected, most));
            details.line("saw", &first_lines(&mismatch.saw, most));
        }
        if !rest.is_empty() {
            details.line("", &format!("… and {} more", rest.len()));
        }
        let texts = [
            ("reason", self.unsaid_reason()),
            ("cause", self.message.as_ref()),
            ("stdout", self.stray_line.as_ref()),
        ];
        for (label, text) in texts {
            if let Some(text) = text {
                details.line(label, &first_lines(text, most));
            }
        }
        if let Some(stderr) = &self.stderr {
            details.line("stderr", &ends(stderr, most));
        }
    }

    /// Its `reason`, unless a mismatch quotes that already.
    pub(crate) fn unsaid_reason(&self) -> Option<&String> {
        let is_quoted = |reason: &str| self.mismatches.iter().any(|seen| seen.saw.contains(reason));
        self.reason.as_ref().filter(|reason| !is_quoted(reason))
    }
}

/// At most `most` lines of `text`: a few from its start, and the rest from its end. A program ends with its body, and a
/// traceback has its message at one end or the other.
fn ends(text: &str, most: usize) -> String {
    let lines = Vec::from_iter(text.lines());
    if lines.len() <= most {
        return text.to_owned();
    }
    let (start, rest) = lines.split_at(most.div_ceil(4));
    let (between, end) = rest.split_at(rest.len() - most.saturating_sub(start.len() + 1));
    let gap = format!("… {} more lines", between.len());
    [start, &[&gap], end].concat().join("\n")
}

impl Input {
    fn add_to(&self, details: &mut Labelled, most: usize) {
        let is_long = self.text.lines().count() > most;
        let brief = self.brief.as_ref().filter(|_| is_long);
        details.line("input", &ends(brief.unwrap_or(&self.text), most));
        if let Some(change) = &self.change {
            let change = first_lines(change, most);
            details.line(
                "change",
                &format!("from the control, which you accepted:\n{change}"),
            );
        }
    }
}

impl Report {
    /// The details of one of its results, and how to run that case again.
    pub(crate) fn details(&self, result: &CaseResult, length: Length) -> Labelled {
        let mut details = result.details(&self.clauses, &self.rulings, length);
        details.line("rerun", &self.rerun(result));
        details
    }

    /// A report does not have the adapter's command, so the reader must fill that in.
    pub(crate) fn rerun(&self, result: &CaseResult) -> String {
        let (profile, revision, id) = (&self.claim.profile, self.claim.revision, &result.id);
        format!(
            "harnesscheck --profile {profile} --revision {revision} --adapter YOUR-ADAPTER \
             --out conformance-reports/rerun --filter {id} --trace"
        )
    }
}
