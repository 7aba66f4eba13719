//! The kinds of Harness case that `explore` generates.

mod programs;

pub(crate) use programs::Programs;
