//! The report of a run, and its views.
//!
//! A [`Report`] is the one record of a run, and is stored as `report.json`. Everything else derives
//! from it: the JUnit file, the badge, the HTML page, the text of a failure, and the signature over the folder, which
//! [`write`] makes and [`verify`] checks. A [`SignedCorpus`] is the same kind of signature, over a steward's corpus.

mod badge;
mod cause;
mod claim;
mod clause;
mod event;
mod failure;
mod folder;
mod html;
mod junit;
mod key;
pub mod markdown;
pub mod matrix;
mod merge;
mod release;
mod report;
mod result;
mod section;
mod sequence;
mod shard;
mod statement;
mod steward;
mod text;

pub use cause::{Cause, Cluster};
pub use claim::*;
pub use clause::*;
pub use event::{Event, EventKind, Party, WorldAction};
pub use failure::Length;
pub use folder::{FILES, Signer, Verified, VerifyError, WriteError, copy, read, verify, write};
pub use html::environment as html_environment;
pub use key::{KeyError, PublicKey, SigningKey};
pub use merge::{MergeError, merge};
pub use release::{Release, ReleaseError, SignedCorpus};
pub use report::*;
pub use result::*;
pub use shard::Shard;
pub use steward::Steward;
pub use text::{Labelled, clip, counted, first_lines, printable, show};
