//! The text of a corpus, wherever it came from.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::CorpusError;

const FOLDERS: [&str; 3] = ["fixtures", "profiles", "spec-text"];
const MAX_FILE_BYTES: u64 = 4 << 20;

/// The version of every YAML format in the corpus.
const FORMAT: u64 = 1;

/// The YAML files of a corpus, by their paths inside it.
#[derive(Debug, Clone, Default)]
pub struct Files(BTreeMap<String, String>);

impl Files {
    /// Drops byte-order marks and carriage returns, so a checkout on Windows has the same digest.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let clean = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self(
            files
                .into_iter()
                .map(|(path, text)| (path.to_owned(), clean(text)))
                .collect(),
        )
    }

    /// Whether `root` has the folders of a corpus.
    pub fn are_in(root: &Path) -> bool {
        FOLDERS.iter().all(|folder| root.join(folder).is_dir())
    }

    /// Reads the `.yaml` files under `fixtures/`, `profiles/` and `spec-text/` in `root`.
    pub fn read(root: &Path) -> Result<Self, CorpusError> {
        let mut files = Vec::new();
        for folder in FOLDERS {
            for entry in WalkDir::new(root.join(folder)).follow_links(true) {
                let entry = entry.map_err(|cause| CorpusError::in_file(folder, cause))?;
                let path = entry.path();
                let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
                if entry.is_hidden() || !entry.file_type().is_file() {
                    continue;
                } else if name.ends_with(".yml") {
                    return Err(CorpusError::in_file(&name, "the suffix must be .yaml"));
                } else if name.ends_with(".yaml") {
                    let text =
                        read_text(path).map_err(|cause| CorpusError::in_file(&name, cause))?;
                    files.push((name.into_owned(), text));
                }
            }
        }
        let files = Self::new(files.iter().map(|(name, text)| (&**name, &**text)));
        for (path, text) in files.iter() {
            super::bounds::check(text).map_err(|(line, why)| CorpusError::at(path, line, why))?;
        }
        Ok(files)
    }

    /// `sha256:` and the hash of what `sha256sum` prints for the files, in the order of their paths.
    pub fn digest(&self) -> String {
        let mut listing = Sha256::new();
        for (path, text) in &self.0 {
            listing.update(format!("{}  {path}\n", hex::encode(Sha256::digest(text))));
        }
        format!("sha256:{}", hex::encode(listing.finalize()))
    }

    /// Each path and its text.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (&**path, &**text))
    }

    pub(super) fn get(&self, path: &str) -> Option<File<'_>> {
        let (path, text) = self.0.get_key_value(path)?;
        Some(File { path, text })
    }

    pub(super) fn under<'a>(&'a self, folder: &str) -> Vec<File<'a>> {
        let files = self.0.iter().filter(|(path, _)| path.starts_with(folder));
        files.map(|(path, text)| File { path, text }).collect()
    }
}

fn read_text(path: &Path) -> std::io::Result<String> {
    if fs::metadata(path)?.len() > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 20;
        return Err(std::io::Error::other(format!("larger than {most} MiB")));
    }
    fs::read_to_string(path)
}

/// One file of a corpus.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
}

impl<'a> File<'a> {
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, CorpusError> {
        let located = |cause: serde_yaml::Error| {
            let line = cause.location().map_or(1, |location| location.line());
            CorpusError::at(self.path, line, cause)
        };
        // Only the YAML crate's own `Value` refuses a repeated key; other targets keep the last.
        let document: serde_yaml::Value = serde_yaml::from_str(self.text).map_err(located)?;
        if document["format"].as_u64() != Some(FORMAT) {
            let message =
                format!("it must say `format: {FORMAT}`, the one that this version reads");
            return Err(self.error("format:", message));
        }
        serde_yaml::from_str(self.text).map_err(located)
    }

    /// The lines of each value that `key` has anywhere in the file, such as each `case`.
    pub(super) fn lines_of(&self, key: &str) -> BTreeMap<&'a str, VecDeque<usize>> {
        let key = format!("{key}:");
        let mut lines = BTreeMap::<_, VecDeque<_>>::new();
        for (index, line) in self.text.lines().enumerate() {
            let value = line.trim_start_matches([' ', '-', '{']).strip_prefix(&key);
            let mut words = value.unwrap_or_default().split([' ', ',', '}', '"', '\'']);
            if let Some(word) = words.find(|word| !word.is_empty()) {
                lines.entry(word).or_default().push_back(index + 1);
            }
        }
        lines
    }

    /// An error on the first line that holds `text`.
    pub(super) fn error(&self, text: &str, message: impl ToString) -> CorpusError {
        let index = self.text.lines().position(|line| line.contains(text));
        CorpusError::at(self.path, index.unwrap_or(0) + 1, message)
    }
}
