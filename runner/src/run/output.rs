//! Where reports go, and who signs them.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use harnesscheck_reports::{self as reports, Report, SigningKey};

use super::console;
use crate::keys;

#[derive(Args)]
pub(crate) struct Output {
    /// Each profile's reports go in a folder of its name in here
    #[arg(long, value_name = "DIR", default_value = "conformance-reports")]
    out: PathBuf,
    /// Sign with this Ed25519 key in PKCS#8 PEM [default: HARNESSCHECK_SIGNING_KEY, or a one-off key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl Output {
    pub(crate) fn key(&self) -> anyhow::Result<Option<SigningKey>> {
        keys::signing_key(self.key.as_deref())
    }

    /// Finds out before a long run whether its reports could be written.
    pub(super) fn prepare(&self) -> anyhow::Result<()> {
        let tried = fs::create_dir_all(&self.out).and_then(|()| tempfile::tempfile_in(&self.out));
        tried
            .map(drop)
            .with_context(|| format!("cannot write to the folder {}", self.out.display()))
    }

    pub(crate) fn write(&self, all: &[Report], own_key: Option<SigningKey>) -> anyhow::Result<()> {
        let is_one_off = own_key.is_none();
        let key = own_key.map_or_else(SigningKey::generate, Ok)?;
        for report in all {
            let folder = self.out.join(&report.claim.profile);
            console::show_verdict(report, &folder);
            reports::write(report, &folder, &key)?;
        }
        console::show_signer(&key, is_one_off);
        Ok(())
    }
}
