//! `spec-text/FAMILY/`: a specification's pins, clauses and rulings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::num::NonZero;

use harnesscheck_reports::{self as reports, Clause, Level, Pin, RulingStatus, Specification};
use harnesscheck_text::Normative;
use schemars::JsonSchema;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::CorpusError;
use crate::files::{File, Files, Places};
use crate::ids::section_of;
use crate::index::Items;
use crate::origin::{Lifetime, Origin};

/// What `spec.yaml` says of a section that has clauses.
const HAS_CLAUSES: &str = "clauses";

pub(crate) struct Spec {
    pub(crate) specification: Specification,
    pub(crate) documents: Vec<Document>,
    pub(crate) clauses: BTreeMap<String, Clause>,
    pub(crate) rulings: BTreeMap<String, Ruling>,
    pub(crate) origins: Origins,
}

/// Of each clause and ruling, by its id.
type Origins = BTreeMap<String, Origin>;

/// Our reading of a passage that is silent or unclear.
#[derive(Debug, Serialize, Deserialize)]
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
pub(crate) struct SpecFile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    name: String,
    documents: Vec<Document>,
}

/// One pinned document of a specification.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Document {
    /// What the ids of its clauses begin with.
    pub key: String,
    #[serde(skip)]
    pub family: String,
    pub title: String,
    pub source: String,
    pub pin: String,
    #[serde(default)]
    pub normative: Normative,
    /// [`HAS_CLAUSES`], or why the section has none.
    #[serde(deserialize_with = "in_order")]
    #[schemars(with = "BTreeMap<String, String>")]
    sections: Vec<(String, String)>,
}

impl Document {
    /// Each section in the order of the text, with the reason why it has no clause, if it has none.
    pub fn sections(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let sections = self.sections.iter();
        sections.map(|(name, note)| (&**name, (note != HAS_CLAUSES).then_some(&**note)))
    }
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, String)>, D::Error> {
    struct Entries;
    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, String)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Entries)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClauseFile {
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
    /// The revision that added it, if not the first.
    since: Option<NonZero<u32>>,
    /// The first revision that no longer has it.
    retired: Option<u32>,
    /// Why it was retired, for the changelog.
    retired_because: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RulingFile {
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
    /// The revision that added it, if not the first.
    since: Option<NonZero<u32>>,
    /// The first revision that no longer has it.
    retired: Option<u32>,
    /// Why it was retired, for the changelog.
    retired_because: Option<String>,
}

impl Spec {
    pub(crate) fn load(
        files: &Files,
        family: &str,
        index: Option<&Items>,
    ) -> Result<Self, CorpusError> {
        let path = format!("spec-text/{family}/spec.yaml");
        let file = files
            .get(&path)
            .ok_or_else(|| CorpusError::in_file(&path, "no such file"))?;
        let (written, places) = file.parse::<SpecFile>()?;
        let (mut documents, mut pins) = (written.documents, Vec::new());
        for document in &mut documents {
            family.clone_into(&mut document.family);
            pins.push(Pin {
                title: document.title.clone(),
                source: document.source.clone(),
                pin: document.pin.clone(),
            });
        }
        let mut spec = Self {
            specification: Specification {
                name: written.name,
                pins,
            },
            documents,
            clauses: BTreeMap::new(),
            rulings: BTreeMap::new(),
            origins: Origins::new(),
        };
        match index {
            Some(index) => index.fill(family, &mut spec),
            None => spec.read_clauses_and_rulings(files, family, &places)?,
        }
        Ok(spec)
    }

    /// `places` are those of `spec.yaml`.
    fn read_clauses_and_rulings(
        &mut self,
        files: &Files,
        family: &str,
        places: &Places<'_>,
    ) -> Result<(), CorpusError> {
        let mut problems = CorpusError::default();
        let sections = sections_with_clauses(&self.documents);
        let (clauses, origins) = (&mut self.clauses, &mut self.origins);
        for file in files.under(&format!("spec-text/{family}/clauses/")) {
            problems.note(read_clauses(file, &sections, clauses, origins));
        }
        // A file that did not parse would make each of its sections and rulings seem wrong too.
        problems = problems.or_go_on()?;
        let covered: BTreeSet<&str> = clauses.keys().map(|id| section_of(id)).collect();
        for section in sections {
            if !covered.contains(&*section) {
                let why = format!("section {section} has no clause");
                problems.add(places.error_at_key("documents", why));
            }
        }
        let rulings = files
            .get(&format!("spec-text/{family}/rulings.yaml"))
            .and_then(|file| problems.note(read_rulings(file, clauses, origins)));
        self.rulings = rulings.unwrap_or_default();
        problems.or_ok(())
    }
}

fn sections_with_clauses(documents: &[Document]) -> BTreeSet<String> {
    let sections = documents.iter().flat_map(|document| {
        let with_clauses = document.sections().filter(|(_, note)| note.is_none());
        with_clauses.map(|(number, _)| format!("{}/{number}", document.key))
    });
    sections.collect()
}

fn read_clauses(
    file: File<'_>,
    sections: &BTreeSet<String>,
    clauses: &mut BTreeMap<String, Clause>,
    origins: &mut Origins,
) -> Result<(), CorpusError> {
    let mut problems = CorpusError::default();
    let (parsed, places) = file.parse::<ClauseFile>()?;
    for (written, line) in parsed.clauses.into_iter().zip(places.item_lines("clauses")) {
        let lifetime = Lifetime::new(
            written.since,
            written.retired,
            written.retired_because.as_deref(),
        );
        origins.insert(written.id.clone(), Origin::new(file.path, line, lifetime));
        let id = written.id.clone();
        if !sections.contains(section_of(&id)) {
            let message = format!("spec.yaml does not mark the section of {id} as `{HAS_CLAUSES}`");
            problems.add_at(file.path, line, message);
        }
        let clause = Clause {
            id: written.id,
            level: written.level,
            source: written.source,
            group: parsed.group.clone(),
            rule: written.rule.trim().to_owned(),
            self_reported: written.self_reported,
            untestable: written.untestable.map(|why| why.trim().to_owned()),
        };
        if clauses.insert(id.clone(), clause).is_some() {
            problems.add_at(file.path, line, format!("there are two clauses {id}"));
        }
    }
    problems.or_ok(())
}

fn read_rulings(
    file: File<'_>,
    clauses: &BTreeMap<String, Clause>,
    origins: &mut Origins,
) -> Result<BTreeMap<String, Ruling>, CorpusError> {
    let mut problems = CorpusError::default();
    let mut rulings = BTreeMap::new();
    let (RulingFile { rulings: all, .. }, places) = file.parse()?;
    for (written, line) in all.into_iter().zip(places.item_lines("rulings")) {
        let lifetime = Lifetime::new(
            written.since,
            written.retired,
            written.retired_because.as_deref(),
        );
        origins.insert(written.id.clone(), Origin::new(file.path, line, lifetime));
        for id in &written.clauses {
            if !clauses.contains_key(id) {
                problems.add_in_item(file.path, line, None, format!("there is no clause {id}"));
            }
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
            problems.add_at(file.path, line, format!("there are two rulings {id}"));
        }
    }
    problems.or_ok(rulings)
}
