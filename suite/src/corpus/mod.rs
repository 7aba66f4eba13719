//! The corpus: specifications as clauses, profiles, and cases.

mod bounds;
mod case;
mod draft;
mod error;
mod files;
mod fixture;
mod lint;
mod lock;
mod overlay;
mod profile;
mod schemas;
mod spec;
mod template;

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_reports::{self as reports, Clause, Specification};

pub use case::Case;
pub use draft::Draft;
pub use error::CorpusError;
pub use files::Files;
pub use lock::Lock;
pub(crate) use overlay::lay_over;
pub use profile::Profile;
pub use schemas::schemas;
pub use spec::Ruling;
use spec::Spec;

/// A corpus in which every reference resolves and every case can be played.
pub struct Corpus {
    files: Files,
    digest: String,
    profiles: Vec<Profile>,
    specs: BTreeMap<String, Spec>,
    cases: Vec<Case>,
}

impl Corpus {
    pub fn load(files: &Files) -> Result<Self, CorpusError> {
        Self::load_cases_of(files, |_| true)
    }

    /// Reads the cases of only those families that have a wanted profile, which is much quicker.
    pub fn load_cases_of(
        files: &Files,
        is_wanted: impl Fn(&Profile) -> bool,
    ) -> Result<Self, CorpusError> {
        let (profile_files, profiles): (Vec<_>, Vec<_>) = profile::load(files)?.into_iter().unzip();
        let families: BTreeSet<&str> = profiles.iter().map(|profile| &*profile.family).collect();
        let mut specs = BTreeMap::new();
        for family in families {
            specs.insert(family.to_owned(), Spec::load(files, family)?);
        }

        let mut problems = CorpusError::default();
        for (file, profile) in profile_files.iter().zip(&profiles) {
            let clauses = &specs[&profile.family].clauses;
            for unknown in profile
                .clauses
                .iter()
                .filter(|id| !clauses.contains_key(*id))
            {
                problems.add(file.error(unknown, format!("there is no clause {unknown}")));
            }
        }
        for file in files.under("fixtures/") {
            if !specs
                .keys()
                .any(|family| file.path.starts_with(&format!("fixtures/{family}/")))
            {
                let why = "it is in no folder of a family that has a profile";
                problems.add(CorpusError::in_file(file.path, why));
            }
        }
        let mut cases = Vec::new();
        for (name, spec) in specs.iter().filter(|(name, _)| {
            profiles
                .iter()
                .any(|it| it.family == **name && is_wanted(it))
        }) {
            let profiles = &profiles;
            let family = fixture::Family {
                name,
                spec,
                profiles,
            };
            cases.extend(
                problems
                    .note(family.load_cases(files))
                    .into_iter()
                    .flatten(),
            );
        }
        problems.or_ok(Self {
            files: files.clone(),
            digest: files.digest(),
            profiles,
            specs,
            cases,
        })
    }

    /// See [`Files::digest`].
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    /// Has each profile stand as it did at `revision`, unless it has not come so far.
    pub fn pin(&mut self, revision: u32) {
        for profile in &mut self.profiles {
            profile
                .at(revision)
                .into_iter()
                .for_each(|pinned| *profile = pinned);
        }
    }

    /// The pinned document that states a clause.
    pub fn document_of(&self, clause: &str) -> Option<&reports::Pin> {
        let mut documents = self
            .specs
            .values()
            .flat_map(|spec| spec.keys.iter().zip(&spec.specification.pins));
        documents
            .find(|(key, _)| clause.split('/').next() == Some(key))
            .map(|(_, pin)| pin)
    }

    pub fn rulings(&self) -> impl Iterator<Item = &Ruling> {
        self.specs.values().flat_map(|spec| spec.rulings.values())
    }

    /// A case as it is written in its file.
    pub fn text_of(&self, case: &Case) -> String {
        let text = self.files.get(&case.file).map_or("", |file| file.text);
        let mut lines = text.lines().skip(case.line - 1);
        let depth = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let first = lines.next().unwrap_or_default();
        let rest = lines.take_while(|line| line.trim().is_empty() || depth(line) > depth(first));
        let lines = [first]
            .into_iter()
            .chain(rest)
            .map(|line| line.get(depth(first)..).unwrap_or_default());
        Vec::from_iter(lines).join("\n").trim_end().to_owned()
    }

    /// The file and the line of a clause or a ruling.
    pub fn place_of(&self, id: &str) -> Option<(&str, usize)> {
        let mut files = self
            .files
            .under("spec-text/")
            .into_iter()
            .filter(|file| file.text.contains(id));
        files.find_map(|file| Some((file.path, *file.lines_of("id").get(id)?.front()?)))
    }

    /// Every case of every revision, in the order of the files.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Every clause of every family, whether or not a profile has it.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.specs.values().flat_map(|spec| spec.clauses.values())
    }

    /// Reads a case that is no part of it, as if `text`, which uses no base, were the file at `path`.
    pub(crate) fn read_case(
        &self,
        family: &str,
        path: &str,
        text: &str,
    ) -> Result<Case, CorpusError> {
        let lacks = |what: &str| CorpusError::in_file(path, format!("there is no {what}"));
        let spec = self.specs.get(family).ok_or_else(|| lacks("such family"))?;
        let family = fixture::Family {
            name: family,
            spec,
            profiles: &self.profiles,
        };
        family
            .load_cases(&Files::new([(path, text)]))?
            .pop()
            .ok_or_else(|| lacks("case"))
    }

    pub fn cases_of(&self, profile: &Profile) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| profile.includes(case))
    }

    pub fn clauses_of(&self, profile: &Profile) -> impl Iterator<Item = &Clause> {
        self.clauses()
            .filter(|clause| profile.clauses.contains(&clause.id))
    }

    pub fn specification_of(&self, profile: &Profile) -> &Specification {
        &self.specs[&profile.family].specification
    }

    /// The rulings on which `cases` rest.
    pub fn rulings_of<'a>(
        &self,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Vec<reports::Ruling> {
        let cited: BTreeSet<&String> = cases.into_iter().flat_map(|case| &case.rulings).collect();
        let rulings = self.specs.values().flat_map(|spec| &spec.rulings);
        let cited = rulings.filter(|(id, _)| cited.contains(id));
        cited.map(|(_, ruling)| ruling.summary.clone()).collect()
    }
}

/// Whether `text` is safe as one segment of an id, in a glob, a path and a shell.
pub(crate) fn is_name(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    text.split('-').all(is_word)
}
