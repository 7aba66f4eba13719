//! Reading and replacing the small text files that users keep.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

const MAX_BYTES: u64 = 4 << 20;

/// The file's text, with no byte-order mark and with a line feed at the end of each line.
pub(crate) fn read(path: &Path) -> anyhow::Result<String> {
    let text = read_as_saved(path)?;
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

fn read_as_saved(path: &Path) -> anyhow::Result<String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text));
    let bytes = read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes as u64 <= MAX_BYTES,
        "{} is larger than {} MiB",
        path.display(),
        MAX_BYTES >> 20
    );
    Ok(text)
}

/// Leaves the old text or the new one, whole. A file keeps its line ends and its mode.
pub(crate) fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let replace = || -> io::Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let old = read_as_saved(&path).unwrap_or_default();
        let line_end = ["\r\n", "\r"].into_iter().find(|end| old.contains(end));
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(text.replace('\n', line_end.unwrap_or("\n")).as_bytes())?;
        file.as_file().sync_all()?;
        fs::metadata(&path).map_or(Ok(()), |old| {
            file.as_file().set_permissions(old.permissions())
        })?;
        Ok(file.persist(&path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Finds out before a long run whether files could be written in `folder`, or in a new folder of that name.
pub(crate) fn ensure_writable(folder: &Path) -> anyhow::Result<()> {
    let probe = || -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let existing = folder
            .ancestors()
            .find(|path| path.symlink_metadata().is_ok());
        let existing = existing.unwrap_or(&folder);
        if !existing.is_dir() {
            return Err(io::Error::other(format!(
                "{} is in the way",
                existing.display()
            )));
        }
        tempfile::tempfile_in(existing)?.write_all(&[0; 4096])
    };
    probe().with_context(|| format!("cannot write to the folder {}", folder.display()))
}

/// The same, for one file.
pub(crate) fn ensure_writable_file(path: &Path) -> anyhow::Result<()> {
    ensure!(
        !path.is_dir(),
        "cannot write {}: a folder is in the way",
        path.display()
    );
    ensure_writable(std::path::absolute(path)?.parent().unwrap_or(path))
}
