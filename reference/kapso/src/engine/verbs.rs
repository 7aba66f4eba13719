//! `build`, `resume` and `deploy`, and the sessions of ideation and implementation.

use std::fs;

use harnesscheck_protocol::kapso::{Budget, Module, Role, RunSession};

use super::plan::Plan;
use super::records::{Checkpoint, Setup};
use super::{Engine, hash_of, host, mismatch, task};
use crate::error::Error;
use crate::machine::MachineExt;
use crate::{files, hash};

/// "harness.yaml": `build` runs the first five.
const BUILD_MODULES: &[Module] = Module::ALL.split_at(5).0;

const IGNORED: [&str; 6] = [
    ".claude/",
    ".agents/",
    ".codex/",
    task::FILE,
    "prepared",
    ".kapso/",
];

impl Engine<'_> {
    pub(crate) fn build(&mut self, brief: String, budget: Budget) -> Result<(), Error> {
        self.require(BUILD_MODULES)?;
        let root = &self.campaign.root;
        let exclude = self.git(&["rev-parse", "--git-path", "info/exclude"])?;
        let exclude = root.join(exclude.trim_end());
        let rules = fs::read_to_string(&exclude).unwrap_or_default();
        files::write(&exclude, format!("{rules}\n{}\n", IGNORED.join("\n")))?;

        let mut checkpoint = Checkpoint::launch(root, self.identity(), brief, budget)?;
        task::compose(root, &checkpoint)?;
        if self.has_content(Module::Setup) {
            self.set_up(&checkpoint)?;
            task::compose(root, &checkpoint)?;
            // The stand-in for a host reports no cost.
            checkpoint.harness_setup = Some(Setup {
                done: true,
                prepared: task::prepared(root),
                cost_usd: 0.0,
            });
        }
        Ok(checkpoint.save(root)?)
    }

    /// "The task statement": the setup session may not touch what the attempts are measured with.
    fn set_up(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let root = &self.campaign.root;
        let digests = || task::PROTECTED.map(|folder| hash::of_folder(&root.join(folder)));
        let before = digests();
        fs::create_dir_all(root.join(".kapso/harness_setup"))?;
        self.session(&Plan {
            timeout: Some(checkpoint.clamp(self.campaign.machine.settings().setup_minutes)),
            task: format!(
                "Read {}. Write the domain statement to {}, and put resources under prepared/<name>/.",
                task::FILE,
                task::STATEMENT
            ),
            ..self.plan(Role::Setup, "harness_setup", root, checkpoint.harness.clone())
        })?;
        for ((folder, before), after) in task::PROTECTED.iter().zip(before).zip(digests()) {
            if before != after {
                let why = format!("the setup session changed {folder}/");
                return Err(Error::Harness(why));
            }
        }
        Ok(())
    }

    pub(crate) fn run_session(&mut self, request: &RunSession) -> Result<(), Error> {
        let (root, host) = (&self.campaign.root, host::name(self.campaign.host));
        let checkpoint = Checkpoint::read(root)?;
        let iteration = format!("ideation/iter{}", request.iteration);
        let name = match request.role {
            Role::LensPlanner | Role::Selector => format!("{iteration}/{}", request.role.name()),
            Role::Member => format!("{iteration}/{host}_{}", request.model),
            _ => request.branch.clone(),
        };
        let mut plan = self.plan(request.role, &name, &request.directory, checkpoint.harness);
        plan.task = format!("Work on this brief.\n\n{}", checkpoint.brief);
        if plan.module() == Module::Ideation {
            plan.stream = root.join(format!(".kapso/{name}.stream.jsonl"));
        }
        self.session(&plan)
    }

    pub(crate) fn resume(&self) -> Result<(), Error> {
        let launched = Checkpoint::read(&self.campaign.root)?.harness;
        let loaded = self.identity();
        // The hash covers the name and the version. A harness may have moved since.
        if hash_of(&launched) != hash_of(&loaded) {
            return Err(Error::Checkpoint(format!(
                "{}; resume as it was launched, or start a new campaign",
                mismatch(&launched, &loaded)
            )));
        }
        self.require(BUILD_MODULES)
    }

    pub(crate) fn deploy(&mut self) -> Result<(), Error> {
        let root = &self.campaign.root;
        self.require_same_name(&Checkpoint::read(root)?)?;
        self.require(&[Module::Deployment])?;
        self.session(&Plan {
            task: "Deploy the delivered solution.".into(),
            ..self.plan(Role::Deployment, "deployment", root, self.identity())
        })
    }
}
