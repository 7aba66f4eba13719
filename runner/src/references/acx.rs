//! The checker of cartridges and of what they are exchanged in.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use harnesscheck_acx::{Host, Tool, is_unknown_signer, is_unsigned_rom};
use harnesscheck_protocol::acx::Issuers;
use harnesscheck_protocol::pem;
use harnesscheck_reference_common::Severity;
use serde::Deserialize;

use crate::check::checker::{Checked, Checker, ensure_exists};
use crate::check::options::{Demand, Options};

pub(super) const CHECKER: Checker = Checker {
    artifacts: "an .acx cartridge, a .cal.json, an .agent-graph.json, a registry folder or an OCI layout",
    recognises,
    check,
};

/// The most that the file of `--issuers` may hold.
const MAX_ISSUERS_BYTES: usize = 64 << 20;

/// The file of `--issuers`.
#[derive(Deserialize)]
struct IssuersFile {
    format: u32,
    keys: BTreeMap<String, String>,
    status_lists: BTreeMap<String, String>,
}

fn read_issuers(path: &Path) -> anyhow::Result<Issuers> {
    let mut text = String::new();
    File::open(path)?
        .take(MAX_ISSUERS_BYTES as u64 + 1)
        .read_to_string(&mut text)?;
    ensure!(
        text.len() <= MAX_ISSUERS_BYTES,
        "it is larger than {} MiB",
        MAX_ISSUERS_BYTES >> 20
    );
    let IssuersFile {
        format,
        keys,
        status_lists,
    } = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    ensure!(
        format == 1,
        "its format is {format}, and this release reads 1"
    );
    for (method, key) in &keys {
        ensure!(
            pem::verifying_key(key).is_some(),
            "the key of {method} is no Ed25519 public key in PEM"
        );
    }
    Ok(Issuers { keys, status_lists })
}

/// Many a folder has an `index.json` that is no registry's.
fn recognises(path: &Path) -> bool {
    let has_artifacts = || {
        ["cartridges", "cals", "graphs"]
            .iter()
            .any(|name| path.join(name).is_dir())
    };
    kind_of(path).is_some_and(|kind| kind != "acx-registry" || has_artifacts())
}

fn kind_of(path: &Path) -> Option<&'static str> {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let suffixes = [
        (".acx", "acx"),
        (".cal.json", "acx-workflow"),
        (".agent-graph.json", "acx-agent-graph"),
    ];
    let by_suffix = suffixes
        .into_iter()
        .find(|(suffix, _)| name.ends_with(suffix));
    // A layout has an `index.json` too.
    let by_marker = || {
        [("oci-layout", "oci-layout"), ("index.json", "acx-registry")]
            .into_iter()
            .find(|(marker, _)| path.join(marker).exists())
    };
    by_suffix.or_else(by_marker).map(|(_, kind)| kind)
}

fn host(options: &Options) -> anyhow::Result<Host> {
    let mut host = Host::default();
    if let Some(registry) = &options.registry {
        let context = || format!("cannot use the trust registry {}", registry.display());
        host.registry = Tool::default()
            .read_registry(registry)
            .with_context(context)?;
    }
    if let Some(path) = &options.issuers {
        host.issuers = read_issuers(path)
            .with_context(|| format!("cannot use the issuers in {}", path.display()))?;
    }
    Ok(host)
}

fn check(path: &Path, options: &Options) -> anyhow::Result<Option<Checked>> {
    let Some(kind) = kind_of(path) else {
        return Ok(None);
    };
    ensure_exists(path)?;
    let (tool, host) = (Tool::default(), &host(options)?);
    let inspection = match kind {
        "acx" => tool.inspect(path, host),
        "oci-layout" => tool.inspect_image(path, host),
        "acx-registry" => tool.inspect_registry(path, options.base.as_deref(), host),
        _ => tool.inspect_document(path, false, host),
    };
    let level = inspection
        .level()
        .map(|level| format!("proven level {level}"));
    let mut findings = inspection.findings;
    for finding in &mut findings {
        if options.require == Some(Demand::Trusted) && is_unsigned_rom(finding) {
            finding.severity = Severity::Fail;
        }
        finding.passes_strict = is_unknown_signer(finding) && options.registry.is_none();
    }
    let trust = inspection.trust.map(|trust| trust.to_string());
    let description =
        Vec::from_iter(trust.iter().cloned().chain(inspection.name).chain(level)).join(", ");
    Ok(Some(Checked {
        identity: inspection.digest,
        trust,
        description: Some(description).filter(|text| !text.is_empty()),
        ..Checked::new(kind, findings)
    }))
}
