//! "Records": the hash of a harness directory, framed as Kapso frames it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// A file or a link that counts towards the hash.
pub(crate) struct Entry {
    /// Relative to the harness.
    pub(crate) path: PathBuf,
    pub(crate) is_link: bool,
}

/// What could not be read, relative to the harness, and why.
pub(crate) struct Unreadable(pub(crate) PathBuf, pub(crate) io::Error);

/// What git and Python leave in a folder is no part of the harness.
fn is_residue(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name == ".git" || name == "__pycache__")
}

/// In the order of their whole paths as bytes, which is not the order of `Path`.
pub(crate) fn entries(root: &Path) -> Result<Vec<Entry>, Unreadable> {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    let mut entries = Vec::new();
    for entry in walk.filter_entry(|entry| !is_residue(entry.path())) {
        let entry = entry.map_err(|cause| {
            let path = relative(cause.path().unwrap_or(root));
            Unreadable(path, io::Error::other(cause))
        })?;
        let (path, is_link) = (relative(entry.path()), entry.file_type().is_symlink());
        if (is_link || entry.file_type().is_file())
            && path.extension().is_none_or(|suffix| suffix != "pyc")
        {
            entries.push(Entry { path, is_link });
        }
    }
    entries.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    Ok(entries)
}

/// SHA-256 of each entry's path, a NUL, its content and a NUL. A link's content is its target.
pub(crate) fn hash(root: &Path, entries: &[Entry]) -> Result<String, Unreadable> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 32 << 10];
    for entry in entries {
        hasher.update(entry.path.as_os_str().as_bytes());
        hasher.update([0]);
        let path = root.join(&entry.path);
        let fed = match entry.is_link {
            true => fs::read_link(path)
                .map(|target| hasher.update(tidy(&target).as_os_str().as_bytes())),
            false => feed(&mut hasher, &path, &mut buffer),
        };
        fed.map_err(|cause| Unreadable(entry.path.clone(), cause))?;
        hasher.update([0]);
    }
    Ok(hex::encode(hasher.finalize()))
}

fn feed(hasher: &mut Sha256, path: &Path, buffer: &mut [u8]) -> io::Result<()> {
    let mut file = File::open(path)?;
    while let count @ 1.. = file.read(buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(())
}

/// `./d//` is `d`.
fn tidy(target: &Path) -> PathBuf {
    let parts: PathBuf = target
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect();
    if parts.as_os_str().is_empty() {
        ".".into()
    } else {
        parts
    }
}

/// The hash of all its entries. Nothing for a folder that is absent or unreadable.
pub(crate) fn of_folder(folder: &Path) -> Option<String> {
    hash(folder, &entries(folder).ok()?).ok()
}
