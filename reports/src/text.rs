//! Results as plain text, for the terminal and for the body of a JUnit failure.

use std::fmt::{self, Write};

use crate::{CaseResult, Clause, Outcome, Summary};

/// Spells out whatever a terminal would act on or XML cannot hold, so that it stays text.
/// Line feeds are kept.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let invisible = matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        if (c.is_control() && c != '\n') || reorders || invisible {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// At most `most` characters of `text`, with an ellipsis if that is not all of it.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A value as short JSON text, for a message.
pub fn show(value: &impl serde::Serialize) -> String {
    clip(&serde_json::to_string(value).unwrap_or_default(), 400)
}

/// Indented lines, each with a label in a column of its own.
#[derive(Debug, Default)]
pub struct Labelled(String);

impl Labelled {
    /// Adds `text`, made [`printable`]. Its further lines are indented, so none can pose as ours.
    pub fn line(&mut self, label: &str, text: &str) -> &mut Self {
        let text = printable(text.trim_end()).replace('\n', "\n            ");
        let _ = writeln!(self.0, "  {label:<9} {text}");
        self
    }
}

impl fmt::Display for Labelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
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

    /// The rules that the case tests, from among `clauses`, and what went wrong.
    pub fn details<'a>(&self, clauses: impl IntoIterator<Item = &'a Clause>) -> Labelled {
        let mut details = Labelled::default();
        for clause in clauses {
            if self.clauses.contains(&clause.id) {
                let Clause {
                    id, level, rule, ..
                } = clause;
                details.line("rule", &format!("{id} ({level}): {rule}"));
            }
        }
        details.line("why", &self.why);
        if let Some(run) = &self.run {
            details.line("run", run);
        }
        for mismatch in &self.mismatches {
            details.line("expected", &mismatch.expected);
            details.line("saw", &mismatch.saw);
        }
        if let Some(message) = &self.message {
            details.line("cause", message);
        }
        if let Some(line) = &self.stray_line {
            details.line("stdout", line);
        }
        if let Some(stderr) = &self.stderr {
            details.line("stderr", stderr);
        }
        details
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} passed", self.passed, self.total)?;
        let others = [
            (self.failed, "failed"),
            (self.errored, "errored"),
            (self.skipped, "skipped"),
            (self.not_run, "not run"),
        ];
        for (count, outcome) in others.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, ", {count} {outcome}")?;
        }
        Ok(())
    }
}
