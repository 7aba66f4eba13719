//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{Checked, Finding, Severity};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// One log for all the paths. `errors` say why the others could not be checked.
pub(super) fn log(checked: &[(&Path, Checked)], errors: &[anyhow::Error]) -> Value {
    let findings = || {
        checked
            .iter()
            .flat_map(|(path, it)| it.findings.iter().map(move |finding| (*path, finding)))
    };
    let rules = BTreeSet::from_iter(findings().map(|(_, it)| it.clause));
    let rules = rules
        .iter()
        .map(|id| json!({"id": id, "help": {"text": format!("Run `harnesscheck explain {id}`.")}}));
    let notes = errors
        .iter()
        .map(|error| json!({"level": "error", "message": message(&format!("{error:#}"))}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
            "invocations": [{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": Vec::from_iter(notes)}],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings().map(|(path, finding)| result(path, finding))),
        }],
    })
}

/// In SARIF's plain text, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": harnesscheck_reports::printable(text).replace("](", "] (")})
}

fn result(artifact: &Path, finding: &Finding) -> Value {
    // A part of a cartridge is no file that a viewer could open.
    let inside = finding.file.as_ref().filter(|_| artifact.is_dir());
    let path = inside.map_or(artifact.to_owned(), |file| artifact.join(file));
    let path = PathBuf::from_iter(path.components().filter(|it| *it != Component::CurDir));
    let scheme = if path.is_absolute() { "file://" } else { "" };
    let uri = format!(
        "{scheme}{}",
        percent_encode(path.as_os_str().as_bytes(), ESCAPED)
    );
    let mut place = json!({"artifactLocation": {"uri": if uri.is_empty() { "." } else { &uri }}});
    let part = finding
        .file
        .as_ref()
        .filter(|file| inside.is_none() && !artifact.ends_with(file));
    if let Some(line) = finding.line.filter(|line| *line > 0 && part.is_none()) {
        place["region"] = json!({"startLine": line, "startColumn": finding.column.unwrap_or(1)});
    }
    let level = match finding.severity {
        Severity::Fail => "error",
        Severity::Warn => "warning",
        Severity::Needs => "note",
    };
    let text = part.map_or(finding.message.clone(), |part| {
        format!("{part}: {}", finding.message)
    });
    json!({"ruleId": finding.clause, "level": level, "message": message(&text), "locations": [{"physicalLocation": place}]})
}
