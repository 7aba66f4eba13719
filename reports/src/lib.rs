//! The report of a run, and its views.
//!
//! A [`Report`] is the one record of a run, and is stored as `report.json`. Everything else derives
//! from it: the JUnit file, the text of a failure, and the signature over the folder, which
//! [`write`] makes and [`verify`] checks.

mod folder;
mod junit;
mod key;
mod report;
mod statement;
mod text;

pub use folder::{Signer, Verified, VerifyError, WriteError, verify, write};
pub use key::{KeyError, PublicKey, SigningKey};
pub use report::*;
pub use text::{Labelled, printable};
