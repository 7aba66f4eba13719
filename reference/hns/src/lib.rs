//! Loads and checks HNS packages, and evaluates their Yao programs without I/O.
//!
//! A [`Compiler`] reads a `.hns` file or folder and gives every finding, and a [`Package`] if none
//! is a failure. The package's [`Program`] is typed, linked and serialisable. A [`Machine`] runs it
//! up to the next [`Request`] for an effect, and can be stored there and taken up by another process.
//!
//! Types are erased once a program is checked: a value is its plain JSON encoding (Yao Core §6.1).

mod answer;
mod check;
mod compiler;
mod data;
mod effects;
mod environment;
mod failure;
mod findings;
mod host;
mod limits;
mod load;
mod machine;
mod operators;
mod program;
mod question;
mod rule;
mod seeded_faults;
mod span;
mod syntax;
mod types;

pub use answer::Answer;
pub use compiler::Compiler;
pub use environment::Environment;
pub use failure::{Failure, FailureKind};
pub use host::{HostEffect, Reference};
pub use limits::Limits;
pub use load::{Loaded, Package};
pub use machine::{Machine, Request, Step};
pub use program::{Owner, Program};
pub use question::Question;
pub use rule::Category;
pub use seeded_faults::seeded_faults;
pub use span::Span;

/// What a model is told of Yao, ahead of any package's own text (Yao Core §4.1).
pub const LANGUAGE_CARD: &str = include_str!("language-card.yao");
