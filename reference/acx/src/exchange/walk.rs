//! Following a workflow's edges, with given results in place of its agents' work (§14.3, §14.4).

use std::collections::{BTreeSet, HashMap, VecDeque};

use harnesscheck_protocol::acx::{Halt, Walk};
use serde_json::Map;

use super::condition::Condition;
use super::document::Standard;
use super::workflow::{Approval, Edge, Event, Gateway, Workflow};
use crate::json::Json;
use crate::{Error, Host, Tool};

/// This host's own bound, whatever a workflow declares.
const MAX_STEPS: f64 = 100_000.0;

impl Tool {
    /// The tasks that ran, and why no more did. Each node that is visited is a step, and one runs at a time.
    pub fn walk(self, walk: &Walk, host: &Host) -> Result<(Vec<String>, Halt), Error> {
        let document = self.admit_document(&walk.document, Standard::Draft, host)?;
        let workflow: Workflow = self.read_as(document.content)?;
        let nodes: HashMap<_, _> = workflow.nodes.iter().map(|node| (&node.id, node)).collect();
        let (mut leaving, mut arriving) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
        for edge in &workflow.edges {
            leaving.entry(&edge.from).or_default().push(edge);
            *arriving.entry(&edge.to).or_default() += 1;
        }
        let declared = workflow.variables.into_iter();
        let mut variables =
            Map::from_iter(declared.filter_map(|variable| Some((variable.name, variable.init?))));

        let max_steps = workflow.limits.max_steps.unwrap_or(MAX_STEPS);
        let mut steps = 0..max_steps.min(MAX_STEPS) as usize;
        let mut due = VecDeque::from([&workflow.start]);
        let mut visits = HashMap::<_, usize>::new();
        let (mut tasks, mut halt) = (Vec::new(), Halt::Stuck);
        while let Some((&id, node)) = due.pop_front().and_then(|id| nodes.get_key_value(id)) {
            if node.event == Some(Event::Stop) {
                return Ok((tasks, Halt::End));
            } else if node.event == Some(Event::End) {
                halt = Halt::End;
                continue;
            } else if steps.next().is_none() {
                return Ok((tasks, Halt::Limit));
            } else if node.approval == Some(Approval::Always) && !walk.approved.contains(id) {
                return Ok((tasks, Halt::Approval));
            }
            let entry = visits.entry(id).and_modify(|count| *count += 1);
            let visit = *entry.or_default();
            let awaits_a_branch = node.gateway == Some(Gateway::Parallel)
                && (visit + 1) % arriving.get(id).unwrap_or(&1) != 0;
            if awaits_a_branch {
                continue;
            } else if node.agent.is_some() {
                tasks.push(id.clone());
                let result = walk.results.get(id).and_then(|results| results.get(visit));
                variables.extend(result.cloned().unwrap_or_default());
            }
            let is_open = |edge: &&&Edge| {
                let when = edge.when.as_ref().map(Json::of);
                let condition = when.as_ref().and_then(Condition::read);
                condition.is_none_or(|condition| condition.holds(&variables, &BTreeSet::new()))
            };
            let open = leaving.get(id).into_iter().flatten().filter(is_open);
            let most = match node.gateway {
                Some(Gateway::Exclusive) => 1,
                _ => (steps.len() + 1).saturating_sub(due.len()),
            };
            due.extend(open.take(most).map(|edge| &edge.to));
        }
        Ok((tasks, halt))
    }
}
