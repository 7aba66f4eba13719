//! The text of a corpus, wherever it came from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use flate2::bufread::ZlibDecoder;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::error::CorpusError;
use crate::layout::{self, Entry, Layout};

const FOLDERS: [&str; 3] = ["fixtures", "profiles", "spec-text"];
const MAX_FILE_BYTES: u64 = 4 << 20;

/// The newest format of the files under `fixtures/`. All others have format 1.
pub(crate) const FIXTURE_FORMAT: u8 = 2;

/// The YAML files of a corpus, by their paths inside it.
#[derive(Debug, Clone, Default)]
pub struct Files(Arc<BTreeMap<String, Stored>>);

/// A file that is a part of the program.
#[derive(Debug)]
pub struct Packed {
    pub path: &'static str,
    pub sha256: [u8; 32],
    pub zlib: &'static [u8],
}

#[derive(Debug)]
enum Stored {
    Text(String),
    /// It is inflated when it is first read.
    Packed(&'static Packed, OnceLock<String>),
}

impl Stored {
    fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Packed(packed, text) => text.get_or_init(|| {
                io::read_to_string(ZlibDecoder::new(packed.zlib)).expect("the build has packed it")
            }),
        }
    }

    fn sha256(&self) -> [u8; 32] {
        match self {
            Self::Text(text) => Sha256::digest(text).into(),
            Self::Packed(packed, _) => packed.sha256,
        }
    }
}

impl Files {
    /// Drops byte-order marks and carriage returns, so a checkout on Windows has the same digest.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let clean = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let own = |(path, text): (&str, &str)| (path.to_owned(), Stored::Text(clean(text)));
        Self(Arc::new(files.into_iter().map(own).collect()))
    }

    pub fn embedded(files: &'static [Packed]) -> Self {
        let own =
            |file: &'static Packed| (file.path.to_owned(), Stored::Packed(file, OnceLock::new()));
        Self(Arc::new(files.iter().map(own).collect()))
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
        Ok(Self::new(
            files.iter().map(|(name, text)| (&**name, &**text)),
        ))
    }

    /// `sha256:` and the hash of what `sha256sum` prints for the files, in the order of their paths.
    pub fn digest(&self) -> String {
        let mut listing = Sha256::new();
        for (path, file) in &*self.0 {
            listing.update(format!("{}  {path}\n", hex::encode(file.sha256())));
        }
        format!("sha256:{}", hex::encode(listing.finalize()))
    }

    /// Each path and its text.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, file)| (&**path, file.text()))
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn get(&self, path: &str) -> Option<File<'_>> {
        let (path, file) = self.0.get_key_value(path)?;
        let text = file.text();
        Some(File { path, text })
    }

    pub(crate) fn under<'a>(&'a self, folder: &str) -> Vec<File<'a>> {
        self.named(folder, "")
    }

    /// Those anywhere under `folder` whose paths end with `name`.
    pub(crate) fn named<'a>(&'a self, folder: &str, name: &str) -> Vec<File<'a>> {
        let paths = self
            .paths()
            .filter(|path| path.starts_with(folder) && path.ends_with(name));
        paths.filter_map(|path| self.get(path)).collect()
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
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct File<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> File<'a> {
    pub(crate) fn has_format_1(&self) -> bool {
        let path = self.path;
        // No key may be repeated, so this line settles it with nothing parsed.
        !self.text.lines().any(|line| line == "format: 2")
            && layout::read(self.text).is_ok_and(|layout| Places { path, layout }.format() == 1)
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<(T, Places<'a>), CorpusError> {
        let path = self.path;
        let layout =
            layout::read(self.text).map_err(|(line, why)| CorpusError::at(path, line, why))?;
        let places = Places { path, layout };
        let is_fixture = path.starts_with("fixtures/");
        let newest = if is_fixture { FIXTURE_FORMAT } else { 1 };
        if !(1..=newest).contains(&places.format()) {
            let message =
                format!("it must say `format: {newest}`, the newest that this version reads");
            return Err(places.error_at_key("format", message));
        }
        let parsed = serde_yaml::from_str(self.text).map_err(|cause| {
            let line = cause.location().map_or(1, |location| location.line());
            CorpusError::at(path, line, cause)
        })?;
        Ok((parsed, places))
    }
}

/// The lines of a parsed file's parts.
pub(crate) struct Places<'a> {
    pub(crate) path: &'a str,
    layout: Layout,
}

impl Places<'_> {
    /// Zero if the file states none.
    pub(crate) fn format(&self) -> u8 {
        let written = |entry: &Entry| entry.text.as_ref()?.parse().ok();
        self.layout.get("format").and_then(written).unwrap_or(0)
    }

    /// The first line of each item of the list under `key`, and then line 1 for ever.
    pub(crate) fn item_lines(&self, key: &str) -> impl Iterator<Item = usize> {
        let lines = self.layout.get(key).map_or(&[][..], |entry| &entry.items);
        lines.iter().copied().chain(std::iter::repeat(1))
    }

    pub(crate) fn error_at_key(&self, key: &str, message: impl ToString) -> CorpusError {
        let line = self.layout.get(key).map_or(1, |entry| entry.line);
        CorpusError::at(self.path, line, message)
    }

    /// The line of the item or the key `name`, in the list or the mapping under `key`.
    pub(crate) fn line_of_name(&self, key: &str, name: &str) -> Option<usize> {
        self.layout.get(key)?.names.get(name).copied()
    }
}
