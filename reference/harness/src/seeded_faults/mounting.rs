//! Seeded faults of what a model is shown of packages (Harness §5.3).

use std::sync::Arc;

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::Package;

use super::change::Change::{Registering, Saving};
use super::change::Row;
use super::memory::Memory;
use crate::evaluation::Evaluation;
use crate::store::{MIND, Store};

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("mounts-no-contract", &["harness/5.3/contract-is-mounted"],
            Registering(|package, _| package.contract.clear())),
        ("mounts-no-mind", &["harness/5.3/mind-is-mounted"], Registering(|package, _| package.mind = None)),
        ("mounts-no-interface", &["hns/9.4/exports-are-shown"], Registering(|package, _| package.interface.clear())),
        ("mounts-function-bodies", &["hns/9.4/bodies-are-hidden"], Registering(mount_function_bodies)),
        ("mounts-the-default-package-too", &["harness/5.2/one-primary-harness"], Saving(mount_the_default)),
        ("mounts-every-default-mind", &["harness/5.3/mind-is-scoped"], Saving(mount_every_mind)),
        ("mounts-the-latest-contract", &["hns/7/contract-comes-from-the-binding"], Saving(mount_the_latest_contract)),
        ("lets-a-proposal-replace-the-default-mind", &["harness/5.3/mind-is-read-only"], Saving(unmount_the_mind)),
    ]
}

fn mount_function_bodies(package: &mut Package, _: &Memory) {
    let artifacts = package.canonical.lines();
    let functions = artifacts.filter(|line| line.starts_with("(fn "));
    package.interface = functions.map(String::from).collect();
}

fn package(store: &mut Store, hash: &str) -> Option<Arc<Package>> {
    store.package(hash).ok()?
}

/// In the order of installation.
fn packages(store: &mut Store) -> Vec<Arc<Package>> {
    let catalog = store.catalog().unwrap_or_default().into_iter();
    catalog
        .filter_map(|listed| package(store, &listed.hash))
        .collect()
}

/// Changes the system message of each inference.
fn remount(evaluation: &mut Evaluation, change: impl Fn(&mut String)) {
    for inference in evaluation.inferences() {
        if let Some(Message::System { content }) = inference.messages.first_mut() {
            change(content);
        }
    }
}

fn mount(evaluation: &mut Evaluation, artifact: &str) {
    remount(evaluation, |mounted| {
        if !mounted.contains(artifact) {
            mounted.push_str(artifact);
        }
    });
}

fn mount_the_default(evaluation: &mut Evaluation, store: &mut Store) {
    if let Some(objective) = &evaluation.environment.objective
        && let Ok(Some(hash)) = store.default_of(objective)
        && let Some(default) = package(store, &hash)
    {
        mount(evaluation, &default.contract);
    }
}

fn mount_every_mind(evaluation: &mut Evaluation, store: &mut Store) {
    for mind in packages(store).iter().flat_map(|package| &package.mind) {
        mount(evaluation, mind);
    }
}

fn mount_the_latest_contract(evaluation: &mut Evaluation, store: &mut Store) {
    let mut versions = packages(store);
    versions.retain(|package| package.id == evaluation.binding.id);
    if let Some((latest, older)) = versions.split_last() {
        for old in older {
            remount(evaluation, |mounted| {
                *mounted = mounted.replace(&old.contract, &latest.contract)
            });
        }
    }
}

/// Both Minds are mounted in one place, which a transaction then takes over.
fn unmount_the_mind(evaluation: &mut Evaluation, store: &mut Store) {
    let has_learnt = store.shared(MIND).is_ok_and(|mind| mind.revision > 0);
    if let Some(bound) = package(store, &evaluation.binding.hash)
        && let Some(mind) = &bound.mind
        && (has_learnt
            || (evaluation.spent.host_effects > 0 && bound.canonical.contains("(context.propose ")))
    {
        remount(evaluation, |mounted| *mounted = mounted.replace(mind, ""));
    }
}
