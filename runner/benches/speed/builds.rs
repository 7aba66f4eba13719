//! Cold builds and the binary's size, beside those of the first release. Both trees come from git.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::measure::medians;

/// Release 0.1.0.
const BASELINE: &str = "dcbb02b";

pub(crate) fn compare(folder: &Path) -> anyhow::Result<()> {
    let trees = [unpack(BASELINE, folder)?, unpack("HEAD", folder)?];
    for words in [
        "run --locked -- --profile harness-durable",
        "build --locked --release",
    ] {
        let [old, new] = medians(1, trees.each_ref().map(|tree| vec![cargo(words, tree)]))?;
        println!(
            "  a cold `cargo {words}`: {:.2} of the processor time ({:.0} s; at {BASELINE} {:.0} s)",
            new.processor_seconds / old.processor_seconds,
            new.processor_seconds,
            old.processor_seconds
        );
    }
    let size = |tree: &PathBuf| fs::metadata(tree.join("target/release/harnesscheck"));
    let (old, new) = (size(&trees[0])?.len() as f64, size(&trees[1])?.len() as f64);
    println!(
        "  the release binary: {:.2} of the size ({:.1} MB; at {BASELINE} {:.1} MB)",
        new / old,
        new / 1e6,
        old / 1e6
    );
    Ok(())
}

/// Its crates are downloaded here, so that this is not measured.
fn unpack(commit: &str, folder: &Path) -> anyhow::Result<PathBuf> {
    let tree = folder.join(commit);
    fs::create_dir(&tree)?;
    let unpacked = Command::new("sh")
        .args(["-c", r#"git archive "$0" | tar -x -C "$1""#, commit])
        .arg(&tree)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .status()?;
    ensure!(unpacked.success(), "git does not have the commit {commit}");
    ensure!(
        cargo("fetch --locked", &tree).status()?.success(),
        "cargo could not fetch"
    );
    Ok(tree)
}

/// With none of the settings of the build that runs this.
fn cargo(words: &str, tree: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(words.split(' ')).current_dir(tree);
    for (name, _) in std::env::vars_os() {
        let is_a_setting = |name: &str| {
            let prefixes = [
                "CARGO_PROFILE_",
                "CARGO_INCREMENTAL",
                "CARGO_TARGET_DIR",
                "RUSTC_WRAPPER",
            ];
            prefixes.iter().any(|prefix| name.starts_with(prefix))
        };
        if name.to_str().is_some_and(is_a_setting) {
            cargo.env_remove(name);
        }
    }
    cargo
}
