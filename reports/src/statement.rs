//! The in-toto Statement v1 that a report's envelope signs.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Artifact, Report, Subject, Verdict};

pub(crate) const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE: &str = "urn:harnesscheck:report:v1";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Statement {
    #[serde(rename = "_type")]
    statement_type: String,
    pub(crate) subject: Vec<File>,
    predicate_type: String,
    predicate: Predicate,
}

/// A signed file of the folder.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub(crate) name: String,
    digest: Digests,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Digests {
    sha256: String,
}

/// Enough of the report for a policy engine that reads only the Statement.
#[derive(Serialize, Deserialize)]
struct Predicate {
    profile: String,
    revision: u32,
    verdict: Verdict,
    subject: Subject,
    corpus_digest: String,
    #[serde(default)]
    released_corpus: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    artifact: Option<Artifact>,
}

impl Statement {
    pub(crate) fn new(report: &Report, subject: Vec<File>) -> Self {
        Self {
            statement_type: STATEMENT_TYPE.into(),
            subject,
            predicate_type: PREDICATE_TYPE.into(),
            predicate: Predicate {
                profile: report.claim.profile.clone(),
                revision: report.claim.revision,
                verdict: report.verdict,
                subject: report.claim.subject,
                corpus_digest: report.claim.suite.corpus_digest.clone(),
                released_corpus: report.claim.suite.released_corpus,
                artifact: report.claim.artifact.clone(),
            },
        }
    }

    pub(crate) fn is_about_a_report(&self) -> bool {
        self.statement_type == STATEMENT_TYPE && self.predicate_type == PREDICATE_TYPE
    }
}

impl File {
    pub(crate) fn new(name: &str, content: &[u8]) -> Self {
        let sha256 = hex::encode(Sha256::digest(content));
        Self {
            name: name.to_owned(),
            digest: Digests { sha256 },
        }
    }
}
