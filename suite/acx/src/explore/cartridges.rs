//! The model `cartridges`: a valid cartridge, one action on it, and one edit at most.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::lay_over;
use harnesscheck_engine::{Model, with_one_less};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::edits::{self, Edit, Edited, Kind};
use super::items::{self, Item, LEARNED};
use super::trust::{self, Keys};

const WHY: &str = "A generated cartridge, with its verdict and its content known by construction.";
const RECORDS: &str = "SELECT id, zone FROM memory ORDER BY 1";

pub(crate) struct Cartridges;

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    items: Vec<Item>,
    /// See [`items::padding`].
    padding: usize,
    /// Whether the file has other pages than SQLite's default, and its rows in the opposite order.
    is_repacked: bool,
    is_url_safe: bool,
    action: Action,
    edit: Option<Edit>,
}

#[derive(Debug, Clone)]
enum Action {
    /// The index picks an edit of the registry, which is made if the cartridge has none.
    Verify(Keys, Option<Index>),
    InstallSkills,
    Strip,
    Reindex,
    /// With the id of the new record.
    Learn(&'static str),
}

impl Model for Cartridges {
    const NAME: &'static str = "cartridges";
    const PROFILE: &'static str = "acx-core";
    const UNIT: &'static str = "items";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let action = prop_oneof![
            8 => (trust::keys(), option::of(any::<Index>())).prop_map(|(keys, doubt)| Action::Verify(keys, doubt)),
            1 => Just(Action::InstallSkills),
            1 => Just(Action::Strip),
            1 => Just(Action::Reindex),
            1 => select(items::IDS).prop_map(Action::Learn),
        ];
        let padding = prop_oneof![15 => Just(0), 1 => 1..400_usize];
        let layout = (
            padding,
            prop::bool::weighted(0.2),
            prop::bool::weighted(0.2),
        );
        let edit = option::weighted(0.6, edits::edit());
        // What comes first is shrunk first, and padding is what makes a case slow.
        (layout, vec(items::item(), 0..14), action, edit).prop_map(
            |((padding, is_repacked, is_url_safe), items, action, edit)| Choices {
                items,
                padding,
                is_repacked,
                is_url_safe,
                action,
                edit,
            },
        )
    }

    fn pruned(choices: &Choices) -> Vec<Choices> {
        let alone = choices
            .items
            .iter()
            .filter(|_| choices.items.len() > 1)
            .map(|item| vec![item.clone()]);
        let fewer = alone.chain(with_one_less(&choices.items));
        Vec::from_iter(fewer.map(|items| Choices {
            items,
            ..choices.clone()
        }))
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let mut items = items::distinct(choices.items.clone());
        let edit = choices.edit.filter(|_| !items.is_empty());
        let edit = edit.map(|edit| (edit, edit.item.index(items.len())));
        let edit = edit.filter(|(edit, at)| choices.action.takes(edit.kind, &items[*at]));
        let added = edit.and_then(|(edit, at)| (edit.kind == Kind::Add).then_some(at));
        items.extend(items::padding(choices.padding));

        let mut case = json!({"why": WHY, "since": 2, "cartridge": recipe(choices, &items, added)});
        lay_over(&mut case, choices.action.write(&items));
        if let Some((edit, at)) = edit {
            add_edit(&mut case, edit.of(&items[at], at));
        } else if let Action::Verify(keys, Some(which)) = &choices.action
            && let Some((edit, clause)) = keys.doubt(*which)
        {
            (case["control"], case["clauses"]) = (case["expect"].take(), json!([clause]));
            (case["edit"], case["expect"]) = (edit, json!({"base": "untrusted"}));
        }
        (case, items.len())
    }
}

/// The cartridge with all of `items`, but for the one that the edit adds.
fn recipe(choices: &Choices, items: &[Item], added: Option<usize>) -> Value {
    let mut recipe = json!({"base": "minimal"});
    for (number, item) in items
        .iter()
        .enumerate()
        .filter(|(at, _)| Some(*at) != added)
    {
        let part = match item.is_in_save() {
            true => &mut recipe["after_signing"],
            false => &mut recipe,
        };
        for (name, row) in item.rows(number, '.') {
            part[item.table()][name] = row;
        }
    }
    if choices.is_repacked {
        recipe["sql"] =
            json!("UPDATE sqlar SET rowid = 100000 - rowid; PRAGMA page_size = 1024; VACUUM");
    }
    if choices.is_url_safe {
        recipe["signing"] = json!({"style": "url-safe"});
    }
    recipe
}

