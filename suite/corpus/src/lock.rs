//! `corpus.lock`: what has been published, and so may not change.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::case::Case;
use crate::corpus::Corpus;
use crate::error::CorpusError;
use crate::profile::Profile;

const HEADER: &str =
    "# Written by `harnesscheck lint --update`. No line is ever removed.\nformat 1";

/// The digests of the published corpora, the closed revisions, and every id.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lock {
    /// Oldest first.
    digests: Vec<String>,
    /// By profile and revision, the digests of which cases are required, and of what they do.
    closed: BTreeMap<(String, u32), [String; 2]>,
    /// With their lines in the file.
    ids: BTreeMap<(String, String), usize>,
}

impl Lock {
    /// Its name, beside `fixtures/`.
    pub const FILE: &str = "corpus.lock";

    /// Whether a corpus with this digest has been published.
    pub fn has_corpus(&self, digest: &str) -> bool {
        self.digests.iter().any(|known| known == digest)
    }

    /// Whether the required cases of `profile`, at its revision, may no longer change.
    pub(crate) fn is_closed(&self, profile: &Profile) -> bool {
        self.closed
            .contains_key(&(profile.name.clone(), profile.revision))
    }

    /// Adds what `corpus` has. A digest of cases as format 1 spells them becomes that of their migrated form, so
    /// that rewriting them in format 2 is no edit.
    pub fn update(&mut self, corpus: &Corpus) {
        for ((name, revision), [_, substance]) in &mut self.closed {
            if let Some(profile) = profile_at(corpus, name, *revision)
                && *substance == digest(corpus, &profile, Case::unmigrated_substance)
            {
                *substance = digest(corpus, &profile, Case::substance);
            }
        }
        if !self.has_corpus(corpus.digest()) {
            self.digests.push(corpus.digest().to_owned());
        }
        self.ids.extend(ids(corpus).into_iter().map(|id| (id, 0)));
    }

    /// Closes every revision that `corpus` has.
    pub fn close(&mut self, corpus: &Corpus) {
        for newest in corpus.profiles() {
            for profile in (1..=newest.revision).filter_map(|revision| newest.at(revision)) {
                let digests = [roster, Case::substance].map(|part| digest(corpus, &profile, part));
                let key = (profile.name, profile.revision);
                self.closed.entry(key).or_insert(digests);
            }
        }
    }

    /// Accepts what the cases of closed revisions now do. Which of them are required still may not change.
    pub fn amend(&mut self, corpus: &Corpus) {
        for ((name, revision), [_, substance]) in &mut self.closed {
            if let Some(profile) = profile_at(corpus, name, *revision) {
                *substance = digest(corpus, &profile, Case::substance);
            }
        }
    }

    pub(crate) fn has_case(&self, id: &str) -> bool {
        self.ids.contains_key(&("case".into(), id.into()))
    }

    /// Notes each promise that `corpus` breaks.
    pub(crate) fn check(&self, corpus: &Corpus, problems: &mut CorpusError) {
        let present = ids(corpus);
        for ((kind, id), line) in self.ids.iter().filter(|(id, _)| !present.contains(*id)) {
            let remedy = if kind == "case" {
                "; to drop a case, mark it `retired`"
            } else {
                ""
            };
            let why = format!("the {kind} {id} is gone, and an id never changes{remedy}");
            problems.add_at(Self::FILE, *line, why);
        }
        let mut blamed = BTreeSet::new();
        for ((name, revision), [ids, substance]) in &self.closed {
            let profile = profile_at(corpus, name, *revision);
            let closed = |what: &str| {
                let why = format!("revision {revision} is closed, but {what}");
                CorpusError::at(&format!("profiles/{name}.yaml"), 1, why)
            };
            if let Some(profile) = &profile
                && digest(corpus, profile, roster) == *ids
            {
                let is_unchanged = |part| digest(corpus, profile, part) == *substance;
                if !is_unchanged(Case::substance) && !is_unchanged(Case::unmigrated_substance) {
                    problems.add(closed(
                        "a required case has been edited; retire it and add another or, if it was wrong, \
                         use --update --amend",
                    ));
                }
                continue;
            }
            let cases = profile.iter().flat_map(|profile| corpus.cases_of(profile));
            let added =
                Vec::from_iter(cases.filter(|case| !case.advisory && !self.has_case(&case.id)));
            if added.is_empty() {
                problems.add(closed(
                    "its required cases have changed; use `since` and `retired`",
                ));
            }
            for Case { id, file, line, .. } in added {
                if blamed.insert(id) {
                    let why = format!(
                        "revision {revision} is closed, so the new case {id} needs a later `since`"
                    );
                    problems.add_at(file, *line, why);
                }
            }
        }
    }
}

fn ids(corpus: &Corpus) -> BTreeSet<(String, String)> {
    let cases = corpus.cases().iter().map(|case| ("case", &case.id));
    let clauses = corpus.clauses().map(|clause| ("clause", &clause.id));
    let profiles = corpus.profiles().iter();
    let profiles = profiles.map(|profile| ("profile", &profile.name));
    let all = cases.chain(clauses).chain(profiles);
    all.map(|(kind, id)| (kind.into(), id.clone())).collect()
}

fn profile_at(corpus: &Corpus, name: &str, revision: u32) -> Option<Profile> {
    corpus.profile(name)?.at(revision)
}

/// A case's part in the digest of which cases are required, and of whom.
fn roster(case: &Case) -> String {
    case.features.join(" ")
}

fn digest(corpus: &Corpus, profile: &Profile, part: fn(&Case) -> String) -> String {
    let required = corpus.cases_of(profile).filter(|case| !case.advisory);
    let lines = BTreeSet::from_iter(required.map(|case| format!("{} {}\n", case.id, part(case))));
    hex::encode(Sha256::digest(String::from_iter(lines)))
}

impl FromStr for Lock {
    type Err = CorpusError;

    fn from_str(text: &str) -> Result<Self, CorpusError> {
        let mut lock = Self::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let content = line.split('#').next().unwrap_or_default();
            match Vec::from_iter(content.split_whitespace())[..] {
                [] | ["format", "1"] => {}
                ["corpus", digest] => lock.digests.push(digest.into()),
                ["closed", profile, revision, ids, substance]
                    if let Ok(revision) = revision.parse() =>
                {
                    let digests = [ids.into(), substance.into()];
                    lock.closed.insert((profile.into(), revision), digests);
                }
                [kind @ ("case" | "clause" | "profile"), id] => {
                    lock.ids.insert((kind.into(), id.into()), number);
                }
                _ => {
                    let why = "this is no line of format 1, the one that this version reads";
                    return Err(CorpusError::at(Self::FILE, number, why));
                }
            }
        }
        Ok(lock)
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        for digest in &self.digests {
            writeln!(f, "corpus {digest}")?;
        }
        for ((profile, revision), [ids, substance]) in &self.closed {
            writeln!(f, "closed {profile} {revision} {ids} {substance}")?;
        }
        let mut ids = self.ids.keys();
        ids.try_for_each(|(kind, id)| writeln!(f, "{kind} {id}"))
    }
}
