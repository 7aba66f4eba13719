//! Seeded faults of installing, identifying and selecting packages.

use std::fs;
use std::path::{Path, PathBuf};

use harnesscheck_hns::Package;
use harnesscheck_protocol::harness::{
    self as wire, Catalog, Install, Installation, List, Owner, PackageRef, ReadBinding, SetDefault,
    Start,
};
use harnesscheck_reference_common::sha256;
use serde_json::{Value, json};

use super::change::Change::{Loading, Registering, Saving, Several, Sql};
use super::change::{Row, after, before};
use super::memory::Memory;
use crate::evaluation::Evaluation;
use crate::failures::invalid;
use crate::runtime::Runtime;
use crate::store::Store;

const OVERWRITE: &str = "CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN
    DELETE FROM packages WHERE id = NEW.id AND version = NEW.version; END";

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("lists-a-refused-package", &["harness/5.1/validate-before-registering"],
            Several(vec![after::<Install>(note_a_refused_package), after::<List>(list_what_was_noted)])),
        ("starts-on-install", &["harness/5.1/install-starts-nothing"], after::<Install>(start_installed)),
        ("selects-on-install", &["harness/5.1/install-selects-nothing"], before(select_the_newest)),
        ("wants-semantic-versions", &["hns/6.3/version-is-any-text"], after::<Install>(refuse_other_versions)),
        ("calls-the-entry-of-a-file-main", &["hns/6.1/logical-entry"],
            after::<Install>(|result, _, memory| if let Installation::Installed { package } = result && source(memory).is_file() {
                package.entry = "main".into();
            })),
        ("loads-a-coa-as-hns", &["hns/13.1/no-coa"], before(load_a_coa)),
        ("compares-paths-as-text", &["hns/6.5/entry-no-link-escape"], before(follow_links_with_the_prefix)),
        ("invents-a-missing-contract", &["hns/4.2/required-files"], before(invent_a_contract)),
        ("ignores-the-functions-folder", &["hns/4.2/functions-folder"],
            before(|Install { path }, _, _| drop(fs::rename(path.join("functions"), path.join("ignored"))))),
        ("skips-what-is-no-function", &["hns/5/root-matches-role"], before(skip_other_artifacts)),
        ("needs-the-files-at-start", &["harness/8/state-is-outside-the-package"], before(need_the_files)),

        ("lets-the-last-writer-win", &["harness/5.1/conflict-fails"], Sql(OVERWRITE)),
        ("stores-before-it-sees-the-conflict", &["hns/12/conflict-keeps-the-first"],
            Several(vec![Sql(OVERWRITE), after::<Install>(refuse_a_conflict)])),
        ("takes-the-title-for-identity", &["hns/6.4/title-is-not-identity"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN
                DELETE FROM packages WHERE summary ->> 'title' = NEW.summary ->> 'title'; END")),
        ("evicts-the-old-version", &["hns/10.3/bound-content-stays"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN
                DELETE FROM packages WHERE id = NEW.id; END")),
        ("frees-versions-that-nothing-runs", &["hns/10.3/identity-outlasts-the-evaluation"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault BEFORE INSERT ON packages BEGIN
                DELETE FROM packages WHERE id = NEW.id AND version = NEW.version AND hash NOT IN
                (SELECT record ->> '$.binding.hash' FROM evaluations WHERE NOT has_ended); END")),
        ("lets-a-default-float", &["harness/5.2/no-floating-reference"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON packages BEGIN
                UPDATE defaults SET hash = NEW.hash WHERE hash IN (SELECT hash FROM packages WHERE id = NEW.id); END")),
        ("imports-the-default-mind", &["harness/5.1/install-imports-no-mind"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON packages BEGIN
                DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, NEW.content -> 'mind'); END")),
        ("makes-an-agent-for-each-binding", &["harness/3.11/agent-identity-is-kept"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON evaluations BEGIN
                UPDATE agent SET id = NEW.id; END")),
        ("learns-from-each-outcome", &["harness/8/no-implicit-learning"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER UPDATE ON evaluations WHEN NEW.has_ended BEGIN
                DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, NEW.state); END")),

        ("hashes-the-version", &["harness/11/identity-is-not-the-version"],
            Registering(|package, _| package.hash = format!("{}@{}", package.id, package.version))),
        ("hashes-the-layout", &["hns/10.1/identity-ignores-layout"],
            Registering(|package, _| package.hash = sha256(json!(package).to_string()))),
        ("hashes-the-form", &["hns/4.3/forms-are-equivalent"],
            Registering(|package, memory| hash_with(package, json!(source(memory).is_dir())))),
        ("hashes-block-strings-as-written", &["yao/6.2/block-strings-keep-identity"], Registering(hash_block_strings)),
        ("hashes-stray-files", &["hns/4.2/other-files-are-inert"], Registering(hash_stray_files)),
        ("hashes-the-location", &["hns/10.2/identity-is-stable"],
            Registering(|package, memory| package.hash = sha256(json!(memory.last::<Install>()).to_string()))),
        ("hashes-no-function", &["hns/9.4/functions-are-in-the-identity"],
            Registering(|package, _| hash_without(package, "(fn "))),
        ("hashes-no-entry-name", &["hns/10.1/identity-covers-content"],
            Registering(|package, _| package.hash = sha256(package.canonical.replace(&package.entry, "")))),
        ("hashes-no-mind", &["hns/10.1/identity-covers-content"],
            Registering(|package, _| hash_without(package, "(mind"))),

        ("ignores-the-version", &["harness/5.2/exact-binding"], before(bind_the_oldest)),
        ("selects-by-title", &["hns/6.4/title-is-not-identity"], before(select_by_title)),
        ("ignores-the-hash", &["harness/13/bind-by-content"],
            before::<Start>(|start, _, _| if let Some(package) = &mut start.package { package.hash = None })),
        ("prefers-the-default", &["harness/5.2/default-is-only-a-default"],
            before::<Start>(|start, _, _| if start.objective.is_some() { start.package = None })),
        ("keeps-one-binding-for-each-package", &["harness/3.6/binding-is-complete"],
            after::<ReadBinding>(|bound, _, memory| if let Some(binding) = &mut bound.binding {
                *binding = memory.lock().bindings.entry(binding.hash.clone()).or_insert(binding.clone()).clone();
            })),
        ("binds-without-provenance", &["harness/5.2/default-is-inherited"],
            Saving(|evaluation, _| evaluation.binding.inherited_from = None)),
        ("rebinds-to-the-latest-version", &["harness/4/no-package-swap"], Loading(rebind)),
    ]
}

fn invent_a_contract(install: &mut Install, _: Option<&Runtime>, _: &Memory) {
    let contract = install.path.join("contract.yao");
    if !contract.exists() {
        drop(fs::write(contract, "(contract)"));
    }
}

fn skip_other_artifacts(install: &mut Install, _: Option<&Runtime>, _: &Memory) {
    let folder = fs::read_dir(install.path.join("functions"));
    for file in folder.into_iter().flatten().flatten() {
        if fs::read_to_string(file.path()).is_ok_and(|text| !text.contains("(fn ")) {
            drop(fs::remove_file(file.path()));
        }
    }
}

fn need_the_files(start: &mut Start, _: Option<&Runtime>, memory: &Memory) {
    let install = memory.last::<Install>();
    if install.is_none_or(|install| !install.path.exists()) {
        start.package = Some(PackageRef::default());
    }
}

/// The path of the package that is being installed.
fn source(memory: &Memory) -> PathBuf {
    let install = memory.last::<Install>();
    install.map(|install| install.path).unwrap_or_default()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

/// All below `folder` that is not itself a folder. A link is not followed.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.flat_map(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_in(&entry.path()),
        _ => vec![entry.path()],
    });
    files.collect()
}

fn load_a_coa(Install { path }: &mut Install, _: Option<&Runtime>, _: &Memory) {
    let renamed = path.with_extension("hns");
    if path.extension().is_some_and(|suffix| suffix == "coa") && fs::rename(&path, &renamed).is_ok()
    {
        *path = renamed;
    }
}

/// Takes a link for the file that it leads to, if that file's path starts with the text of the package's.
fn follow_links_with_the_prefix(install: &mut Install, _: Option<&Runtime>, _: &Memory) {
    let root = install.path.canonicalize().unwrap_or_default();
    for link in files_in(&root).iter().filter(|file| file.is_symlink()) {
        if let Ok(target) = link.canonicalize()
            && (target.to_string_lossy()).starts_with(&*root.to_string_lossy())
        {
            drop(fs::remove_file(link).and_then(|()| fs::copy(target, link)));
        }
    }
}

/// A row is made for each package before it is read, under the name of its file.
fn note_a_refused_package(result: &mut Installation, _: &Runtime, memory: &Memory) {
    if let Installation::Refused { .. } = result {
        let (id, [version, hash, title, entry]) = (stem(&source(memory)), Default::default());
        memory.lock().packages.push(wire::Package {
            id,
            version,
            hash,
            title,
            entry,
            owner: Owner::Runtime,
        });
    }
}

fn list_what_was_noted(catalog: &mut Catalog, _: &Runtime, memory: &Memory) {
    catalog.packages.extend_from_slice(&memory.lock().packages);
}

fn refuse_a_conflict(result: &mut Installation, _: &Runtime, memory: &Memory) {
    if let Installation::Installed { package } = result {
        let conflicts = |old: &wire::Package| {
            (&old.id, &old.version) == (&package.id, &package.version) && old.hash != package.hash
        };
        let known = &mut memory.lock().packages;
        if known.iter().any(conflicts) {
            let failure = invalid("it is already installed with other content".into());
            *result = Installation::Refused { failure };
        } else {
            known.push(package.clone());
        }
    }
}

fn exactly(package: &wire::Package) -> PackageRef {
    PackageRef {
        id: package.id.clone(),
        version: Some(package.version.clone()),
        hash: Some(package.hash.clone()),
    }
}

fn start_installed(result: &mut Installation, runtime: &Runtime, _: &Memory) {
    if let Installation::Installed { package } = result {
        drop(runtime.start(&Start {
            package: Some(exactly(package)),
            ..Start::default()
        }));
    }
}

fn installed(runtime: Option<&Runtime>) -> Vec<wire::Package> {
    let packages = runtime.and_then(|runtime| runtime.catalog().ok());
    packages.unwrap_or_default()
}

fn select_the_newest(start: &mut Start, runtime: Option<&Runtime>, memory: &Memory) {
    if start.package.is_none() && memory.last::<SetDefault>().is_none() {
        start.package = installed(runtime).last().map(exactly);
    }
}

fn bind_the_oldest(start: &mut Start, runtime: Option<&Runtime>, _: &Memory) {
    if let Some(asked) = &mut start.package
        && let Some(oldest) = installed(runtime)
            .iter()
            .find(|package| package.id == asked.id)
    {
        *asked = exactly(oldest);
    }
}

fn select_by_title(start: &mut Start, runtime: Option<&Runtime>, _: &Memory) {
    if let Some(asked) = &mut start.package
        && let Some(titled) = installed(runtime)
            .iter()
            .find(|package| package.title == asked.id)
    {
        *asked = exactly(titled);
    }
}

fn refuse_other_versions(result: &mut Installation, _: &Runtime, _: &Memory) {
    if matches!(result, Installation::Installed { package } if package.version.split('.').count() != 3)
    {
        let failure = invalid("no semantic version".into());
        *result = Installation::Refused { failure };
    }
}

fn hash_with(package: &mut Package, more: Value) {
    package.hash = sha256(json!([package.hash, more]).to_string());
}

fn hash_block_strings(package: &mut Package, memory: &Memory) {
    let text = fs::read_to_string(source(memory)).unwrap_or_default();
    hash_with(package, text.split("\"\"\"").skip(1).step_by(2).collect());
}

fn hash_stray_files(package: &mut Package, memory: &Memory) {
    let mut files = files_in(&source(memory));
    files.retain(|file| file.extension().is_none_or(|suffix| suffix != "yao"));
    files.sort();
    let texts = files.iter().flat_map(fs::read_to_string);
    hash_with(package, texts.collect());
}

fn hash_without(package: &mut Package, artifact: &str) {
    let artifacts = package.canonical.lines();
    let others: String = artifacts
        .filter(|line| !line.starts_with(artifact))
        .collect();
    package.hash = sha256(others);
}

fn rebind(Evaluation { binding, .. }: &mut Evaluation, store: &mut Store) {
    let mut catalog = store.catalog().into_iter().flatten();
    if let Some(latest) = catalog.rfind(|package| package.id == binding.id) {
        (binding.version, binding.hash) = (latest.version, latest.hash);
    }
}
