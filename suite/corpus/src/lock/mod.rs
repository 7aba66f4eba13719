//! `corpus.lock`: what has been published, and so may not change.

mod amend;
mod breaches;
mod changes;
mod format_1;
mod promise;
mod text;

use std::collections::{BTreeMap, BTreeSet};

pub use amend::Amendment;
pub use changes::{Change, How};
use format_1::ProfileDigests;
use promise::{Closed, Promise};

use crate::case::Case;
use crate::corpus::Corpus;
use crate::item::Kind;
use crate::profile::Profile;

/// The digests of the published corpora, the closed revisions, every id, and the corrections.
#[derive(Debug, Clone, Default)]
pub struct Lock {
    /// Oldest first.
    digests: Vec<String>,
    closed: Closed,
    /// Only a lock of format 1 has these, and it then has no promise about any one item.
    format_1: ProfileDigests,
    /// With their lines in the file.
    profiles: BTreeMap<String, usize>,
    items: BTreeMap<(Kind, String), Entry>,
    /// By family and name, the digests of the bases that closed cases use. They show where an edit was made.
    bases: BTreeMap<(String, String), String>,
    /// Oldest first.
    corrections: Vec<Correction>,
    /// The cases that were closed though the reference does not pass them.
    acknowledged: BTreeSet<String>,
}

#[derive(Debug, Clone)]
struct Entry {
    line: usize,
    /// None until a revision that it binds is closed.
    promise: Option<Promise>,
}

#[derive(Debug, Clone, PartialEq)]
struct Correction {
    item: (Kind, String),
    /// The family's newest revision at the time.
    revision: u32,
    reason: String,
}

impl Lock {
    /// Its name, beside `fixtures/`.
    pub const FILE: &str = "corpus.lock";

    /// Whether a corpus with this digest has been published.
    pub fn has_corpus(&self, digest: &str) -> bool {
        self.digests.iter().any(|known| known == digest)
    }

    /// The newest closed revision of each profile that has one. The earlier ones are closed too.
    pub fn closed(&self) -> &BTreeMap<String, u32> {
        &self.closed
    }

    pub(crate) fn is_closed(&self, profile: &Profile, revision: u32) -> bool {
        self.closed
            .get(&profile.name)
            .is_some_and(|newest| revision <= *newest)
    }

    pub(crate) fn has_case(&self, id: &str) -> bool {
        self.items.contains_key(&(Kind::Case, id.into()))
    }

    /// Adds what `corpus` has, which must have passed lint against this lock.
    pub fn update(&mut self, corpus: &Corpus) {
        if !self.has_corpus(corpus.digest()) {
            self.digests.push(corpus.digest().to_owned());
        }
        let profiles = corpus.profiles().iter();
        self.profiles
            .extend(profiles.map(|profile| (profile.name.clone(), 0)));
        self.format_1.clear();
        self.bases.clear();
        for item in corpus.items() {
            let promise = Promise::of(&item, corpus, &self.closed);
            let closed_case = item.case().filter(|_| promise.is_some());
            for base in closed_case.into_iter().flat_map(|case| case.body().bases()) {
                let key = (item.family.to_owned(), base.name.clone());
                self.bases.entry(key).or_insert_with(|| base.digest());
            }
            self.items.insert(item.key(), Entry { line: 0, promise });
        }
    }

    /// Closes every revision of `families`. Returns the cases that no closed revision had before.
    pub fn close<'a>(&mut self, corpus: &'a Corpus, families: &[&str]) -> Vec<&'a Case> {
        let was_closed = |case: &Case| {
            let mut profiles = corpus.profiles_of(&case.family);
            profiles.any(|profile| {
                self.is_closed(profile, case.since) && profile.has_all(&case.clauses)
            })
        };
        let cases = corpus.cases().iter();
        let new = cases.filter(|case| families.contains(&&*case.family) && !was_closed(case));
        let new = Vec::from_iter(new);
        for profile in families
            .iter()
            .flat_map(|family| corpus.profiles_of(family))
        {
            self.closed.insert(profile.name.clone(), profile.revision);
        }
        self.update(corpus);
        new
    }

    /// Records whether the reference passes a case that has just been closed or amended.
    pub fn note_agreement(&mut self, case: &Case, does_the_reference_pass: bool) {
        if does_the_reference_pass {
            self.acknowledged.remove(&case.id);
        } else {
            self.acknowledged.insert(case.id.clone());
        }
    }
}
