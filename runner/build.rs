//! Embeds the corpus, so that an installed binary needs no checkout.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let root = env::var("CARGO_MANIFEST_DIR")?;
    let mut files = String::new();
    for folder in ["fixtures", "profiles", "spec-text"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(Path::new(&root).join(folder)).follow_links(true) {
            let entry = entry?;
            let name = entry
                .path()
                .strip_prefix(&root)?
                .to_string_lossy()
                .into_owned();
            if entry.is_hidden() || !entry.file_type().is_file() {
                continue;
            } else if name.ends_with(".yml") {
                return Err(format!("{name}: the suffix must be .yaml").into());
            } else if name.ends_with(".yaml") {
                // The checkout may have moved by the time that this is compiled again.
                let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), '/', {name:?})");
                writeln!(files, "({name:?}, include_str!({path})),")?;
            }
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("corpus.rs"),
        format!("&[{files}]"),
    )?)
}
