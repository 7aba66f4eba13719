//! "check": everything that can be said of a harness without running any of it.

mod command_line;
mod environment;
mod folder;
mod front_matter;
mod hooks;
mod interpreter;
mod invocation;
mod links;
mod listing;
mod manifest;
mod matcher;
mod pages;
mod probe;
mod requirements;
mod servers;

use std::collections::BTreeMap;
use std::path::Path;

use harnesscheck_protocol::kapso::Machine;
use harnesscheck_reference_common::Finding;

use folder::Folder;
pub(crate) use front_matter::Described;
pub(crate) use hooks::{Command, Entry, Hook};
use listing::Listing;
pub(crate) use manifest::MANIFEST;
use manifest::{Kind, Manifest};
use pages::Pages;
pub(crate) use servers::{RESERVED_SERVER, Server, is_token, variable_of};

use crate::hash::{self, Unreadable};

/// The result of checking one directory.
pub struct Inspection {
    /// Failures, then warnings, then needs.
    pub findings: Vec<Finding>,
    /// Nothing if a file could not be read.
    pub hash: Option<String>,
    pub(crate) contents: Contents,
    /// How many skills, agents, servers and hooks are defined, listed or not.
    pub(crate) counts: [usize; 4],
}

/// What of a harness was usable. Only listed skills, agents and hooks are read.
pub(crate) struct Contents {
    pub(crate) manifest: Manifest,
    pub(crate) pages: Pages,
    pub(crate) skills: BTreeMap<String, Described>,
    pub(crate) agents: BTreeMap<String, Described>,
    pub(crate) servers: BTreeMap<String, Server>,
    pub(crate) hooks: BTreeMap<String, Hook>,
}

impl Inspection {
    pub fn is_ok(&self) -> bool {
        !self.findings.iter().any(Finding::is_failure)
    }

    /// `7 skills, 2 agents, 2 servers, 7 hooks`.
    pub fn counts(&self) -> String {
        let [skills, agents, servers, hooks] = self.counts;
        format!("{skills} skills, {agents} agents, {servers} servers, {hooks} hooks")
    }

    /// `trading 0.1.0`.
    pub fn title(&self) -> Option<String> {
        let Manifest { name, version, .. } = &self.contents.manifest;
        Some(format!("{} {}", name.as_ref()?, version.as_ref()?))
    }

    pub(crate) fn summary(&self) -> String {
        let verdict = if self.is_ok() { "ok" } else { "failed" };
        format!("check {verdict} ({})", self.counts())
    }
}

/// Checks the harness at `root`, and finds what `machine` lacks for it.
pub fn inspect(root: &Path, machine: &Machine) -> Inspection {
    let root = &machine.cwd.join(root);
    let mut folder = Folder {
        root,
        machine,
        findings: Vec::new(),
    };
    let manifest = manifest::read(&mut folder);
    folder.warn_of_letter_case();
    let pages = pages::read(&mut folder, &manifest);

    let skills = folder.compare_with_manifest(&manifest, Kind::Skill, folder.directories("skills"));
    let agents = folder.compare_with_manifest(&manifest, Kind::Agent, folder.pages("agents"));
    let hooks = folder.compare_with_manifest(&manifest, Kind::Hook, folder.directories("hooks"));
    let (servers, defined_servers) = servers::read(&mut folder, &manifest);
    let counts = [
        skills.defined,
        agents.defined,
        defined_servers,
        hooks.defined,
    ];

    let mut described = |listing: &Listing, file: fn(&str) -> String| -> BTreeMap<_, _> {
        let read = |name: &String| {
            let described = front_matter::read(&mut folder, &file(name), name)?;
            Some((name.clone(), described))
        };
        listing.present.keys().filter_map(read).collect()
    };
    let contents = Contents {
        skills: described(&skills, |name| format!("skills/{name}/SKILL.md")),
        agents: described(&agents, |name| format!("agents/{name}.md")),
        hooks: (hooks.present.iter())
            .map(|(name, modules)| (name.clone(), hooks::read(&mut folder, name, modules)))
            .collect(),
        servers,
        pages,
        manifest,
    };
    environment::check(&mut folder, &contents.manifest);

    let hash = hash::entries(root).and_then(|entries| {
        links::check(&mut folder, &entries, &skills.present.into_keys().collect());
        hash::hash(root, &entries)
    });
    let hash =
        hash.map_err(|Unreadable(path, cause)| folder.unreadable(&path.to_string_lossy(), &cause));
    let mut findings = folder.findings;
    findings.sort_by_key(|finding| finding.severity);
    Inspection {
        findings,
        hash: hash.ok(),
        contents,
        counts,
    }
}
