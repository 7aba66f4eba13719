//! Clauses, rulings, invariants and cases, in what they have in common: what a revision adds, retires and amends.

use std::collections::BTreeSet;
use std::fmt;

use harnesscheck_reports::Clause;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::case::Case;
use crate::corpus::Corpus;
use crate::origin::Lifetime;
use crate::profile::Profile;
use crate::spec::Ruling;
use crate::transform::Transform;

/// How much of its SHA-256 an item's digest keeps.
const DIGEST_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Clause,
    Ruling,
    Invariant,
    Case,
}

impl Kind {
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "clause" => Some(Self::Clause),
            "ruling" => Some(Self::Ruling),
            "invariant" => Some(Self::Invariant),
            "case" => Some(Self::Case),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    Clause(&'a Clause),
    Ruling(&'a Ruling),
    /// With all cases, of which it changes some.
    Invariant(&'a Transform, &'a [Case]),
    Case(&'a Case),
}

/// A clause, a ruling, an invariant or a case.
pub(crate) struct Item<'a> {
    pub(crate) id: &'a str,
    pub(crate) family: &'a str,
    pub(crate) file: &'a str,
    pub(crate) line: usize,
    pub(crate) lifetime: Lifetime,
    pub(crate) content: Content<'a>,
}

impl<'a> Item<'a> {
    pub(crate) fn kind(&self) -> Kind {
        match self.content {
            Content::Clause(_) => Kind::Clause,
            Content::Ruling(_) => Kind::Ruling,
            Content::Invariant(..) => Kind::Invariant,
            Content::Case(_) => Kind::Case,
        }
    }

    pub(crate) fn key(&self) -> (Kind, String) {
        (self.kind(), self.id.to_owned())
    }

    pub(crate) fn case(&self) -> Option<&'a Case> {
        match self.content {
            Content::Case(case) => Some(case),
            _ => None,
        }
    }

    /// Whether `profile` has it in the revisions of its lifetime. A ruling belongs to its whole family.
    pub(crate) fn belongs_to(&self, profile: &Profile) -> bool {
        profile.family == self.family
            && match self.content {
                Content::Clause(clause) => profile.clauses.contains(&clause.id),
                Content::Ruling(_) => true,
                Content::Invariant(invariant, _) => profile.has_all(&invariant.clauses),
                Content::Case(case) => profile.has_all(&case.clauses),
            }
    }

    /// Of what it demands. Wrapping its text in another way, or rewriting its `why`, changes nothing.
    pub(crate) fn digest(&self) -> String {
        let words = |text: &'a str| Vec::from_iter(text.split_whitespace());
        let demand = match self.content {
            Content::Clause(clause) => json!([clause.level, words(&clause.rule)]),
            Content::Ruling(ruling) => json!([ruling.is_advisory, words(&ruling.summary.decision)]),
            Content::Invariant(invariant, cases) => {
                let older = cases
                    .iter()
                    .filter(|case| case.since < invariant.lifetime.since);
                let changed = older.filter(|case| {
                    let own = case.body().invariants().unwrap_or_default();
                    own.into_iter().any(|own| std::ptr::eq(own, invariant))
                });
                json!([
                    invariant.demand,
                    BTreeSet::from_iter(changed.map(|case| &case.id))
                ])
            }
            Content::Case(case) => {
                let limits = case.limits.iter();
                let limits = limits.map(|(name, bounds)| (name, bounds.least, bounds.most));
                // An invariant that it has had from the start is a part of it.
                let invariants = case.body().invariants().unwrap_or_default().into_iter();
                let own = invariants.filter(|invariant| invariant.lifetime.since <= case.since);
                let names = own.map(|invariant| json!(invariant.name));
                Value::from_iter([json!(Vec::from_iter(limits))].into_iter().chain(names))
            }
        };
        let mut digest = Sha256::new_with_prefix(demand.to_string());
        digest.update(self.case().map(Case::substance).unwrap_or_default());
        hex::encode(&digest.finalize()[..DIGEST_BYTES])
    }
}

impl Corpus {
    /// Those of every revision. The cases come last.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let of_specs = self.specs.iter().flat_map(|(family, spec)| {
            let clauses = spec
                .clauses
                .iter()
                .map(|(id, clause)| (id, Content::Clause(clause)));
            let rulings = spec
                .rulings
                .iter()
                .map(|(id, ruling)| (id, Content::Ruling(ruling)));
            clauses.chain(rulings).map(move |(id, content)| {
                let origin = &spec.origins[id];
                Item {
                    id,
                    family,
                    file: &origin.file,
                    line: origin.line,
                    lifetime: origin.lifetime.clone(),
                    content,
                }
            })
        });
        let invariants = self.settings.iter().flat_map(|(family, setting)| {
            setting
                .parts()
                .transforms
                .invariants
                .iter()
                .map(|invariant| Item {
                    id: &invariant.id,
                    family,
                    file: &invariant.file,
                    line: invariant.line,
                    lifetime: invariant.lifetime.clone(),
                    content: Content::Invariant(invariant, self.cases()),
                })
        });
        of_specs
            .chain(invariants)
            .chain(self.cases().iter().map(|case| Item {
                id: &case.id,
                family: &case.family,
                file: &case.file,
                line: case.line,
                lifetime: case.lifetime(),
                content: Content::Case(case),
            }))
    }
}
