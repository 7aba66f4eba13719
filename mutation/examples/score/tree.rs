//! A copy of the checkout, in which one mutant at a time is built.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::ensure;
use harnesscheck_engine::Launcher;

use crate::mutant::Mutant;

/// A mutant may allocate without end. This is in KiB.
const CAPPED: &str = r#"ulimit -d 2000000; exec "$0""#;

pub(crate) struct Tree(PathBuf);

impl Tree {
    /// Brings `folder` up to date with `checkout`, and builds it, from the objects of `sibling` if it has none.
    pub(crate) fn new(
        checkout: &Path,
        folder: PathBuf,
        sibling: Option<&Self>,
    ) -> anyhow::Result<Self> {
        let tracked = succeeded(
            Command::new("git")
                .args(["ls-files", "-z"])
                .current_dir(checkout),
        )?;
        for file in String::from_utf8(tracked.stdout)?.split_terminator('\0') {
            let (bytes, copy) = (fs::read(checkout.join(file))?, folder.join(file));
            if fs::read(&copy).ok().as_ref() != Some(&bytes) {
                fs::create_dir_all(copy.parent().unwrap_or(&folder))?;
                fs::write(copy, bytes)?;
            }
        }
        if let Some(sibling) = sibling.filter(|_| !folder.join("target").exists()) {
            succeeded(
                Command::new("cp")
                    .arg("-a")
                    .args([&sibling.0.join("target"), &folder]),
            )?;
        }
        let tree = Self(folder);
        tree.restore()?;
        Ok(tree)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.0
    }

    /// Builds the adapter with no mutant in it.
    pub(crate) fn restore(&self) -> anyhow::Result<()> {
        succeeded(&mut self.build()).map(drop)
    }

    /// Whether it compiles. If so, the adapter is that mutant until the next one is built.
    pub(crate) fn mutate(&self, mutant: &Mutant) -> anyhow::Result<bool> {
        let path = self.0.join(&mutant.file);
        let text = fs::read_to_string(&path)?;
        fs::write(&path, mutant.applied_to(&text))?;
        let built = self.build().output();
        fs::write(&path, text)?;
        let built = built?;
        let complaint = String::from_utf8_lossy(&built.stderr);
        let is_refused =
            complaint.contains(&format!("{}:", mutant.file)) || complaint.contains("error[E");
        ensure!(built.status.success() || is_refused, "{complaint}");
        Ok(built.status.success())
    }

    pub(crate) fn launcher(&self) -> Launcher {
        let adapter = self.0.join("target/mutant/examples/adapter");
        let adapter = adapter.to_string_lossy().into_owned();
        Launcher::new("sh", vec!["-c".into(), CAPPED.into(), adapter])
    }

    fn build(&self) -> Command {
        let mut cargo = Command::new("cargo");
        cargo
            .args([
                "build",
                "--quiet",
                "--profile",
                "mutant",
                "--target-dir",
                "target",
            ])
            .args(["--package", "harnesscheck-mutation", "--example", "adapter"])
            .args(["--no-default-features", "--features", "adapter"])
            .current_dir(&self.0);
        cargo
    }
}

fn succeeded(command: &mut Command) -> anyhow::Result<Output> {
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {complaint}");
    Ok(output)
}
