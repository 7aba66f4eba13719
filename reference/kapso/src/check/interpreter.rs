//! Asking the `python3` on `PATH` what it has installed.

use std::collections::{BTreeSet, HashMap};
use std::io;

use pep508_rs::MarkerEnvironment;
use serde::Deserialize;
use serde_json::json;

use super::folder::Folder;
use super::probe;
use crate::files::holding;
use crate::process::{self, Limit};

/// What `interpreter.py` prints.
#[derive(Deserialize)]
pub(super) struct Interpreter {
    pub(super) markers: MarkerEnvironment,
    pub(super) installed: HashMap<String, Option<String>>,
}

/// The interpreter reads the metadata of the packages that `names` has, and imports none of them.
pub(super) fn ask(folder: &Folder<'_>, names: &BTreeSet<&str>) -> io::Result<Interpreter> {
    let mut python = probe::command(folder, "python3")
        .ok_or_else(|| io::Error::other("none is on PATH outside the harness"))?;
    let machine = folder.machine;
    let python_path = (machine.env.get("PYTHONPATH")).filter(|value| !value.is_empty());
    let python_path = (python_path.into_iter().flat_map(std::env::split_paths))
        .map(|entry| machine.cwd.join(entry).display().to_string());
    let question = json!({
        "harness": folder.root.to_string_lossy(),
        "python_path": Vec::from_iter(python_path),
        "virtual_environment": probe::own_virtual_environment(folder).map(|path| path.display().to_string()),
        "names": names,
    });
    python
        .args(["-I", "-S", "-c", include_str!("interpreter.py")])
        .stdin(holding(&question.to_string())?);
    let output = process::output(&mut python, Limit::Total, machine)?;
    if !output.status.success() {
        return Err(io::Error::other(format!("it ended with {}", output.status)));
    }
    let stdout = String::from_utf8_lossy(&output.stdout);
    let answer = stdout.lines().last().unwrap_or_default();
    Ok(serde_json::from_str(answer)?)
}
