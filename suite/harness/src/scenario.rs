//! Reading a Harness case, and refusing one that could not mean what it says.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::lay_over;
use harnesscheck_engine::Vocabulary;
use harnesscheck_world::{Trigger, WorldConfig, markers_in};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::MAIN;
use super::expect::{Alternatives, Expect, Install};
use super::package::Package;
use super::steps::{Crash, Host, Step, Worker};

/// The most tools that a case may have: some runtimes can register no more.
pub(super) const MAX_TOOLS: usize = 16;

const LEASE_MS: u64 = 1000;

#[derive(Debug)]
pub(super) struct Scenario {
    pub(super) packages: BTreeMap<String, Package>,
    pub(super) world: WorldConfig,
    pub(super) host: Host,
    pub(super) workers: BTreeMap<String, Worker>,
    pub(super) lease_ms: u64,
    pub(super) steps: Vec<Step>,
    pub(super) crash: Option<Crash>,
    pub(super) expect: Alternatives,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    package: Option<Value>,
    #[serde(default)]
    packages: BTreeMap<String, Value>,
    #[serde(default)]
    world: WorldConfig,
    #[serde(default)]
    host: Host,
    #[serde(default)]
    workers: BTreeMap<String, Worker>,
    lease_ms: Option<u64>,
    steps: Option<Vec<Step>>,
    crash: Option<Crash>,
}

impl Scenario {
    pub(super) fn read(scenario: Value, expect: Value) -> Result<Self, String> {
        let vocabulary = Vocabulary::of(&scenario);
        let mut written: Written = harnesscheck_corpus::parse("", scenario)?;
        written
            .packages
            .extend(written.package.map(|main| (MAIN.to_owned(), main)));
        let mut scenario = Self {
            packages: read_packages(&written.packages)?,
            world: written.world,
            host: written.host,
            workers: written.workers,
            lease_ms: written.lease_ms.unwrap_or(LEASE_MS),
            steps: match written.steps {
                Some(steps) => steps,
                None => harnesscheck_corpus::parse(
                    "steps",
                    json!([{"install": MAIN}, {"start": MAIN}]),
                )?,
            },
            crash: written.crash,
            expect: harnesscheck_corpus::parse("expect", expect)?,
        };
        for package in scenario.packages.values() {
            for tool in &package.tools {
                scenario.world.tools.entry(tool.clone()).or_default();
            }
            let markers = markers_in(&package.entry())
                .into_iter()
                .map(String::from)
                .collect();
            scenario.world.programs.push(markers);
        }
        scenario.attach_failure_to_install();
        scenario.check()?;
        scenario.refuse_vacuous_checks(&vocabulary)?;
        Ok(scenario)
    }

    /// With no Evaluation `main`, a `failure` at the top is about the install of that name.
    fn attach_failure_to_install(&mut self) {
        if self.evaluation_labels().any(|label| label == MAIN) {
            return;
        }
        for expect in &mut self.expect.0 {
            if let Some(main) = expect
                .evaluations
                .get_mut(MAIN)
                .filter(|it| it.failure.is_some())
            {
                let failure = main.failure.take();
                expect.evaluations.remove(MAIN);
                expect.installs.insert(
                    MAIN.into(),
                    Install {
                        failure,
                        ..Install::default()
                    },
                );
            }
        }
    }

