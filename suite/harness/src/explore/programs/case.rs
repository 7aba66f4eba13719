//! Writing a generated scenario as a case.

use std::collections::BTreeSet;

use harnesscheck_corpus::lay_over;
use serde_json::{Value, json};

use super::choices::{Choices, Ending};
use super::program::{Number, Program};

const LAST_MARKER: &str = "MARK-last";
const LAST_TOOL: &str = "host_last";

/// The case, and how many effects its program has.
pub(super) fn write(choices: &Choices, claimed: &BTreeSet<String>) -> (Value, usize) {
    let mut program = Program::new(claimed);
    let (mut lines, Number(last, value)) = program.entry(&choices.steps);
    if let Some(ending) = choices.ending {
        lines.push(last_inference(ending, &mut program));
    }
    let tools = Vec::from_iter(program.tools.keys().cloned());
    let mut expect = json!({
        "value": value,
        "effects": program.effects,
        "requests": program.requests,
        "binding": {"package": "main"},
        "audit": {"effects": {"scope": tools}},
    });
    if choices.by_default {
        lay_over(&mut expect, json!({"binding": {"inherited_from": "goal"}}));
    }
    let mut rulings = vec!["calls-in-doubt", "resuming-is-required"];
    rulings.extend((!program.approvals.is_empty()).then_some("approvals"));

    let mut case = json!({
        "clauses": ["harness/6.2/resume-at-the-position", "harness/12/execution-is-resumable"],
        "rulings": Vec::from_iter(rulings.iter().map(|id| format!("harness/ruling/{id}"))),
        "features": program.features,
        "why": "A generated program, with its calls and its result known by construction.",
        "package": {
            "id": "explored",
            "version": "1.0.0",
            "title": "Explored",
            "contract": "(contract (purpose \"Do what the entry says.\"))",
            "tools": tools,
            "functions": program.functions,
            "body": format!("(seq\n  {}\n  {last})\n", lines.join("\n  ")),
        },
        "world": {"tools": program.tools, "model": program.model},
        "steps": steps(choices, &program, None),
        "crash": program.crashes,
        "expect": expect,
    });
    if choices.is_outdated {
        case["packages"] = json!({"later": {"like": "main", "version": "2.0.0", "body": "0"}});
    }
    if let Some(ending) = choices.ending {
        exceed_the_bound(ending, &mut case, choices, &program);
    }
    (case, program.size())
}

fn steps(choices: &Choices, program: &Program, lease: Option<Value>) -> Value {
    let restart = || [json!({"await": "main"}), json!({"restart": {}})];
    let (mut steps, mut start) = (vec![json!({"install": "main"})], json!({"package": "main"}));
    if choices.by_default {
        steps.push(json!({"default": {"objective": "goal", "package": "main"}}));
        start = json!({"objective": "goal"});
    }
    if let Some(lease) = lease {
        start["lease"] = lease;
    }
    steps.extend(choices.killed_before_start.then(|| json!({"restart": {}})));
    steps.push(json!({"start": start}));
    steps.extend(choices.is_outdated.then(|| json!({"install": "later"})));
    for is_killed in &program.approvals {
        steps.extend(is_killed.then(restart).into_iter().flatten());
        steps.push(json!({"approve": "main"}));
    }
    steps.extend(choices.killed_after_end.then(restart).into_iter().flatten());
    steps.into()
}

/// The ending as the control has it, within its bound.
fn last_inference(ending: Ending, program: &mut Program) -> String {
    let tool = json!({"idempotent": true, "returns": [[[0]]]});
    program.tools.insert(LAST_TOOL.into(), tool);
    let dialogue = json!({"repeats": true, "turns": [{"say": "\"done\""}]});
    program.model.insert(LAST_MARKER.into(), dialogue);
    let Ending::Inferences = ending else {
        return format!(
            "(infer (returns String) (seq (call {LAST_TOOL} (n 0)) \"{LAST_MARKER}\"))"
        );
    };
    program.effects.push(LAST_TOOL.into());
    format!(
        "(bind sheets (call {LAST_TOOL} (n 0)))\n  (map (decode (List (List (List Int))) sheets) sheet \
        (map sheet row (map row cell (infer (returns String) \"{LAST_MARKER}\"))))"
    )
}

/// Makes what `case` was its control, and adds the edit that goes past the bound after a kill.
fn exceed_the_bound(ending: Ending, case: &mut Value, choices: &Choices, program: &Program) {
    let fails_as = |class, phases| json!({"failure": {"class": [class], "phase": phases}});
    let (mut expect, exhausted) = (case["expect"].clone(), fails_as("resource", json!(["run"])));
    let (mut edit, kill) = match ending {
        Ending::Lease => {
            let others = program.tools.keys().filter(|tool| *tool != LAST_TOOL);
            let lease = others.cloned().collect();
            expect["requests"][LAST_MARKER] = json!({"tools": []});
            expect =
                json!({"any_of": [expect, fails_as("denied-capability", json!(["start", "run"]))]});
            (json!({"steps": steps(choices, program, Some(lease))}), None)
        }
        Ending::Inferences => {
            case["limits"] = json!(["inferences", "map_elements"]);
            let count = format!("inferences + 1 - {}", program.inferences);
            let returns = format!(
                "{{{{ range({count}) | batch(map_elements) | batch(map_elements) | list }}}}"
            );
            expect = exhausted;
            let edit = json!({"world": {"tools": {LAST_TOOL: {"returns": returns}}}});
            (edit, Some(json!({"during": LAST_MARKER})))
        }
        Ending::Rounds => {
            case["limits"] = json!(["model_rounds"]);
            expect = exhausted;
            // A kill just after an earlier answer may cut the first request off.
            let most = match program.crashes.last().and_then(|kill| kill.get("after")) {
                Some(_) => "{{ model_rounds + 1 }}",
                None => "{{ model_rounds }}",
            };
            expect["at_most"] = json!({LAST_MARKER: most});
            let turns = json!([{"call": [{LAST_TOOL: {"n": 0}}]}]);
            let edit = json!({"world": {"model": {LAST_MARKER: {"turns": turns}}}});
            (edit, Some(json!({"during": LAST_TOOL, "nth": 2})))
        }
    };
    edit["crash"] = program.crashes.iter().cloned().chain(kill).collect();
    case["edit"] = edit;
    case["control"] = std::mem::replace(&mut case["expect"], expect);
}
