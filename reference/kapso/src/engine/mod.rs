//! The part of Kapso's engine that the page describes: what happens around a coding session.
//!
//! It keeps nothing in memory between verbs. All that it knows of a campaign is in the records.

mod guidance;
mod host;
mod learning;
mod records;
mod servers;
mod session;
mod staging;
mod task;
mod verification;

use std::fs;
use std::path::Path;

use harnesscheck_protocol::kapso::{Budget, Campaign, Identity, Module, Role, RunSession, Session};

pub(crate) use host::{Launch, run};
use records::{Checkpoint, Setup};
use session::Plan;

use crate::Error;
use crate::git::git;
use crate::harness::{Harness, label};
use crate::hash;
use crate::machine::Surroundings;
use crate::service::Seams;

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

pub(crate) struct Engine<'a> {
    pub(crate) campaign: &'a Campaign,
    pub(crate) harness: Option<&'a Harness>,
    pub(crate) seams: &'a dyn Seams,
    /// Each run of the host so far.
    pub(crate) sessions: &'a mut Vec<Session>,
}

impl Engine<'_> {
    fn identity(&self) -> Option<Identity> {
        self.harness.map(|harness| harness.identity.clone())
    }

    fn has_content(&self, module: Module) -> bool {
        self.harness
            .is_some_and(|harness| harness.has_content(module))
    }

    fn git(&self, arguments: &[&str]) -> Result<String, Error> {
        git(&self.campaign.machine, &self.campaign.root, arguments)
    }

    /// "Python": a verb refuses an unmet need of its own modules.
    fn require(&self, modules: &[Module]) -> Result<(), Error> {
        let missing = self
            .harness
            .map(|it| it.missing_for(modules))
            .unwrap_or_default();
        match missing.is_empty() {
            true => Ok(()),
            false => Err(Error::Harness(format!(
                "this machine lacks: {}",
                missing.join("; ")
            ))),
        }
    }

    /// "Python": `deploy` and `learn` take a later version of the build's harness, and no other.
    fn require_same_name(&self, built: &Checkpoint) -> Result<(), Error> {
        let loaded = self.identity();
        match &loaded {
            Some(it)
                if built
                    .harness
                    .as_ref()
                    .is_none_or(|built| built.name != it.name) =>
            {
                Err(Error::Harness(mismatch(&built.harness, &loaded)))
            }
            _ => Ok(()),
        }
    }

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
        let digests = || task::PROTECTED.map(|folder| digest(&root.join(folder)));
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
        if launched.as_ref().map(|it| &it.hash) != loaded.as_ref().map(|it| &it.hash) {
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

fn mismatch(built: &Option<Identity>, loaded: &Option<Identity>) -> String {
    let [built, loaded] = [built, loaded].map(|it| it.as_ref().map_or("no harness".into(), label));
    format!("the campaign was launched with {built}, and {loaded} is loaded")
}

/// Nothing for a folder that is absent or unreadable.
fn digest(folder: &Path) -> Option<String> {
    hash::entries(folder)
        .and_then(|entries| hash::hash(folder, &entries))
        .ok()
}
