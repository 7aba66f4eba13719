//! "check": what `environment` asks of the machine. Every module needs all of it.

use std::path::Path;
use std::process::Command;

use harnesscheck_protocol::kapso::Module;

use super::manifest::{Manifest, Word};
use super::{Folder, MANIFEST, requirements};
use crate::machine::Surroundings;
use crate::rule::Rule;

pub(super) fn check(folder: &mut Folder<'_>, manifest: &Manifest) {
    match &manifest.python {
        Some(Word { text, .. }) if folder.root.join(text).is_file() => {
            requirements::check(folder, text)
        }
        Some(Word { text, line }) => {
            let message = format!("`environment.python` names {text}, which is not a file");
            folder
                .about(MANIFEST)
                .add(Rule::RequirementsFile, *line, message);
        }
        None => {}
    }
    for Word { text, line } in &manifest.commands {
        if folder.machine.find(text).is_none() {
            let message = format!("`{text}` is not on PATH");
            folder
                .about(MANIFEST)
                .need(Rule::Command, *line, &Module::ALL, message);
        }
    }
    if let Some(line) = manifest.gpu.filter(|_| !has_gpu(folder)) {
        let message = "an NVIDIA GPU is needed, and `nvidia-smi -L` finds none";
        folder
            .about(MANIFEST)
            .need(Rule::Gpu, line, &Module::ALL, message);
    }
}

fn has_gpu(folder: &Folder<'_>) -> bool {
    let output = probe(folder, "nvidia-smi").and_then(|mut it| it.arg("-L").output().ok());
    output.is_some_and(|output| output.status.success())
}

/// A program of the machine's, set to run outside the harness, so that it loads no file from there.
pub(super) fn probe(folder: &Folder<'_>, program: &str) -> Option<Command> {
    let mut command = folder.machine.command(&folder.machine.find(program)?);
    let (root, cwd) = (
        folder.root.canonicalize().ok()?,
        folder.machine.cwd.canonicalize().ok()?,
    );
    if cwd.starts_with(&root) {
        command.current_dir(root.parent().unwrap_or(Path::new("/")));
    }
    Some(command)
}
