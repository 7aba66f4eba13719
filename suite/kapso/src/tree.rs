//! Files, described as data.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// Files by their relative paths. Null is no file.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, Option<Entry>>")]
pub(super) struct Tree(pub(super) BTreeMap<String, Option<Entry>>);

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "text, or one of json, lines, link, script, latin1 and folder"
)]
pub(super) enum Entry {
    Text(String),
    Special(Special),
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Special {
    Json(Value),
    /// A page of this many lines, every other one blank.
    Lines(usize),
    Link(String),
    /// The body of an executable shell script.
    Script(String),
    Latin1(String),
    Folder {},
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum SavedAs {
    Bom,
    Crlf,
}

impl TryFrom<BTreeMap<String, Option<Entry>>> for Tree {
    type Error = String;

    fn try_from(files: BTreeMap<String, Option<Entry>>) -> Result<Self, String> {
        files.keys().try_for_each(|path| ensure_inside(path))?;
        Ok(Self(files))
    }
}

pub(super) fn ensure_inside(path: &str) -> Result<(), String> {
    let mut parts = Path::new(path).components();
    match !path.is_empty() && parts.all(|part| matches!(part, Component::Normal(_))) {
        true => Ok(()),
        false => Err(format!(
            "`{path}` must be a relative path with no `.` or `..`"
        )),
    }
}

impl Entry {
    /// Its content, if that is UTF-8 text.
    pub(super) fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Special(Special::Json(value)) => Some(format!("{:#}\n", without_nulls(value))),
            Self::Special(Special::Lines(count)) => {
                let lines = ["# A heading\n", "\n", "A sentence.\n", "\n"].into_iter();
                Some(lines.cycle().take(*count).collect())
            }
            Self::Special(_) => None,
        }
    }

    fn create(&self, path: &Path) -> io::Result<()> {
        match self {
            Self::Special(Special::Link(target)) => symlink(target, path),
            Self::Special(Special::Folder {}) => fs::create_dir_all(path),
            Self::Special(Special::Latin1(text)) => fs::write(
                path,
                Vec::from_iter(text.chars().map(|c| u8::try_from(c).unwrap_or(b'?'))),
            ),
            Self::Special(Special::Script(body)) => {
                let mut file = fs::File::options()
                    .create_new(true)
                    .write(true)
                    .mode(0o755)
                    .open(path)?;
                file.write_all(format!("#!/bin/sh\n{body}\n").as_bytes())
            }
            text => fs::write(path, text.text().unwrap_or_default()),
        }
    }
}

/// An edit removes a key by making it null.
pub(super) fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(_, value)| !value.is_null());
            Value::Object(
                kept.map(|(key, value)| (key.clone(), without_nulls(value)))
                    .collect(),
            )
        }
        other => other.clone(),
    }
}

impl Tree {
    pub(super) fn add(&mut self, path: impl Into<String>, entry: Entry) {
        self.0.insert(path.into(), Some(entry));
    }

    pub(super) fn save_as(&mut self, ways: &[SavedAs]) {
        for entry in self.0.values_mut().flatten().filter(|_| !ways.is_empty()) {
            if let Some(text) = entry.text() {
                let mark = if ways.contains(&SavedAs::Bom) {
                    "\u{feff}"
                } else {
                    ""
                };
                let ending = if ways.contains(&SavedAs::Crlf) {
                    "\r\n"
                } else {
                    "\n"
                };
                *entry = Entry::Text(format!("{mark}{}", text.replace('\n', ending)));
            }
        }
    }

    /// Writes into a folder that has none of these files.
    pub(super) fn create(&self, root: &Path) -> io::Result<()> {
        let mut made = None;
        for (path, entry) in self
            .0
            .iter()
            .filter_map(|(path, it)| Some((root.join(path), it.as_ref()?)))
        {
            if made.as_deref() != path.parent() {
                made = path.parent().map(Path::to_owned);
                made.iter().try_for_each(fs::create_dir_all)?;
            }
            entry.create(&path)?;
        }
        Ok(())
    }

    /// Writes over what is there, and removes what is null.
    pub(super) fn apply(&self, root: &Path) -> io::Result<()> {
        for path in self.0.keys().map(|path| root.join(path)) {
            match path.symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path)?,
                Ok(_) => fs::remove_file(path)?,
                Err(_) => {}
            }
        }
        self.create(root)
    }
}
