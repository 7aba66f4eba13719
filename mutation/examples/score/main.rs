//! Scores the conformance cases, alone, against a seeded sample of mechanical mutants.
//!
//! `cargo-mutants` proposes them. Left to test them too, it would rebuild the runner and run every
//! case for each one; this builds a small adapter and stops at the first catch.

#[path = "../../../runner/src/families.rs"]
mod families;
mod log;
mod mutant;
mod sample;
mod tree;
mod trial;

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Context;
use clap::Parser;
use harnesscheck_corpus::{Corpus, Files};

use crate::log::Log;
use crate::sample::Sample;
use crate::tree::Tree;

/// Each reference crate, and the families whose cases reach it.
const PACKAGES: [(&str, &[&str]); 6] = [
    ("harnesscheck-kapso", &["kapso"]),
    ("harnesscheck-acx", &["acx"]),
    ("harnesscheck-hns", &["harness"]),
    ("harnesscheck-harness", &["harness"]),
    ("harnesscheck-loop", &["loop"]),
    ("harnesscheck-clients", &["loop", "harness", "acx"]),
];

#[derive(Parser)]
struct Options {
    /// A name for the sample. It takes the next mutants that no sample in the log has
    sample: String,
    /// How many that compile, for each crate. A small crate keeps half of its mutants for the next sample
    #[arg(long, default_value_t = 60)]
    size: usize,
    #[arg(long, default_value = "2026")]
    seed: String,
    /// Instead, try the survivors of this sample again
    #[arg(long, value_name = "SAMPLE")]
    again: Option<String>,
    /// Only this crate. May be repeated
    #[arg(long, short)]
    package: Vec<String>,
    /// Only the cases whose ids have this text. May be repeated
    #[arg(long, requires = "again")]
    case: Vec<String>,
    #[arg(long, short, default_value = "4")]
    jobs: NonZeroUsize,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .context("no workspace")?;
    let folder = checkout.join("target/mutation");
    fs::create_dir_all(&folder)?;
    let log = Mutex::new(Log::open(&folder.join("log.tsv"))?);
    let corpus = Corpus::load(&Files::read(checkout)?, families::formats())?;
    let mut trees = Vec::new();
    for job in 0..options.jobs.get() {
        trees.push(Tree::new(
            checkout,
            folder.join(job.to_string()),
            trees.first(),
        )?);
    }
    for (package, families) in PACKAGES {
        if !options.package.is_empty() && options.package.iter().all(|wanted| wanted != package) {
            continue;
        }
        let mut cases = Vec::from_iter(corpus.cases());
        cases.retain(|case| case.retired.is_none() && families.contains(&&*case.family));
        cases.retain(|case| {
            options.case.is_empty() || options.case.iter().any(|text| case.id.contains(text))
        });
        let mutants = mutant::list(trees[0].folder(), package, &options.seed)?;
        let sample = Sample {
            name: &options.sample,
            package,
            cases,
            log: &log,
        };
        match &options.again {
            Some(earlier) => sample.again(earlier, &mutants, &trees)?,
            None => sample.draw(options.size, &mutants, &trees)?,
        }
    }
    Ok(())
}
