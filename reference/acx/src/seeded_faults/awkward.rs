//! Seeded faults that tame inputs do not show: each needs a later item, a twin, a large value, failing work or a
//! reading back.

use std::fs;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use serde_json::{Value, json};

use super::change::Change::{self, Misread, Sql};
use super::change::{after, before, edit_file, use_a_copy};
use crate::writing;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("checks-only-the-first-trigger", &["acx/16.4/structured-triggers"],
        before::<CheckDocument>(|check| keep_only_the_first(check, "routes", "triggers"))),
    ("checks-only-the-first-output", &["acx/16.6/outputs-are-synthesised"],
        before::<CheckDocument>(|check| keep_only_the_first(check, "convergence", "outputs"))),

    ("merges-ids-in-any-case", &["acx/7.3/dedupe-by-id"],
        before::<Merge>(|merge| {
            let records = merge.existing.iter_mut().chain(&mut merge.incoming);
            records.for_each(|record| record.id = record.id.to_lowercase());
        })),
    ("fingerprints-only-64-kib", &["acx/7.3/artifact-fingerprint"],
        before::<FingerprintRecord>(|given| {
            given.record.summary = given.record.summary.chars().take(64 << 10).collect();
        })),

    ("strip-drops-the-attestations", &["acx/3.4/nothing-else-changes"], Sql(Strip::NAME, "DELETE FROM attestations")),
    ("strips-its-source-too", &["acx/3.4/nothing-else-changes"],
        after::<Strip>(|strip, _| _ = fs::copy(&strip.out, &strip.cartridge))),
    ("reindexing-drops-files-by-prefix", &["acx/3.4/nothing-else-changes"],
        Sql(Reindex::NAME, "DELETE FROM sqlar WHERE name GLOB 'save/vectors*'")),
    ("keeps-one-codebase-in-save", &["acx/3.4/nothing-else-changes"],
        Sql(Learn::NAME, "DELETE FROM memory
            WHERE codebase_fingerprint != (SELECT value FROM cartridge WHERE key = 'acx.save_codebase_fingerprint')")),
    ("exports-records-as-they-are-hashed", &["acx/7.6/baseline"],
        before::<Export>(|export| for record in &mut export.agent.records {
            record.title = record.title.trim().into();
            record.tags = record.tags.iter().map(|tag| tag.to_lowercase()).collect();
        })),
    ("adds-a-rule-without-the-save-flag", &["acx/3.1/save-flag"],
        after::<AddRule>(|add, _| {
            let _ = writing::open(&add.cartridge).map(|db| db.pragma_update(None, "user_version", 0x0100_0100));
        })),
    ("signs-its-source-too", &["acx/17.1/sources-are-unchanged"],
        after::<SignDocument>(|sign, _| _ = fs::copy(&sign.out, &sign.document))),
    ("indexes-every-version-at-one-path", &["acx/17.1/index-entries"],
        after::<BuildIndex>(|build, _| edit_file(&build.folder.join("index.json"), |index| {
            let all = Vec::from_iter(items(&mut index["workflows"]).map(|entry| entry.clone()));
            for entry in items(&mut index["workflows"]) {
                let is_its_series = |other: &&Value| ["publisher", "id"].iter().all(|key| other[key] == entry[key]);
                let latest = all.iter().filter(is_its_series).find(|other| other["latest"] == true);
                entry["path"] = latest.map_or(Value::Null, |latest| latest["path"].clone());
            }
        }))),

    ("verifies-only-once", &["acx/9.2/verification"],
        Misread(Run::NAME, |policy| {
            policy.pointer_mut("/loop/verification/maxAttempts").into_iter().for_each(|most| *most = json!(1));
        })),
    ("reads-only-the-agents-token-limit", &["acx/9.5/host-limits-win"],
        before::<Run>(|run| misread_limits(run, "tokenSpend", |spend| {
            spend["dailyGlobal"] = spend["dailyPerAgent"].clone();
        }))),
    ("reads-timeouts-as-milliseconds", &["acx/9.5/commands-time-out"],
        before::<Run>(|run| misread_limits(run, "timeouts", |timeouts| {
            timeouts["maxCommandSec"] = json!(timeouts["maxCommandSec"].as_f64().map(|time| time / 1000.0));
        }))),
    ("reads-only-the-stations-concurrency", &["acx/9.5/commands-in-flight"],
        before::<Run>(|run| misread_limits(run, "concurrency", |most| {
            most["maxGlobalInFlightCommands"] = most["maxCommandsPerStation"].clone();
        }))),
] }

/// Has the check read a copy of a draft, in which each item of `list` has only the first of its `field`.
fn keep_only_the_first(check: &mut CheckDocument, list: &str, field: &str) {
    if !check.publish {
        use_a_copy(&mut check.document);
        edit_file(&check.document, |document| {
            let lists = document.get_mut(list).into_iter().flat_map(items);
            let lists = lists.filter_map(|item| item.get_mut(field)?.as_array_mut());
            lists.for_each(|values| values.truncate(1));
        });
    }
}

/// Has the run read a copy of the host's limits, with a change to one group of them.
fn misread_limits(run: &mut Run, group: &str, edit: fn(&mut Value)) {
    if let Some(file) = &mut run.limits
        && let Ok(text) = fs::read_to_string(&file)
        && let Ok(mut limits) = serde_yaml::from_str::<Value>(&text)
    {
        edit(&mut limits[group]);
        file.set_file_name("limits-as-read.yaml");
        let _ = fs::write(file, limits.to_string());
    }
}
