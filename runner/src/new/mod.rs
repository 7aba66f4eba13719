//! `harnesscheck new`: the scaffold of an adapter, a case, a clause or a ruling.

mod adapter;
mod library;

use anyhow::{Context, anyhow, ensure};
use clap::{Args, Subcommand};
use harnesscheck_corpus::{Corpus, Draft};
use harnesscheck_reports::printable;

use crate::corpus::Source;
use crate::exit::Success;
use crate::terminal::say;
use crate::{corpus, save, suggest};

const CORPUS_HELP: &str =
    "The corpus to add to [default: the working folder], or whose profile an adapter is for";

#[derive(Args)]
#[group(skip)]
#[command(mut_arg("corpus", |argument| argument.global(true).help(CORPUS_HELP)))]
pub(crate) struct Options {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    source: Source,
}

#[derive(Subcommand)]
enum What {
    /// An adapter, with a handler to fill in for each method of a profile
    Adapter(adapter::Options),
    #[command(flatten)]
    Item(Item),
}

#[derive(Subcommand)]
enum Item {
    /// A case, begun as a copy of a small one of the same clause
    Case {
        /// Such as harness/recovery/effects/my-case. All but its last part names its file
        id: String,
        /// A clause that it tests. May be repeated
        #[arg(long, value_name = "ID", required = true)]
        clause: Vec<String>,
        /// The case to copy
        #[arg(long, value_name = "ID")]
        like: Option<String>,
    },
    /// A clause, which is added to a profile
    Clause {
        /// Such as harness/7/my-rule: its document, its section and its name
        id: String,
        #[arg(long, short, value_name = "NAME")]
        profile: String,
    },
    /// A ruling on an unclear passage
    Ruling {
        /// Such as harness/ruling/my-reading
        id: String,
        /// A clause that it reads. May be repeated
        #[arg(long, value_name = "ID", required = true)]
        clause: Vec<String>,
    },
}

pub(crate) fn new(options: &Options) -> Success {
    match &options.what {
        What::Adapter(adapter) => adapter::write(adapter, &options.source),
        What::Item(item) => add(item, &options.source.or_here()),
    }
}

fn add(item: &Item, source: &Source) -> Success {
    let (folder, corpus, lock) = (source.editable()?, source.load()?, source.lock()?);
    let draft = match item {
        Item::Case { id, clause, like } => {
            let find = |id: &String| {
                let hint =
                    || suggest::did_you_mean(id, corpus.cases().iter().map(|case| &*case.id));
                corpus
                    .cases()
                    .iter()
                    .find(|case| case.id == *id)
                    .with_context(|| format!("there is no case `{id}`{}", hint()))
            };
            Draft::case(
                &corpus,
                &lock,
                id,
                known(&corpus, clause)?,
                like.as_ref().map(find).transpose()?,
            )
        }
        Item::Clause { id, profile } => {
            corpus::profiles(&corpus, std::slice::from_ref(profile))?;
            Draft::clause(&corpus, &lock, id, profile)
        }
        Item::Ruling { id, clause } => Draft::ruling(&corpus, &lock, id, known(&corpus, clause)?),
    };
    let draft = draft.map_err(|why| anyhow!(why))?;
    for (path, text) in &draft.files {
        save::write(&folder.join(path), text)?;
        say(printable(&format!("wrote {path}")));
    }
    if let Some(revision) = draft.opens {
        say(format_args!(
            "The family's revision was closed, so its profiles now have revision {revision}."
        ));
    }
    say("Fill in each TODO, and then run `harnesscheck lint`.");
    Ok(true)
}

fn known<'a>(corpus: &Corpus, clauses: &'a [String]) -> anyhow::Result<&'a [String]> {
    let ids = || corpus.clauses().map(|clause| &*clause.id);
    for id in clauses {
        ensure!(
            ids().any(|known| known == id),
            "there is no clause `{id}`{}",
            suggest::did_you_mean(id, ids())
        );
    }
    Ok(clauses)
}
