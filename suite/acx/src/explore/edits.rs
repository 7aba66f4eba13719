//! One edit of one item of a generated cartridge, and what the specification says of the result.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

use super::items::Item;

#[derive(Debug, Clone, Copy)]
pub(super) struct Edit {
    pub(super) item: Index,
    pub(super) kind: Kind,
    /// Which of the item's rows.
    row: Index,
    /// Which of the rules that the row can break.
    rule: Index,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The row's last character changes after signing.
    Change,
    /// So it does, and the unsigned hashes are made to match.
    Forge,
    /// The row goes after signing.
    Remove,
    /// The item is there only after signing.
    Add,
    /// The row is malformed, and is signed as it is.
    Break,
}

pub(super) fn edit() -> impl Strategy<Value = Edit> {
    use Kind::*;
    let kind = select(&[Change, Forge, Remove, Add, Break, Break][..]);
    (any::<[Index; 3]>(), kind).prop_map(|([item, row, rule], kind)| Edit {
        item,
        kind,
        row,
        rule,
    })
}

/// An edit as a case has it.
pub(super) struct Edited {
    /// To lay over the recipe.
    pub(super) recipe: Value,
    pub(super) clause: &'static str,
    pub(super) rulings: &'static [&'static str],
    /// The base of the expectation, unless the verdict stays as it was.
    pub(super) refusal: Option<&'static str>,
}

impl Edit {
    /// `number` is the item's, as [`Item::rows`] takes it.
    pub(super) fn of(self, item: &Item, number: usize) -> Edited {
        let (table, rows) = (item.table(), item.rows(number, '.'));
        let at = self.row.index(rows.len());
        let name = &rows[at].0;
        let broken = malformed(item, &rows[at]);
        let (recipe, clause, rulings, refusal): (_, _, &[_], _) = match self.kind {
            Kind::Break if !broken.is_empty() => {
                let (clause, rows) = self.rule.get(&broken);
                let recipe = match item.is_in_save() {
                    true => json!({"after_signing": {table: rows}}),
                    false => json!({table: rows}),
                };
                let (rulings, refusal) = (&["acx/ruling/validating"], Some("refused"));
                return Edited {
                    recipe,
                    clause,
                    rulings,
                    refusal,
                };
            }
            Kind::Add => {
                let recipe = json!({table: Map::from_iter(rows)});
                let rulings = &["acx/ruling/unlisted-rom", "acx/ruling/unsigned-keys"];
                (recipe, "acx/3.3/all-rom-is-listed", rulings, "refused")
            }
            Kind::Remove => {
                let recipe = json!({"sql": deletion(item, name, number)});
                (
                    recipe,
                    "acx/3.3/listed-objects-exist",
                    &[],
                    "tampered-or-invalid",
                )
            }
            Kind::Change | Kind::Forge | Kind::Break => {
                // A skill's first row is written again too, so that its index is in step with its files.
                let changed = [rows[0].clone(), item.rows(number, '!').swap_remove(at)];
                let mut recipe = json!({table: Map::from_iter(changed)});
                let mut clause = "acx/3.3/recompute-from-live-bytes";
                if self.kind == Kind::Forge {
                    (recipe["relist"], recipe["rehash"]) = (true.into(), true.into());
                    clause = "acx/4.2/subject-is-the-manifest";
                }
                (recipe, clause, &[], "tampered")
            }
        };
        let recipe = json!({"after_signing": recipe});
        match item.is_in_save() {
            true => Edited {
                recipe,
                clause: "acx/4.1/save-is-unsigned",
                rulings: &[],
                refusal: None,
            },
            false => Edited {
                recipe,
                clause,
                rulings,
                refusal: Some(refusal),
            },
        }
    }
}

