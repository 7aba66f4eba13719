//! `harnesscheck mutants`: seeded faults against cases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use harnesscheck_corpus::Case;
use harnesscheck_engine::{Candidate, Job, Limit};
use harnesscheck_reference_common::SeededFault;
use harnesscheck_reports::{Clause, Level, Outcome, printable};
use serde::Serialize;
use serde_json::json;

use crate::corpus::Source;
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::options::{Format, Pace};
use crate::supervisor::Supervisor;
use crate::terminal::{Progress, say, say_json};
use crate::{corpus, pool, references};

/// Some faults show only as a wait that runs out, and the reference is quick.
const IMPATIENCE: f64 = 0.3;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Only the faults and cases of this profile. May be repeated
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
    /// Only this fault. May be repeated
    #[arg(long, value_name = "NAME")]
    fault: Vec<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    pace: Pace,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Serialize)]
struct Mutant<'a> {
    name: &'a str,
    clauses: &'a [&'a str],
    /// For each of its clauses, the first case that cites it and fails. A crash is no catch, nor is a failed control.
    #[serde(serialize_with = "ids")]
    killed_by: Vec<&'a Case>,
    /// No case near the one that caught it passes, so any case would have.
    refuses_everything: bool,
}

fn ids<S: serde::Serializer>(cases: &[&Case], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| &case.id))
}

impl Mutant<'_> {
    fn is_caught(&self) -> bool {
        !self.killed_by.is_empty() && !self.refuses_everything
    }

    /// A fault of several clauses shows of none of them that its own rule is tested.
    fn proves(&self, clause: &Clause) -> bool {
        self.is_caught() && self.clauses == [&*clause.id]
    }
}

/// Succeeds if no fault survives, and every testable MUST has one of its own that a case citing it catches.
pub(crate) fn mutants(options: &Options) -> Success {
    options.source.note_a_corpus_here();
    let corpus = options.source.load_for(&options.profile)?;
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    let (cases, clauses) = (
        corpus::cases(&corpus, &profiles),
        corpus::clauses(&corpus, &profiles),
    );
    let mut musts = clauses;
    musts.retain(|clause| clause.untestable.is_none());
    let mut faults = references::seeded_faults();
    faults.retain(|fault| musts.iter().any(|clause| breaks(fault, &clause.id)));
    musts.retain(|clause| clause.level == Level::Must);
    // A fault that breaks a MUST has to fail a required case. One that breaks only a SHOULD has none to fail.
    let breaks_a_must = |fault: &&SeededFault| musts.iter().any(|must| breaks(fault, &must.id));
    let binding = BTreeSet::from_iter(
        faults
            .iter()
            .filter(breaks_a_must)
            .map(|fault| fault.name.clone()),
    );
    let tested = BTreeMap::from_iter(cases.iter().map(|case| (&*case.id, tested_clauses(case))));
    let could_catch = |case: &Case, fault: &SeededFault| {
        tested[&*case.id].iter().any(|id| breaks(fault, id))
            && !(case.advisory && binding.contains(&fault.name))
    };
    if !options.fault.is_empty() {
        if let Some(unknown) = options
            .fault
            .iter()
            .find(|name| faults.iter().all(|fault| fault.name != **name))
        {
            anyhow::bail!("these profiles have no fault `{unknown}`");
        }
        faults.retain(|fault| options.fault.contains(&fault.name));
        musts.clear();
    }

    let mutants = hunt(&faults, &cases, could_catch, &options.pace)?;
    let survivors = mutants.iter().filter(|mutant| !mutant.is_caught()).count();
    let unproven: Vec<&str> = musts
        .iter()
        .filter(|must| !mutants.iter().any(|mutant| mutant.proves(must)))
        .map(|must| &*must.id)
        .collect();
    if options.format == Format::Json {
        say_json(&json!({"mutants": mutants, "unproven": unproven}))?;
    } else {
        for Mutant {
            name,
            killed_by,
            refuses_everything,
            ..
        } in &mutants
        {
            say(match &killed_by[..] {
                [] => format!("SURVIVED {name}"),
                [first, ..] if *refuses_everything => {
                    format!("BLANKET  {name:<44} no case of {} passes", first.file)
                }
                [only] => format!("caught   {name:<44} {}", only.id),
                [first, more @ ..] => {
                    format!("caught   {name:<44} {} and {} more", first.id, more.len())
                }
            });
        }
        unproven.iter().for_each(|id| {
            say(printable(&format!(
                "UNPROVEN {id}: no case that cites it catches a fault of that clause alone"
            )))
        });
        say(format_args!(
            "\n{} of {} faults caught",
            mutants.len() - survivors,
            mutants.len()
        ));
        if !musts.is_empty() {
            say(format_args!(
                "{} of {} testable MUSTs have a caught fault of their own",
                musts.len() - unproven.len(),
                musts.len()
            ));
        }
    }
    Ok(survivors == 0 && unproven.is_empty())
}

