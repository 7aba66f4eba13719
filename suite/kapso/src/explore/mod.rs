//! Generated Kapso cases: harnesses with one defect at most, and histories of git remotes.
//!
//! What must come of a case follows from how it was made, by the specification.

mod attachments;
mod defects;
mod hashes;
mod histories;
mod trees;

pub(crate) use histories::Histories;
pub(crate) use trees::Trees;
