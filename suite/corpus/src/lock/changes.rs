//! What a revision added, retired and amended, and why.

use serde::Serialize;

use super::Lock;
use crate::corpus::Corpus;
use crate::item::{Content, Item, Kind};
use crate::profile::Profile;

/// One entry of a revision's changelog.
#[derive(Debug, Serialize)]
pub struct Change<'a> {
    pub kind: Kind,
    pub id: &'a str,
    #[serde(rename = "change")]
    pub how: How,
    /// Only an item that was retired with no `retired_because` has none.
    pub reason: Option<String>,
    /// It is a case that was closed though the reference does not pass it.
    pub reference_disagrees: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum How {
    Added,
    Retired,
    Amended,
}

impl Lock {
    /// A correction counts for each revision that it corrected, and for the one that was the newest when it was made.
    pub fn changes<'a>(
        &self,
        corpus: &'a Corpus,
        profiles: &[&Profile],
        revision: u32,
    ) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        let mut profiles = profiles.to_vec();
        profiles.retain(|profile| profile.revision >= revision);
        let is_chosen = |item: &Item<'_>| {
            profiles
                .iter()
                .any(|profile| bears_on(item, profile, corpus))
        };
        for item in corpus.items().filter(is_chosen) {
            let (lifetime, kind) = (&item.lifetime, item.kind());
            let mut add = |how, reason| {
                changes.push(Change {
                    kind,
                    id: item.id,
                    how,
                    reason,
                    reference_disagrees: kind == Kind::Case && self.acknowledged.contains(item.id),
                });
            };
            if lifetime.since == revision {
                add(How::Added, Some(reason_for(&item)));
            } else if lifetime.retired == Some(revision) {
                add(How::Retired, lifetime.retired_because.clone());
            }
            let corrections = self.corrections.iter();
            for correction in corrections
                .filter(|correction| correction.item.0 == kind && correction.item.1 == item.id)
            {
                if correction.revision == revision
                    || (revision < correction.revision && lifetime.has(revision))
                {
                    add(How::Amended, Some(correction.reason.clone()));
                }
            }
        }
        changes.sort_by_key(|change| (change.kind, change.how));
        changes
    }
}

fn bears_on(item: &Item<'_>, profile: &Profile, corpus: &Corpus) -> bool {
    let Content::Ruling(ruling) = item.content else {
        return item.belongs_to(profile);
    };
    let mut citing = corpus
        .cases()
        .iter()
        .filter(|case| case.rulings.contains(&ruling.summary.id));
    item.belongs_to(profile)
        && (ruling.clauses.is_empty()
            || ruling.clauses.iter().any(|id| profile.clauses.contains(id))
            || citing.any(|case| profile.has_all(&case.clauses)))
}

fn reason_for(item: &Item<'_>) -> String {
    match item.content {
        Content::Clause(clause) => format!("{} ({}): {}", clause.level, clause.source, clause.rule),
        Content::Ruling(ruling) => format!("{}\n{}", ruling.summary.decision, ruling.why.trim()),
        Content::Invariant(invariant, _) => invariant.why.clone(),
        Content::Case(case) => case.why.clone(),
    }
}
