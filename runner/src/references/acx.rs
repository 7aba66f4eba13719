//! The ACX tool, and the checker of `.acx` cartridges.

use std::path::Path;

use anyhow::Context;
use harnesscheck_acx::{Flaw, Host, Service, Tool};

use super::{Fault, Handler, Reference};
use crate::check::{self, Checked, Finding, Severity};

pub(super) const REFERENCE: Reference = Reference {
    family: harnesscheck_protocol::acx::FAMILY,
    support: Service::support,
    faults: || {
        Vec::from_iter(
            Flaw::all()
                .into_iter()
                .map(|Flaw { name, clauses, .. }| Fault { name, clauses }),
        )
    },
    handler,
    artifacts: "an .acx cartridge",
    check,
};

fn handler(fault: Option<&str>) -> Handler {
    match Flaw::all()
        .into_iter()
        .find(|flaw| fault == Some(&flaw.name))
    {
        Some(flaw) => Box::new(move |request| flaw.handle(request)),
        None => Box::new(|request| Service::default().handle(request)),
    }
}

fn check(path: &Path, options: &check::Options) -> anyhow::Result<Option<Checked>> {
    if !path
        .extension()
        .is_some_and(|suffix| suffix.eq_ignore_ascii_case("acx"))
    {
        return Ok(None);
    }
    check::ensure_exists(path)?;
    let (tool, mut host) = (Tool::default(), Host::default());
    if let Some(registry) = &options.registry {
        let context = || format!("cannot use the trust registry {}", registry.display());
        host.registry = tool.read_registry(registry).with_context(context)?;
    }
    let inspection = tool.inspect(path, &host);
    let findings = inspection.findings.into_iter().map(|finding| {
        let severity = if finding.is_failure() {
            Severity::Fail
        } else {
            Severity::Warn
        };
        Finding {
            code: Some(finding.code()),
            file: finding.place.clone(),
            line: finding.line,
            ..Finding::new(severity, finding.clause(), finding.message)
        }
    });
    let trust = inspection.trust.map(|trust| trust.to_string());
    let description = Vec::from_iter(trust.iter().cloned().chain(inspection.name)).join(", ");
    Ok(Some(Checked {
        identity: inspection.rom_digest,
        trust,
        description: Some(description).filter(|it| !it.is_empty()),
        ..Checked::new("acx", findings.collect())
    }))
}
