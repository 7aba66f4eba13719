//! The corpus that a command works on, and the part of it that was asked for.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::Args;
use harnesscheck_suite::{Case, Corpus, Files, Pattern, Profile};

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/corpus.rs"));

/// The name that stands for every profile.
const ALL: &str = "all";

#[derive(Args)]
pub(crate) struct Source {
    /// Read fixtures/, profiles/ and spec-text/ from this folder, instead of the embedded copy
    #[arg(long = "corpus", value_name = "DIR")]
    pub(crate) folder: Option<PathBuf>,
}

impl Source {
    pub(crate) fn load(&self) -> anyhow::Result<Corpus> {
        let files = self
            .folder
            .as_deref()
            .map_or_else(|| Ok(embedded()), Files::read);
        files
            .and_then(|files| Corpus::load(&files))
            .context("the corpus is invalid")
    }

    /// Whether `corpus` is, to the byte, the one that this version came with.
    pub(crate) fn is_released(&self, corpus: &Corpus) -> bool {
        self.folder.is_none() || corpus.digest() == embedded().digest()
    }
}

fn embedded() -> Files {
    Files::new(EMBEDDED.iter().copied())
}

/// The profiles with these names, each once. No name at all means every profile.
pub(crate) fn profiles<'a>(
    corpus: &'a Corpus,
    names: &[String],
) -> anyhow::Result<Vec<&'a Profile>> {
    let known: Vec<&str> = corpus
        .profiles()
        .iter()
        .map(|profile| &*profile.name)
        .collect();
    if let Some(unknown) = names
        .iter()
        .find(|name| *name != ALL && !known.contains(&name.as_str()))
    {
        return Err(anyhow!(
            "there is no profile `{unknown}`; there are {}, and `{ALL}`",
            known.join(", ")
        ));
    }
    let is_named = |profile: &&Profile| {
        names.is_empty()
            || names
                .iter()
                .any(|name| name == ALL || *name == profile.name)
    };
    Ok(corpus.profiles().iter().filter(is_named).collect())
}

/// The cases of any of `profiles`, each once.
pub(crate) fn cases<'a>(corpus: &'a Corpus, profiles: &[&Profile]) -> Vec<&'a Case> {
    corpus
        .cases()
        .iter()
        .filter(|case| profiles.iter().any(|profile| profile.includes(case)))
        .collect()
}

/// The clauses of any of `profiles`, each once.
pub(crate) fn clauses<'a>(
    corpus: &'a Corpus,
    profiles: &[&Profile],
) -> Vec<&'a harnesscheck_reports::Clause> {
    corpus
        .clauses()
        .filter(|clause| {
            profiles
                .iter()
                .any(|profile| profile.has_clause(&clause.id))
        })
        .collect()
}

#[derive(Args)]
pub(crate) struct Selection {
    /// Only the cases whose ids match; `*` stays within a segment and `**` spans any. May be repeated
    #[arg(long, value_name = "GLOB")]
    filter: Vec<Pattern>,
    /// Not the cases whose ids match. May be repeated
    #[arg(long, value_name = "GLOB")]
    skip: Vec<Pattern>,
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        self.filter.is_empty() && self.skip.is_empty()
    }

    /// The selected cases of `profiles`. Selecting none is an error, since it would pass.
    pub(crate) fn of<'a>(
        &self,
        corpus: &'a Corpus,
        profiles: &[&Profile],
    ) -> anyhow::Result<Vec<&'a Case>> {
        let mut cases = cases(corpus, profiles);
        let example = cases.first().map_or(String::new(), |case| {
            format!("; a glob matches a whole id, such as {}", case.id)
        });
        let matches = |patterns: &[Pattern], case: &Case| {
            patterns.iter().any(|pattern| pattern.matches(&case.id))
        };
        cases.retain(|case| {
            (self.filter.is_empty() || matches(&self.filter, case)) && !matches(&self.skip, case)
        });
        anyhow::ensure!(!cases.is_empty(), "no case is selected{example}");
        Ok(cases)
    }
}
