//! What holds for any source: no panic, and a stored machine goes on like the original.

use harnesscheck_hns::{
    Compiler, Environment, Failure, FailureKind, Loaded, Machine, Program, Request, Span, Step,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

#[path = "fuzz/property.rs"]
mod property;

fn load(text: &str) -> Loaded {
    property::holds(text.as_bytes());
    property::load(text.as_bytes())
}

fn package(functions: &str, body: &str) -> String {
    let types = "(types (record R (a Int)) (union U (p (a Int)) (q)))";
    format!(
        "(manifest (id a) (version 1) (title a) (capabilities (tools t))) (contract) {functions} \
         (eval (requires (tools t)) {types} {body})"
    )
}

fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_value(json!(value)).unwrap()
}

/// Answers each effect with 1, passing the machine through `pause` at each.
fn finish(
    program: &Program,
    mut machine: Machine,
    pause: fn(&Machine) -> Machine,
    steps: &mut usize,
) -> Result<Value, Failure> {
    loop {
        let answer = match machine.advance(program, &Compiler::default().limits, steps) {
            Step::Ended(outcome) => return outcome,
            Step::Asks(Request::Par(branches), _) => {
                let results = branches.into_iter().map(|(name, branch)| {
                    Ok((name, finish(program, pause(&branch), pause, steps)?))
                });
                results.collect()
            }
            Step::Asks(Request::Infer(_), _) => {
                Err(Failure::new(FailureKind::Inference, "no model"))
            }
            Step::Asks(..) => Ok(json!(1)),
        };
        machine = pause(&machine);
        machine.resume(answer);
    }
}

fn run(program: &Program, pause: fn(&Machine) -> Machine) -> Result<Value, Failure> {
    let name = String::new;
    let environment = Environment {
        agent: name(),
        evaluation: name(),
        principal: name(),
        objective: None,
    };
    finish(program, Machine::new(program, &environment), pause, &mut 0)
}

/// Expressions that are mostly well formed, and often well typed.
fn expression() -> impl Strategy<Value = String> {
    let leaves = vec![
        "0",
        "1",
        "x",
        "y",
        "2.5",
        "true",
        "\"s\"",
        "9223372036854775807",
        "(call t)",
        "(list)",
        "(variant U.q)",
    ];
    let forms = vec![
        "(seq (bind x #1) #2)",
        "(seq (bind y #1) #2 y)",
        "(add #1 #2)",
        "(div #1 #2)",
        "(if (eq #1 1) #2 #2)",
        "(list #1 #2)",
        "(fallback #1 #2)",
        "(map (list #1) x #2)",
        "(decode Int #1)",
        "(get (dict (a #1)) b)",
        "(get (record R (a #1)) a)",
        "(par (branch a #1) (branch b #2))",
        "(and (is Int #1) #2)",
        "(call t (a #1 #2))",
        "(infer #1)",
        "(f (n #1))",
        "(match #1 ((case U.p (a y)) y) ((case U.q) #2))",
        "(variant U.p (a #1))",
        "(#1 #2)",
        "(seq #1 #2)",
    ];
    prop::sample::select(leaves)
        .prop_map(String::from)
        .prop_recursive(3, 16, 2, move |inner| {
            let parts = (prop::sample::select(forms.clone()), inner.clone(), inner);
            parts.prop_map(|(form, one, two)| form.replace("#1", &one).replace("#2", &two))
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_accepted_program_never_goes_wrong_and_resumes_alike(body in expression()) {
        let loaded = load(&package("(fn f (params (n Int)) (returns Int) (body (add n 1)))", &body));
        prop_assert_eq!(loaded.package.is_none(), loaded.findings.iter().any(|finding| finding.is_failure()));
        if let Some(package) = loaded.package {
            let outcome = run(&package.program, Machine::clone);
            prop_assert!(outcome.as_ref().err().is_none_or(Failure::is_catchable), "{outcome:?}");
            prop_assert_eq!(run(&stored(&package.program), stored), outcome);
            prop_assert_eq!(load(&package.canonical).package.map(|again| again.hash), Some(package.hash));
        }
    }

    #[test]
    fn a_span_lies_in_its_source(noise in r#"[()";\\ \né.a1$]{0,12}"#, body in expression(), place in 0..400_usize) {
        let mut text = package("", &body);
        text.insert_str(place.min(text.len()), &noise);
        for span in load(&text).findings.iter().filter_map(Span::of) {
            prop_assert!(text.get(span.bytes.clone()).is_some());
            prop_assert_eq!(text[..span.bytes.start].matches('\n').count() + 1, span.line);
        }
    }
}

fn doubling(first: &str, next: &str, times: usize) -> String {
    let steps = (0..times).map(|n| {
        next.replace("OLD", &format!("v{n}"))
            .replace("NEW", &format!("v{}", n + 1))
    });
    first.to_owned() + &String::from_iter(steps)
}

#[test]
fn a_small_program_cannot_grow_without_bound() {
    let values = doubling(
        "(bind v0 (to-json 1))",
        "(bind NEW (to-json (list OLD OLD)))",
        40,
    );
    let functions = doubling(
        "(fn v0 (params) (returns Int) (body 0))",
        "(fn NEW (params) (returns Int) (body (seq (map (list 1 2) x (OLD)) 0)))",
        30,
    );
    for source in [
        package("", &format!("(seq {values})")),
        package(&functions, "(v30)"),
    ] {
        let failure = run(&load(&source).package.unwrap().program, Machine::clone).unwrap_err();
        assert_eq!(failure.kind, FailureKind::Resource);
    }
    let types = doubling(
        "(bind v0 1)",
        "(bind NEW (par (branch a OLD) (branch b OLD)))",
        60,
    );
    assert_eq!(
        load(&package("", &format!("(seq {types})"))).findings[0].code,
        "size-limit"
    );
}

#[test]
fn the_language_card_is_yao_and_small() {
    let card = harnesscheck_hns::LANGUAGE_CARD;
    assert!(card.len() <= 2048);
    assert!(
        load(&package(&format!("(mind {card})"), "1"))
            .package
            .is_some()
    );
}
