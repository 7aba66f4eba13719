//! The kinds of Harness case that `explore` generates.

mod expressions;
mod histories;
mod programs;

pub(crate) use expressions::Expressions;
pub(crate) use histories::Histories;
pub(crate) use programs::Programs;
