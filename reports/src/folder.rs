//! A report's folder: writing it signed, and checking it.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read, Write};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread;

use harnesscheck_protocol::dsse::{self, Envelope};
use serde::Serialize;

use crate::badge::Badge;
use crate::statement::{File, PAYLOAD_TYPE, Statement};
use crate::{KeyError, PublicKey, Report, SigningKey, html, junit};

const REPORT: &str = "report.json";
const JUNIT: &str = "junit.xml";
const SIGNER: &str = "signer.pub";
const ENVELOPE: &str = "report.dsse.json";
const BADGE_IMAGE: &str = "badge.svg";
const BADGE_DATA: &str = "badge.json";
const PAGE: &str = "report.html";

/// The names of all that [`write`] puts in a folder.
pub const FILES: [&str; 7] = [
    REPORT,
    JUNIT,
    BADGE_IMAGE,
    BADGE_DATA,
    PAGE,
    SIGNER,
    ENVELOPE,
];

/// The largest file that [`verify`] reads.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why a report was not written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the report to {}: {cause}", folder.display())]
pub struct WriteError {
    folder: PathBuf,
    cause: io::Error,
}

/// Writes `report`, its views and the signature over them into `folder`.
///
/// Nothing there is replaced until every new file is on the disk.
pub fn write(report: &Report, folder: &Path, key: &SigningKey) -> Result<(), WriteError> {
    signed_files(report, key)
        .and_then(|files| replace(folder, &files))
        .map_err(|cause| WriteError {
            folder: folder.to_owned(),
            cause,
        })
}

/// Copies the report in `from` to `folder` byte for byte, so that its signature still holds.
pub fn copy(from: &Path, folder: &Path) -> Result<(), WriteError> {
    let present = FILES.into_iter().filter(|name| from.join(name).exists());
    let files: io::Result<Vec<_>> = present
        .map(|name| Ok((name, fs::read(from.join(name))?)))
        .collect();
    files
        .and_then(|files| replace(folder, &files))
        .map_err(|cause| WriteError {
            folder: folder.to_owned(),
            cause,
        })
}

fn signed_files(report: &Report, key: &SigningKey) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
    let badge = Badge::of(report);
    // The page takes longer than all the rest.
    let (page, (json, junit)) = beside(
        || html::render(report),
        || (pretty(report), junit::render(report)),
    );
    let mut files = vec![
        (REPORT, json?),
        (JUNIT, junit.map_err(io::Error::other)?),
        (BADGE_IMAGE, badge.svg().into_bytes()),
        (BADGE_DATA, pretty(&badge)?),
        (PAGE, page.map_err(io::Error::other)?.into_bytes()),
        (SIGNER, key.public().to_pem().into_bytes()),
    ];
    let subjects = files.iter().map(|(name, content)| File::new(name, content));
    let statement = serde_json::to_vec(&Statement::of(report, subjects.collect()))?;
    let envelope = Envelope::sign(PAYLOAD_TYPE, &statement, &key.0, key.public().id());
    files.push((ENVELOPE, pretty(&envelope)?));
    Ok(files)
}

