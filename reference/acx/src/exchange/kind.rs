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
        let is_graph = path
            .to_string_lossy()
            .to_ascii_lowercase()
            .ends_with(".agent-graph.json");
        if is_graph {
            Self::Graph
        } else {
            Self::Workflow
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
