//! "Records": the files under `.kapso/` that say what a campaign ran with.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use harnesscheck_protocol::kapso::{Budget, Identity, Verification};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::write_json;

const CHECKPOINT: &str = ".kapso/run_state.json";
const PHASES: [&str; 5] = [
    "harness_setup",
    "ideation",
    "implementation",
    "verification",
    "feedback",
];

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    schema_version: u32,
    pub(super) harness: Option<Identity>,
    pub(super) harness_setup: Option<Setup>,
    pub(super) brief: String,
    pub(super) budget: Budget,
    /// In seconds since 1970.
    started: f64,
    pub(super) nodes: Vec<SearchNode>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) done: bool,
    pub(super) prepared: Vec<String>,
    pub(super) cost_usd: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SearchNode {
    pub(crate) branch: String,
    pub(crate) score: Option<f64>,
    pub(crate) rejected: bool,
    pub(crate) verification: Option<Verification>,
}

impl Checkpoint {
    pub(super) fn launch(
        root: &Path,
        harness: Option<Identity>,
        brief: String,
        budget: Budget,
    ) -> io::Result<Self> {
        let launch = json!({"schema_version": 1, "harness": harness});
        write_json(&root.join(".kapso/launch.json"), &launch)?;
        Ok(Self {
            schema_version: 4,
            harness,
            harness_setup: None,
            brief,
            budget,
            started: now(),
            nodes: Vec::new(),
        })
    }

    pub(super) fn read(root: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(root.join(CHECKPOINT))?)?)
    }

    /// Writes the status too, which is a view of it.
    pub(super) fn save(&self, root: &Path) -> io::Result<()> {
        let mut status = json!({"schema_version": 1, "harness": self.harness, "phases": PHASES});
        if let Some(setup) = &self.harness_setup {
            status["harness_setup"] = json!({"prepared": setup.prepared});
        }
        write_json(&root.join(".kapso/status.json"), &status)?;
        write_json(&root.join(CHECKPOINT), self)
    }

    pub(super) fn save_solution(
        &self,
        root: &Path,
        delivered: Option<&SearchNode>,
    ) -> io::Result<()> {
        let solution = json!({
            "schema_version": 3,
            "harness": self.harness,
            "branch": delivered.map(|node| &node.branch),
            "verification": delivered.map(|node| &node.verification),
        });
        write_json(&root.join(".kapso/solution.json"), &solution)
    }

    /// `minutes` in seconds, or what is left of the budget if that is less.
    pub(super) fn clamp(&self, minutes: u32) -> f64 {
        let reserve = self.budget.reserve_minutes.unwrap_or(0.0);
        let usable = self.budget.minutes.unwrap_or(f64::INFINITY) - reserve;
        (usable * 60.0 - (now() - self.started)).clamp(0.0, f64::from(minutes) * 60.0)
    }
}

pub(super) fn now() -> f64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
