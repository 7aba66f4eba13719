//! Ordering types and functions by what they refer to.

use std::collections::{BTreeMap, BTreeSet};

/// The keys of `graph` with each after all that it refers to, and then those that are in or lead to a cycle.
pub(super) fn sort_by_dependency(
    graph: &BTreeMap<String, BTreeSet<String>>,
) -> (Vec<&String>, Vec<&String>) {
    let mut waiting = BTreeMap::new();
    let mut dependents: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
    for (name, needs) in graph {
        waiting.insert(name, needs.len());
        for need in needs {
            dependents.entry(need).or_default().push(name);
        }
    }
    let mut sorted: Vec<&String> = graph.keys().filter(|name| waiting[name] == 0).collect();
    let mut next = 0;
    while let Some(&done) = sorted.get(next) {
        for dependent in dependents.remove(done).unwrap_or_default() {
            let count = waiting.entry(dependent).or_default();
            *count -= 1;
            if *count == 0 {
                sorted.push(dependent);
            }
        }
        next += 1;
    }
    let cyclic = graph.keys().filter(|name| waiting[name] > 0).collect();
    (sorted, cyclic)
}
