//! Judging the report of `check`.

use std::collections::BTreeSet;
use std::path::Path;

use harnesscheck_corpus::Values;
use harnesscheck_protocol::kapso::{ErrorClass, Finding, Raised, Report, Severity};
use harnesscheck_reports::{Mismatch, show};

use crate::scenario::{Expect, WantedFinding};

/// Whether an error has each of `names`, and the `line` in its own field or after a colon in its message.
pub(super) fn gives(error: &Raised, names: &[impl AsRef<str>], line: Option<usize>) -> bool {
    let file = error.file.as_deref().unwrap_or_default();
    let said = format!("{file} {}", error.message);
    let has_line = |line| error.line == Some(line) || said.contains(&format!(":{line}"));
    names.iter().all(|name| said.contains(name.as_ref())) && line.is_none_or(has_line)
}

pub(super) fn findings(report: &Report, severity: Severity) -> impl Iterator<Item = &Finding> {
    let all = report.findings.iter().flatten();
    all.filter(move |finding| finding.severity == severity)
}

fn is_in(finding: &Finding, file_or_folder: &str) -> bool {
    Path::new(finding.file.as_deref().unwrap_or_default()).starts_with(file_or_folder)
}

/// Whatever its modules.
fn is_like(finding: &Finding, wanted: &WantedFinding, values: &Values) -> bool {
    let is_about = |text: &String| {
        let text = values.fill_text(text);
        let mut said = finding.file.iter().chain([&finding.message]);
        said.any(|said| said.contains(&text))
    };
    wanted.file.iter().all(|file| is_in(finding, file))
        && wanted.line.is_none_or(|line| finding.line == Some(line))
        && wanted.about.iter().all(is_about)
}

/// A program that two modules need may be one finding or two, so their modules count together.
fn is_among(found: &[&Finding], wanted: &WantedFinding, values: &Values) -> bool {
    let like = || {
        found
            .iter()
            .filter(|finding| is_like(finding, wanted, values))
    };
    let modules = like().flat_map(|finding| finding.modules.iter().flatten().copied());
    let modules = BTreeSet::from_iter(modules);
    like().next().is_some() && wanted.modules.iter().all(|wanted| *wanted == modules)
}

fn judge_stop(report: &Report, has_cause: bool, cause: &str) -> Option<Mismatch> {
    let expected = format!("{cause}, and an exit code that is not 0");
    (report.exit_code == 0 || !has_cause).then(|| Mismatch::new(expected, show(report)))
}

pub(super) fn judge_rejected(report: &Report) -> Option<Mismatch> {
    let has_cause = report.error.is_some() || findings(report, Severity::Fail).next().is_some();
    judge_stop(report, has_cause, "a failure or an error")
}

pub(super) fn judge_unparsable(report: &Report, file: &str) -> Option<Mismatch> {
    let is_raised = (report.error.iter()).any(|error| error.class == ErrorClass::ParseError);
    let is_reported = findings(report, Severity::Fail).any(|finding| is_in(finding, file));
    let cause = format!("a ParseError or a failure in {file}");
    judge_stop(report, is_raised || is_reported, &cause)
}

pub(super) fn judge_findings(expect: &Expect, report: &Report, values: &Values) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    if expect.error.is_some() {
        let succeeded = || Mismatch::new("an exit code that is not 0", "exit code 0");
        return Vec::from_iter((report.exit_code == 0).then(succeeded));
    }
    let is_valid = expect.fail.is_empty();
    let (code, start) = match is_valid {
        true => (0, "check ok ("),
        false => (1, "check failed"),
    };
    let has_summary = report.summary.iter().any(|line| line.starts_with(start));
    if report.exit_code != code || !has_summary {
        let expected = format!("exit code {code} and a summary that starts `{start}`");
        let summary = show(&report.summary);
        let saw = format!("exit code {} and {summary}", report.exit_code);
        wrong.push(Mismatch::new(expected, saw));
    }
    let warnings = expect.warn.as_deref().unwrap_or_default();
    let forbids_warnings = expect.warn.is_some() && warnings.is_empty();
    // After a failure, the specification does not say how far the check goes on.
    for (noun, severity, wanted, is_complete) in [
        ("failure", Severity::Fail, &*expect.fail, is_valid),
        ("warning", Severity::Warn, warnings, forbids_warnings),
        ("need", Severity::Needs, &*expect.needs, is_valid),
    ] {
        let found = Vec::from_iter(findings(report, severity));
        for wanted in wanted {
            if !is_among(&found, wanted, values) {
                let saw = match found.is_empty() {
                    true => format!("no {noun} at all"),
                    false => show(&found),
                };
                let expected = format!("a {noun} like {}", show(wanted));
                wrong.push(Mismatch::new(expected, saw));
            }
        }
        for finding in found {
            if is_complete && !wanted.iter().any(|wanted| is_like(finding, wanted, values)) {
                wrong.push(Mismatch::new(format!("no such {noun}"), show(finding)));
            }
        }
    }
    wrong
}
