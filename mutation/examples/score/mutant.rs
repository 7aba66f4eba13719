//! The mutants that `cargo-mutants` proposes, in a seeded order.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// The adapter runs with no seeded fault and on SQLite, so a mutant of these would change nothing.
const LEFT_OUT: [&str; 3] = [
    "**/seeded_faults/**",
    "**/seeded_faults.rs",
    "**/postgres.rs",
];

#[derive(Deserialize)]
pub(crate) struct Mutant {
    /// `FILE:LINE:COLUMN: WHAT`.
    pub(crate) name: String,
    pub(crate) file: String,
    /// `FILE: WHAT #N`, which an edit elsewhere in the file does not change.
    #[serde(skip)]
    pub(crate) key: String,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

/// Lines and characters count from 1.
#[derive(Deserialize)]
struct Place {
    line: usize,
    column: usize,
}

impl Place {
    fn offset(&self, text: &str) -> usize {
        let lines = text.split_inclusive('\n').take(self.line - 1);
        let start: usize = lines.map(str::len).sum();
        let before = text[start..].chars().take(self.column - 1);
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

impl Mutant {
    pub(crate) fn applied_to(&self, text: &str) -> String {
        let mut mutated = text.to_owned();
        let span = self.span.start.offset(text)..self.span.end.offset(text);
        mutated.replace_range(span, &self.replacement);
        mutated
    }
}

pub(crate) fn rank(seed: &str, key: &str) -> [u8; 32] {
    Sha256::digest(format!("{seed}\n{key}")).into()
}

pub(crate) fn list(root: &Path, package: &str, seed: &str) -> anyhow::Result<Vec<Mutant>> {
    let output = Command::new("cargo")
        .args([
            "mutants",
            "--list",
            "--json",
            "--no-shuffle",
            "--package",
            package,
        ])
        .args(LEFT_OUT.iter().flat_map(|glob| ["--exclude", glob]))
        .current_dir(root)
        .output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`cargo mutants`: {complaint}");
    let mut mutants: Vec<Mutant> = serde_json::from_slice(&output.stdout)?;
    let mut seen = HashMap::<String, usize>::new();
    for mutant in &mut mutants {
        let (_, what) = mutant
            .name
            .split_once(": ")
            .context("a name with no place")?;
        let key = format!("{}: {what}", mutant.file);
        let count = seen.entry(key.clone()).or_default();
        *count += 1;
        mutant.key = format!("{key} #{count}");
    }
    mutants.sort_by_cached_key(|mutant| rank(seed, &mutant.key));
    Ok(mutants)
}
