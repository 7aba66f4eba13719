//! Reading a case, and refusing one that could not mean what it says.

use harnesscheck_corpus::{Values, Variable, parse};
use harnesscheck_engine::Vocabulary;
use serde_json::{Value, json};

use super::expect::Expect;
use super::setup::Scenario;
use super::steps::{Options, Step};
use super::tree::ensure_inside;
use crate::observed::Verb;

pub(crate) const VARIABLES: &[Variable] = &[
    Variable::late("root", 0, r"\$ROOT\b"),
    Variable::late("harness", 0, r"\$HARNESS\b"),
    Variable::late("bundle", 0, r"\$BUNDLE\b"),
    Variable::late("launcher_folder", 0, r"\$LAUNCHER_FOLDER\b"),
    Variable::late("hash", 1, r"\$HASH([0-9]+)"),
    Variable::late("short_hash", 1, r"\$SHORT([0-9]+)"),
    Variable::late("source", 1, r"\$SOURCE([0-9]+)"),
    Variable::late("commit", 1, r"\$COMMIT([0-9]+)"),
    Variable::late("short_commit", 1, r"\$ABBREVIATED([0-9]+)"),
    Variable::late("tip", 1, r"\$TIP_([A-Za-z0-9_-]+(?:[./][A-Za-z0-9_-]+)*)"),
];

/// The specification's names of files, fields and arguments, which a case may expect to be absent.
const WORDS: &str = "campaign worktree knowledge .kapso .claude .agents .codex harnesses sessions skills agents
    hooks.json harness-hooks.json harness-agents.json harness-agents launch.json run_state.json solution.json
    status.json session.json trajectory.yaml kapso_task.md harness harness_setup learning_harness verification
    tools model gated-knowledge WebSearch WebFetch --search";

/// A misspelt variable of format 1 is not migrated, so it is found as a misspelling of one of these.
const FORMAT_1_WORDS: &str =
    "$ROOT $HARNESS $BUNDLE $LAUNCHER_FOLDER $HASH1 $SHORT1 $SOURCE1 $COMMIT1 $ABBREVIATED1";

/// The case's own expectation, `last`, becomes one more `expect` step.
pub(crate) fn read(mut written: Value, last: Value) -> Result<(Scenario, Vec<Expect>), String> {
    let mut expectations = Vec::new();
    let steps = written.get_mut("steps").and_then(Value::as_array_mut);
    for step in steps.into_iter().flatten() {
        if let Some(verb) = step.as_str() {
            *step = json!({verb: {}});
        }
        expectations.extend(step.get("expect").cloned());
    }
    let words = Vocabulary::of(&written);
    let mut scenario: Scenario = parse("", written)?;
    if scenario.steps.is_empty() {
        scenario.steps.push(Step::Check(Options::default()));
    }
    scenario
        .steps
        .push(Step::Expect(parse("expect", last.clone())?));
    expectations.push(last);
    check_paths(&scenario)?;
    let expectations = read_expectations(&scenario, expectations, words)?;
    if expectations.iter().rev().skip(1).any(Expect::is_refusal) {
        return Err("steps: only the case's own `expect` may accept a refusal".into());
    }
    Ok((scenario, expectations))
}

/// Each of these names becomes part of a path.
fn check_paths(scenario: &Scenario) -> Result<(), String> {
    let lists = [
        &scenario.also_at,
        &scenario.skills,
        &scenario.agents,
        &scenario.programs,
    ];
    let packages = scenario.python.iter().flatten();
    (lists.into_iter().flatten())
        .chain(&scenario.at)
        .chain(scenario.hooks.keys())
        .chain(packages.flat_map(|(name, version)| version.iter().chain([name])))
        .try_for_each(|name| ensure_inside(name))
}

/// Parses the expectation of each `expect` step, and checks it against the steps before it.
fn read_expectations(
    scenario: &Scenario,
    written: Vec<Value>,
    mut words: Vocabulary,
) -> Result<Vec<Expect>, String> {
    let mut defined = add_generated_names(scenario, &mut words);
    let (mut written, mut expectations) = (written.into_iter(), Vec::new());
    let (mut verb, mut loads, mut has_a_snapshot) = (Verb::default(), 0, false);
    for step in &scenario.steps {
        verb = step.verb().unwrap_or(verb);
        match step {
            Step::Load(_) => {
                loads += 1;
                for name in ["hash", "short_hash", "source"] {
                    defined.set_for(name, loads, "");
                }
            }
            Step::Snapshot(_) => has_a_snapshot = true,
            Step::Expect(_) => {
                let written = written.next().unwrap_or_default();
                check_variables(&defined.fill_text(&written.to_string()))?;
                let expect: Expect = parse("expect", written)?;
                if expect.unchanged && !has_a_snapshot {
                    return Err("`unchanged` needs a `snapshot` step".into());
                }
                expect.check_keys(verb)?;
                expect.check_patterns(verb, &words)?;
                expectations.push(expect);
            }
            _ => {}
        }
    }
    Ok(expectations)
}

/// Adds the words of what the runner generates, and returns the variables of the commits that it makes.
fn add_generated_names(scenario: &Scenario, words: &mut Vocabulary) -> Values {
    let mut defined = Values::default();
    words.add(WORDS);
    words.add(FORMAT_1_WORDS);
    VARIABLES
        .iter()
        .for_each(|variable| words.add(variable.name));
    for name in scenario.skills.iter().chain(&scenario.agents) {
        words.add(&format!("ABOUT-{name} BODY-{name} agents.{name}"));
    }
    let campaign = scenario.campaign.iter();
    for branch in campaign.flat_map(|campaign| campaign.branches.keys()) {
        words.add(&format!("$TIP_{branch} OUTPUT-{branch}"));
        defined.set_for("tip", branch, "");
    }
    let pushed = scenario.steps.iter().filter_map(|step| match step {
        Step::Push(remotes) => Some(remotes),
        _ => None,
    });
    let commits = pushed
        .chain([&scenario.remotes])
        .flat_map(|remotes| remotes.values().flatten());
    for number in 1..=commits.count() {
        defined.set_for("commit", number, "");
        defined.set_for("short_commit", number, "");
    }
    defined
}

/// A variable that is left in `text` would stay as it is written, and anything would differ from it.
fn check_variables(text: &str) -> Result<(), String> {
    let place = |variable: &Variable| text.find(&format!("{{{{ {}(", variable.name));
    let left = VARIABLES.iter().find_map(place);
    match left.and_then(|place| text[place..].split_inclusive("}}").next()) {
        Some(variable) => Err(format!("the scenario has no {variable} at this `expect`")),
        None => Ok(()),
    }
}

#[test]
fn a_variable_needs_the_step_that_defines_it() {
    let expect = json!({"result": {"harness": {"hash": {"$not": "{{ hash(2) }}"}}}});
    assert!(read(json!({"steps": ["load", "load"]}), expect.clone()).is_ok());
    let refusal = read(json!({"steps": ["load"]}), expect).err();
    assert!(refusal.is_some_and(|why| why.contains("no {{ hash(2) }}")));
}
