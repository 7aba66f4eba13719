//! `corpus.index`: the clauses, the rulings and each case's heading, as loading a corpus finds them.
//!
//! Reading it is many times quicker than reading the YAML. It names the digest of its corpus, and is used for no other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_reports::Clause;
use serde::{Deserialize, Serialize};

use crate::case::{Bounds, Case};
use crate::corpus::Corpus;
use crate::family_format::{Need, Traits};
use crate::origin::Origin;
use crate::spec::{Ruling, Spec};
use crate::unread::{Content, Setting, UnreadFile};

/// The text of an index: a line with the digest, and then a line for each item, after its family's name.
#[derive(Clone, Copy)]
pub struct Index(pub &'static str);

/// The lines of an index that is in use.
pub(crate) struct Items(Vec<&'static str>);

/// A case in the file that was named last.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'static"))]
struct Entry {
    /// The last part of its id.
    name: String,
    line: usize,
    clauses: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    rulings: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    features: Vec<String>,
    since: u32,
    #[serde(skip_serializing_if = "is_default")]
    retired: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    retired_because: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    advisory: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    limits: BTreeMap<String, Bounds>,
    #[serde(skip_serializing_if = "is_default")]
    negative: bool,
    #[serde(skip_serializing_if = "is_default")]
    kills: bool,
    #[serde(skip_serializing_if = "is_default")]
    waits: Duration,
    /// Beside a folder, which every case needs.
    #[serde(skip_serializing_if = "is_default")]
    needs: BTreeSet<Need>,
    why: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Index {
    /// Its name, beside `fixtures/`.
    pub const FILE: &str = "corpus.index";

    /// The index of a corpus that was loaded whole, and has passed lint.
    pub fn text_of(corpus: &Corpus) -> String {
        let mut text = format!("{}\n", corpus.digest());
        for (family, spec) in &corpus.specs {
            let mut add = |kind: &str, json: serde_json::Result<String>| {
                let json = json.expect("every key is a string");
                text.extend([family, " ", kind, " ", &json, "\n"]);
            };
            for (id, clause) in &spec.clauses {
                add(
                    "clause",
                    serde_json::to_string(&(clause, &spec.origins[id])),
                );
            }
            for (id, ruling) in &spec.rulings {
                add(
                    "ruling",
                    serde_json::to_string(&(ruling, &spec.origins[id])),
                );
            }
            let cases = corpus.cases().iter().filter(|case| case.family == *family);
            for file in Vec::from_iter(cases).chunk_by(|one, other| one.file == other.file) {
                let bodies = file.iter().map(|case| case.body());
                let used = bodies.flat_map(|body| body.candidates.iter().chain(&body.transform));
                let used = BTreeSet::from_iter(used.map(|transform| &transform.file));
                add("file", serde_json::to_string(&(&file[0].file, used)));
                for case in file {
                    add("case", serde_json::to_string(&Entry::of(case)));
                }
            }
        }
        text
    }

    /// Nothing unless it is the index of the corpus with that digest.
    pub(crate) fn open(self, digest: &str) -> Option<Items> {
        let mut lines = self.0.lines();
        (lines.next() == Some(digest)).then(|| Items(lines.collect()))
    }
}

impl Items {
    /// The kind and the JSON of each of a family's items.
    fn of(&self, family: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let own = move |line: &&'static str| line.strip_prefix(family)?.strip_prefix(' ');
        self.0
            .iter()
            .filter_map(move |line| own(line)?.split_once(' '))
    }

    /// Gives `spec` its clauses and its rulings.
    pub(crate) fn fill(&self, family: &str, spec: &mut Spec) {
        for (kind, json) in self.of(family) {
            if kind == "clause" {
                let (clause, origin): (Clause, Origin) = parse(json);
                spec.origins.insert(clause.id.clone(), origin);
                spec.clauses.insert(clause.id.clone(), clause);
            } else if kind == "ruling" {
                let (ruling, origin): (Ruling, Origin) = parse(json);
                spec.origins.insert(ruling.summary.id.clone(), origin);
                spec.rulings.insert(ruling.summary.id.clone(), ruling);
            } else {
                break;
            }
        }
    }

    pub(crate) fn cases(&self, setting: &Arc<Setting>) -> Vec<Case> {
        let (mut cases, mut file) = (Vec::new(), None);
        for (kind, json) in self.of(setting.family_name()) {
            match (kind, &file) {
                ("file", _) => file = Some(UnreadFile::new(setting, parse(json))),
                ("case", Some(file)) => cases.push(parse::<Entry>(json).into_case(file)),
                _ => {}
            }
        }
        cases
    }
}

fn parse<T: Deserialize<'static>>(json: &'static str) -> T {
    serde_json::from_str(json).expect("the index is as `lint --update` wrote it")
}

impl Entry {
    fn of(case: &Case) -> Self {
        Self {
            name: case.id.rsplit('/').next().unwrap_or_default().to_owned(),
            line: case.line,
            clauses: case.clauses.clone(),
            rulings: case.rulings.clone(),
            features: case.features.clone(),
            since: case.since,
            retired: case.retired,
            retired_because: case.retired_because.clone(),
            advisory: case.advisory,
            limits: case.limits.clone(),
            negative: case.is_negative(),
            kills: case.kills(),
            waits: case.waits(),
            needs: case.needs().filter(|need| *need != Need::Folder).collect(),
            why: case.why.clone(),
        }
    }

    fn into_case(mut self, file: &Arc<UnreadFile>) -> Case {
        self.needs.insert(Need::Folder);
        let traits = Traits {
            kills: self.kills,
            is_negative: self.negative,
            waits: self.waits,
            needs: self.needs,
        };
        Case {
            id: [file.topic(), "/", &self.name].concat(),
            family: file.setting.family_name().to_owned(),
            file: file.path.clone(),
            line: self.line,
            clauses: self.clauses,
            rulings: self.rulings,
            features: self.features,
            why: self.why,
            since: self.since,
            retired: self.retired,
            retired_because: self.retired_because,
            advisory: self.advisory,
            limits: self.limits,
            profile_without_kills: None,
            content: Content::unread(file, traits),
        }
    }
}
