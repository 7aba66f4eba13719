//! `index.json`: a projection of the verified artifacts, and of nothing else (§17.1).

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use harnesscheck_protocol::acx::Trust;
use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Artifact, Shelf, artifact_paths};
use crate::agent::Agent;
use crate::exchange::{Document, Kind};
use crate::finding::Findings;
use crate::json::{self, Json};
use crate::level::tier_of;
use crate::rule::Rule;
use crate::{Error, Host, Tool, writing};

const FILE: &str = "index.json";
const SCHEMA_VERSION: &str = "acx.registry-index/1";

/// Each `artifactType`, with the keys of its list and of its count.
const LISTS: [(&str, &str, &str); 3] = [
    ("agent", "cartridges", "count"),
    ("workflow", "workflows", "workflowCount"),
    ("agent-graph", "agentGraphs", "agentGraphCount"),
];

/// How much of each artifact is summarised.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// What an index is checked against, which is small however large the artifact is.
    Compared,
    /// All that an index displays.
    Full,
}

/// The entries of an index, by path.
type Listed<'j, 'a> = BTreeMap<&'j str, &'j Json<'a>>;

impl Tool {
    /// Writes `index.json`, if everything in the registry is valid.
    pub fn build_index(self, folder: &Path, host: &Host) -> Result<(), Error> {
        let mut findings = self.findings();
        let shelf = self.shelve(
            folder,
            artifact_paths(folder, &mut findings),
            Detail::Full,
            host,
            &mut findings,
        );
        findings.or_refuse()?;
        writing::replace_with_json(&folder.join(FILE), &shelf.index())
    }
}

impl Shelf {
    /// No clock is read, so the same artifacts and ledger give the same bytes.
    pub(super) fn index(&self) -> Value {
        let (entries, generated_at) = (
            self.entries(),
            self.ledger
                .updated_at
                .as_deref()
                .unwrap_or("1970-01-01T00:00:00Z"),
        );
        let mut index = json!({"schemaVersion": SCHEMA_VERSION, "generatedAt": generated_at, "artifactCount": entries.len(), "templateCount": 0, "templates": []});
        for (artifact_type, list, count) in LISTS {
            let own = Vec::from_iter(
                entries
                    .iter()
                    .filter(|(path, _)| {
                        self.artifacts[**path].coordinate.artifact_type == artifact_type
                    })
                    .map(|(_, entry)| entry),
            );
            (index[count], index[list]) = (own.len().into(), json!(own));
        }
        index
    }

