//! Writing a generated scenario as a case.

use std::collections::BTreeSet;

use harnesscheck_corpus::lay_over;
use serde_json::{Value, json};

use super::choices::{Choices, Ending};
use super::program::{NEVER, Number, Program};

const LAST_MARKER: &str = "MARK-last";
const LAST_TOOL: &str = "host_last";

/// The case, and how many effects its program has.
pub(super) fn write(choices: &Choices, claimed: &BTreeSet<String>) -> (Value, usize) {
    let mut program = Program::new(claimed);
    let (mut lines, Number(last, value)) = program.entry(&choices.steps);
    if let Some(ending) = choices.ending {
        lines.push(last_step(ending, &mut program));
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
    let needs_approval = |tool: &Value| tool["needs_approval"] == true;
    rulings.extend(
        program
            .tools
            .values()
            .any(needs_approval)
            .then_some("approvals"),
    );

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
        "steps": steps(choices, &program, false),
        "crash": program.crashes,
        "expect": expect,
    });
    if choices.is_outdated {
        case["packages"] = json!({"later": {"like": "main", "version": "2.0.0", "body": "0"}});
    }
    if let Some(ending) = choices.ending {
        go_wrong(ending, &mut case, choices, &program);
    }
    (case, program.size())
}

/// Those of the control, or with `goes_wrong`, those of the edit.
fn steps(choices: &Choices, program: &Program, goes_wrong: bool) -> Value {
    let restart = || [json!({"await": "main"}), json!({"restart": {}})];
    let (mut steps, mut start) = (vec![json!({"install": "main"})], json!({"package": "main"}));
    if choices.by_default {
        steps.push(json!({"default": {"objective": "goal", "package": "main"}}));
        start = json!({"objective": "goal"});
    }
    if let (Some(Ending::Lease), true) = (choices.ending, goes_wrong) {
        start["lease"] = all_but_the_last_tool(program);
    }
    steps.extend(choices.killed_before_start.then(|| json!({"restart": {}})));
    // A restart ends every hold, so one is placed just before the step that lets the program run to its end.
    let mut last_release = steps.len();
    steps.push(json!({"start": start}));
    steps.extend(choices.is_outdated.then(|| json!({"install": "later"})));
    for is_killed in &program.approvals {
        steps.extend(is_killed.then(restart).into_iter().flatten());
        last_release = steps.len();
        steps.push(json!({"approve": "main"}));
    }
    match choices.ending {
        Some(Ending::LateGrant) => {
            steps.insert(last_release, json!({"hold": LAST_MARKER}));
            let all = Vec::from_iter(program.tools.keys());
            steps.extend([
                json!({"reach": LAST_MARKER}),
                json!({"restart": {"principal": all}}),
            ]);
        }
        Some(ending @ (Ending::DeniedCall | Ending::Cancellation)) => {
            let decision = match ending {
                _ if !goes_wrong => "approve",
                Ending::DeniedCall => "deny",
                _ => "cancel",
            };
            steps.extend(restart().into_iter().chain([json!({decision: "main"})]));
        }
        _ => {}
    }
    steps.extend(choices.killed_after_end.then(restart).into_iter().flatten());
    steps.into()
}

fn all_but_the_last_tool(program: &Program) -> Value {
    let others = program.tools.keys().filter(|tool| *tool != LAST_TOOL);
    others.cloned().collect()
}

/// The ending as the control has it, where nothing goes wrong.
fn last_step(ending: Ending, program: &mut Program) -> String {
    let mut tool = json!({"idempotent": true, "returns": [[[0]]]});
    let call = format!("(call {LAST_TOOL} (n 0))");
    if let Ending::DeniedCall | Ending::Cancellation = ending {
        tool["needs_approval"] = true.into();
    }
    program.tools.insert(LAST_TOOL.into(), tool);
    match ending {
        Ending::FailedCall => {
            program.effects.push(LAST_TOOL.into());
            call
        }
        Ending::DeniedCall | Ending::Cancellation => {
            program.effects.push(LAST_TOOL.into());
            program
                .tools
                .insert(NEVER.into(), json!({"idempotent": true}));
            format!("(fallback {call} (call {NEVER} (n 0)))")
        }
        _ => last_inference(ending, program),
    }
}

fn last_inference(ending: Ending, program: &mut Program) -> String {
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

/// Makes what `case` was its control, and adds the edit that makes its ending go wrong.
fn go_wrong(ending: Ending, case: &mut Value, choices: &Choices, program: &Program) {
    let fails_as = |class, phases| json!({"failure": {"class": [class], "phase": phases}});
    let (mut expect, exhausted) = (case["expect"].clone(), fails_as("resource", json!(["run"])));
    let (mut edit, kill) = match ending {
        Ending::Lease | Ending::LateGrant => {
            expect["requests"][LAST_MARKER] = json!({"tools": []});
            let denied = fails_as("denied-capability", json!(["install", "start", "run"]));
            expect = json!({"any_of": [expect, denied]});
            let edit = match ending {
                Ending::Lease => json!({"steps": steps(choices, program, true)}),
                _ => json!({"host": {"principal": all_but_the_last_tool(program)}}),
            };
            (edit, None)
        }
        Ending::FailedCall => {
            end_with(&mut expect, fails_as("tool", json!(["run"])));
            let edit = json!({"world": {"tools": {LAST_TOOL: {"error": "it is down"}}}});
            (edit, Some(json!({"after": LAST_TOOL})))
        }
        Ending::DeniedCall | Ending::Cancellation => {
            let end = match ending {
                Ending::DeniedCall => fails_as("denied-capability", json!(["run"])),
                _ => json!({"state": "cancelled"}),
            };
            end_with(&mut expect, end);
            let before_the_last = program.effects.split_last().map(|(_, before)| before);
            expect["effects"] = json!(before_the_last);
            (json!({"steps": steps(choices, program, true)}), None)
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

/// Puts another end in place of the value.
fn end_with(expect: &mut Value, end: Value) {
    expect.as_object_mut().map(|keys| keys.remove("value"));
    lay_over(expect, end);
}
