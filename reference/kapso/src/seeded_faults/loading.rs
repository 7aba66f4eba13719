//! The seeded faults of `kapso-check` that are more than a dropped rule.

use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::ErrorClass::{
    HarnessError, HarnessReferenceError, ManifestError, OtherError, ParseError,
};
use harnesscheck_protocol::kapso::{
    Attachments, Check, Config, Harness, Load, Loaded, Machine, Module, Update,
};
use harnesscheck_reference_common::{Finding, Severity};

use super::change::Change::Inspecting;
use super::change::{
    Row, after, before, each_machine, each_reference, each_refusal, hide_refusal, reclassify,
};
use super::files::{delete, named, rewrite};
use crate::check::{Inspection, MANIFEST};
use crate::reference::is_name;
use crate::rule::Rule;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("directory-before-bundled", &["kapso/reference/bundled-name"],
            before::<Load>(|load| if is_name(&load.reference) && load.machine.cwd.join(&load.reference).is_dir() {
                load.reference.insert_str(0, "./");
            })),
        ("relative-to-home", &["kapso/reference/directory"],
            before::<Load>(|load| replace(&mut load.reference, "./", "~/"))),
        ("tilde-is-literal", &["kapso/reference/home-directory"], each_reference(|text| replace(text, "~/", "./~/"))),
        ("clones-the-default-branch", &["kapso/reference/git-url"], each_reference(drop_the_revision)),
        ("shorthand-needs-a-revision", &["kapso/reference/shorthand"],
            each_reference(|text| if is_shorthand(text) && !text.contains('@') { text.insert_str(0, "./") })),
        ("bare-shorthand", &["kapso/reference/no-form"],
            before::<Load>(|Load { reference, machine, .. }| {
                let is_bare = is_shorthand(reference) && !reference.contains(['@', '#']);
                if is_bare && !machine.cwd.join(&reference).exists() {
                    reference.push_str("@HEAD");
                }
            })),
        ("forms-not-listed", &["kapso/reference/no-form"],
            each_refusal(|error| if let Some(error) = error { error.message = "bad reference".into() })),
        ("no-source-json", &["kapso/reference/store-layout"],
            after::<Load>(|load, _| source_files(&load.machine).for_each(|file| delete(&file)))),
        ("clones-every-time", &["kapso/reference/cloned-once"], before::<Load>(|load| delete(&store(&load.machine)))),
        ("update-does-nothing", &["kapso/reference/branch-moves"],
            before::<Update>(|update| update.reference = ".".into())),
        ("update-moves-tags", &["kapso/reference/pinned-never-moves"],
            after::<Update>(|update, _| delete(&store(&update.machine)))),
        ("modules-inherit", &["kapso/manifest/no-inheritance"],
            after::<Load>(|_, loaded| edit_harness(loaded, inherit_attachments))),
        ("lists-are-sorted", &["kapso/python/manifest"], after::<Load>(|_, loaded| edit_harness(loaded, sort_lists))),
        ("refuses-long-descriptions", &["kapso/files/other-keys-ignored"], Inspecting(refuse_long_descriptions)),
        ("assignment-is-the-program", &["kapso/files/shell-splitting"],
            Inspecting(|seen| need_first_words(seen, &['=']))),
        ("splits-at-every-space", &["kapso/files/shell-splitting"],
            Inspecting(|seen| need_first_words(seen, &['"', '\'', '\\']))),
        ("counts-each-listing", &["kapso/check/summary-line"], Inspecting(count_listings)),
        ("always-exits-0", &["kapso/check/exit-code"], after::<Check>(|_, report| report.exit_code = 0)),
        ("warnings-fail", &["kapso/check/exit-code"], Inspecting(|seen| each_finding(seen, fail_if_unlisted))),
        ("needs-fail", &["kapso/check/need-never-fails"], Inspecting(refuse_needs)),
        ("lines-from-0", &["kapso/check/file-and-line"],
            Inspecting(|seen| each_finding(seen, |finding| {
                finding.line = finding.line.map(|line| line.saturating_sub(1));
            }))),
        ("blames-the-manifest", &["kapso/check/file-and-line"],
            Inspecting(|seen| each_finding(seen, |finding| finding.file = Some(MANIFEST.into())))),
        ("needs-of-every-module", &["kapso/check/need-modules"],
            Inspecting(|seen| each_finding(seen, |finding| finding.modules = Module::ALL.into()))),
        ("no-pip-line", &["kapso/check/needs-requirement"],
            Inspecting(|seen| each_finding(seen, |finding| replace(&mut finding.message, "pip install", "")))),
        ("asks-its-own-python", &["kapso/check/needs-requirement"],
            before::<Check>(|check| if let Some(path) = check.machine.env.get_mut("PATH") {
                *path = format!("{}:{path}", std::env::var("PATH").unwrap_or_default());
            })),
        ("markers-unread", &["kapso/check/requirement-lines"],
            before::<Check>(|check| cut_requirements(check, &[';']))),
        ("versions-unread", &["kapso/check/requirement-lines"],
            before::<Check>(|check| cut_requirements(check, &['<', '=', '>', '~', '!', ';']))),
        ("requirements-of-the-working-directory", &["kapso/manifest/requirements-path"],
            before::<Check>(|check| {
                let (cwd, file) = (&check.machine.cwd, "requirements.txt");
                let _ = std::fs::copy(cwd.join(file), cwd.join(&check.reference).join(file));
            })),
        ("any-path-is-a-program", &["kapso/files/program-path"],
            Inspecting(|seen| seen.findings.retain(|finding| !is_a_need_of_a_path(finding)))),
        ("session-wide-matcher-passes", &["kapso/files/session-wide-matcher"],
            Inspecting(|seen| seen.findings.retain(|finding| !finding.message.contains("is session-wide")))),
        ("one-finding-of-each-kind", &["kapso/check/every-finding"],
            after::<Check>(|_, report| if let Some(findings) = &mut report.findings {
                findings.dedup_by_key(|finding| finding.severity);
            })),
        ("dotenv-unread", &["kapso/files/variables-from-dotenv"],
            each_machine(|machine| delete(&machine.cwd.join(".env")))),
        ("hash-of-the-name", &["kapso/records/hash"],
            Inspecting(|seen| seen.hash = Some(format!("{:0>64}", hex::encode(seen.title().unwrap_or_default()))))),
        ("store-is-fixed", &["kapso/config/store"], each_machine(|machine| machine.config.store = None)),
        ("page-limit-is-fixed", &["kapso/config/page-warning-lines"],
            each_machine(|machine| machine.config.page_warning_lines = None)),
        ("page-limit-is-39", &["kapso/config/page-warning-lines"],
            before::<Check>(|check| {
                check.machine.config = Config { page_warning_lines: Some(39), ..Config::default() };
            })),
        ("load-skips-checks", &["kapso/python/load-checks"], hide_refusal("fails its check")),
        ("source-is-blank", &["kapso/python/identity"],
            after::<Load>(|_, loaded| edit_harness(loaded, |harness| harness.identity.source.clear()))),
        ("label-has-the-whole-hash", &["kapso/python/label"],
            after::<Load>(|_, loaded| edit_harness(loaded, label_with_the_whole_hash))),
        ("nothing-is-missing", &["kapso/python/missing"],
            after::<Load>(|_, loaded| edit_harness(loaded, |harness| harness.missing.clear()))),
        ("missing-for-every-module", &["kapso/python/missing-for"],
            before::<Load>(|load| load.missing_for = Module::ALL.into())),
        ("guardrails-are-content", &["kapso/python/has-content"],
            after::<Load>(|_, loaded| edit_harness(loaded, |harness| harness.has_content = Module::ALL.into()))),
        ("reference-error-is-general", &["kapso/reference/no-form"],
            each_refusal(|error| reclassify(error, HarnessReferenceError, HarnessError))),
        ("manifest-error-is-a-crash", &["kapso/python/manifest-error"],
            after::<Load>(|_, loaded| reclassify(&mut loaded.error, ManifestError, OtherError))),
        ("parser-error-is-wrapped", &["kapso/python/parser-error"],
            after::<Load>(|_, loaded| reclassify(&mut loaded.error, ParseError, HarnessError))),
    ]
}

