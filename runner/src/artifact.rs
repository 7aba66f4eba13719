//! The build that a claim is about.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use digest_io::IoWrapper;
use harnesscheck_reports::Artifact;
use sha2::{Digest, Sha256};

/// From a file, or from a digest that is written as a container image's is.
pub(crate) fn artifact(given: &str) -> anyhow::Result<Artifact> {
    if let Some((name, hex)) = given.rsplit_once("@sha256:") {
        ensure!(
            hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()),
            "--artifact needs 64 hex digits after @sha256:"
        );
        return Ok(Artifact {
            name: name.to_owned(),
            digest: format!("sha256:{}", hex.to_lowercase()),
        });
    }
    let (path, mut digest) = (Path::new(given), IoWrapper(Sha256::new()));
    ensure!(
        path.is_file(),
        "--artifact {given} is neither a file nor NAME@sha256:HEX"
    );
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut digest))
        .with_context(|| format!("cannot read {given}"))?;
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    Ok(Artifact {
        name,
        digest: format!("sha256:{}", hex::encode(digest.0.finalize())),
    })
}
