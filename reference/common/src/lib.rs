//! What the reference implementations share.
//!
//! - [`rules!`] declares the rules that a checker enforces, and a broken rule is a [`Finding`].
//! - A [`SeededFault`] is a bug planted on purpose, to show that some case fails on it.
//! - Each family's service is a [`Reference`], and [`serve`] puts them behind the adapter protocol.

mod finding;
mod reference;
mod rules;
pub mod seeded_faults;

use std::sync::{Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

pub use finding::{Finding, Severity, truncate};
pub use reference::{Reference, serve};
pub use seeded_faults::SeededFault;

/// Locks `mutex`, even if a thread panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `sha256:` and the hash in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}
