//! Methods that only read a cartridge or a trust registry.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Runs every check that the implementation makes before it would use a cartridge.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Verify {
    pub cartridge: PathBuf,
    /// A trust registry. Without one, no key is registered.
    #[serde(default)]
    pub registry: Option<PathBuf>,
    /// The time to judge expiry by, in RFC 3339.
    pub now: String,
    /// The `keyid` of the verifying instance's own key.
    #[serde(default)]
    pub local_keyid: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Verified {
    /// Absent if the implementation refused before it reached a verdict.
    #[serde(default)]
    pub trust: Option<Trust>,
    /// The `manifest_hash` that it recomputed, as `sha256:<hex>`.
    #[serde(default)]
    pub rom_digest: Option<String>,
}

/// The verdicts of ACX §4.5, from the least trust to the most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Tampered,
    Legacy,
    Portable,
    Trusted,
    Local,
}

impl fmt::Display for Trust {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Loads a trust registry.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadRegistry {
    pub registry: PathBuf,
}

/// Imports a cartridge's skills, each as the folder `<into>/<name>/`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct InstallSkills {
    pub cartridge: PathBuf,
    /// An empty folder.
    pub into: PathBuf,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Installed {
    /// The skills as the host now lists them, in any order.
    #[serde(default)]
    pub skills: Option<Vec<Skill>>,
}

/// What a host knows of a skill before it opens it (ACX §5.5, level 1).
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Skill {
    pub name: String,
    pub description: String,
}
