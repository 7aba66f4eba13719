//! What the runner reads back after a verb, for the invariants that the case has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use harnesscheck_protocol::kapso::{Attachments, Harness, Host, Module, Role};
use serde_json::Value;

use super::Run;
use super::source::{Content, Hooks, Source};

#[derive(Default)]
pub(crate) struct ReadBack {
    /// Counted from 1.
    pub(crate) step: usize,
    /// A path in the harness's folder that the verb changed.
    pub(crate) changed_source: Option<PathBuf>,
    /// A harness that was loaded, and the files at its `path`.
    pub(crate) loaded: Option<(Harness, Option<Source>)>,
    pub(crate) sessions: Vec<StagedSession>,
    pub(crate) records: Option<CampaignRecords>,
}

/// One run of a host under a harness.
pub(crate) struct StagedSession {
    pub(crate) role: Role,
    pub(crate) module: Module,
    pub(crate) host: Host,
    pub(crate) run: Run,
    /// Nothing if no harness is where the session was told that it is.
    pub(crate) source: Option<Source>,
    /// The files in the host's folder of skills, by their paths from it.
    pub(crate) skills: BTreeMap<PathBuf, Content>,
    pub(crate) hooks: Hooks,
    /// The value of each variable that the case's environment sets.
    pub(crate) variables: BTreeMap<String, String>,
}

pub(crate) struct CampaignRecords {
    /// The name and the version of the harness that the campaign was built with.
    pub(crate) built_with: Option<(String, String)>,
    pub(crate) brief: String,
    pub(crate) task: Option<String>,
    /// By its name, each file under `.kapso/` that must give the build's harness.
    pub(crate) files: BTreeMap<&'static str, Value>,
    /// The same, as they were when `build` returned.
    pub(crate) after_build: BTreeMap<&'static str, Value>,
    /// By the session's name.
    pub(crate) sessions: BTreeMap<String, SessionRecord>,
}

/// What a session of the campaign did, and what is now on record of it.
#[derive(Clone)]
pub(crate) struct SessionRecord {
    pub(crate) module: Module,
    /// What the module listed. Nothing if the session had no harness.
    pub(crate) listed: Option<Attachments>,
    /// The event that each of its runs printed.
    pub(crate) events: Vec<String>,
    pub(crate) record: Value,
    pub(crate) stream: String,
}
