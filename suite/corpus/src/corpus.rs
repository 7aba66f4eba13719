//! A loaded corpus.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use harnesscheck_reports::{self as reports, Clause, Specification};

use crate::case::Case;
use crate::error::CorpusError;
use crate::family_format::Families;
use crate::files::{File, Files, Places};
use crate::fixture::CaseLoader;
use crate::index::Index;
use crate::mistakes;
use crate::profile::{self, Profile};
use crate::spec::{Document, Ruling, Spec};
use crate::unread::Setting;

/// A corpus in which every reference resolves.
pub struct Corpus {
    pub(crate) files: Files,
    pub(crate) families: Families,
    digest: String,
    profiles: Vec<Profile>,
    pub(crate) specs: BTreeMap<String, Arc<Spec>>,
    /// For each family whose cases were read.
    pub(crate) settings: BTreeMap<String, Arc<Setting>>,
    cases: Vec<Case>,
}

impl Corpus {
    pub fn load(files: &Files, families: Families) -> Result<Self, CorpusError> {
        Self::load_cases_of(files, families, &Files::default(), None, |_| true)
    }

    /// Reads the cases of only those families that have a wanted profile, which is much quicker.
    ///
    /// `proven` are files in which lint has found no mistake. A case that stands there as it does in `files` has only
    /// its heading read. The rest of it is read when it is first needed, or by [`Case::check`].
    /// If `index` is that of `files`, no file of cases is read until one of its cases is needed.
    pub fn load_cases_of(
        files: &Files,
        families: Families,
        proven: &Files,
        index: Option<Index>,
        is_wanted: impl Fn(&Profile) -> bool,
    ) -> Result<Self, CorpusError> {
        Self::read(files, families, proven, index, &is_wanted)
            .map_err(|problems| mistakes::locate(problems, files))
    }

    fn read(
        files: &Files,
        families: Families,
        proven: &Files,
        index: Option<Index>,
        is_wanted: &dyn Fn(&Profile) -> bool,
    ) -> Result<Self, CorpusError> {
        let digest = files.digest();
        let index = index.and_then(|index| index.open(&digest));
        let index = index.as_ref();
        let (profile_places, mut profiles): (Vec<_>, Vec<_>) =
            profile::load(files, &families)?.into_iter().unzip();
        let mut specs = BTreeMap::new();
        for family in BTreeSet::from_iter(profiles.iter().map(|profile| &*profile.family)) {
            specs.insert(
                family.to_owned(),
                Arc::new(Spec::load(files, family, index)?),
            );
        }

        link(&mut profiles, &profile_places, &specs)?;

        let mut problems = CorpusError::default();
        for path in files.paths().filter(|path| path.starts_with("fixtures/")) {
            let is_its_family = |family| path.starts_with(&format!("fixtures/{family}/"));
            if !specs.keys().any(is_its_family) {
                let why = "it is in no folder of a family that has a profile";
                problems.add(CorpusError::in_file(path, why));
            }
        }
        let (mut cases, mut settings) = (Vec::new(), BTreeMap::new());
        for (name, spec) in &specs {
            let is_needed = |profile: &Profile| profile.family == *name && is_wanted(profile);
            if profiles.iter().any(is_needed)
                && let Some(&family) = families.iter().find(|family| family.name() == name)
            {
                let own = profiles.iter().filter(|profile| profile.family == *name);
                let setting = Arc::new(Setting::new(family, files, spec, own.cloned().collect()));
                let loader = CaseLoader {
                    family,
                    spec,
                    profiles: &profiles,
                    proven,
                };
                if let Some(index) = index {
                    cases.extend(index.cases(&setting));
                } else if let Some((parts, read)) = problems.note(loader.load_cases(files)) {
                    setting.set_parts(parts);
                    cases.extend(read);
                }
                settings.insert(name.clone(), setting);
            }
        }
        problems.or_ok(Self {
            files: files.clone(),
            families,
            digest,
            profiles,
            specs,
            settings,
            cases,
        })
    }

    /// See [`Files::digest`].
    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The newest revision of a family's profiles.
    pub(crate) fn revision_of(&self, family: &str) -> u32 {
        self.profiles_of(family)
            .next()
            .map_or(1, |profile| profile.revision)
    }

    pub(crate) fn has_family(&self, name: &str) -> bool {
        self.specs.contains_key(name)
    }

    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    pub fn profiles_of(&self, family: &str) -> impl Iterator<Item = &Profile> {
        let profiles = self.profiles.iter();
        profiles.filter(move |profile| profile.family == family)
    }

