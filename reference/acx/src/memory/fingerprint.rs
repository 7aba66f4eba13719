//! The address of a record's content (§7.3), and the pseudonym of a codebase (§7.2).

use harnesscheck_protocol::acx::{Codebase, Record};
use hmac::{Hmac, KeyInit, Mac};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use crate::json::Json;
use crate::rule::Rule;
use crate::{Error, Tool};

pub(crate) fn of_record(record: &Record) -> String {
    let value = serde_json::to_value(record).expect("a record is JSON");
    of_json(&Json::of(&value))
}

/// SHA-1 of a canonical object of the nine fields.
pub(super) fn of_json(record: &Json<'_>) -> String {
    // White space as ECMAScript's `trim` has it, which is what made real cartridges.
    let is_space = |c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}');
    let folded = |key| {
        let text = record[key].text().unwrap_or_default();
        Json::Text(text.trim_matches(is_space).to_lowercase().into())
    };
    let mut tags = Vec::from_iter(record["tags"].texts().map(str::to_lowercase));
    tags.sort_by(|one, other| one.encode_utf16().cmp(other.encode_utf16()));
    let tags = tags.into_iter().map(|tag| Json::Text(tag.into()));
    let fields = [
        ("impact", record["impact"].clone()),
        ("projectLabel", folded("projectLabel")),
        ("repoId", record["repoId"].clone()),
        ("sourceType", folded("sourceType")),
        ("summary", folded("summary")),
        ("tags", Json::List(tags.collect())),
        ("timestamp", record["timestamp"].clone()),
        ("title", folded("title")),
        ("xpAwarded", record["xpAwarded"].clone()),
    ];
    let mut text = String::with_capacity(512);
    Json::Object(fields.map(|(key, value)| (key.into(), value)).into()).write(&mut text);
    hex::encode(&Sha1::digest(text)[..5])
}

impl Tool {
    pub fn fingerprint_codebase(self, codebase: &Codebase) -> Result<String, Error> {
        let salt = hex::decode(&codebase.salt).map_err(std::io::Error::other)?;
        let mut findings = self.findings();
        if salt.len() < 32 {
            let message = format!("the salt has {} bits, and needs 256", salt.len() * 8);
            findings.report(Rule::Salt, "", message);
        }
        findings.or_refuse()?;
        let identity = match &codebase.origin {
            Some(origin) => repo_identity(origin),
            None => codebase.root_commit.trim().to_lowercase(),
        };
        let mac = Hmac::<Sha256>::new_from_slice(&salt).expect("HMAC takes a key of any length");
        let bytes = mac.chain_update(identity).finalize().into_bytes();
        Ok(format!("cbf1_{}", hex::encode(&bytes[..20])))
    }
}

/// `host/path`, from a URL or from git's `user@host:path`.
fn repo_identity(origin: &str) -> String {
    let origin = origin.trim().to_lowercase();
    let (scheme, rest) = origin.split_once("://").unwrap_or(("", &origin));
    let (authority, path) = rest
        .split_once(if scheme.is_empty() { ':' } else { '/' })
        .unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let default_port = match scheme {
        "https" => ":443",
        "http" => ":80",
        "ssh" | "git+ssh" | "ssh+git" => ":22",
        "git" => ":9418",
        _ => "",
    };
    let path = path.trim_matches('/');
    let host = host.strip_suffix(default_port).unwrap_or(host);
    format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path))
}
