//! The files in `sqlar` (§3.2).

use std::collections::BTreeMap;
use std::io::Read;

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use rusqlite::Row;

use super::{Container, MAX_VALUE_BYTES};
use crate::digest::Digest;
use crate::finding::Findings;
use crate::frontmatter::{self, Frontmatter};
use crate::rule::Rule;
use crate::scrub::{self, Scope};
use crate::{batches, paths};

/// All files together may inflate to this, and [`MAX_RATIO`] times the size of the cartridge.
const FREE_BYTES: u64 = 16 << 20;
const MAX_RATIO: u64 = 16;

/// The most that all files together may inflate to, however large the cartridge is.
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// The most that a JSON document in a file may hold.
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

const TYPE_BITS: i64 = 0o170_000;
pub(crate) const REGULAR: i64 = 0o100_000;
const FOLDER: i64 = 0o040_000;

pub(crate) const COLUMNS: &str = "name, mode, sz, data";

/// A row of `sqlar`.
pub(crate) struct Stored {
    pub(crate) name: String,
    mode: i64,
    size: i64,
    data: Vec<u8>,
}

/// What is kept of a file once it has been read.
#[derive(Default)]
pub(crate) struct File {
    /// Its digest and size, unless it cannot be inflated.
    pub(crate) content: Option<(Digest, usize)>,
    /// The bytes of a JSON document.
    pub(crate) document: Option<Vec<u8>>,
    /// That of a `SKILL.md`.
    pub(crate) frontmatter: Option<Frontmatter>,
    is_raw_deflate: bool,
}

pub(crate) type Files = BTreeMap<String, File>;

impl Stored {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            name: row.get(0)?,
            mode: row.get::<_, Option<i64>>(1)?.unwrap_or(0),
            size: row.get(2)?,
            data: row
                .get_ref(3)?
                .as_bytes_or_null()?
                .unwrap_or_default()
                .to_vec(),
        })
    }

    /// Whether its mode, which is not signed, lets its owner run it.
    pub(crate) fn is_executable(&self) -> bool {
        self.mode & 0o100 != 0
    }

    /// Its bytes, and whether they were Deflate without the zlib wrapper. Never more than `sz` and
    /// one byte are inflated.
    pub(crate) fn inflate(&mut self) -> Option<(Vec<u8>, bool)> {
        let size = usize::try_from(self.size)
            .ok()
            .filter(|size| *size <= MAX_VALUE_BYTES)?;
        if size == self.data.len() {
            return Some((std::mem::take(&mut self.data), false));
        }
        let exactly = |decoder: &mut dyn Read| {
            let mut bytes = Vec::with_capacity(size.min(1 << 20) + 1);
            decoder.take(size as u64 + 1).read_to_end(&mut bytes).ok()?;
            (bytes.len() == size).then_some(bytes)
        };
        // A zlib header is a multiple of 31 that names method 8 (RFC 1950).
        let is_wrapped = matches!(self.data[..], [method, flags, ..]
            if method & 15 == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
        match is_wrapped {
            true => Some((exactly(&mut ZlibDecoder::new(&self.data[..]))?, false)),
            false => Some((exactly(&mut DeflateDecoder::new(&self.data[..]))?, true)),
        }
    }
}

pub(crate) fn is_portable(name: &str) -> bool {
    let is_segment = |segment: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        segment.len() <= 128
            && segment.starts_with(|first: char| first.is_ascii_alphanumeric())
            && segment.bytes().all(is_allowed)
    };
    matches!(name.split_once('/'), Some(("rom" | "save", rest)) if rest.split('/').all(is_segment))
}

pub(crate) fn read(container: &Container, findings: &mut Findings) -> Files {
    let most = MAX_TOTAL_BYTES.min(FREE_BYTES + MAX_RATIO * container.file_bytes) as usize;
    let mut total = 0_usize;
    let read = |findings: &mut Findings, push: &mut dyn FnMut((Stored, bool), usize)| {
        container.scan("sqlar", COLUMNS, findings, |row, _| {
            let stored = Stored::read(row)?;
            let size = usize::try_from(stored.size).unwrap_or(0);
            let is_allowed = size <= MAX_VALUE_BYTES && total + size <= most;
            total += if is_allowed { size } else { 0 };
            let weight = size.max(stored.data.len());
            push((stored, is_allowed), weight);
            Ok(())
        });
    };
    let files = batches::examine(findings, read, examine);
    let files = Files::from_iter(files.into_iter().flatten());

    let raw = files.values().filter(|file| file.is_raw_deflate).count();
    if raw > 0 {
        let message =
            format!("it holds raw Deflate, which `sqlite3 -Ax` cannot extract (files: {raw})");
        findings.report(Rule::RawDeflate, "sqlar", message);
    }
    files
}

fn examine(
    (mut stored, is_allowed): (Stored, bool),
    findings: &mut Findings,
) -> Option<(String, File)> {
    let name = std::mem::take(&mut stored.name);
    if !is_portable(&name) {
        let message = "it is not a portable path: rom/ or save/, then segments of 1 to 128 ASCII letters, digits \
            and ._- that start with a letter or a digit";
        findings.report(Rule::Paths, &name, message);
    }
    match stored.mode & TYPE_BITS {
        0 | REGULAR => {}
        FOLDER if name.starts_with("save/") => return None,
        _ => {
            let mode = stored.mode;
            let message = format!("its mode {mode:o} would not extract as a regular file");
            findings.report(Rule::RegularFiles, &name, message);
        }
    }
    let mut file = File::default();
    if !is_allowed {
        let message = format!(
            "it declares {} bytes; a file may inflate to {} MiB, and all files to {} MiB more than \
            {MAX_RATIO} times the size of the cartridge, up to {} MiB",
            stored.size,
            MAX_VALUE_BYTES >> 20,
            FREE_BYTES >> 20,
            MAX_TOTAL_BYTES >> 20
        );
        findings.report(Rule::Limit, &name, message);
    } else if let Some((bytes, is_raw_deflate)) = stored.inflate() {
        if name != paths::BASELINE {
            scrub::check_received(&name, &bytes, Scope::of_file(&name), findings);
        }
        file.is_raw_deflate = is_raw_deflate;
        file.content = Some((Digest::of(&bytes), bytes.len()));
        file.frontmatter = frontmatter::read(&name, &bytes, findings);
        if paths::is_document(&name) {
            if bytes.len() > MAX_DOCUMENT_BYTES && name != paths::BASELINE {
                let message = "it is larger than 1 MiB, the most for a JSON document";
                findings.report(Rule::Limit, &name, message);
            } else {
                file.document = Some(bytes);
            }
        }
    } else {
        let size = stored.size;
        let message = format!("its data is neither {size} bytes nor Deflate of {size} bytes");
        findings.report(Rule::Inflates, &name, message);
    }
    Some((name, file))
}