/// Its own, and those of its invariants.
fn tested_clauses(case: &Case) -> Vec<&String> {
    let invariants = case.invariants().into_iter();
    let added = invariants.flat_map(|invariant| &invariant.clauses);
    case.clauses.iter().chain(added).collect()
}

fn breaks(fault: &SeededFault, clause: &str) -> bool {
    fault.clauses.contains(&clause)
}

fn hunt<'a>(
    faults: &'a [SeededFault],
    cases: &[&'a Case],
    could_catch: impl Fn(&Case, &SeededFault) -> bool + Sync,
    pace: &Pace,
) -> anyhow::Result<Vec<Mutant<'a>>> {
    let is_used = |case: &&Case| faults.iter().any(|fault| could_catch(case, fault));
    let used = Vec::from_iter(cases.iter().copied().filter(is_used));
    let (jobs, supervisor) = (crate::preflight::check(&used, pace)?, Supervisor::new()?);
    let progress = Progress::new(faults.len(), "faults");
    let mutants = pool::map(
        faults,
        jobs,
        || (),
        |(), fault| {
            let mut launcher = pace
                .timeouts
                .apply(references::launcher(Some(&fault.name))?, &supervisor);
            // The reference recovers as quickly as it answers.
            let answering = Duration::from_secs(Limit::Answer.default_seconds());
            launcher.recovery_timeout = launcher.recovery_timeout.min(answering);
            launcher.timeout_scale *= IMPATIENCE;
            ensure!(!launcher.is_interrupted(), "interrupted");
            let candidate = Candidate::meet(launcher)
                .map_err(|(cause, _)| cause)
                .with_context(|| fault.name.clone())?;
            let mut job = Job::new(&candidate, FAMILIES);
            let citing = used.iter().copied().filter(|case| could_catch(case, fault));
            let killed_by = first_catches(fault, citing.collect(), &mut job);
            // A negative case has a control, which the fault has just accepted.
            let refuses_everything = !killed_by.iter().any(|case| case.is_negative())
                && killed_by
                    .first()
                    .is_some_and(|caught| fails_all_beside(caught, cases, &mut job));
            progress.advance(!killed_by.is_empty() && !refuses_everything);
            Ok(Mutant {
                name: &fault.name,
                clauses: fault.clauses,
                killed_by,
                refuses_everything,
            })
        },
    );
    mutants.into_iter().collect()
}

fn first_catches<'a>(
    fault: &SeededFault,
    mut citing: Vec<&'a Case>,
    job: &mut Job<'_>,
) -> Vec<&'a Case> {
    // The order changes how soon a fault is caught, and not whether.
    citing.sort_by_cached_key(|case| {
        let is_by_an_invariant = !case.clauses.iter().any(|id| breaks(fault, id));
        let words = fault.name.split('-').filter(|word| word.len() > 3);
        let likeness = words.filter(|word| case.id.contains(word)).count();
        (
            case.waits(),
            is_by_an_invariant,
            Reverse(likeness),
            case.is_derived(),
        )
    });
    let mut catches = Vec::<&Case>::new();
    for case in citing {
        let is_proven = |id| {
            catches
                .iter()
                .any(|case| tested_clauses(case).contains(&id))
        };
        let is_open = |id: &'a String| breaks(fault, id) && !is_proven(id);
        if tested_clauses(case).into_iter().any(is_open) {
            let run = job.run(case, false);
            if run.result.outcome == Outcome::Failed && !run.result.ended_in_control() {
                catches.push(case);
            }
        }
    }
    catches
}

/// Whether the file of `caught` has other written cases, and none of them passes.
fn fails_all_beside(caught: &Case, cases: &[&Case], job: &mut Job<'_>) -> bool {
    let is_beside =
        |case: &&Case| case.file == caught.file && case.line != caught.line && !case.is_derived();
    let mut beside = Vec::from_iter(cases.iter().copied().filter(is_beside));
    let shares_a_clause = |case: &Case| case.clauses.iter().any(|id| caught.clauses.contains(id));
    beside.sort_by_key(|case| (case.waits(), shares_a_clause(case), case.kills()));
    !beside.is_empty()
        && beside
            .iter()
            .all(|case| job.run(case, false).result.outcome != Outcome::Passed)
}
