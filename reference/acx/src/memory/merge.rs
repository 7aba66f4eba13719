//! The two-key merge (§7.3). Whole groups are resolved at once, so no order of input shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::acx::Record;

use super::{fingerprint, with_derived_fields};
use crate::forms::instant;

/// Dedupes by id, then by the fingerprint of what that left. The result is in order of id.
pub(crate) fn merge(records: impl IntoIterator<Item = Record>) -> Vec<Record> {
    let mut by_id: BTreeMap<String, Vec<Record>> = BTreeMap::new();
    for record in records {
        by_id.entry(record.id.clone()).or_default().push(record);
    }
    let mut by_content = BTreeMap::new();
    for group in by_id.into_values() {
        // If an id that had versions were dropped, an old version would come back with the next merge.
        let rank = (Reverse(group.len() > 1), group[0].id.clone());
        let record = resolve(group);
        let content = fingerprint::of_record(&record);
        let key = (content, record.codebase_fingerprint.clone());
        by_content
            .entry(key)
            .or_insert_with(BTreeMap::new)
            .insert(rank, record);
    }
    let mut merged = Vec::from_iter(by_content.into_values().map(|group| {
        let id = group.keys().next().map(|(_, id)| id.clone());
        Record {
            id: id.unwrap_or_default(),
            ..resolve(group.into_values().collect())
        }
    }));
    merged.sort_by(|one, other| one.id.cmp(&other.id));
    merged
}

fn resolve(group: Vec<Record>) -> Record {
    let all = || group.iter();
    let longest = |text: fn(&Record) -> &String| {
        let texts = all().map(text);
        let longest = texts.max_by_key(|text| (text.chars().count(), Reverse(*text)));
        longest.cloned().unwrap_or_default()
    };
    // The text rules on no other field. A field-learned version is never made shareable.
    let other_fields = |record: &&Record| {
        let kept = (
            record.portable,
            &record.codebase_fingerprint,
            &record.repo_id,
            &record.repo_label,
            &record.project_label,
        );
        let mut other = record.other.clone();
        other.retain(|key, _| key != "artifactFingerprint" && key != "zone");
        serde_json::json!([kept, record.source_type, other]).to_string()
    };
    let first = all()
        .min_by_key(other_fields)
        .expect("a group has a record");
    let latest = all()
        .map(|record| &record.timestamp)
        .max_by_key(|time| (instant(time), *time));
    with_derived_fields(Record {
        title: longest(|record| &record.title),
        summary: longest(|record| &record.summary),
        impact: all()
            .map(|record| record.impact)
            .fold(first.impact, Ord::max),
        xp_awarded: all()
            .map(|record| record.xp_awarded)
            .fold(first.xp_awarded, f64::max),
        timestamp: latest.unwrap_or(&first.timestamp).clone(),
        tags: union(all().flat_map(|record| &record.tags)),
        ..first.clone()
    })
}

/// Tags that differ only in case are one tag, as they are in the fingerprint.
fn union<'a>(tags: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut sorted = BTreeSet::from_iter(tags);
    sorted.retain(|tag| seen.insert(tag.to_lowercase()));
    sorted.into_iter().cloned().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    /// Few values for each field, so that ids and contents collide often.
    fn records() -> impl Strategy<Value = Vec<Record>> {
        let time = prop::sample::select(&["2025-01-01T10:00:00+02:00", "2025-01-01T09:00:00Z"][..]);
        let fields = (
            "[a-d]",
            "(x|X|yy)",
            "(positive|negative)",
            time,
            prop::collection::vec("[tTu]", 0..2),
        );
        let record = fields.prop_map(|(id, title, impact, timestamp, tags)| {
            serde_json::from_value(json!({
                "id": id, "title": title, "summary": "", "sourceType": "memory", "portable": true,
                "repoLabel": "", "projectLabel": "", "timestamp": timestamp, "impact": impact,
                "xpAwarded": 0, "tags": tags,
            }))
            .unwrap()
        });
        prop::collection::vec(record, 0..6)
    }

    fn both(one: &[Record], other: &[Record]) -> Vec<Record> {
        merge([one, other].concat())
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn it_is_commutative(one in records(), other in records()) {
            prop_assert_eq!(both(&one, &other), both(&other, &one));
        }

        #[test]
        fn a_result_merges_with_itself_unchanged(one in records(), other in records()) {
            let merged = both(&one, &other);
            prop_assert_eq!(&both(&merged, &merged), &merged);
            prop_assert_eq!(&both(&merged, &[]), &merged);
        }

        #[test]
        fn importing_again_adds_no_record(existing in records(), incoming in records()) {
            let merged = both(&existing, &incoming);
            // When two ids that each had versions come to one content, one id is lost with its history.
            let all = [existing, incoming.clone()].concat();
            let has_versions = |record: &&Record| all.iter().filter(|other| other.id == record.id).count() > 1;
            prop_assume!(all.iter().filter(has_versions).all(|record| merged.iter().any(|kept| kept.id == record.id)));
            let fingerprints = |records: &[Record]| BTreeSet::from_iter(records.iter().map(fingerprint::of_record));
            prop_assert_eq!(fingerprints(&both(&merged, &incoming)), fingerprints(&merged));
        }
    }
}
