//! What was seen in a failure, without the values that differ from case to case.

use std::sync::LazyLock;

use harnesscheck_reports::{CaseResult, Mismatch, Outcome};
use regex::Regex;

/// How many words of what was expected, and of what was seen, make the kind of a mismatch.
const EXPECTED_WORDS: usize = 4;
const SEEN_WORDS: usize = 3;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed, and tested")
}

/// A symptom that is enough to name a cause. The earlier hide more of what else is wrong.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Conclusive {
    /// By the place that its traceback names, or else by its message.
    Crash(String),
    RefusedRequest(String),
}

pub(super) fn conclusive(result: &CaseResult) -> Option<Conclusive> {
    match result.mismatches.first() {
        Some(first) if first.expected == Mismatch::LAWFUL_REQUESTS => {
            Some(Conclusive::RefusedRequest(without_values(&first.saw)))
        }
        _ if result.outcome == Outcome::Errored => {
            let message = || without_values(result.message.as_deref().unwrap_or_default());
            Some(Conclusive::Crash(
                place_of_the_traceback(result).unwrap_or_else(message),
            ))
        }
        _ => None,
    }
}

/// The innermost frame of a traceback in the adapter's stderr: the last of Python's, and the first of any other.
pub(super) fn place_of_the_traceback(result: &CaseResult) -> Option<String> {
    static OF_PYTHON: LazyLock<Regex> = LazyLock::new(|| regex(r#"File "([^"\n]+", line \d+)"#));
    static OF_OTHERS: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(?:panicked at |^\s+at .*?|^\t)([^\s()]+\.\w+:\d+)"));
    let stderr = result.stderr.as_deref()?;
    let frame = OF_PYTHON.captures_iter(stderr).last();
    Some(frame.or_else(|| OF_OTHERS.captures(stderr))?[1].to_owned())
}

/// The implementation's own reason, if it gave one that has words.
pub(super) fn reason(result: &CaseResult) -> Option<String> {
    Some(without_values(result.reason.as_ref()?)).filter(|words| !words.is_empty())
}

/// The first words of the first mismatch, such as `main to fail as / completed with`.
pub(super) fn kind_of_mismatch(result: &CaseResult) -> String {
    static WHEN: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:at|after|before) [^,:]*, "));
    // A quoted text, with the colon after it if it is a key, or else a word.
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| regex(r#""(?:[^"\\]|\\.)*"(?::)?|`[^`]*`|[A-Za-z_][A-Za-z_-]*"#));
    let Some(Mismatch { expected, saw }) = result.mismatches.first() else {
        return String::new();
    };
    let expected = WHEN.replace(expected, "");
    // After a sentence comes a value. After a bare path comes a pattern, whose keys say what is wrong.
    let sentence = expected.split(['[', '{']).next().unwrap_or_default();
    let is_a_path = sentence.split_whitespace().count() == 1;
    let tokens = TOKEN.find_iter(if is_a_path { &expected } else { sentence });
    let is_a_value = |token: &str| token.ends_with(['"', '`']) || token.starts_with("\"$");
    let words = tokens
        .map(|token| token.as_str())
        .filter(|token| !is_a_value(token));
    let expected = Vec::from_iter(words.take(EXPECTED_WORDS));
    let mut parts = saw.split(|c: char| c.is_ascii_digit() || "[{\"`:".contains(c));
    let seen = Vec::from_iter(
        parts
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .take(SEEN_WORDS),
    );
    format!("{} / {}", expected.join(" "), seen.join(" "))
}

/// The plain words of the first line: no quoted text, number, path or name with a digit.
fn without_values(text: &str) -> String {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| regex(r#""(?:[^"\\]|\\.)*"|\B'[^']*'|`[^`]*`"#));
    let line = QUOTED.replace_all(text.lines().next().unwrap_or_default(), " ");
    let words = line
        .split_whitespace()
        .map(|word| word.trim_end_matches([':', ',', '.', ';']));
    let is_plain =
        |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '-');
    Vec::from_iter(words.filter(is_plain)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceback_names_its_innermost_frame_and_a_log_names_none() {
        let table = [
            (
                "  File \"a.py\", line 3, in f\n  File \"b.py\", line 9, in g\nKeyError",
                Some("b.py\", line 9"),
            ),
            (
                "thread 'main' (7) panicked at src/a.rs:12:5:\nboom",
                Some("src/a.rs:12"),
            ),
            (
                "TypeError: x\n    at f (/a/b.js:4:2)\n    at g (/a/c.js:1:1)",
                Some("/a/b.js:4"),
            ),
            (
                "panic: x\nmain.f()\n\t/a/main.go:8 +0x1d",
                Some("/a/main.go:8"),
            ),
            ("12:00:01 main.go:8: started", None),
        ];
        for (stderr, place) in table {
            let result = CaseResult {
                stderr: Some(stderr.into()),
                ..CaseResult::default()
            };
            assert_eq!(place_of_the_traceback(&result).as_deref(), place);
        }
    }

    #[test]
    fn values_do_not_tell_symptoms_apart() {
        let kind = |expected: &str, saw: &str| {
            kind_of_mismatch(&CaseResult {
                mismatches: vec![Mismatch::new(expected, saw)],
                ..CaseResult::default()
            })
        };
        assert_eq!(
            kind(
                r#"after step 2, requests: [{"system": {"$has": "a b"}}]"#,
                "[1]"
            ),
            r#"requests "system": / "#
        );
        assert_eq!(
            kind(r#"main completed with {"a": 7}"#, "completed with 8"),
            "main completed with / completed with"
        );
        assert_eq!(
            without_values("no key 'a b' in /tmp/x1: it isn't there\nmore"),
            "no key in it there"
        );
    }
}
