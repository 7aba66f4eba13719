//! Whether an Agent Graph's references, directions and convergences are coherent (§16.1 to §16.7).

use std::collections::{HashMap, HashSet};

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::Names;
use super::graph_shape::DOCUMENT;
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;
use crate::scrub;

/// The most pairs of a knowledge module and a target that all routes together may make.
const MAX_DELIVERIES: usize = 4_000_000;

pub(super) fn check(graph: &Json<'_>, is_public: bool, findings: &mut Findings) {
    DOCUMENT.check(graph, Rule::GraphShape, "", findings);
    let [actors, knowledge, routes, loops, points] =
        ["actors", "knowledge", "routes", "loops", "convergence"].map(|list| {
            Names::new(
                graph,
                list,
                "id",
                [Rule::GraphNames, Rule::GraphReference],
                findings,
            )
        });
    check_use(graph, &actors, &knowledge, findings);
    for (place, module) in knowledge.items.iter().enumerate() {
        if module["freshness"]["mode"].is("periodic")
            && module["freshness"].get("maxAgeMs").is_none()
        {
            findings.report(
                Rule::Module,
                "",
                format!("knowledge[{place}] is periodic, so it needs freshness.maxAgeMs"),
            );
        }
    }
    check_routes(&routes, graph["limits"]["maxFanout"].number(), findings);
    loops
        .items
        .iter()
        .enumerate()
        .for_each(|(place, binding)| check_loop(place, binding, is_public, findings));
    let deliveries: usize = routes
        .items
        .iter()
        .map(|it| it["carries"].items().len() * it["to"].items().len())
        .sum();
    if deliveries > MAX_DELIVERIES {
        findings.report(
            Rule::Limit,
            "",
            format!("its routes carry modules to targets in more than {MAX_DELIVERIES} pairs"),
        );
    } else {
        check_direction(routes.items, findings);
        check_convergence(&points, &loops, &routes, &knowledge, findings);
    }
    if is_public {
        scan_for_secrets(&graph.without("integrity"), "the document", findings);
    }
}

/// The strings of one field, or of each item of it if it is a list.
fn named<'j>(item: &'j Json<'_>, key: &str) -> impl Iterator<Item = &'j str> {
    item[key].text().into_iter().chain(item[key].texts())
}

/// Pairs of each item's place and what it lists under `key`.
fn pairs<'j>(items: &'j [Json<'_>], key: &'j str) -> HashSet<(usize, &'j str)> {
    items
        .iter()
        .enumerate()
        .flat_map(|(place, item)| named(item, key).map(move |name| (place, name)))
        .collect()
}

/// Every reference to an actor or a module resolves, and each of them is referred to.
fn check_use(
    graph: &Json<'_>,
    actors: &Names<'_, '_>,
    knowledge: &Names<'_, '_>,
    findings: &mut Findings,
) {
    let of_actors = [
        ("knowledge", "", "stewards"),
        ("knowledge", "", "audience"),
        ("routes", "", "from"),
        ("routes", "", "to"),
        ("loops", "actorBindings", "actor"),
        ("convergence", "", "steward"),
        ("convergence", "", "contributors"),
    ];
    let of_modules = [
        ("routes", "", "carries"),
        ("routes", "", "returns"),
        ("loops", "", "imports"),
        ("loops", "", "exports"),
        ("convergence", "inputs", "knowledge"),
        ("convergence", "", "outputs"),
    ];
    for (names, references) in [(actors, &of_actors[..]), (knowledge, &of_modules[..])] {
        let mut is_used = vec![false; names.items.len()];
        for (list, inner, key) in references {
            for (place, item) in graph[*list].items().iter().enumerate() {
                let holders = if inner.is_empty() {
                    std::slice::from_ref(item)
                } else {
                    item[*inner].items()
                };
                for name in holders.iter().flat_map(|holder| named(holder, key)) {
                    names
                        .resolve(name, &format_args!("{list}[{place}]"), findings)
                        .inspect(|used| is_used[*used] = true);
                }
            }
        }
        for id in names
            .items
            .iter()
            .filter_map(|item| item["id"].text())
            .filter(|id| !is_used[names.places[id]])
        {
            findings.report(
                Rule::Unused,
                "",
                format!("nothing uses {id:?} of {}", names.list),
            );
        }
    }
}

