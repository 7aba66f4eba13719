//! Reading `fixtures/` into cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use harnesscheck_reports::{DERIVED, Level};
use serde_json::{Map, Value};

use crate::body::{Body, Cache, Shared};
use crate::case::{Bounds, Case};
use crate::derive;
use crate::error::CorpusError;
use crate::family_format::{FamilyFormat, parse};
use crate::files::{File, Files};
use crate::ids::is_name;
use crate::overlay::{self, Base};
use crate::profile::Profile;
use crate::spec::Spec;
use crate::transform::{self, Transform, Transforms};
use crate::unread::Content;
use crate::written::{BaseFile, CaseFile, Heading};

const BASES: &str = "/bases.yaml";

/// What the cases of one family are read against.
pub(crate) struct CaseLoader<'a> {
    pub(crate) family: &'static dyn FamilyFormat,
    pub(crate) spec: &'a Spec,
    pub(crate) profiles: &'a [Profile],
    /// Files in which lint has found no mistake.
    pub(crate) proven: &'a Files,
}

/// What a file of cases draws on.
pub(crate) struct Parts {
    pub(crate) shared: Arc<Shared>,
    pub(crate) transforms: Transforms,
}

/// What the ids of a file's cases begin with.
pub(crate) fn topic_of(file: &str) -> &str {
    &file["fixtures/".len()..file.len() - ".yaml".len()]
}

/// Where and how a case is written.
#[derive(Clone, Copy)]
struct Origin<'a> {
    file: &'a str,
    line: usize,
    format: u8,
    parts: &'a Parts,
    written: &'a Arc<Value>,
    laid_over: Option<&'a Value>,
    transform: Option<&'a Arc<Transform>>,
}

