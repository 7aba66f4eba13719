//! The address of a record's content (§7.3), and the pseudonym of a codebase (§7.2).

use harnesscheck_protocol::acx::{Codebase, Record};
use hmac::{Hmac, KeyInit, Mac};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::Fields;
use crate::json::{Json, write_text};
use crate::rule::Rule;
use crate::{Error, Tool};

pub(crate) fn of_record(record: &Record) -> String {
    let value = serde_json::to_value(record).expect("a record is JSON");
    of_json(&Json::of(&value))
}

/// SHA-1 of a canonical object of the nine fields.
pub(super) fn of_json<'a>(record: &impl Fields<'a>) -> String {
    // White space as ECMAScript's `trim` has it, which is what made real cartridges.
    let is_space = |c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}');
    let fold = |value: &Json<'_>, out: &mut String| {
        let text = value.text().unwrap_or_default().trim_matches(is_space);
        if text.is_ascii() {
            // Every escape is in lower case already.
            let start = out.len();
            write_text(text, out);
            out[start..].make_ascii_lowercase();
        } else {
            write_text(&text.to_lowercase(), out);
        }
    };
    let mut tags = Vec::from_iter(record["tags"].texts().map(str::to_lowercase));
    tags.sort_unstable_by(|one, other| one.encode_utf16().cmp(other.encode_utf16()));
    let tags = Json::List(tags.into_iter().map(|tag| Json::Text(tag.into())).collect());

    let mut text = String::with_capacity(512);
    let mut add = |opening: &str, value: &Json<'_>, is_folded: bool| {
        text.push_str(opening);
        match is_folded {
            true => fold(value, &mut text),
            false => value.write(&mut text),
        }
    };
    add(r#"{"impact":"#, &record["impact"], false);
    add(r#","projectLabel":"#, &record["projectLabel"], true);
    add(r#","repoId":"#, &record["repoId"], false);
    add(r#","sourceType":"#, &record["sourceType"], true);
    add(r#","summary":"#, &record["summary"], true);
    add(r#","tags":"#, &tags, false);
    add(r#","timestamp":"#, &record["timestamp"], false);
    add(r#","title":"#, &record["title"], true);
    add(r#","xpAwarded":"#, &record["xpAwarded"], false);
    text.push('}');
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
