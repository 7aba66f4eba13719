//! SHA-256, in the two ways that a cartridge writes it.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use digest_io::IoWrapper;
use sha2::{Digest as _, Sha256};

/// It displays as an `oid`: `sha256:<hex>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// With the file's size.
    pub(crate) fn of_file(path: &Path) -> io::Result<(Self, u64)> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = IoWrapper(Sha256::new());
        let size = io::copy(&mut file, &mut hasher)?;
        Ok((hasher.0.into(), size))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub(crate) fn from_oid(oid: &str) -> Option<Self> {
        let digits = oid
            .strip_prefix("sha256:")
            .filter(|digits| is_hex(digits, 64))?;
        // The low four bits of `a` are 1, and its bit 6 is set where that of a figure is not.
        let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);
        let (pairs, _) = digits.as_bytes().as_chunks();
        Some(Self(std::array::from_fn(|index| {
            let [high, low] = pairs[index];
            value(high) << 4 | value(low)
        })))
    }

    pub(crate) fn hex(self) -> String {
        let mut digits = String::with_capacity(64);
        self.write_hex(&mut digits);
        digits
    }

    pub(crate) fn write_hex(self, out: &mut String) {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).expect("two digits a byte");
        out.push_str(str::from_utf8(&digits).expect("hex is ASCII"));
    }
}

impl From<Sha256> for Digest {
    fn from(hasher: Sha256) -> Self {
        Self(hasher.finalize().into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sha256:{}", self.hex())
    }
}

/// Whether `text` is `length` lower-case hex digits.
pub(crate) fn is_hex(text: &str, length: usize) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_digit() | (b'a'..=b'f').contains(&byte);
    text.len() == length && text.bytes().fold(true, |all, byte| all & is_digit(byte))
}
