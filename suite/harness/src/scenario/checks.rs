//! Refusing a case with an unknown name, or with an expectation that could not fail.

use std::collections::BTreeSet;

use harnesscheck_corpus::is_name;
use harnesscheck_engine::Vocabulary;
use harnesscheck_world::{Trigger, markers_in};

use super::expect::{Alternatives, Evaluation, Expect, Expectations, Mind, State};
use super::names::MAIN;
use super::package::Package;
use super::setup::{MAX_TOOLS, Scenario};
use super::steps::{Crash, ReadBack, Step};

/// All the things of one kind, such as `worker`, that a scenario has so far.
struct Names<'a>(&'static str, BTreeSet<&'a str>);

impl<'a> Names<'a> {
    fn of(kind: &'static str, names: impl IntoIterator<Item = &'a String>) -> Self {
        Self(kind, names.into_iter().map(String::as_str).collect())
    }

    fn have(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<(), String> {
        let mut names = names.into_iter();
        match names.find(|name| !self.1.contains(name.as_ref())) {
            Some(unknown) => Err(format!("there is no {} {}", self.0, unknown.as_ref())),
            None => Ok(()),
        }
    }
}

struct Checker<'a> {
    scenario: &'a Scenario,
    vocabulary: &'a Vocabulary,
    /// The text of every file of every package.
    sources: &'a [String],
    calls: Names<'a>,
    packages: Names<'a>,
    workers: Names<'a>,
    installed: Names<'a>,
    started: Names<'a>,
    objectives: Names<'a>,
}

pub(super) fn check(
    scenario: &Scenario,
    expectations: &Expectations,
    vocabulary: &Vocabulary,
) -> Result<(), String> {
    let Scenario { world, workers, .. } = scenario;
    world.check()?;
    if world.tools.len() > MAX_TOOLS {
        return Err(format!("it has more than {MAX_TOOLS} tools"));
    }
    let all_are_late = !workers.is_empty() && workers.values().all(|worker| worker.late);
    if all_are_late || !workers.keys().all(|name| is_name(name)) {
        return Err("workers have lower-case names, and one is not `late`".into());
    }
    if scenario.read_back == Some(ReadBack::AlsoAfterARestart) && !workers.is_empty() {
        return Err("`read_back` cannot restart a runtime that has `workers`".into());
    }
    let sources = scenario.packages.values().flat_map(Package::sources);
    let sources = Vec::from_iter(sources.map(|(_, text)| text));
    let configured = world.tools.keys().chain(world.model.keys());
    let mut calls = Names::of("tool or marker", configured);
    let markers = sources.iter().flat_map(|text| markers_in(text));
    calls.1.extend(markers);
    let mut checker = Checker {
        scenario,
        vocabulary,
        sources: &sources,
        calls,
        packages: Names::of("package", scenario.packages.keys()),
        workers: Names::of("worker", workers.keys()),
        installed: Names::of("installed package", []),
        started: Names::of("Evaluation", []),
        objectives: Names::of("default for", []),
    };
    let mut checks = expectations.checks.iter();
    for step in &scenario.steps {
        checker.check_step(step)?;
        if let Step::Check(_) = step
            && let Some(check) = checks.next()
        {
            if check.0.iter().any(Expect::asks_nothing) {
                return Err("a `check` step asks nothing".into());
            }
            let checked = checker.check_expectation(check);
            checked.map_err(|why| format!("at a `check` step, {why}"))?;
        }
    }
    for trigger in scenario.crash.iter().flat_map(Crash::triggers) {
        if let Trigger::At { name, .. } = trigger {
            checker.calls.have([name])?;
        }
    }
    check_tool_lists(scenario)?;
    checker.check_expectation(&expectations.last)
}

/// A list may name a tool that does not exist, but a misspelt one would deny by accident.
fn check_tool_lists(scenario: &Scenario) -> Result<(), String> {
    let mut tools = Vocabulary::default();
    scenario.world.tools.keys().for_each(|name| tools.add(name));
    let leases = scenario.steps.iter().filter_map(|step| match step {
        Step::Start(start) => start.lease.as_ref(),
        _ => None,
    });
    let mut listed = scenario.tool_lists().chain(leases).flatten();
    listed.try_for_each(|name| tools.check_absent_name(name))
}