fn replace(text: &mut String, old: &str, new: &str) {
    *text = text.replace(old, new);
}

fn store(machine: &Machine) -> PathBuf {
    let home = machine.env.get("HOME").map_or(&*machine.cwd, Path::new);
    home.join(".kapso/harnesses")
}

fn source_files(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    named(&store(machine), "source.json").into_iter()
}

fn edit_harness(loaded: &mut Loaded, change: fn(&mut Harness)) {
    loaded.harness.iter_mut().for_each(change);
}

fn inherit_attachments(Harness { modules, .. }: &mut Harness) {
    let inherited = modules[&Module::Implementation].clone();
    modules.insert(Module::Verification, inherited);
}

fn label_with_the_whole_hash(harness: &mut Harness) {
    let hash = &harness.identity.hash;
    replace(&mut harness.label, hash.get(..12).unwrap_or("?"), hash);
}

fn each_finding(seen: &mut Inspection, change: fn(&mut Finding)) {
    seen.findings.iter_mut().for_each(change);
}

fn fail_if_unlisted(finding: &mut Finding) {
    if Rule::of(finding) == Some(Rule::Unlisted) {
        (finding.code, finding.severity) = (Rule::ListedExists.code(), Severity::Fail);
    }
}

fn is_a_need_of_a_path(finding: &Finding) -> bool {
    finding.severity == Severity::Needs && finding.message.contains('/')
}

