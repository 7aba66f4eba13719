//! How cost grows with size, and what the whole suite costs.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::medians;
use crate::spawns::{check, stateless};
use crate::{BINARY, cartridges, inputs};

type Input = fn(&Path, usize) -> anyhow::Result<PathBuf>;

pub(crate) fn tenfold(folder: &Path) -> anyhow::Result<()> {
    let run = |corpus: &Path| {
        let mut command = stateless(folder);
        command.arg("--corpus").arg(corpus);
        vec![command]
    };
    let compare = |name: &str, input: Input, size: usize, job: &dyn Fn(&Path) -> Vec<Command>| {
        let [small, large] = medians(
            5,
            [job(&input(folder, size)?), job(&input(folder, 10 * size)?)],
        )?;
        println!(
            "  ten times the {name}: {:.1} times the time ({small}; then {large})",
            large.seconds / small.seconds
        );
        anyhow::Ok(())
    };
    compare("cases", inputs::corpus, 1, &run)?;
    compare("cartridge", cartridges::generated, 200, &check)?;
    compare("skills of a harness", inputs::harness, 200, &check)?;
    compare("program", inputs::package, 200, &check)
}

/// The baseline is the one case that must wait longest, since nothing can make a run shorter than that.
pub(crate) fn whole(folder: &Path) -> anyhow::Result<()> {
    let run = |filter: &str| {
        let mut command = Command::new(&*BINARY);
        command
            .args(["--profile", "all", "--filter", filter, "--out"])
            .arg(folder);
        vec![command]
    };
    let [longest, all] = medians(1, [run("**/two-minutes-are-thirty-seconds"), run("**")])?;
    println!(
        "  every profile: {:.2} times its longest case ({all}; that case {longest})",
        all.seconds / longest.seconds
    );
    Ok(())
}
