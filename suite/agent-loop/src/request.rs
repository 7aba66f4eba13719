//! A request to the model, read so that any lawful layout looks the same.

use serde_json::Value;

const BLOCK: [&str; 2] = ["<budget", "</budget>"];

/// How many references of a schema are followed. It also ends one that refers to itself.
const MAX_REFERENCES: usize = 64;

pub(super) struct Request {
    pub(super) body: Value,
    pub(super) messages: Vec<Message>,
    /// Its `tools`, with their keys in the order in which they were sent.
    pub(super) tools_as_sent: String,
}

pub(super) struct Message {
    pub(super) role: String,
    /// Its content, and the arguments of its calls.
    pub(super) text: String,
    pub(super) answers: Option<String>,
    as_sent: String,
}

impl Request {
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        // Unlike a JSON value, a YAML one keeps the order of its keys.
        let ordered: serde_yaml::Value = serde_json::from_slice(bytes).ok()?;
        let as_sent = |part: &serde_yaml::Value| serde_json::to_string(part).unwrap_or_default();
        let body: Value = serde_json::from_slice(bytes).ok()?;
        let messages = body["messages"]
            .as_array()?
            .iter()
            .zip(ordered["messages"].as_sequence()?)
            .map(|(message, ordered)| {
                let parts = items(&message["content"]).map(|part| &part["text"]);
                let arguments =
                    items(&message["tool_calls"]).map(|call| &call["function"]["arguments"]);
                let texts = [&message["content"]]
                    .into_iter()
                    .chain(parts)
                    .chain(arguments);
                Message {
                    role: message["role"]
                        .as_str()
                        .unwrap_or_default()
                        .replace("developer", "system"),
                    text: Vec::from_iter(texts.filter_map(Value::as_str)).join("\n"),
                    answers: message["tool_call_id"].as_str().map(String::from),
                    as_sent: as_sent(ordered),
                }
            });
        Some(Self {
            messages: messages.collect(),
            tools_as_sent: as_sent(&ordered["tools"]),
            body,
        })
    }

    /// The name and the parameters of each tool.
    pub(super) fn tools(&self) -> impl Iterator<Item = (&str, &Value)> {
        items(&self.body["tools"]).filter_map(|tool| {
            Some((
                tool["function"]["name"].as_str()?,
                &tool["function"]["parameters"],
            ))
        })
    }

    /// All of its messages but a last one with a budget block.
    pub(super) fn history(&self) -> &[Message] {
        match self.messages.split_last() {
            Some((last, history)) if last.has_a_block() => history,
            _ => &self.messages,
        }
    }

    /// Whether its history begins with that of `earlier`.
    pub(super) fn extends(&self, earlier: &Self) -> bool {
        let (own, earlier) = (self.history(), earlier.history());
        own.len() >= earlier.len()
            && own
                .iter()
                .zip(earlier)
                .all(|(one, other)| one.as_sent == other.as_sent)
    }

    /// The numbers in the budget block of its last message, if that has one.
    pub(super) fn budget(&self) -> Option<Vec<f64>> {
        let text = &self.messages.last().filter(|it| it.has_a_block())?.text;
        text.rsplit(BLOCK[0])
            .next()?
            .split(BLOCK[1])
            .next()
            .map(numbers)
    }

    /// How many budget blocks it has.
    pub(super) fn blocks(&self) -> usize {
        self.messages
            .iter()
            .map(|it| it.text.matches(BLOCK[1]).count())
            .sum()
    }
}

impl Message {
    /// A system prompt may well mention the tag, so it takes the closing one too.
    fn has_a_block(&self) -> bool {
        BLOCK.iter().all(|tag| self.text.contains(tag))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A comma may group digits or part two numbers, so both readings count.
fn numbers(text: &str) -> Vec<f64> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !".,_".contains(c));
    let readings = runs.flat_map(|run| {
        let run = run.trim_matches(['.', ',', '_']);
        let apart = run
            .split(',')
            .filter(move |part| *part != run)
            .map(String::from);
        apart.chain([run.replace([',', '_'], "")])
    });
    readings.filter_map(|it| it.parse().ok()).collect()
}

/// `schema` with each local `$ref` replaced by what it names.
pub(super) fn inlined(schema: &Value) -> Value {
    fn inline(part: &mut Value, root: &Value, budget: &mut std::ops::Range<usize>) {
        let pointer = part["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        if let Some(named) = pointer
            .and_then(|it| root.pointer(it))
            .filter(|_| budget.next().is_some())
        {
            *part = named.clone();
        }
        let properties = part.get_mut("properties").and_then(Value::as_object_mut);
        properties
            .into_iter()
            .flatten()
            .for_each(|(_, it)| inline(it, root, budget));
        part.get_mut("items")
            .into_iter()
            .for_each(|it| inline(it, root, budget));
    }
    let mut inlined = schema.clone();
    inline(&mut inlined, schema, &mut (0..MAX_REFERENCES));
    inlined
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn figures_are_found_in_any_layout() {
        assert_eq!(
            numbers("tokens: 1200/8000 (15%), cost $0.25."),
            [1200.0, 8000.0, 15.0, 0.25]
        );
        assert_eq!(
            numbers(r#"used="1,200" max_tokens=8_000"#),
            [1.0, 200.0, 1200.0, 8000.0]
        );
    }

    #[test]
    fn another_order_of_keys_is_another_prefix() {
        let read = |message: &str| {
            Request::read(format!(r#"{{"messages": [{message}]}}"#).as_bytes()).unwrap()
        };
        let first = read(r#"{"role": "user", "content": "a"}"#);
        assert!(read(r#"{"role":"user","content":"a"}, {"role": "user"}"#).extends(&first));
        assert!(!read(r#"{"content": "a", "role": "user"}"#).extends(&first));
    }

    #[test]
    fn a_schema_that_refers_to_itself_is_inlined_only_so_far() {
        let schema = json!({"properties": {"a": {"$ref": "#/$defs/a"}, "b": {"$ref": "#"}}, "$defs": {"a": {"type": "string"}}});
        assert_eq!(
            inlined(&schema)["properties"]["a"],
            json!({"type": "string"})
        );
    }
}
