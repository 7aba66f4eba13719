//! Generated workflows (§14), and the defects that they can have.
//!
//! The nodes are a chain to one end event, so each is reachable and leads to the end, whatever other edges there are.

use std::collections::BTreeSet;

use harnesscheck_engine::Change::{Append, Insert, Remove, Repeat, Set, With};
use harnesscheck_engine::Defect;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

/// Twins, which serve for every kind of declaration at once. `constructor` is a key of every JavaScript object.
const NAMES: &[&str] = &["fix", "fix-2", "fi", "constructor"];
const MORE_IDS: &[&str] = &[
    "fix.2", "fix_2", "fix-20", "prefix", "start", "end", "f", "fixes",
];
const END: &str = "done";

#[derive(Debug, Clone)]
pub(super) struct Node {
    kind: Kind,
    /// One more edge, to any node.
    branch: Option<(Index, Value)>,
}

#[derive(Debug, Clone)]
enum Kind {
    Task {
        agent: &'static str,
        context: Option<&'static str>,
        completion: Index,
    },
    Gateway(&'static str),
    Timer,
}

pub(super) fn node() -> impl Strategy<Value = Node> {
    let kind = prop_oneof![
        4 => (select(NAMES), option::of(select(NAMES)), any::<Index>())
            .prop_map(|(agent, context, completion)| Kind::Task { agent, context, completion }),
        2 => select(&["exclusive", "parallel", "inclusive"][..]).prop_map(Kind::Gateway),
        1 => Just(Kind::Timer),
    ];
    (kind, option::weighted(0.4, (any::<Index>(), condition())))
        .prop_map(|(kind, branch)| Node { kind, branch })
}

fn condition() -> impl Strategy<Value = Value> {
    let operator = select(&["eq", "ne", "lt", "ge"][..]);
    let leaf = prop_oneof![
        Just(json!({"always": true})),
        select(NAMES).prop_map(|id| json!({"racAvailable": id})),
        (select(NAMES), operator, 0..2)
            .prop_map(|(var, op, value)| json!({"var": var, "op": op, "value": value})),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|part| json!({"not": part})),
            (select(&["all", "any"][..]), vec(inner, 1..4))
                .prop_map(|(key, parts)| json!({key: parts})),
        ]
    })
}

pub(super) fn write(nodes: &[Node]) -> Value {
    let ids = NAMES.iter().chain(MORE_IDS).take(nodes.len());
    let ids = Vec::from_iter(ids.copied().chain([END]));
    let (mut written, mut edges, mut has_a_cycle) = (Vec::new(), Vec::new(), false);
    for (at, node) in nodes.iter().enumerate() {
        written.push(node.kind.write(ids[at]));
        edges.push(json!({"from": ids[at], "to": ids[at + 1]}));
        if let Some((to, when)) = &node.branch
            && let to = to.index(ids.len())
            && to != at + 1
        {
            edges.push(json!({"from": ids[at], "to": ids[to], "when": when}));
            has_a_cycle |= to <= at;
        }
    }
    written.push(json!({"id": END, "type": "event", "event": "end"}));

    let mut workflow = json!({
        "base": "discovery", "schemaVersion": "acx.cal/1", "id": "generated",
        "start": ids[0], "nodes": written, "edges": edges,
    });
    let mut aliases = used(&workflow, "agent");
    aliases.insert(NAMES[0].into());
    workflow["participants"] = aliases.iter().map(|alias| participant(alias)).collect();
    let context = |id: String| json!({"id": id, "kind": "wiki", "description": format!("The pages on {id} ✓.")});
    let contexts = &used(&workflow, "racAvailable") | &used(&workflow, "rac");
    workflow["rac"] = contexts.into_iter().map(context).collect();
    let variable = |name| json!({"name": name, "type": "integer", "init": 0});
    workflow["variables"] = used(&workflow, "var").into_iter().map(variable).collect();
    if has_a_cycle {
        workflow["limits"] = json!({"maxSteps": 1, "maxParallel": 2});
    }
    workflow
}

/// The names that stand under `key`, at any depth.
fn used(value: &Value, key: &str) -> BTreeSet<String> {
    let own = value[key]
        .as_str()
        .or(value[key][0].as_str())
        .map(String::from);
    let fields = value
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values());
    let children = fields.chain(value.as_array().into_iter().flatten());
    children
        .flat_map(|child| used(child, key))
        .chain(own)
        .collect()
}

