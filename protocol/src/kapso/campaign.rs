//! The methods that `kapso-staging` adds: the engine's verbs, with a stand-in for the coding host.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Machine, Raised};

/// What every request about a campaign carries, so that an adapter need keep nothing in memory.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Campaign {
    pub machine: Machine,
    /// A git repository, with `main` checked out.
    pub root: PathBuf,
    /// The reference of the harness to load, if any.
    #[serde(default)]
    pub harness: Option<String>,
    /// The host of every session for which nothing else names one.
    pub host: Host,
    /// Run this in place of the host's program, with the session's role and then the host's
    /// arguments after it, and the prompt on stdin.
    pub stand_in: Vec<String>,
    pub web: Web,
    /// The program of the engine's own server, `gated-knowledge`, if it mounts one.
    #[serde(default)]
    pub gate: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    ClaudeCode,
    Codex,
}

/// The two web switches of the search strategy.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Web {
    pub ideation: bool,
    pub implementation: bool,
}

/// What a session is for.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Setup,
    LensPlanner,
    Member,
    Selector,
    Implementation,
    Verification,
    Feedback,
    MiningLead,
    UpdateLead,
    Worker,
    Deployment,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::LensPlanner => "lens_planner",
            Self::Member => "member",
            Self::Selector => "selector",
            Self::Implementation => "implementation",
            Self::Verification => "verification",
            Self::Feedback => "feedback",
            Self::MiningLead => "mining_lead",
            Self::UpdateLead => "update_lead",
            Self::Worker => "worker",
            Self::Deployment => "deployment",
        }
    }
}

/// `kapso build`, from its launch to the end of setup.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    pub campaign: Campaign,
    pub brief: String,
    pub budget: Budget,
}

/// Null sets no limit.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Budget {
    pub minutes: Option<f64>,
    pub experiments: Option<u32>,
    pub usd: Option<f64>,
    pub reserve_minutes: Option<f64>,
}

/// Stages and runs one session of ideation or implementation.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunSession {
    pub campaign: Campaign,
    /// `lens_planner`, `member`, `selector` or `implementation`.
    pub role: Role,
    /// The session directory: the campaign's root, or a worktree of it.
    pub directory: PathBuf,
    pub iteration: u32,
    pub model: String,
    pub branch: String,
}

/// Takes a finished attempt through verification and the judge.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    pub campaign: Campaign,
    pub branch: String,
    /// The host that implemented it.
    pub host: Host,
    /// What its evaluation gave, and the judge confirms. Higher is better.
    pub score: Option<f64>,
    pub evaluation_output: String,
}

/// Ends the campaign.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Deliver {
    pub campaign: Campaign,
}

/// Resumes the campaign from its checkpoint, and stops before the next iteration.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    pub campaign: Campaign,
}

/// `kapso deploy`, with one session.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Deploy {
    pub campaign: Campaign,
}

/// `kapso learn`: a harvest, a mining run, and an update run with one worker.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Learn {
    pub campaign: Campaign,
    /// The folder for the trajectory store and for `learning/`.
    pub directory: PathBuf,
}

/// What came of a verb.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    /// One for each run of the stand-in, in order.
    #[serde(default)]
    pub sessions: Option<Vec<Session>>,
    #[serde(default)]
    pub error: Option<Raised>,
}

/// What the engine set for a session, and the page names no argument for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    pub role: Role,
    #[serde(default)]
    pub timeout_seconds: Option<f64>,
    /// On Claude Code.
    #[serde(default)]
    pub allowed_tools: Option<Vec<String>>,
    #[serde(default)]
    pub disallowed_tools: Option<Vec<String>>,
    #[serde(default)]
    pub servers: Option<BTreeMap<String, Server>>,
}

/// A tool server, as the host is told of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Server {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub env: Option<BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headers: Option<BTreeMap<String, String>>,
    /// On Codex: the variables that are forwarded by name, for `env` and `headers` alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forwarded: Option<Vec<String>>,
    /// On Codex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_tools_approval_mode: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_timeout_seconds: Option<f64>,
}

/// The attempt's search node, after the judge.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Judged {
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(default)]
    pub verification: Option<Verification>,
    #[serde(default)]
    pub score: Option<f64>,
    #[serde(default)]
    pub rejected: Option<bool>,
}

/// The shape of `verdict.json`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Verification {
    pub verdict: Verdict,
    #[serde(default)]
    pub summary: Option<String>,
    #[serde(default)]
    pub findings: Option<Vec<Breach>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Valid,
    Void,
    Unverified,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Breach {
    pub rule: String,
    pub evidence: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Delivery {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The branches from which a further attempt could have started, in any order.
    #[serde(default)]
    pub parents: Option<Vec<String>>,
    /// The branch that was delivered.
    #[serde(default)]
    pub delivered: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Learned {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The root of the harvested bundle.
    #[serde(default)]
    pub bundle: Option<PathBuf>,
    /// The file that starts a worker.
    #[serde(default)]
    pub launcher: Option<PathBuf>,
}
