//! Generated Agent Graphs (§16), and the defects that they can have.
//!
//! Actors and modules are declared as the routes use them. Direction is mandatory wherever §16.4 allows that.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_engine::Change::{Append, Insert, Remove, Repeat, Set, With};
use harnesscheck_engine::Defect;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

/// Twins. A module may have the id of an actor, and `constructor` is a key of every JavaScript object.
const ACTORS: &[&str] = &["dev", "dev-2", "de", "dev.ops", "constructor"];
const MODULES: &[&str] = &["goal", "goals", "dev"];

/// The obligation of direction that would give an actor a second director, and of one that would close a circle.
const SECOND: &str = "should";
const CIRCULAR: &str = "may";

#[derive(Debug, Clone)]
pub(super) struct Route {
    from: &'static str,
    to: Vec<&'static str>,
    carries: Vec<&'static str>,
    intent: &'static str,
    /// Whether its last target reports back.
    is_answered: bool,
}

pub(super) fn route() -> impl Strategy<Value = Route> {
    let intent = select(&["direct", "direct", "direct", "report", "advise"][..]);
    let ends = (select(ACTORS), subsequence(ACTORS, 1..3));
    (
        ends,
        subsequence(MODULES, 1..3),
        intent,
        prop::bool::weighted(0.2),
    )
        .prop_map(|((from, mut to), carries, intent, is_answered)| {
            to.retain(|target| *target != from);
            if to.is_empty() {
                to.extend(ACTORS.iter().find(|other| **other != from));
            }
            Route {
                from,
                to,
                carries,
                intent,
                is_answered,
            }
        })
}

/// The one mandatory director of an actor, by the module and that actor.
#[derive(Default)]
struct Directors(BTreeMap<(&'static str, &'static str), &'static str>);

impl Directors {
    /// Makes `route` mandatory if §16.4 allows that after the routes before it, and gives its obligation.
    fn obligation(&mut self, route: &Route) -> &'static str {
        let pairs = route
            .carries
            .iter()
            .flat_map(|module| route.to.iter().map(|to| (*module, *to)));
        let has_another = |pair| {
            self.0
                .get(&pair)
                .is_some_and(|director| *director != route.from)
        };
        let is_above = |(module, target)| {
            let mut chain = std::iter::successors(Some(route.from), |actor| {
                self.0.get(&(module, *actor)).copied()
            });
            chain.any(|actor| actor == target)
        };
        if route.intent != "direct" {
            "must"
        } else if pairs.clone().any(has_another) {
            SECOND
        } else if pairs.clone().any(is_above) {
            CIRCULAR
        } else {
            self.0.extend(pairs.map(|pair| (pair, route.from)));
            "must"
        }
    }
}

pub(super) fn write(routes: &[Route], has_convergence: bool) -> Value {
    let (mut directors, mut written) = (Directors::default(), Vec::new());
    let (mut actors, mut stewards) = (BTreeSet::new(), BTreeMap::new());
    for (number, route) in routes.iter().enumerate() {
        let id = format!("route-{}", "1".repeat(number + 1));
        let triggers = json!([
            {"type": "manual"}, {"type": "event", "events": ["work.done"]}, {"type": "interval", "everyMs": 1},
        ]);
        let mut own = json!({
            "id": id, "from": route.from, "to": route.to, "carries": route.carries, "intent": route.intent,
            "obligation": directors.obligation(route), "purpose": format!("Route {number} keeps all in step ✓."),
            "triggers": triggers,
        });
        if route.is_answered {
            let via = format!("{id}.back");
            (own["returns"], own["expects"]) = (json!(route.carries), json!({"via": via}));
            written.push(json!({
                "base": "route", "id": via, "from": route.to.last(), "to": [route.from], "carries": route.carries,
            }));
        }
        written.push(own);
        actors.extend(route.to.iter().copied().chain([route.from]));
        stewards.extend(route.carries.iter().map(|module| (*module, route.from)));
    }
    let widest = routes.iter().map(|route| route.to.len()).max();
    let mut graph = json!({
        "base": "discovery", "schemaVersion": "acx.agent-graph/1", "id": "generated", "routes": written,
        "limits": {"maxPropagationHops": 1, "maxFanout": widest},
    });
    if has_convergence {
        let steward = routes[0].to[0];
        converge(&mut graph, routes, steward);
        stewards.insert("verdict", steward);
    }
    let actor =
        |id| json!({"id": id, "kind": "agent", "description": format!("The seat {id} 😀.")});
    let module = |(id, steward)| {
        let description = format!("The module {id} ✓.");
        json!({"id": id, "kind": "status", "description": description, "stewards": [steward]})
    };
    graph["actors"] = actors.into_iter().map(actor).collect();
    graph["knowledge"] = stewards.into_iter().map(module).collect();
    graph
}

