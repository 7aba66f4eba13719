//! Comparing what was read back with a model of what each operation may change: the key `read_back`.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::acx::{Agent, Record};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::show;
use serde_json::{Value, json};

use super::mismatches::Mismatches;
use crate::observed::cartridge::Readable;
use crate::observed::read_back::{Contents, ReadBack, Row};

/// A host may note on a record where it came from.
const PROVENANCE: [&str; 5] = [
    "foreign",
    "origin",
    "importedFrom",
    "packageSlug",
    "embeddingEngine",
];

/// The folders of a skill whose files §5.5 lists.
const RESOURCES: [&str; 3] = ["references", "scripts", "assets"];

/// `may_repair` says that the implementation was free to change an input that it could not take as it was.
pub(super) fn judge(found: &ReadBack, may_repair: bool, wrong: &mut Mismatches) {
    match found {
        ReadBack::ChangedFile(path) => {
            let expected = format!("{} is left as it was given", path.display());
            wrong.add(expected, "other bytes, or no such file");
        }
        ReadBack::ChangedCartridge { before, after } => {
            let rule = "the cartridge that was given loses nothing, and its ROM gains nothing";
            Comparison::run(rule, after, wrong, |after| after.keeps(before));
        }
        ReadBack::Stripped { source, copy } => {
            let rule = "a stripped copy has all of the ROM zone, and nothing else";
            Comparison::run(rule, copy, wrong, |copy| copy.is_the_rom_of(source));
        }
        ReadBack::Reindexed(after) => {
            let rule = "after re-indexing, each record has one vector, and a SAVE record has it in that zone";
            Comparison::run(rule, after, wrong, Comparison::has_each_vector);
        }
        ReadBack::Learned { .. } | ReadBack::Exported { .. } if may_repair => {}
        ReadBack::Learned { records, after } => {
            let rule = "each record that was learned is whole in the SAVE zone";
            Comparison::run(rule, after, wrong, |after| {
                for record in records {
                    after.has_record(record, json!({"portable": false, "zone": "save"}));
                }
            });
        }
        ReadBack::Exported {
            agent,
            includes_field_learned,
            hashes,
            written,
        } => {
            let rule = "an export has all that its agent may share";
            Comparison::run(rule, written, wrong, |written| {
                written.has_files(hashes);
                written.has_records_of(agent, *includes_field_learned);
                written.has_claims_of(agent);
            });
        }
        ReadBack::Indexed { artifacts, index } => judge_index(artifacts, index, wrong),
        ReadBack::Unpublished(labels) => {
            let expected = "a site has each indexed artifact, byte for byte, and so lacks none";
            wrong.require_none(expected, labels.iter());
        }
    }
}