    pub(crate) fn profile(&self, name: &str) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.name == name)
    }

    /// Has each profile stand as it did at `revision`, unless it has not come so far.
    pub fn pin(&mut self, revision: u32) {
        for profile in &mut self.profiles {
            if let Some(pinned) = profile.at(revision) {
                *profile = pinned;
            }
        }
        for case in &mut self.cases {
            case.content.pin(revision);
        }
    }

    /// The pinned document that states a clause.
    pub fn document_of(&self, clause: &str) -> Option<&reports::Pin> {
        let key = clause.split('/').next()?;
        self.specs.values().find_map(|spec| {
            let at = spec.documents.iter().position(|known| known.key == key)?;
            spec.specification.pins.get(at)
        })
    }

    /// The pinned documents of every family.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.specs.values().flat_map(|spec| &spec.documents)
    }

    /// Every clause of one family.
    pub fn clauses_in(&self, family: &str) -> impl Iterator<Item = &Clause> + use<'_> {
        let spec = self.specs.get(family);
        spec.into_iter().flat_map(|spec| spec.clauses.values())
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
        let lines = std::iter::once(first).chain(rest);
        let lines = lines.map(|line| line.get(depth(first)..).unwrap_or_default());
        Vec::from_iter(lines).join("\n").trim_end().to_owned()
    }

    /// The file and the line of a clause or a ruling.
    pub fn place_of(&self, id: &str) -> Option<(&str, usize)> {
        let origin = self.specs.values().find_map(|spec| spec.origins.get(id))?;
        Some((&origin.file, origin.line))
    }

    /// Every case of every revision, in the order of the files.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Every clause of every family, whether or not a profile has it.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.specs.values().flat_map(|spec| spec.clauses.values())
    }

    /// Reads a case that is no part of it, as if `text` were the file at `path`.
    pub fn read_case(&self, family: &str, path: &str, text: &str) -> Result<Case, CorpusError> {
        let lacks = |what: &str| CorpusError::in_file(path, format!("there is no {what}"));
        let format = self.families.iter().find(|format| format.name() == family);
        let (&family, spec) = format
            .zip(self.specs.get(family))
            .ok_or_else(|| lacks("such family"))?;
        let loader = CaseLoader {
            family,
            spec,
            profiles: &self.profiles,
            proven: &Files::default(),
        };
        let setting = self
            .settings
            .get(family.name())
            .ok_or_else(|| lacks("case of its family"))?;
        let mut cases = loader.read_file(File { path, text }, setting.parts(), false)?;
        cases.pop().ok_or_else(|| lacks("case"))
    }

    pub fn cases_of(&self, profile: &Profile) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| profile.includes(case))
    }

    pub fn clauses_of(&self, profile: &Profile) -> impl Iterator<Item = &Clause> {
        self.clauses()
            .filter(|clause| profile.has_clause(&clause.id))
    }

    pub fn specification_of(&self, profile: &Profile) -> &Specification {
        &self.specs[&profile.family].specification
    }

    /// What went wrong in `result`, with the clauses and the rulings that it rests on.
    pub fn details(
        &self,
        result: &reports::CaseResult,
        length: reports::Length,
    ) -> reports::Labelled {
        let rulings = self.rulings().map(|ruling| &ruling.summary);
        result.details(self.clauses(), rulings, length)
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

/// Gives each profile the lifetimes of its clauses, and holds every clause and ruling to its family's revision.
fn link(
    profiles: &mut [Profile],
    profile_places: &[Places<'_>],
    specs: &BTreeMap<String, Arc<Spec>>,
) -> Result<(), CorpusError> {
    let (mut problems, mut unknown) = (CorpusError::default(), Vec::new());
    for (places, profile) in profile_places.iter().zip(&mut *profiles) {
        let spec = &specs[&profile.family];
        for id in &profile.clauses {
            if spec.clauses.contains_key(id) {
                profile
                    .lifetimes
                    .insert(id.clone(), spec.origins[id].lifetime.clone());
            } else {
                let line = places.line_of_name("clauses", id);
                unknown.push((line.is_none(), places.path, line.unwrap_or(1), id.clone()));
            }
        }
    }
    // The profile that lists an unknown clause is to blame, and not those that inherit it.
    unknown.sort();
    let mut blamed = BTreeSet::new();
    for (_, file, line, id) in unknown.iter().filter(|(.., id)| blamed.insert(id.clone())) {
        problems.add_in_item(file, *line, None, format!("there is no clause {id}"));
    }
    for (family, spec) in specs {
        let newest = profiles.iter().find(|profile| profile.family == *family);
        let newest = newest.map_or(1, |profile| profile.revision);
        for (id, origin) in &spec.origins {
            if let Err(why) = origin.lifetime.check(newest) {
                problems.add_in_item(&origin.file, origin.line, Some(id), why);
            }
        }
    }
    problems.or_ok(())
}
