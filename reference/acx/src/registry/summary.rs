//! What an index says of one artifact, apart from what depends on the others (§17.1).

use std::collections::BTreeSet;

use harnesscheck_protocol::acx::Trust;
use serde::Serialize;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::exchange::discovery::Profile;
use crate::exchange::document::Document;
use crate::exchange::graph::Graph;
use crate::exchange::kind::Kind;
use crate::exchange::workflow::Workflow;
use crate::json::Json;
use crate::level::tier_of;

/// How much of each artifact is summarised.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// What an index is checked against, which is small however large the artifact is.
    Compared,
    /// All that an index displays.
    Full,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    pub(super) name: Option<String>,
    pub(super) description: Option<String>,
    pub(super) license: Option<String>,
    pub(super) trust: Option<Trust>,
    trust_status: &'static str,
    #[serde(skip)]
    pub(super) has_level: bool,
    /// Objects whose fields are only displayed. With [`Detail::Compared`] there are none.
    #[serde(flatten)]
    displayed: Option<Value>,
    #[serde(flatten)]
    displayed_for_its_kind: Option<Value>,
}

impl Summary {
    pub(super) fn of_agent(agent: &Agent, detail: Detail) -> Self {
        Self {
            name: Some(agent.name().to_owned()),
            description: Some(agent.meta("description").unwrap_or_default().to_owned()),
            license: agent.meta("license").map(String::from),
            trust: agent.inspection.trust,
            trust_status: trust_status(agent.inspection.trust),
            has_level: agent.inspection.level().is_some(),
            displayed: None,
            displayed_for_its_kind: (detail == Detail::Full).then(|| display_agent(agent)),
        }
    }

    pub(super) fn of_document(
        document: &Document<&Json<'_>>,
        profile: &Profile,
        detail: Detail,
    ) -> Self {
        let (content, is_full) = (document.content, detail == Detail::Full);
        let (tags, lineage) = (&profile.tags, &profile.lineage.parents);
        Self {
            name: profile.name.clone(),
            description: profile.description.clone(),
            license: profile.license.clone(),
            trust: document.trust,
            trust_status: trust_status(document.trust),
            has_level: false,
            displayed: is_full.then(
                || json!({"tags": tags, "lineage": lineage, "publishable": true, "signed": true}),
            ),
            displayed_for_its_kind: is_full.then(|| match document.kind {
                Kind::Workflow => display_workflow(&content.to_typed().unwrap_or_default()),
                Kind::Graph => display_graph(&content.to_typed().unwrap_or_default()),
            }),
        }
    }
}

fn trust_status(trust: Option<Trust>) -> &'static str {
    match trust >= Some(Trust::Trusted) {
        true => "verified",
        false => "warning",
    }
}

fn display_agent(agent: &Agent) -> Value {
    let text = |key| agent.meta(key).unwrap_or_default();
    let list = |key| serde_json::from_str::<Vec<Value>>(text(key)).unwrap_or_default();
    let state = |is_verified| match is_verified {
        true => "verified",
        false => "unresolved",
    };
    let capabilities = agent.capabilities.iter().map(|capability| {
        json!({
            "taskType": capability.task_type,
            "stack": capability.stack,
            "domain": capability.domain,
            "claimedVerified": capability.proficiency.verified,
            "verified": capability.is_verified,
            "verificationState": state(capability.is_verified),
        })
    });
    let level = agent.inspection.level();
    json!({
        "slug": format!("{}__{}", text("publisher_id"), text("artifact_id")),
        "role": text("role"),
        "provider": text("provider"),
        "model": text("model"),
        "homepage": agent.meta("homepage"),
        "authors": list("authors"),
        "tags": list("tags"),
        "specClean": true,
        "romHash": agent.digest(),
        "bytes": agent.container.file_bytes,
        "capabilities": Vec::from_iter(capabilities),
        "levelClaim": {"verificationState": state(level.is_some())},
        "level": level.map(|level| json!({"acxLevel": level, "careerTier": tier_of(level)})),
    })
}

fn display_workflow(workflow: &Workflow) -> Value {
    let (participants, nodes) = (&workflow.participants, &workflow.nodes);
    let listed = participants.iter().map(|participant| {
        json!({"alias": participant.alias, "bind": participant.bind, "romDigest": participant.rom_digest})
    });
    json!({
        "participants": Vec::from_iter(listed),
        "participantCount": participants.len(),
        "nodeCount": nodes.len(),
        "capabilities": BTreeSet::from_iter(nodes.iter().flat_map(|node| &node.requires.capabilities)),
    })
}

fn display_graph(graph: &Graph) -> Value {
    json!({
        "actors": graph.actors,
        "actorCount": graph.actors.len(),
        "knowledge": graph.knowledge,
        "knowledgeCount": graph.knowledge.len(),
        "loops": graph.loops,
        "loopCount": graph.loops.len(),
        "routeCount": graph.routes.len(),
        "convergenceCount": graph.convergence.len(),
        "intents": BTreeSet::from_iter(graph.routes.iter().map(|route| &route.intent)),
    })
}
