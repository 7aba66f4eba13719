//! The program that the engine runs in place of a coding host, and what it saw.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use harnesscheck_protocol::kapso::{Role, Session};
use serde_json::{Value, json};

use super::judge::read_text;
use super::machine::{Site, own_path};
use super::scenario::Play;

/// What its script runs.
pub(super) const PROGRAMS: [&str; 6] = ["cat", "cp", "find", "mkdir", "rm", "sleep"];

pub(super) struct StandIn {
    folder: PathBuf,
    /// How many runs of each role have been collected.
    collected: BTreeMap<String, usize>,
}

impl StandIn {
    pub(super) fn new(site: &Site, plays: &BTreeMap<Role, Vec<Play>>) -> io::Result<Self> {
        let quote = |text: &str| {
            shlex::try_quote(text)
                .map(String::from)
                .map_err(io::Error::other)
        };
        let folder = site.root().join("host");
        fs::create_dir_all(folder.join("plays"))?;
        let script = format!(
            "folder={}\nroot={}\nPATH={}\n{}",
            quote(&folder.to_string_lossy())?,
            quote(&site.root().to_string_lossy())?,
            quote(&own_path())?,
            include_str!("stand_in.sh")
        );
        fs::write(folder.join("stand-in.sh"), script)?;
        for (role, plays) in plays {
            for (run, play) in (1..).zip(plays) {
                let path = folder.join(format!("plays/{}-{run}", role.name()));
                play.writes.create(&path)?;
                let mut rest = String::new();
                for (file, _) in play.writes.0.iter().filter(|(_, entry)| entry.is_none()) {
                    rest += &format!("rm -f \"$root\"/{}\n", quote(file)?);
                }
                if play.takes_seconds > 0 {
                    rest += &format!("sleep {}\n", play.takes_seconds);
                }
                fs::write(path.with_extension("sh"), rest)?;
            }
        }
        Ok(Self {
            folder,
            collected: BTreeMap::new(),
        })
    }

    pub(super) fn command(&self) -> Vec<String> {
        vec![
            "/bin/sh".into(),
            self.folder.join("stand-in.sh").display().to_string(),
        ]
    }

    /// Its runs since the last call, by role, each with what the adapter `reported` of it.
    pub(super) fn collect(&mut self, reported: &[Session]) -> Value {
        let seen = self.folder.join("seen");
        let names = seen
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.file_name());
        let mut totals = BTreeMap::<String, usize>::new();
        for name in names {
            let name = name.to_string_lossy();
            *totals
                .entry(name.rsplit_once('-').unwrap_or_default().0.to_owned())
                .or_default() += 1;
        }
        let mut runs = json!({});
        for (role, total) in totals {
            let earlier = self.collected.insert(role.clone(), total).unwrap_or(0);
            let mut reported = reported
                .iter()
                .filter(|session| session.role.name() == role);
            let new = (earlier + 1..=total)
                .map(|run| observe(&seen.join(format!("{role}-{run}")), reported.next()));
            if total > earlier {
                runs[&role] = new.collect();
            }
        }
        runs
    }
}

fn observe(seen: &Path, reported: Option<&Session>) -> Value {
    let read = |name| read_text(&seen.join(name)).unwrap_or_default();
    let (directory, arguments) = (
        PathBuf::from(read("directory").trim_end()),
        read("arguments"),
    );
    let arguments: Vec<&str> = arguments.split_terminator('\0').collect();
    let (holds, head, root) = (read("holds"), read("head"), read("root"));
    let observed = json!({
        "directory": directory,
        "harness_root": (!root.is_empty()).then(|| fs::canonicalize(&root).unwrap_or(root.into())),
        "prompt": read("prompt"),
        "holds": Vec::from_iter(holds.lines().filter_map(|path| path.strip_prefix("./"))),
        "commit": head.lines().next(),
        "detached": head.lines().nth(1) == Some("HEAD"),
        "settings": passed(&arguments, "--settings", &directory),
        "agents": passed(&arguments, "--agents", &directory),
        "arguments": arguments,
    });
    let mut run = reported.map_or(json!({}), |session| json!(session));
    harnesscheck_corpus::lay_over(&mut run, observed);
    run
}

/// The JSON that follows `flag`, given inline or as a file.
fn passed(arguments: &[&str], flag: &str, directory: &Path) -> Option<Value> {
    let apart = arguments
        .windows(2)
        .find(|pair| pair[0] == flag)
        .map(|pair| pair[1]);
    let value = apart.or_else(|| {
        arguments
            .iter()
            .find_map(|it| it.strip_prefix(flag)?.strip_prefix('='))
    })?;
    let text = read_text(&directory.join(value));
    serde_json::from_str(text.as_deref().unwrap_or(value)).ok()
}
