//! An engine with the `basic`, `deep` and `acp` harnesses.
//!
//! An activation is one turn of one agent. Each step of it is committed to SQLite together with what
//! it cost, so a pause or a crash loses only the step in flight. [`Service`] is the engine as an
//! adapter, and a [`Flaw`] makes it wrong in one way.

mod acp;
mod budget;
mod config;
mod engine;
mod flaws;
mod native;
mod provider;
mod seams;
mod service;
mod store;
mod turn;
mod workspace;

pub use flaws::Flaw;
pub use service::Service;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("the store: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("the store: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Invalid(String),
}

/// No lock here guards anything that a panic could leave half-changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
