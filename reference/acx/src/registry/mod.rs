//! A registry folder: artifacts under their coordinates (§17.1), with their dependencies (§17.4).

mod index;
mod site;
mod status;

use std::collections::BTreeMap;
use std::path::Path;

use harnesscheck_protocol::acx::Trust;
use serde::Serialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::digest::Digest;
use crate::exchange::{self, Document};
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::{Category, Rule};
use crate::{Error, Host, Inspection, Tool};
use index::Detail;
use status::Ledger;

const FOLDERS: [&str; 3] = ["cartridges", "cals", "graphs"];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
struct Coordinate {
    artifact_type: String,
    publisher_id: String,
    id: String,
    version: String,
    digest: String,
}

impl Coordinate {
    fn read(artifact_type: &str, json: &Json<'_>) -> Self {
        let [publisher_id, id, version, digest] = ["publisherId", "id", "version", "digest"]
            .map(|key| json[key].text().unwrap_or_default().to_owned());
        Self {
            artifact_type: artifact_type.to_owned(),
            publisher_id,
            id,
            version,
            digest,
        }
    }

    fn path(&self) -> String {
        let Self {
            publisher_id,
            id,
            version,
            ..
        } = self;
        match &*self.artifact_type {
            "agent" => format!("cartridges/{publisher_id}/{id}/{version}/cartridge.acx"),
            "workflow" => format!("cals/{publisher_id}/{id}/{version}.cal.json"),
            _ => format!("graphs/{publisher_id}/{id}/{version}.agent-graph.json"),
        }
    }
}

/// An artifact that has been verified from its live bytes.
struct Artifact {
    coordinate: Coordinate,
    trust: Option<Trust>,
    /// What the index says of it, apart from what depends on the others.
    summary: Value,
    /// Each loop of an Agent Graph that is a workflow, and what it pins.
    dependencies: Vec<(String, Coordinate)>,
}

struct Shelf {
    /// By path.
    artifacts: BTreeMap<String, Artifact>,
    ledger: Ledger,
}

/// The paths that are named like artifacts. No link is followed.
fn artifact_paths(folder: &Path, findings: &mut Findings) -> Vec<String> {
    let roots = FOLDERS
        .iter()
        .map(|name| folder.join(name))
        .filter(|root| root.symlink_metadata().is_ok());
    let mut paths = Vec::new();
    for entry in roots.flat_map(|root| {
        WalkDir::new(root)
            .follow_root_links(false)
            .sort_by_file_name()
    }) {
        let Ok(entry) = entry.map_err(|cause| findings.report(Rule::Limit, "", cause)) else {
            continue;
        };
        let path = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy()
            .into_owned();
        let is_plain = entry.file_type().is_file() || entry.file_type().is_dir();
        if !is_plain {
            findings.report(Rule::RegistryLink, &path, "it is a link or a special file");
        }
        if !entry.file_type().is_dir()
            && [".acx", ".cal.json", ".agent-graph.json"]
                .iter()
                .any(|suffix| path.ends_with(suffix))
        {
            paths.extend((is_plain || !findings.has(Rule::RegistryLink)).then_some(path));
        }
    }
    paths
}

impl Tool {
    /// Checks every artifact, the status ledger, and that `index.json` says what is there.
    /// The trust is that of its least trusted artifact.
    pub fn inspect_registry(
        self,
        folder: &Path,
        accepted: Option<&Path>,
        host: &Host,
    ) -> Inspection {
        let mut findings = self.findings_about("the registry");
        let shelf = self.shelve(
            folder,
            artifact_paths(folder, &mut findings),
            Detail::Compared,
            host,
            &mut findings,
        );
        // Otherwise the index would be blamed for each artifact that was left out.
        if !findings.any_refusal() {
            index::read(folder, &mut findings, |listed, findings| {
                index::compare(listed, &shelf, findings)
            });
        }
        accepted.inspect(|accepted| compare(accepted, folder, &mut findings));
        let least = shelf
            .artifacts
            .values()
            .map(|artifact| artifact.trust)
            .min()
            .flatten();
        Inspection {
            trust: if findings.any(Category::Tampered) {
                Some(Trust::Tampered)
            } else {
                least
            },
            findings: findings.into_list(),
            name: Some(format!("{} artifacts", shelf.artifacts.len())),
            ..Inspection::default()
        }
    }

    /// Refuses a proposal that changes, moves or drops anything that has been accepted.
    pub fn compare_registries(self, accepted: &Path, proposal: &Path) -> Result<(), Error> {
        let mut findings = self.findings();
        compare(accepted, proposal, &mut findings);
        findings.or_refuse()
    }

