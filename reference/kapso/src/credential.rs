//! "Files": what looks like a credential.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// In `env` and `headers`, a word that starts so is a credential however short it is.
const PREFIXES: [&str; 4] = ["sk-", "kpsk_", "ghp_", "xoxb-"];

/// Each starts at the start of a word.
const PATTERNS: [&str; 17] = [
    r"eyJ[\w-]{8,}\.[\w-]{2,}\.",                        // a JSON Web Token
    r"(AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",              // AWS
    r"(gh[pousr]|github_pat|kpsk)_\w{20}",               // GitHub, Kapso
    r"gl(pat|dt|rt|ptt)-[\w-]{20}",                      // GitLab
    r"(xox[abeprs]|xapp)-[\w-]{10}",                     // Slack
    r"hooks\.slack\.com/services/\w+/\w+/\w{16}",        // a Slack webhook
    r"sk-([\w-]*[-_])?[A-Za-z0-9]{20}",                  // OpenAI, Anthropic
    r"([sr]k_(live|test)|whsec)_[A-Za-z0-9]{16}",        // Stripe
    r"(AIza[\w-]{30}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20})", // Google
    r"(hf|npm|gsk|r8|ntn|sbp|lin_api|dop_v1|shpat)_[A-Za-z0-9]{30}",
    r"(xai|pplx|tvly)-[A-Za-z0-9]{30}",
    r"pypi-AgE[\w-]{20}",
    r"SG\.[\w-]{16,}\.[\w-]{16}", // SendGrid
    r"BEGIN [A-Z ]*PRIVATE KEY",
    r"[a-z][a-z0-9+.-]*://[^\s/:@]*:[^\s/@$]+@", // a password in a URL
    r"(?i:bearer) +[\w.~+/-]*[0-9][\w.~+/-]{15}",
    r"(?i:api[_-]?key|access[_-]?token|client[_-]?secret|accountkey|password)=[\w%+/-]*[0-9][\w%+/-]{7}",
];

static ANY_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r"\b({})", PATTERNS.join("|"));
    (RegexBuilder::new(&pattern).unicode(false).build()).expect("the patterns are valid")
});

/// Whether a credential of a known format is anywhere in `text`.
pub fn holds_credential(text: &str) -> bool {
    ANY_PATTERN.is_match(text.as_bytes())
}

/// Whether a value of `env` or `headers` is one.
pub(crate) fn is_credential(value: &str) -> bool {
    let has_prefix = |word: &str| PREFIXES.iter().any(|prefix| word.starts_with(prefix));
    value.split_whitespace().any(has_prefix) || holds_credential(value)
}