impl<'a> Checker<'a> {
    fn check_step(&mut self, step: &'a Step) -> Result<(), String> {
        match step {
            Step::Race(step) => match **step {
                Step::Approve(_) | Step::Recover | Step::Complete(_) => self.check_step(step),
                _ => Err("only `approve`, `recover` and `complete` can race".into()),
            },
            Step::Via(name) | Step::Join(name) => self.workers.have([name]),
            Step::Kill(_) | Step::Freeze(_) | Step::Complete(_) if self.workers.1.is_empty() => {
                Err("`kill`, `freeze` and `complete` need `workers`".into())
            }
            Step::Kill(name) | Step::Freeze(name) => {
                self.workers.have([name]).or(self.calls.have([name]))
            }
            Step::Complete(completion) => {
                self.calls.have([&completion.call])?;
                self.started.have([completion.evaluation()])
            }
            Step::Verify(name) => self.calls.have([name]).and(self.started.have([MAIN])),
            Step::Invalidate(_) => self.started.have([MAIN]),
            Step::Install(label) => match self.installed.1.insert(label) {
                true => self.packages.have([label]),
                false => Err(format!(
                    "{label} is installed twice; use a package `like` it"
                )),
            },
            Step::Default(default) => {
                self.objectives.1.insert(&default.objective);
                self.packages.have([&default.package])?;
                self.installed.have(&default.hash_of)
            }
            Step::Rewrite { package, with } => {
                self.installed.have([package]).and(self.packages.have(with))
            }
            Step::Start(start) => {
                if !self.started.1.insert(start.label()) {
                    return Err(format!("two Evaluations are labelled {}", start.label()));
                }
                self.packages.have(&start.package)?;
                self.calls.have(&start.verifiers)?;
                self.installed.have(&start.hash_of)
            }
            Step::Await(label)
            | Step::Approve(label)
            | Step::Deny(label)
            | Step::ApproveAgain(label)
            | Step::Cancel(label) => self.started.have([label]),
            Step::Hold(name) | Step::Reach(name) | Step::Release(name) => self.calls.have([name]),
            _ => Ok(()),
        }
    }

    fn check_expectation(&self, alternatives: &Alternatives) -> Result<(), String> {
        for expect in &alternatives.0 {
            self.calls.have(expect.call_names())?;
            self.installed.have(expect.package_labels())?;
            self.started.have(expect.evaluations.keys())?;
            self.objectives.have(expect.defaults.keys())?;
            for evaluation in expect.evaluations.values() {
                // Among alternatives, a shared value is meant for those that complete.
                if alternatives.0.len() == 1 && has_an_unread_value(evaluation) {
                    return Err(
                        "a `value` is compared only if the Evaluation is to complete".into(),
                    );
                }
                for text in evaluation.failure.iter().flat_map(|failure| &failure.at) {
                    if !self.sources.iter().any(|source| source.contains(text)) {
                        return Err(format!("failure.at: no package holds {text:?}"));
                    }
                }
            }
            let is_tool = |name: &&String| self.scenario.world.tools.contains_key(*name);
            if let Some(tool) = expect.requests.keys().find(is_tool) {
                return Err(format!("requests: {tool} is a tool, and no marker"));
            }
            for (key, labels) in [
                ("same_hash", &expect.same_hash),
                ("distinct_hash", &expect.distinct_hash),
            ] {
                if BTreeSet::from_iter(labels).len() == 1 {
                    return Err(format!("{key} needs two packages"));
                }
            }
            let (in_the_mind, sources) = match &expect.mind {
                Some(Mind::Changed { lacks, sources, .. }) => (&lacks[..], &sources[..]),
                _ => Default::default(),
            };
            self.started.have(sources)?;
            let in_requests = expect.requests.values().flat_map(|wanted| &wanted.lacks);
            let mut absent = in_requests.chain(&expect.never_shown).chain(in_the_mind);
            absent.try_for_each(|word| self.vocabulary.check_absent_text(&word.0))?;
        }
        Ok(())
    }
}

fn has_an_unread_value(wanted: &Evaluation) -> bool {
    let ends_otherwise = wanted.state.is_some_and(|state| state != State::Completed);
    wanted.names_a_value() && (wanted.failure.is_some() || ends_otherwise)
}
