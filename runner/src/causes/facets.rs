//! What cases can have in common: a clause, a base, a form of the language, an operation, and so on.

use std::collections::HashSet;
use std::fmt;

use harnesscheck_corpus::{Case, section_of};
use harnesscheck_engine::{AnyFamily, edit_between};
use harnesscheck_reports::{CaseResult, DERIVED};
use serde_json::Value;

use super::symptom;
use crate::families::FAMILIES;

/// A longer text is content, and not the name of something.
const LONGEST_NAME: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// The place that a traceback names.
    Traceback,
    /// The implementation's own.
    Reason,
    /// The written case, for those that are derived from it.
    Source,
    Clause,
    Ruling,
    Section,
    File,
    Transform,
    Feature,
    Kill,
    Form,
    Base,
    /// A key of the scenario, with its value if that is a name.
    Key,
    Edit,
    Expectation,
    /// Every case of a family has it, so it explains only a bug that fails most of them.
    Family,
}

impl Kind {
    /// How much evidence, as a natural logarithm, a facet of this kind needs to make a cause. Where there are many of
    /// a kind, two failures often share one by chance.
    pub(super) fn doubt(self) -> f64 {
        match self {
            Self::Traceback | Self::Reason | Self::Source => 1.0,
            Self::Clause => 3.0,
            Self::Transform => 5.0,
            Self::Ruling | Self::Section | Self::File | Self::Kill => 6.0,
            Self::Feature | Self::Form => 7.0,
            Self::Base | Self::Edit => 8.0,
            Self::Key | Self::Expectation | Self::Family => 9.0,
        }
    }

    /// Whether the implementation showed it, and not the case.
    pub(super) fn is_seen(self) -> bool {
        matches!(self, Self::Traceback | Self::Reason)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Facet {
    pub(super) kind: Kind,
    pub(super) name: String,
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.kind {
            // These two go into a report, which must not have the adapter's logs.
            Kind::Traceback => write!(f, "one traceback in the adapter's logs"),
            Kind::Reason => write!(f, "the reason that the implementation gave"),
            Kind::Family => write!(f, "only their family"),
            Kind::Source => write!(f, "the written case {name}"),
            Kind::Clause => write!(f, "the clause {name}"),
            Kind::Ruling => write!(f, "the ruling {name}"),
            Kind::Section => write!(f, "the section {name}"),
            Kind::File => write!(f, "the file {name}"),
            Kind::Transform => write!(f, "the transform {name}"),
            Kind::Feature => write!(f, "the feature {name}"),
            Kind::Kill => write!(f, "a kill"),
            Kind::Form => write!(f, "the form `({name} …)`"),
            Kind::Base => write!(f, "the base {name}"),
            Kind::Key => write!(f, "`{name}` in the scenario"),
            Kind::Edit => write!(f, "an edit of `{name}`"),
            Kind::Expectation => write!(f, "an expectation of `{name}`"),
        }
    }
}

/// Without the `case`, as for a report of another corpus, it has only those that the result shows.
pub(super) fn of(result: &CaseResult, case: Option<&Case>) -> HashSet<Facet> {
    let mut facets = HashSet::new();
    let mut add = |kind, name: &str| {
        let name = name.to_owned();
        facets.insert(Facet { kind, name });
    };
    if let Some(place) = symptom::place_of_the_traceback(result) {
        add(Kind::Traceback, &place);
    }
    if let Some(reason) = symptom::reason(result) {
        add(Kind::Reason, &reason);
    }
    add(Kind::Family, "");
    add(Kind::Source, result.source());
    for clause in &result.clauses {
        add(Kind::Clause, clause);
        add(Kind::Section, section_of(clause));
    }
    result.rulings.iter().for_each(|id| add(Kind::Ruling, id));
    result
        .features
        .iter()
        .for_each(|name| add(Kind::Feature, name));
    add(Kind::File, &result.file);
    if let Some((_, transform)) = result.id.split_once(DERIVED) {
        add(Kind::Transform, transform);
    }
    if case.map_or(result.kills > 0, Case::kills) {
        add(Kind::Kill, "");
    }
    let family = case.and_then(|case| FAMILIES.iter().find(|family| family.name() == case.family));
    if let Some((case, family)) = case.zip(family) {
        add_those_of_the_body(case, *family, &mut add);
    }
    facets
}

fn add_those_of_the_body(case: &Case, family: &dyn AnyFamily, add: &mut impl FnMut(Kind, &str)) {
    case.bases().for_each(|(name, _)| add(Kind::Base, name));
    let Some(tested) = case.as_written().last() else {
        return;
    };
    walk("", &tested.scenario, &mut |path, value| {
        add(Kind::Key, path);
        match value {
            Value::String(text) if is_a_name(text) => add(Kind::Key, &format!("{path}: {text}")),
            Value::String(text) => family
                .forms(text)
                .iter()
                .for_each(|form| add(Kind::Form, form)),
            _ => {}
        }
    });
    walk("", &tested.expect, &mut |path, _| {
        add(Kind::Expectation, path)
    });
    if let [control, _] = case.as_written() {
        let edit = edit_between(&control.scenario, &tested.scenario, &Value::Null);
        walk("", &edit, &mut |path, _| add(Kind::Edit, path));
    }
}

fn is_a_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && !text.contains([' ', '\n', '('])
}

/// Visits each value that has a key, with its last two keys as its path.
fn walk(path: &str, value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    if !path.is_empty() {
        visit(path, value);
    }
    match value {
        Value::Array(items) => items.iter().for_each(|item| walk(path, item, visit)),
        Value::Object(fields) => {
            let parent = path.rsplit('.').next().unwrap_or_default();
            let dot = if parent.is_empty() { "" } else { "." };
            for (key, field) in fields {
                walk(&format!("{parent}{dot}{key}"), field, visit);
            }
        }
        _ => {}
    }
}
