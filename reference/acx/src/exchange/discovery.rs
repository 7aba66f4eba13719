//! What workflows and Agent Graphs have in common: names, the discovery profile (§14.1, §16.1) and lineage (§17.3).

use std::collections::HashSet;

use super::Kind;
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;
use crate::shape::Shape::{self, Closed, Form, List, OneOf, Open, Set, Sized, Under};
use crate::shape::{OID, is_reverse_dns};

pub(crate) const ID: Shape = Form("a lower-case id of at most 128 characters", |it| {
    is_name(it, 128) && it.starts_with(|c: char| c.is_ascii_lowercase())
});
pub(super) const IDS: Shape = Set(0, &ID);
pub(super) const SOME_IDS: Shape = Set(1, &ID);
pub(super) const TAG: Shape = Form("a lower-case tag of at most 64 characters", |it| {
    is_name(it, 64)
});
pub(crate) const VERSION: Shape = Form("a SemVer version", |it| semver::Version::parse(it).is_ok());
pub(crate) const PUBLISHER: Shape = Form("a reverse-DNS name", |it| {
    it.split('/').next().is_some_and(is_reverse_dns)
});
pub(crate) const ARTIFACT_TYPE: Shape = OneOf(&["agent", "workflow", "agent-graph"]);
pub(crate) const HTTPS: Shape = Form("an absolute HTTPS URL with no credentials", |it| {
    let host = it
        .strip_prefix("https://")
        .and_then(|rest| rest.split(['/', '?', '#']).next());
    it.len() <= 2048
        && !it.contains(char::is_whitespace)
        && host.is_some_and(|host| !host.is_empty() && !host.contains('@'))
});

const URI: Shape = Form("an absolute URI", |it| {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    it.split_once(':')
        .is_some_and(|(scheme, _)| is_scheme(scheme))
        && !it.contains(char::is_whitespace)
});

const PROFILE: Shape = Open(&[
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

const PARENT: Shape = Closed(&[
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

fn is_name(text: &str, most: usize) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_' | b'-');
    text.len() <= most
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(is_allowed)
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