fn participant(alias: &str) -> Value {
    match alias {
        "fix-2" => {
            json!({"alias": alias, "bind": "hash", "romDigest": "sha256:{{ repeat('ab', 32) }}"})
        }
        "fi" => {
            json!({"alias": alias, "bind": "slot", "slot": {"minLevel": {"acxLevel": 0}}, "required": false})
        }
        _ => json!({"alias": alias, "bind": "slot", "slot": {"role": "developer"}}),
    }
}

impl Kind {
    fn write(&self, id: &str) -> Value {
        match self {
            Self::Task {
                agent,
                context,
                completion,
            } => {
                let completions = [
                    json!({"type": "artifact", "produces": "patch"}),
                    json!({"type": "guardrail", "kind": "milestone"}),
                    json!({"type": "skill-scripts", "scripts": ["count.sh"]}),
                    json!({"type": "verification", "commands": ["test"], "passIntent": "All pass."}),
                ];
                let mut task = json!({
                    "id": id, "type": "task", "agent": agent, "action": format!("Do the step {id} 😀."),
                    "completion": completion.get(&completions),
                });
                context.inspect(|id| task["requires"] = json!({"rac": [id]}));
                task
            }
            Self::Gateway(kind) => json!({"id": id, "type": "gateway", "gateway": kind}),
            Self::Timer => json!({"id": id, "type": "event", "event": "timer", "afterMs": 1}),
        }
    }
}

#[rustfmt::skip]
pub(super) fn defects() -> Vec<Defect> {
    let references = ["/nodes/*/agent", "/nodes/*/requires/rac/*", "/edges/*/when/**/racAvailable", "/edges/*/to"];
    let declarations = ["/participants/*", "/nodes/*", "/rac/*", "/variables/*"];
    let others = [
        ("acx/14.2/participants", "/participants/*/romDigest", Append("ab")),
        ("acx/14.3/nodes", "/nodes/*/gateway", Append("-or")),
        ("acx/14.3/one-completion", "/nodes/*/completion", Remove),
        ("acx/14.3/one-completion", "/nodes/*/completion/type", Append("s")),
        ("acx/14.3/closed-conditions", "/edges/*/when/**/op", Append("uals")),
        ("acx/14.3/closed-conditions", "/edges/*/when/**/always", Set(json!(false))),
        ("acx/14.3/closed-conditions", "/edges/*/when/**/all/*", Set(json!("fix > 0"))),
        ("acx/14.3/closed-conditions", "/edges/*/when/**/any/*", Insert("expr", json!("fix > 0"))),
        ("acx/14.3/closed-conditions", "/edges/*/when/**/not", Set(json!({}))),
        ("acx/14.3/cycles-are-bounded", "/limits/maxSteps", Remove),
        ("acx/14.3/reachable", "/nodes/*/id", With(|workflow, id| add_node(workflow, id, "to", "from"))),
        ("acx/14.3/path-to-an-end", "/edges/*/from", With(|workflow, id| add_node(workflow, id, "from", "to"))),
        ("acx/14.3/terminal-events", "/edges/*/from", With(lead_on_from_the_end)),
        ("acx/14.4/descriptions-only", "/rac/*", Insert("content", json!("All of the pages."))),
    ];
    let references = references.map(|at| ("acx/14.3/references-resolve", at, Append("-")));
    let repeats = declarations.map(|at| ("acx/14.3/unique-names", at, Repeat));
    let all = references.into_iter().chain(repeats).chain(others);
    all.map(|(clause, at, change)| Defect::new(clause, at, change)).collect()
}

/// Adds a node whose one edge has the node that `place` names as its `old` end, and itself as its `new` one.
fn add_node(workflow: &mut Value, place: &str, old: &str, new: &str) -> Option<()> {
    let edge = json!({old: workflow.pointer(place)?, new: "fix-3"});
    workflow["edges"].as_array_mut()?.push(edge);
    workflow["nodes"]
        .as_array_mut()?
        .push(Kind::Timer.write("fix-3"));
    Some(())
}

/// The edge closes a cycle, so the workflow gets a bound too.
fn lead_on_from_the_end(workflow: &mut Value, place: &str) -> Option<()> {
    let edge = json!({"from": END, "to": workflow.pointer(place)?});
    workflow["edges"].as_array_mut()?.push(edge);
    workflow["limits"]["maxSteps"] = json!(1);
    Some(())
}
