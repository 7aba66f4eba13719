//! What a case expects, and the comparison of an answer with it.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_engine::Pattern;
use harnesscheck_protocol::acx::{Decision, Leak, Record, Skill, Trust};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    pub(super) outcome: Acceptance,
    /// The verdicts that pass. Null stands for a refusal that reached none.
    pub(super) trust: Option<Vec<Option<Trust>>>,
    /// Whether the answer must give the digest that was signed.
    pub(super) rom_digest: bool,
    pub(super) skills: Option<Vec<Skill>>,
    pub(super) leak: Option<ExpectedLeak>,
    pub(super) records: Option<Vec<Fields>>,
    pub(super) quarantined: Option<Vec<Fields>>,
    pub(super) again: Option<Again>,
    pub(super) fingerprint: Option<String>,
    /// The components that are not zero.
    pub(super) vector: Option<BTreeMap<String, f32>>,
    pub(super) holds: Vec<Property>,
    pub(super) selects: Vec<Select>,
    /// Texts that must be nowhere in the file that was written.
    pub(super) nowhere: Vec<String>,
    /// A pattern over the answer, and over what the judge found of what was done.
    pub(super) sees: Option<Pattern>,
}

/// Some of a record's fields.
pub(super) type Fields = Map<String, Value>;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Acceptance {
    #[default]
    Accepted,
    Refused,
    /// The other keys say what must hold if it is accepted.
    Either,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpectedLeak {
    file: String,
    byte_offset: usize,
}

/// A second merge, which must give what the first did.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Again {
    Reversed,
    Repeated,
}

/// What the judge can establish of a written cartridge, beyond a query.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Property {
    Signed,
    Keyid,
    SameRom,
    StockExtraction,
    Fingerprints,
    CanonicalRows,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Select {
    pub(super) sql: String,
    pub(super) rows: Value,
}

/// Refuses a key that the action would never compare, and an action with nothing to compare.
pub(super) fn check_keys(action: &str, expect: &Value) -> Result<(), String> {
    let keys: &[&str] = match action {
        "verify" => &["trust", "rom_digest"],
        "install_skills" => &["skills"],
        "export" => &["holds", "selects", "nowhere", "leak"],
        "strip" | "learn" | "reindex" => &["holds", "selects", "nowhere"],
        "import" => &["records", "quarantined"],
        "merge" => &["records", "again"],
        "fingerprint_record" | "fingerprint_codebase" => &["fingerprint"],
        "embed" => &["vector"],
        "run" | "load" => &["sees", "holds", "selects", "nowhere"],
        "check_document" => &["sees", "trust"],
        "handshake" | "prove_level" | "make_card" | "write_image" | "remix" | "staff"
        | "evaluate" | "walk" | "route" | "build_index" | "build_site" => &["sees"],
        _ => &[],
    };
    let written = || {
        expect
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .filter(|key| *key != "outcome")
    };
    if let Some(key) = written().find(|key| !keys.contains(&key.as_str())) {
        return Err(format!("expect.{key} does not apply to {action}"));
    }
    let outcome = expect["outcome"].as_str().unwrap_or("accepted");
    let is_unread = |key: &&String| match key.as_str() {
        "trust" | "rom_digest" | "sees" => false,
        "leak" => outcome == "accepted",
        _ => outcome == "refused" && action != "run",
    };
    match written()
        .filter(|key| !expect[key].is_null() && expect[key] != json!([]))
        .find(is_unread)
    {
        Some(key) => Err(format!(
            "expect.{key} is not compared when the outcome is {outcome}"
        )),
        None => Ok(()),
    }
}

/// The ways in which one scenario went wrong.
pub(super) struct Judge<'a> {
    pub(super) expect: &'a Expect,
    pub(super) mismatches: Vec<Mismatch>,
}

