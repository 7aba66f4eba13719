//! Whether the inputs and outputs of an Agent Graph's convergence points are coherent (§16.6).

use std::collections::HashSet;

use super::names::{Names, pairs};
use crate::finding::Findings;
use crate::rule::Rule;

pub(super) fn check(
    points: &Names<'_, '_>,
    loops: &Names<'_, '_>,
    routes: &Names<'_, '_>,
    knowledge: &Names<'_, '_>,
    findings: &mut Findings,
) {
    let exported = pairs(loops.items, "exports");
    let stewarded = pairs(knowledge.items, "stewards");
    // Only the deliveries that a point needs are kept, since all of them may be far more than the text.
    let mut needed = Vec::new();
    for point in points.items {
        let steward = point["steward"].text().unwrap_or_default();
        for input in point["inputs"].items() {
            needed.extend(input["knowledge"].texts().map(|module| (module, steward)));
        }
    }
    needed.sort_unstable();
    needed.dedup();
    let mut arrives = vec![false; needed.len()];
    for route in routes.items {
        for to in route["to"].texts() {
            for module in route["carries"].texts() {
                if let Ok(place) = needed.binary_search(&(module, to)) {
                    arrives[place] = true;
                }
            }
        }
    }
    for (place, point) in points.items.iter().enumerate() {
        let user = format_args!("convergence[{place}]");
        let steward = point["steward"].text().unwrap_or_default();
        let (mut sources, mut inputs) = (HashSet::new(), HashSet::new());
        for input in point["inputs"].items() {
            let source = input["loop"]
                .text()
                .and_then(|id| loops.resolve(id, &user, findings));
            sources.insert(input["loop"].text());
            for module in input["knowledge"].texts() {
                inputs.insert(module);
                if source.is_some_and(|source| !exported.contains(&(source, module))) {
                    let message =
                        format!("{user} takes {module:?} from a loop that does not export it");
                    findings.report(Rule::Inputs, "", message);
                }
                let delivery = needed.binary_search(&(module, steward));
                if !delivery.is_ok_and(|place| arrives[place]) {
                    let message = format!("no route carries {module:?} to the steward of {user}");
                    findings.report(Rule::InputsArrive, "", message);
                }
            }
        }
        if sources.len() < 2 {
            let message = format!("{user} needs inputs from two different loops");
            findings.report(Rule::Inputs, "", message);
        }
        for module in point["outputs"].texts() {
            let has_another_steward = knowledge
                .places
                .get(module)
                .is_some_and(|place| !stewarded.contains(&(*place, steward)));
            if inputs.contains(module) || has_another_steward {
                let message = format!(
                    "the output {module:?} of {user} must be no input, and have the same steward"
                );
                findings.report(Rule::Outputs, "", message);
            }
        }
    }
}
