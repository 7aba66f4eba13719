//! Loads and checks HNS packages, and evaluates their Yao programs without I/O.
//!
//! A [`Compiler`] reads a `.hns` file or folder and gives every finding, and a [`Package`] if none
//! is a failure. The package's [`Program`] is typed, linked and serialisable. A [`Machine`] runs it
//! up to the next [`Request`] for an effect, and can be stored there and taken up by another process.
//!
//! Types are erased once a program is checked: a value is its plain JSON encoding (Yao Core §6.1).

mod answer;
mod check;
mod data;
mod effects;
mod failure;
mod findings;
mod flaws;
mod host;
mod limits;
mod load;
mod machine;
mod operators;
mod program;
mod rule;
mod span;
mod syntax;
mod types;

pub use answer::{Answer, Question};
pub use failure::{Failure, FailureKind};
pub use flaws::Flaw;
pub use host::{HostEffect, Reference};
pub use limits::Limits;
pub use load::{Loaded, Package};
pub use machine::{Environment, Machine, Request, Step};
pub use program::{Owner, Program};
pub use rule::Category;
pub use span::Span;

/// What a model is told of Yao, ahead of any package's own text (Yao Core §4.1).
pub const LANGUAGE_CARD: &str = include_str!("language-card.yao");

/// Turns packages and a model's answers into checked values, within its limits.
#[derive(Debug, Clone, Default)]
pub struct Compiler {
    pub limits: Limits,
    flaw: Option<Flaw>,
}
