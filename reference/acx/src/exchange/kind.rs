//! Which of the two a document is.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Workflow,
    Graph,
}

impl Kind {
    /// What is not named as an Agent Graph is taken for a workflow.
    pub(super) fn of(path: &Path) -> Self {
        let name = path.to_string_lossy().to_ascii_lowercase();
        match name.ends_with(".agent-graph.json") {
            true => Self::Graph,
            false => Self::Workflow,
        }
    }

    /// Its `artifactType`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Workflow => "workflow",
            Self::Graph => "agent-graph",
        }
    }
}
