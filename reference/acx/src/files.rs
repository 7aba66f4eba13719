//! Reading and writing the files that are outside a cartridge.

use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::finding::Error;

/// The most that a JSON file outside a cartridge may hold.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The bytes of a JSON file. What is signed is its content, so a byte-order mark is dropped.
pub(crate) fn read_json(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > MAX_FILE_BYTES {
        let message = format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(io::Error::other(message));
    }
    let mut bytes = std::fs::read(path)?;
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..'\u{feff}'.len_utf8());
    }
    Ok(bytes)
}

/// A file that becomes `out` only once it is whole and has been inspected.
pub(crate) fn draft_of(out: &Path) -> std::io::Result<NamedTempFile> {
    // As for any new file, the umask decides who may read it.
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    tempfile::Builder::new()
        .permissions(permissions)
        .tempfile_in(std::path::absolute(out)?.parent().unwrap_or(out))
}

/// Makes `draft` the file `out`, unless there is one already.
pub(crate) fn keep_new(draft: NamedTempFile, out: &Path) -> Result<(), Error> {
    draft.persist_noclobber(out).map_err(io::Error::from)?;
    Ok(())
}

/// Writes a JSON file whole, or not at all.
pub(crate) fn write_json(path: &Path, json: &serde_json::Value) -> Result<(), Error> {
    let draft = draft_of(path)?;
    std::fs::write(draft.path(), format!("{json:#}\n"))?;
    draft.persist(path).map_err(|failed| failed.error)?;
    Ok(())
}
