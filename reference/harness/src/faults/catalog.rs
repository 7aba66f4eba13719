//! Faults of installing, identifying, selecting and mounting packages.

use std::fs;
use std::path::PathBuf;

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::Package;
use serde_json::{Value, json};

use super::Seam::*;
use super::{Notes, Row};
use crate::Runtime;
use crate::evaluation::Evaluation;
use crate::store::Store;

const INSTALL: &str = "harness/install";
const START: &str = "harness/start";

#[rustfmt::skip]
pub(super) const FAULTS: &[Row] = &[
    ("lists-a-refused-package", &["harness/5.1/validate-before-registering"], After("harness/list", list_a_phantom)),
    ("starts-on-install", &["harness/5.1/install-starts-nothing"], After(INSTALL, start_it)),
    ("selects-on-install", &["harness/5.1/install-selects-nothing"], Before(START, select_the_newest)),
    ("wants-semantic-versions", &["hns/6.3/version-is-any-text"], After(INSTALL, refuse_other_versions)),
    ("names-the-entry-after-the-file", &["hns/6.1/logical-entry"], After(INSTALL, |it, _, _| it["package"]["entry"] = json!("package"))),
    ("invents-a-missing-contract", &["hns/4.2/required-files"], Before(INSTALL, |it, _, _| invent(path(it).join("contract.yao")))),
    ("runs-a-stray-file", &["hns/4.2/other-files-are-inert"], Before(INSTALL, |it, _, _| drop(fs::copy(path(it).join("main.yao"), path(it).join("programs/main.yao"))))),
    ("ignores-the-functions-folder", &["hns/4.2/functions-folder"], Before(INSTALL, |it, _, _| drop(fs::rename(path(it).join("functions"), path(it).join("ignored"))))),
    ("needs-the-files-at-start", &["harness/8/state-is-outside-the-package"], Before(START, |it, _, notes| if !path(&notes.get(INSTALL)).exists() { it["package"]["id"] = json!("") })),

    ("lets-the-last-writer-win", &["harness/5.1/conflict-fails", "hns/12/conflict-keeps-the-first"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN DELETE FROM packages WHERE id = NEW.id AND version = NEW.version; END")),
    ("takes-the-title-for-identity", &["hns/6.4/title-is-not-identity"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN DELETE FROM packages WHERE summary ->> 'title' = NEW.summary ->> 'title'; END")),
    ("evicts-the-old-version", &["hns/10.3/bound-content-stays"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN DELETE FROM packages WHERE id = NEW.id; END")),
    ("lets-a-default-float", &["harness/5.2/no-floating-reference"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON packages BEGIN UPDATE defaults SET hash = NEW.hash; END")),
    ("imports-the-default-mind", &["harness/5.1/install-imports-no-mind"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON packages BEGIN DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, NEW.content -> 'mind'); END")),
    ("makes-an-agent-for-each-binding", &["harness/3.11/agent-identity-is-kept"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON evaluations BEGIN UPDATE agent SET id = NEW.id; END")),
    ("learns-from-each-outcome", &["harness/8/no-implicit-learning"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER UPDATE ON evaluations WHEN NEW.has_ended BEGIN DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, NEW.state); END")),

    ("hashes-the-version", &["harness/11/identity-is-not-the-version"], Registering(|it, _| it.hash = format!("{}@{}", it.id, it.version))),
    ("hashes-the-layout", &["hns/10.1/identity-ignores-layout", "hns/4.3/forms-are-equivalent", "yao/6.2/block-strings-keep-identity"], Registering(|it, _| it.hash = digest(&json!(it).to_string()))),
    ("hashes-the-location", &["hns/10.2/identity-is-stable"], Registering(|it, notes| it.hash = digest(&notes.get(INSTALL).to_string()))),
    ("hashes-no-function", &["hns/9.4/functions-are-in-the-identity"], Registering(|it, _| hash_without(it, "(fn "))),
    ("hashes-no-mind", &["hns/10.1/identity-covers-content"], Registering(|it, _| hash_without(it, "(mind"))),

    ("ignores-the-version", &["harness/5.2/exact-binding"], Before(START, bind_the_oldest)),
    ("ignores-the-hash", &["harness/13/bind-by-content"], Before(START, |it, _, _| it.pointer_mut("/package/hash").into_iter().for_each(|hash| *hash = Value::Null))),
    ("prefers-the-default", &["harness/5.2/default-is-only-a-default"], Before(START, |it, _, _| if it["objective"].is_string() { it["package"].take(); })),
    ("binds-without-a-hash", &["harness/3.6/binding-is-complete"], After("harness/binding", |it, _, _| it.pointer_mut("/binding/hash").into_iter().for_each(|hash| *hash = json!("")))),
    ("binds-without-provenance", &["harness/5.2/default-is-inherited"], Saving(|it, _| it.binding.inherited_from = None)),
    ("rebinds-to-the-latest-version", &["harness/4/no-package-swap", "harness/10/binding-survives"], Loading(rebind)),

    ("mounts-no-contract", &["harness/5.3/contract-is-mounted"], Registering(|it, _| it.contract.clear())),
    ("mounts-no-mind", &["harness/5.3/mind-is-mounted"], Registering(|it, _| it.mind = None)),
    ("mounts-no-interface", &["hns/9.4/exports-are-shown"], Registering(|it, _| it.interface.clear())),
    ("mounts-function-bodies", &["hns/9.4/bodies-are-hidden"], Registering(|it, _| it.interface = it.canonical.lines().filter(|line| line.starts_with("(fn ")).map(String::from).collect())),
    ("mounts-every-package", &["harness/5.2/one-primary-harness", "harness/5.3/mind-is-scoped", "hns/7/contract-comes-from-the-binding"], Saving(mount_everything)),
];

fn path(install: &Value) -> PathBuf {
    install["path"].as_str().unwrap_or_default().into()
}

fn invent(contract: PathBuf) {
    if !contract.exists() {
        drop(fs::write(contract, "(contract)"));
    }
}

fn list_a_phantom(listed: &mut Value, _: &Runtime, notes: &Notes) {
    if listed["packages"] == json!([]) && !notes.get(INSTALL).is_null() {
        listed["packages"] = json!([{"id": "", "version": "", "hash": "", "title": "", "entry": "", "owner": "runtime"}]);
    }
}

fn start_it(installed: &mut Value, runtime: &Runtime, _: &Notes) {
    if let Ok(start) = serde_json::from_value(json!({"package": installed["package"], "input": ""}))
    {
        drop(runtime.start(&start));
    }
}

fn catalog(runtime: Option<&Runtime>) -> Vec<Value> {
    let packages = runtime.and_then(|runtime| runtime.catalog().ok());
    packages
        .iter()
        .flatten()
        .map(|package| json!(package))
        .collect()
}

fn select_the_newest(start: &mut Value, runtime: Option<&Runtime>, notes: &Notes) {
    if start["package"].is_null() && notes.get("harness/set_default").is_null() {
        start["package"] = catalog(runtime).pop().unwrap_or_default();
    }
}

fn bind_the_oldest(start: &mut Value, runtime: Option<&Runtime>, _: &Notes) {
    if let Some(oldest) = catalog(runtime)
        .into_iter()
        .find(|it| it["id"] == start["package"]["id"])
    {
        start["package"] = oldest;
    }
}

fn refuse_other_versions(installed: &mut Value, _: &Runtime, _: &Notes) {
    if installed["package"]["version"]
        .as_str()
        .is_some_and(|version| version.split('.').count() != 3)
    {
        *installed = json!({"status": "refused", "failure": {"class": "invalid-package", "message": "no semantic version"}});
    }
}

fn digest(text: &str) -> String {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::new()
        .hash_one(text)
        .to_string()
}

fn hash_without(package: &mut Package, artifact: &str) {
    package.hash = digest(&String::from_iter(
        package
            .canonical
            .lines()
            .filter(|line| !line.starts_with(artifact)),
    ));
}

fn rebind(evaluation: &mut Evaluation, store: &mut dyn Store) {
    let binding = &mut evaluation.binding;
    if let Some(latest) = store
        .catalog()
        .into_iter()
        .flatten()
        .rfind(|it| it.id == binding.id)
    {
        (binding.version, binding.hash) = (latest.version, latest.hash);
    }
}

fn mount_everything(evaluation: &mut Evaluation, store: &mut dyn Store) {
    let catalog = store.catalog().unwrap_or_default();
    let packages = catalog
        .iter()
        .filter_map(|it| store.package(&it.hash).ok()?);
    let content: String = packages
        .map(|it| format!("{} {:?}", it.contract, it.mind))
        .collect();
    for inference in evaluation.inferences() {
        inference.messages.insert(
            0,
            Message::System {
                content: content.clone(),
            },
        );
    }
}
