//! Writing the files of a registry.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use harnesscheck_corpus::Values;
use serde_json::Value;

use super::documents::document;
use super::recent::cartridge;
use crate::scenario::inputs::Entry;

/// Writes one file, and gives its digest if it is an artifact. An entry with no content removes its file.
pub(crate) fn entry(entry: &Entry, folder: &Path, values: &Values) -> Result<Option<String>> {
    let mut parts = entry.path.components();
    let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
    let shown = entry.path.display();
    ensure!(is_inside, "{shown} is not inside the folder");
    let mut path = folder.join(&entry.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    if let Some([old, new]) = &entry.repoint {
        // The implementation wrote that file, so it may be anything.
        let written = fs::read(&path).unwrap_or_default();
        let mut json = serde_json::from_slice(&written).unwrap_or_default();
        replace_strings(&mut json, old, new);
        fs::write(path, json.to_string())?;
        return Ok(None);
    }
    // There may be no such file yet.
    let _ = fs::remove_file(&path);
    if entry.linked {
        let name = format!("outside-{}", harnesscheck_world::random_hex()?);
        let link = std::mem::replace(&mut path, folder.with_file_name(name));
        std::os::unix::fs::symlink(&path, link)?;
    }
    if entry.in_a_linked_folder {
        let name = format!("outside-{}", harnesscheck_world::random_hex()?);
        let (link, outside) = (path.parent().unwrap_or(folder), folder.with_file_name(name));
        fs::rename(link, &outside)?;
        std::os::unix::fs::symlink(outside, link)?;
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

fn replace_strings(json: &mut Value, old: &str, new: &str) {
    let replace = |part| replace_strings(part, old, new);
    match json {
        Value::String(text) if text == old => *text = new.into(),
        Value::Array(items) => items.iter_mut().for_each(replace),
        Value::Object(fields) => fields.values_mut().for_each(replace),
        _ => {}
    }
}
