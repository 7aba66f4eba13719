//! The scrub gate (§7.5). A match is reported by rule and position, and never quoted.

use std::sync::LazyLock;

use harnesscheck_protocol::acx::Leak;
use regex::bytes::Regex;
use serde_json::Value;

use crate::finding::{Error, Findings};
use crate::forms::is_codebase_fingerprint;
use crate::json::Json;
use crate::rule::Rule;
use crate::words::with_case_bit;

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

/// Keys and tokens as their issuers write them. Unlike a pattern of the gate, none of these turns
/// up by chance in a script or in base64.
const KEYS: &[(&str, &str)] = &[
    ("aws-key", r"\bAKIA[0-9A-Z]{16}\b"),
    ("google-api-key", r"\bAIza[\w-]{35}(?:[^\w+/-]|$)"),
    ("github-token", r"\bgh[pousr]_[A-Za-z0-9]{36}"),
    ("slack-token", r"\bxox[baprs]-[0-9]"),
    ("jwt", r"\beyJ[\w-]+\.eyJ[\w-]+\.[\w-]"),
];

/// The prefilter copies the text, which pays only for a short one.
const MAX_PREFILTERED_BYTES: usize = 64 << 10;

/// Whether `text` has something that one of the patterns needs. Literals are found many bytes at a time.
fn has_a_literal(text: &[u8]) -> bool {
    static LITERALS: LazyLock<Regex> = LazyLock::new(|| {
        // With the case bit set, `_` is \x7f and `\` is `|`.
        Regex::new(r"-----b|akia|aiza|gh[pousr]\x7f|xox|eyj|://|/users/|/home/|\|users")
            .expect("it is valid")
    });
    memchr::memchr2(b'=', b'~', text).is_some() || LITERALS.is_match(&with_case_bit(text))
}

/// All patterns at once, which nearly every text passes.
static ANY: LazyLock<Regex> = LazyLock::new(|| {
    compile(&Vec::from_iter(PATTERNS.iter().map(|(.., pattern)| *pattern)).join("|"))
});
static EACH: LazyLock<Vec<Regex>> =
    LazyLock::new(|| Vec::from_iter(PATTERNS.iter().map(|(.., pattern)| compile(pattern))));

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
    if text.len() <= MAX_PREFILTERED_BYTES && !has_a_literal(text) || !ANY.is_match(text) {
        return Vec::new();
    }
    let patterns = PATTERNS.iter().zip(&*EACH);
    let found = patterns.filter_map(|(&(rule, id, _), regex)| {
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
            && !is_codebase_fingerprint(run)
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
        .filter(|found| found.rule != Rule::HomePath)
        .map(|found| found.id)
}

pub(crate) fn has_private_key(text: &[u8]) -> bool {
    matches(text)
        .iter()
        .any(|found| found.rule == Rule::PrivateKey)
}

/// What is asked of a part of somebody's artifact. No private key may be anywhere (§4.4).
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// §7.5 has the gate scan it, so any match should have stopped the export.
    Gated,
    /// The rest of what is signed and shared. A key fails it, and another match is a warning.
    Rom,
    /// What was added after the export, or is no cartridge. A key is a warning.
    Other,
}

impl Scope {
    pub(crate) fn of_file(name: &str) -> Self {
        let is_markdown = name.to_ascii_lowercase().ends_with(".md");
        match (name.starts_with("rom/"), is_markdown) {
            (true, true) => Self::Gated,
            (true, false) => Self::Rom,
            (false, _) => Self::Other,
        }
    }
}

/// Where the first key of the kind `id` is.
fn find_key(id: &str, text: &[u8]) -> Option<usize> {
    static EXACT: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        KEYS.iter()
            .map(|(_, pattern)| compile(&format!("(?-i){pattern}")))
            .collect()
    });
    let regex = &EXACT[KEYS.iter().position(|(known, _)| *known == id)?];
    regex.find(text).map(|key| key.start())
}

/// §7.5 does not say what a blob is made of. Letters and digits alone are one on any reading, while
/// a run with `/`, `-` or `_` in it may be a path or a name.
fn find_plain_blob(text: &[u8]) -> Option<usize> {
    let mut offset = 0;
    for run in text.split(|byte| !byte.is_ascii_alphanumeric()) {
        let is_fingerprint = text[..offset].ends_with(b"cbf1_");
        if !is_fingerprint && first_blob(run).is_some() {
            return Some(offset);
        }
        offset += run.len() + 1;
    }
    None
}

pub(crate) fn check_received(place: &str, text: &[u8], scope: Scope, findings: &mut Findings) {
    // Any image or archive is full of entropy.
    let blob = (scope == Scope::Gated).then(|| first_blob(text)).flatten();
    for Match { rule, id, offset } in matches(text).into_iter().chain(blob) {
        let certain = match (rule, scope) {
            (Rule::Entropy, _) => find_plain_blob(text),
            (Rule::PrivateKey, _) | (_, Scope::Gated) => Some(offset),
            _ => find_key(id, text),
        };
        let rule = match certain {
            Some(_) if scope != Scope::Other || rule == Rule::PrivateKey => rule,
            None if scope == Scope::Other => continue,
            _ => Rule::Unscrubbed,
        };
        let offset = certain.unwrap_or(offset);
        let is_a_file = place.contains('/') || place.is_empty();
        let line = is_a_file.then(|| 1 + memchr::memchr_iter(b'\n', &text[..offset]).count());
        let message = match rule {
            Rule::PrivateKey => format!("it holds a private key, at byte {offset}"),
            _ => format!("it matches the scrub rule {id} at byte {offset}"),
        };
        findings.report_at(rule, place, line, message);
    }
}

/// Scans each string of a record as the gate does. In the record's `text`, an escape could hide a
/// match, and two fields together could make one.
pub(crate) fn check_record<'a>(
    place: &str,
    text: &str,
    fields: impl Iterator<Item = (&'a str, &'a Json<'a>)>,
    scope: Scope,
    findings: &mut Findings,
) {
    let text = text.as_bytes();
    let is_plain = |text: &[u8]| matches(text).is_empty() && first_blob(text).is_none();
    if memchr::memchr(b'\\', text).is_some() || !is_plain(text) {
        for (key, value) in fields {
            let mut check = |text: &str| {
                let text = text.as_bytes();
                if !is_plain(text) {
                    check_received(&format!("{place}.{key:.64}"), text, scope, findings);
                }
            };
            check(key);
            value.each_text(key, &mut |_, text| check(text));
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
        let literals = pattern.as_deref().map(Regex::new).transpose();
        Ok(Self {
            literals: literals.map_err(std::io::Error::other)?,
            findings,
            leaks: Vec::new(),
        })
    }

    pub(crate) fn scan(&mut self, file: &str, text: &str) {
        let text = text.as_bytes();
        let literal = self.literals.as_ref().and_then(|regex| regex.find(text));
        let literal = literal.map(|found| Match {
            rule: Rule::RepoLiteral,
            id: "repository-name",
            offset: found.start(),
        });
        let found = matches(text).into_iter().chain(first_blob(text));
        for Match { rule, id, offset } in found.chain(literal) {
            let message = format!("the scrub rule {id} matches at byte {offset}");
            self.findings.report(rule, file, message);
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
        match self.findings.any_refusal() {
            true => Err(Error::refusal(self.findings.into_list(), self.leaks)),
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
        fn the_prefilter_hides_no_match(text in matching_texts()) {
            prop_assert!(!ANY.is_match(text.as_bytes()) || has_a_literal(text.as_bytes()));
        }
    }
}