fn refuse_if(is_refused: bool, findings: &mut Vec<Finding>) {
    findings.extend(is_refused.then(|| Finding {
        file: Some(MANIFEST.into()),
        ..Rule::HookEntry.finding("refused")
    }));
}

fn refuse_long_descriptions(seen: &mut Inspection) {
    let mut skills = seen.contents.skills.values();
    let is_long = skills.any(|skill| skill.description.len() > 1024);
    refuse_if(is_long, &mut seen.findings);
}

fn refuse_needs(Inspection { findings, .. }: &mut Inspection) {
    let has_need = findings
        .iter()
        .any(|finding| finding.severity == Severity::Needs);
    refuse_if(has_need, findings);
}

/// Takes the text before a command's first space for its program, and finds none that has one of `marks`.
fn need_first_words(seen: &mut Inspection, marks: &[char]) {
    let entries = seen.contents.hooks.values().flatten();
    let hooks = entries.flat_map(|(_, entry)| &entry.hooks);
    let words = hooks.filter_map(|hook| hook.command.split(' ').next());
    let needs = words
        .filter(|word| word.contains(marks))
        .map(|word| Finding {
            modules: Module::ALL.into(),
            ..Rule::Program.finding(format!("{word} is not on PATH"))
        });
    seen.findings.extend(needs);
}

/// Counts an attachment once for each module that lists it.
fn count_listings(seen: &mut Inspection) {
    let all = Module::ALL.map(|module| seen.contents.manifest.attachments(module));
    let count = |list: fn(&Attachments) -> &Vec<String>| all.iter().flat_map(list).count();
    seen.counts = [
        count(|own| &own.skills),
        count(|own| &own.agents),
        count(|own| &own.mcp_servers),
        count(|own| &own.hooks),
    ];
}

fn sort_lists(harness: &mut Harness) {
    for own in harness.modules.values_mut() {
        for list in [
            &mut own.skills,
            &mut own.agents,
            &mut own.mcp_servers,
            &mut own.hooks,
        ] {
            list.sort();
        }
    }
}

/// Whether it starts as `OWNER/REPO` does.
fn is_shorthand(reference: &str) -> bool {
    let repository = reference.split(['@', '#']).next().unwrap_or_default();
    repository.matches('/').count() == 1 && repository.starts_with(char::is_alphanumeric)
}

/// Takes the revision out of a git URL. An `@` before the URL's path ends a user's name, and stays.
fn drop_the_revision(reference: &mut String) {
    let end = reference.find('#').unwrap_or(reference.len());
    if let Some(at) = reference[..end].rfind('@')
        && let Some((_, rest)) = reference[..at].split_once(':')
        && rest.trim_start_matches('/').contains('/')
    {
        reference.replace_range(at..end, "");
    }
}

/// Has the checker read each requirement only as far as the first of `marks`.
fn cut_requirements(check: &Check, marks: &[char]) {
    let file = check
        .machine
        .cwd
        .join(&check.reference)
        .join("requirements.txt");
    rewrite(&file, |text| {
        let lines = text.lines().filter_map(|line| line.split(marks).next());
        String::from_iter(lines.flat_map(|line| [line, "\n"]))
    });
}
