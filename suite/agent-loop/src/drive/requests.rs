//! The facts about each request to the model that got a reply.

use std::ops::Range;

use harnesscheck_protocol::agent_loop::Spelling;
use harnesscheck_world::{Chat, Message, OfferedTool, Role, State, WorldConfig};
use serde_json::Value;

use crate::observed::Request;

const BUDGET_START: &str = "<budget";
const BUDGET_END: &str = "</budget>";

/// A system prompt may well mention the opening tag, so a budget block takes the closing one too.
pub(super) const BUDGET_TAGS: &[&str] = &[BUDGET_START, BUDGET_END];

/// How many references of a schema are followed. It also ends one that refers to itself.
const MAX_REFERENCES: usize = 64;

pub(super) fn answered_requests(config: &WorldConfig, world: &State) -> Vec<Request> {
    let suite_name = |offered: &OfferedTool| {
        let (name, mut spellings) = (&*offered.name, world.in_order.spellings.iter());
        let declared = spellings.find_map(|(tool, own)| (own.name == name).then_some(&**tool));
        match (
            declared.or_else(|| config.tool_behind(offered)),
            name.strip_prefix("ws_"),
        ) {
            (Some(tool), _) => tool.to_owned(),
            (None, Some(rest)) => format!("ws.{rest}"),
            (None, None) => name.to_owned(),
        }
    };
    let chats = &world.log.chats;
    let answered = (0..chats.len()).filter(|&at| chats[at].call_ids.is_some());
    let own_submit = world.in_order.spellings.get("submit");
    let requests = answered.map(|at| describe(&chats[at], &chats[..at], suite_name, own_submit));
    requests.collect()
}

/// `suite_name` gives the suite's name for a tool that the engine offers.
fn describe(
    chat: &Chat,
    before: &[Chat],
    suite_name: impl Fn(&OfferedTool) -> String,
    own_submit: Option<&Spelling>,
) -> Request {
    let request = &chat.request;
    let (messages, previous) = (&request.messages, before.last().map(|chat| &*chat.request));
    let is_a_prompt = |message: &&Message| !matches!(message.role, Role::Assistant | Role::Tool);
    let tail_length = messages.iter().rev().take_while(is_a_prompt).count();
    let (earlier, tail) = messages.split_at(messages.len() - tail_length);
    let last_answered = before.iter().rfind(|chat| chat.call_ids.is_some());
    let known = last_answered.map_or(0, |chat| chat.request.history(BUDGET_TAGS).len());
    let new = request.history(BUDGET_TAGS).iter().skip(known);
    let added = new.filter(|message| message.role != Role::Assistant && !message.continues);
    let tools = || request.tools.iter();
    let submit = tools().find(|tool| suite_name(tool) == "submit");
    let system = messages
        .iter()
        .take_while(|message| message.role == Role::System);
    let whole = text(messages);
    Request {
        alias: chat.endpoint.clone(),
        model: request.model.clone(),
        tools: tools().map(&suite_name).collect(),
        definitions: request.tools_as_sent.clone(),
        submit: submit.map(|tool| with_suite_arguments(inlined(&tool.parameters), own_submit)),
        system: text(system),
        first: text(first_of_the_user(request.history(BUDGET_TAGS), messages)),
        blocks: whole.matches(BUDGET_END).count(),
        text: whole,
        earlier: text(earlier.iter().filter(is_a_prompt)),
        tail: text(tail),
        results: results(messages, before),
        added: added.count(),
        budget: messages.last().and_then(budget),
        same_tools: previous.map(|previous| previous.tools_as_sent == request.tools_as_sent),
        keeps_prefix: previous.map(|previous| request.extends(previous, BUDGET_TAGS)),
        repeats: previous.map(|previous| request.repeats(previous, BUDGET_TAGS)),
    }
}

