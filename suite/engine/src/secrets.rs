//! Keeping secrets out of what a run shows and stores.

use std::cmp::Reverse;
use std::sync::LazyLock;

use harnesscheck_reports::clip;
use harnesscheck_world::SECRET_PREFIX;
use regex::Regex;

/// The variable that may hold the signing key. No child of the runner gets it.
pub const SIGNING_KEY_VARIABLE: &str = "HARNESSCHECK_SIGNING_KEY";

/// Text is cut this far past what is shown until it has been redacted, so that no secret is cut in two.
pub(crate) const LONGEST_SECRET: usize = 4096;

const HIDDEN: &str = "[secret]";

/// A variable holds a secret if a word of its name ends with one of these.
const TELLING_WORDS: [&str; 7] = [
    "KEY",
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "PASSWD",
    "CREDENTIAL",
    "CREDENTIALS",
];

/// A shorter value is more likely a setting, and would turn up by chance.
const LEAST_BYTES: usize = 8;

/// Each line of each, as it is and as it would stand in JSON. The longest come first, since one may hold another.
static OF_THE_ENVIRONMENT: LazyLock<Vec<String>> = LazyLock::new(|| {
    let is_telling = |name: &str| {
        name.to_uppercase()
            .split('_')
            .any(|word| TELLING_WORDS.iter().any(|telling| word.ends_with(telling)))
    };
    let values = std::env::vars_os()
        .filter(|(name, _)| is_telling(&name.to_string_lossy()))
        .filter_map(|(_, value)| value.into_string().ok());
    let mut secrets = Vec::new();
    for value in values {
        for line in value.lines().filter(|line| line.len() >= LEAST_BYTES) {
            let json = serde_json::json!(line).to_string();
            secrets.extend([json.trim_matches('"'), line].map(String::from));
        }
    }
    secrets.sort_by_key(|secret| Reverse(secret.len()));
    secrets.dedup();
    secrets
});

/// What stands before a secret, as the first group, and what must stand after it, as the second.
static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let name = "(?i-u:api[-_]?key|access[-_]?key|token|secret|passw(?:or)?d)";
    [
        r#"(://[^ \n/:@"]*:)[^ \n/"]+(@)"#.to_owned(),
        r"(-----BEGIN [A-Z ]*PRIVATE KEY-----)[A-Za-z0-9+/=\\\n]+()".to_owned(),
        r"((?i-u:bearer|authorization: basic) )[A-Za-z0-9._~+/=-]{8,}()".to_owned(),
        format!(r#"({name}=['"]?)[^ \n&;'"\\]+()"#),
        format!(r#"({name}\\?['"]: ?\\?['"])[^\n'"\\]+()"#),
    ]
    .map(|pattern| Regex::new(&pattern).expect("the patterns are fixed, and tested"))
});

/// `text` without known secrets, and without what is written as one, such as the password in a URL.
pub fn redact(text: &str) -> String {
    let replacement = format!("${{1}}{HIDDEN}${{2}}");
    PATTERNS.iter().fold(redact_known(text), |text, pattern| {
        pattern.replace_all(&text, &replacement).into_owned()
    })
}

/// `text` without the mock world's credentials, or the secrets in this process's environment.
pub fn redact_known(text: &str) -> String {
    let mut parts = text.split(SECRET_PREFIX);
    let head = parts.next().unwrap_or_default().to_owned();
    let shown = parts.fold(head, |shown, part| {
        shown + HIDDEN + part.trim_start_matches(|c: char| c.is_ascii_hexdigit())
    });
    OF_THE_ENVIRONMENT
        .iter()
        .fold(shown, |shown, secret| shown.replace(secret, HIDDEN))
}

/// At most `most` characters of `text`, redacted.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    clip(&redact(&clip(text, most + LONGEST_SECRET)), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_as_a_secret_is_hidden() {
        let table = [
            ("at mysql://u:p@ss@db/x", "at mysql://u:[secret]@db/x"),
            (
                r"-----BEGIN PRIVATE KEY-----\nMC4C\n-----END",
                "-----BEGIN PRIVATE KEY-----[secret]-----END",
            ),
            ("redis://:pw@host", "redis://:[secret]@host"),
            ("--api-key=abc --verbose", "--api-key=[secret] --verbose"),
            (
                "GET /?access_token=abc&x=1",
                "GET /?access_token=[secret]&x=1",
            ),
            (
                "Authorization: Bearer abcdefgh.ijk",
                "Authorization: Bearer [secret]",
            ),
            (r#"{"password": "a b"}"#, r#"{"password": "[secret]"}"#),
            (
                r#""{\"apiKey\":\"abc\"}""#,
                r#""{\"apiKey\":\"[secret]\"}""#,
            ),
        ];
        for (text, shown) in table {
            assert_eq!(redact(text), shown);
        }
    }

    #[test]
    fn other_text_stays() {
        for text in [
            "http://127.0.0.1:80/@w1/v1",
            "max_tokens=5",
            "unexpected token: )",
            "git@host:a/b",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
