//! Capability records (§6).

use std::collections::BTreeSet;
use std::str::FromStr;

use harnesscheck_protocol::acx::Claim;
use packageurl::PackageUrl;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::container::Container;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::forms::{is_among, is_reverse_dns, is_token};
use crate::json::Json;
use crate::level::Level;
use crate::memory::Memory;
use crate::rom::Object;
use crate::rule::Rule;
use crate::schema::Schema::{self, Bool, Closed, Integer, List, Number, OneOf, Text, Under};
use crate::schema::{NUMBER, SPDX, TEXTS, TIME};
use crate::scrub::{self, Scope};

const SCHEMA_VERSION: &str = "acx.capability/1";
const SCALE: &str = "acx.proficiency/trueskill-1";

const TASK_TYPES: &str = "build-dag write-migration design-api implement-feature refactor debug \
    review test-authoring optimize-performance harden-security write-docs deploy incident-response \
    data-modeling schema-design prompt-engineering dependency-upgrade";

const DOMAINS: &str = "frontend backend infrastructure testing architecture leadership product";

/// The types that the Package URL project has registered.
const PURL_TYPES: &str = "alpm apk bazel bitbucket bitnami cargo chrome-extension cocoapods composer \
    conan conda cpan cran deb docker gem generic github golang hackage hex huggingface julia luarocks \
    maven mlflow npm nuget oci opam otp pub pypi qpkg rpm swid swift vscode-extension yocto";

const ALIASES: &[(&str, &str)] = &[
    ("airflow", "pkg:pypi/apache-airflow"),
    ("apache-airflow", "pkg:pypi/apache-airflow"),
    ("dbt", "pkg:pypi/dbt-core"),
    ("dbt-core", "pkg:pypi/dbt-core"),
    ("django", "pkg:pypi/django"),
    ("postgres", "pkg:generic/postgresql"),
    ("react", "pkg:npm/react"),
    ("tokio", "pkg:cargo/tokio"),
    ("typescript", "pkg:npm/typescript"),
];

const RECORD: Schema = Closed(&[
    ("schemaVersion", OneOf(&[SCHEMA_VERSION])),
    ("id", Text),
    ("taskType", Text),
    ("stack", TEXTS),
    ("domain", Text),
    ("proficiency", PROFICIENCY),
    ("evidenceRefs", List(0, &EVIDENCE)),
    ("sampleCount", Integer(0)),
    ("lastDemonstratedAt", TIME),
    ("license?", Under(Rule::CapabilityLicense, &SPDX)),
    ("createdAt", TIME),
    ("updatedAt", TIME),
]);

const PROFICIENCY: Schema = Closed(&[
    ("scale", OneOf(&[SCALE])),
    ("mu", NUMBER),
    ("sigma", Number(0.0, f64::MAX)),
    ("score", Number(0.0, 1.0)),
    ("confidence", Number(0.0, 1.0)),
    ("verified", Bool),
]);

const EVIDENCE: Schema = Closed(&[("kind", EVIDENCE_KIND), ("ref", Text)]);
const EVIDENCE_KIND: Schema = OneOf(&["level-attestation", "memory-artifact", "trajectory"]);

/// A valid record.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Capability {
    pub(crate) id: String,
    pub(crate) task_type: String,
    pub(crate) stack: Vec<String>,
    pub(crate) domain: String,
    pub(crate) proficiency: Proficiency,
    pub(crate) evidence_refs: Vec<EvidenceRef>,
    /// Whether a proven level supports `proficiency.verified`.
    #[serde(skip)]
    pub(crate) is_verified: bool,
    /// The whole record, to store or to pass on.
    #[serde(skip)]
    pub(crate) record: Value,
}

#[derive(Default, Deserialize)]
pub(crate) struct Proficiency {
    pub(crate) verified: bool,
}

#[derive(Deserialize)]
pub(crate) struct EvidenceRef {
    pub(crate) r#ref: String,
}

impl Capability {
    pub(crate) fn new(record: Value) -> serde_json::Result<Self> {
        let fields = Self::deserialize(&record)?;
        Ok(Self { record, ..fields })
    }
}

fn id(task_type: &str, mut stack: Vec<&str>, domain: &str) -> String {
    stack.sort_unstable();
    let digest = Digest::of(format!("{task_type}|{}|{domain}", stack.join(",")));
    format!("cap-{:.16}", digest.hex())
}

/// The Package URL for what an author calls a technology.
fn normalise(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let purl = match ALIASES.iter().find(|(alias, _)| *alias == lower) {
        Some((_, purl)) => PackageUrl::from_str(purl),
        None if lower.starts_with("pkg:") => PackageUrl::from_str(name.trim()),
        None => PackageUrl::new("generic", lower.replace(' ', "-")),
    };
    // What cannot be normalised is refused when the cartridge is inspected.
    purl.map_or_else(|_| name.to_owned(), |purl| purl.to_string())
}

