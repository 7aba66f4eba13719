//! The faults of `kapso-check` that are more than a dropped rule.

use harnesscheck_protocol::kapso::{Module, Severity};
use serde_json::{Value, json};

use super::Twist::{After, Before, Inspection, Swallow};
use super::{Seed, delete, named, path, replace, rewrite_json, set, text};
use crate::rule::Rule;

fn store(params: &Value) -> std::path::PathBuf {
    path(&params["machine"]["env"]["HOME"]).join(".kapso/harnesses")
}

fn reclassify(result: &mut Value, from: &str, to: &str) {
    replace(result, "/error/class", from, to);
}

/// Makes the findings of one rule those of another.
fn promote(seen: &mut crate::Inspection, from: Rule, to: Rule) {
    seen.findings
        .iter_mut()
        .filter(|it| it.code == from.code())
        .for_each(|it| (it.code, it.severity) = (to.code(), to.category()));
}

/// Fails a harness that `is_disliked`.
fn refuse_if(seen: &mut crate::Inspection, is_disliked: bool) {
    if is_disliked {
        let mut out = crate::findings::Findings {
            file: "harness.yaml",
            all: &mut seen.findings,
        };
        out.add(Rule::HookEntry, None, "refused");
    }
}

fn has_hook_command(seen: &crate::Inspection, is_such: fn(&str) -> bool) -> bool {
    let entries = seen.contents.hooks.values().flatten();
    entries
        .flat_map(|(_, entry)| &entry.hooks)
        .any(|hook| is_such(&hook.command))
}

