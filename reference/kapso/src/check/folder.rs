//! Reading the files of a harness, with a finding for each that cannot be read.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use harnesscheck_protocol::kapso::Machine;
use harnesscheck_reference_common::Finding;

use crate::findings::Findings;
use crate::rule::Rule;
use crate::{document, files, letter_case};

/// What a harness may have at its root without naming it anywhere.
const OPTIONAL_NAMES: [&str; 5] = ["instructions", "skills", "agents", "hooks", "mcp.json"];

/// A harness directory while it is being checked.
pub(super) struct Folder<'a> {
    pub(super) root: &'a Path,
    pub(super) machine: &'a Machine,
    pub(super) findings: Vec<Finding>,
}

impl Folder<'_> {
    pub(super) fn about<'f>(&'f mut self, file: &'f str) -> Findings<'f> {
        Findings {
            file,
            all: &mut self.findings,
        }
    }

    pub(super) fn add(&mut self, file: &str, rule: Rule, line: Option<usize>, message: &str) {
        self.about(file).add(rule, line, message);
    }

    /// A file's text, and whether it had a byte order mark.
    pub(super) fn read(&mut self, file: &str) -> Option<(String, bool)> {
        let read = document::read(&self.root.join(file));
        read.map_err(|cause| self.unreadable(file, &cause)).ok()
    }

    /// The text of a file whose byte order mark Kapso itself does not expect.
    pub(super) fn read_unmarked(&mut self, file: &str) -> Option<String> {
        let (text, is_marked) = self.read(file)?;
        if is_marked {
            let fix = "save the file as UTF-8 without one";
            self.about(file)
                .unportable(1, "a byte order mark here", fix);
        }
        Some(text)
    }

    pub(super) fn unreadable(&mut self, file: &str, cause: &io::Error) {
        let (rule, message) = match cause.kind() {
            io::ErrorKind::NotFound => {
                let hint = letter_case::hint(self.root, file);
                (Rule::Unreadable, format!("{file} does not exist{hint}"))
            }
            io::ErrorKind::InvalidData => (Rule::Syntax, cause.to_string()),
            io::ErrorKind::FileTooLarge => (Rule::TooLarge, cause.to_string()),
            _ => (Rule::Unreadable, format!("cannot read {file}: {cause}")),
        };
        self.add(file, rule, None, &message);
    }

    fn names(&self, folder: &str) -> impl Iterator<Item = String> {
        let entries = files::entries(&self.root.join(folder));
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
    }

    /// Warns of each file that is passed over only because of the case of its name.
    pub(super) fn warn_of_letter_case(&mut self) {
        let is_ignored =
            |name: &str, right: &str| name != right && name.eq_ignore_ascii_case(right);
        let mut ignored = Vec::new();
        for name in self.names("") {
            let right = OPTIONAL_NAMES.iter().find(|right| is_ignored(&name, right));
            ignored.extend(right.map(|right| (name, right.to_string())));
        }
        for folder in ["instructions", "agents"] {
            for name in self.names(folder) {
                if let Some((stem, suffix)) = name.rsplit_once('.')
                    && is_ignored(suffix, "md")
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
            self.add(&file, Rule::LetterCase, None, &message);
        }
    }

    /// The directories in `folder`, each with its place.
    pub(super) fn directories(&self, folder: &str) -> BTreeMap<String, Place> {
        let places = self
            .names(folder)
            .map(|name| (format!("{folder}/{name}"), name));
        let directories = places.filter(|(file, _)| self.root.join(file).is_dir());
        directories
            .map(|(file, name)| (name, (file, None)))
            .collect()
    }

    /// The Markdown files in `folder`, by their names without `.md`.
    pub(super) fn pages(&self, folder: &str) -> BTreeMap<String, Place> {
        let page = |name: String| {
            let stem = name.strip_suffix(".md")?.to_owned();
            Some((stem, (format!("{folder}/{name}"), None)))
        };
        self.names(folder).filter_map(page).collect()
    }
}

/// A file, and perhaps a line of it.
pub(super) type Place = (String, Option<usize>);