fn check_routes(routes: &Names<'_, '_>, fanout: Option<f64>, findings: &mut Findings) {
    let (targets, carried) = (pairs(routes.items, "to"), pairs(routes.items, "carries"));
    for (place, route) in routes.items.iter().enumerate() {
        let user = format_args!("routes[{place}]");
        let via = route["expects"]["via"]
            .text()
            .and_then(|id| routes.resolve(id, &user, findings));
        let reaches =
            |place, actor: &Json<'_>| targets.contains(&(place, actor.text().unwrap_or_default()));
        let checks = [
            (
                reaches(place, &route["from"]),
                Rule::SelfRoute,
                "targets its own source",
            ),
            (
                fanout.is_some_and(|most| most >= 1.0 && route["to"].items().len() as f64 > most),
                Rule::Fanout,
                "has more targets than limits.maxFanout",
            ),
            (
                route["cadence"]["mode"].is("periodic")
                    && route["cadence"].get("intervalMs").is_none(),
                Rule::Route,
                "is periodic, so it needs cadence.intervalMs",
            ),
            (
                route.get("returns").is_some() && route.get("expects").is_none(),
                Rule::Response,
                "has returns, so it needs expects.via",
            ),
            (
                via.is_some_and(|via| {
                    !reaches(place, &routes.items[via]["from"]) || !reaches(via, &route["from"])
                }),
                Rule::Response,
                "expects a route that does not lead from one of its targets back to its source",
            ),
            (
                via.is_some_and(|via| {
                    !route["returns"]
                        .texts()
                        .all(|id| carried.contains(&(via, id)))
                }),
                Rule::Response,
                "expects a route that does not carry all that it returns",
            ),
        ];
        for (_, rule, what) in checks.into_iter().filter(|(is_wrong, ..)| *is_wrong) {
            findings.report(rule, "", format!("{user} {what}"));
        }
    }
}

/// §16.4: for each module, an actor has one mandatory director at most, and nobody directs in a circle.
fn check_direction(routes: &[Json<'_>], findings: &mut Findings) {
    let (mut flow, mut nodes, mut directors) =
        (DiGraph::<_, ()>::new(), HashMap::new(), HashMap::new());
    for route in routes
        .iter()
        .filter(|it| it["intent"].is("direct") && it["obligation"].is("must"))
    {
        let from = route["from"].text().unwrap_or_default();
        for (module, to) in route["carries"]
            .texts()
            .flat_map(|module| route["to"].texts().map(move |to| (module, to)))
        {
            let first = *directors.entry((module, to)).or_insert(from);
            if first != from {
                findings.report(
                    Rule::Directors,
                    "",
                    format!("both {first:?} and {from:?} must direct {to:?} on {module:?}"),
                );
            }
            let [from, to] = [from, to].map(|actor| {
                *nodes
                    .entry((module, actor))
                    .or_insert_with(|| flow.add_node((module, actor)))
            });
            if from != to {
                flow.add_edge(from, to, ());
            }
        }
    }
    if let Err(cycle) = toposort(&flow, None) {
        let (module, actor) = flow[cycle.node_id()];
        findings.report(
            Rule::DirectionCycle,
            "",
            format!("mandatory direction on {module:?} goes in a circle, through {actor:?}"),
        );
    }
}

fn check_loop(place: usize, binding: &Json<'_>, is_public: bool, findings: &mut Findings) {
    let (reference, mut seats) = (binding.get("workflowRef"), HashMap::new());
    let seated = binding["actorBindings"].items().iter().flat_map(|it| {
        it["participants"]
            .texts()
            .map(|alias| (alias, it["actor"].text()))
    });
    let is_pinned = |it: &Json<'_>| {
        ["publisherId", "version", "digest"]
            .iter()
            .all(|key| it.get(key).is_some())
    };
    let checks = [
        (
            binding.get("imports").or(binding.get("exports")).is_none(),
            Rule::LoopBinding,
            "needs imports or exports",
        ),
        (
            binding["kind"].is("acx-workflow") != reference.is_some(),
            Rule::LoopBinding,
            "must have a workflowRef just if it is an acx-workflow",
        ),
        (
            is_public && reference.is_some_and(|it| !is_pinned(it)),
            Rule::Unpinned,
            "must pin its workflow's publisherId, version and digest",
        ),
        (
            { seated }.any(|(alias, actor)| *seats.entry(alias).or_insert(actor) != actor),
            Rule::Seats,
            "binds one participant to two actors",
        ),
    ];
    for (_, rule, what) in checks.into_iter().filter(|(is_wrong, ..)| *is_wrong) {
        findings.report(rule, "", format!("loops[{place}] {what}"));
    }
}

