//! Places in source text.

use std::ops::Range;
use std::sync::Arc;

use harnesscheck_reference_common::Finding;
use serde::{Deserialize, Serialize};

/// A place in a package's source (Yao Core §3).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// For a folder package, the file's path inside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    /// Counted after any byte-order mark.
    pub bytes: Range<usize>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl Span {
    /// Where `finding` is, if it has a place.
    pub fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            file: finding.file.as_deref().map(Arc::from),
            bytes: finding.bytes.clone()?,
            line: finding.line?,
            column: finding.column?,
        })
    }

    pub(crate) fn start_of(file: Option<Arc<str>>) -> Self {
        Self {
            file,
            bytes: 0..0,
            line: 1,
            column: 1,
        }
    }
}
