//! The scrub gate (§7.5). A match is reported by rule and position, and never quoted.

use std::sync::LazyLock;

use harnesscheck_protocol::acx::Leak;
use regex::bytes::Regex;
use serde_json::Value;

use crate::finding::{Error, Findings};
use crate::rule::Rule;

const PATTERNS: &[(Rule, &str, &str)] = &[
    (
        Rule::PrivateKey,
        "private-key",
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY",
    ),
    (Rule::CloudKey, "aws-key", r"AKIA[0-9A-Z]{16}"),
    (Rule::CloudKey, "google-api-key", r"AIza[0-9A-Z_-]{35}"),
    (Rule::AccessToken, "github-token", r"gh[pousr]_[A-Z0-9]{36}"),
    (Rule::AccessToken, "slack-token", r"xox[baprs]-"),
    (Rule::AccessToken, "jwt", r"\beyJ[\w-]+\.[\w-]+\.[\w-]"),
    (
        Rule::UriCredentials,
        "uri-credentials",
        r"://[^/\s:@]+:[^/\s@]+@",
    ),
    (
        Rule::Assignment,
        "secret-assignment",
        r"(?:SECRET|TOKEN|PASSWORD|API_KEY)(?:_\w+)?[ \t]*=[ \t]*[^\s=]",
    ),
    (
        Rule::HomePath,
        "home-path",
        r"\B/(?:Users|home)/[^\s/]|\b[A-Z]:\\+Users\\+[^\s\\]|\B~/",
    ),
];

/// Whether `text` has something that one of the patterns needs. Literals are found many bytes at a time.
fn has_a_cue(text: &[u8]) -> bool {
    static CUES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-----b|akia|aiza|gh[pousr]_|xox|eyj|://|/users/|/home/|\\users")
            .expect("it is valid")
    });
    memchr::memchr2(b'=', b'~', text).is_some() || CUES.is_match(&text.to_ascii_lowercase())
}

/// All patterns at once, which nearly every text passes.
static ANY: LazyLock<Regex> =
    LazyLock::new(|| compile(&Vec::from_iter(PATTERNS.iter().map(|it| it.2)).join("|")));
static EACH: LazyLock<Vec<Regex>> =
    LazyLock::new(|| PATTERNS.iter().map(|it| compile(it.2)).collect());

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("the patterns are valid")
}

struct Match {
    rule: Rule,
    id: &'static str,
    offset: usize,
}

/// The first match of each pattern.
fn matches(text: &[u8]) -> Vec<Match> {
    if !has_a_cue(text) || !ANY.is_match(text) {
        return Vec::new();
    }
    let found = PATTERNS
        .iter()
        .zip(&*EACH)
        .filter_map(|(&(rule, id, _), regex)| {
            let offset = regex.find(text)?.start();
            Some(Match { rule, id, offset })
        });
    found.collect()
}

/// A run of 20 or more base64 characters, with a digit among them, at 4 bits a character or more.
fn first_blob(text: &[u8]) -> Option<Match> {
    const IN_BLOB: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-');
            byte += 1;
        }
        table
    };
    let is_outside = |byte: &u8| !IN_BLOB[usize::from(*byte)];
    let mut offset = 0;
    // Looking back from the twentieth byte passes over most text without reading all of it.
    while let Some(window) = text.get(offset..offset + 20) {
        if let Some(last) = window.iter().rposition(is_outside) {
            offset += last + 1;
            continue;
        }
        let run = text[offset..].split(is_outside).next()?;
        if run.iter().any(u8::is_ascii_digit)
            && entropy(run) >= 4.0
            && !crate::memory::is_codebase_fingerprint(run)
        {
            let (rule, id) = (Rule::Entropy, "high-entropy");
            return Some(Match { rule, id, offset });
        }
        offset += run.len();
    }
    None
}

