//! "Staging": the harvest, and the two learning crews.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use harnesscheck_protocol::kapso::{Host, Identity, Module, Role};
use serde::Serialize;
use walkdir::WalkDir;

use super::plan::Plan;
use super::records::{Checkpoint, now};
use super::{Engine, hash_of};
use crate::error::Error;
use crate::files::{remove, write};
use crate::plugin_root::quote;

const HOST_FOLDERS: [&str; 3] = [".claude", ".agents", ".codex"];
const GUIDANCE: &str = "harness-guidance.md";

#[derive(Serialize)]
struct Trajectory {
    schema_version: u32,
    harness: Option<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    learning_harness: Option<Identity>,
}

impl Engine<'_> {
    /// Returns the bundle and the workers' launcher.
    pub(crate) fn learn(&mut self, directory: &Path) -> Result<(PathBuf, PathBuf), Error> {
        let checkpoint = Checkpoint::read(&self.campaign.root)?;
        self.require_same_name(&checkpoint)?;
        self.require(&[Module::Learning])?;

        let id = format!("{:.0}", now() * 1e6);
        let bundle = directory.join("trajectories").join(&id);
        harvest(&self.campaign.root, &bundle)?;
        let is_another = hash_of(&self.identity()) != hash_of(&checkpoint.harness);
        let trajectory = Trajectory {
            schema_version: 1,
            harness: checkpoint.harness,
            learning_harness: self.identity().filter(|_| is_another),
        };
        let text = serde_yaml::to_string(&trajectory).map_err(io::Error::other)?;
        write(&bundle.join("trajectory.yaml"), text)?;

        self.mine(&bundle, &directory.join("learning/mining").join(&id))?;
        let launcher = self.update(&directory.join(format!("learning/runs/lr_{id}")))?;
        Ok((bundle, launcher))
    }

    fn learning_plan(&self, role: Role, name: &str, directory: &Path, run: &Path) -> Plan {
        self.plan(role, name, directory, self.identity())
            .recorded_in(run, name)
    }

    fn mine(&mut self, bundle: &Path, run: &Path) -> Result<(), Error> {
        let mined = self.session(&Plan {
            home: bundle.to_owned(),
            task: "Mine this trajectory for lessons.".into(),
            ..self.learning_plan(Role::MiningLead, "lead", bundle, run)
        });
        // The staging goes with the session, however that ended.
        HOST_FOLDERS
            .iter()
            .try_for_each(|folder| remove(&bundle.join(folder)))?;
        mined
    }

    fn update(&mut self, run: &Path) -> Result<PathBuf, Error> {
        fs::create_dir_all(run)?;
        let workers = Plan {
            host: Host::Codex,
            ..self.learning_plan(Role::Worker, "workers", run, run)
        };
        let (mut worker, guidance) = self.stage(&workers)?;
        if !guidance.is_empty() {
            write(&run.join(GUIDANCE), guidance)?;
            worker.prompt = format!("Read {} first.\n", run.join(GUIDANCE).display());
        }
        let launcher = run.join("launch-worker.sh");
        let words: Vec<String> = worker.command.iter().map(|word| quote(word)).collect();
        let script = format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" "));
        write(&launcher, script)?;
        worker.command = vec!["/bin/sh".into(), launcher.display().to_string()];

        self.session(&Plan {
            task: format!(
                "Apply the lessons. Start a worker with sh {}.",
                launcher.display()
            ),
            ..self.learning_plan(Role::UpdateLead, "lead", run, run)
        })?;
        self.run(&workers, worker)?;
        Ok(launcher)
    }
}

fn harvest(root: &Path, bundle: &Path) -> io::Result<()> {
    let is_kept = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        name != ".git" && HOST_FOLDERS.iter().all(|folder| name != *folder) && path != bundle
    };
    fs::create_dir_all(bundle)?;
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| is_kept(entry.path())) {
        let entry = entry.map_err(io::Error::other)?;
        let target = bundle.join(entry.path().strip_prefix(root).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(target)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