/// The user's first message, with all its parts. A budget block counts as one only if there is no other.
fn first_of_the_user<'a>(history: &'a [Message], all: &'a [Message]) -> &'a [Message] {
    let Some(start) = all.iter().position(|message| message.role == Role::User) else {
        return &[];
    };
    let further = history
        .iter()
        .skip(start + 1)
        .take_while(|message| message.continues);
    &all[start..=start + further.count()]
}

fn text<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    Vec::from_iter(messages.into_iter().map(|message| &*message.text)).join("\n")
}

/// The result among `messages` of each call in the last reply that had calls.
fn results(messages: &[Message], before: &[Chat]) -> Vec<Option<String>> {
    let replies = before.iter().filter_map(|chat| chat.call_ids.as_ref());
    let ids = replies.rev().find(|ids| !ids.is_empty());
    let result = |id: &String| {
        // A provider may have used the id before.
        let result = messages
            .iter()
            .rfind(|message| message.answers.as_ref() == Some(id))?;
        Some(result.text.clone())
    };
    ids.into_iter().flatten().map(result).collect()
}

/// The numbers in its budget block, if it has one.
fn budget(message: &Message) -> Option<Vec<f64>> {
    let rest = message.text.rsplit(BUDGET_START).next()?;
    let block = rest.split(BUDGET_END).next()?;
    message.has_all(BUDGET_TAGS).then(|| numbers(block))
}

/// A comma may group digits or part two numbers, so both readings count.
fn numbers(text: &str) -> Vec<f64> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !".,_".contains(c));
    let readings = runs.flat_map(|run| {
        let run = run.trim_matches(['.', ',', '_']);
        let apart = run.split(',').filter(move |part| *part != run);
        apart.map(String::from).chain([run.replace([',', '_'], "")])
    });
    readings
        .filter_map(|reading| reading.parse().ok())
        .collect()
}

/// The `parameters` of a tool, with the suite's name for each argument that the engine has its own name for.
fn with_suite_arguments(mut parameters: Value, spelling: Option<&Spelling>) -> Value {
    if let Some(spelling) = spelling
        && let Some(Value::Object(properties)) = parameters.get_mut("properties")
    {
        let renamed = Vec::from_iter(
            spelling
                .arguments
                .iter()
                .map(|(argument, own)| (argument.clone(), properties.remove(own))),
        );
        for (argument, schema) in renamed {
            properties.insert(argument, schema.unwrap_or_default());
        }
    }
    parameters
}

/// `schema` with each local `$ref` replaced by what it names.
fn inlined(schema: &Value) -> Value {
    fn inline(part: &mut Value, root: &Value, references_left: &mut Range<usize>) {
        if let Some(reference) = part["$ref"].as_str()
            && let Some(path) = reference.strip_prefix('#')
            && let Some(named) = root.pointer(path)
            && references_left.next().is_some()
        {
            *part = named.clone();
        }
        if let Some(Value::Object(properties)) = part.get_mut("properties") {
            for property in properties.values_mut() {
                inline(property, root, references_left);
            }
        }
        if let Some(items) = part.get_mut("items") {
            inline(items, root, references_left);
        }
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
    fn an_argument_is_found_only_under_its_declared_name() {
        let own = json!({"name": "finish", "arguments": {"artifact": "result"}});
        let own: Spelling = serde_json::from_value(own).unwrap();
        let artifact_of = |properties| {
            let parameters = with_suite_arguments(json!({"properties": properties}), Some(&own));
            parameters["properties"]["artifact"].clone()
        };
        assert_eq!(artifact_of(json!({"result": true})), true);
        assert_eq!(artifact_of(json!({"artifact": true})), Value::Null);
    }

    #[test]
    fn a_schema_that_refers_to_itself_is_inlined_only_so_far() {
        let schema = json!({
            "properties": {"a": {"$ref": "#/$defs/a"}, "b": {"$ref": "#"}},
            "$defs": {"a": {"type": "string"}},
        });
        assert_eq!(
            inlined(&schema)["properties"]["a"],
            json!({"type": "string"})
        );
    }
}
