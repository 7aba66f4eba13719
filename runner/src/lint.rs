//! `harnesscheck lint`: mistakes in a corpus, and its lock.

use clap::Args;
use harnesscheck_corpus::{Corpus, Lock};
use harnesscheck_reports::printable;

use crate::corpus::Source;
use crate::exit::Success;
use crate::save;
use crate::terminal::say;

#[derive(Args)]
#[group(skip)]
#[command(after_help = "With no --corpus it looks at the working folder, if that is a corpus.")]
pub(crate) struct Options {
    /// If all is well, add the new ids and the corpus's digest to corpus.lock
    #[arg(long)]
    update: bool,
    /// Also close every revision, so that its required cases can never change
    #[arg(long, requires = "update")]
    close: bool,
    /// Accept edits to the cases of closed revisions, because they were wrong
    #[arg(long, requires = "update")]
    amend: bool,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn lint(options: &Options) -> Success {
    let source = options.source.or_here();
    if source.folder.is_none() {
        say(
            "There is no corpus here, so this is about the embedded copy. Name yours with --corpus.",
        );
    }
    let (old, files) = (source.lock()?, source.files());
    anyhow::ensure!(
        source.folder.as_ref().is_none_or(|folder| folder.is_dir()),
        "--corpus is no folder"
    );
    let mut lock = old.clone();
    let corpus = match files
        .and_then(|files| Corpus::load(&files, crate::families::formats()))
        .and_then(|corpus| {
            if options.amend {
                lock.amend(&corpus);
            }
            corpus.lint(&lock).map(|()| corpus)
        }) {
        Ok(corpus) => corpus,
        Err(problems) => {
            say(printable(&problems.to_string()));
            return Ok(false);
        }
    };
    lock.update(&corpus);
    if options.close {
        lock.close(&corpus);
    }
    say(format_args!(
        "{} cases and {} clauses, with no mistake found.",
        corpus.cases().len(),
        corpus.clauses().count()
    ));
    if options.update {
        save::write(&source.editable()?.join(Lock::FILE), &lock.to_string())?;
    } else if !old.has_corpus(corpus.digest()) {
        say(format_args!(
            "{} does not have this corpus yet. When it is ready to publish, run `harnesscheck lint --update`.",
            Lock::FILE
        ));
    }
    Ok(true)
}
