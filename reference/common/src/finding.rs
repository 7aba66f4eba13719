//! What a checker says of an artifact.

use std::ops::Range;
use std::sync::Arc;

use harnesscheck_protocol::kapso::Module;
pub use harnesscheck_protocol::kapso::Severity;
use serde::Serialize;

/// A broken rule, or something that the host must supply. It serialises as `check --format json` shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub clause: &'static str,
    /// Names the rule, and is stable from release to release.
    pub code: &'static str,
    /// Inside the artifact. In a cartridge it may be a table or a column, such as `objects.source_ref`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// From 1, in characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    pub message: String,
    /// With [`Severity::Needs`]: the modules of a Kapso harness that have the need.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<Module>,
    /// Whether published artifacts depart from their specification in this way too.
    #[serde(rename = "common", skip_serializing_if = "std::ops::Not::not")]
    pub is_common: bool,
    /// Whether it warns of what the check was not given, and not of the artifact.
    #[serde(skip)]
    pub passes_strict: bool,
    /// The part of the file that it is about.
    #[serde(skip)]
    pub bytes: Option<Range<usize>>,
    /// The whole text of the file, if that may be shown.
    #[serde(skip)]
    pub source: Option<Arc<str>>,
}

impl Finding {
    /// A finding about the artifact as a whole.
    pub fn new(
        severity: Severity,
        clause: &'static str,
        code: &'static str,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            clause,
            code,
            file: None,
            line: None,
            column: None,
            message: message.into(),
            modules: Vec::new(),
            is_common: false,
            passes_strict: false,
            bytes: None,
            source: None,
        }
    }

    pub fn is_failure(&self) -> bool {
        self.severity == Severity::Fail
    }

    /// The text of the file and the part to point at, if both are known.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.source.as_deref().zip(self.bytes.clone())
    }
}

/// At most `max_bytes` of `text`, and `…` if there was more. A message may quote input of any length.
pub fn truncate(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncating_splits_no_character() {
        assert_eq!(truncate("añb", 2), "a…");
        assert_eq!(truncate("añb", 4), "añb");
    }
}
