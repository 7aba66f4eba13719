//! Recovery cases on an adapter that is slow to start, beside the time of those starts one after another.

use std::fs;
use std::path::Path;
use std::process::Command;

use harnesscheck_reports as reports;

use crate::BINARY;
use crate::measure::medians;

const START_SECONDS: f64 = 2.4;

pub(crate) fn compare(folder: &Path) -> anyhow::Result<()> {
    let script = format!("sleep {START_SECONDS}; exec \"$1\" serve");
    fs::write(folder.join("slow.sh"), script)?;
    let mut run = Command::new(&*BINARY);
    run.args(
        "--profile harness-durable --revision 1 --filter harness/recovery/** --out . --adapter"
            .split(' '),
    )
    .arg(shlex::try_join(["sh", "slow.sh", &BINARY])?)
    .current_dir(folder);
    let [run] = medians(1, [vec![run]])?;
    let results = reports::read(&folder.join("harness-durable"))?.results;
    let kills: usize = results.iter().map(|result| result.kills).sum();
    println!(
        "  {kills} kills of an adapter that waits {START_SECONDS} s to start: {:.2} of the time of as many starts ({run})",
        run.seconds / (kills as f64 * START_SECONDS)
    );
    Ok(())
}
