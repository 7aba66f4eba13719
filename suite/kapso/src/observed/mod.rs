//! What happened in a case. An expectation's patterns are about these types.

mod read_back;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use harnesscheck_corpus::Values;
use harnesscheck_engine::Outline;
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, Module, Outcome, Raised, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use read_back::{CampaignRecords, ReadBack, SessionRecord, StagedSession};
pub(crate) use source::{Content, Described, Hooks, ServerDefinition, Skill, Source};

#[derive(Default)]
pub struct Observed {
    /// One for each `expect` that the run came to.
    pub(crate) points: Vec<Point>,
    /// One for each verb.
    pub(crate) read_backs: Vec<ReadBack>,
    /// The step that could not be taken, counted from 1, and why.
    pub(crate) stop: Option<(usize, Stop)>,
}

impl Observed {
    pub(crate) fn last_answer(&self) -> Option<&Answer> {
        match &self.stop {
            Some((_, Stop::Refused(answer))) => Some(answer),
            _ => self.points.last().map(|point| &point.answer),
        }
    }
}

pub(crate) enum Stop {
    /// The verb before it did not succeed.
    Refused(Box<Answer>),
    /// The implementation has removed or damaged a file or a repository that it needs.
    Damaged(String),
}

/// The facts at one `expect`.
#[derive(Default)]
pub(crate) struct Point {
    /// Counted from 1.
    pub(crate) step: usize,
    pub(crate) answer: Answer,
    pub(crate) values: Values,
    /// What each path or glob names. One whose variable has no value is left out.
    pub(crate) files: BTreeMap<String, Vec<File>>,
    pub(crate) ignored: BTreeSet<String>,
    /// The folder of the snapshot, and the first path in it that has changed since.
    pub(crate) change: Option<(PathBuf, PathBuf)>,
    /// One for each tool call that was put to the hooks.
    pub(crate) decisions: Vec<Decision>,
}

/// What came of the last verb.
#[derive(Clone, Default)]
pub(crate) struct Answer {
    pub(crate) verb: Verb,
    pub(crate) result: VerbResult,
    pub(crate) sessions: Option<Sessions>,
    /// The case lets the verb raise an error.
    pub(crate) may_raise: bool,
    /// After a `check`, what came of a `load` of the same reference.
    pub(crate) loaded: Option<wire::Loaded>,
}

impl Answer {
    /// What that `load` gives as `missing_for`.
    pub(crate) const MISSING_FOR: [Module; 2] = [Module::Feedback, Module::Deployment];

    pub(crate) fn is_accepted(&self) -> bool {
        self.result.is_success() || (self.may_raise && self.result.error().is_some())
    }
}

/// A method of the adapter, and the type of its result.
#[derive(Clone, Copy)]
pub(crate) struct Verb {
    pub(crate) method: &'static str,
    pub(crate) result: fn() -> Outline,
}

impl Verb {
    pub(crate) fn of<M: Method<Result: JsonSchema + 'static>>() -> Self {
        Self {
            method: M::NAME,
            result: Outline::of::<M::Result>,
        }
    }
}

impl Default for Verb {
    fn default() -> Self {
        Self {
            method: "",
            result: Outline::of::<VerbResult>,
        }
    }
}

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum VerbResult {
    /// No verb has been called yet.
    #[default]
    None,
    Report(wire::Report),
    Loaded(wire::Loaded),
    Updated(wire::Updated),
    Outcome(Outcome),
    Judged(wire::Judged),
    Delivery(wire::Delivery),
    Learned(wire::Learned),
}