    fn shelve(
        self,
        folder: &Path,
        paths: Vec<String>,
        detail: Detail,
        host: &Host,
        findings: &mut Findings,
    ) -> Shelf {
        let mut artifacts = BTreeMap::new();
        for path in paths {
            let (file, is_a_cartridge) = (folder.join(&path), path.ends_with(".acx"));
            let mut own = self.findings_about(if is_a_cartridge {
                "the cartridge"
            } else {
                "the document"
            });
            let artifact = match is_a_cartridge {
                true => self.shelve_cartridge(&file, detail, host, &mut own),
                false => exchange::examine_published(&file, host, &mut own, |read| {
                    shelve_document(&read, detail)
                }),
            };
            let artifact = artifact.filter(|_| !own.any_refusal());
            if let Some(canonical) = artifact
                .as_ref()
                .map(|it| it.coordinate.path())
                .filter(|it| *it != path)
            {
                own.report(
                    Rule::Coordinates,
                    "",
                    format!("it belongs at {canonical}, by what is signed in it"),
                );
            }
            findings.append_within(&path, own.into_list());
            artifacts.extend(artifact.map(|artifact| (path, artifact)));
        }
        for (path, artifact) in &artifacts {
            for (name, pinned) in &artifact.dependencies {
                if artifacts
                    .get(&pinned.path())
                    .is_none_or(|it| it.coordinate != *pinned)
                {
                    findings.report(
                        Rule::Dependency,
                        path,
                        format!(
                            "the loop {name} pins {} at {}, which is not here",
                            pinned.digest,
                            pinned.path()
                        ),
                    );
                }
            }
        }
        let ledger = Ledger::read(folder, findings);
        Shelf { artifacts, ledger }
    }

    fn shelve_cartridge(
        self,
        path: &Path,
        detail: Detail,
        host: &Host,
        findings: &mut Findings,
    ) -> Option<Artifact> {
        let mut agent = match self.meet(path, host) {
            Ok(agent) => agent,
            Err(Error::Refused { failures, .. }) => {
                findings.extend(failures);
                return None;
            }
            Err(cause) => {
                findings.report(Rule::Database, "", format!("it cannot be read: {cause}"));
                return None;
            }
        };
        findings.extend(std::mem::take(&mut agent.inspection.findings));
        if agent.inspection.has_save {
            findings.report(
                Rule::RomOnly,
                "",
                "it has a SAVE zone; strip it before it is published",
            );
        }
        let [publisher_id, id, version] = ["publisher_id", "artifact_id", "artifact_version"]
            .map(|key| agent.meta(key).unwrap_or_default().to_owned());
        let coordinate = Coordinate {
            artifact_type: "agent".into(),
            publisher_id,
            id,
            version,
            digest: agent.digest().to_owned(),
        };
        Some(Artifact {
            coordinate,
            trust: agent.inspection.trust,
            summary: index::summarise_agent(&agent, detail),
            dependencies: Vec::new(),
        })
    }
}

fn shelve_document(document: &Document<&Json<'_>>, detail: Detail) -> Artifact {
    let content = document.content;
    let pinned = content["loops"].items().iter().filter_map(|binding| {
        let name = binding["id"].text().unwrap_or_default().to_owned();
        Some((
            name,
            Coordinate::read("workflow", binding.get("workflowRef")?),
        ))
    });
    Artifact {
        coordinate: Coordinate {
            publisher_id: content["integrity"]["publisherId"]
                .text()
                .unwrap_or_default()
                .to_owned(),
            digest: document.digest.to_string(),
            ..Coordinate::read(document.kind.name(), content)
        },
        trust: document.trust,
        summary: index::summarise_document(document, detail),
        dependencies: pinned.collect(),
    }
}

fn compare(accepted: &Path, proposal: &Path, findings: &mut Findings) {
    if !accepted.is_dir() {
        findings.report(
            Rule::Limit,
            "",
            format!("{} is no folder", accepted.display()),
        );
    }
    for path in artifact_paths(accepted, findings) {
        let digest = |folder: &Path| {
            folder
                .join(&path)
                .symlink_metadata()
                .ok()
                .filter(|it| it.is_file())
                .and_then(|_| Digest::of_file(&folder.join(&path)).ok())
        };
        if digest(proposal).is_none_or(|now| Some(now) != digest(accepted)) {
            findings.report(Rule::Immutable, &path, "it has been accepted, so it can be neither changed nor removed; publish a new version");
        }
    }
}