    /// By path.
    pub(super) fn entries(&self) -> BTreeMap<&String, Value> {
        let series = |it: &Artifact| {
            [
                &it.coordinate.artifact_type,
                &it.coordinate.publisher_id,
                &it.coordinate.id,
            ]
            .map(String::clone)
        };
        let mut latest = BTreeMap::new();
        for (path, artifact) in &self.artifacts {
            // Build metadata is last in this order, so it only breaks a tie.
            let rank = (Version::parse(&artifact.coordinate.version).ok(), path);
            let best = latest.entry(series(artifact)).or_insert(rank.clone());
            *best = rank.max(best.clone());
        }
        let describe = |(path, artifact): (_, &Artifact)| {
            let (mut entry, coordinate) = (artifact.summary.clone(), &artifact.coordinate);
            extend(
                &mut entry,
                json!({
                    "path": path, "publisher": coordinate.publisher_id, "id": coordinate.id, "version": coordinate.version, "digest": coordinate.digest,
                    "registryStatus": self.ledger.status_of(coordinate), "latest": latest[&series(artifact)].1 == path,
                }),
            );
            if coordinate.artifact_type == "agent-graph" {
                let dependencies = artifact.dependencies.iter().map(|(name, pinned)| {
                    let mut dependency = json!({"loopId": name, "status": "resolved", "path": pinned.path(), "registryStatus": self.ledger.status_of(pinned)["status"]});
                    extend(&mut dependency, json!(pinned));
                    dependency
                });
                extend(
                    &mut entry,
                    json!({"dependencies": Vec::from_iter(dependencies), "dependenciesResolved": true}),
                );
            }
            (path, entry)
        };
        self.artifacts.iter().map(describe).collect()
    }
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn trust_fields(trust: Option<Trust>) -> Value {
    json!({"trust": trust, "trustStatus": if trust >= Some(Trust::Trusted) { "verified" } else { "warning" }})
}

pub(super) fn summarise_agent(agent: &Agent, detail: Detail) -> Value {
    if detail == Detail::Compared {
        return json!({"name": agent.name(), "trust": agent.inspection.trust, "level": agent.inspection.level()});
    }
    let text = |key| agent.meta(key).unwrap_or_default();
    let list = |key| {
        text(key)
            .parse::<Value>()
            .ok()
            .filter(Value::is_array)
            .unwrap_or(json!([]))
    };
    let capabilities = agent.capabilities.iter().map(|it| {
        json!({
            "taskType": it.task_type, "stack": it.stack, "domain": it.domain, "claimedVerified": it.record["proficiency"]["verified"],
            "verified": it.is_verified, "verificationState": if it.is_verified { "verified" } else { "unresolved" },
        })
    });
    let level = agent
        .inspection
        .level()
        .map(|level| json!({"acxLevel": level, "careerTier": tier_of(level)}));
    let mut summary = json!({
        "slug": format!("{}__{}", text("publisher_id"), text("artifact_id")), "name": agent.name(), "description": text("description"),
        "role": text("role"), "provider": text("provider"), "model": text("model"), "license": agent.meta("license"), "homepage": agent.meta("homepage"),
        "authors": list("authors"), "tags": list("tags"), "specClean": true, "romHash": agent.digest(),
        "bytes": agent.container.path.metadata().map_or(0, |it| it.len()), "capabilities": Vec::from_iter(capabilities),
        "levelClaim": {"verificationState": if level.is_some() { "verified" } else { "unresolved" }}, "level": level,
    });
    extend(&mut summary, trust_fields(agent.inspection.trust));
    summary
}

pub(super) fn summarise_document(document: &Document<&Json<'_>>, detail: Detail) -> Value {
    if detail == Detail::Compared {
        return json!({"name": document.content["name"].text(), "trust": document.trust});
    }
    let content = document.content.to_value();
    fn items(list: &Value) -> &[Value] {
        list.as_array().map_or(&[], Vec::as_slice)
    }
    let picked = |list: &Value, keys: &[&str]| {
        Vec::from_iter(
            items(list)
                .iter()
                .map(|item| Value::from_iter(keys.iter().map(|key| (*key, item[key].clone())))),
        )
    };
    let count = |list: &str| items(&content[list]).len();
    let mut summary = match document.kind {
        Kind::Workflow => {
            let required = items(&content["nodes"])
                .iter()
                .flat_map(|node| items(&node["requires"]["capabilities"]));
            json!({
                "participants": picked(&content["participants"], &["alias", "bind", "romDigest"]), "participantCount": count("participants"),
                "nodeCount": count("nodes"), "capabilities": BTreeSet::from_iter(required.filter_map(Value::as_str)),
            })
        }
        Kind::Graph => json!({
            "actorCount": count("actors"), "knowledgeCount": count("knowledge"), "routeCount": count("routes"), "loopCount": count("loops"),
            "convergenceCount": count("convergence"), "intents": BTreeSet::from_iter(items(&content["routes"]).iter().filter_map(|it| it["intent"].as_str())),
            "actors": picked(&content["actors"], &["id", "name", "kind"]), "loops": picked(&content["loops"], &["id", "kind"]),
            "knowledge": picked(&content["knowledge"], &["id", "name", "kind", "stewards"]),
        }),
    };
    let lineage = picked(
        &content["lineage"]["parents"],
        &[
            "artifactType",
            "publisherId",
            "id",
            "version",
            "digest",
            "relation",
            "source",
        ],
    );
    extend(
        &mut summary,
        json!({
            "name": content["name"], "description": content["description"], "license": content["license"], "tags": content["tags"],
            "lineage": lineage, "publishable": true, "signed": true,
        }),
    );
    extend(&mut summary, trust_fields(document.trust));
    summary
}

/// Gives the entries of the folder's index to `then`.
pub(super) fn read<T>(
    folder: &Path,
    findings: &mut Findings,
    then: impl FnOnce(&Listed<'_, '_>, &mut Findings) -> T,
) -> Option<T> {
    let bytes = json::read_file(&folder.join(FILE))
        .map_err(|cause| findings.report(Rule::Limit, FILE, format!("it cannot be read: {cause}")))
        .ok()?;
    let (index, mut entries) = (Json::read(&bytes, FILE, findings)?, BTreeMap::new());
    if !index["schemaVersion"].is(SCHEMA_VERSION) {
        findings.report(
            Rule::StaleIndex,
            FILE,
            format!("its schemaVersion must be {SCHEMA_VERSION}"),
        );
    }
    for entry in LISTS.iter().flat_map(|(_, list, _)| index[*list].items()) {
        let path = entry["path"].text().unwrap_or_default();
        if entries.insert(path, entry).is_some() {
            findings.report(Rule::StaleIndex, FILE, format!("it lists {path} twice"));
        }
    }
    Some(then(&entries, findings))
}

/// How a builder words its display fields is its own affair. These are not.
pub(super) fn compare(listed: &Listed<'_, '_>, shelf: &Shelf, findings: &mut Findings) {
    let live = shelf.entries();
    for path in listed
        .keys()
        .filter(|path| !shelf.artifacts.contains_key(**path))
    {
        findings.report(
            Rule::StaleIndex,
            FILE,
            format!("it lists {path}, which is no artifact of the registry"),
        );
    }
    for (path, live) in live {
        let Some(listed) = listed.get(path.as_str()) else {
            findings.report(Rule::StaleIndex, FILE, format!("it does not list {path}"));
            continue;
        };
        let live = Json::deserialize(&live).expect("a `Value` has no two equal keys");
        for key in [
            "publisher",
            "id",
            "version",
            "digest",
            "name",
            "latest",
            "registryStatus",
        ]
        .into_iter()
        .filter(|key| listed[*key] != live[*key])
        {
            findings.report(
                Rule::StaleIndex,
                FILE,
                format!("the {key} of {path} must be {}", live[key]),
            );
        }
        if listed["trust"] != live["trust"] && !listed["trust"].is("portable")
            || listed["level"] != Json::Null && live["level"] == Json::Null
        {
            findings.report(
                Rule::IndexClaims,
                FILE,
                format!(
                    "the trust or the level that it gives {path} cannot be confirmed from here"
                ),
            );
        }
    }
}
