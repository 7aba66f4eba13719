//! Reading and replacing the small text files that users keep.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

const MAX_BYTES: u64 = 4 << 20;

pub(crate) fn read(path: &Path) -> anyhow::Result<String> {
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
        let has_crlf = read(&path).is_ok_and(|old| old.contains("\r\n"));
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(
            text.replace('\n', if has_crlf { "\r\n" } else { "\n" })
                .as_bytes(),
        )?;
        fs::metadata(&path).map_or(Ok(()), |old| {
            file.as_file().set_permissions(old.permissions())
        })?;
        Ok(file.persist(&path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
