//! The checker of Kapso harness folders.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use harnesscheck_engine::SIGNING_KEY_VARIABLE;
use harnesscheck_kapso::{self as kapso, GitReference, Store};
use harnesscheck_protocol::kapso::{Config, Machine};
use harnesscheck_reference_common::Finding;

use crate::check::checker::{Checked, Checker};
use crate::check::options::Options;

/// A folder with either is a harness, so that a missing manifest is a finding.
const MARKERS: [&str; 2] = ["harness.yaml", "instructions/guardrails.md"];

/// Showing an excerpt costs a pass over its file, so only the first findings get one.
const MAX_EXCERPTS: usize = 50;

/// Showing an excerpt also takes memory for each line of its file.
const MAX_EXCERPTED_BYTES: usize = 64 << 10;

pub(super) const CHECKER: Checker = Checker {
    artifacts: "a folder with a harness.yaml, or a git reference to one",
    recognises,
    check,
};

fn recognises(path: &Path) -> bool {
    let has = |marker: &&str| kapso::find_in_any_case(path, marker).is_some();
    MARKERS.iter().any(has)
}

fn check(path: &Path, _: &Options) -> anyhow::Result<Option<Checked>> {
    let machine = this_machine()?;
    if recognises(path) {
        return Ok(Some(inspect(path, &machine)));
    }
    let Some(reference) = git_reference(path, &machine)? else {
        return Ok(None);
    };
    // A store of its own, so that a branch is checked at its tip and Kapso's store is left alone.
    let store = Store::temporary(&machine)?;
    let fetched = store
        .fetch(&reference)
        .context("cannot fetch the harness")?;
    Ok(Some(inspect(&fetched, &machine)))
}

fn this_machine() -> anyhow::Result<Machine> {
    let env = std::env::vars_os().filter(|(name, _)| name != SIGNING_KEY_VARIABLE);
    let env =
        env.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    Ok(Machine {
        cwd: std::env::current_dir().context("cannot find the working folder")?,
        env: env.collect(),
        bundled: PathBuf::new(),
        config: Config::default(),
    })
}

/// A mistyped file in a folder that exists, such as `dist/a@1.acx`, is not looked for on GitHub.
fn git_reference(path: &Path, machine: &Machine) -> anyhow::Result<Option<GitReference>> {
    let is_local = path
        .iter()
        .next()
        .is_some_and(|first| Path::new(first).exists());
    let Some(text) = path.to_str().filter(|_| !is_local) else {
        return Ok(None);
    };
    match kapso::Reference::parse(text, machine) {
        Ok(kapso::Reference::Git(reference)) => Ok(Some(reference)),
        Err(error) if text.contains(':') => Err(error.into()),
        _ => Ok(None),
    }
}

fn inspect(root: &Path, machine: &Machine) -> Checked {
    let mut inspection = kapso::inspect(root, machine);
    add_excerpts(root, &mut inspection.findings);
    Checked {
        identity: inspection
            .hash
            .as_ref()
            .map(|hash| format!("sha256:{hash}")),
        description: inspection.title(),
        counts: Some(inspection.counts()),
        ..Checked::new("kapso-harness", inspection.findings)
    }
}

fn add_excerpts(root: &Path, findings: &mut [Finding]) {
    let mut sources = BTreeMap::new();
    for finding in findings.iter_mut().take(MAX_EXCERPTS) {
        let (Some(file), Some(line)) = (&finding.file, finding.line) else {
            continue;
        };
        // A line of mcp.json may hold a credential, which must not reach a log.
        if file == "mcp.json" {
            continue;
        }
        let source = sources.entry(file.clone()).or_insert_with(|| {
            let text = kapso::read_text(&root.join(file)).ok()?;
            (text.len() <= MAX_EXCERPTED_BYTES).then(|| Arc::<str>::from(text))
        });
        finding.bytes = source.as_deref().and_then(|text| line_bytes(text, line));
        finding.source = source.clone();
    }
}

/// Where a line is, less its indentation. Nothing if it holds a credential.
fn line_bytes(text: &str, line: usize) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let before: usize = lines
        .by_ref()
        .take(line.checked_sub(1)?)
        .map(str::len)
        .sum();
    let shown = lines.next()?.trim_end();
    let end = before + shown.len();
    (!kapso::holds_credential(shown)).then(|| end - shown.trim_start().len()..end)
}
