//! The file of memory records. §7.6 makes it the source of truth, and hosts read the table, so the
//! two must agree.

use foldhash::HashSet;
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::value::RawValue;

use crate::container::archive::{File, Files};
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::Json;
use crate::paths::BASELINE;
use crate::rule::Rule;
use crate::scrub::{self, Scope};

/// The names of a record's fields alone are longer.
const MIN_RECORD_BYTES: usize = 100;

/// The longest item that is parsed. The file may be compressed, so its own size is no bound.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// What may be a record. A list of anything shorter is given up at once, and not held in memory.
struct Item<'a>(Digest, &'a RawValue);

impl<'a> Deserialize<'a> for Item<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let item = <&RawValue>::deserialize(deserializer)?;
        match item.get().len() < MIN_RECORD_BYTES {
            true => Err(D::Error::custom("an item is no record")),
            false => Ok(Self(Digest::of(item.get()), item)),
        }
    }
}

/// The file may be as large as the table, so no tree is built of it.
pub(crate) struct Baseline<'a> {
    file: Option<&'a File>,
    /// Nothing, unless it is a list.
    items: Option<Vec<Item<'a>>>,
}

impl<'a> Baseline<'a> {
    pub(crate) fn read(files: &'a Files) -> Self {
        let file = files.get(BASELINE);
        let items = file.and_then(|file| serde_json::from_slice(file.document.as_ref()?).ok());
        Self { file, items }
    }

    /// An item that is written as its row is has the row's digest, and only the others are parsed.
    pub(crate) fn check(self, records: Vec<Digest>, findings: &mut Findings) {
        let Some(file) = self.file else {
            return findings.report(Rule::NoBaselineFile, BASELINE, "it is missing");
        };
        // One that cannot be read has been reported with the other files.
        let Some(bytes) = &file.document else { return };
        let mut unseen = HashSet::<Digest>::from_iter(records);
        let is_a_record = |Item(digest, item): Item<'_>| {
            let canonical =
                || Json::parse(item.get().as_bytes()).map(|json| Digest::of(json.to_string()));
            unseen.remove(&digest)
                || item.get().len() <= MAX_PARSED_BYTES
                    && canonical().is_ok_and(|digest| unseen.remove(&digest))
        };
        let agrees = (self.items).is_some_and(|items| items.into_iter().all(is_a_record));
        if !agrees || !unseen.is_empty() {
            // Otherwise all that it holds has been scanned with the table.
            scrub::check_received(BASELINE, bytes, Scope::Rom, findings);
            let message = "it is not a JSON list of exactly the ROM records of `memory`";
            findings.report(Rule::Baseline, BASELINE, message);
        }
    }
}