fn deletion(item: &Item, name: &str, number: usize) -> String {
    // An apostrophe inside a template is not the name's own.
    let name = if name.contains("{{") {
        name.into()
    } else {
        name.replace('\'', "''")
    };
    let row = match item {
        Item::File { .. } | Item::Skill { .. } => format!("sqlar WHERE name = '{name}'"),
        Item::Record { .. } => format!("memory WHERE id = '{name}'"),
        Item::Capability { .. } => {
            format!("capabilities WHERE json ->> 'sampleCount' = {}", number + 1)
        }
        Item::Meta { .. } => format!("cartridge WHERE key = '{name}'"),
    };
    let object =
        format!("objects WHERE zone = 'save' AND source_ref IN ('{name}', 'memory:{name}')");
    match item.is_in_save() {
        true => format!("DELETE FROM {row}; DELETE FROM {object}"),
        false => format!("DELETE FROM {row}"),
    }
}

/// Each clause that a row of `item` can break, with the rows that are laid over the item's to break it.
fn malformed(item: &Item, (name, row): &(String, Value)) -> Vec<(&'static str, Value)> {
    let with = |clause, fields: Value| (clause, json!({name: fields}));
    let keys = |clause, keys: Value| with(clause, json!({"frontmatter": keys}));
    match item {
        Item::Skill { name: skill, .. } if *name == item.name() => vec![
            keys("acx/5.2/only-six-keys", json!({"when_to_use": "Always."})),
            keys(
                "acx/5.1/folder-is-the-name",
                json!({"name": format!("1{}", &skill[1..])}),
            ),
            keys(
                "acx/5.2/description",
                json!({"description": "{{ repeat('d', 1025) }}"}),
            ),
            keys(
                "acx/5.2/optional-keys",
                json!({"metadata": {"author": "Example", "version": 2}}),
            ),
        ],
        Item::File { .. } | Item::Skill { .. } => {
            let (folder, last) = name.rsplit_once('/').unwrap_or_default();
            let before = ["../", "./", "/", ".", "é", "a b/", "a\\", "c:"];
            let paths = before.map(|text| format!("{folder}/{text}{last}"));
            Vec::from(paths.map(|path| {
                (
                    "acx/3.2/portable-paths",
                    json!({name: "$absent", path: row}),
                )
            }))
        }
        Item::Record {
            is_learned: true, ..
        } => vec![
            with(
                "acx/7.1/field-learned-has-a-fingerprint",
                json!({"codebaseFingerprint": null}),
            ),
            with(
                "acx/7.2/fingerprint-form",
                json!({"codebaseFingerprint": "cbf1_{{ repeat('AB', 20) }}"}),
            ),
        ],
        Item::Record { .. } => vec![
            with(
                "acx/7.1/transferable-has-no-codebase",
                json!({"codebaseFingerprint": "cbf1_{{ repeat('ab', 20) }}"}),
            ),
            with(
                "acx/7.1/transferable-has-no-codebase",
                json!({"repoId": "repo-4711"}),
            ),
            with("acx/7.1/portable-flag", json!({"portable": "$absent"})),
            with("acx/7.1/record-fields", json!({"impact": "Positive"})),
            with(
                "acx/7.3/stored-fingerprint",
                json!({"artifactFingerprint": "0123456789ab"}),
            ),
        ],
        Item::Capability { stack, .. } => {
            let ending = |purl| json!({"stack": ([stack, &[purl][..]].concat())});
            vec![
                with("acx/6.2/task-type", json!({"taskType": "debugging"})),
                with("acx/6.2/domain", json!({"domain": "back"})),
                with(
                    "acx/6.2/deterministic-id",
                    json!({"id": "cap-0123456789abcdef"}),
                ),
                with(
                    "acx/6.2/record-fields",
                    json!({"proficiency": {"score": 1.01}}),
                ),
                with("acx/6.2/stack-of-purls", ending("pytest")),
                with("acx/6.2/registered-purl-types", ending("pkg:pypi2/pytest")),
            ]
        }
        Item::Meta { .. } => Vec::new(),
    }
}
