//! The corpus that a command works on.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, bail, ensure};
use clap::Args;
use harnesscheck_corpus::{Case, Corpus, CorpusError, Files, Index, Lock, Packed, Profile};
use harnesscheck_reports::printable;

use crate::terminal::warn;
use crate::{save, suggest};

pub(crate) static LOCK: &str = include_str!("../../corpus.lock");

const INDEX: Index = Index(include_str!("../../corpus.index"));

static PACKED: &[Packed] = include!(concat!(env!("OUT_DIR"), "/corpus.rs"));

pub(crate) static EMBEDDED: LazyLock<Files> = LazyLock::new(|| Files::embedded(PACKED));

/// The name that stands for every profile.
pub(crate) const ALL: &str = "all";

#[derive(Args, Default)]
pub(crate) struct Source {
    /// Read fixtures/, profiles/ and spec-text/ from this folder, instead of the embedded copy
    #[arg(id = "corpus", long, value_name = "DIR")]
    pub(crate) folder: Option<PathBuf>,
}

impl Source {
    pub(crate) fn files(&self) -> Result<Files, CorpusError> {
        self.folder
            .as_deref()
            .map_or_else(|| Ok(EMBEDDED.clone()), Files::read)
    }

    pub(crate) fn load(&self) -> anyhow::Result<Corpus> {
        self.load_for(&[])
    }

    /// With the cases of only those families that the named profiles belong to.
    pub(crate) fn load_for(&self, names: &[String]) -> anyhow::Result<Corpus> {
        self.load_if(|profile| is_named(profile, names))
    }

    /// The clauses, the rulings and the profiles alone.
    pub(crate) fn load_without_cases(&self) -> anyhow::Result<Corpus> {
        self.load_if(|_| false)
    }

    fn load_if(&self, is_wanted: impl Fn(&Profile) -> bool) -> anyhow::Result<Corpus> {
        let families = crate::families::formats();
        self.files()
            .and_then(|files| {
                Corpus::load_cases_of(&files, families, &EMBEDDED, Some(INDEX), is_wanted)
            })
            .context("the corpus is invalid")
    }

    /// For an editor's commands: with no folder named, the corpus that the working folder is in, if any.
    pub(crate) fn or_here(&self) -> Self {
        let here = std::env::current_dir().ok().and_then(|working| {
            working
                .ancestors()
                .find(|folder| Files::are_in(folder))
                .map(Path::to_owned)
        });
        Self {
            folder: self.folder.clone().or(here),
        }
    }

    /// For the commands that run cases. They never take the corpus that the working folder is in unasked.
    pub(crate) fn note_a_corpus_here(&self) {
        if let (None, Some(here)) = (&self.folder, self.or_here().folder) {
            let here = here.to_string_lossy();
            let word = shlex::try_quote(&here).unwrap_or_default();
            warn(printable(&format!(
                "note: this uses the built-in corpus, and not the one that you are in. For that, add --corpus {word}"
            )));
        }
    }

    pub(crate) fn editable(&self) -> anyhow::Result<&Path> {
        self.folder.as_deref().context(
            "there is no corpus here; go to a checkout, or make a copy with \
            `harnesscheck export DIR` and give --corpus DIR",
        )
    }

    /// The lock that lies with this corpus. A folder with none has promised nothing.
    pub(crate) fn lock(&self) -> anyhow::Result<Lock> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(Lock::FILE)) else {
            return Ok(LOCK.parse()?);
        };
        let text = if path.exists() {
            save::read(&path)?
        } else {
            String::new()
        };
        Ok(text.parse()?)
    }
}

/// For a corpus that is needed until the command ends. Freeing it would take a tenth of a short command's time.
pub(crate) fn keep(corpus: Corpus) -> ManuallyDrop<Corpus> {
    ManuallyDrop::new(corpus)
}

/// Whether this version knows a corpus with that digest to have been published. An edit in a checkout
/// is embedded by the next build, so being embedded is not enough.
pub(crate) fn is_released(digest: &str) -> bool {
    Lock::text_has_corpus(LOCK, digest)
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
        let hint = suggest::did_you_mean(unknown, known.iter().copied());
        bail!(
            "there is no profile `{unknown}`{hint}\nthere are {}, and `{ALL}`",
            known.join(", ")
        );
    }
    Ok(corpus
        .profiles()
        .iter()
        .filter(|profile| is_named(profile, names))
        .collect())
}

fn is_named(profile: &Profile, names: &[String]) -> bool {
    names.is_empty()
        || names
            .iter()
            .any(|name| name == ALL || *name == profile.name)
}

/// Pinning leaves a profile alone if it has not come so far, which is an error once it is asked for.
pub(crate) fn ensure_revision(profiles: &[&Profile], asked: Option<u32>) -> anyhow::Result<()> {
    for Profile { name, revision, .. } in profiles {
        ensure!(
            asked.is_none_or(|asked| asked == *revision),
            "{name} has come only to revision {revision}"
        );
    }
    Ok(())
}

/// The cases of any of `profiles`, each once.
pub(crate) fn cases<'a>(corpus: &'a Corpus, profiles: &[&Profile]) -> Vec<&'a Case> {
    corpus
        .cases()
        .iter()
        .filter(|case| profiles.iter().any(|profile| profile.includes(case)))
        .collect()
}

/// Reads the cases that are about to run, since loading may have read only their headings.
pub(crate) fn check(cases: &[&Case]) -> anyhow::Result<()> {
    cases
        .iter()
        .try_for_each(|case| case.check())
        .context("the corpus is invalid, and `harnesscheck lint` says more")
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
