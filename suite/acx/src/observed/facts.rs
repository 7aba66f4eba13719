//! What came of one scenario.

use std::collections::BTreeMap;
use std::path::PathBuf;

use harnesscheck_corpus::Values;
use harnesscheck_protocol::acx::{self as wire, Leak, Record, Skill};
use serde_json::{Map, Value};

use super::cartridge::{Cartridge, Readable};
use super::read_back::ReadBack;
use super::summary;

pub struct Observed {
    /// The answers to the calls that the case is about, in order.
    pub(crate) answers: Vec<Answer>,
    pub(crate) facts: Facts,
    /// Empty, unless the case has `read_back`.
    pub(crate) read_back: Vec<ReadBack>,
    /// What the late variables stand for.
    pub(crate) values: Values,
}

pub(crate) struct Answer {
    pub(crate) method: &'static str,
    pub(crate) accepted: bool,
    pub(crate) reasons: Option<Vec<String>>,
}

/// The detail of the answers, and what the implementation wrote or did.
#[derive(Default)]
pub(crate) enum Facts {
    /// The method has no detail, or a refusal left nothing to look at.
    #[default]
    Nothing,
    Verification {
        answer: wire::Verified,
        /// The ROM digest of the cartridge that was given.
        signed_digest: String,
    },
    Installation(Installation),
    RefusedExport {
        leaks: Vec<Leak>,
        left_a_signature: bool,
    },
    Cartridge(Readable<Cartridge>),
    Import(wire::Imported),
    Merge {
        first: Vec<Record>,
        second: Option<Vec<Record>>,
    },
    Fingerprint(wire::Fingerprint),
    Embedding(wire::Embedding),
    Handshake(Handshake, wire::Negotiated),
    /// The run was stopped after this many calls.
    EndlessRun(usize),
    /// With the cartridge as the run left it.
    Run(summary::Run, Readable<Cartridge>),
    Load {
        handshake: Handshake,
        summary: summary::Load,
        stripped: Option<Readable<Cartridge>>,
    },
    Level(wire::Proven),
    Card(summary::Card),
    Image(Readable<summary::Image>),
    CheckedDocument(wire::CheckedDocument),
    SignedDocument {
        written: SignedDocument,
        /// The same document, signed by the suite with the same key.
        by_the_suite: SignedDocument,
    },
    /// Null if the file is missing, or is not JSON.
    Draft(Value),
    Team(wire::Staffed),
    Condition(wire::Evaluated),
    Walk(summary::Walk),
    Route(summary::Route),
    Index {
        summary: summary::Index,
        changed_other_files: bool,
    },
    /// No site was asked for, since the index that it needs was refused for these reasons.
    RefusedIndex(Option<Vec<String>>),
    Site(summary::Site),
    /// What a build that refused has left in the site's folder.
    RefusedSite(summary::Site),
}

pub(crate) struct Installation {
    /// The skills that the implementation listed, in the order of their names.
    pub(crate) listed: Vec<Skill>,
    /// The cartridge's files below `rom/skills/`.
    pub(crate) given: BTreeMap<PathBuf, Vec<u8>>,
    /// Each file that was written, with its bytes if it can be read. One outside the folder has an absolute path.
    pub(crate) found: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

pub(crate) enum Handshake {
    Accepted {
        sent_initialize: bool,
    },
    Refused {
        changed_the_cartridge: bool,
        first_call: Option<String>,
    },
}

/// A workflow or an Agent Graph. Its envelope is replaced by the Statement in it, if the publisher's key signed that.
#[derive(Default)]
pub(crate) struct SignedDocument {
    pub(crate) content: Value,
    pub(crate) integrity: Map<String, Value>,
}