#[rustfmt::skip]
pub(super) const SEEDS: &[Seed] = &[
    ("nothing-is-bundled", &["kapso/reference/bundled-name"],
        Before("", |it| set(it, "/machine/bundled", "/nonexistent"))),
    ("relative-to-home", &["kapso/reference/directory"],
        Before("load", |it| replace(it, "/reference", "./", "~/"))),
    ("tilde-is-literal", &["kapso/reference/home-directory"],
        Before("", |it| replace(it, "/reference", "~/", "./~/"))),
    ("revision-ignored", &["kapso/reference/git-url", "kapso/reference/shorthand"],
        Before("", |it| replace(it, "/reference", "@v3", "@HEAD"))),
    ("bare-shorthand", &["kapso/reference/no-form"],
        Before("", |it| if it["reference"] == "acme/harnesses" { it["reference"] = json!("acme/harnesses@HEAD") })),
    ("forms-not-listed", &["kapso/reference/no-form"],
        After("", |_, result| set(result, "/error/message", "bad reference"))),
    ("no-source-json", &["kapso/reference/store-layout"],
        After("load", |it, _| named(&store(it), "source.json").iter().for_each(|file| delete(file)))),
    ("clones-every-time", &["kapso/reference/cloned-once"],
        Before("load", |it| delete(&store(it)))),
    ("update-does-nothing", &["kapso/reference/branch-moves"],
        Before("update", |it| set(it, "/reference", "."))),
    ("update-moves-tags", &["kapso/reference/pinned-never-moves"],
        After("update", |it, _| delete(&store(it)))),
    ("update-drops-the-pin", &["kapso/reference/pinned-never-moves"],
        Before("update", |it| named(&store(it), "source.json").iter()
            .for_each(|file| rewrite_json(file, |source| set(source, "/pinned", false))))),
    ("modules-inherit", &["kapso/manifest/no-inheritance", "kapso/python/manifest"],
        After("load", |_, result| {
            let inherited = result["harness"]["modules"]["implementation"].clone();
            if !inherited.is_null() { set(result, "/harness/modules/verification", inherited) }
        })),
    ("refuses-long-descriptions", &["kapso/files/other-keys-ignored"],
        Inspection(|it| refuse_if(it, it.contents.skills.values().any(|skill| skill.description.len() > 1024)))),
    ("assignment-is-the-program", &["kapso/files/shell-splitting"],
        Inspection(|it| refuse_if(it, has_hook_command(it, |it| it.split(' ').next().is_some_and(|it| it.contains('=')))))),
    ("splits-at-every-space", &["kapso/files/shell-splitting"],
        Inspection(|it| refuse_if(it, has_hook_command(it, |it| it.contains(['"', '\'']))))),
    ("wrong-counts", &["kapso/check/summary-line"],
        After("check", |_, result| replace(result, "/summary", "2 skills", "1 skills"))),
    ("always-exits-0", &["kapso/check/exit-code"],
        After("check", |_, result| set(result, "/exit_code", 0))),
    ("warnings-fail", &["kapso/check/exit-code"],
        Inspection(|it| promote(it, Rule::Unlisted, Rule::ListedExists))),
    ("needs-fail", &["kapso/check/need-never-fails"],
        Inspection(|it| refuse_if(it, it.findings.iter().any(|it| it.severity == Severity::Needs)))),
    ("lines-from-0", &["kapso/check/file-and-line"],
        Inspection(|it| it.findings.iter_mut().for_each(|it| it.line = it.line.map(|line| line.saturating_sub(1))))),
    ("blames-the-manifest", &["kapso/check/file-and-line"],
        Inspection(|it| it.findings.iter_mut().for_each(|it| it.file = Some("harness.yaml".into())))),
    ("needs-of-every-module", &["kapso/check/need-modules"],
        Inspection(|it| it.findings.iter_mut().for_each(|it| it.modules = Module::ALL.into()))),
    ("no-pip-line", &["kapso/check/needs-requirement"],
        Inspection(|it| it.findings.iter_mut().for_each(|it| it.message = it.message.replace("pip install", "")))),
    ("own-python", &["kapso/check/requirement-lines", "kapso/check/needs-requirement"],
        Before("check", |it| set(it, "/machine/env/PATH", "/nonexistent"))),
    ("dotenv-unread", &["kapso/files/variables-from-dotenv"],
        Before("", |it| delete(&path(&it["machine"]["cwd"]).join(".env")))),
    ("hash-of-the-name", &["kapso/records/hash"],
        Inspection(|it| it.hash = Some(format!("{:0>64}", hex::encode(it.title().unwrap_or_default()))))),
    ("store-is-fixed", &["kapso/config/store"],
        Before("", |it| set(it, "/machine/config/store", Value::Null))),
    ("page-limit-is-fixed", &["kapso/config/page-warning-lines"],
        Before("", |it| set(it, "/machine/config/page_warning_lines", Value::Null))),
    ("page-limit-is-39", &["kapso/config/page-warning-lines"],
        Before("check", |it| it["machine"]["config"] = json!({"page_warning_lines": 39}))),
    ("load-skips-checks", &["kapso/python/load-checks"], Swallow("fails its check")),
    ("source-is-blank", &["kapso/python/identity"],
        After("load", |_, result| set(result, "/harness/source", ""))),
    ("label-has-the-whole-hash", &["kapso/python/label"],
        After("load", |_, result| {
            let hash = text(&result["harness"]["hash"]).to_owned();
            replace(result, "/harness/label", hash.get(..12).unwrap_or("?"), &hash);
        })),
    ("nothing-is-missing", &["kapso/python/missing"],
        After("load", |_, result| set(result, "/harness/missing", json!([])))),
    ("missing-for-every-module", &["kapso/python/missing-for"],
        Before("load", |it| set(it, "/missing_for", json!(Module::ALL)))),
    ("guardrails-are-content", &["kapso/python/has-content"],
        After("load", |_, result| set(result, "/harness/has_content", json!(Module::ALL)))),
    ("reference-error-is-general", &["kapso/reference/no-form"],
        After("", |_, result| reclassify(result, "HarnessReferenceError", "HarnessError"))),
    ("manifest-error-is-a-crash", &["kapso/python/manifest-error"],
        After("load", |_, result| reclassify(result, "ManifestError", "OtherError"))),
    ("parser-error-is-wrapped", &["kapso/python/parser-error"],
        After("load", |_, result| reclassify(result, "ParseError", "HarnessError"))),
];
