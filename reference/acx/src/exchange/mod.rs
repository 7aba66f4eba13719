//! The two signed JSON artifacts: workflows (§14) and Agent Graphs (§16).

mod condition;
pub(crate) mod discovery;
mod graph;
mod graph_shape;
mod integrity;
mod routing;
pub(crate) mod staffing;
mod walk;
mod workflow;

use std::collections::HashMap;
use std::path::Path;

use harnesscheck_protocol::acx::Trust;
use serde_json::{Value, json};

use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::{self, Json};
use crate::rule::{Category, Rule};
use crate::{Error, Host, Inspection, Tool, scrub};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Workflow,
    Graph,
}

impl Kind {
    /// What is not named as an Agent Graph is taken for a workflow.
    fn of(path: &Path) -> Self {
        let is_graph = path
            .to_string_lossy()
            .to_ascii_lowercase()
            .ends_with(".agent-graph.json");
        if is_graph {
            Self::Graph
        } else {
            Self::Workflow
        }
    }

    /// Its `artifactType`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Workflow => "workflow",
            Self::Graph => "agent-graph",
        }
    }
}

/// How much is asked of a document.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Standard {
    /// Its structure; and if it is signed, all that is asked of a published one.
    Draft,
    /// The discovery profile too.
    Signable,
    Published,
}

/// A document that has been read.
pub(crate) struct Document {
    pub(crate) kind: Kind,
    pub(crate) content: Value,
    pub(crate) digest: Digest,
    pub(crate) trust: Option<Trust>,
}

impl Tool {
    /// Checks a `.cal.json` or an `.agent-graph.json`. With `publish`, it must be fit for a registry.
    pub fn inspect_document(self, path: &Path, publish: bool, host: &Host) -> Inspection {
        let mut findings = self.findings();
        let document = examine(
            path,
            if publish {
                Standard::Published
            } else {
                Standard::Draft
            },
            host,
            &mut findings,
        );
        let text = |key| {
            document
                .as_ref()
                .and_then(|it| it.content[key].as_str())
                .unwrap_or_default()
        };
        Inspection {
            findings: findings.into_list(),
            name: Some(
                format!("{:.128} {:.64}", text("id"), text("version"))
                    .trim()
                    .to_owned(),
            )
            .filter(|it| !it.is_empty()),
            digest: document.as_ref().map(|it| it.digest.to_string()),
            trust: document.and_then(|it| it.trust),
            ..Inspection::default()
        }
    }

    fn admit_document(
        self,
        path: &Path,
        standard: Standard,
        host: &Host,
    ) -> Result<Document, Error> {
        let mut findings = self.findings();
        match examine(path, standard, host, &mut findings) {
            Some(document) => findings.or_refuse().map(|()| document),
            None => Err(findings.refusal(Vec::new())),
        }
    }

    /// An unsigned draft under a new name, with the signed document as its one parent (§17.3).
    pub fn remix(self, path: &Path, id: &str, version: &str, host: &Host) -> Result<Value, Error> {
        let Document {
            kind,
            mut content,
            digest,
            ..
        } = self.admit_document(path, Standard::Published, host)?;
        let integrity = content
            .as_object_mut()
            .and_then(|it| it.remove("integrity"))
            .unwrap_or_default();
        let parent = json!({
            "artifactType": kind.name(), "publisherId": integrity["publisherId"], "id": content["id"], "version": content["version"],
            "digest": digest.to_string(), "relation": "remix",
        });
        (content["id"], content["version"], content["lineage"]) =
            (id.into(), version.into(), json!({"parents": [parent]}));
        Ok(content)
    }
}

pub(crate) fn examine_published(
    path: &Path,
    host: &Host,
    findings: &mut Findings,
) -> Option<Document> {
    examine(path, Standard::Published, host, findings)
}

fn examine(
    path: &Path,
    standard: Standard,
    host: &Host,
    findings: &mut Findings,
) -> Option<Document> {
    let bytes = json::read_file(path)
        .map_err(|cause| findings.report(Rule::Limit, "", format!("it cannot be read: {cause}")))
        .ok()?;
    let not_json = |cause: serde_json::Error| {
        findings.report_at(
            Rule::DocumentJson,
            "",
            Some(cause.line()).filter(|line| *line > 0),
            format!("not valid JSON: {cause}"),
        );
    };
    let (kind, json) = (Kind::of(path), Json::parse(&bytes).map_err(not_json).ok()?);
    let is_signed = json.get("integrity").is_some();
    let is_public = is_signed || standard > Standard::Draft;
    match kind {
        Kind::Workflow => workflow::check(&json, findings),
        Kind::Graph => graph::check(&json, is_public, findings),
    }
    discovery::check(kind, &json, is_public, findings);
    if scrub::has_private_key(&bytes) {
        findings.report(Rule::DocumentPrivateKey, "", "it holds a private key");
    }

    let digest = Digest::of(json.without("integrity").to_string());
    let mut trust = is_signed
        .then(|| integrity::verify(kind, &json, digest, host, findings))
        .flatten();
    if findings.any(Category::Tampered) {
        trust = Some(Trust::Tampered);
    } else if !is_signed {
        let rule = if standard == Standard::Published {
            Rule::PublishedUnsigned
        } else {
            Rule::Draft
        };
        findings.report(rule, "", "it is not signed, so it cannot be published");
    }
    Some(Document {
        kind,
        content: json.to_value(),
        digest,
        trust,
    })
}

/// The items of one list of a document, by the key that names them.
struct Names<'j, 'a> {
    list: &'static str,
    items: &'j [Json<'a>],
    places: HashMap<&'j str, usize>,
    unresolved: Rule,
}

impl<'j, 'a> Names<'j, 'a> {
    /// The rules are those for a repeated name, and for a reference to none.
    fn new(
        document: &'j Json<'a>,
        list: &'static str,
        key: &str,
        [repeated, unresolved]: [Rule; 2],
        findings: &mut Findings,
    ) -> Self {
        let (items, mut places) = (document[list].items(), HashMap::new());
        for (place, name) in items
            .iter()
            .enumerate()
            .filter_map(|(place, item)| Some((place, item[key].text()?)))
        {
            if *places.entry(name).or_insert(place) != place {
                findings.report(
                    repeated,
                    "",
                    format!("{list}[{place}] repeats the {key} {name:?}"),
                );
            }
        }
        Self {
            list,
            items,
            places,
            unresolved,
        }
    }

    /// The place of the item that `name` refers to. `user` says who refers to it.
    fn resolve(
        &self,
        name: &str,
        user: &dyn std::fmt::Display,
        findings: &mut Findings,
    ) -> Option<usize> {
        let place = self.places.get(name).copied();
        if place.is_none() {
            findings.report(
                self.unresolved,
                "",
                format!("{user} names {name:?}, which is not in {}", self.list),
            );
        }
        place
    }
}