/// Adds a loop for each route that reaches `steward`, and at least two, and a point at which they meet.
fn converge(graph: &mut Value, routes: &[Route], steward: &str) {
    let arriving = routes.iter().filter(|route| route.to.contains(&steward));
    let (mut loops, mut inputs) = (Vec::new(), Vec::new());
    for (number, route) in arriving.chain(&routes[..1]).enumerate() {
        let (id, description) = (
            format!("loop-{number}"),
            format!("Loop {number} does a part."),
        );
        loops.push(json!({"id": id, "kind": "informal", "description": description, "exports": route.carries}));
        inputs.push(json!({"loop": id, "knowledge": route.carries}));
    }
    graph["loops"] = loops.into();
    graph["convergence"] = json!([{
        "id": "release", "description": "Decides on the release.", "inputs": inputs, "steward": steward,
        "policy": {"mode": "vote", "description": "Each loop has a vote."}, "outputs": ["verdict"],
        "trigger": "All loops have reported.", "limits": {"maxWaitMs": 1, "maxRounds": 1},
    }]);
}

#[rustfmt::skip]
pub(super) fn defects() -> Vec<Defect> {
    let references = [
        "/knowledge/*/stewards/*", "/routes/*/from", "/routes/*/to/*", "/routes/*/carries/*", "/routes/*/expects/via",
        "/convergence/*/inputs/*/loop",
    ];
    let declarations = ["/actors/*", "/knowledge/*", "/routes/*", "/loops/*"];
    let others = [
        ("acx/16.1/nothing-unused", "/actors/*", With(add_a_twin)),
        ("acx/16.1/nothing-unused", "/knowledge/*", With(add_a_twin)),
        ("acx/16.2/actors", "/actors/*", Insert("cardinality", json!({}))),
        ("acx/16.3/no-content", "/knowledge/*", Insert("content", json!("All that is known."))),
        ("acx/16.4/no-self-route", "/routes/*", With(target_the_source)),
        ("acx/16.4/fan-out", "/limits/maxFanout", With(lower_a_positive_limit)),
        ("acx/16.4/structured-triggers", "/routes/*/triggers/*", Set(json!("on work.done"))),
        ("acx/16.4/trigger-values", "/routes/*/triggers/*/everyMs", Set(json!(0))),
        ("acx/16.4/responses-return", "/routes/*/expects", Remove),
        ("acx/16.6/inputs-from-two-loops", "/convergence/*/inputs", With(repeat_the_first_input)),
        ("acx/16.6/outputs-are-synthesised", "/convergence/*", With(output_an_input)),
        ("acx/16.6/convergence-points", "/convergence/*/limits/*", Set(json!(0))),
        ("acx/16.7/positive-limits", "/limits/maxPropagationHops", Set(json!(0))),
    ];
    // Few graphs can have these, so they are more likely in those that can.
    let directions = (0..5).flat_map(|_| [
        ("acx/16.4/one-director", "/routes/*/obligation", With(|graph, place| insist(graph, place, SECOND))),
        ("acx/16.4/direction-is-acyclic", "/routes/*/obligation", With(|graph, place| insist(graph, place, CIRCULAR))),
    ]);
    let references = references.map(|at| ("acx/16.1/references-resolve", at, Append("-")));
    let repeats = declarations.map(|at| ("acx/16.1/unique-ids", at, Repeat));
    let all = references.into_iter().chain(repeats).chain(directions).chain(others);
    all.map(|(clause, at, change)| Defect::new(clause, at, change)).collect()
}

/// Declares the item again, just before itself, under an id that nothing uses.
fn add_a_twin(graph: &mut Value, place: &str) -> Option<()> {
    let (mut twin, (list, at)) = (graph.pointer(place)?.clone(), place.rsplit_once('/')?);
    twin["id"] = json!(format!("{}-3", twin["id"].as_str()?));
    graph
        .pointer_mut(list)?
        .as_array_mut()?
        .insert(at.parse().ok()?, twin);
    Some(())
}

/// Makes a route mandatory, if it had this `obligation`.
fn insist(graph: &mut Value, place: &str, obligation: &str) -> Option<()> {
    *graph.pointer_mut(place).filter(|had| *had == obligation)? = json!("must");
    Some(())
}

fn target_the_source(graph: &mut Value, place: &str) -> Option<()> {
    graph["limits"]["maxFanout"] = json!(ACTORS.len());
    let route = graph
        .pointer_mut(place)
        .filter(|route| route["intent"] != "direct")?;
    let source = route["from"].clone();
    route["to"].as_array_mut()?.push(source);
    Some(())
}

fn lower_a_positive_limit(graph: &mut Value, place: &str) -> Option<()> {
    let limit = graph.pointer_mut(place)?;
    *limit = json!(limit.as_u64().filter(|limit| *limit > 1)? - 1);
    Some(())
}

fn repeat_the_first_input(graph: &mut Value, place: &str) -> Option<()> {
    let inputs = graph.pointer_mut(place)?;
    *inputs = json!([inputs[0], inputs[0]]);
    Some(())
}

/// The steward is made a steward of every module, so that this is the only defect.
fn output_an_input(graph: &mut Value, place: &str) -> Option<()> {
    let point = graph.pointer_mut(place)?;
    let input = point["inputs"].as_array()?.last()?["knowledge"][0].clone();
    point["outputs"].as_array_mut()?.push(input);
    let stewards = json!([point["steward"]]);
    for module in graph["knowledge"].as_array_mut()? {
        module["stewards"] = stewards.clone();
    }
    Some(())
}