impl CaseLoader<'_> {
    pub(crate) fn load_cases(&self, files: &Files) -> Result<(Parts, Vec<Case>), CorpusError> {
        let folder = self.folder();
        let (base_files, transform_files) = (
            files.named(&folder, BASES),
            transform::files_in(files, &folder),
        );
        // Apart from its own file, only these bear on a case's body.
        let has_proven_setting = base_files == self.proven.named(&folder, BASES)
            && transform_files == transform::files_in(self.proven, &folder)
            && files.under("profiles/") == self.proven.under("profiles/");
        let is_proven = |path: &str| has_proven_setting && self.proven.get(path) == files.get(path);

        let parts = self.read_parts(files)?;
        let (mut problems, mut written) = (CorpusError::default(), Vec::new());
        for file in files.under(&folder) {
            if !base_files.contains(&file) && !transform_files.contains(&file) {
                let read = self.read_file(file, &parts, is_proven(file.path));
                written.extend(problems.note(read).unwrap_or_default());
            }
        }
        problems = problems.or_go_on()?;
        let cases = self.with_derived(written, &parts)?;
        for case in &cases {
            if case.is_derived() && !is_proven(&case.file) {
                problems.note(case.check());
            }
        }
        if !cases.iter().all(|case| is_proven(&case.file)) {
            let Transforms {
                deriving,
                invariants,
            } = &parts.transforms;
            problems.note(derive::check_globs(&cases, deriving, invariants));
        }
        problems.or_ok((parts, cases))
    }

    pub(crate) fn folder(&self) -> String {
        format!("fixtures/{}/", self.family.name())
    }

    pub(crate) fn read_shared(&self, files: &Files) -> Result<Arc<Shared>, CorpusError> {
        let bases = read_bases(&files.named(&self.folder(), BASES))?;
        Ok(Arc::new(Shared::new(self.family, bases)))
    }

    fn read_parts(&self, files: &Files) -> Result<Parts, CorpusError> {
        let (shared, family) = (self.read_shared(files)?, self.family.name());
        let transform_files = transform::files_in(files, &self.folder());
        let transforms = Transforms::read(family, &transform_files, &shared.bases)?;
        let mut profiles = self.profiles.iter();
        let profile = profiles.find(|profile| profile.family == family);
        let revision = profile.map_or(1, |profile| profile.revision);
        derive::check_invariants(&transforms.invariants, self.spec, revision)?;
        Ok(Parts { shared, transforms })
    }

    pub(crate) fn with_derived(
        &self,
        written: Vec<Case>,
        parts: &Parts,
    ) -> Result<Vec<Case>, CorpusError> {
        derive::with_derived(written, &parts.transforms.deriving, |source, transform| {
            self.derive(source, transform, parts)
        })
    }

    fn derive(
        &self,
        source: &Case,
        transform: &Arc<Transform>,
        parts: &Parts,
    ) -> Result<Case, String> {
        let body = source.body();
        let heading = heading_of(&body.written, &body.shared.bases)?;
        let origin = Origin {
            file: &source.file,
            line: source.line,
            format: body.format,
            parts,
            written: &body.written,
            laid_over: None,
            transform: Some(transform),
        };
        self.read_case(derive::heading(heading, transform), origin)
    }

    pub(crate) fn read_file(
        &self,
        file: File<'_>,
        parts: &Parts,
        is_proven: bool,
    ) -> Result<Vec<Case>, CorpusError> {
        let (parsed, places) = file.parse::<CaseFile>()?;
        let mut problems = CorpusError::default();
        let (mut cases, mut names) = (Vec::new(), BTreeSet::new());
        for (written, line) in parsed.cases.into_iter().zip(places.item_lines("cases")) {
            let origin = Origin {
                file: file.path,
                line,
                format: places.format(),
                parts,
                written: &Arc::new(written),
                laid_over: None,
                transform: None,
            };
            let mut read = || {
                let heading = heading_of(origin.written, &parts.shared.bases)?;
                let again = parsed.again.as_ref();
                let twin = again.map(|again| (again.of(heading.clone()), Some(&again.with)));
                let read_one = |(heading, laid_over): (Heading, _)| {
                    if !names.insert(heading.case.clone()) {
                        return Err("there are two cases of this name".to_owned());
                    }
                    self.read_case(
                        heading,
                        Origin {
                            laid_over,
                            ..origin
                        },
                    )
                };
                [(heading, None)]
                    .into_iter()
                    .chain(twin)
                    .map(read_one)
                    .collect::<Result<Vec<_>, _>>()
            };
            match read() {
                Ok(read) if is_proven => cases.extend(read),
                Ok(read) => {
                    problems.note(read.iter().try_for_each(Case::check));
                    cases.extend(read);
                }
                Err(why) => {
                    let name = origin.written["case"].as_str().unwrap_or("a case");
                    problems.add_in_item(file.path, line, Some(name), why);
                }
            }
        }
        problems.or_ok(cases)
    }

    fn read_case(&self, written: Heading, origin: Origin<'_>) -> Result<Case, String> {
        let file = origin.file;
        let topic = topic_of(file);
        let mut id = format!("{topic}/{}", written.case);
        if !is_name(&written.case) || !topic.split('/').all(is_name) {
            return Err(format!(
                "each part of {id} must be lower-case words joined by hyphens"
            ));
        }
        id.extend(
            origin
                .transform
                .map(|transform| format!("{DERIVED}{}", transform.name)),
        );
        if written.why.trim().is_empty() {
            return Err("`why` is empty".into());
        }
        let advisory = self.is_advisory(&written)?;
        let mut profiles = Vec::from_iter(self.profiles);
        profiles.retain(|profile| {
            profile.family == self.family.name() && profile.has_all(&written.clauses)
        });
        let is_unlisted = |id: &&String| {
            self.profiles
                .iter()
                .all(|profile| !profile.clauses.contains(*id))
        };
        if let Some(id) = written.clauses.iter().find(is_unlisted) {
            return Err(format!("no profile lists the clause {id}"));
        }
        let limits = limits_in(&profiles, &written)?;

        let lifetime = written.lifetime();
        profiles
            .iter()
            .try_for_each(|profile| lifetime.check(profile.revision))?;
        let least = limits
            .iter()
            .map(|(name, bounds)| (name.clone(), bounds.least));
        let mut body = Body {
            shared: origin.parts.shared.clone(),
            written: origin.written.clone(),
            laid_over: origin.laid_over.cloned(),
            format: origin.format,
            least: least.collect(),
            transform: origin.transform.cloned(),
            candidates: Vec::new(),
            revision: profiles.first().map_or(1, |profile| profile.revision),
            cache: Cache::default(),
        };
        let is_negative = body.has_edit();
        let candidates = origin
            .parts
            .transforms
            .invariants
            .iter()
            .filter(|invariant| {
                invariant
                    .sources
                    .fits_heading(&id, &written.clauses, is_negative)
                    && profiles
                        .iter()
                        .all(|profile| profile.has_all(&invariant.clauses))
            });
        body.candidates = candidates.cloned().collect();
        let without_kills = profiles.iter().find(|profile| !profile.kills);
        Ok(Case {
            id,
            family: self.family.name().to_owned(),
            file: file.to_owned(),
            line: origin.line,
            clauses: written.clauses,
            rulings: written.rulings,
            features: written.features,
            why: written.why.trim().to_owned(),
            since: lifetime.since,
            retired: lifetime.retired,
            retired_because: lifetime.retired_because,
            advisory,
            limits,
            profile_without_kills: without_kills.map(|profile| profile.name.clone()),
            content: Content::Read(Box::new(body)),
        })
    }

    fn is_advisory(&self, written: &Heading) -> Result<bool, String> {
        if written.clauses.is_empty() {
            return Err("it cites no clause".into());
        }
        let (lifetime, mut cites_a_must) = (written.lifetime(), false);
        for id in &written.clauses {
            let Some(clause) = self.spec.clauses.get(id) else {
                return Err(format!("there is no clause {id}"));
            };
            if clause.untestable.is_some() {
                return Err(format!("it cites {id}, which is marked untestable"));
            }
            let cited = &self.spec.origins[id].lifetime;
            if cited.since > lifetime.since {
                return Err(format!(
                    "it cites {id}, so it needs `since: {}`",
                    cited.since
                ));
            }
            lifetime.check_ends_with(id, cited)?;
            cites_a_must |= clause.level == Level::Must;
        }
        let mut rests_on_advice = false;
        for id in &written.rulings {
            let Some(ruling) = self.spec.rulings.get(id) else {
                return Err(format!("there is no ruling {id}"));
            };
            lifetime.check_ends_with(id, &self.spec.origins[id].lifetime)?;
            rests_on_advice |= ruling.is_advisory;
        }
        Ok(rests_on_advice || !cites_a_must)
    }
}

