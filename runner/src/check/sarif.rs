//! Findings as SARIF 2.1.0, with every property that GitHub's code scanning requires.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use harnesscheck_reference_common::{Finding, Severity};
use harnesscheck_reports::{Clause, printable};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::checker::Checked;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// The most that code scanning takes of a description.
const MAX_DESCRIPTION_CHARS: usize = 1024;

/// An alert must be on a file. One of these stands for its folder, and for a file that the folder lacks.
const MAIN_FILES: [&str; 3] = ["harness.yaml", "manifest.yao", "index.json"];

/// One log for all the paths. `errors` say why the others could not be checked.
pub(super) fn log<'a>(
    checked: &[(&Path, Checked)],
    errors: &[anyhow::Error],
    clauses: impl Iterator<Item = &'a Clause>,
) -> Value {
    let findings = || {
        checked.iter().flat_map(|(path, checked)| {
            checked.findings.iter().map(move |finding| (*path, finding))
        })
    };
    let broken = BTreeSet::from_iter(findings().map(|(_, finding)| finding.clause));
    let clauses = BTreeMap::from_iter(clauses.map(|clause| (&*clause.id, clause)));
    let rules = broken.iter().map(|id| rule(id, clauses.get(id).copied()));
    let notes = errors
        .iter()
        .map(|error| json!({"level": "error", "message": message(&format!("{error:#}"))}));
    let mut seen = BTreeMap::new();
    let results = findings().map(|(path, finding)| result(path, finding, &mut seen));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "harnesscheck", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules),
            }},
            "invocations": [{
                "executionSuccessful": errors.is_empty(), "toolExecutionNotifications": Vec::from_iter(notes),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(results),
        }],
    })
}

fn rule(id: &str, clause: Option<&Clause>) -> Value {
    let short = clause.map_or(id, |clause| &clause.rule);
    let full = clause.map_or(id.to_owned(), |clause| {
        format!("{} ({}, {})", clause.rule, clause.level, clause.source)
    });
    json!({
        "id": id,
        "shortDescription": {"text": format!("{short:.MAX_DESCRIPTION_CHARS$}")},
        "fullDescription": {"text": format!("{full:.MAX_DESCRIPTION_CHARS$}")},
        "help": {"text": format!("{full}\nRun `harnesscheck explain {id}` for its rulings and its cases.")},
    })
}

/// In SARIF's plain text, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": printable(text).replace("](", "] (")})
}

/// `seen` counts the results so far by their hashes, so that equal ones stay separate alerts.
fn result(artifact: &Path, finding: &Finding, seen: &mut BTreeMap<String, usize>) -> Value {
    let (file, part) = locate(artifact, finding);
    let level = match finding.severity {
        Severity::Fail => "error",
        Severity::Warn if !finding.is_common => "warning",
        Severity::Warn | Severity::Needs => "note",
    };
    let text = match part.filter(|part| !finding.message.contains(part)) {
        Some(part) => format!("{part}: {}", finding.message),
        None => finding.message.clone(),
    };
    let uri = uri(&file);
    // The line is left out, so that an edit above it does not open a new alert.
    let hash = hex::encode(&Sha256::digest([&uri, finding.clause, &text].join("\n"))[..8]);
    let count = seen.entry(hash.clone()).or_default();
    *count += 1;
    json!({
        "ruleId": finding.clause,
        "level": level,
        "message": message(&text),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": region(Some(finding).filter(|_| part.is_none())),
        }}],
        "partialFingerprints": {"primaryLocationLineHash": format!("{hash}:{count}")},
    })
}

/// The file to show, and the finding's place if that is no file which a viewer could open.
fn locate<'a>(artifact: &Path, finding: &'a Finding) -> (PathBuf, Option<&'a str>) {
    let place = finding.file.as_deref();
    if !artifact.is_dir() {
        return (
            artifact.to_owned(),
            place.filter(|place| !artifact.ends_with(place)),
        );
    }
    if let Some(file) = place
        .map(|place| artifact.join(place))
        .filter(|file| file.is_file())
    {
        return (file, None);
    }
    let main = MAIN_FILES
        .iter()
        .map(|name| artifact.join(name))
        .find(|file| file.is_file());
    (
        main.unwrap_or_else(|| artifact.join(place.unwrap_or_default())),
        place,
    )
}

fn uri(file: &Path) -> String {
    let path = PathBuf::from_iter(file.components().filter(|part| *part != Component::CurDir));
    let scheme = if path.is_absolute() { "file://" } else { "" };
    match path.as_os_str().as_bytes() {
        [] => ".".to_owned(),
        bytes => format!("{scheme}{}", percent_encode(bytes, ESCAPED)),
    }
}

/// What has no extent gets one character, and what has no line gets the first.
fn region(finding: Option<&Finding>) -> Value {
    let spanned = finding.and_then(|finding| {
        let (text, bytes) = finding.excerpt()?;
        let start = position(text.get(..bytes.start)?);
        Some((start, position(text.get(..bytes.end)?)))
    });
    let start = finding
        .and_then(|finding| Some((finding.line?.max(1), finding.column.unwrap_or(1).max(1))));
    let start = spanned.map(|(start, _)| start).or(start).unwrap_or((1, 1));
    let end = spanned
        .map(|(_, end)| end)
        .filter(|end| *end > start)
        .unwrap_or((start.0, start.1 + 1));
    json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1})
}

/// The line and the column of the character that follows `before`.
fn position(before: &str) -> (usize, usize) {
    let line = before
        .trim_start_matches('\u{feff}')
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    (1 + before.matches('\n').count(), 1 + line.chars().count())
}
