//! What workflows and Agent Graphs have in common: names, the discovery profile (§14.1, §16.1) and lineage (§17.3).

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use crate::finding::Findings;
use crate::forms::{is_name, is_reverse_dns};
use crate::json::Json;
use crate::rule::Rule;
use crate::schema::Schema::{self, Closed, Form, List, OneOf, Open, Set, Sized, Under};
use crate::schema::{ID, OID, PUBLISHER, VERSION};

pub(super) const TAG: Schema = Form("a lower-case tag of at most 64 characters", |text| {
    is_name(text, 64)
});
pub(crate) const ARTIFACT_TYPE: Schema = OneOf(&["agent", "workflow", "agent-graph"]);
pub(crate) const HTTPS: Schema = Form("an absolute HTTPS URL with no credentials", |text| {
    let host = text
        .strip_prefix("https://")
        .and_then(|rest| rest.split(['/', '?', '#']).next());
    text.len() <= 2048
        && !text.contains(char::is_whitespace)
        && host.is_some_and(|host| !host.is_empty() && !host.contains('@'))
});

const URI: Schema = Form("an absolute URI", |text| {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    text.split_once(':')
        .is_some_and(|(scheme, _)| is_scheme(scheme))
        && !text.contains(char::is_whitespace)
});

const PROFILE: Schema = Open(&[
    ("version?", VERSION),
    ("name?", Sized(3, 120)),
    ("description?", Sized(20, 2000)),
    ("license?", Sized(1, 100)),
    (
        "authors?",
        List(1, &Closed(&[("name", Sized(1, 120)), ("url?", URI)])),
    ),
    ("tags?", Set(1, &TAG)),
    ("homepage?", URI),
    (
        "lineage?",
        Under(
            Rule::Lineage,
            &Closed(&[("parents", List(1, &PARENT)), ("note?", Sized(1, 1000))]),
        ),
    ),
    ("extensions?", Under(Rule::Extensions, &Open(&[]))),
]);

const PARENT: Schema = Closed(&[
    ("artifactType", ARTIFACT_TYPE),
    ("publisherId", PUBLISHER),
    ("id", ID),
    ("version?", VERSION),
    ("digest", OID),
    (
        "relation",
        OneOf(&["fork", "remix", "derived-from", "supersedes"]),
    ),
    ("source?", HTTPS),
]);

const MAX_TAGS: usize = 20;
const MAX_PARENTS: usize = 8;

/// What a valid document says of itself.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    pub(crate) id: String,
    pub(crate) version: String,
    pub(crate) name: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) lineage: Lineage,
    pub(crate) integrity: Signer,
}

#[derive(Default, Deserialize)]
pub(crate) struct Lineage {
    pub(crate) parents: Vec<Parent>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parent {
    artifact_type: String,
    publisher_id: String,
    id: String,
    version: Option<String>,
    digest: String,
    relation: String,
    source: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Signer {
    pub(crate) publisher_id: String,
}

pub(super) fn check(kind: Kind, document: &Json<'_>, is_public: bool, findings: &mut Findings) {
    let rule = if kind == Kind::Workflow {
        Rule::WorkflowProfile
    } else {
        Rule::GraphProfile
    };
    if matches!(document, Json::Object(_)) {
        PROFILE.check(document, rule, "", findings);
    }
    for key in [
        "version",
        "name",
        "description",
        "license",
        "authors",
        "tags",
    ] {
        if is_public && document.get(key).is_none() {
            findings.report(
                rule,
                "",
                format!("{key} is missing, and what is published must have it"),
            );
        }
    }
    if document["tags"].items().len() > MAX_TAGS {
        findings.report(rule, "", format!("it has more than {MAX_TAGS} tags"));
    }
    for (key, _) in document["extensions"]
        .fields()
        .iter()
        .filter(|(key, _)| !is_reverse_dns(key))
    {
        findings.report(
            Rule::Extensions,
            "",
            format!("the extension {key:?} has no reverse-DNS name"),
        );
    }

    let (parents, mut seen) = (document["lineage"]["parents"].items(), HashSet::new());
    if parents.len() > MAX_PARENTS {
        findings.report(
            Rule::Lineage,
            "",
            format!("it has more than {MAX_PARENTS} parents"),
        );
    }
    let own = [
        Some(kind.name()),
        document["integrity"]["publisherId"].text(),
        document["id"].text(),
        document["version"].text(),
    ];
    for (place, parent) in parents.iter().enumerate() {
        let coordinate =
            ["artifactType", "publisherId", "id", "version"].map(|key| parent[key].text());
        if coordinate == own || !seen.insert((coordinate, parent["digest"].text())) {
            findings.report(
                Rule::Parents,
                "",
                format!("lineage.parents[{place}] is the document itself, or an earlier parent"),
            );
        }
    }
}
