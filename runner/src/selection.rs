//! The cases that were asked for.

use anyhow::ensure;
use clap::Args;
use harnesscheck_corpus::{Case, Corpus, IdGlob, Profile};
use harnesscheck_reports::{Shard, printable};

use crate::corpus::Source;
use crate::terminal::warn;
use crate::{corpus, suggest};

#[derive(Args)]
pub(crate) struct Selection {
    /// Only the cases whose ids match; `*` stays within a segment and `**` spans any. May be repeated
    #[arg(long, value_name = "GLOB")]
    filter: Vec<IdGlob>,
    /// Not the cases whose ids match. May be repeated
    #[arg(long, value_name = "GLOB")]
    skip: Vec<IdGlob>,
    /// Only this part of the cases, such as 2/4; `merge` puts the reports together
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
    /// The profile as it stood at this revision [default: the newest]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) revision: Option<u32>,
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        self.filter.is_empty() && self.skip.is_empty() && self.shard.is_none()
    }

    /// The corpus, at the revision that was asked for.
    pub(crate) fn corpus(&self, source: &Source, profiles: &[String]) -> anyhow::Result<Corpus> {
        let mut corpus = source.load_for(profiles)?;
        self.revision
            .into_iter()
            .for_each(|revision| corpus.pin(revision));
        Ok(corpus)
    }

    /// The selected cases of `profiles`. Selecting none is an error, since it would pass.
    pub(crate) fn of<'a>(
        &self,
        corpus: &'a Corpus,
        profiles: &[&Profile],
    ) -> anyhow::Result<Vec<&'a Case>> {
        corpus::ensure_revision(profiles, self.revision)?;
        let mut cases = corpus::cases(corpus, profiles);
        let ids = Vec::from_iter(cases.iter().map(|case| &*case.id));
        let idle = self
            .filter
            .iter()
            .chain(&self.skip)
            .filter(|glob| !ids.iter().any(|id| glob.matches(id)));
        let hints = Vec::from_iter(
            idle.map(|glob| format!("`{glob}` matches no case{}", hint(glob, &ids, corpus))),
        );
        let matches = |patterns: &[IdGlob], case: &Case| {
            patterns.iter().any(|pattern| pattern.matches(&case.id))
        };
        cases.retain(|case| {
            (self.filter.is_empty() || matches(&self.filter, case))
                && !matches(&self.skip, case)
                && self.shard.is_none_or(|shard| shard.has(&case.id))
        });
        ensure!(
            !cases.is_empty(),
            "no case is selected{}",
            String::from_iter(hints.iter().map(|hint| format!("\n{hint}")))
        );
        hints
            .iter()
            .for_each(|hint| warn(printable(&format!("warning: {hint}"))));
        Ok(cases)
    }
}

fn hint(glob: &IdGlob, ids: &[&str], corpus: &Corpus) -> String {
    if let Some(profile) = corpus
        .profiles()
        .iter()
        .find(|profile| corpus.cases_of(profile).any(|case| glob.matches(&case.id)))
    {
        return format!(" of this profile; did you mean --profile {}?", profile.name);
    }
    if let Some(case) = corpus.cases().iter().find(|case| glob.matches(&case.id)) {
        let until = case.retired.map_or(String::new(), |revision| {
            format!(", and was retired in {revision}")
        });
        return format!(
            " of this revision; {} came in revision {}{until}",
            case.id, case.since
        );
    }
    match suggest::glob(&glob.to_string(), ids) {
        Some(better) => format!("; did you mean '{better}'?"),
        None => ids.first().map_or(String::new(), |id| {
            format!("; a glob matches a whole id, such as {id}")
        }),
    }
}
