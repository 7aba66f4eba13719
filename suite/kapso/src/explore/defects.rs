//! The defects that a generated harness can have, at places among the keys of its case.

use harnesscheck_engine::Change::{Append, Insert, Remove, Set, With};
use harnesscheck_engine::{Defect, Defective};
use serde_json::{Value, json};

#[rustfmt::skip]
pub(super) fn all() -> Vec<Defect> {
    let missing = || Set(json!("${PLUGIN_ROOT}/run.sh.2"));
    let defects = [
        ("kapso/check/listed-items-exist", "/modules/*/*/*", Append("-")),
        ("kapso/manifest/known-fields", "/modules/*", Insert("skill", json!([]))),
        ("kapso/manifest/known-modules", "/modules/*", With(|case, place| rename(case, place, "s"))),
        ("kapso/files/front-matter", "/harness/*", With(|case, place| edit_page(case, place, "---", "Title\n\n---"))),
        ("kapso/files/front-matter-name", "/harness/*", With(|case, place| edit_page(case, place, "\"\n", "-\"\n"))),
        ("kapso/files/front-matter-description", "/harness/*",
            With(|case, place| edit_page(case, place, "description:", "descriptions:"))),
        ("kapso/files/server-kind", "/servers/*/command", Remove),
        ("kapso/files/server-keys", "/servers/*", Insert("arguments", json!([]))),
        ("kapso/files/server-types", "/servers/*/args/*", Set(json!(1))),
        ("kapso/files/server-types", "/servers/*/env/*", Set(json!(1))),
        ("kapso/files/server-types", "/servers/*/type", Append("s")),
        ("kapso/files/server-url", "/servers/*/url", Set(json!("db.example/mcp"))),
        ("kapso/files/server-name", "/servers/*", With(|case, place| copy(case, place, ".2").map(drop))),
        ("kapso/files/reference-expected", "/servers/*/env", Insert("PASSWORD", json!("abc"))),
        ("kapso/files/reference-expected", "/servers/*/headers", Insert("TOKEN", json!("abc"))),
        ("kapso/files/no-credential", "/servers/*/*/LEVEL", Set(json!("ghp_example"))),
        ("kapso/files/plugin-root-exists", "/servers/*/args/*", missing()),
        ("kapso/files/plugin-root-exists", "/hooks/*/*/*/hooks/*/command", Append(" ${PLUGIN_ROOT}/run")),
        ("kapso/files/hook-events", "/hooks/*/*", With(|case, place| rename(case, place, "s"))),
        ("kapso/files/hook-entry", "/hooks/*/*/*/hooks", Remove),
        ("kapso/files/hook-entry", "/hooks/*/*/*/matcher", Set(json!(["Bash"]))),
        ("kapso/files/hook-entry", "/hooks/*/*/*/hooks/*/type", Append("s")),
        ("kapso/files/hook-entry", "/hooks/*/*/*/hooks/*/command", Set(json!(["guard"]))),
        ("kapso/files/hook-program", "/hooks/*/*/*/hooks/*/command", Set(json!("MODE=fast"))),
    ];
    Vec::from(defects.map(|(clause, at, change)| Defect::new(clause, at, change)))
}

/// The failure that `check` must report.
pub(super) fn finding(defective: &Defective) -> Value {
    let parts = Vec::from_iter(defective.place.split('/'));
    match parts[1..] {
        ["modules", _, _, _] => json!({"about": defective.value.pointer(&defective.place)}),
        ["servers", ..] => json!({"file": "mcp.json"}),
        ["hooks", name, ..] => json!({"file": format!("hooks/{name}")}),
        ["harness", path] => json!({"file": path.replace("~1", "/").trim_end_matches("/SKILL.md")}),
        _ => json!({"file": "harness.yaml"}),
    }
}

/// Gives the value at `place` a second key, with `suffix`. Returns the mapping that has both.
fn copy<'a>(case: &'a mut Value, place: &str, suffix: &str) -> Option<&'a mut Value> {
    let (parent, key) = place.rsplit_once('/')?;
    let parent = case.pointer_mut(parent)?;
    parent[format!("{key}{suffix}")] = parent[key].clone();
    Some(parent)
}

fn rename(case: &mut Value, place: &str, suffix: &str) -> Option<()> {
    let (_, key) = place.rsplit_once('/')?;
    copy(case, place, suffix)?
        .as_object_mut()?
        .remove(key)
        .map(drop)
}

/// Replaces the first `old` in a file that has front matter.
fn edit_page(case: &mut Value, place: &str, old: &str, new: &str) -> Option<()> {
    let page = case.pointer_mut(place)?;
    *page = json!(
        page.as_str()
            .filter(|text| text.starts_with("---"))?
            .replacen(old, new, 1)
    );
    Some(())
}
