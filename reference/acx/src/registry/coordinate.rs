//! What identifies an artifact, and where a registry keeps it (§17.1).

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ArtifactType {
    Agent,
    Workflow,
    AgentGraph,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Coordinate {
    pub(super) artifact_type: ArtifactType,
    pub(super) publisher_id: String,
    pub(super) id: String,
    pub(super) version: String,
    pub(super) digest: String,
}

impl Coordinate {
    pub(super) fn path(&self) -> String {
        let name = format!("{}/{}/{}", self.publisher_id, self.id, self.version);
        match self.artifact_type {
            ArtifactType::Agent => format!("cartridges/{name}/cartridge.acx"),
            ArtifactType::Workflow => format!("cals/{name}.cal.json"),
            ArtifactType::AgentGraph => format!("graphs/{name}.agent-graph.json"),
        }
    }

    /// What all versions of one artifact have in common.
    pub(super) fn series(&self) -> (ArtifactType, &str, &str) {
        (self.artifact_type, &self.publisher_id, &self.id)
    }
}
