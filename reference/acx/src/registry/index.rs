//! `index.json`: a projection of the verified artifacts, and of nothing else (§17.1).

use std::collections::BTreeMap;
use std::path::Path;

use semver::Version;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::contents::{Artifact, Contents, artifact_paths};
use super::status::Status;
use super::summary::{Detail, Summary};
use crate::exchange::coordinate::{ArtifactType, Coordinate};
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;
use crate::{Error, Host, Tool, files};

const FILE: &str = "index.json";
const SCHEMA_VERSION: &str = "acx.registry-index/1";
const EPOCH: &str = "1970-01-01T00:00:00Z";

/// Each `artifactType`, with the keys of its list and of its count.
const LISTS: [(ArtifactType, &str, &str); 3] = [
    (ArtifactType::Agent, "cartridges", "count"),
    (ArtifactType::Workflow, "workflows", "workflowCount"),
    (ArtifactType::AgentGraph, "agentGraphs", "agentGraphCount"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry<'a> {
    #[serde(skip)]
    pub(super) artifact_type: ArtifactType,
    pub(super) path: &'a str,
    pub(super) publisher: &'a str,
    pub(super) id: &'a str,
    pub(super) version: &'a str,
    pub(super) digest: &'a str,
    pub(super) registry_status: &'a Status,
    latest: bool,
    #[serde(flatten)]
    pub(super) summary: &'a Summary,
    /// Only an Agent Graph has these two.
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<Vec<Dependency<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies_resolved: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Dependency<'a> {
    loop_id: &'a str,
    status: &'static str,
    path: String,
    registry_status: &'a str,
    #[serde(flatten)]
    pinned: &'a Coordinate,
}

/// The entries of an index, by path.
type Listed<'j, 'a> = BTreeMap<&'j str, &'j Json<'a>>;

impl Tool {
    /// Writes `index.json`, if everything in the registry is valid.
    pub fn build_index(self, folder: &Path, host: &Host) -> Result<(), Error> {
        let mut findings = self.findings();
        let paths = artifact_paths(folder, &mut findings);
        let contents = self.read_contents(folder, paths, Detail::Full, host, &mut findings);
        findings.or_refuse()?;
        files::write_json(&folder.join(FILE), &contents.index())
    }
}

impl Contents {
    /// No clock is read, so the same artifacts and ledger give the same bytes.
    pub(super) fn index(&self) -> Value {
        let entries = self.entries();
        let generated_at = self.ledger.updated_at.as_deref();
        let mut index = Map::from_iter([
            ("schemaVersion".into(), SCHEMA_VERSION.into()),
            ("generatedAt".into(), generated_at.unwrap_or(EPOCH).into()),
            ("artifactCount".into(), entries.len().into()),
            ("templateCount".into(), 0.into()),
            ("templates".into(), json!([])),
        ]);
        for (artifact_type, list, count) in LISTS {
            let is_own = |entry: &&Entry<'_>| entry.artifact_type == artifact_type;
            let own = Vec::from_iter(entries.iter().filter(is_own));
            index.insert(count.into(), own.len().into());
            index.insert(list.into(), json!(own));
        }
        index.into()
    }

    /// In order of path.
    pub(super) fn entries(&self) -> Vec<Entry<'_>> {
        let mut latest = BTreeMap::new();
        for (path, Artifact { coordinate, .. }) in &self.artifacts {
            // Build metadata is last in this order, so it only breaks a tie.
            let rank = (Version::parse(&coordinate.version).ok(), path);
            let best = latest.entry(coordinate.series()).or_insert(rank.clone());
            *best = rank.max(best.clone());
        }
        let entries = self.artifacts.iter().map(|(path, artifact)| {
            let coordinate = &artifact.coordinate;
            let is_a_graph = coordinate.artifact_type == ArtifactType::AgentGraph;
            let dependencies = artifact
                .dependencies
                .iter()
                .map(|(name, pinned)| Dependency {
                    loop_id: name,
                    status: "resolved",
                    path: pinned.path(),
                    registry_status: &self.ledger.status_of(pinned).status,
                    pinned,
                });
            Entry {
                artifact_type: coordinate.artifact_type,
                path,
                publisher: &coordinate.publisher_id,
                id: &coordinate.id,
                version: &coordinate.version,
                digest: &coordinate.digest,
                registry_status: self.ledger.status_of(coordinate),
                latest: latest[&coordinate.series()].1 == path,
                summary: &artifact.summary,
                dependencies: is_a_graph.then(|| dependencies.collect()),
                dependencies_resolved: is_a_graph.then_some(true),
            }
        });
        entries.collect()
    }
}

/// Gives the entries of the folder's index to `then`.
pub(super) fn read<T>(
    folder: &Path,
    findings: &mut Findings,
    then: impl FnOnce(&Listed<'_, '_>, &mut Findings) -> T,
) -> Option<T> {
    let bytes = findings.readable(Rule::Limit, FILE, files::read_json(&folder.join(FILE)))?;
    let (index, mut entries) = (Json::read(&bytes, FILE, findings)?, BTreeMap::new());
    if !index["schemaVersion"].is(SCHEMA_VERSION) {
        let message = format!("its schemaVersion must be {SCHEMA_VERSION}");
        findings.report(Rule::StaleIndex, FILE, message);
    }
    for entry in LISTS.iter().flat_map(|(_, list, _)| index[*list].items()) {
        let path = entry["path"].text().unwrap_or_default();
        if entries.insert(path, entry).is_some() {
            findings.report(Rule::StaleIndex, FILE, format!("it lists {path} twice"));
        }
    }
    Some(then(&entries, findings))
}

/// A builder may word the display fields as it likes, so only the others are compared.
pub(super) fn compare(listed: &Listed<'_, '_>, contents: &Contents, findings: &mut Findings) {
    for path in listed.keys() {
        if !contents.artifacts.contains_key(*path) {
            let message = format!("it lists {path}, which is no artifact of the registry");
            findings.report_field(Rule::StaleIndex, FILE, "path", message);
        }
    }
    for live in contents.entries() {
        let path = live.path;
        let Some(listed) = listed.get(path) else {
            findings.report(Rule::StaleIndex, FILE, format!("it does not list {path}"));
            continue;
        };
        for (key, value) in [
            ("publisher", json!(live.publisher)),
            ("id", json!(live.id)),
            ("version", json!(live.version)),
            ("digest", json!(live.digest)),
            ("name", json!(live.summary.name)),
            ("latest", json!(live.latest)),
            ("registryStatus", json!(live.registry_status)),
        ] {
            let value = Json::of(&value);
            if listed[key] != value {
                let message = format!("the {key} of {path} must be {value}");
                findings.report(Rule::StaleIndex, FILE, message);
            }
        }
        let claims_other_trust = listed["trust"] != Json::of(&json!(live.summary.trust))
            && !listed["trust"].is("portable");
        let claims_a_level = listed["level"] != Json::Null && !live.summary.has_level;
        if claims_other_trust || claims_a_level {
            let message = format!(
                "the trust or the level that it gives {path} cannot be confirmed from here"
            );
            findings.report(Rule::IndexClaims, FILE, message);
        }
    }
}
