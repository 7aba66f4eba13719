//! Writing the files of a registry.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use harnesscheck_corpus::Values;

use super::cartridge::cartridge;
use super::documents::document;
use crate::scenario::inputs::Entry;

/// Writes one file, and gives its digest if it is an artifact. An entry with no content removes its file.
pub(crate) fn entry(entry: &Entry, folder: &Path, values: &Values) -> Result<Option<String>> {
    let mut parts = entry.path.components();
    let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
    let shown = entry.path.display();
    ensure!(is_inside, "{shown} is not inside the folder");
    let mut path = folder.join(&entry.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    // There may be no such file yet.
    let _ = fs::remove_file(&path);
    if entry.linked {
        let name = format!("outside-{}", harnesscheck_world::random_hex()?);
        let link = std::mem::replace(&mut path, folder.with_file_name(name));
        std::os::unix::fs::symlink(&path, link)?;
    }
    if let Some(recipe) = &entry.cartridge {
        return Ok(Some(cartridge(recipe, path)?.rom_digest));
    } else if let Some(described) = &entry.document {
        return document(described, &path, values).map(Some);
    } else if let Some(json) = &entry.json {
        fs::write(path, values.fill(json).to_string())?;
    } else if let Some(text) = &entry.text {
        fs::write(path, text)?;
    }
    Ok(None)
}
