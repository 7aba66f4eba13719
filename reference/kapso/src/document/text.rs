//! A file's bytes as text, with every line ending as LF.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use regex::bytes::Regex;

/// The largest file that is parsed. Files that are only hashed may have any size.
const MAX_BYTES: u64 = 4 << 20;

/// A comment on one of the first two lines that names an encoding, as in PEP 263.
static CODING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\A(?:.*\n)?#.*?coding[:=]\s*([-\w.]+)").expect("the pattern is valid")
});

/// A UTF-8 file's text without a byte order mark, and whether it had one.
pub(crate) fn read(path: &Path) -> io::Result<(String, bool)> {
    let text = String::from_utf8(bytes(path)?).map_err(|cause| {
        let before = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
        not_text(before.split(|byte| *byte == b'\n').count(), "UTF-8")
    })?;
    let unmarked = text.strip_prefix('\u{feff}');
    Ok((with_lf(unmarked.unwrap_or(&text)), unmarked.is_some()))
}

/// A file's text as pip reads it: UTF-8, unless a byte order mark or a `coding` comment says otherwise.
pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = bytes(path)?;
    let (text, encoding, is_damaged) = match &*bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => return utf_32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => return utf_32(rest, u32::from_be_bytes),
        _ => declared_encoding(&bytes).decode(&bytes),
    };
    if is_damaged {
        let end = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(text.len());
        return Err(not_text(text[..end].split('\n').count(), encoding.name()));
    }
    Ok(with_lf(&text))
}

/// Python has more names for an encoding than the web has, such as `latin-1` and `cp437`. A
/// requirement is ASCII, so any encoding of single bytes reads it alike.
fn declared_encoding(bytes: &[u8]) -> &'static Encoding {
    (CODING.captures(bytes)).map_or(UTF_8, |comment| {
        Encoding::for_label(&comment[1]).unwrap_or(WINDOWS_1252)
    })
}

/// The web has no UTF-32, so `encoding_rs` lacks it.
fn utf_32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> io::Result<String> {
    let (units, rest) = bytes.as_chunks();
    let text: String = units
        .iter()
        .map_while(|bytes| char::from_u32(unit(*bytes)))
        .collect();
    if !rest.is_empty() || text.chars().count() < units.len() {
        return Err(not_text(text.split('\n').count(), "UTF-32"));
    }
    Ok(with_lf(&text))
}

fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let why = format!("it is larger than {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    Ok(bytes)
}

fn not_text(line: usize, encoding: &str) -> io::Error {
    let why = format!("line {line} is not {encoding}; save the file as UTF-8");
    io::Error::new(io::ErrorKind::InvalidData, why)
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
