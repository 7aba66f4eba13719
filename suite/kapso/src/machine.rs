//! Laying a scenario out in a folder of its own. Only what it uses is made, and only a scenario
//! with repositories starts a process.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, io};

use harnesscheck_engine::{find_program, python};
use harnesscheck_protocol::kapso::Machine;

use super::scenario::Scenario;
use super::tree::{Entry, Special, Tree};

/// A case's folder, and the machine that it is.
pub(super) struct Site {
    pub(super) machine: Machine,
    /// What `$NAME` stands for in the case's text.
    variables: BTreeMap<String, String>,
}

impl Site {
    pub(super) fn new(scenario: &Scenario, folder: std::path::PathBuf) -> io::Result<Self> {
        let root = folder.clone();
        let inside = |name: &str| root.join(name).display().to_string();
        let mut site = Self {
            variables: [
                ("ROOT", root.display().to_string()),
                ("HARNESS", inside(scenario.at())),
            ]
            .map(|(name, path)| (format!("${name}"), path))
            .into(),
            machine: Machine {
                env: [
                    ("PATH".into(), inside("bin")),
                    ("HOME".into(), inside("home")),
                ]
                .into(),
                bundled: root.join("bundled"),
                config: scenario.config.clone(),
                cwd: root.clone(),
            },
        };
        let env = scenario
            .env
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.clone()?)));
        site.machine.env.extend(env);
        site.machine.config.store = scenario.config.store.as_ref().map(|it| site.expand(it));

        let harness = scenario.harness("0.1.0");
        for at in scenario
            .also_at
            .iter()
            .map(String::as_str)
            .chain([scenario.at()])
        {
            harness.create(&root.join(at))?;
        }
        let mut files = Tree::default();
        for name in &scenario.programs {
            files.add(
                format!("bin/{name}"),
                Entry::Special(Special::Script("exit 0".into())),
            );
        }
        if let Some(packages) = &scenario.python {
            add_python(&mut files, packages)?;
        }
        if scenario.campaign.is_some() || !scenario.remotes.is_empty() {
            site.add_git(&mut files, scenario)?;
        }
        files.0.extend(scenario.files.0.clone());
        files.create(&root)?;
        Ok(site)
    }

    pub(super) fn root(&self) -> &Path {
        &self.machine.cwd
    }

    pub(super) fn define(&mut self, name: &str, value: impl ToString) {
        self.variables.insert(format!("${name}"), value.to_string());
    }

    pub(super) fn expand(&self, text: &str) -> String {
        // In reverse, so that `$HASH10` comes before `$HASH1`.
        let variables = self
            .variables
            .iter()
            .rev()
            .filter(|(name, _)| text.contains(*name));
        variables.fold(text.to_owned(), |text, (name, value)| {
            text.replace(name, value)
        })
    }

    /// A program with this machine's environment, and none of the runner's.
    pub(super) fn command(&self, program: &Path, directory: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.machine.env)
            .current_dir(directory);
        command
    }

    /// A git that reads only the case's configuration, and can reach only local repositories.
    fn add_git(&mut self, files: &mut Tree, scenario: &Scenario) -> io::Result<()> {
        let mut config =
            "[user]\nname = harnesscheck\nemail = harnesscheck@example.invalid\n".to_owned();
        for (index, url) in scenario.remotes.keys().enumerate() {
            let local = self.root().join(format!("remotes/{index}"));
            config += &format!("[url \"file://{}\"]\ninsteadOf = {url}\n", local.display());
        }
        files.add("home/.gitconfig", Entry::Text(config));
        files.add("bin/git", link(find_program("git")?.display()));
        let env = [("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_ALLOW_PROTOCOL", "file")];
        self.machine
            .env
            .extend(env.map(|(name, value)| (name.into(), value.into())));
        Ok(())
    }
}

fn link(target: impl ToString) -> Entry {
    Entry::Special(Special::Link(target.to_string()))
}

/// Makes the case's folder a virtual environment, so `python3` is real and has only these packages.
fn add_python(files: &mut Tree, packages: &BTreeMap<String, Option<String>>) -> io::Result<()> {
    let python = python()?;
    let (program, series) = (&python.program, &python.series);
    let home = Path::new(program)
        .parent()
        .unwrap_or(Path::new("/"))
        .display();
    files.add("bin/python3", link(program));
    files.add(
        "pyvenv.cfg",
        Entry::Text(format!(
            "home = {home}\ninclude-system-site-packages = false\n"
        )),
    );
    for (name, version) in packages
        .iter()
        .filter_map(|(name, it)| Some((name, it.as_ref()?)))
    {
        let folder = format!(
            "{}-{version}.dist-info",
            name.replace('-', "_").to_lowercase()
        );
        files.add(
            format!("lib/python{series}/site-packages/{folder}/METADATA"),
            Entry::Text(format!(
                "Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            )),
        );
    }
    Ok(())
}

pub(super) fn own_path() -> String {
    env::var("PATH").unwrap_or_default()
}
