//! "Python": a harness that has passed its checks.

use std::path::PathBuf;

use harnesscheck_protocol::kapso::{Attachments, Identity, Machine, Module, Severity};

use crate::check::{Contents, MANIFEST};
use crate::rule::Rule;
use crate::{Error, Finding, Inspection, Reference, Store};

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
pub(crate) fn label(
    Identity {
        name,
        version,
        hash,
        ..
    }: &Identity,
) -> String {
    format!("{name} {version} ({})", hash.get(..12).unwrap_or(hash))
}

impl Harness {
    pub(crate) fn load(path: PathBuf, source: String, seen: Inspection) -> Result<Self, Error> {
        let failures = || {
            seen.findings
                .iter()
                .filter(|it| it.severity() == Severity::Fail)
        };
        let is_syntax = |it: &&Finding| matches!(it.rule, Rule::Syntax | Rule::RequirementSyntax);
        if let Some(finding) = failures().find(is_syntax) {
            return Err(Error::Parse(finding.clone()));
        }
        // That a listed file is absent is charged to the manifest, but is no flaw of its text.
        let is_of_the_text = |it: &&Finding| {
            it.file == MANIFEST && !matches!(it.rule, Rule::ListedExists | Rule::RequirementsFile)
        };
        if let Some(finding) = failures().find(is_of_the_text) {
            return Err(Error::Manifest(finding.clone()));
        }
        if !seen.is_ok() {
            let lines: String = failures().map(|it| format!("\n  {it}")).collect();
            return Err(Error::Harness(format!("{source} fails its check:{lines}")));
        }
        let mut missing = seen.findings;
        missing.retain(|finding| finding.severity() == Severity::Needs);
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
        let is_needed = |need: &&Finding| need.modules.iter().any(|it| modules.contains(it));
        let needs = self.missing.iter().filter(is_needed);
        needs.map(|need| need.message.clone()).collect()
    }
}
