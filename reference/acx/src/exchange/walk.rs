//! Following a workflow's edges, with given results in place of its agents' work (§14.3, §14.4).

use std::collections::{BTreeSet, HashMap, VecDeque};

use harnesscheck_protocol::acx::{Halt, Walk};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Standard;
use super::condition::Condition;
use super::workflow::is_terminal;
use crate::json::Json;
use crate::{Error, Host, Tool};

/// This host's own bound, whatever a workflow declares.
const MAX_STEPS: f64 = 100_000.0;

impl Tool {
    /// The tasks that ran, and why no more did. Each node that is visited is a step, and one runs at a time.
    pub fn walk(self, walk: &Walk, host: &Host) -> Result<(Vec<String>, Halt), Error> {
        let content: Value = self.take_up(
            self.admit_document(&walk.document, Standard::Draft, host)?
                .content,
        )?;
        let workflow = Json::deserialize(&content)?;
        let nodes: HashMap<_, _> = workflow["nodes"]
            .items()
            .iter()
            .map(|node| (node["id"].text(), node))
            .collect();
        let (mut leaving, mut arriving) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
        for edge in workflow["edges"].items() {
            leaving.entry(edge["from"].text()).or_default().push(edge);
            *arriving.entry(edge["to"].text()).or_default() += 1;
        }
        let initial = workflow["variables"]
            .items()
            .iter()
            .filter_map(|it| Some((it["name"].text()?.to_owned(), it.get("init")?.to_value())));
        let (mut variables, available) = (Map::from_iter(initial), BTreeSet::new());

        let mut steps = 0..workflow["limits"]["maxSteps"]
            .number()
            .unwrap_or(MAX_STEPS)
            .min(MAX_STEPS) as usize;
        let (mut due, mut visits) = (
            VecDeque::from([workflow["start"].text()]),
            HashMap::<_, usize>::new(),
        );
        let (mut tasks, mut halt) = (Vec::new(), Halt::Stuck);
        while let Some((id, node)) = due.pop_front().and_then(|id| Some((id?, *nodes.get(&id)?))) {
            if node["event"].is("stop") {
                return Ok((tasks, Halt::End));
            } else if is_terminal(node) {
                halt = Halt::End;
                continue;
            } else if steps.next().is_none() {
                return Ok((tasks, Halt::Limit));
            } else if node["approval"].is("always") && !walk.approved.contains(id) {
                return Ok((tasks, Halt::Approval));
            }
            let visit = *visits
                .entry(id)
                .and_modify(|count| *count += 1)
                .or_default();
            if node["gateway"].is("parallel")
                && (visit + 1) % arriving.get(&Some(id)).unwrap_or(&1) != 0
            {
                continue;
            } else if node["type"].is("task") {
                tasks.push(id.to_owned());
                variables.extend(
                    walk.results
                        .get(id)
                        .and_then(|it| it.get(visit))
                        .cloned()
                        .unwrap_or_default(),
                );
            }
            let is_open = |edge: &&&Json<'_>| {
                edge.get("when")
                    .and_then(Condition::read)
                    .is_none_or(|it| it.holds(&variables, &available))
            };
            let open = leaving
                .get(&Some(id))
                .into_iter()
                .flatten()
                .filter(is_open)
                .map(|edge| edge["to"].text());
            let most = if node["gateway"].is("exclusive") {
                1
            } else {
                (steps.len() + 1).saturating_sub(due.len())
            };
            due.extend(open.take(most));
        }
        Ok((tasks, halt))
    }
}
