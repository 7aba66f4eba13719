//! `harnesscheck verify`: whether a folder of reports is as its signer left it.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use harnesscheck_reports::{
    self as reports, Labelled, PublicKey, Signer, Verdict, Verified, printable,
};

use crate::terminal::say;
use crate::{Success, keys};

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("signer").required(true))]
pub(crate) struct Options {
    /// One profile's folder, such as conformance-reports/harness-durable
    folder: PathBuf,
    /// The key that must have signed it, in SPKI PEM
    #[arg(long, value_name = "FILE", group = "signer")]
    public_key: Option<PathBuf>,
    /// Take the key in the folder. That shows only that the files belong together
    #[arg(long, group = "signer")]
    any_signer: bool,
    /// Also demand this verdict, for an adapter and on the released corpus
    #[arg(long, value_name = "VERDICT")]
    require: Option<Demand>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Demand {
    Conformant,
}

pub(crate) fn verify(options: &Options) -> Success {
    ensure!(
        options.folder.is_dir(),
        "{} is no folder",
        options.folder.display()
    );
    let signer = match &options.public_key {
        Some(file) => {
            let key = keys::read_pem(file).and_then(|pem| Ok(PublicKey::from_pem(&pem)?));
            Signer::Key(Box::new(key.with_context(|| {
                format!("cannot use the key {}", file.display())
            })?))
        }
        None => Signer::Any,
    };
    let Verified {
        report,
        signer,
        unsigned,
    } = match reports::verify(&options.folder, signer) {
        Ok(verified) => verified,
        Err(error) => {
            say(printable(&format!("REFUSED {error}")));
            return Ok(false);
        }
    };

    let is_enough = options.require.is_none()
        || (report.verdict == Verdict::Conformant && report.caveats().is_empty());
    let heading = if is_enough {
        "VERIFIED"
    } else {
        "REFUSED the signature holds, but not the demand for a conformant adapter on the released corpus:"
    };
    let (implementation, mut details) = (&report.claim.implementation, Labelled::default());
    details.line(
        "tested",
        &format!("{} {}", implementation.name, implementation.version),
    );
    details.line("cases", &report.summary.to_string());
    let trust = if options.any_signer {
        " (from the folder itself, so it could be anyone's)"
    } else {
        ""
    };
    details.line("signer", &format!("{}{trust}", signer.id()));
    if !unsigned.is_empty() {
        details.line("unsigned", &unsigned.join(", "));
    }
    say(format_args!(
        "{heading} {}\n{}",
        printable(&report.headline()),
        details.to_string().trim_end()
    ));
    Ok(is_enough)
}