fn entropy(run: &[u8]) -> f64 {
    let mut counts = [0_usize; 128];
    run.iter().for_each(|byte| counts[usize::from(*byte)] += 1);
    let shares = counts
        .iter()
        .filter(|count| **count > 0)
        .map(|count| *count as f64 / run.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

/// The rules by which `text` holds a credential. A path or a long id is none.
pub(crate) fn credentials_in(text: &str) -> impl Iterator<Item = &'static str> {
    matches(text.as_bytes())
        .into_iter()
        .filter(|it| it.rule != Rule::HomePath)
        .map(|it| it.id)
}

pub(crate) fn has_private_key(text: &[u8]) -> bool {
    matches(text).iter().any(|it| it.rule == Rule::PrivateKey)
}

/// Scans part of somebody's cartridge. No private key may be anywhere (§4.4), and whatever else is
/// in what `was_gated` should have stopped its export.
pub(crate) fn check_received(place: &str, text: &[u8], was_gated: bool, findings: &mut Findings) {
    // Any image or archive is full of entropy.
    let is_prose = was_gated && (place.ends_with(".md") || place.starts_with("memory:"));
    for Match { rule, id, offset } in matches(text)
        .into_iter()
        .chain(is_prose.then(|| first_blob(text)).flatten())
    {
        let line = place
            .contains('/')
            .then(|| 1 + text[..offset].iter().filter(|it| **it == b'\n').count());
        if rule == Rule::PrivateKey {
            findings.report_at(
                rule,
                place,
                line,
                format!("a private key starts at byte {offset}"),
            );
        } else if was_gated {
            let message = format!("the scrub rule {id} matches at byte {offset}");
            findings.report_at(Rule::Unscrubbed, place, line, message);
        }
    }
}

/// The gate that everything passes before it is signed.
pub(crate) struct Gate {
    /// The repository names that must not survive.
    literals: Option<Regex>,
    findings: Findings,
    leaks: Vec<Leak>,
}

impl Gate {
    pub(crate) fn new<'a>(
        literals: impl Iterator<Item = &'a str>,
        findings: Findings,
    ) -> std::io::Result<Self> {
        let literals = std::collections::BTreeSet::from_iter(literals);
        // Only as a whole word: a repository called `api` is not in `rapid`.
        let words = Vec::from_iter(literals.into_iter().map(regex::escape)).join("|");
        let pattern = (!words.is_empty())
            .then(|| format!(r"(?i)(?-u:\b{{start-half}})(?:{words})(?-u:\b{{end-half}})"));
        Ok(Self {
            literals: pattern
                .map(|it| Regex::new(&it))
                .transpose()
                .map_err(std::io::Error::other)?,
            findings,
            leaks: Vec::new(),
        })
    }

    pub(crate) fn scan(&mut self, file: &str, text: &str) {
        let text = text.as_bytes();
        let literal = self
            .literals
            .as_ref()
            .and_then(|it| it.find(text))
            .map(|found| Match {
                rule: Rule::RepoLiteral,
                id: "repository-name",
                offset: found.start(),
            });
        for Match { rule, id, offset } in matches(text)
            .into_iter()
            .chain(first_blob(text))
            .chain(literal)
        {
            self.findings.report(
                rule,
                file,
                format!("the scrub rule {id} matches at byte {offset}"),
            );
            self.leaks.push(Leak {
                file: file.to_owned(),
                byte_offset: Some(offset),
                rule_id: id.to_owned(),
            });
        }
    }

    /// Scans every string in `json`, keys included.
    pub(crate) fn scan_fields(&mut self, place: &str, json: &Value) {
        match json {
            Value::String(text) => self.scan(place, text),
            Value::Array(items) => items.iter().for_each(|item| self.scan_fields(place, item)),
            Value::Object(fields) => fields.iter().for_each(|(key, value)| {
                self.scan(place, key);
                self.scan_fields(&format!("{place}.{key}"), value);
            }),
            _ => {}
        }
    }

    pub(crate) fn close(self) -> Result<(), Error> {
        match self.findings.any_failure() {
            true => Err(self.findings.refusal(self.leaks)),
            false => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn matching_texts() -> impl Strategy<Value = String> {
        prop::sample::select(PATTERNS).prop_flat_map(|(_, _, pattern)| {
            let unanchored = pattern.replace(r"\b", "").replace(r"\B", "");
            prop::string::string_regex(&format!("(?i){unanchored}")).unwrap()
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_cues_hide_no_match(text in matching_texts()) {
            prop_assert!(!ANY.is_match(text.as_bytes()) || has_a_cue(text.as_bytes()));
        }
    }
}
