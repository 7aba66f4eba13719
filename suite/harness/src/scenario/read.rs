//! Reading a case into what the driver needs, and what the judge needs.

use std::collections::BTreeMap;

use harnesscheck_corpus::{lay_over, parse};
use harnesscheck_engine::Vocabulary;
use harnesscheck_world::{WorldConfig, markers_in};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::checks::check;
use super::expect::{Alternatives, Expect, Expectations, Install};
use super::names::MAIN;
use super::package::Package;
use super::setup::Scenario;
use super::steps::{Crash, Host, Inspection, ReadBack, Step, Worker};

const LEASE_MS: u64 = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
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
    read_back: Option<ReadBack>,
}

pub(crate) fn read(scenario: Value, expect: Value) -> Result<(Scenario, Expectations), String> {
    let vocabulary = Vocabulary::of(&scenario);
    let steps = scenario.get("steps").and_then(Value::as_array);
    let steps = steps.into_iter().flatten();
    let checks = Value::from_iter(steps.filter_map(|step| step.get("check").cloned()));
    let mut written: Written = parse("", scenario)?;
    if let Some(main) = written.package {
        written.packages.insert(MAIN.into(), main);
    }
    let (packages, mut world) = (read_packages(&written.packages)?, written.world);
    for package in packages.values() {
        for tool in &package.tools {
            world.tools.entry(tool.clone()).or_default();
        }
        let entry = package.entry();
        let markers = markers_in(&entry).into_iter().map(String::from);
        world.programs.push(markers.collect());
    }
    let steps = match written.steps {
        Some(steps) => steps,
        None => parse("steps", json!([{"install": MAIN}, {"start": MAIN}]))?,
    };
    let mut last: Alternatives = parse("expect", expect)?;
    let starts_main = |step: &Step| matches!(step, Step::Start(start) if start.label() == MAIN);
    if !steps.iter().any(starts_main) {
        last.0.iter_mut().for_each(move_failure_to_install);
    }
    let scenario = Scenario {
        packages: packages.clone(),
        world: world.clone(),
        host: written.host,
        workers: written.workers,
        lease_ms: written.lease_ms.unwrap_or(LEASE_MS),
        steps,
        crash: written.crash,
        read_back: written.read_back,
        at_the_end: Inspection::of(&last),
    };
    let expectations = Expectations {
        checks: parse("steps", checks)?,
        last,
        packages,
        world,
        has_workers: !scenario.workers.is_empty(),
    };
    check(&scenario, &expectations, &vocabulary)?;
    Ok((scenario, expectations))
}

/// With no Evaluation `main`, a `failure` at the top is about the install of that name.
fn move_failure_to_install(expect: &mut Expect) {
    let main = expect.evaluations.get_mut(MAIN);
    if let Some(failure) = main.and_then(|main| main.failure.take()) {
        expect.evaluations.remove(MAIN);
        let mut install = Install::default();
        install.failure.replace(failure);
        expect.installs.insert(MAIN.into(), install);
    }
}

fn read_packages(written: &BTreeMap<String, Value>) -> Result<BTreeMap<String, Package>, String> {
    let read = |label: &String| {
        let key = format!("packages.{label}");
        let package: Package = parse(&key, resolve_like(label, written, written.len())?)?;
        package.check().map_err(|why| format!("{key}: {why}"))?;
        Ok((label.clone(), package))
    };
    written.keys().map(read).collect()
}

fn resolve_like(label: &str, all: &BTreeMap<String, Value>, depth: usize) -> Result<Value, String> {
    let package = all.get(label).cloned();
    let mut package = package.ok_or(format!("there is no package {label}"))?;
    let Some(like) = package.as_object_mut().and_then(|keys| keys.remove("like")) else {
        return Ok(package);
    };
    if depth == 0 {
        return Err("the packages are `like` each other in a circle".into());
    }
    let mut original = resolve_like(like.as_str().unwrap_or_default(), all, depth - 1)?;
    lay_over(&mut original, package);
    Ok(original)
}
