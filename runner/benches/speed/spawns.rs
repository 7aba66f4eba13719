//! Work beside the cost of starting a process, which is the floor of any process-per-case runner.

use std::path::Path;
use std::process::Command;

use crate::measure::medians;
use crate::{BINARY, inputs};

/// The cases of revision 1 of `kapso-check` that start neither git nor Python.
const STATELESS: &str = "--profile kapso-check --revision 1 --skip kapso/references/{git,update}/** --skip \
    kapso/check/requirements/** --skip **/missing-requirements-file";

pub(crate) fn check(path: &Path) -> Vec<Command> {
    let mut command = Command::new(&*BINARY);
    command.arg("check").arg(path);
    vec![command]
}

pub(crate) fn stateless(out: &Path) -> Command {
    let mut command = Command::new(&*BINARY);
    command.args(STATELESS.split(' ')).arg("--out").arg(out);
    command
}

fn nothing(times: usize) -> Vec<Command> {
    (0..times).map(|_| Command::new("/bin/true")).collect()
}

/// The run's time is all of it, from loading the corpus to signing the report.
pub(crate) fn compare(folder: &Path) -> anyhow::Result<()> {
    let listed = Command::new(&*BINARY)
        .arg("list")
        .args(STATELESS.split(' '))
        .output()?;
    let cases = String::from_utf8(listed.stdout)?.lines().count();
    let [spawns, run] = medians(11, [nothing(cases), vec![stateless(folder)]])?;
    println!(
        "  {cases} stateless cases: {:.2} of the rate of /bin/true ({run}; as many spawns {spawns})",
        spawns.seconds / run.seconds
    );

    let one_case =
        "--profile harness-durable --filter harness/package/identity/whitespace-and-comments";
    for words in [
        "list",
        "list --profile all",
        "explain charge-survives-a-crash",
        "explain acx/4.5",
        one_case,
    ] {
        let mut command = Command::new(&*BINARY);
        // Outside a checkout, and with a report of an earlier run to compare with.
        command.args(words.split(' ')).current_dir(folder);
        let [spawns, run] = medians(41, [nothing(20), vec![command]])?;
        println!(
            "  {words}: {:.0} spawns ({run})",
            20.0 * run.seconds / spawns.seconds
        );
    }

    for (name, path) in [
        ("a 2 KB package", inputs::package(folder, 40)?),
        ("a harness folder", inputs::harness(folder, 5)?),
    ] {
        let [spawn, checked] = medians(201, [nothing(1), check(&path)])?;
        println!(
            "  check of {name}: {:.1} times /bin/true ({checked}; a spawn {spawn})",
            checked.seconds / spawn.seconds
        );
    }
    Ok(())
}
