//! The errors of the page's "Python" section.

use std::io;

use harnesscheck_protocol::kapso::{ErrorClass, Raised};
use harnesscheck_reference_common::Finding;

use crate::findings::located;

const FORMS: &str = "a harness is named by a bundled name (predictive-modelling), a directory \
                     (./harness), a git URL (git+https://HOST/OWNER/REPO@REV#SUBDIRECTORY) or \
                     GitHub shorthand (OWNER/REPO@REV#SUBDIRECTORY)";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}; {FORMS}")]
    Reference(String),
    #[error("{}", located(.0))]
    Manifest(Box<Finding>),
    #[error("{}", located(.0))]
    Parse(Box<Finding>),
    #[error("{0}")]
    Harness(String),
    #[error("{0}")]
    Checkpoint(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// The refusal that it is. An I/O error is none.
    pub(crate) fn into_raised(self) -> io::Result<Raised> {
        let message = self.to_string();
        let (class, finding) = match self {
            Self::Reference(_) => (ErrorClass::HarnessReferenceError, None),
            Self::Manifest(finding) => (ErrorClass::ManifestError, Some(finding)),
            Self::Parse(finding) => (ErrorClass::ParseError, Some(finding)),
            Self::Harness(_) => (ErrorClass::HarnessError, None),
            Self::Checkpoint(_) => (ErrorClass::RunCheckpointIncompatibleError, None),
            Self::Io(cause) => return Err(cause),
        };
        Ok(Raised {
            class,
            message,
            line: finding.as_ref().and_then(|finding| finding.line),
            file: finding.and_then(|finding| finding.file),
        })
    }
}
