//! The program that the engine runs in place of a coding host, and what it records.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use harnesscheck_protocol::kapso::{Role, Session};

use super::files::{self, read_text};
use super::hosts::{self, Start};
use super::machine::{CaseFolder, invalid_case, runners_path};
use crate::observed::{Run, Sessions};
use crate::scenario::SessionRun;

/// What `stand_in.sh` runs.
pub(super) const PROGRAMS: [&str; 7] = ["cat", "cp", "env", "find", "mkdir", "rm", "sleep"];

pub(super) struct StandIn {
    folder: PathBuf,
    /// How many runs of each role have been collected.
    collected: BTreeMap<String, usize>,
    /// The run that was last collected in each directory.
    last_runs: BTreeMap<PathBuf, Run>,
}

impl StandIn {
    pub(super) fn create(
        case: &CaseFolder,
        sessions: &BTreeMap<Role, Vec<SessionRun>>,
    ) -> io::Result<Self> {
        let quote = |text: &str| {
            shlex::try_quote(text)
                .map(String::from)
                .map_err(invalid_case)
        };
        let folder = case.root().join("host");
        fs::create_dir_all(folder.join("actions"))?;
        let program = format!(
            "folder={}\nroot={}\nrunners_path={}\n{}",
            quote(&folder.to_string_lossy())?,
            quote(&case.root().to_string_lossy())?,
            quote(&runners_path())?,
            include_str!("stand_in.sh")
        );
        fs::write(folder.join("stand-in.sh"), program)?;
        for (role, runs) in sessions {
            for (number, run) in (1..).zip(runs) {
                let path = folder.join(format!("actions/{}-{number}", role.name()));
                files::create(&run.writes, &path, &case.values)?;
                let mut commands = format!("exit_code={}\n", run.exit_code);
                for (file, _) in run.writes.0.iter().filter(|(_, entry)| entry.is_none()) {
                    commands += &format!("rm -rf \"$root\"/{}\n", quote(file)?);
                }
                if run.takes_seconds > 0 {
                    commands += &format!("sleep {}\n", run.takes_seconds);
                }
                fs::write(path.with_extension("sh"), commands)?;
            }
        }
        Ok(Self {
            folder,
            collected: BTreeMap::new(),
            last_runs: BTreeMap::new(),
        })
    }

    pub(super) fn last_run_in(&self, directory: &Path) -> Option<&Run> {
        self.last_runs.get(directory)
    }

    pub(super) fn command(&self) -> Vec<String> {
        let program = self.folder.join("stand-in.sh");
        vec!["/bin/sh".into(), program.display().to_string()]
    }

    /// Its runs since the last call, each with what the adapter `reported` of it.
    pub(super) fn collect(&mut self, reported: &[Session]) -> Sessions {
        let records = self.folder.join("runs");
        let mut totals = BTreeMap::<String, usize>::new();
        for record in records.read_dir().into_iter().flatten().flatten() {
            let name = record.file_name().display().to_string();
            let (role, _) = name.rsplit_once('-').unwrap_or_default();
            *totals.entry(role.to_owned()).or_default() += 1;
        }
        let mut sessions = Sessions::default();
        for (role, total) in totals {
            let earlier = self.collected.insert(role.clone(), total).unwrap_or(0);
            let mut reported = reported
                .iter()
                .filter(|session| session.role.name() == role);
            for number in earlier + 1..=total {
                let run = observe(&records.join(format!("{role}-{number}")), reported.next());
                self.last_runs.insert((&run.directory).into(), run.clone());
                sessions.0.entry(role.clone()).or_default().push(run);
            }
        }
        sessions
    }
}

fn observe(record: &Path, reported: Option<&Session>) -> Run {
    let read = |name| read_text(&record.join(name)).unwrap_or_default();
    let directory = read("directory").trim_end().to_owned();
    let arguments = Vec::from_iter(read("arguments").split_terminator('\0').map(String::from));
    let (holds, head, variables) = (read("holds"), read("head"), read("environment"));
    let holds = BTreeSet::from_iter(holds.lines().filter_map(|path| path.strip_prefix("./")));
    let variables = variables
        .split('\0')
        .filter_map(|pair| pair.split_once('='));
    let environment: BTreeMap<String, String> = variables
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let root = environment.get("KAPSO_HARNESS_ROOT");
    let root = (root.filter(|root| !root.is_empty()))
        .map(|root| fs::canonicalize(root).unwrap_or(root.into()));
    let is_left = |folder: &&str| {
        Path::new(&directory)
            .join(folder)
            .symlink_metadata()
            .is_ok()
    };
    let left = [".claude", ".agents", ".codex"].into_iter().filter(is_left);
    Run {
        left: left.map(String::from).collect(),
        event: format!("EVENT-{}", record.file_name().unwrap_or_default().display()),
        kept: record.join("kept"),
        reported: reported.cloned(),
        harness_root: root.map(|root| root.display().to_string()),
        prompt: read("prompt"),
        holds: holds.into_iter().map(String::from).collect(),
        commit: head.lines().next().map(String::from),
        detached: head.lines().nth(1) == Some("HEAD"),
        configuration: hosts::configuration(&Start {
            arguments: &arguments,
            directory: Path::new(&directory),
            kept: Some(&record.join("kept")),
            environment: &environment,
        }),
        directory,
        arguments,
        environment,
    }
}
