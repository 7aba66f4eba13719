//! Writing a case's files, and reading those that the implementation wrote.

use std::collections::BTreeMap;
use std::io::{Read, Seek, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

use globset::GlobBuilder;
use harnesscheck_corpus::Values;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::observed::{Content, File};
use crate::scenario::{Entry, Special, Tree};

/// How much of a file that the implementation wrote is read.
const MAX_BYTES: u64 = 4 << 20;

/// Writes into a folder that has none of these files.
pub(super) fn create(tree: &Tree, root: &Path, values: &Values) -> io::Result<()> {
    let mut last_folder = None;
    for (path, entry) in tree.entries() {
        let path = root.join(path);
        if last_folder.as_deref() != path.parent() {
            last_folder = path.parent().map(Path::to_owned);
            last_folder.iter().try_for_each(fs::create_dir_all)?;
        }
        create_entry(entry, &path, values)?;
    }
    Ok(())
}

fn create_entry(entry: &Entry, path: &Path, values: &Values) -> io::Result<()> {
    match entry {
        Entry::Special(Special::Link(target)) => symlink(values.fill_text(target), path),
        Entry::Special(Special::Folder {}) => fs::create_dir_all(path),
        Entry::Special(Special::Latin1(text)) => {
            let encode = |letter| u8::try_from(letter).unwrap_or(b'?');
            let bytes = Vec::from_iter(values.fill_text(text).chars().map(encode));
            fs::write(path, bytes)
        }
        Entry::Special(Special::Executable(body)) => {
            let mut options = fs::File::options();
            options.create_new(true).write(true).mode(0o755);
            let mut file = options.open(path)?;
            file.write_all(format!("#!/bin/sh\n{}\n", values.fill_text(body)).as_bytes())
        }
        text => fs::write(path, values.fill_text(&text.text().unwrap_or_default())),
    }
}

/// Writes over what is there, and removes what is null.
pub(super) fn overwrite(tree: &Tree, root: &Path, values: &Values) -> io::Result<()> {
    for path in tree.0.keys().map(|path| root.join(path)) {
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path)?,
            Ok(_) => fs::remove_file(path)?,
            Err(_) => {}
        }
    }
    create(tree, root, values)
}

/// A file with no name, to be a program's input.
pub(super) fn holding(text: &str) -> io::Result<fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// The files that a path or a glob names.
pub(super) fn find(root: &Path, path_or_glob: &str) -> Result<Vec<File>, globset::Error> {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let path = root.join(path_or_glob);
    let glob = relative(&path).display().to_string();
    if !glob.contains(['*', '{']) {
        let found = path.symlink_metadata().ok().map(|_| observe(path));
        return Ok(Vec::from_iter(found));
    }
    let glob = GlobBuilder::new(&glob).literal_separator(true).build()?;
    let matcher = glob.compile_matcher();
    let paths = walk(root).filter(|path| matcher.is_match(relative(path)));
    Ok(paths.map(observe).collect())
}

fn walk(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root).into_iter().flatten();
    entries.map(DirEntry::into_path)
}

pub(super) fn read_text(path: &Path) -> Option<String> {
    // Opening a pipe would block.
    read_start(path.is_file().then(|| fs::File::open(path))?.ok()?).ok()
}

pub(super) fn read_start(file: fs::File) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&first_bytes(file)?).into_owned())
}

fn first_bytes(file: fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files in a folder, by their paths from it, as a program that follows links finds them.
pub(super) fn contents(folder: &Path) -> BTreeMap<PathBuf, Content> {
    let read = |entry: DirEntry| {
        let content = Content {
            is_executable: fs::metadata(entry.path()).ok()?.permissions().mode() & 0o100 != 0,
            bytes: fs::File::open(entry.path()).and_then(first_bytes).ok()?,
        };
        Some((entry.path().strip_prefix(folder).ok()?.to_owned(), content))
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.filter_map(read).collect()
}

fn observe(path: PathBuf) -> File {
    let parse = |text| match path.extension()?.to_str()? {
        "json" => serde_json::from_str(text).ok(),
        "yaml" => serde_yaml::from_str(text).ok(),
        "toml" => toml::from_str(text).ok(),
        "md" => Some(sections(text)),
        _ => None,
    };
    let target = || path.canonicalize().unwrap_or_default();
    let text = read_text(&path);
    File {
        data: text.as_deref().and_then(parse),
        link: path.is_symlink().then(|| target().display().to_string()),
        text,
        path,
    }
}

/// The text under each heading of a Markdown page.
fn sections(text: &str) -> Value {
    let (mut sections, mut heading) = (BTreeMap::<&str, String>::new(), "");
    for line in text.lines() {
        match line.starts_with('#') {
            true => heading = line.trim_start_matches('#').trim(),
            false => sections.entry(heading).or_default().extend([line, "\n"]),
        }
        sections.entry(heading).or_default();
    }
    json!(sections)
}

/// All that a folder held: each link's target, and each file's text.
pub(super) struct Snapshot {
    folder: PathBuf,
    files: BTreeMap<PathBuf, (Option<PathBuf>, Option<String>)>,
}

impl Snapshot {
    pub(super) fn of(folder: PathBuf) -> Self {
        let content = |path: &Path| (fs::read_link(path).ok(), read_text(path));
        let files = walk(&folder)
            .map(|path| (path.clone(), content(&path)))
            .collect();
        Self { folder, files }
    }

    /// The folder, and the first path in it that is no longer as it was.
    pub(super) fn first_change(&self) -> Option<(PathBuf, PathBuf)> {
        Some((self.folder.clone(), self.changes().into_iter().next()?))
    }

    /// Each path that is no longer as it was.
    pub(super) fn changes(&self) -> Vec<PathBuf> {
        let now = Self::of(self.folder.clone());
        let paths = self.files.keys().chain(now.files.keys());
        let changed = paths.filter(|path| self.files.get(*path) != now.files.get(*path));
        changed.cloned().collect()
    }
}
