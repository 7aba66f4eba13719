//! Typed facts about what happened, with no opinion of them.

pub(crate) mod cartridge;
mod facts;
pub(crate) mod read_back;
pub(crate) mod summary;

pub(crate) use facts::{Answer, Facts, Handshake, Installation, Observed, SignedDocument};
