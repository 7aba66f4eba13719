//! "check": everything that can be said of a harness without running any of it.

mod command_line;
mod environment;
mod front_matter;
mod hooks;
mod interpreter;
mod invocation;
mod links;
mod manifest;
mod matcher;
mod pages;
mod probe;
mod requirements;
mod servers;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use harnesscheck_protocol::kapso::{Machine, Module};
use harnesscheck_reference_common::Finding;

pub(crate) use front_matter::Described;
pub(crate) use hooks::{Command, Entry, Hook};
pub(crate) use manifest::MANIFEST;
use manifest::{Kind, Manifest};
use pages::Pages;
pub(crate) use servers::{RESERVED_SERVER, Server, is_token, variable_of};

use crate::findings::Findings;
use crate::hash::{self, Unreadable};
use crate::rule::Rule;
use crate::{document, letter_case};

/// What a harness may have at its root without naming it anywhere.
const OPTIONAL_NAMES: [&str; 5] = ["instructions", "skills", "agents", "hooks", "mcp.json"];

/// The result of checking one directory.
pub struct Inspection {
    /// Failures, then warnings, then needs.
    pub findings: Vec<Finding>,
    /// Nothing if a file could not be read.
    pub hash: Option<String>,
    pub(crate) contents: Contents,
    /// How many skills, agents, servers and hooks are defined, listed or not.
    counts: [usize; 4],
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

    let skills = folder.roll_call(&manifest, Kind::Skill, folder.directories("skills"));
    let agents = folder.roll_call(&manifest, Kind::Agent, folder.pages("agents"));
    let hooks = folder.roll_call(&manifest, Kind::Hook, folder.directories("hooks"));
    let (servers, defined_servers) = servers::read(&mut folder, &manifest);
    let counts = [
        skills.defined,
        agents.defined,
        defined_servers,
        hooks.defined,
    ];

    let mut described = |roll: &Roll, file: fn(&str) -> String| -> BTreeMap<_, _> {
        let read = |name: &String| {
            Some((
                name.clone(),
                front_matter::read(&mut folder, &file(name), name)?,
            ))
        };
        roll.present.keys().filter_map(read).collect()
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

/// A harness directory while it is being checked.
struct Folder<'a> {
    root: &'a Path,
    machine: &'a Machine,
    findings: Vec<Finding>,
}

/// The things of one kind.
struct Roll {
    defined: usize,
    /// Those that are both defined and listed, with the modules that list them.
    present: BTreeMap<String, Vec<Module>>,
}

impl Folder<'_> {
    fn about<'f>(&'f mut self, file: &'f str) -> Findings<'f> {
        Findings {
            file,
            all: &mut self.findings,
        }
    }

    /// A file's text, and whether it had a byte order mark.
    fn read(&mut self, file: &str) -> Option<(String, bool)> {
        let read = document::read(&self.root.join(file));
        read.map_err(|cause| self.unreadable(file, &cause)).ok()
    }

    /// The text of a file whose byte order mark Kapso itself does not expect.
    fn read_unmarked(&mut self, file: &str) -> Option<String> {
        let (text, is_marked) = self.read(file)?;
        if is_marked {
            let fix = "save the file as UTF-8 without one";
            self.about(file)
                .unportable(1, "a byte order mark here", fix);
        }
        Some(text)
    }

    fn unreadable(&mut self, file: &str, cause: &io::Error) {
        let (rule, message) = match cause.kind() {
            io::ErrorKind::NotFound => {
                let hint = letter_case::hint(self.root, file);
                (Rule::Unreadable, format!("{file} does not exist{hint}"))
            }
            io::ErrorKind::InvalidData => (Rule::Syntax, cause.to_string()),
            io::ErrorKind::FileTooLarge => (Rule::TooLarge, cause.to_string()),
            _ => (Rule::Unreadable, format!("cannot read {file}: {cause}")),
        };
        self.about(file).add(rule, None, message);
    }

    fn names(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = self
            .root
            .join(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
    }

    /// Warns of each file that is passed over only because of the case of its name.
    fn warn_of_letter_case(&mut self) {
        let is_ignored =
            |name: &str, right: &str| name != right && name.eq_ignore_ascii_case(right);
        let mut ignored = Vec::new();
        for name in self.names("") {
            let right = OPTIONAL_NAMES.iter().find(|right| is_ignored(&name, right));
            ignored.extend(right.map(|right| (name, right.to_string())));
        }
        for folder in ["instructions", "agents"] {
            for name in self.names(folder) {
                if let Some((stem, _)) = name
                    .rsplit_once('.')
                    .filter(|(_, suffix)| is_ignored(suffix, "md"))
                {
                    ignored.push((format!("{folder}/{name}"), format!("{stem}.md")));
                }
            }
        }
        ignored.sort();
        for (file, right) in ignored {
            let message = format!(
                "this is ignored wherever the case of a name matters; rename it to {right}"
            );
            self.about(&file).add(Rule::LetterCase, None, message);
        }
    }

    /// The directories in `folder`, each with its place.
    fn directories(&self, folder: &str) -> BTreeMap<String, Place> {
        let places = self
            .names(folder)
            .map(|name| (format!("{folder}/{name}"), name));
        let directories = places.filter(|(file, _)| self.root.join(file).is_dir());
        directories
            .map(|(file, name)| (name, (file, None)))
            .collect()
    }

    /// The Markdown files in `folder`, by their names without `.md`.
    fn pages(&self, folder: &str) -> BTreeMap<String, Place> {
        let page = |name: String| {
            Some((
                name.strip_suffix(".md")?.to_owned(),
                (format!("{folder}/{name}"), None),
            ))
        };
        self.names(folder).filter_map(page).collect()
    }

    /// Holds what is `defined` against what the manifest lists.
    fn roll_call(
        &mut self,
        manifest: &Manifest,
        kind: Kind,
        defined: BTreeMap<String, Place>,
    ) -> Roll {
        let (mut present, mut absent) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for item in manifest.listed.iter().filter(|item| item.kind == kind) {
            let name = &item.name.text;
            if defined.contains_key(name) {
                present.entry(name.clone()).or_default().push(item.module);
            } else if absent.insert(name) {
                let message = format!(
                    "the {kind} `{name}` is listed, but there is no {}",
                    kind.place(name)
                );
                self.about(MANIFEST)
                    .add(Rule::ListedExists, item.name.line, message);
            }
        }
        for (name, (file, line)) in &defined {
            if manifest.is_readable && !present.contains_key(name) {
                let message = format!("no module lists the {kind} `{name}`");
                self.about(file).add(Rule::Unlisted, *line, message);
            }
        }
        Roll {
            defined: defined.len(),
            present,
        }
    }
}

/// A file, and perhaps a line of it.
type Place = (String, Option<usize>);
