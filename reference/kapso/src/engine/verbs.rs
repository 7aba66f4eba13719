//! `build`, `resume` and `deploy`, and the sessions of ideation and implementation.

use std::fs;

use harnesscheck_protocol::kapso::{Budget, Module, Role, RunSession};

use super::plan::Plan;
use super::records::{self, Checkpoint, Setup};
use super::{Engine, host, mismatch, task};
use crate::error::Error;
use crate::hash;
use crate::machine::MachineExt;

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
        let exclude = root.join(
            self.git(&["rev-parse", "--git-path", "info/exclude"])?
                .trim_end(),
        );
        let rules = fs::read_to_string(&exclude).unwrap_or_default();
        records::write(&exclude, format!("{rules}\n{}\n", IGNORED.join("\n")))?;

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
        let mut pairs = task::PROTECTED
            .iter()
            .zip(before.into_iter().zip(digests()));
        match pairs.find(|(_, (before, after))| before != after) {
            Some((folder, _)) => Err(Error::Harness(format!(
                "the setup session changed {folder}/"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn run_session(&mut self, request: &RunSession) -> Result<(), Error> {
        let checkpoint = Checkpoint::read(&self.campaign.root)?;
        let iteration = format!("ideation/iter{}", request.iteration);
        let name = match request.role {
            Role::LensPlanner | Role::Selector => format!("{iteration}/{}", request.role.name()),
            Role::Member => format!(
                "{iteration}/{}_{}",
                host::name(self.campaign.host),
                request.model
            ),
            _ => request.branch.clone(),
        };
        let mut plan = self.plan(request.role, &name, &request.directory, checkpoint.harness);
        plan.task = format!("Work on this brief.\n\n{}", checkpoint.brief);
        if plan.module() == Module::Ideation {
            plan.stream = self
                .campaign
                .root
                .join(format!(".kapso/{name}.stream.jsonl"));
        }
        self.session(&plan)
    }

    pub(crate) fn resume(&self) -> Result<(), Error> {
        let (launched, loaded) = (
            Checkpoint::read(&self.campaign.root)?.harness,
            self.identity(),
        );
        // The hash covers the name and the version. A harness may have moved since.
        if launched.as_ref().map(|identity| &identity.hash)
            != loaded.as_ref().map(|identity| &identity.hash)
        {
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
