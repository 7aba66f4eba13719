//! The Kapso engine, and the checker of harness folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use harnesscheck_kapso::{self as kapso, GitReference, Service, Store};
use harnesscheck_protocol::Support;
use harnesscheck_protocol::kapso::{self as wire, Machine};
use harnesscheck_suite::SIGNING_KEY_VARIABLE;

use super::{Fault, Handler, Reference};
use crate::check::{self, Checked, Excerpt, Finding, Severity};

/// A folder with either is a harness, so that a missing manifest is a finding.
const MARKERS: [&str; 2] = ["harness.yaml", "instructions/guardrails.md"];

/// Showing an excerpt costs a pass over its file, so only the first findings get one.
const MAX_EXCERPTS: usize = 50;

/// Showing an excerpt also takes memory for each line of its file.
const MAX_EXCERPTED_BYTES: usize = 64 << 10;

pub(super) const REFERENCE: Reference = Reference {
    family: wire::FAMILY,
    support: Support::default,
    faults: || {
        let listed = |kapso::Fault { name, clauses, .. }| Fault { name, clauses };
        kapso::Fault::all().into_iter().map(listed).collect()
    },
    handler,
    artifacts: "a folder with a harness.yaml, or a git reference to one",
    check,
};

fn handler(fault: Option<&str>) -> Handler {
    let fault = fault.and_then(|name| kapso::Fault::all().into_iter().find(|it| it.name == name));
    let service = fault.map(Service::with_fault).unwrap_or_default();
    Box::new(move |request| service.handle(request))
}

fn check(path: &Path, _: &check::Options) -> anyhow::Result<Option<Checked>> {
    let machine = this_machine()?;
    if MARKERS
        .iter()
        .any(|marker| kapso::find_in_any_case(path, marker).is_some())
    {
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
    let env = env.filter_map(|(name, it)| Some((name.into_string().ok()?, it.into_string().ok()?)));
    Ok(Machine {
        cwd: std::env::current_dir().context("cannot find the working folder")?,
        env: env.collect(),
        bundled: PathBuf::new(),
        config: wire::Config::default(),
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
    let seen = kapso::inspect(root, machine);
    let mut texts = BTreeMap::new();
    let findings = seen.findings.iter().enumerate().map(|(index, it)| {
        let severity = match it.severity() {
            wire::Severity::Fail => Severity::Fail,
            wire::Severity::Warn => Severity::Warn,
            wire::Severity::Needs => Severity::Needs,
        };
        // A line of mcp.json may hold a credential, which must not reach a log.
        let line = it
            .line
            .filter(|_| index < MAX_EXCERPTS && it.file != "mcp.json");
        let excerpt = line.and_then(|line| {
            let read = || {
                let text = kapso::read_text(&root.join(&it.file)).ok()?;
                (text.len() <= MAX_EXCERPTED_BYTES).then(|| Arc::from(text))
            };
            excerpt(texts.entry(&it.file).or_insert_with(read).clone()?, line)
        });
        Finding {
            code: Some(it.code()),
            file: Some(it.file.clone()),
            line: it.line,
            modules: it.modules.iter().map(|module| module.name()).collect(),
            excerpt,
            ..Finding::new(severity, it.clause(), it.message.clone())
        }
    });
    Checked {
        identity: seen.hash.as_ref().map(|hash| format!("sha256:{hash}")),
        description: seen.title(),
        counts: Some(seen.counts()),
        ..Checked::new("kapso-harness", findings.collect())
    }
}

/// A line, less its indentation. Nothing if it holds a credential.
fn excerpt(text: Arc<str>, line: usize) -> Option<Excerpt> {
    let mut lines = text.split_inclusive('\n');
    let before: usize = lines
        .by_ref()
        .take(line.checked_sub(1)?)
        .map(str::len)
        .sum();
    let shown = lines.next()?.trim_end();
    let end = before + shown.len();
    let bytes = end - shown.trim_start().len()..end;
    (!kapso::holds_credential(shown)).then_some(Excerpt { text, bytes })
}