/// A cartridge as it was found, and how it departs from one rule.
struct Comparison<'a> {
    found: &'a Contents,
    departures: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn run(
        rule: &str,
        found: &'a Readable<Contents>,
        wrong: &mut Mismatches,
        compare: impl FnOnce(&mut Self),
    ) {
        let (found, departures) = match found {
            Ok(found) => (found, Vec::new()),
            Err(cause) => return wrong.add(rule, format!("it cannot be read: {cause}")),
        };
        let mut comparison = Self { found, departures };
        compare(&mut comparison);
        match &comparison.departures[..] {
            [] => {}
            [only] => wrong.add(rule, only),
            [first, rest @ ..] => wrong.add(rule, format!("{first}, and {} more", rest.len())),
        }
    }

    /// The row must be there, with these fields among its own. A list may be in any order.
    fn has(&mut self, table: &'static str, key: &str, fields: &Value) {
        let Some(row) = self.found.get(&(table, key.to_owned())) else {
            return self.departures.push(format!("`{table}` has no row {key}"));
        };
        for (name, wanted) in fields.as_object().into_iter().flatten() {
            let found = row.fields.get(name).unwrap_or(&Value::Null);
            if !same(&sorted(wanted), &sorted(found)) {
                let (found, wanted) = (show(found), show(wanted));
                let departure =
                    format!("in `{table}`, the {name} of {key} is {found} and not {wanted}");
                self.departures.push(departure);
            }
        }
    }

    /// No row may be one that `is_stray` picks by its table, its key and its content.
    fn has_no(&mut self, is_stray: impl Fn(&'static str, &str, &Row) -> bool) {
        for ((table, key), row) in self.found {
            if is_stray(table, key, row) {
                self.departures.push(format!("`{table}` has the row {key}"));
            }
        }
    }

    fn keeps(&mut self, before: &Contents) {
        for ((table, key), row) in before {
            if !is_rebuilt(table, key, row) {
                let mut fields = row.fields.clone();
                fields.retain(|name, _| !row.is_save || !PROVENANCE.contains(&name.as_str()));
                self.has(table, key, &fields.into());
            }
        }
        self.has_no(|table, key, row| {
            let is_new = !before.contains_key(&(table, key.to_owned()));
            is_new && !row.is_save && !is_rebuilt(table, key, row)
        });
    }

    /// §3.4.
    fn is_the_rom_of(&mut self, source: &Contents) {
        for ((table, key), row) in source {
            if !row.is_save && *table != "vectors" {
                self.has(table, key, &row.fields.clone().into());
            }
        }
        self.has_no(|table, key, row| match table {
            // The key of the SAVE zone's fingerprint may be cleared or removed.
            "cartridge" if row.is_save => row.fields["value"]
                .as_str()
                .is_some_and(|text| text.starts_with("cbf1_")),
            "vectors" => row.is_save,
            _ => row.is_save || !source.contains_key(&(table, key.to_owned())),
        });
    }

    /// §7.6.
    fn has_each_vector(&mut self) {
        let found = self.found;
        for ((_, id), row) in found.iter().filter(|((table, _), _)| *table == "memory") {
            // Stripping must find the vector of a SAVE record. §7.6 lets the others be in that zone too.
            let fields = row.is_save.then(|| json!({"zone": "save"}));
            self.has("vectors", id, &fields.unwrap_or_default());
        }
        self.has_no(|table, id, _| {
            table == "vectors" && !found.contains_key(&("memory", id.to_owned()))
        });
    }

    /// §7.1 has the fields of a record reused as they are. `tier` has those that the operation decides.
    fn has_record(&mut self, record: &Record, tier: Value) {
        let own = json!({
            "id": record.id, "title": record.title, "summary": record.summary, "sourceType": record.source_type,
            "timestamp": record.timestamp, "impact": record.impact, "xpAwarded": record.xp_awarded,
            "tags": record.tags,
        });
        let earlier = self.departures.len();
        self.has("memory", &record.id, &own);
        if self.departures.len() == earlier {
            self.has("memory", &record.id, &tier);
        }
    }

    /// §5.1, §5.3 and §5.5.
    fn has_files(&mut self, hashes: &BTreeMap<String, String>) {
        for (path, hash) in hashes {
            self.has("sqlar", path, &json!({"sha256": hash}));
            let ["rom", "skills", name, "SKILL.md"] = Vec::from_iter(path.split('/'))[..] else {
                continue;
            };
            let folders = RESOURCES.map(|folder| format!("rom/skills/{name}/{folder}/"));
            let is_a_resource =
                |other: &str| folders.iter().any(|folder| other.starts_with(folder));
            let resources = hashes.iter().filter(|(other, _)| is_a_resource(other));
            let resources = Vec::from_iter(resources.map(|(_, hash)| hash));
            let row = json!({"name": name, "content_sha256": hash, "resources": resources});
            self.has("acx_skill", path, &row);
        }
    }

    /// §7.1 and §7.4.
    fn has_records_of(&mut self, agent: &Agent, includes_field_learned: bool) {
        for record in &agent.records {
            let (portable, fingerprint) =
                (record.portable == Some(true), &record.codebase_fingerprint);
            let (zone, label) = match portable {
                true => ("rom", "portable-core"),
                false if includes_field_learned => ("save", "field-learned"),
                false => {
                    self.has_no(|table, id, _| table == "memory" && id == record.id);
                    continue;
                }
            };
            let mut tier = json!({
                "portable": portable, "zone": zone, "repoId": null, "repoLabel": label, "projectLabel": label,
                "codebaseFingerprint": fingerprint, "codebase_fingerprint": fingerprint,
            });
            if !portable {
                tier["foreign"] = true.into();
            }
            self.has_record(record, tier);
        }
    }

    /// §6.2. How a stack is normalised depends on the exporter's table of aliases.
    fn has_claims_of(&mut self, agent: &Agent) {
        for claim in &agent.claims {
            let is_minted = self.found.iter().any(|((table, _), row)| {
                let text = |name: &str| row.fields.get(name).and_then(Value::as_str);
                let claimed = (Some(&*claim.task_type), Some(&*claim.domain));
                *table == "capabilities" && (text("taskType"), text("domain")) == claimed
            });
            if !is_minted {
                let (task_type, domain) = (&claim.task_type, &claim.domain);
                self.departures
                    .push(format!("no capability is for {task_type} in {domain}"));
            }
        }
    }
}

/// Whether a host may replace this row as it imports, learns or adds a rule.
fn is_rebuilt(table: &str, key: &str, row: &Row) -> bool {
    match table {
        "vectors" | "acx_skill" => true,
        "objects" => row.is_save,
        "cartridge" => row.is_save || key == "acx.vec0_format",
        "sqlar" => key.starts_with("save/vectors/") || key == "save/policy/rule-overlay.json",
        _ => false,
    }
}

fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    if let Value::Array(items) = &mut value {
        items.sort_by_key(Value::to_string);
    }
    value
}

/// §17.1. A path starts with its artifact's type, and then has the rest of its coordinate.
fn judge_index(artifacts: &BTreeMap<String, String>, index: &Value, wrong: &mut Mismatches) {
    let mut listed = Vec::new();
    for (list, folder, suffix) in [
        ("cartridges", "cartridges", "/cartridge.acx"),
        ("workflows", "cals", ".cal.json"),
        ("agentGraphs", "graphs", ".agent-graph.json"),
    ] {
        for entry in index[list].as_array().into_iter().flatten() {
            let [publisher, id, version, path, digest] =
                ["publisher", "id", "version", "path", "digest"]
                    .map(|key| entry[key].as_str().unwrap_or_default());
            let canonical = format!("{folder}/{publisher}/{id}/{version}{suffix}");
            wrong.require_equal(
                &format!("the path of an entry in {list}"),
                &*canonical,
                path,
            );
            listed.push((path, digest));
        }
    }
    listed.sort_unstable();
    let given = Vec::from_iter(artifacts.iter().map(|(path, digest)| (&**path, &**digest)));
    if listed != given {
        let [given, once] = [&given, &listed].map(BTreeSet::from_iter);
        let differing = Vec::from_iter(given.symmetric_difference(&once));
        let saw = format!(
            "{} entries, and a difference in {}",
            listed.len(),
            show(&differing)
        );
        wrong.add(
            format!(
                "an index lists each of the {} artifacts once, with its digest",
                given.len()
            ),
            saw,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(rows: &[(&'static str, &str, bool, Value)]) -> Contents {
        let row = |(table, key, is_save, fields): &(&'static str, &str, bool, Value)| {
            let (is_save, fields) = (*is_save, fields.as_object().unwrap().clone());
            ((*table, key.to_string()), Row { is_save, fields })
        };
        rows.iter().map(row).collect()
    }

    /// The `saw` of each mismatch.
    fn departures(found: ReadBack) -> Vec<String> {
        let mut wrong = Mismatches::default();
        judge(&found, false, &mut wrong);
        wrong.0.into_iter().map(|mismatch| mismatch.saw).collect()
    }

    #[test]
    fn a_host_may_rebuild_vectors_and_add_to_save_but_lose_nothing() {
        let lesson = ("memory", "a", true, json!({"title": "A", "foreign": false}));
        let before = contents(&[lesson.clone(), ("vectors", "gone", false, json!({}))]);
        let changed = |rows: &[_]| {
            let (before, after) = (before.clone(), Ok(contents(rows)));
            departures(ReadBack::ChangedCartridge { before, after })
        };
        let noted = ("memory", "a", true, json!({"title": "A", "foreign": true}));
        assert!(changed(&[noted, ("sqlar", "save/b", true, json!({}))]).is_empty());
        assert_eq!(changed(&[]), ["`memory` has no row a"]);
        let added = ("sqlar", "rom/b", false, json!({}));
        assert_eq!(changed(&[lesson, added]), ["`sqlar` has the row rom/b"]);
    }

    #[test]
    fn a_stripped_copy_has_the_rom_and_no_more() {
        let level = ("attestations", "level", false, json!({"document": "{}"}));
        let note = ("sqlar", "save/a", true, json!({}));
        let source = contents(&[level.clone(), note.clone()]);
        let stripped = |rows: &[_]| {
            let (source, copy) = (source.clone(), Ok(contents(rows)));
            departures(ReadBack::Stripped { source, copy })
        };
        let cleared = (
            "cartridge",
            "acx.save_codebase_fingerprint",
            true,
            json!({"value": ""}),
        );
        assert!(stripped(&[level, cleared]).is_empty());
        assert_eq!(
            stripped(&[note]),
            ["`attestations` has no row level, and 1 more"]
        );
    }

    #[test]
    fn an_index_may_not_list_an_artifact_twice() {
        let path = "cals/com.example/a/1.0.0.cal.json";
        let entry = json!({"publisher": "com.example", "id": "a", "version": "1.0.0", "path": path, "digest": "d"});
        let indexed = |times| {
            let artifacts = BTreeMap::from([(path.into(), "d".into())]);
            let index = json!({"workflows": vec![&entry; times]});
            departures(ReadBack::Indexed { artifacts, index }).len()
        };
        assert_eq!([0, 1, 2].map(indexed), [1, 0, 1]);
    }
}
