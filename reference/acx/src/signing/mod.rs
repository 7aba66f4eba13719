//! Signatures and trust (§4).

pub(crate) mod host;
pub(crate) mod keys;
mod namespace;
pub(crate) mod registry;
pub(crate) mod statement;
pub(crate) mod verify;
