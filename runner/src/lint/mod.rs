//! `harnesscheck lint`: mistakes in a corpus, and its lock.

mod reference_run;

use anyhow::{anyhow, ensure};
use clap::Args;
use harnesscheck_corpus::{Amendment, Corpus, CorpusError, Index, Lock};
use harnesscheck_reports::printable;

use crate::corpus::Source;
use crate::exit::Success;
use crate::options::Pace;
use crate::terminal::say;
use crate::{corpus, save};

#[derive(Args)]
#[group(skip)]
#[command(after_help = "With no --corpus it looks at the working folder, if that is a corpus.")]
pub(crate) struct Options {
    /// If all is well, add the new ids and the corpus's digest to corpus.lock
    #[arg(long)]
    update: bool,
    /// Also run the new cases on the reference, and close the open revisions
    #[arg(long, requires = "update")]
    close: bool,
    /// Close only the revision of this profile's family. May be repeated
    #[arg(long, short, value_name = "NAME", requires = "close")]
    profile: Vec<String>,
    /// Accept an edit to a case, a clause, a ruling or an invariant of a closed revision, and record why. ID may be a glob.
    /// May be repeated
    #[arg(long, value_name = "ID=REASON", requires = "update")]
    amend: Vec<Amendment>,
    /// Close or amend this case though the reference does not pass it. May be repeated
    #[arg(long, value_name = "CASE", requires = "update")]
    acknowledge: Vec<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten, next_help_heading = "For the run on the reference")]
    pace: Pace,
}

pub(crate) fn lint(options: &Options) -> Success {
    let source = options.source.or_here();
    if source.folder.is_none() {
        say(
            "There is no corpus here, so this is about the embedded copy. Name yours with --corpus.",
        );
    }
    let mut lock = source.lock()?;
    let Some(corpus) = load(&source)? else {
        return Ok(false);
    };
    let mut to_run = lock
        .amend(&corpus, &options.amend)
        .map_err(|why| anyhow!("--amend: {why}"))?;
    if !passes(&corpus, &lock) {
        return Ok(false);
    }
    let derived = corpus
        .cases()
        .iter()
        .filter(|case| case.is_derived())
        .count();
    say(format_args!(
        "{} written cases, {derived} derived cases and {} clauses, with no mistake found.",
        corpus.cases().len() - derived,
        corpus.clauses().count()
    ));
    if !options.update {
        if !lock.has_corpus(corpus.digest()) {
            say(format_args!(
                "{} does not have this corpus yet. When it is ready to publish, run `harnesscheck lint --update`.",
                Lock::FILE
            ));
        }
        return Ok(true);
    }

    let path = source.editable()?.join(Lock::FILE);
    save::ensure_writable_file(&path)?;
    let were_closed = lock.closed().clone();
    lock.update(&corpus);
    if options.close {
        let profiles = corpus::profiles(&corpus, &options.profile)?;
        let families = Vec::from_iter(profiles.iter().map(|profile| &*profile.family));
        to_run.extend(lock.close(&corpus, &families));
    }
    if !reference_run::agrees(&corpus, &to_run, &options.acknowledge, &options.pace)? {
        say(format_args!("{} is as it was.", Lock::FILE));
        return Ok(false);
    }
    for case in to_run {
        lock.note_agreement(case, !options.acknowledge.contains(&case.id));
    }
    save::write(&path, &lock.to_string())?;
    // Only a checkout has an index, since only the one that is built into the command is used.
    let index = path.with_file_name(Index::FILE);
    if index.exists() {
        save::write(&index, &Index::text_of(&corpus))?;
    }
    for (profile, revision) in lock.closed() {
        if were_closed.get(profile) != Some(revision) {
            say(format_args!("Closed revision {revision} of {profile}."));
        }
    }
    Ok(true)
}

/// Reads every case in full. If the corpus does not load, it prints why.
pub(crate) fn load(source: &Source) -> anyhow::Result<Option<Corpus>> {
    ensure!(
        source.folder.as_ref().is_none_or(|folder| folder.is_dir()),
        "--corpus is no folder"
    );
    let files = source.files();
    let loaded = files.and_then(|files| Corpus::load(&files, crate::families::formats()));
    Ok(loaded.inspect_err(show).ok())
}

/// If it does not, it prints why.
pub(crate) fn passes(corpus: &Corpus, lock: &Lock) -> bool {
    corpus.lint(lock).inspect_err(show).is_ok()
}

fn show(problems: &CorpusError) {
    say(printable(&problems.to_string()));
}
