//! Starting a program of the machine's so that it loads nothing from the harness.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::folder::Folder;
use crate::machine::{MachineExt, is_search_path};

/// The first `program` on `PATH` that is not the harness's own. Neither its working folder nor
/// its environment leads into the harness.
pub(super) fn command(folder: &Folder<'_>, program: &str) -> Option<Command> {
    let (machine, root) = (folder.machine, folder.root.canonicalize().ok()?);
    let program = machine
        .find_all(program)
        .find(|path| !is_inside(path, &root))?;
    // The user's own folder is kept where it can be, since it chooses the version that pyenv runs.
    let cwd = match is_inside(&machine.cwd, &root) {
        true => root.parent().unwrap_or(Path::new("/")),
        false => &machine.cwd,
    };
    let leads_inside = |path: &str| path.contains('/') && is_inside(&cwd.join(path), &root);
    let mut command = machine.command(&program);
    for (name, value) in &machine.env {
        // `LD_PRELOAD` may also part its entries with spaces.
        let is_safe = |entry: &&str| {
            let is_relative = is_search_path(name) && !entry.starts_with('/');
            !is_relative && !leads_inside(entry) && !entry.split(' ').any(leads_inside)
        };
        match Vec::from_iter(value.split(':').filter(is_safe)).join(":") {
            kept if kept.is_empty() => command.env_remove(name),
            kept => command.env(name, kept),
        };
    }
    command.current_dir(cwd);
    Some(command)
}

/// The virtual environment of the first `python3` on `PATH`, if it is inside the harness.
pub(super) fn own_virtual_environment(folder: &Folder<'_>) -> Option<PathBuf> {
    let python = folder.machine.find("python3")?;
    let root = folder.root.canonicalize().ok()?;
    let prefix = python.parent()?.parent()?;
    (is_inside(&python, &root) && prefix.join("pyvenv.cfg").is_file()).then(|| prefix.to_owned())
}

/// Whether `path` ends in `root` or passes through it, with links followed.
fn is_inside(path: &Path, root: &Path) -> bool {
    let mut steps = path.ancestors().filter_map(|step| step.canonicalize().ok());
    steps.any(|step| step.starts_with(root))
}
