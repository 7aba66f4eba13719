//! Plain text for the terminal, in which others' text stays text.

use std::fmt::{self, Write};

use crate::Summary;

/// Spells out whatever a terminal would act on or XML cannot hold, so that it stays text.
/// Line feeds are kept.
pub fn printable(text: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return text.to_owned();
    }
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

/// At most `most` lines of `text`, of which the last says how many are left out.
pub fn first_lines(text: &str, most: usize) -> String {
    let lines = Vec::from_iter(text.lines());
    if lines.len() <= most {
        return text.to_owned();
    }
    let (shown, rest) = lines.split_at(most.saturating_sub(1));
    format!("{}\n… {} more lines", shown.join("\n"), rest.len())
}

/// `count` and `noun`, which gets an `s` unless there is one.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
