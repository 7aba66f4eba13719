//! Which events a host lets travel along an Agent Graph's routes (§16.7.1).

use std::collections::{HashMap, HashSet};
use std::path::Path;

use harnesscheck_protocol::acx::Routed;
use serde::Deserialize;
use serde_json::Value;

use super::{Document, Standard};
use crate::json::Json;
use crate::rule::Rule;
use crate::shape::Shape::{self, Any, Closed, Integer, List, Open};
use crate::shape::{FILLED, OID};
use crate::{Error, Host, Tool};

#[rustfmt::skip]
const ENVELOPE: Shape = Open(&[
    ("eventId", FILLED), ("correlationId", FILLED), ("causationId?", FILLED), ("graphDigest", OID), ("routeId", FILLED), ("hopCount", Integer(0)),
    ("knowledge", List(1, &Closed(&[("id", FILLED), ("revision?", Any), ("version?", Any), ("digest?", Any)]))),
]);

impl Tool {
    pub fn route(self, graph: &Path, events: &[Value], host: &Host) -> Result<Routed, Error> {
        let Document {
            content, digest, ..
        } = self.admit_document(graph, Standard::Published, host)?;
        let (graph, events) = (
            Json::deserialize(&content)?,
            events
                .iter()
                .map(Json::deserialize)
                .collect::<Result<Vec<_>, _>>()?,
        );
        let routes: HashMap<_, _> = graph["routes"]
            .items()
            .iter()
            .map(|route| (route["id"].text(), route))
            .collect();
        let (mut seen, mut arrived, mut closed) = (HashSet::new(), HashSet::new(), HashSet::new());
        let (mut delivered, mut converged) = (Vec::new(), Vec::new());
        for event in &events {
            let [id, correlation] =
                ["eventId", "correlationId"].map(|key| event[key].text().unwrap_or_default());
            let route = routes
                .get(&event["routeId"].text())
                .copied()
                .unwrap_or(&Json::Null);
            let modules = || {
                event["knowledge"]
                    .items()
                    .iter()
                    .filter_map(|it| it["id"].text())
            };
            let mut objections = self.findings();
            ENVELOPE.check(event, Rule::EventShape, "", &mut objections);
            let is_of_this_graph = event["graphDigest"].is(&digest.to_string())
                && modules().all(|module| route["carries"].texts().any(|it| it == module));
            for (holds, rule) in [
                (is_of_this_graph, Rule::EventShape),
                (
                    event["hopCount"].number() <= graph["limits"]["maxPropagationHops"].number(),
                    Rule::Hops,
                ),
                (!seen.contains(&(correlation, id)), Rule::Redelivery),
            ] {
                if !holds {
                    objections.report(rule, "", id);
                }
            }
            if objections.any_failure() {
                continue;
            }
            seen.insert((correlation, id));
            delivered.push(id.to_owned());
            arrived.extend(modules().flat_map(|module| {
                route["to"]
                    .texts()
                    .map(move |actor| (correlation, module, actor))
            }));
            for point in graph["convergence"].items() {
                let (steward, mut inputs) = (
                    point["steward"].text().unwrap_or_default(),
                    point["inputs"]
                        .items()
                        .iter()
                        .flat_map(|it| it["knowledge"].texts()),
                );
                if inputs.all(|module| arrived.contains(&(correlation, module, steward)))
                    && closed.insert((correlation, point["id"].text()))
                {
                    converged.push(correlation.to_owned());
                }
            }
        }
        Ok(Routed {
            delivered: Some(delivered),
            converged: Some(converged),
        })
    }
}