impl VerbResult {
    /// The part that every verb of a campaign has.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Outcome(outcome)
            | Self::Judged(wire::Judged { outcome, .. })
            | Self::Delivery(wire::Delivery { outcome, .. })
            | Self::Learned(wire::Learned { outcome, .. }) => Some(outcome),
            _ => None,
        }
    }

    pub(crate) fn error(&self) -> Option<&Raised> {
        match self {
            Self::Report(wire::Report { error, .. })
            | Self::Loaded(wire::Loaded { error, .. })
            | Self::Updated(wire::Updated { error }) => error.as_ref(),
            other => other.outcome()?.error.as_ref(),
        }
    }

    /// The message of the error that it raised, or those of a check's failures.
    pub(crate) fn reason(&self) -> Option<String> {
        match (self.error(), self) {
            (Some(raised), _) => Some(raised.message.clone()),
            (None, Self::Report(report)) => {
                let findings = report.findings.iter().flatten();
                let failures = findings.filter(|finding| finding.severity == wire::Severity::Fail);
                Some(Vec::from_iter(failures.map(|finding| &*finding.message)).join("\n"))
            }
            _ => None,
        }
    }

    pub(crate) fn is_success(&self) -> bool {
        let loaded_nothing = matches!(self, Self::Loaded(loaded) if loaded.harness.is_none());
        self.error().is_none() && !loaded_nothing
    }
}

/// The runs of the stand-in during one verb, by the role that the engine gave each.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Sessions(
    #[schemars(with = "BTreeMap<Role, Vec<Run>>")] pub(crate) BTreeMap<String, Vec<Run>>,
);

/// One run of the stand-in.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Run {
    #[serde(flatten)]
    #[schemars(with = "wire::Session")]
    pub(crate) reported: Option<wire::Session>,
    pub(crate) directory: String,
    pub(crate) harness_root: Option<String>,
    pub(crate) prompt: String,
    pub(crate) holds: Vec<String>,
    /// Those of the hosts' folders that its directory has once the verb has returned.
    pub(crate) left: Vec<String>,
    pub(crate) commit: Option<String>,
    pub(crate) detached: bool,
    pub(crate) arguments: Vec<String>,
    #[serde(flatten)]
    pub(crate) configuration: Configuration,
    #[serde(skip)]
    pub(crate) environment: BTreeMap<String, String>,
    /// The event that it printed.
    #[serde(skip)]
    pub(crate) event: String,
    /// Has copies of the hosts' folders, as they were when it started.
    #[serde(skip)]
    pub(crate) kept: PathBuf,
}

/// What the real host would make of a run's arguments.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Configuration {
    /// Claude Code's `--settings`.
    pub(crate) settings: Option<Value>,
    /// The servers of Claude Code's `--mcp-config`.
    pub(crate) mcp_servers: Option<Value>,
    /// Codex's `-c` settings, as one table.
    pub(crate) config: Value,
    /// The `description` and `prompt` of each delegate, on either host.
    pub(crate) agents: Option<Value>,
    pub(crate) web_search: Option<WebSearch>,
    pub(crate) switched_off: BTreeSet<Feature>,
}

/// The web search that Codex is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WebSearch {
    Live,
    Indexed,
    Cached,
    Disabled,
    /// Codex would refuse to start.
    #[serde(rename = "an argument that Codex refuses")]
    Invalid,
}

/// Something staged, which an argument can make the host ignore.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Feature {
    Skills,
    Hooks,
    Delegates,
}

/// The schema requires `text` and `data`, so that a file which cannot be read or parsed passes no `$lacks`.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct File {
    #[serde(skip)]
    pub(crate) path: PathBuf,
    #[schemars(with = "String")]
    pub(crate) text: Option<String>,
    #[schemars(with = "Value")]
    pub(crate) data: Option<Value>,
    pub(crate) link: Option<String>,
}

/// What the staged hooks made of one tool call.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Decision {
    /// No hook stopped it.
    pub(crate) goes_ahead: bool,
    /// A hook stopped it, and gave the model a reason.
    pub(crate) denied: bool,
    /// The first entry of `PreToolUse` denied it.
    pub(crate) denied_first: bool,
    pub(crate) output: String,
}
