//! `spec-text/FAMILY/`: a specification's pins, clauses and rulings.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_reports::{self as reports, Clause, Level, Pin, RulingStatus, Specification};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::File;
use super::{CorpusError, Files};

/// What `spec.yaml` says of a section that has clauses.
const HAS_CLAUSES: &str = "clauses";

pub(super) struct Spec {
    pub(super) specification: Specification,
    /// What the ids of each pinned document's clauses begin with.
    pub(super) keys: Vec<String>,
    pub(super) clauses: BTreeMap<String, Clause>,
    pub(super) rulings: BTreeMap<String, Ruling>,
}

/// Our reading of a passage that is silent or unclear.
#[derive(Debug)]
pub struct Ruling {
    pub summary: reports::Ruling,
    pub clauses: Vec<String>,
    pub question: String,
    pub why: String,
    pub discussion: Option<String>,
    /// Whether the cases that rest on it are.
    pub is_advisory: bool,
}

/// What becomes of the cases that rest on a ruling.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Standing {
    Required,
    Advisory,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SpecFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    name: String,
    documents: Vec<Document>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Document {
    key: String,
    title: String,
    source: String,
    pin: String,
    /// [`HAS_CLAUSES`], or why the section has none.
    sections: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClauseFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    /// The heading under which a report sums these clauses up.
    group: Option<String>,
    clauses: Vec<WrittenClause>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenClause {
    /// `DOCUMENT/SECTION/name`. It never changes.
    id: String,
    level: Level,
    /// Where the specification states it.
    source: String,
    /// In our own words.
    rule: String,
    /// It is judged on the adapter's word alone.
    #[serde(default)]
    self_reported: bool,
    /// Why no case can observe it.
    untestable: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RulingFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    rulings: Vec<WrittenRuling>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenRuling {
    id: String,
    status: RulingStatus,
    cases: Standing,
    /// The ids of the clauses that it reads.
    clauses: Vec<String>,
    question: String,
    decision: String,
    why: String,
    /// A link to where it was discussed.
    discussion: Option<String>,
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

        let keys = written.documents.iter().map(|it| it.key.clone()).collect();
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
            keys,
            clauses,
            rulings: rulings.unwrap_or_default(),
        })
    }
}

/// `hns/4.1` for `hns/4.1/one-manifest`.
pub(super) fn section_of(clause: &str) -> &str {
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
        let ruling = Ruling {
            summary,
            clauses: written.clauses,
            question: written.question,
            why: written.why,
            discussion: written.discussion,
            is_advisory: written.cases == Standing::Advisory,
        };
        if rulings.insert(id.clone(), ruling).is_some() {
            problems.add(file.error(&id, format!("there are two rulings {id}")));
        }
    }
    problems.or_ok(rulings)
}
