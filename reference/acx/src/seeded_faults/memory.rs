//! Seeded faults in memory records: their tiers, their fingerprints, the merge and the vectors (§7).

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::Row;
use harnesscheck_reference_common::sha256;

use super::change::Change::{self, Sql};
use super::change::{after, before, instead};
use super::database::{execute, has_a_row};
use crate::memory::fingerprint;
use crate::memory::merge::merge;
use crate::tool::Tool;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("exports-field-learning-unasked", &["acx/7.1/quarantined-by-default"],
        before::<Export>(|export| export.include_field_learned = true)),
    ("fingerprints-the-raw-origin", &["acx/7.2/canonical-identity"],
        before::<Codebase>(|codebase| if let Some(origin) = &mut codebase.origin {
            *origin = format!("x://{}", origin.replace(':', "/"));
        })),
    ("cuts-the-salt-to-256-bits", &["acx/7.2/hmac"], before::<Codebase>(|codebase| codebase.salt.truncate(64))),
    ("falls-back-to-the-label", &["acx/7.2/root-commit"],
        before::<Codebase>(|codebase| codebase.root_commit = codebase.label.clone())),
    ("stores-the-salt", &["acx/7.2/salt-stays-outside"],
        after::<Learn>(|learn, _| {
            let sql = "INSERT INTO sqlar VALUES ('save/salt', 420, 0, length(?1), CAST(?1 AS BLOB))";
            execute(&learn.cartridge, sql, [&learn.codebase.salt]);
        })),

    ("fingerprints-only-the-first-tag", &["acx/7.3/artifact-fingerprint"],
        before::<FingerprintRecord>(|params| params.record.tags.truncate(1))),
    ("fingerprints-the-codebase", &["acx/7.3/tier-independent"],
        before::<FingerprintRecord>(|FingerprintRecord { record }| {
            record.repo_id = record.repo_id.take().or(record.codebase_fingerprint.clone());
        })),
    ("merges-by-content-alone", &["acx/7.3/dedupe-by-id"],
        after::<Merge>(|given, result| merge_by(given, result, fingerprint::of_record))),
    ("merges-by-id-alone", &["acx/7.3/dedupe-by-fingerprint"],
        after::<Merge>(|given, result| merge_by(given, result, |record| record.id.clone()))),
    ("adds-the-tags-of-each-import", &["acx/7.3/idempotent"],
        after::<Merge>(|given, result| resolve(given, result, |old, new, merged| {
            merged.tags = [&old.tags[..], &new.tags].concat();
        }))),
    ("keeps-the-existing-text", &["acx/7.3/longer-text"],
        after::<Merge>(|given, result| resolve(given, result, |old, _, merged| merged.summary = old.summary.clone()))),
    ("takes-the-incoming-text", &["acx/7.3/order-independent"],
        after::<Merge>(|given, result| resolve(given, result, |_, new, merged| merged.summary = new.summary.clone()))),
    ("keeps-the-existing-impact", &["acx/7.3/worse-impact"],
        after::<Merge>(|given, result| resolve(given, result, |old, _, merged| merged.impact = old.impact))),
    ("keeps-the-existing-xp", &["acx/7.3/most-xp"],
        after::<Merge>(|given, result| resolve(given, result, |old, _, merged| merged.xp_awarded = old.xp_awarded))),
    ("keeps-the-existing-tags", &["acx/7.3/union-of-tags"],
        after::<Merge>(|given, result| resolve(given, result, |old, _, merged| merged.tags = old.tags.clone()))),
    ("compares-timestamps-as-text", &["acx/7.3/latest-timestamp"],
        after::<Merge>(|given, result| resolve(given, result, |old, new, merged| {
            merged.timestamp = old.timestamp.clone().max(new.timestamp.clone());
        }))),

    ("exports-the-label", &["acx/7.4/strip-transferable"],
        after::<Export>(|export, _| for record in &export.agent.records {
            let sql = "UPDATE memory SET payload = json_set(payload, '$.repoLabel', ?) WHERE id = ? AND zone = 'rom'";
            execute(&export.out, sql, [&record.repo_label, &record.id]);
        })),
    ("hashes-the-codebase-again", &["acx/7.4/namespace-field-learned"],
        before::<Export>(|export| {
            let codebases = export.agent.records.iter_mut().flat_map(|record| &mut record.codebase_fingerprint);
            codebases.for_each(|codebase| *codebase = format!("cbf1_{:.40}", &sha256(&*codebase)[7..]));
        })),
    ("re-projects-foreign-records", &["acx/7.4/never-re-project"],
        after::<Import>(|import, result| for record in result.detail.quarantined.iter_mut().flatten() {
            record.codebase_fingerprint = Tool::default().fingerprint_codebase(&import.codebase).ok();
        })),
    ("merges-foreign-records", &["acx/7.4/only-transferable-merges"],
        after::<Import>(|_, result| {
            let foreign = result.detail.quarantined.replace(Vec::new()).unwrap_or_default();
            if let Some(native) = &mut result.detail.native {
                native.extend(foreign);
            }
        })),

    ("exports-no-records", &["acx/7.6/baseline"], Sql(Export::NAME, "DELETE FROM memory")),
    ("indexes-only-an-empty-table", &["acx/7.6/discard-foreign-vectors"],
        instead::<Reindex>(|reindex| {
            let done = Decision { accepted: true, ..Decision::default() };
            has_a_row(&reindex.cartridge, "SELECT 1 FROM vectors").then_some(done)
        })),
    ("indexes-only-the-rom", &["acx/7.6/re-index-every-record"],
        Sql(Reindex::NAME, "DELETE FROM vectors WHERE zone = 'save'")),
    ("exports-untagged-vectors", &["acx/7.6/vectors-are-tagged"],
        Sql(Export::NAME, "UPDATE cartridge SET value = json_remove(value, '$.id') WHERE key GLOB '*_engine'")),
    ("lists-vectors-in-the-manifest", &["acx/7.6/vectors-are-unsigned"],
        Sql(Reindex::NAME, "INSERT INTO objects SELECT 'sha256:' || memory_id, 'memory', 'vector:' || memory_id,
            'raw', zone, length(embedding) FROM vectors")),
    ("embeds-only-the-title", &["acx/7.7/local-hash-128"], before::<Embed>(|embed| embed.record.summary.clear())),
] }

/// Merges only the records that have the same `key`.
fn merge_by(given: &Merge, result: &mut Decision<Merged>, key: fn(&Record) -> String) {
    let mut all = [&given.existing[..], &given.incoming].concat();
    all.sort_by_key(key);
    let groups = all.chunk_by(|one, other| key(one) == key(other));
    result.detail.records = Some(groups.flat_map(|group| merge(group.to_vec())).collect());
}

/// Changes each merged record that had an existing and an incoming version, given those two.
fn resolve(given: &Merge, result: &mut Decision<Merged>, edit: fn(&Record, &Record, &mut Record)) {
    for merged in result.detail.records.iter_mut().flatten() {
        let [old, new] = [&given.existing, &given.incoming]
            .map(|records| records.iter().find(|record| record.id == merged.id));
        if let Some((old, new)) = old.zip(new) {
            edit(old, new, merged);
        }
    }
}
