//! Keeping secrets out of what a run shows and stores.

use std::cmp::Reverse;
use std::sync::LazyLock;

use crate::world::SECRET_PREFIX;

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
            .any(|word| TELLING_WORDS.iter().any(|it| word.ends_with(it)))
    };
    let values = std::env::vars_os()
        .filter(|(name, _)| is_telling(&name.to_string_lossy()))
        .filter_map(|(_, value)| value.into_string().ok());
    let lines = values.flat_map(|value| {
        Vec::from_iter(
            value
                .lines()
                .filter(|it| it.len() >= LEAST_BYTES)
                .map(String::from),
        )
    });
    let mut secrets = Vec::from_iter(lines.flat_map(|line| {
        [
            serde_json::json!(line)
                .to_string()
                .trim_matches('"')
                .to_owned(),
            line,
        ]
    }));
    secrets.sort_by_key(|it| Reverse(it.len()));
    secrets.dedup();
    secrets
});

/// `text` without the mock world's credentials, or the secrets in this process's environment.
pub fn redact(text: &str) -> String {
    let mut parts = text.split(SECRET_PREFIX);
    let head = parts.next().unwrap_or_default().to_owned();
    let shown = parts.fold(head, |shown, part| {
        shown + HIDDEN + part.trim_start_matches(|c: char| c.is_ascii_hexdigit())
    });
    OF_THE_ENVIRONMENT.iter().fold(shown, |shown, secret| {
        if shown.contains(secret) {
            shown.replace(secret, HIDDEN)
        } else {
            shown
        }
    })
}
