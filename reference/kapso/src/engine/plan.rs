//! "Staging": what is decided about a session before it is staged.

use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::{Host, Identity, Module, Role};

pub(super) const ROOT_VARIABLE: &str = "KAPSO_HARNESS_ROOT";

/// A session that is about to run.
pub(super) struct Plan {
    pub(super) role: Role,
    pub(super) host: Host,
    pub(super) directory: PathBuf,
    /// Where the task statement and `prepared/` are.
    pub(super) home: PathBuf,
    /// The folder for its `session.json`.
    pub(super) records: PathBuf,
    pub(super) stream: PathBuf,
    /// The harness that its verb started with.
    pub(super) launched: Option<Identity>,
    /// In seconds.
    pub(super) timeout: Option<f64>,
    /// What the prompt asks, before the guidance.
    pub(super) task: String,
}

impl Plan {
    pub(super) fn module(&self) -> Module {
        match self.role {
            Role::Setup => Module::Setup,
            Role::LensPlanner | Role::Member | Role::Selector => Module::Ideation,
            Role::Implementation => Module::Implementation,
            Role::Verification => Module::Verification,
            Role::Feedback => Module::Feedback,
            Role::MiningLead | Role::UpdateLead | Role::Worker => Module::Learning,
            Role::Deployment => Module::Deployment,
        }
    }

    /// Puts its records under `owner`, by `name`.
    pub(super) fn recorded_in(self, owner: &Path, name: &str) -> Self {
        let records = owner.join(".kapso/sessions").join(name);
        Self {
            stream: records.join("stream.jsonl"),
            records,
            ..self
        }
    }
}
