//! Laying a scenario out in a folder of its own. Only what the scenario uses is made.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use harnesscheck_corpus::Values;
use harnesscheck_engine::{find_program, python};
use harnesscheck_protocol::kapso::Machine;

use super::files;
use crate::scenario::{Scenario, Special, Tree};

/// A case's folder, which the implementation is told is the whole machine.
pub(super) struct CaseFolder {
    pub(super) machine: Machine,
    pub(super) values: Values,
}

impl CaseFolder {
    pub(super) fn create(scenario: &Scenario, root: PathBuf) -> io::Result<Self> {
        let inside = |name: &str| root.join(name).display().to_string();
        let mut values = Values::default();
        values.set("root", root.display().to_string());
        values.set("harness", inside(scenario.at()));

        let mut env = BTreeMap::from([
            ("PATH".into(), inside("bin")),
            ("HOME".into(), inside("home")),
        ]);
        for (name, value) in &scenario.env {
            if let Some(value) = value {
                env.insert(name.clone(), values.fill_text(value));
            }
        }
        let mut config = scenario.config.clone();
        config.store = config.store.map(|store| values.fill_text(&store));

        let harness = scenario.harness("0.1.0");
        let copies = scenario.also_at.iter().map(String::as_str);
        for at in copies.chain([scenario.at()]) {
            files::create(&harness, &root.join(at), &values)?;
        }
        let mut tree = Tree::default();
        for name in &scenario.programs {
            tree.add(format!("bin/{name}"), Special::Executable("exit 0".into()));
        }
        if let Some(packages) = &scenario.python {
            add_python(&mut tree, packages)?;
        }
        if scenario.uses_git() {
            add_git(&mut tree, &root, scenario)?;
            env.insert("GIT_CONFIG_NOSYSTEM".into(), "1".into());
            env.insert("GIT_ALLOW_PROTOCOL".into(), "file".into());
        }
        tree.0.extend(scenario.files.0.clone());
        files::create(&tree, &root, &values)?;
        Ok(Self {
            machine: Machine {
                bundled: root.join("bundled"),
                cwd: root,
                env,
                config,
            },
            values,
        })
    }

    pub(super) fn root(&self) -> &Path {
        &self.machine.cwd
    }

    /// A program with this machine's environment, and none of the runner's.
    pub(super) fn command(&self, program: &Path, directory: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.machine.env);
        // In the runner's own group it would get a Ctrl-C, after which git can spin for ever.
        command.current_dir(directory).process_group(0);
        command
    }
}

/// A git that reads only the case's configuration, and finds each remote in a local repository.
fn add_git(tree: &mut Tree, root: &Path, scenario: &Scenario) -> io::Result<()> {
    let mut config =
        "[user]\nname = harnesscheck\nemail = harnesscheck@example.invalid\n".to_owned();
    for (index, url) in scenario.remotes.keys().enumerate() {
        let root = root.display();
        config += &format!("[url \"file://{root}/remotes/{index}\"]\ninsteadOf = {url}\n");
    }
    tree.add("home/.gitconfig", config);
    let program = find_program("git")?.display().to_string();
    tree.add("bin/git", Special::Link(program));
    Ok(())
}

/// Makes the case's folder a virtual environment, so `python3` is real and has only these packages.
fn add_python(tree: &mut Tree, packages: &BTreeMap<String, Option<String>>) -> io::Result<()> {
    let python = python()?;
    let (program, series) = (&python.program, &python.series);
    let home = Path::new(program).parent().unwrap_or(Path::new("/"));
    let home = home.display();
    let config = format!("home = {home}\ninclude-system-site-packages = false\n");
    tree.add("bin/python3", Special::Link(program.to_string()));
    tree.add("pyvenv.cfg", config);
    for (name, version) in packages {
        let Some(version) = version else { continue };
        let normalized = name.replace('-', "_").to_lowercase();
        tree.add(
            format!("lib/python{series}/site-packages/{normalized}-{version}.dist-info/METADATA"),
            format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"),
        );
    }
    Ok(())
}

pub(super) fn runners_path() -> String {
    env::var("PATH").unwrap_or_default()
}

/// A mistake in the case, for which the implementation is never blamed.
pub(super) fn invalid_case(why: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, why.to_string())
}