/// Does the second job on another thread, if one is to be had.
fn beside<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, &second);
        let one = first();
        let other = other.map_or_else(|_| Ok(second()), |other| other.join());
        (one, other.unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

fn pretty(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

fn replace(folder: &Path, files: &[(&str, Vec<u8>)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Two runs that finish together would otherwise leave some files of each.
    let lock = fs::File::open(folder)?;
    lock.lock()?;
    let staging = tempfile::tempdir_in(folder)?;
    let mut written = Vec::new();
    for (name, content) in files {
        let mut file = fs::File::create(staging.path().join(name))?;
        file.write_all(content)?;
        written.push(file);
    }
    // Once all are written, one commit of the file system's journal serves them all.
    written.iter().try_for_each(fs::File::sync_all)?;
    files
        .iter()
        .try_for_each(|(name, _)| fs::rename(staging.path().join(name), folder.join(name)))
}

/// Whose signature [`verify`] accepts.
#[derive(Debug)]
pub enum Signer {
    Key(Box<PublicKey>),
    /// The key in the folder itself, which shows only that the files belong together.
    Any,
}

/// A folder whose signature holds.
#[derive(Debug)]
pub struct Verified {
    pub report: Report,
    pub signer: PublicKey,
    /// What else is in the folder. The signature says nothing about it.
    pub unsigned: Vec<String>,
}

/// Why a folder is refused.
#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name} is malformed: {cause}")]
    Malformed {
        name: &'static str,
        cause: serde_json::Error,
    },
    #[error("{SIGNER} is {0}")]
    Key(#[from] KeyError),
    #[error("{ENVELOPE} is refused: {0}")]
    Signature(#[from] dsse::Error),
    #[error("{0} was changed after it was signed")]
    Changed(String),
    #[error("{ENVELOPE} does not sign a harnesscheck report")]
    NotAReport,
    #[error("the verdict or the summary in {REPORT} is not that of its results")]
    DoesNotAddUp,
}

/// Checks that `signer` signed the files in `folder` exactly as they are.
pub fn verify(folder: &Path, signer: Signer) -> Result<Verified, VerifyError> {
    let signer = match signer {
        Signer::Key(key) => *key,
        Signer::Any => PublicKey::from_pem(&String::from_utf8_lossy(&read_file(folder, SIGNER)?))?,
    };
    let statement = open(&read_file(folder, ENVELOPE)?, &signer)?;
    let mut report = None;
    for signed in &statement.subject {
        if Path::new(&signed.name).file_name() != Some(OsStr::new(&signed.name)) {
            return Err(VerifyError::NotAReport);
        }
        let content = read_file(folder, &signed.name)?;
        if File::new(&signed.name, &content) != *signed {
            return Err(VerifyError::Changed(signed.name.clone()));
        }
        if signed.name == REPORT {
            report = Some(parse::<Report>(REPORT, &content)?);
        }
    }
    let report = report.ok_or(VerifyError::NotAReport)?;
    if !report.adds_up() {
        return Err(VerifyError::DoesNotAddUp);
    }
    let unsigned = unsigned_files(folder, &statement);
    Ok(Verified {
        report,
        signer,
        unsigned,
    })
}

/// Reads the report in `folder`, and checks no signature.
pub fn read(folder: &Path) -> Result<Report, VerifyError> {
    let report: Report = parse(REPORT, &read_file(folder, REPORT)?)?;
    report
        .adds_up()
        .then_some(report)
        .ok_or(VerifyError::DoesNotAddUp)
}

fn open(stored: &[u8], signer: &PublicKey) -> Result<Statement, VerifyError> {
    let envelope: Envelope = parse(ENVELOPE, stored)?;
    let payload = envelope.open(&signer.0)?;
    // DSSE does not sign the key id, so that is compared with what `write` makes.
    if !matches!(&envelope.signatures[..], [only] if only.keyid == signer.id()) {
        return Err(VerifyError::Changed(ENVELOPE.into()));
    }
    serde_json::from_slice(&payload)
        .ok()
        .filter(|statement| {
            envelope.payload_type == PAYLOAD_TYPE && Statement::is_about_a_report(statement)
        })
        .ok_or(VerifyError::NotAReport)
}

fn unsigned_files(folder: &Path, statement: &Statement) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| name != ENVELOPE && statement.subject.iter().all(|file| file.name != *name))
        .collect();
    names.sort();
    names
}

fn parse<T: serde::de::DeserializeOwned>(
    name: &'static str,
    content: &[u8],
) -> Result<T, VerifyError> {
    serde_json::from_slice(content).map_err(|cause| VerifyError::Malformed { name, cause })
}

fn read_file(folder: &Path, name: &str) -> Result<Vec<u8>, VerifyError> {
    let path = folder.join(name);
    let read = || {
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "not a regular file of at most {most} MiB"
            )));
        }
        let mut content = Vec::new();
        fs::File::open(&path)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut content)?;
        Ok(content)
    };
    read().map_err(|cause| VerifyError::Unreadable {
        name: name.to_owned(),
        cause,
    })
}
