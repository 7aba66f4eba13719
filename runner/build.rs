//! Embeds the corpus, so that an installed binary needs no checkout.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use miniz_oxide::deflate::compress_to_vec_zlib;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let (root, out) = (env::var("CARGO_MANIFEST_DIR")?, env::var("OUT_DIR")?);
    let mut files = Vec::new();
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
                let text =
                    fs::read_to_string(entry.path()).map_err(|cause| format!("{name}: {cause}"))?;
                files.push(packed(&name, &text));
            }
        }
    }
    Ok(fs::write(
        Path::new(&out).join("corpus.rs"),
        format!("&[{}]", files.join(",\n")),
    )?)
}

/// The Rust of a `Packed`. Its text is cleaned as that of a file which is read at run time is.
fn packed(path: &str, text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    // This script is not optimised, so a higher level would slow down every edit of a case.
    let zlib = compress_to_vec_zlib(text.as_bytes(), 2);
    format!(
        "Packed {{ path: {path:?}, sha256: *b\"{}\", zlib: b\"{}\" }}",
        Sha256::digest(text).escape_ascii(),
        zlib.escape_ascii()
    )
}