impl Judge<'_> {
    pub(super) fn require(
        &mut self,
        holds: bool,
        expected: impl Into<String>,
        saw: impl Into<String>,
    ) {
        if !holds {
            self.mismatches.push(Mismatch::new(expected, saw));
        }
    }

    /// Says whether there is an acceptance to look into.
    pub(super) fn decision<T>(&mut self, decision: &Decision<T>) -> bool {
        match (self.expect.outcome, decision.accepted) {
            (Acceptance::Accepted, false) => {
                self.require(
                    false,
                    "it is accepted",
                    format!("a refusal: {}", show(&decision.reasons)),
                );
            }
            (Acceptance::Refused, true) => self.require(false, "a refusal", "it was accepted"),
            (_, accepted) => return accepted,
        }
        false
    }

    pub(super) fn trust(&mut self, accepted: bool, trust: Option<Trust>) {
        let saw = trust.map_or("no verdict".into(), |trust| trust.to_string());
        if accepted {
            self.require(
                trust > Some(Trust::Tampered),
                "a verdict other than tampered for what is accepted",
                &saw,
            );
        }
        if let Some(allowed) = &self.expect.trust {
            self.require(
                allowed.contains(&trust),
                format!("a verdict among {}", show(allowed)),
                saw,
            );
        }
    }

    pub(super) fn leak(&mut self, leaks: &[Leak]) {
        if let Some(ExpectedLeak { file, byte_offset }) = &self.expect.leak {
            let is_it = |leak: &Leak| {
                leak.file.ends_with(file)
                    && leak.byte_offset == Some(*byte_offset)
                    && !leak.rule_id.is_empty()
            };
            self.require(
                leaks.iter().any(is_it),
                format!("a report of a rule at byte {byte_offset} of {file}"),
                show(&leaks),
            );
        }
    }

    /// Each expected record must match one of its own among those that were seen, with none left over.
    pub(super) fn records(
        &mut self,
        what: &str,
        expected: Option<&[Fields]>,
        seen: Option<&[Record]>,
    ) {
        let Some(expected) = expected else { return };
        let mut unmatched = Vec::from_iter(seen.unwrap_or_default().iter().map(|it| json!(it)));
        let mut missing = Vec::new();
        for fields in expected {
            let matches = |record: &Value| {
                fields
                    .iter()
                    .all(|(key, value)| same(&unordered(value), &unordered(&record[key])))
            };
            match unmatched.iter().position(matches) {
                Some(index) => drop(unmatched.remove(index)),
                None => missing.push(fields),
            }
        }
        let wanted = if missing.is_empty() {
            format!("no more than {}", expected.len())
        } else {
            show(&missing)
        };
        self.require(
            missing.is_empty() && unmatched.is_empty(),
            format!("{what}: {wanted}"),
            show(&unmatched),
        );
    }

    pub(super) fn vector(&mut self, seen: &[f32]) {
        let Some(expected) = &self.expect.vector else {
            return;
        };
        let is_close = |(index, value): (usize, &f32)| {
            (expected.get(&index.to_string()).unwrap_or(&0.0) - value).abs() < 1e-5
        };
        let nonzero =
            BTreeMap::from_iter(seen.iter().enumerate().filter(|(_, value)| **value != 0.0));
        self.require(
            seen.len() == 128 && seen.iter().enumerate().all(is_close),
            format!("128 components, zero but for {}", show(expected)),
            format!("{} components, zero but for {}", seen.len(), show(&nonzero)),
        );
    }
}

/// The fields on which §7.3 rules. Which id survives, it does not say.
pub(super) fn resolved_fields(record: &Record) -> Fields {
    let mut fields = json!(record).as_object().cloned().unwrap_or_default();
    fields.retain(|key, _| {
        [
            "title",
            "summary",
            "impact",
            "xpAwarded",
            "tags",
            "timestamp",
        ]
        .contains(&key.as_str())
    });
    fields
}

/// The only list in a record is its tags, whose order means nothing, though a repeat does.
fn unordered(value: &Value) -> Value {
    match value.as_array() {
        Some(tags) => json!([
            tags.len(),
            BTreeSet::from_iter(tags.iter().map(Value::to_string))
        ]),
        None => value.clone(),
    }
}
