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
use crate::scrub::{self, Scope};
use crate::{Error, Host, Inspection, Tool};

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
pub(crate) struct Document<Content = Value> {
    pub(crate) kind: Kind,
    pub(crate) content: Content,
    pub(crate) digest: Digest,
    pub(crate) trust: Option<Trust>,
}

impl Tool {
    /// Checks a `.cal.json` or an `.agent-graph.json`. With `publish`, it must be fit for a registry.
    pub fn inspect_document(self, path: &Path, publish: bool, host: &Host) -> Inspection {
        let mut findings = self.findings_about("the document");
        let standard = if publish {
            Standard::Published
        } else {
            Standard::Draft
        };
        let inspection = examine(path, standard, host, &mut findings, |document, _| {
            let [id, version] =
                ["id", "version"].map(|key| document.content[key].text().unwrap_or_default());
            let name = format!("{id:.128} {version:.64}").trim().to_owned();
            Some(Inspection {
                name: Some(name).filter(|name| !name.is_empty()),
                digest: Some(document.digest.to_string()),
                trust: document.trust,
                ..Inspection::default()
            })
        });
        Inspection {
            findings: findings.into_list(),
            ..inspection.unwrap_or_default()
        }
    }

    fn admit_document(
        self,
        path: &Path,
        standard: Standard,
        host: &Host,
    ) -> Result<Document, Error> {
        let mut findings = self.findings_about("the document");
        let document = examine(path, standard, host, &mut findings, |document, findings| {
            (!findings.any_refusal()).then(|| Document {
                kind: document.kind,
                content: document.content.to_value(),
                digest: document.digest,
                trust: document.trust,
            })
        });
        document.ok_or_else(|| findings.refusal(Vec::new()))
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

/// Gives what `keep` takes from a document that is fit to be published.
pub(crate) fn examine_published<T>(
    path: &Path,
    host: &Host,
    findings: &mut Findings,
    keep: impl FnOnce(Document<&Json<'_>>) -> T,
) -> Option<T> {
    examine(
        path,
        Standard::Published,
        host,
        findings,
        |document, findings| (!findings.any_refusal()).then(|| keep(document)),
    )
}

/// The tree borrows from the file's bytes, so it lasts only for the call of `keep`.
fn examine<T>(
    path: &Path,
    standard: Standard,
    host: &Host,
    findings: &mut Findings,
    keep: impl FnOnce(Document<&Json<'_>>, &Findings) -> Option<T>,
) -> Option<T> {
    let bytes = json::read_file(path)
        .map_err(|cause| findings.report(Rule::Limit, "", format!("it cannot be read: {cause}")))
        .ok()?;
    let (kind, json) = (
        Kind::of(path),
        Json::read_under(Rule::DocumentJson, &bytes, "", findings)?,
    );
    let is_signed = json.get("integrity").is_some();
    let is_public = is_signed || standard > Standard::Draft;
    match kind {
        Kind::Workflow => workflow::check(&json, findings),
        Kind::Graph => graph::check(&json, is_public, findings),
    }
    discovery::check(kind, &json, is_public, findings);
    if scrub::has_private_key(&bytes) {
        findings.report(Rule::DocumentPrivateKey, "", "it holds a private key");
    } else if !findings.has(Rule::GraphSecret) {
        scrub::check_received("", &bytes, Scope::Other, findings);
    }

    let digest = Digest::of(json.canonical_with("integrity", None));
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
    keep(
        Document {
            kind,
            content: &json,
            digest,
            trust,
        },
        findings,
    )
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
