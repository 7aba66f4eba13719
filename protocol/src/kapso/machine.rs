//! What every request says of its surroundings, and how every result says no.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The surroundings of one request. They stand in for the adapter's own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Machine {
    /// The directory that the command runs in.
    pub cwd: PathBuf,
    /// The whole environment, with `PATH` and `HOME`. Children get this one too.
    pub env: BTreeMap<String, String>,
    /// Holds a folder for each harness that ships inside the package. It may not exist.
    pub bundled: PathBuf,
    #[serde(default)]
    pub config: Config,
}

/// The `harness:` section of the configuration. An absent key has the page's default.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub store: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_warning_lines: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup_minutes: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verification_minutes: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verification_attempts: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server_tool_timeout_seconds: Option<u32>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Module {
    Setup,
    Ideation,
    Implementation,
    Verification,
    Feedback,
    Learning,
    Deployment,
}

impl Module {
    pub const ALL: [Self; 7] = [
        Self::Setup,
        Self::Ideation,
        Self::Implementation,
        Self::Verification,
        Self::Feedback,
        Self::Learning,
        Self::Deployment,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Ideation => "ideation",
            Self::Implementation => "implementation",
            Self::Verification => "verification",
            Self::Feedback => "feedback",
            Self::Learning => "learning",
            Self::Deployment => "deployment",
        }
    }
}

/// An error that the implementation raised.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Raised {
    pub class: ErrorClass,
    pub message: String,
    /// Of a `ManifestError`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// The most specific class that the error is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ErrorClass {
    HarnessReferenceError,
    ManifestError,
    HarnessError,
    RunCheckpointIncompatibleError,
    /// A parser's own error: YAML, JSON, UTF-8, shell words or a requirements line.
    ParseError,
    /// A deliberate refusal of a class that the page does not name.
    OtherError,
}
