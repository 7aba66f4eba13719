//! The runtime's own errors.

/// Why the runtime could not do what it was asked. A refusal is no error, but a result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the store failed: {0}")]
    Store(Box<dyn std::error::Error + Send + Sync>),
    #[error("the configuration is wrong: {0}")]
    Configuration(String),
    #[error("another process has changed the record")]
    Conflict,
    #[error("the runtime is not open")]
    Closed,
}

impl Error {
    pub(crate) fn lost(what: &str) -> Self {
        Self::Store(format!("it has lost {what}").into())
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
