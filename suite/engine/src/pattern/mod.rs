//! Patterns over JSON, loose enough to accept all that a specification allows.

mod check;
mod fit;
mod outline;
mod syntax;
mod vocabulary;

pub use outline::Outline;
pub use syntax::Pattern;
pub use vocabulary::Vocabulary;
