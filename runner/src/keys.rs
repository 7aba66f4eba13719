//! Finding the signing key, and making one.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use harnesscheck_reports::{SigningKey, printable};
use harnesscheck_suite::SIGNING_KEY_VARIABLE;

use crate::Success;
use crate::terminal::say;

/// A PEM file of an Ed25519 key has about 120 bytes.
const MAX_PEM_BYTES: u64 = 64 << 10;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Where the private key goes. The public key goes beside it, with the suffix .pub
    #[arg(long, value_name = "FILE", default_value = "harnesscheck.key")]
    out: PathBuf,
}

pub(crate) fn generate(Options { out: private }: &Options) -> Success {
    let public = private.with_extension("pub");
    ensure!(public != *private, "the suffix .pub is for the public key");
    for path in [private, &public] {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, and a key is never overwritten",
            path.display()
        );
    }
    let key = SigningKey::generate()?;
    for (path, mode, pem) in [
        (private, 0o600, key.to_pem()),
        (&public, 0o644, key.public().to_pem()),
    ] {
        let file = fs::OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(path);
        let written = file.and_then(|mut file| file.write_all(pem.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let (private, public) = (private.display(), public.display());
    say(printable(&format!(
        "private key  {private}\npublic key   {public}\nkey id       {}",
        key.public().id()
    )));
    Ok(true)
}

/// The key of `--key`, or else the one in the environment, as PEM text or a path.
pub(crate) fn signing_key(file: Option<&Path>) -> anyhow::Result<Option<SigningKey>> {
    if let Some(file) = file {
        let key = read_pem(file).and_then(|pem| Ok(SigningKey::from_pem(&pem)?));
        return key
            .map(Some)
            .with_context(|| format!("cannot use the key {}", file.display()));
    }
    // CI systems set a secret that is withheld, as from a fork, to the empty string.
    let Some(value) = std::env::var_os(SIGNING_KEY_VARIABLE).filter(|value| !value.is_empty())
    else {
        return Ok(None);
    };
    let text = value.to_string_lossy();
    let pem = if text.contains("-----BEGIN") {
        Ok(text.into_owned())
    } else {
        read_pem(Path::new(&value))
    };
    // The value stays out of the message, in case it is a key that lost its header.
    let key = pem.and_then(|pem| Ok(SigningKey::from_pem(&pem)?));
    key.map(Some).with_context(|| {
        format!("cannot use {SIGNING_KEY_VARIABLE}, which holds a key or its path")
    })
}

pub(crate) fn read_pem(path: &Path) -> anyhow::Result<String> {
    let mut pem = String::new();
    File::open(path)?
        .take(MAX_PEM_BYTES)
        .read_to_string(&mut pem)?;
    Ok(pem)
}
