//! Changes to a harness's other files. Two loads give one hash just if the same paths had the same bytes.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

const PATHS: &[&str] = &[
    "data/a.txt",
    "data/A.txt",
    "data/a.txt.bak",
    "data-a.txt",
    "other/a.txt",
    "data/é 😀.txt",
    "a/b/c/d/e/f/g.bin",
    ".hidden/.keep",
    ".gitignore",
    "node_modules/a.js",
    "notes.pyc.txt",
];

/// The long ones come in pairs that differ only in their last byte, which is past 64 KiB or past 1 MiB.
const CONTENTS: &[&str] = &[
    "one\n",
    "two\n",
    "one\r\n",
    "one",
    "",
    "{{ 'x' * 70000 }}1",
    "{{ 'x' * 70000 }}2",
    "{{ 'x' * 1100000 }}1",
    "{{ 'x' * 1100000 }}2",
];

type Files = BTreeMap<&'static str, &'static str>;

#[derive(Debug, Clone, Copy)]
pub(super) enum Change {
    Write(&'static str, &'static str),
    /// A file gets the content that is listed before or after its own.
    Edit(Index),
    Remove(Index),
    Rename(Index, &'static str),
    Swap(Index, Index),
    /// All files become what they were at an earlier load.
    Restore(Index),
    /// A file is written again as it is, and one appears beside the harness.
    Touch,
}

pub(super) fn file() -> impl Strategy<Value = (&'static str, &'static str)> {
    (select(PATHS), select(CONTENTS))
}

pub(super) fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        3 => any::<Index>().prop_map(Change::Edit),
        1 => file().prop_map(|(path, content)| Change::Write(path, content)),
        1 => any::<Index>().prop_map(Change::Remove),
        1 => (any::<Index>(), select(PATHS)).prop_map(|(file, path)| Change::Rename(file, path)),
        1 => any::<(Index, Index)>().prop_map(|(one, other)| Change::Swap(one, other)),
        1 => any::<Index>().prop_map(Change::Restore),
        1 => Just(Change::Touch),
    ]
}

impl Change {
    /// The files after it, given those at each load so far.
    fn after(self, loads: &[Files]) -> Files {
        let mut files = loads.last().cloned().unwrap_or_default();
        let all = Vec::from_iter(files.clone());
        match self {
            Self::Write(path, content) => _ = files.insert(path, content),
            Self::Restore(load) => files = load.get(loads).clone(),
            Self::Touch => {}
            _ if all.is_empty() => {}
            Self::Edit(file) => {
                let (path, content) = file.get(&all);
                let at = CONTENTS
                    .iter()
                    .position(|known| known == content)
                    .unwrap_or_default();
                files.insert(
                    path,
                    CONTENTS[if at % 2 == 1 || at == 0 {
                        at + 1
                    } else {
                        at - 1
                    }],
                );
            }
            Self::Remove(file) => _ = files.remove(file.get(&all).0),
            Self::Rename(file, path) => {
                files.remove(file.get(&all).0);
                files.insert(path, file.get(&all).1);
            }
            Self::Swap(one, other) => {
                let (one, other) = (one.get(&all), other.get(&all));
                files.extend([(one.0, other.1), (other.0, one.1)]);
            }
        }
        files
    }
}

/// For each change to the harness in `folder`, the step that writes it and what the next load must give.
/// `files` are those at the first load.
pub(super) fn steps(folder: &str, files: Files, changes: &[Change]) -> Vec<(Value, Value)> {
    let (mut loads, mut steps) = (vec![files], Vec::new());
    for change in changes {
        let (old, new) = (&loads[loads.len() - 1], change.after(&loads));
        let paths = old.keys().chain(new.keys());
        let differing = paths.filter(|path| old.get(*path) != new.get(*path) || *old == new);
        let mut written = Map::from_iter(
            differing.map(|path| (format!("{folder}/{path}"), json!(new.get(path)))),
        );
        if *old == new {
            written.insert(format!("{folder}-2/a.txt"), json!(loads.len().to_string()));
        }
        let relations = (1..).zip(&loads).map(|(number, earlier): (usize, _)| {
            let hash = json!(format!("{{{{ hash({number}) }}}}"));
            if *earlier == new {
                hash
            } else {
                json!({"$not": hash})
            }
        });
        let hash = json!({"$all": Vec::from_iter(relations)});
        steps.push((
            json!({"write": written}),
            json!({"result": {"harness": {"hash": hash}}}),
        ));
        loads.push(new);
    }
    steps
}