    fn evaluation_labels(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Start(start) => Some(start.label()),
            _ => None,
        })
    }

    /// The final alternatives, and those of each `check` step.
    pub(super) fn expectations(&self) -> impl Iterator<Item = &Expect> {
        let checks = self.steps.iter().filter_map(|step| match step {
            Step::Check(check) => Some(&check.0),
            _ => None,
        });
        checks.flatten().chain(&self.expect.0)
    }

    /// A misspelt name would make a check that cannot fail, so every name must be known.
    fn check(&self) -> Result<(), String> {
        self.world.check()?;
        if self.world.tools.len() > MAX_TOOLS {
            return Err(format!("it has more than {MAX_TOOLS} tools"));
        }
        let sources = self
            .packages
            .values()
            .flat_map(|package| package.sources().into_values());
        let sources: Vec<String> = sources.collect();
        let mut calls: BTreeSet<&str> = sources.iter().flat_map(|text| markers_in(text)).collect();
        calls.extend(
            self.world
                .tools
                .keys()
                .chain(self.world.model.keys())
                .map(String::as_str),
        );
        let packages = self.packages.keys().map(String::as_str).collect();
        let call = |name: &str| known("tool or marker", name, &calls);
        let package = |label: &str| known("package", label, &packages);

        let (mut installed, mut started) = (BTreeSet::new(), BTreeSet::new());
        let workers = self.workers.keys().map(String::as_str).collect();
        if !self
            .workers
            .keys()
            .all(|name| harnesscheck_corpus::is_name(name))
            || (self.workers.values().all(|it| it.late) && !self.workers.is_empty())
        {
            return Err("workers have lower-case names, and one is not `late`".into());
        }
        for step in &self.steps {
            let step = match step {
                Step::Race(step)
                    if matches!(**step, Step::Approve(_) | Step::Recover | Step::Complete(_)) =>
                {
                    step
                }
                step => step,
            };
            match step {
                Step::Race(_) => {
                    return Err("only `approve`, `recover` and `complete` can race".into());
                }
                Step::Via(name) | Step::Join(name) => known("worker", name, &workers)?,
                Step::Kill(_) | Step::Freeze(_) | Step::Complete(_) if workers.is_empty() => {
                    return Err("`kill`, `freeze` and `complete` need `workers`".into());
                }
                Step::Kill(name) | Step::Freeze(name) => {
                    known("worker", name, &workers).or_else(|_| call(name))?
                }
                Step::Complete(it) => call(&it.call).and(known(
                    "Evaluation",
                    it.to.as_deref().unwrap_or(MAIN),
                    &started,
                ))?,
                Step::Verify(name) => call(name).and(known("Evaluation", MAIN, &started))?,
                Step::Invalidate(_) => known("Evaluation", MAIN, &started)?,
                Step::Install(label) if !installed.insert(&**label) => {
                    return Err(format!(
                        "{label} is installed twice; use a package `like` it"
                    ));
                }
                Step::Start(start) if !started.insert(start.label()) => {
                    return Err(format!("two Evaluations are labelled {}", start.label()));
                }
                Step::Install(label) => package(label)?,
                Step::Default {
                    package: label,
                    hash_of,
                    ..
                } => {
                    package(label)?;
                    let installed = |label| known("installed package", label, &installed);
                    hash_of.as_deref().map_or(Ok(()), installed)?;
                }
                Step::Rewrite {
                    package: label,
                    with,
                } => {
                    known("installed package", label, &installed)?;
                    with.as_deref().map_or(Ok(()), package)?;
                }
                Step::Start(start) => {
                    start.package.as_deref().map_or(Ok(()), package)?;
                    start.verifiers.iter().try_for_each(|name| call(name))?;
                    let installed = |label| known("installed package", label, &installed);
                    start.hash_of.as_deref().map_or(Ok(()), installed)?;
                }
                Step::Await(label)
                | Step::Approve(label)
                | Step::Deny(label)
                | Step::ApproveAgain(label)
                | Step::Cancel(label) => known("Evaluation", label, &started)?,
                Step::Hold(name) | Step::Reach(name) | Step::Release(name) => call(name)?,
                _ => {}
            }
        }
        for trigger in self.crash.iter().flat_map(Crash::triggers) {
            if let Trigger::At { name, .. } = trigger {
                call(&name)?;
            }
        }
        for expect in self.expectations() {
            expect.call_names().try_for_each(|name| call(name))?;
            let mut labels = expect.package_labels();
            labels.try_for_each(|label| known("installed package", label, &installed))?;
            for (label, evaluation) in &expect.evaluations {
                known("Evaluation", label, &started)?;
                let at = evaluation
                    .failure
                    .as_ref()
                    .and_then(|failure| failure.at.as_ref());
                if let Some(text) = at.filter(|text| !sources.iter().any(|it| it.contains(*text))) {
                    return Err(format!("failure.at: no package holds {text:?}"));
                }
            }
        }
        Ok(())
    }
}

pub(super) fn known(kind: &str, name: &str, names: &BTreeSet<&str>) -> Result<(), String> {
    names
        .contains(name)
        .then_some(())
        .ok_or_else(|| format!("there is no {kind} {name}"))
}

fn read_packages(written: &BTreeMap<String, Value>) -> Result<BTreeMap<String, Package>, String> {
    let read = |label: &String| {
        let key = format!("packages.{label}");
        let package: Package =
            harnesscheck_corpus::parse(&key, resolve_like(label, written, written.len())?)?;
        package.check().map_err(|why| format!("{key}: {why}"))?;
        Ok((label.clone(), package))
    };
    written.keys().map(read).collect()
}

fn resolve_like(label: &str, all: &BTreeMap<String, Value>, depth: usize) -> Result<Value, String> {
    let mut package = all
        .get(label)
        .ok_or(format!("there is no package {label}"))?
        .clone();
    let Some(like) = package.as_object_mut().and_then(|keys| keys.remove("like")) else {
        return Ok(package);
    };
    let depth = depth
        .checked_sub(1)
        .ok_or("the packages are `like` each other in a circle")?;
    let mut model = resolve_like(like.as_str().unwrap_or_default(), all, depth)?;
    lay_over(&mut model, package);
    Ok(model)
}
