//! The Harness runtime, and the checker of `.hns` packages.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use harnesscheck_harness::{self as harness, Service, Storage};
use harnesscheck_hns::Compiler;

use super::{Fault, Handler, Reference};
use crate::check::{self, Checked, Excerpt, Finding, Severity};

pub(super) const REFERENCE: Reference = Reference {
    family: harnesscheck_protocol::harness::FAMILY,
    support: Service::support,
    faults: || {
        harness::Fault::all()
            .into_iter()
            .map(|it| Fault {
                name: it.name,
                clauses: it.clauses,
            })
            .collect()
    },
    handler,
    artifacts: "an .hns file or folder",
    check,
};

fn handler(fault: Option<&str>) -> Handler {
    let fault = fault.and_then(|name| {
        harness::Fault::all()
            .into_iter()
            .find(|fault| fault.name == name)
    });
    let mut service = Service::new(storage(), fault);
    Box::new(move |request| service.handle(request))
}

/// A URL may hold a password, and a command line is shown in reports, so this is no option.
pub(super) fn storage() -> Storage {
    let url = std::env::var("HARNESSCHECK_POSTGRES_URL").ok();
    url.filter(|url| !url.is_empty())
        .map_or(Storage::Sqlite, Storage::Postgres)
}

fn check(path: &Path, _: &check::Options) -> anyhow::Result<Option<Checked>> {
    // The loader says what is wrong with a name in another case.
    let has_suffix = path
        .extension()
        .is_some_and(|suffix| suffix.eq_ignore_ascii_case("hns"));
    let mut entries = path.read_dir().into_iter().flatten().flatten();
    if !has_suffix && !entries.any(|entry| entry.file_name().eq_ignore_ascii_case("manifest.yao")) {
        return Ok(None);
    }
    check::ensure_exists(path)?;
    let loaded = Compiler::default().load(path);
    let sources: BTreeMap<_, Arc<str>> = loaded
        .sources
        .into_iter()
        .map(|(file, text)| (file, text.into()))
        .collect();
    let findings = loaded.findings.into_iter().map(|finding| {
        let severity = if finding.is_failure() {
            Severity::Fail
        } else {
            Severity::Warn
        };
        let file = finding
            .span
            .as_ref()
            .and_then(|span| span.file.as_deref())
            .map(String::from);
        Finding {
            code: Some(finding.code),
            line: finding.span.as_ref().map(|span| span.line),
            column: finding.span.as_ref().map(|span| span.column),
            excerpt: finding
                .span
                .zip(sources.get(&file).cloned())
                .map(|(span, text)| Excerpt {
                    text,
                    bytes: span.bytes,
                }),
            file,
            ..Finding::new(severity, finding.clause, finding.message)
        }
    });
    Ok(Some(Checked {
        identity: loaded.package.as_ref().map(|package| package.hash.clone()),
        description: loaded
            .package
            .map(|package| format!("{} {}", package.id, package.version)),
        ..Checked::new("hns", findings.collect())
    }))
}
