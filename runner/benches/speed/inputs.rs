//! Inputs of a chosen size.

use std::fs;
use std::path::{Path, PathBuf};

fn write(path: PathBuf, text: &str) -> anyhow::Result<PathBuf> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(&path, text)?;
    Ok(path)
}

/// A Harness package with so many steps. Forty make about 2 KB.
pub(crate) fn package(folder: &Path, steps: usize) -> anyhow::Result<PathBuf> {
    let body = String::from_iter(
        (0..steps).map(|n| format!("\n    (bind line-{n} \"Step {n} of the whole plan.\")")),
    );
    let head = "(manifest (id example) (version \"1.0.0\") (title \"Example\"))\n\
        (contract (purpose \"Name each step.\"))";
    write(
        folder.join(format!("{steps}.hns")),
        &format!("{head}\n(eval\n  (seq{body}\n    line-0))\n"),
    )
}

/// A Kapso harness with so many skills, and no requirements file.
pub(crate) fn harness(folder: &Path, skills: usize) -> anyhow::Result<PathBuf> {
    let (root, names) = (
        folder.join(format!("harness-{skills}")),
        Vec::from_iter((0..skills).map(|n| format!("skill-{n}"))),
    );
    for name in &names {
        let text = format!(
            "---\nname: {name}\ndescription: Handles one kind of report.\n---\nRead it twice.\n"
        );
        write(root.join(format!("skills/{name}/SKILL.md")), &text)?;
    }
    let manifest = format!(
        "schema_version: 1\nname: example\nversion: 1.0.0\ndescription: An example.\n\
            modules:\n  implementation:\n    skills: [{}]\n",
        names.join(", ")
    );
    write(root.join("harness.yaml"), &manifest)?;
    write(
        root.join("instructions/guardrails.md"),
        &format!("Use these skills: {}.\n", names.join(", ")),
    )?;
    Ok(root)
}

/// The Kapso corpus, with so many copies of its written cases.
pub(crate) fn corpus(folder: &Path, copies: usize) -> anyhow::Result<PathBuf> {
    let root = folder.join(format!("corpus-{copies}"));
    let files = harnesscheck_corpus::Files::read(Path::new(env!("CARGO_MANIFEST_DIR")))?;
    let is_wanted = |path: &str| path.contains("/kapso") && !path.ends_with("/transforms.yaml");
    for (path, text) in files.iter().filter(|(path, _)| is_wanted(path)) {
        let is_of_cases = path.starts_with("fixtures/") && !path.ends_with("/bases.yaml");
        for copy in 0..if is_of_cases { copies } else { 1 } {
            let path = if is_of_cases {
                path.replace(".yaml", &format!("/copy-{copy}.yaml"))
            } else {
                path.to_owned()
            };
            write(root.join(path), text)?;
        }
    }
    Ok(root)
}
