//! Generated ACX cases: valid cartridges and documents, each with one edit at most.
//!
//! What must come of a case follows from how it was made, by the specification.

mod cartridges;
mod documents;
mod edits;
mod graph;
mod items;
mod trust;
mod workflow;

pub(crate) use cartridges::Cartridges;
pub(crate) use documents::Documents;
