//! `profiles/`: which clauses, features and limits make up each profile.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::File;
use super::{Case, CorpusError, Files};
use crate::family;

/// A profile, with all that it inherits.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    #[serde(rename = "format")]
    #[schemars(with = "u8", range(min = 1, max = 1))]
    _format: IgnoredAny,
    pub name: String,
    pub title: String,
    pub family: String,
    /// The newest. All the profiles of a family have the same.
    pub revision: u32,
    #[serde(default, deserialize_with = "one_or_more")]
    #[schemars(with = "serde_json::Value")]
    pub extends: Vec<String>,
    /// Whether its cases may kill the implementation.
    #[serde(default)]
    pub(super) kills: bool,
    /// The optional features, each with a description.
    #[serde(default)]
    pub features: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) limits: BTreeMap<String, Bounds>,
    pub(super) clauses: BTreeSet<String>,
}

fn one_or_more<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize, JsonSchema)]
    #[serde(untagged, expecting = "a profile's name, or a list of them")]
    enum Names {
        One(String),
        More(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::More(names) => names,
    })
}

/// The values of a declared limit that the suite can test.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bounds {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

impl Profile {
    /// A case belongs to each profile that has all of its clauses, from its `since` until it is `retired`.
    pub fn includes(&self, case: &Case) -> bool {
        case.family == self.family
            && case.is_in_revision(self.revision)
            && self.has_all(&case.clauses)
    }

    /// The profile as it stood at `revision`, if it has come so far.
    pub fn at(&self, revision: u32) -> Option<Self> {
        (1..=self.revision).contains(&revision).then(|| Self {
            revision,
            ..self.clone()
        })
    }

    pub fn has_clause(&self, id: &str) -> bool {
        self.clauses.contains(id)
    }

    pub(super) fn has_all(&self, clauses: &[String]) -> bool {
        clauses.iter().all(|clause| self.has_clause(clause))
    }

    fn inherit(&mut self, parent: &Self) {
        self.kills |= parent.kills;
        self.clauses.extend(parent.clauses.iter().cloned());
        for (name, description) in &parent.features {
            self.features
                .entry(name.clone())
                .or_insert_with(|| description.clone());
        }
        for (name, bounds) in &parent.limits {
            self.limits.entry(name.clone()).or_insert(*bounds);
        }
    }
}

pub(super) fn load(files: &Files) -> Result<Vec<(File<'_>, Profile)>, CorpusError> {
    let mut problems = CorpusError::default();
    let written: Vec<_> = (files.under("profiles/").into_iter())
        .filter_map(|file| Some((file, problems.note(read(file))?)))
        .collect();
    let mut profiles = Vec::new();
    for (file, profile) in &written {
        if let Some((_, newer)) = written
            .iter()
            .find(|(_, it)| it.family == profile.family && it.revision > profile.revision)
        {
            problems.add(file.error(
                "revision:",
                format!(
                    "the profiles of a family share their revision, and {} is at {}",
                    newer.name, newer.revision
                ),
            ));
        }
        let resolved = resolve(profile, &written).map_err(|why| file.error("extends", why));
        profiles.extend(problems.note(resolved).map(|profile| (*file, profile)));
    }
    problems.or_ok(profiles)
}

fn read(file: File<'_>) -> Result<Profile, CorpusError> {
    let profile: Profile = file.parse()?;
    // The name becomes a folder under `--out`, and `all` means every profile.
    if !super::is_name(&profile.name)
        || profile.name == "all"
        || file.path != format!("profiles/{}.yaml", profile.name)
    {
        let rule = "a profile is named after its file, in lower-case words joined by hyphens";
        return Err(file.error("name:", format!("{rule}, and not `all`")));
    }
    if family::reader(&profile.family).is_none() {
        return Err(file.error("family:", format!("there is no family {}", profile.family)));
    }
    Ok(profile)
}

fn resolve(profile: &Profile, written: &[(File<'_>, Profile)]) -> Result<Profile, String> {
    let mut resolved = profile.clone();
    let (mut due, mut seen) = (Vec::from_iter(&profile.extends), BTreeSet::new());
    while let Some(name) = due.pop() {
        if *name == profile.name {
            return Err("the profiles extend each other in a circle".into());
        }
        let (_, parent) = written
            .iter()
            .find(|(_, other)| other.name == *name && other.family == profile.family)
            .ok_or_else(|| format!("the family {} has no profile {name}", profile.family))?;
        if seen.insert(name) {
            resolved.inherit(parent);
            due.extend(&parent.extends);
        }
    }
    Ok(resolved)
}
