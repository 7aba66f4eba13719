//! "check": what `environment` asks of the machine. Every module needs all of it.

use harnesscheck_protocol::kapso::Module;

use super::folder::Folder;
use super::manifest::{MANIFEST, Manifest, Word};
use super::{probe, requirements};
use crate::letter_case;
use crate::machine::MachineExt;
use crate::process::{self, Limit};
use crate::rule::Rule;

pub(super) fn check(folder: &mut Folder<'_>, manifest: &Manifest) {
    match &manifest.python {
        Some(Word { text, .. }) if folder.root.join(text).is_file() => {
            requirements::check(folder, text)
        }
        Some(Word { text, line }) => {
            let hint = letter_case::hint(folder.root, text);
            let message = format!("`environment.python` names {text}, which is not a file{hint}");
            folder.add(MANIFEST, Rule::RequirementsFile, Some(*line), &message);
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
    if let Some(line) = manifest.gpu
        && let Err(why) = find_gpu(folder)
    {
        let message = format!("an NVIDIA GPU is needed, and `nvidia-smi -L` {why}");
        folder
            .about(MANIFEST)
            .need(Rule::Gpu, line, &Module::ALL, message);
    }
}

fn find_gpu(folder: &Folder<'_>) -> Result<(), String> {
    let output = probe::command(folder, "nvidia-smi")
        .map(|mut command| process::output(command.arg("-L"), Limit::Total, folder.machine));
    match output {
        Some(Ok(output)) if output.status.success() => Ok(()),
        Some(Err(cause)) => Err(format!("failed ({cause})")),
        _ => Err("finds none".into()),
    }
}
