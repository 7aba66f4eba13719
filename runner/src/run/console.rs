//! What a run prints of its cases, once it is over.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::{Corpus, Profile};
use harnesscheck_engine::CaseRun;
use harnesscheck_reports::{
    CaseResult, Cluster, Labelled, Length, Outcome, clip, counted, printable,
};

use super::attempt::Attempt;
use super::options::Options;
use super::rerun;
use crate::terminal::say;
use crate::{causes, corpus};

/// In a run of no more cases than this, those that pass are named too.
const FEW_CASES: usize = 5;

/// Causes are shown in full while they fit in so many lines together.
const MOST_LINES: usize = 100;

/// To fit this many causes, their examples get the first of these lengths that does.
const LEAST_IN_FULL: usize = 4;
const LENGTHS: [usize; 6] = [60, 30, 21, 15, 12, 6];

/// The last list has so many causes, and so many characters of the title of each.
const MOST_LISTED: usize = 10;
const TITLE_CHARACTERS: usize = 110;

struct Console<'a> {
    corpus: &'a Corpus,
    profiles: &'a [&'a Profile],
    options: &'a Options,
}

/// Why cases did not pass, with all that is needed to mend that.
pub(super) fn show_cases(
    attempt: &Attempt<'_>,
    corpus: &Corpus,
    profiles: &[&Profile],
    options: &Options,
) {
    let console = Console {
        corpus,
        profiles,
        options,
    };
    let runs = Vec::from_iter(attempt.runs.values().filter(|_| attempt.claims.is_some()));
    let results = Vec::from_iter(runs.iter().map(|run| &run.result));
    if options.trace {
        console.show_traces(&runs);
    } else {
        let passed = results
            .iter()
            .filter(|result| result.outcome == Outcome::Passed);
        for result in passed.filter(|_| runs.len() <= FEW_CASES) {
            say(result.heading());
        }
        let mut unselected = corpus::cases(corpus, profiles);
        unselected.retain(|case| !attempt.runs.contains_key(&*case.id));
        let unselected = Vec::from_iter(unselected.iter().map(|case| case.not_run(None)));
        let causes = causes::find(results.iter().copied().chain(&unselected), Some(corpus));
        let mut clusters = Cluster::all(&causes, results.iter().copied());
        clusters.retain(|cluster| !cluster.example.known_failure);
        console.show_causes(&clusters);
    }
    show_skipped(&results);
    if let Some(problem) = &attempt.problem {
        say(format_args!(
            "ERROR\n{}{}",
            Labelled::default().line("cause", problem),
            attempt.last_output
        ));
    }
}

impl Console<'_> {
    fn show_traces(&self, runs: &[&CaseRun]) {
        for CaseRun { result, trace, .. } in runs {
            if result.outcome == Outcome::NotRun || is_lacking(result) {
                continue;
            }
            let mut details = match result.outcome.is_wrong() {
                true => self.corpus.details(result, Length::Whole),
                false => Labelled::default(),
            };
            details.line("trace", &trace.join("\n"));
            say(format_args!("{}\n{details}", result.heading()));
        }
    }

    fn show_causes(&self, clusters: &[Cluster<'_>]) {
        if let [only] = clusters
            && only.others.is_empty()
        {
            return say(self.failure(only.example, Length::AtMost(LENGTHS[0])));
        }
        let in_full = if self.options.all_failures {
            self.every_failure(clusters)
        } else {
            self.examples(clusters)
        };
        in_full.iter().for_each(say);
        let failures = clusters.iter().flat_map(Cluster::results).count();
        if clusters.len() > 1 {
            say(overview(clusters, failures));
        }
        if failures > in_full.len() && !self.options.all_failures {
            say(
                "--all-failures prints every failure, and so does report.html. --failed runs only these again.\n",
            );
        }
    }

    /// The first causes, each with its example.
    fn examples(&self, clusters: &[Cluster<'_>]) -> Vec<String> {
        let mut shown = Vec::new();
        for most in LENGTHS {
            let mut lines = 0;
            let texts = (0..clusters.len()).map(|at| {
                heading(clusters, at) + &self.failure(clusters[at].example, Length::AtMost(most))
            });
            shown = Vec::from_iter(texts.take_while(|text| {
                let is_the_first = lines == 0;
                lines += text.lines().count() + 1;
                is_the_first || lines <= MOST_LINES
            }));
            if shown.len() >= clusters.len().min(LEAST_IN_FULL) && lines_of(&shown) <= MOST_LINES {
                break;
            }
        }
        shown
    }

    /// Each cause with all its cases. A traceback is shown once.
    fn every_failure(&self, clusters: &[Cluster<'_>]) -> Vec<String> {
        let mut logs = BTreeSet::new();
        let mut failure = |result: &CaseResult| {
            let mut result = result.clone();
            let stderr = result.stderr.take();
            result.stderr = stderr.filter(|log| logs.insert(log.clone()));
            self.failure(&result, Length::AtMost(LENGTHS[0]))
        };
        let causes = clusters.iter().enumerate().map(|(at, cluster)| {
            heading(clusters, at) + &Vec::from_iter(cluster.results().map(&mut failure)).join("\n")
        });
        causes.collect()
    }

    fn failure(&self, result: &CaseResult, length: Length) -> String {
        let mut details = self.corpus.details(result, length);
        details.line(
            "rerun",
            &rerun::command(result, self.profiles, self.options),
        );
        format!("{}\n{details}", result.heading())
    }
}

fn lines_of(texts: &[String]) -> usize {
    texts.iter().map(|text| text.lines().count() + 1).sum()
}

fn heading(clusters: &[Cluster<'_>], at: usize) -> String {
    let (number, cluster) = (at + 1, &clusters[at]);
    let (all, size) = (clusters.len(), cluster.size());
    format!("CAUSE {number} of {all}: {size}\n{}", cluster.details())
}

/// A line for each cause. It comes last, so that it is on the screen when the run ends.
fn overview(clusters: &[Cluster<'_>], failures: usize) -> String {
    let mut text = format!(
        "{} went wrong, probably from {}:\n",
        counted(failures, "case"),
        counted(clusters.len(), "cause")
    );
    for (number, cluster) in (1..).zip(clusters).take(MOST_LISTED) {
        let size = counted(cluster.others.len() + 1, "case");
        let standing = if cluster.fails_the_run() {
            ""
        } else {
            " (not required)"
        };
        let (id, title) = (
            &cluster.example.id,
            clip(&cluster.title(), TITLE_CHARACTERS),
        );
        text += &printable(&format!(
            "{number:>3}. {size:>9}  {id}{standing}: {title}\n"
        ));
    }
    if let Some(more @ 1..) = clusters.len().checked_sub(MOST_LISTED) {
        text += &format!("     and {more} more\n");
    }
    text
}

/// Whether it was skipped, and that makes the run exit with 1.
fn is_lacking(result: &CaseResult) -> bool {
    result.outcome == Outcome::Skipped && !result.is_acceptable()
}

fn show_skipped(results: &[&CaseResult]) {
    let mut skipped: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for result in results.iter().filter(|result| is_lacking(result)) {
        let cause = result.message.as_deref().unwrap_or_default();
        skipped.entry(cause).or_default().push(&result.id);
    }
    for (cause, ids) in skipped {
        let more = match ids.len() - 1 {
            0 => String::new(),
            more => format!(" and {more} more required cases"),
        };
        say(format_args!(
            "SKIP {}{more}\n{}",
            ids[0],
            Labelled::default().line("cause", cause)
        ));
    }
}