fn check_convergence(
    points: &Names<'_, '_>,
    loops: &Names<'_, '_>,
    routes: &Names<'_, '_>,
    knowledge: &Names<'_, '_>,
    findings: &mut Findings,
) {
    let (exported, stewarded) = (
        pairs(loops.items, "exports"),
        pairs(knowledge.items, "stewards"),
    );
    let stewards =
        HashSet::<&str>::from_iter(points.items.iter().filter_map(|it| it["steward"].text()));
    let mut arriving = HashSet::new();
    for route in routes.items {
        for to in route["to"].texts().filter(|to| stewards.contains(to)) {
            arriving.extend(route["carries"].texts().map(|module| (module, to)));
        }
    }
    for (place, point) in points.items.iter().enumerate() {
        let (user, steward) = (
            format_args!("convergence[{place}]"),
            point["steward"].text().unwrap_or_default(),
        );
        let (mut sources, mut inputs) = (HashSet::new(), HashSet::new());
        for input in point["inputs"].items() {
            let source = input["loop"]
                .text()
                .and_then(|id| loops.resolve(id, &user, findings));
            sources.insert(input["loop"].text());
            for module in input["knowledge"].texts() {
                inputs.insert(module);
                if source.is_some_and(|source| !exported.contains(&(source, module))) {
                    findings.report(
                        Rule::Inputs,
                        "",
                        format!("{user} takes {module:?} from a loop that does not export it"),
                    );
                }
                if !arriving.contains(&(module, steward)) {
                    findings.report(
                        Rule::InputsArrive,
                        "",
                        format!("no route carries {module:?} to the steward of {user}"),
                    );
                }
            }
        }
        if sources.len() < 2 {
            findings.report(
                Rule::Inputs,
                "",
                format!("{user} needs inputs from two different loops"),
            );
        }
        for module in point["outputs"].texts() {
            if inputs.contains(module)
                || knowledge
                    .places
                    .get(module)
                    .is_some_and(|place| !stewarded.contains(&(*place, steward)))
            {
                findings.report(Rule::Outputs, "", format!("the output {module:?} of {user} must be no input, and have the same steward"));
            }
        }
    }
}

/// A match is reported by its rule and its key, and never quoted.
fn scan_for_secrets(json: &Json<'_>, key: &str, findings: &mut Findings) {
    for rule in json.text().into_iter().flat_map(scrub::credentials_in) {
        findings.report(
            Rule::GraphSecret,
            "",
            format!("the scrub rule {rule} matches in {key}"),
        );
    }
    json.items()
        .iter()
        .for_each(|item| scan_for_secrets(item, key, findings));
    for (key, value) in json.fields() {
        scan_for_secrets(&Json::Text((**key).into()), "a key", findings);
        scan_for_secrets(value, key, findings);
    }
}
