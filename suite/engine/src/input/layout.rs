//! A value in few lines, much as a fixture would have it. It is for reading, and is not meant to be parsed.

use serde_json::Value;

/// What fits in so many characters stands on one line.
const WIDTH: usize = 100;

/// A longer line is cut short.
const MOST_CHARACTERS: usize = 300;

/// Stands for a part that is left out.
pub(super) const FOLDED: &str = "…";

/// Text keeps its own lines, and whatever is short stands on one.
pub fn lay_out(value: &Value) -> String {
    Vec::from_iter(lines(value).iter().map(|line| cut(line))).join("\n")
}

pub(super) fn cut(line: &str) -> String {
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}… ({} more bytes)", &line[..end], line.len() - end),
        None => line.to_owned(),
    }
}

pub(super) fn is_long(value: &Value) -> bool {
    inline(value).is_none_or(|line| line.len() > WIDTH / 3)
}

pub(super) fn lines(value: &Value) -> Vec<String> {
    let item = |head: String, value: &Value| match (inline(value), value) {
        (Some(line), _) => vec![format!("{head} {line}")],
        (None, Value::String(_)) => below(format!("{head} |"), lines(value)),
        (None, _) => below(head, lines(value)),
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => fields
            .iter()
            .flat_map(|(key, value)| item(format!("{key}:"), value))
            .collect(),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .flat_map(|value| match (inline(value), value) {
                (None, Value::Object(_)) => beside_a_dash(lines(value)),
                _ => item("-".into(), value),
            })
            .collect(),
        // A carriage return stays, to be spelt out with the other controls.
        Value::String(text) => text.split_terminator('\n').map(String::from).collect(),
        other => vec![other.to_string()],
    }
}

fn below(head: String, lines: Vec<String>) -> Vec<String> {
    let indented = lines.into_iter().map(|line| format!("  {line}"));
    [head].into_iter().chain(indented).collect()
}

fn beside_a_dash(lines: Vec<String>) -> Vec<String> {
    let heads = ["- "].into_iter().chain(std::iter::repeat("  "));
    Vec::from_iter(heads.zip(lines).map(|(head, line)| format!("{head}{line}")))
}

/// The whole value on one line, if it fits and has no text of several lines.
pub(super) fn inline(value: &Value) -> Option<String> {
    let line = match value {
        Value::String(text) if text.trim_end().contains('\n') => return None,
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(inline))?),
        Value::Object(fields) => {
            let field = |(key, value)| Some(format!("{key}: {}", inline(value)?));
            format!("{{{}}}", joined(fields.iter().map(field))?)
        }
        other => other.to_string(),
    };
    (line.len() <= WIDTH).then_some(line)
}

fn joined(parts: impl Iterator<Item = Option<String>>) -> Option<String> {
    Some(Option::<Vec<_>>::from_iter(parts)?.join(", "))
}

/// A word stands bare, unless it would look like another kind of value.
fn quoted(text: &str) -> String {
    let is_a_word = text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && !["true", "false", "null"].contains(&text);
    if is_a_word || text == FOLDED {
        text.to_owned()
    } else if text.contains('"') && !text.contains(['\'', '\n']) {
        format!("'{text}'")
    } else {
        Value::from(text).to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn short_parts_stand_on_one_line_and_text_keeps_its_own() {
        let value = json!({
            "file": "(eval\n  1)\n",
            "steps": [{"note": "a\nb", "then": "true"}, {"start": {"at": 1, "with": ["a b", null]}}],
        });
        let text = "file: |\n  (eval\n    1)\nsteps:\n  - note: |\n      a\n      b\n    then: \"true\"\n  \
                    - {start: {at: 1, with: [\"a b\", null]}}";
        assert_eq!(lay_out(&value), text);
    }

    #[test]
    fn a_long_line_says_how_long_it_was() {
        let text = lay_out(&json!({"a": "é".repeat(1000)}));
        assert!(text.ends_with("é… (1404 more bytes)"), "{text}");
    }
}
