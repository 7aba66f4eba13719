//! `spec-text/FAMILY/`: a specification's pins, clauses and rulings.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_reports::{self as reports, Clause, Level, Pin, RulingStatus, Specification};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::File;
use super::{CorpusError, Files};

/// What `spec.yaml` says of a section that has clauses.
const HAS_CLAUSES: &str = "clauses";

pub(super) struct Spec {
    pub(super) specification: Specification,
    pub(super) clauses: BTreeMap<String, Clause>,
    pub(super) rulings: BTreeMap<String, Ruling>,
}

pub(super) struct Ruling {
    pub(super) summary: reports::Ruling,
    pub(super) cases: Standing,
}

/// What becomes of the cases that rest on a ruling.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Standing {
    Required,
    Advisory,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpecFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    name: String,
    documents: Vec<Document>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    key: String,
    title: String,
    source: String,
    pin: String,
    /// [`HAS_CLAUSES`], or why the section has none.
    sections: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClauseFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    /// The heading under which a report sums these clauses up.
    group: Option<String>,
    clauses: Vec<WrittenClause>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenClause {
    id: String,
    level: Level,
    source: String,
    rule: String,
    #[serde(default)]
    self_reported: bool,
    untestable: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulingFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    rulings: Vec<WrittenRuling>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRuling {
    id: String,
    status: RulingStatus,
    cases: Standing,
    clauses: Vec<String>,
    decision: String,
    #[serde(rename = "question")]
    _question: String,
    #[serde(rename = "why")]
    _why: String,
    #[serde(rename = "discussion")]
    _discussion: Option<String>,
}

impl Spec {
    pub(super) fn load(files: &Files, family: &str) -> Result<Self, CorpusError> {
        let path = format!("spec-text/{family}/spec.yaml");
        let file = files
            .get(&path)
            .ok_or_else(|| CorpusError::in_file(&path, "no such file"))?;
        let written: SpecFile = file.parse()?;
        let mut problems = CorpusError::default();

        let mut clauses = BTreeMap::new();
        for file in files.under(&format!("spec-text/{family}/clauses/")) {
            problems.note(read_clauses(file, &written.documents, &mut clauses));
        }
        let covered: BTreeSet<&str> = clauses.keys().map(|id| section_of(id)).collect();
        for section in sections_with_clauses(&written.documents) {
            if !covered.contains(&*section) {
                problems.add(file.error("sections", format!("section {section} has no clause")));
            }
        }
        let rulings = files
            .get(&format!("spec-text/{family}/rulings.yaml"))
            .and_then(|file| problems.note(read_rulings(file, &clauses)));

        let pins = written.documents.into_iter().map(|document| Pin {
            title: document.title,
            source: document.source,
            pin: document.pin,
        });
        problems.or_ok(Self {
            specification: Specification {
                name: written.name,
                pins: pins.collect(),
            },
            clauses,
            rulings: rulings.unwrap_or_default(),
        })
    }
}

/// `hns/4.1` for `hns/4.1/one-manifest`.
fn section_of(clause: &str) -> &str {
    clause.rsplit_once('/').map_or("", |(section, _)| section)
}

fn sections_with_clauses(documents: &[Document]) -> BTreeSet<String> {
    let sections = documents.iter().flat_map(|document| {
        let with_clauses = document
            .sections
            .iter()
            .filter(|(_, note)| *note == HAS_CLAUSES);
        with_clauses.map(|(number, _)| format!("{}/{number}", document.key))
    });
    sections.collect()
}

fn read_clauses(
    file: File<'_>,
    documents: &[Document],
    clauses: &mut BTreeMap<String, Clause>,
) -> Result<(), CorpusError> {
    let sections = sections_with_clauses(documents);
    let mut problems = CorpusError::default();
    let ClauseFile {
        group,
        clauses: all,
        ..
    } = file.parse()?;
    for written in all {
        let id = written.id.clone();
        if !sections.contains(section_of(&id)) {
            let message = format!("spec.yaml does not mark the section of {id} as `{HAS_CLAUSES}`");
            problems.add(file.error(&id, message));
        }
        let clause = Clause {
            id: written.id,
            level: written.level,
            source: written.source,
            group: group.clone(),
            rule: written.rule.trim().to_owned(),
            self_reported: written.self_reported,
            untestable: written.untestable.map(|why| why.trim().to_owned()),
        };
        if clauses.insert(id.clone(), clause).is_some() {
            problems.add(file.error(&id, format!("there are two clauses {id}")));
        }
    }
    problems.or_ok(())
}

fn read_rulings(
    file: File<'_>,
    clauses: &BTreeMap<String, Clause>,
) -> Result<BTreeMap<String, Ruling>, CorpusError> {
    let mut problems = CorpusError::default();
    let mut rulings = BTreeMap::new();
    for written in file.parse::<RulingFile>()?.rulings {
        for unknown in written
            .clauses
            .iter()
            .filter(|id| !clauses.contains_key(*id))
        {
            problems.add(file.error(unknown, format!("there is no clause {unknown}")));
        }
        let id = written.id;
        let summary = reports::Ruling {
            id: id.clone(),
            status: written.status,
            decision: written.decision.trim().to_owned(),
        };
        let cases = written.cases;
        if rulings
            .insert(id.clone(), Ruling { summary, cases })
            .is_some()
        {
            problems.add(file.error(&id, format!("there are two rulings {id}")));
        }
    }
    problems.or_ok(rulings)
}
