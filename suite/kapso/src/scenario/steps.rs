//! The steps of a case.

use std::collections::BTreeMap;

use harnesscheck_protocol::kapso::{self as wire, Host, Module, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::expect::Expect;
use super::tree::Tree;
use crate::observed::Verb;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Check(Options),
    Load(Options),
    Update(Options),
    Build(Options),
    Session(Options),
    Attempt(Options),
    Deliver(Options),
    Resume(Options),
    Deploy(Options),
    Learn(Options),
    Write(Tree),
    Push(Remotes),
    /// Remembers a folder, for `unchanged`.
    Snapshot(String),
    Expect(#[schemars(with = "Expect")] Inspection),
}

impl Step {
    /// Those of a verb.
    pub(crate) fn options(&self) -> Option<&Options> {
        match self {
            Self::Check(options)
            | Self::Load(options)
            | Self::Update(options)
            | Self::Build(options)
            | Self::Session(options)
            | Self::Attempt(options)
            | Self::Deliver(options)
            | Self::Resume(options)
            | Self::Deploy(options)
            | Self::Learn(options) => Some(options),
            Self::Write(_) | Self::Push(_) | Self::Snapshot(_) | Self::Expect(_) => None,
        }
    }

    pub(super) fn verb(&self) -> Option<Verb> {
        Some(match self {
            Self::Check(_) => Verb::of::<wire::Check>(),
            Self::Load(_) => Verb::of::<wire::Load>(),
            Self::Update(_) => Verb::of::<wire::Update>(),
            Self::Build(_) => Verb::of::<wire::Build>(),
            Self::Session(_) => Verb::of::<wire::RunSession>(),
            Self::Attempt(_) => Verb::of::<wire::Attempt>(),
            Self::Deliver(_) => Verb::of::<wire::Deliver>(),
            Self::Resume(_) => Verb::of::<wire::Resume>(),
            Self::Deploy(_) => Verb::of::<wire::Deploy>(),
            Self::Learn(_) => Verb::of::<wire::Learn>(),
            Self::Write(_) | Self::Push(_) | Self::Snapshot(_) | Self::Expect(_) => return None,
        })
    }
}

/// Each verb reads those that concern it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    pub(crate) reference: Option<String>,
    pub(crate) missing_for: Vec<Module>,
    pub(crate) without_harness: bool,
    pub(crate) role: Option<Role>,
    pub(crate) at_root: bool,
    pub(crate) branch: Option<String>,
    pub(crate) host: Option<Host>,
    pub(crate) score: Option<f64>,
    pub(crate) iteration: Option<u32>,
    /// The verb may raise an error, and the case then goes on.
    pub(crate) may_raise: bool,
}

impl Options {
    pub(crate) fn role(&self) -> Role {
        self.role.unwrap_or(Role::Implementation)
    }

    pub(crate) fn branch(&self) -> &str {
        self.branch.as_deref().unwrap_or("exp-1")
    }

    pub(crate) fn iteration(&self) -> u32 {
        self.iteration.unwrap_or(3)
    }
}

/// The commits of each remote, by its URL.
pub(crate) type Remotes = BTreeMap<String, Vec<Commit>>;

/// A commit of a remote. It holds the case's harness, at another version.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Commit {
    pub(crate) version: String,
    pub(crate) branch: Option<String>,
    pub(crate) tag: Option<String>,
    /// The harness's directory in the repository.
    pub(crate) under: Option<String>,
    /// Laid over the harness's files. One that is null is removed.
    #[serde(default)]
    pub(crate) files: Tree,
    /// The tag is an object of its own, as `git tag -a` makes.
    #[serde(default)]
    pub(crate) annotated: bool,
    /// It has no parent, so it replaces its branch's history.
    #[serde(default)]
    pub(crate) forced: bool,
    /// Its branch becomes the remote's `HEAD`.
    #[serde(default)]
    pub(crate) head: bool,
}

/// What the driver must look at, so that an expectation can be judged.
#[derive(Deserialize)]
#[serde(from = "Expect")]
pub(crate) struct Inspection {
    /// Paths and globs.
    pub(crate) files: Vec<String>,
    pub(crate) maybe_ignored: Vec<String>,
    pub(crate) compares_snapshot: bool,
    pub(crate) hook_calls: Vec<HookCall>,
}

pub(crate) struct HookCall {
    pub(crate) staged_file: Option<String>,
    pub(crate) tool: String,
    pub(crate) input: Value,
}

impl From<Expect> for Inspection {
    fn from(expect: Expect) -> Self {
        let hook_calls = expect.tool_calls.into_iter().map(|call| HookCall {
            staged_file: call.hooks,
            tool: call.tool,
            input: call.input,
        });
        Self {
            files: expect.files.into_keys().collect(),
            maybe_ignored: expect.ignored.into_keys().collect(),
            compares_snapshot: expect.unchanged,
            hook_calls: hook_calls.collect(),
        }
    }
}
