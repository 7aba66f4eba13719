//! What can go wrong in the engine itself.

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("the store: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("the store: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Invalid(String),
}
