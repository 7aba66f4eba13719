//! "Python": a harness that has passed its checks.

use std::path::PathBuf;

use harnesscheck_protocol::kapso::{Attachments, Identity, Machine, Module};
use harnesscheck_reference_common::{Finding, Severity};

use crate::check::{Contents, Inspection, MANIFEST};
use crate::error::Error;
use crate::findings::located;
use crate::reference::Reference;
use crate::rule::Rule;
use crate::store::Store;

pub(crate) struct Harness {
    pub(crate) identity: Identity,
    pub(crate) path: PathBuf,
    pub(crate) contents: Contents,
    pub(crate) missing: Vec<Finding>,
}

/// The directory that `text` names, and the `source` that records give for it.
pub(crate) fn resolve(text: &str, machine: &Machine) -> Result<(PathBuf, String), Error> {
    Ok(match Reference::parse(text, machine)? {
        Reference::Directory(path) => (path.clone(), path.display().to_string()),
        Reference::Bundled(path) => (path, text.trim().to_owned()),
        Reference::Git(git) => (Store::of(machine).fetch(&git)?, text.trim().to_owned()),
    })
}

/// `trading 0.1.0 (3f9c1a2b7e40)`.
pub(crate) fn label(identity: &Identity) -> String {
    let (name, version, hash) = (&identity.name, &identity.version, &identity.hash);
    format!("{name} {version} ({})", hash.get(..12).unwrap_or(hash))
}

impl Harness {
    pub(crate) fn load(path: PathBuf, source: String, seen: Inspection) -> Result<Self, Error> {
        let failures = || seen.findings.iter().filter(|finding| finding.is_failure());
        let breaks =
            |finding: &Finding, rules: [Rule; 2]| rules.map(Rule::code).contains(&finding.code);
        let is_syntax =
            |finding: &&Finding| breaks(finding, [Rule::Syntax, Rule::RequirementSyntax]);
        if let Some(finding) = failures().find(is_syntax) {
            return Err(Error::Parse(Box::new(finding.clone())));
        }
        // That a listed file is absent is reported in the manifest, but is no error in its text.
        let is_in_manifest_text = |finding: &&Finding| {
            let is_absent_file = breaks(finding, [Rule::ListedExists, Rule::RequirementsFile]);
            finding.file.as_deref() == Some(MANIFEST) && !is_absent_file
        };
        if let Some(finding) = failures().find(is_in_manifest_text) {
            return Err(Error::Manifest(Box::new(finding.clone())));
        }
        if !seen.is_ok() {
            let lines: String = failures()
                .map(|finding| format!("\n  {}", located(finding)))
                .collect();
            return Err(Error::Harness(format!("{source} fails its check:{lines}")));
        }
        let mut missing = seen.findings;
        missing.retain(|finding| finding.severity == Severity::Needs);
        let manifest = &seen.contents.manifest;
        let identity = Identity {
            name: manifest.name.clone().unwrap_or_default(),
            version: manifest.version.clone().unwrap_or_default(),
            hash: seen.hash.unwrap_or_default(),
            source,
        };
        Ok(Self {
            identity,
            path,
            contents: seen.contents,
            missing,
        })
    }

    pub(crate) fn attachments(&self, module: Module) -> Attachments {
        self.contents.manifest.attachments(module)
    }

    /// "Files": a page of its own, or any attachment.
    pub(crate) fn has_content(&self, module: Module) -> bool {
        let mut listed = self.contents.manifest.listed.iter();
        self.contents.pages.of(module).is_some() || listed.any(|item| item.module == module)
    }

    pub(crate) fn missing_for(&self, modules: &[Module]) -> Vec<String> {
        let is_needed =
            |need: &&Finding| need.modules.iter().any(|module| modules.contains(module));
        let needs = self.missing.iter().filter(is_needed);
        needs.map(|need| need.message.clone()).collect()
    }
}
