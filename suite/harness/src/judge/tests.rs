use harnesscheck_protocol::harness::{Audit, Package, State};
use harnesscheck_reports::Delivery;
use harnesscheck_world::{Call, Detail};
use serde::de::DeserializeOwned;

use super::*;
use crate::observed::{Choice, Kill, Reading, Stored};
use crate::scenario::read;

const SCENARIO: &str = "
packages: {main: {id: a, version: '1', tools: [host_a], body: MARK-a}, twin: {like: main}, later: {like: main}}
steps: [install: main, install: twin, install: later, start: main, check: {state: completed}]";

fn yaml<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_value(serde_yaml::from_str(text).unwrap()).unwrap()
}

fn delivery(arrived: Tick, work_id: &str) -> Call {
    Call {
        name: "host_a".into(),
        worker: String::new(),
        detail: Detail::Tool {
            arguments: yaml("{n: 1}"),
            work_id: Some(work_id.into()),
            target: Some("local".into()),
            served_by: "local".into(),
            fence: None,
        },
        arrived,
        answered: Some(arrived + 1),
        succeeds: true,
        is_cut: false,
    }
}

/// A run in which `main` called `host_a` once, and completed with 7.
fn observed() -> Observed {
    let mut facts = Facts::default();
    for (label, hash) in [("main", "h1"), ("twin", "h1"), ("later", "h2")] {
        let package: Package = yaml(&format!(
            "{{id: a, version: '1', hash: {hash}, title: A, entry: e, owner: model}}"
        ));
        facts.installs.insert(label.into(), Ok(package));
    }
    let main = Evaluation {
        state: yaml("{state: completed, value: 7, verification: unverified}"),
        audit: Some(Audit::default()),
        records: vec![yaml(
            "{format: 2, evidence: [], outcomes: [], verifier_results: []}",
        )],
        ..Evaluation::new(Some("main".into()), 1, Ok("e1".into()))
    };
    facts.evaluations.insert("main".into(), main);
    facts.log.calls.push(delivery(2, "w1"));
    facts.mind = Some(yaml("{agent: a, content: learnt}"));
    Observed {
        facts,
        ..Observed::default()
    }
}

fn expected_of(expect: &str, observed: &Observed) -> String {
    let (_, case) = read(yaml(SCENARIO), yaml(&format!("{{{expect}}}"))).unwrap();
    let mismatches = judge(&case, observed);
    mismatches.into_iter().map(|wrong| wrong.expected).collect()
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let met = "value: 7, effects: [host_a: {n: 1}], same_hash: [main, twin], mind: {changed: {has: [learnt]}}";
    assert_eq!(expected_of(met, &observed()), "");
    for (expect, expected) in [
        ("state: cancelled", "main cancelled"),
        ("value: 8", "main completed with 8"),
        ("value_has: 8", "in its value"),
        ("failure: {class: [tool], phase: [run]}", "to fail as tool"),
        ("binding: {package: main}", "the Binding of main"),
        ("audit: {effects: {scope: []}}", "an audit record for each"),
        ("audit: {inferences: 1}", "1 audited inferences"),
        ("audit: {branches: {a: {value: 1}}}", "the audited branches"),
        ("audit: {programs: [a]}", "Program Values"),
        ("audit: {producers: 1}", "1 different inferences"),
        ("verified: true", "main verified"),
        ("records: {}", "records of the format"),
        ("effects: [host_a: {n: 2}]", "effects: host_a"),
        ("calls: [host_a, MARK-a]", "calls: host_a, MARK-a"),
        ("never: [host_a]", "no call to host_a"),
        ("at_most: {host_a: 0}", "at most 0"),
        ("exactly: {host_a: 2}", "exactly 2"),
        ("at_least: {host_a: 2}", "at least 2"),
        ("deliveries_at_most: {host_a: 0}", "at most 0 deliveries"),
        ("state: reconciling", "waiting for reconciliation"),
        ("requests: {MARK-a: {}}", "a model request for MARK-a"),
        ("installs: {main: {title: B}}", "the title of main"),
        ("same_hash: [main, later]", "one content identity"),
        ("distinct_hash: [main, twin]", "a content identity each"),
        ("catalog: [main]", "in the catalog"),
        ("mind: unchanged", "its Mind to stay"),
        ("mind: {changed: {has: [], sources: [main]}}", "sources"),
        ("answers: [refused]", "these answers"),
        ("any_of: [value: 1, value: 2]", "completed with 1"),
    ] {
        let found = expected_of(expect, &observed());
        assert!(found.contains(expected), "{expect}: {found}");
    }
}

