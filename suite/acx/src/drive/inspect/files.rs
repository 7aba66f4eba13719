//! Reading files that may not be there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::observed::cartridge::Readable;

pub(super) fn readable<T>(result: anyhow::Result<T>) -> Readable<T> {
    result.map_err(|cause| format!("{cause:#}"))
}

/// Null if the file is missing, or is not JSON.
pub(crate) fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default()
}

/// Each file below `folder`, with its bytes if it can be read. A path is relative to `base`, if it is inside that.
pub(crate) fn files(folder: &Path, base: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        let path = entry.path();
        if !path.is_dir() {
            let name = path.strip_prefix(base).unwrap_or(path);
            files.insert(name.to_owned(), fs::read(path).ok());
        }
    }
    files
}