/// Makes what `case` expected its control.
fn add_edit(case: &mut Value, edited: Edited) {
    let (clause, refusal) = match case["action"].as_str() {
        Some("strip") => ("acx/3.4/strip-proves-equality", Some("refused")),
        Some("install_skills") => ("acx/4.5/tampered-comes-first", Some("refused")),
        _ => (edited.clause, edited.refusal),
    };
    (case["edit"], case["control"]) = (json!({"cartridge": edited.recipe}), case["expect"].clone());
    if let Some(base) = refusal {
        // Invariants choose the class of a refusal by the clauses cited, so only the edit's may stay.
        (case["expect"], case["clauses"]) = (json!({"base": base}), json!([]));
    }
    for (list, more) in [("clauses", &[clause][..]), ("rulings", edited.rulings)] {
        let known = case[list].as_array().cloned().unwrap_or_default();
        let more = more
            .iter()
            .map(|id| json!(id))
            .filter(|id| !known.contains(id));
        case[list] = more.chain(known.clone()).collect();
    }
}

impl Action {
    /// Whether the specification says what this action does after such an edit of `item`.
    fn takes(&self, kind: Kind, item: &Item) -> bool {
        match self {
            Self::Verify(..) => true,
            Self::InstallSkills | Self::Strip => {
                matches!(kind, Kind::Change | Kind::Forge) && !item.is_in_save()
            }
            Self::Reindex | Self::Learn(_) => false,
        }
    }

    /// The keys of a case in which it acts on a sound cartridge with these items.
    fn write(&self, items: &[Item]) -> Value {
        let mut zones = zones_of_records(items);
        match self {
            Self::Verify(keys, _) => {
                let (mut case, (verdicts, clause)) = (keys.write(), keys.verdicts());
                let rulings = [
                    "hashed-bytes",
                    "signer-key",
                    "deflate",
                    "rotation-and-expiry",
                ];
                case["rulings"] = json!(rulings.map(|name| format!("acx/ruling/{name}")));
                case["clauses"] = json!([clause, "acx/3.3/manifest"]);
                case["expect"] = json!({"trust": verdicts, "rom_digest": true});
                case
            }
            Self::InstallSkills => json!({
                "action": "install_skills",
                "clauses": ["acx/5.1/byte-identical", "acx/5.3/re-derive"],
                "expect": {"skills": skills(items)},
            }),
            Self::Strip => {
                zones.retain(|_, zone| *zone == "rom");
                let left = "SELECT name FROM sqlar WHERE name GLOB 'save/*' \
                    UNION SELECT source_ref FROM objects WHERE zone = 'save'";
                let selects = json!([
                    {"sql": RECORDS, "rows": Vec::from_iter(zones)},
                    {"sql": left, "rows": []},
                    {"sql": "PRAGMA user_version", "rows": [[0x0100_0100]]},
                ]);
                json!({
                    "action": "strip",
                    "clauses": [
                        "acx/3.4/strip-removes-save", "acx/3.4/strip-keeps-the-rom", "acx/3.4/strip-clears-the-marks",
                    ],
                    "expect": {"holds": ["same-rom"], "selects": selects, "nowhere": [LEARNED]},
                })
            }
            Self::Reindex => {
                let queries = [RECORDS, "SELECT memory_id, zone FROM vectors ORDER BY 1"];
                let selects =
                    queries.map(|sql| json!({"sql": sql, "rows": Vec::from_iter(&zones)}));
                json!({
                    "action": "reindex",
                    "clauses": ["acx/7.6/re-index-every-record", "acx/7.6/vectors-are-unsigned"],
                    "expect": {"holds": ["same-rom"], "selects": selects},
                })
            }
            Self::Learn(id) => {
                // The text does not say what becomes of a record whose id is taken.
                let id = format!("{id}{}", if zones.contains_key(*id) { "." } else { "" });
                zones.insert(id.clone(), "save");
                let record = json!({
                    "base": "lesson", "id": id, "title": "Newly learned", "portable": "$absent",
                    "repoLabel": "field-learned", "projectLabel": "field-learned",
                });
                let selects = json!([
                    {"sql": RECORDS, "rows": Vec::from_iter(zones)},
                    {"sql": "PRAGMA user_version", "rows": [[0x0100_0101]]},
                ]);
                json!({
                    "action": "learn", "codebase": {"base": "codebase"}, "record": record,
                    "clauses": ["acx/4.1/learning-keeps-the-signature", "acx/3.1/save-flag"],
                    "rulings": ["acx/ruling/version-word"],
                    "expect": {"holds": ["same-rom"], "selects": selects},
                })
            }
        }
    }
}

/// By their ids, with that of the base.
fn zones_of_records(items: &[Item]) -> BTreeMap<String, &'static str> {
    let records = items
        .iter()
        .filter(|item| matches!(item, Item::Record { .. }));
    let zones = records.map(|item| (item.name(), if item.is_in_save() { "save" } else { "rom" }));
    zones.chain([("clock".into(), "rom")]).collect()
}

/// In the order of their names, with that of the base.
fn skills(items: &[Item]) -> Vec<Value> {
    let mut all = BTreeMap::from([("triage", "Sorts a bug report. Use it on each new one.")]);
    for item in items {
        if let Item::Skill {
            name, description, ..
        } = item
        {
            all.insert(name, description);
        }
    }
    Vec::from_iter(
        all.iter()
            .map(|(name, description)| json!({"name": name, "description": description})),
    )
}
