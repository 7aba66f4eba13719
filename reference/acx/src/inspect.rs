//! One pass over a cartridge that applies every rule.

use std::panic::resume_unwind;
use std::path::Path;
use std::sync::OnceLock;
use std::thread;

use harnesscheck_protocol::acx::{Skill, Trust};
use harnesscheck_reference_common::Finding;

use crate::container::meta::Meta;
use crate::container::{Container, SAVE_FLAG, archive};
use crate::digest::Digest;
use crate::documents::baseline::Baseline;
use crate::documents::package::Counts;
use crate::finding::{Error, Findings};
use crate::level::{Level, attestation};
use crate::rom::{Manifest, Object};
use crate::rule::Rule;
use crate::signing::host::Host;
use crate::signing::statement::Rom;
use crate::signing::verify::evaluate_trust;
use crate::{Tool, capability, documents, memory, skills};

/// All that was found out about a cartridge, or another artifact.
#[derive(Debug, Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    /// The verdict of §4.5, unless the file is unreadable or nothing in it can be verified.
    pub trust: Option<Trust>,
    /// The manifest hash of the ROM zone as it now is, or a document's digest.
    pub digest: Option<String>,
    /// Its artifact id and version.
    pub name: Option<String>,
    pub skills: Vec<Skill>,
    pub(crate) levels: Vec<Level>,
    pub(crate) meta: Meta,
    pub(crate) has_save: bool,
    /// The digests of the envelopes that were checked, in canonical form.
    pub(crate) envelopes: Vec<Digest>,
}

impl Inspection {
    pub(crate) fn with_findings(mut self, findings: Findings) -> Self {
        self.findings = findings.into_list();
        self
    }

    /// The highest that is proven.
    pub fn level(&self) -> Option<u64> {
        self.levels.iter().map(|level| level.number).max()
    }

    /// Whether a host may use it. It may still fail a check, as it does with a revoked level.
    pub fn is_acceptable(&self) -> bool {
        !self.findings.iter().filter_map(Rule::of).any(Rule::refuses)
    }
}

impl Tool {
    /// Checks the cartridge at `path`, which it only reads.
    pub fn inspect(self, path: &Path, host: &Host) -> Inspection {
        let mut findings = self.findings_about("the cartridge");
        let container = Container::open(path, &mut findings);
        let inspection = container.map(|container| examine(&container, host, &mut findings));
        inspection.unwrap_or_default().with_findings(findings)
    }

    /// Opens a cartridge for use, unless a host must refuse it. Who signed it is the caller's concern.
    pub(crate) fn admit(self, path: &Path, host: &Host) -> Result<(Container, Inspection), Error> {
        let mut findings = self.findings_about("the cartridge");
        let Some(container) = Container::open(path, &mut findings) else {
            return Err(findings.refusal());
        };
        let inspection = examine(&container, host, &mut findings);
        if findings.any_refusal() {
            return Err(findings.refusal());
        }
        Ok((container, inspection.with_findings(findings)))
    }
}

fn examine(container: &Container, host: &Host, findings: &mut Findings) -> Inspection {
    // An index that computes a value would run in SQLite's own check.
    let is_inert = !findings.has(Rule::ActiveSchema);
    let Some(second) = findings.readable(Rule::Database, "", container.reopen()) else {
        return Inspection::default();
    };
    let mut rest = findings.fork();
    let (files, mut of_skills) = (OnceLock::new(), findings.fork());
    let (meta, files, baseline, skills, (manifest, mut memory)) = thread::scope(|scope| {
        let tables = scope.spawn(|| {
            let second = second;
            let manifest = Manifest::read(&second, &mut rest);
            // The records come last, since they spread over whichever cores are free by then.
            (manifest, memory::read(&second, &mut rest))
        });
        let meta = Meta::read(container, findings);
        let files = files.get_or_init(|| archive::read(container, findings));
        let baseline = Baseline::read(files);
        if is_inert {
            container.check_integrity(findings);
        }
        let skills = skills::check(container, files, &mut of_skills);
        let tables = tables.join().unwrap_or_else(|panic| resume_unwind(panic));
        (meta, files, baseline, skills, tables)
    });
    findings.append(rest);
    findings.append(of_skills);

    let levels = attestation::check(container, &manifest, host, findings);
    let capabilities = capability::read(container, &memory, &levels, findings);
    let counts = Counts {
        records: memory.rom.len(),
        save_records: memory.save_count,
        skills: skills.len(),
        capabilities: capabilities.len(),
    };
    documents::check(files, &meta, &counts, findings);
    let has_save = memory.save_count > 0 || files.keys().any(|name| name.starts_with("save/"));
    match (has_save, container.user_version & SAVE_FLAG != 0) {
        // §3.1 also says that user_version must be 16777472, in which the flag is clear.
        (true, false) => {
            let message = "it has a SAVE zone, and the SAVE flag of user_version is clear";
            findings.report(Rule::SaveFlag, "", message);
        }
        (false, true) => {
            let message = "it has no SAVE zone, and the SAVE flag of user_version is set";
            findings.report(Rule::StaleSaveFlag, "", message);
        }
        _ => {}
    }

    let records = Vec::from_iter(memory.rom.iter().map(|record| record.oid));
    let mut live = std::mem::take(&mut memory.rom);
    live.extend(capabilities);
    live.extend(meta.0.iter().map(|(key, value)| Object::meta(key, value)));
    let in_rom = files.iter().filter(|(name, _)| name.starts_with("rom/"));
    live.extend(in_rom.filter_map(|(name, file)| Some(Object::file(name, file.content?))));
    let mut rest = findings.fork();
    let rom_digest = thread::scope(|scope| {
        scope.spawn(|| baseline.check(records, &mut rest));
        manifest.compare(live, findings)
    });
    findings.append(rest);

    let rom = Rom {
        manifest: &manifest,
        meta: &meta,
        files,
    };
    let name = meta
        .get("acx.artifact_id")
        .zip(meta.get("acx.artifact_version"));
    let (trust, envelopes) = evaluate_trust(container, &rom, host, findings);
    Inspection {
        findings: Vec::new(),
        trust,
        envelopes,
        digest: Some(rom_digest.to_string()),
        name: name.map(|(id, version)| format!("{id:.64} {version:.64}")),
        skills,
        levels,
        meta,
        has_save,
    }
}