/// A self-declared record. `evidence` is the fingerprint of the memory that it rests on.
pub(crate) fn mint(claim: &Claim, evidence: Option<&str>, at: &str) -> Capability {
    let stack = BTreeSet::from_iter(claim.stack.iter().map(|name| normalise(name)));
    let evidence =
        evidence.map(|fingerprint| json!({"kind": "memory-artifact", "ref": fingerprint}));
    let record = json!({
        "schemaVersion": SCHEMA_VERSION,
        "id": id(&claim.task_type, stack.iter().map(String::as_str).collect(), &claim.domain),
        "taskType": claim.task_type,
        "stack": stack,
        "domain": claim.domain,
        // TrueSkill's prior: nothing has been measured.
        "proficiency": {"scale": SCALE, "mu": 25, "sigma": 8.333, "score": 0, "confidence": 0, "verified": false},
        "evidenceRefs": Vec::from_iter(evidence),
        "sampleCount": 0,
        "lastDemonstratedAt": at,
        "createdAt": at,
        "updatedAt": at,
    });
    Capability::new(record).expect("it has the fields of a record")
}

/// Checks every record, and gives the objects that they are.
pub(crate) fn read(
    container: &Container,
    memory: &Memory,
    levels: &[Level],
    findings: &mut Findings,
) -> Vec<Object> {
    let mut objects = Vec::new();
    let columns = "id, json, content_hash";
    container.scan("capabilities", columns, findings, |row, findings| {
        let (id, text, content_hash): (String, String, String) = row.try_into()?;
        let object = Object::capability(&id, &text);
        let place = &object.source_ref;
        if content_hash != object.oid.to_string() {
            let message = format!("its content_hash must be {}", object.oid);
            findings.report(Rule::CapabilityRow, place, message);
        }
        if let Some(record) = Json::read_canonical(&text, place, findings) {
            scrub::check_record(place, &text, record.entries(), Scope::Rom, findings);
            if record["id"].text().is_some_and(|inner| inner != id) {
                let message = format!("its record has the id {}", record["id"]);
                findings.report(Rule::CapabilityRow, place, message);
            }
            RECORD.check(&record, Rule::CapabilitySchema, place, findings);
            check_claim(&record, place, findings);
            check_evidence(&record, memory, levels, place, findings);
        }
        objects.push(object);
        Ok(())
    });
    objects
}

fn check_claim(record: &Json<'_>, place: &str, findings: &mut Findings) -> Option<()> {
    let (task_type, domain) = (record["taskType"].text()?, record["domain"].text()?);
    let is_private = task_type
        .split_once(':')
        .is_some_and(|(owner, token)| is_reverse_dns(owner) && is_token(token));
    if !is_private && !is_among(TASK_TYPES, task_type) {
        let message = format!("{task_type:?} is neither a seed task type nor `reverse.dns:token`");
        findings.report(Rule::TaskType, place, message);
    }
    if !is_among(DOMAINS, domain) {
        let message = format!("the domain {domain:?} is not one of: {DOMAINS}");
        findings.report(Rule::Domain, place, message);
    }
    let stack = Vec::from_iter(record["stack"].texts());
    for entry in &stack {
        match PackageUrl::from_str(entry) {
            Ok(purl) if !entry.starts_with(&format!("pkg:{}/", purl.ty())) => {
                let message = format!("{entry:?} must be normalised, as {purl}");
                findings.report(Rule::Purl, place, message);
            }
            Ok(purl) if is_among(PURL_TYPES, purl.ty()) => {}
            Ok(purl) => {
                let message = format!("{} is not a registered purl type", purl.ty());
                findings.report(Rule::PurlType, place, message);
            }
            Err(cause) => {
                let message = format!("{entry:?} is not a Package URL: {cause}");
                findings.report(Rule::Purl, place, message);
            }
        }
    }
    let id = id(task_type, stack, domain);
    if record["id"].text()? != id {
        let message = format!("its task type, stack and domain give the id {id}");
        findings.report(Rule::CapabilityId, place, message);
    }
    Some(())
}

/// §6.2: it says so, and cites a level that is proven.
pub(crate) fn is_verified(record: &Json<'_>, levels: &[Level]) -> bool {
    let names = || levels.iter().flat_map(|level| &level.names);
    let is_proven = |item: &Json<'_>| names().any(|name| item["ref"].is(name));
    record["proficiency"]["verified"] == Json::Bool(true)
        && cited(record, "level-attestation").any(is_proven)
}

/// The record's evidence of one kind.
fn cited<'j>(record: &'j Json<'j>, kind: &'j str) -> impl Iterator<Item = &'j Json<'j>> {
    let evidence = record["evidenceRefs"].items().iter();
    evidence.filter(move |item| item["kind"].is(kind))
}

fn check_evidence(
    record: &Json<'_>,
    memory: &Memory,
    levels: &[Level],
    place: &str,
    findings: &mut Findings,
) {
    if record["proficiency"]["verified"] == Json::Bool(true) && !is_verified(record, levels) {
        if cited(record, "level-attestation").next().is_some() {
            let message = "it says `verified`, but the level that it cites is not proven";
            findings.report(Rule::Unproven, place, message);
        } else {
            let message = "it says `verified`, and cites no level-attestation";
            findings.report(Rule::Evidence, place, message);
        }
    }
    for fingerprint in cited(record, "memory-artifact").filter_map(|item| item["ref"].text()) {
        if memory.only_in_save.contains(fingerprint) {
            let message = format!("it rests on the field-learned record {fingerprint}");
            findings.report(Rule::MintedFromField, place, message);
        }
    }
}
