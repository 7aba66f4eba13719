//! The file of memory records. §7.6 makes it the source of truth, and hosts read the table, so the
//! two must agree.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::BASELINE;
use crate::container::archive::Files;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;
use crate::scrub;

/// The file may be as large as the table, so no tree is built of it.
pub(crate) enum Baseline<'a> {
    Missing,
    /// That has been reported with the other files.
    Unreadable,
    /// Its bytes, and its items if it is a list.
    Read(&'a [u8], Option<Vec<(Digest, &'a RawValue)>>),
}

impl<'a> Baseline<'a> {
    pub(crate) fn read(files: &'a Files) -> Self {
        let Some(file) = files.get(BASELINE) else {
            return Self::Missing;
        };
        let Some(bytes) = &file.document else {
            return Self::Unreadable;
        };
        let items = serde_json::from_slice::<Vec<&RawValue>>(bytes).ok();
        let digested = |items: Vec<&'a RawValue>| {
            Vec::from_iter(items.into_iter().map(|it| (Digest::of(it.get()), it)))
        };
        Self::Read(bytes, items.map(digested))
    }

    /// An item that is written as its row is has the row's digest, and only the others are parsed.
    pub(crate) fn check(self, records: Vec<Digest>, findings: &mut Findings) {
        let mut unseen = HashSet::<Digest>::from_iter(records);
        let is_a_record = |(digest, item): (Digest, &RawValue)| {
            let canonical =
                || Json::parse(item.get().as_bytes()).map(|it| Digest::of(it.to_string()));
            unseen.remove(&digest) || canonical().is_ok_and(|it| unseen.remove(&it))
        };
        let (bytes, agrees) = match self {
            Self::Missing => {
                return findings.report(Rule::NoBaselineFile, BASELINE, "the file is missing");
            }
            Self::Unreadable => return,
            Self::Read(bytes, items) => (
                bytes,
                items.is_some_and(|it| it.into_iter().all(is_a_record)),
            ),
        };
        if !agrees || !unseen.is_empty() {
            // Otherwise all that it holds has been scanned with the table.
            scrub::check_received(BASELINE, bytes, true, findings);
            findings.report(
                Rule::Baseline,
                BASELINE,
                "it is not a JSON list of exactly the ROM records of `memory`",
            );
        }
    }
}
