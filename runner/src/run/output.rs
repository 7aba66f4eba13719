//! Where reports go, and who signs them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use harnesscheck_corpus::{Corpus, Profile};
use harnesscheck_reports::{self as reports, Report, SigningKey};

use super::earlier::Changes;
use super::{payloads, private, verdict};
use crate::{causes, keys, save};

/// Folders in `--out`: for a whole run's report once a partial run has taken its place, and for reruns.
const LAST_WHOLE: &str = "last-whole";
const RERUN: &str = "rerun";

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

    pub(super) fn folder(&self) -> &Path {
        &self.out
    }

    /// Where the `rerun` line of a failure sends its report, so that this run's stays as it is.
    pub(super) fn for_reruns(&self) -> PathBuf {
        if self.out.ends_with(RERUN) {
            self.out.clone()
        } else {
            self.out.join(RERUN)
        }
    }

    /// Finds out before a long run whether its reports could be written.
    pub(super) fn prepare(&self, profiles: &[&Profile], is_everything: bool) -> anyhow::Result<()> {
        for profile in profiles {
            let folder = self.out.join(&profile.name);
            save::ensure_writable(&folder)?;
            for path in reports::FILES.map(|name| folder.join(name)) {
                ensure!(
                    !path.is_dir(),
                    "cannot write {}: a folder is in the way",
                    path.display()
                );
            }
            if !is_everything
                && let Err(cause) =
                    save::ensure_writable(&self.out.join(LAST_WHOLE).join(&profile.name))
                && may_be_whole(&folder, reports::read(&folder).ok().as_ref())
            {
                return Err(cause);
            }
        }
        Ok(())
    }

    /// If one report cannot be written, the others still are.
    pub(crate) fn write(
        &self,
        all: Vec<Report>,
        corpus: &Corpus,
        own_key: Option<SigningKey>,
    ) -> anyhow::Result<()> {
        let is_one_off = own_key.is_none();
        let key = own_key.map_or_else(SigningKey::generate, Ok)?;
        let written = Vec::from_iter(all.into_iter().map(|mut report| {
            // A crash's traceback helps to tell its cause, so this comes before the logs are dropped.
            report.causes = causes::find(&report.results, Some(corpus));
            payloads::shorten(&mut report);
            private::remove(&mut report);
            self.write_one(&report, &key)
        }));
        written.into_iter().collect::<anyhow::Result<()>>()?;
        verdict::show_signer(&key, is_one_off);
        Ok(())
    }

    /// The profile's folder always gets the newest report, so that no script reads an old one as new.
    fn write_one(&self, report: &Report, key: &SigningKey) -> anyhow::Result<()> {
        let profile = &report.claim.profile;
        let (folder, last_whole) = (
            self.out.join(profile),
            self.out.join(LAST_WHOLE).join(profile),
        );
        let [older, newest] = [&last_whole, &folder].map(|folder| reports::read(folder).ok());
        let keeps_the_whole = !report.is_whole() && may_be_whole(&folder, newest.as_ref());
        let changes = Changes::since(older.iter().chain(&newest), report);
        verdict::show_verdict(
            report,
            &changes,
            &folder,
            keeps_the_whole.then_some(&last_whole),
        );
        if keeps_the_whole {
            reports::copy(&folder, &last_whole)?;
        }
        reports::write(report, &folder, key)?;
        if report.is_whole() {
            // The copy is no longer the last whole run. What else the user has put there stays.
            for name in reports::FILES {
                let _ = fs::remove_file(last_whole.join(name));
            }
            let _ = fs::remove_dir(&last_whole)
                .and_then(|()| fs::remove_dir(self.out.join(LAST_WHOLE)));
        }
        Ok(())
    }
}

/// A report that cannot be read, such as a later release's, may be whole.
fn may_be_whole(folder: &Path, its_report: Option<&Report>) -> bool {
    folder.join("report.json").exists() && its_report.is_none_or(Report::is_whole)
}
