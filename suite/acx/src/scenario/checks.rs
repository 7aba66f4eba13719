//! Refusing an expectation that could not fail, because nothing reads it or nothing has the name in it.

use harnesscheck_engine::{Outline, Vocabulary};
use harnesscheck_protocol::acx::{self as wire, Record};
use serde_json::Value;

use super::action::Action;
use super::expect::{Acceptance, COMPONENTS, Expect, Records};
use crate::observed::summary;

/// The specification's fields and values that the protocol passes on as plain JSON.
const WORDS: &str =
    "integrity lineage bindings satisfied unmet verdict outcome completed blocked handoff
    max_turns needs_input pr_ready artifactFingerprint zone foreign";

/// Adds the words, labels and tools that an expectation about `action` may name.
pub(super) fn add_names(action: &Action, vocabulary: &mut Vocabulary) {
    vocabulary.add(WORDS);
    vocabulary.define("label", ["document", "cartridge"]);
    match action {
        Action::Run { host, .. } => {
            vocabulary.define("tool", host.world.names());
            vocabulary.define("tool", ["model"]);
        }
        Action::Staff { cartridges, .. } => vocabulary.define("label", cartridges.keys()),
        Action::BuildIndex { folder, then } | Action::BuildSite { folder, then } => {
            vocabulary.define("label", folder.keys().chain(then.keys()));
        }
        _ => {}
    }
}

/// Refuses a key of `expect` that is never compared for this action and this outcome.
pub(super) fn refuse_unread_keys(
    action: &str,
    outcome: Acceptance,
    expect: &Value,
) -> Result<(), String> {
    let applicable: &[&str] = match action {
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
    for (key, value) in expect.as_object().into_iter().flatten() {
        if key != "outcome" && key != "read_back" && !applicable.contains(&key.as_str()) {
            return Err(format!("expect.{key} does not apply to {action}"));
        }
        let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        let outcome = match (key.as_str(), outcome) {
            ("leak", Acceptance::Accepted) => "accepted",
            ("leak" | "outcome" | "read_back" | "trust" | "rom_digest" | "sees", _) => continue,
            // A host may have written to its cartridge before it refused to run.
            (_, Acceptance::Refused) if action != "run" => "refused",
            _ => continue,
        };
        if !is_empty {
            return Err(format!(
                "expect.{key} is not compared when the outcome is {outcome}"
            ));
        }
    }
    Ok(())
}

pub(super) fn refuse_vacuous_checks(
    action: &Action,
    expect: &Expect,
    vocabulary: &Vocabulary,
) -> Result<(), String> {
    if let Some(pattern) = &expect.sees {
        pattern.check("expect.sees", summary_outline(action), vocabulary)?;
    }
    if let Some(records) = &expect.records {
        check_records("expect.records", records, vocabulary)?;
    }
    if let Some(records) = &expect.quarantined {
        check_records("expect.quarantined", records, vocabulary)?;
    }
    for (key, _) in expect.vector.iter().flatten() {
        if !(0..COMPONENTS).any(|index| index.to_string() == *key) {
            return Err(format!("expect.vector: there is no component {key}"));
        }
    }
    for text in &expect.nowhere {
        if text.is_empty() {
            return Err("expect.nowhere: an empty text tests nothing".into());
        }
        let checked = vocabulary.check_absent_name(text);
        checked.map_err(|why| format!("expect.nowhere: {why}"))?;
    }
    Ok(())
}

/// Refuses a `{{ digest('LABEL') }}` that would never be filled in.
pub(super) fn refuse_unknown_labels(expect: &Value, vocabulary: &Vocabulary) -> Result<(), String> {
    let text = expect.to_string();
    let uses = text.split("{{ digest(").skip(1);
    uses.filter_map(|rest| rest.split_once(") }}"))
        .try_for_each(|(label, _)| vocabulary.check_name("label", label.trim_matches('\'')))
}

fn check_records(name: &str, records: &Records, vocabulary: &Vocabulary) -> Result<(), String> {
    let declared = Outline::of::<Record>().keys();
    for (key, value) in records.fields.iter().flatten() {
        if value.is_null() && !declared.contains(&**key) && !vocabulary.has(key) {
            return Err(format!("expect: no record has the field `{key}`"));
        }
    }
    let outline = Outline::of::<Vec<Record>>();
    records.pattern.check(name, outline, vocabulary)
}

/// The outline of what `expect.sees` is about.
fn summary_outline(action: &Action) -> Outline {
    match action {
        Action::Handshake { .. } => Outline::of::<wire::Negotiated>(),
        Action::Run { .. } => Outline::of::<summary::Run>(),
        Action::Load { .. } => Outline::of::<summary::Load>(),
        Action::ProveLevel { .. } => Outline::of::<wire::Proven>(),
        Action::MakeCard { .. } => Outline::of::<summary::Card>(),
        Action::WriteImage { .. } => Outline::of::<summary::Image>(),
        Action::CheckDocument { .. } => Outline::of::<wire::CheckedDocument>(),
        Action::Remix { .. } => Outline::of::<Value>(),
        Action::Staff { .. } => Outline::of::<wire::Staffed>(),
        Action::Evaluate { .. } => Outline::of::<wire::Evaluated>(),
        Action::Walk { .. } => Outline::of::<summary::Walk>(),
        Action::Route { .. } => Outline::of::<summary::Route>(),
        Action::BuildIndex { .. } => Outline::of::<summary::Index>(),
        Action::BuildSite { .. } => Outline::of::<summary::Site>(),
        _ => Outline::of::<wire::Nothing>(),
    }
}