#[test]
fn some_facts_fail_any_case() {
    let (mut repeated, mut checked, mut stalled) = (observed(), observed(), observed());
    repeated.facts.log.calls.push(delivery(4, "w1"));
    assert_eq!(expected_of("", &repeated), "host_a not sent again");

    let mut earlier = observed().facts;
    earlier.evaluations.get_mut("main").unwrap().state = State::Running;
    checked.notes.push((1, Note::Check(Box::new(earlier))));
    assert_eq!(
        expected_of("", &checked),
        "at a check between steps, main completed"
    );

    stalled.stall = Some(("main to end".into(), Stall::EndlessCalls(300)));
    assert_eq!(expected_of("value: 8", &stalled), "main to end");
}

#[test]
fn a_tool_that_nothing_calls_excuses_no_failure_after_a_restart() {
    let mut gave_up = observed();
    gave_up.facts.log.calls.clear();
    gave_up.facts.evaluations.get_mut("main").unwrap().state =
        yaml("{state: failed, failure: {class: internal, message: restarted}}");
    gave_up.facts.kills.push(Kill {
        at: 2,
        worker: String::new(),
        unfinished: vec!["main".into()],
    });
    for (body, is_lawful) in [("(call host_a)", true), ("(call host_ab)", false)] {
        let scenario = format!("package: {{id: a, version: '1', tools: [host_a], body: {body}}}");
        let (_, case) = read(yaml(&scenario), yaml("{value: 7}")).unwrap();
        gave_up.facts.installs.retain(|label, _| label == "main");
        assert_eq!(judge(&case, &gave_up).is_empty(), is_lawful, "{body}");
    }
}

/// The run of `observed`, with a default, and two readings that agree with it.
fn read_twice() -> Observed {
    let mut run = observed();
    run.facts.accepted.push("main".into());
    let choice = |objective: Option<&str>| Choice {
        reference: yaml("{id: a, version: '1'}"),
        accepted: 1,
        objective: objective.map(String::from),
    };
    run.facts.evaluations.get_mut("main").unwrap().choice = Some(choice(None));
    run.facts
        .defaults
        .insert("goal".into(), choice(Some("goal")));
    for _ in 0..2 {
        let stored = Stored {
            state: run.facts.evaluations["main"].state.clone(),
            binding: yaml("{evaluation: e1, id: a, version: '1', hash: h1}"),
            audit: yaml(
                "{effects: [{work_id: w1, tool: host_a, principal: operator, scope: [host_a]}]}",
            ),
            records: None,
        };
        let default = yaml("{evaluation: e2, id: a, version: '1', hash: h1, inherited_from: goal}");
        run.readings.push(Reading {
            catalog: Vec::from_iter(run.facts.installed("main").cloned()),
            evaluations: [("main".into(), stored)].into(),
            defaults: [("goal".into(), Ok(default))].into(),
        });
    }
    run
}

#[test]
fn each_part_of_a_reading_can_fail() {
    fn main(reading: &mut Reading) -> &mut Stored {
        reading.evaluations.get_mut("main").unwrap()
    }
    assert_eq!(expected_of("", &read_twice()), "");
    let fails = |expected: &str, change: fn(&mut Reading)| {
        let mut run = read_twice();
        change(&mut run.readings[1]);
        let found = expected_of("", &run);
        assert!(
            found.contains(&format!("after a restart, {expected}")),
            "{found}"
        );
    };
    fails("the catalog", |reading| reading.catalog[0].title.clear());
    fails("the Binding", |reading| main(reading).binding = None);
    fails("one audit record", |reading| {
        main(reading).audit.effects.clear()
    });
    fails("main to stay", |reading| {
        main(reading).state = State::Running
    });
    fails("the audit of main", |reading| {
        main(reading).audit.inferences = yaml("[{id: i, parent: e1}]")
    });
    fails("a new Evaluation", |reading| {
        reading.defaults = [("goal".into(), Ok(None))].into()
    });
}

#[test]
fn delivery_is_told_by_what_became_of_an_interrupted_call() {
    let mut facts = observed().facts;
    let of =
        |facts: &Facts, tool: &str| facts.delivery(&yaml(&format!("tools: {{host_a: {tool}}}")));
    facts.log.kills.push(5);
    assert_eq!(of(&facts, "{}"), None);
    facts.log.calls[0].answered = None;
    assert_eq!(of(&facts, "{}"), Some(Delivery::AtMostOnce));
    facts.log.calls.push(delivery(6, "w1"));
    assert_eq!(of(&facts, "{}"), Some(Delivery::AtLeastOnce));
    assert_eq!(of(&facts, "{idempotent: true}"), None);
}
