//! The random choices that decide a history. A number picks one of the things that there are by then, so any
//! list of actions is a history. An action that finds nothing to act on is left out.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::{bool, option};

use super::package::{Artifact, CHARGE, FLAWS, IDS, Package, READ, VERSIONS, Work};

pub(super) const OBJECTIVES: &[&str] = &["goal", "goal-2", "Goal"];

#[derive(Debug, Clone)]
pub(super) enum Action {
    Install(Package),
    /// Another version of an installed package.
    Upgrade(usize, Work),
    /// An installed package in this form, as it is or with one artifact changed.
    Reinstall {
        package: usize,
        is_folder: bool,
        changed: Option<Artifact>,
    },
    /// A package with this text after its artifacts, which makes it invalid.
    InstallInvalid(Package, &'static str),
    SetDefault(&'static str, Reference),
    Start {
        reference: Reference,
        /// The Objective that it is for, whose default must not matter.
        objective: Option<&'static str>,
        /// Its lease leaves this tool out.
        without: Option<&'static str>,
    },
    StartByDefault(usize),
    /// Asks for an id and a version, if they are not installed.
    StartUnknown(Package),
    Decide(usize, Decision),
    /// Overwrites the files of an installed package with those of another, or deletes them.
    Rewrite(usize, Option<usize>),
    /// From now on this one of the host's lists leaves this tool out, or none.
    Withhold(&'static str, Option<&'static str>),
    Restart,
    ReadBack,
}

/// An installed package, and how it is asked for.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reference(pub(super) usize, pub(super) Naming);

#[derive(Debug, Clone, Copy)]
pub(super) enum Naming {
    Version,
    VersionAndHash,
    Latest,
    Hash,
    /// Its version, and the hash of this other package.
    HashOf(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Decision {
    Approve,
    Deny,
    Cancel,
}

/// One of `count` things, counted from the newest, so that dropping an early action leaves the choice as it was.
pub(super) fn choose(pick: usize, count: usize) -> Option<usize> {
    Some(count.checked_sub(1)? - pick % count)
}

fn pick() -> impl Strategy<Value = usize> {
    0..12_usize
}

fn work() -> impl Strategy<Value = Work> {
    prop_oneof![
        5 => Just(Work::Return),
        2 => Just(Work::Read),
        3 => Just(Work::Charge),
        1 => Just(Work::CallWhatIsDown),
        1 => Just(Work::DivideByZero),
    ]
}

prop_compose! {
    fn package()(
        id in select(IDS),
        version in prop_oneof![3 => Just(0), 1 => 0..VERSIONS.len()],
        work in work(),
        is_large in bool::weighted(0.15),
        is_folder in bool::weighted(0.4),
    ) -> Package {
        Package { id, version, work, changed: None, is_large, is_folder }
    }
}

fn reference() -> impl Strategy<Value = Reference> {
    let naming = prop_oneof![
        8 => Just(Naming::Version),
        2 => Just(Naming::VersionAndHash),
        2 => Just(Naming::Latest),
        1 => Just(Naming::Hash),
        1 => pick().prop_map(Naming::HashOf),
    ];
    (pick(), naming).prop_map(|(package, naming)| Reference(package, naming))
}

/// A choice shrinks towards the first, so the plainest comes first.
pub(super) fn action() -> impl Strategy<Value = Action> {
    use Action::*;
    let (objective, tool) = (|| select(OBJECTIVES), || select(&[CHARGE, READ][..]));
    let artifacts = [
        Artifact::Entry,
        Artifact::Contract,
        Artifact::Mind,
        Artifact::Manifest,
    ];
    let again = (
        pick(),
        bool::ANY,
        option::weighted(0.7, select(artifacts.to_vec())),
    );
    let start = (
        reference(),
        option::weighted(0.25, objective()),
        option::weighted(0.15, tool()),
    );
    let decision = select(vec![
        Decision::Approve,
        Decision::Approve,
        Decision::Deny,
        Decision::Cancel,
    ]);
    let list = select(&["policy", "principal", "target"][..]);
    prop_oneof![
        6 => package().prop_map(Install),
        3 => (pick(), work()).prop_map(|(package, work)| Upgrade(package, work)),
        3 => again.prop_map(|(package, is_folder, changed)| Reinstall { package, is_folder, changed }),
        1 => (package(), select(FLAWS)).prop_map(|(package, flaw)| InstallInvalid(package, flaw)),
        5 => (objective(), reference()).prop_map(|(objective, package)| SetDefault(objective, package)),
        8 => start.prop_map(|(reference, objective, without)| Start { reference, objective, without }),
        3 => pick().prop_map(StartByDefault),
        2 => package().prop_map(StartUnknown),
        4 => (pick(), decision).prop_map(|(evaluation, decision)| Decide(evaluation, decision)),
        1 => (pick(), option::of(pick())).prop_map(|(package, with)| Rewrite(package, with)),
        2 => (list, option::weighted(0.6, tool())).prop_map(|(list, tool)| Withhold(list, tool)),
        3 => Just(Restart),
        1 => Just(ReadBack),
    ]
}
