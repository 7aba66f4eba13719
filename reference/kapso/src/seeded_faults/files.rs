//! Damaging files. A seeded fault that finds nothing to break does nothing, so errors are ignored.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Every file and folder under `root` that has this name.
pub(super) fn named(root: &Path, name: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root).into_iter().flatten();
    entries
        .map(|entry| entry.path().to_owned())
        .filter(|path| path.ends_with(name))
        .collect()
}

pub(super) fn delete(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

pub(super) fn rewrite(path: &Path, change: impl FnOnce(String) -> String) {
    let _ = std::fs::read_to_string(path).and_then(|text| std::fs::write(path, change(text)));
}

pub(super) fn rewrite_json(path: &Path, change: impl FnOnce(&mut Value)) {
    rewrite(path, |text| {
        let mut value = serde_json::from_str(&text).unwrap_or_default();
        change(&mut value);
        value.to_string()
    });
}

/// Replaces the value at a JSON pointer in a file, if there is one.
pub(super) fn set_in_file(path: &Path, pointer: &str, to: impl Into<Value>) {
    rewrite_json(path, |document| set(document, pointer, to));
}

/// Replaces the value at a JSON pointer, if there is one.
pub(super) fn set(value: &mut Value, pointer: &str, to: impl Into<Value>) {
    if let Some(value) = value.pointer_mut(pointer) {
        *value = to.into();
    }
}
