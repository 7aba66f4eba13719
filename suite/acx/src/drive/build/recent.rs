//! Keeping the cartridges that were built last. Most cases share the cartridge of their control with their neighbours.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::cartridge::{Built, build};
use crate::scenario::recipe::Recipe;

const MOST_KEPT: usize = 16;

struct Kept {
    recipe: String,
    built: Built,
    bytes: Vec<u8>,
}

/// The one that was used last comes first.
fn recent() -> MutexGuard<'static, VecDeque<Kept>> {
    static RECENT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes the cartridge of `recipe` to `path`. A recipe always gives the same bytes.
pub(crate) fn cartridge(recipe: &Recipe, path: PathBuf) -> Result<Built> {
    let described = format!("{recipe:?}");
    let kept = match take(&described) {
        Some(kept) => {
            fs::write(&path, &kept.bytes)?;
            kept
        }
        None => Kept {
            recipe: described,
            built: build(recipe, path.clone())?,
            bytes: fs::read(&path)?,
        },
    };
    let built = Built {
        path,
        ..kept.built.clone()
    };
    let mut recent = recent();
    recent.push_front(kept);
    recent.truncate(MOST_KEPT);
    Ok(built)
}

fn take(recipe: &str) -> Option<Kept> {
    let mut recent = recent();
    let place = recent.iter().position(|kept| kept.recipe == recipe)?;
    recent.remove(place)
}