/// The bounds of the case's limits. Each profile that has the case must list its features and limits.
fn limits_in(profiles: &[&Profile], written: &Heading) -> Result<BTreeMap<String, Bounds>, String> {
    if profiles.is_empty() {
        return Err("no profile has all of its `clauses`".into());
    }
    let mut limits = BTreeMap::new();
    for profile in profiles {
        let name = &profile.name;
        let is_unlisted = |feature: &&String| !profile.features.contains_key(*feature);
        if let Some(feature) = written.features.iter().find(is_unlisted) {
            return Err(format!("{name} has no feature {feature}"));
        }
        for limit in &written.limits {
            let Some(bounds) = profile.limits.get(limit) else {
                return Err(format!("{name} has no limit {limit}"));
            };
            limits.insert(limit.clone(), *bounds);
        }
    }
    Ok(limits)
}

fn heading_of(written: &Value, bases: &BTreeMap<String, Base>) -> Result<Heading, String> {
    let mut keys = Map::new();
    for key in Heading::KEYS {
        let value = overlay::own_or_inherited(written, key, bases)?;
        keys.extend(value.map(|value| (key.to_owned(), value.clone())));
    }
    parse("", keys.into())
}

fn read_bases(files: &[File<'_>]) -> Result<BTreeMap<String, Base>, CorpusError> {
    let mut bases = BTreeMap::new();
    for file in files {
        let (written, places) = file.parse::<BaseFile>()?;
        let format = places.format();
        for (name, value) in written.bases {
            let line = places.line_of_name("bases", &name).unwrap_or(1);
            let base = Base {
                name: name.clone(),
                value,
                format,
                file: file.path.to_owned(),
                line,
            };
            if bases.insert(name.clone(), base).is_some() {
                let why = format!("another file has a base {name} too");
                return Err(CorpusError::at(file.path, line, why));
            }
        }
    }
    Ok(bases)
}
