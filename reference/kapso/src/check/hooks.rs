//! "Files": `hooks/<name>/hook.json`.

use std::path::Path;

use harnesscheck_protocol::kapso::{Machine, Module};
use serde::Serialize;
use serde_json::Number;

use super::Folder;
use super::servers::is_identifier;
use crate::document::{Field, Literal, Node, Value, parse_json};
use crate::finding::Findings;
use crate::machine::Surroundings;
use crate::plugin_root::{PLUGIN_ROOT, missing_path};
use crate::rule::Rule;

const EVENTS: [&str; 11] = [
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PermissionRequest",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
];

const SESSION_WIDE: [&str; 4] = ["SessionStart", "SessionEnd", "UserPromptSubmit", "Stop"];

/// Where a shell ends a word, although splitting by quotes alone does not.
const OPERATORS: [char; 6] = [';', '&', '|', '<', '>', ')'];

/// Each entry with its event, in the file's order.
pub(crate) type Hook = Vec<(String, Entry)>;

#[derive(Clone, Serialize)]
pub(crate) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) matcher: Option<String>,
    pub(crate) hooks: Vec<Command>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename = "command")]
pub(crate) struct Command {
    pub(crate) command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) timeout: Option<Number>,
}

pub(super) fn read(folder: &mut Folder<'_>, name: &str, modules: &[Module]) -> Hook {
    let file = format!("hooks/{name}/hook.json");
    let text = folder.read_unmarked(&file);
    let (root, machine) = (folder.root, folder.machine);
    let mut reader = Reader {
        name,
        modules,
        root,
        machine,
        out: folder.about(&file),
    };
    let document = text.and_then(|text| parse_json(&text, &mut reader.out));
    document
        .map(|document| reader.hook(&document))
        .unwrap_or_default()
}

struct Reader<'a> {
    name: &'a str,
    modules: &'a [Module],
    root: &'a Path,
    machine: &'a Machine,
    out: Findings<'a>,
}

impl Reader<'_> {
    fn hook(&mut self, document: &Node) -> Hook {
        let events = document.get("hooks");
        let Some(events) = events.and_then(Node::fields) else {
            let message = r#"the file must be {"hooks": {...}}"#;
            self.out
                .add(Rule::HookShape, events.unwrap_or(document).line, message);
            return Hook::new();
        };
        document.allow_only(&["hooks"], "hook.json", Rule::HookShape, &mut self.out);
        let mut hook = Hook::new();
        for Field {
            key: event,
            line,
            node,
        } in events
        {
            if !EVENTS.contains(&&**event) {
                let message = format!(
                    "unknown event `{event}`; the events are {}",
                    EVENTS.join(", ")
                );
                self.out.add(Rule::HookEvent, *line, message);
            }
            if node.items().is_none() {
                self.misshapen(node, &format!("`{event}` must be a list of entries"));
            }
            for entry in node.items().unwrap_or_default() {
                hook.extend(
                    self.entry(event, entry)
                        .map(|entry| (event.to_string(), entry)),
                );
            }
        }
        hook
    }

    fn misshapen(&mut self, node: &Node, message: &str) {
        self.out.add(Rule::HookEntry, node.line, message);
    }

    fn entry(&mut self, event: &str, node: &Node) -> Option<Entry> {
        node.allow_only(
            &["matcher", "hooks"],
            "an entry",
            Rule::HookEntry,
            &mut self.out,
        );
        let matcher = node.get("matcher");
        match matcher.map(|matcher| (matcher, matcher.text())) {
            Some((matcher, None)) => self.misshapen(matcher, "`matcher` must be a string"),
            Some((matcher, Some(text))) if !text.is_empty() && SESSION_WIDE.contains(&event) => {
                self.misshapen(
                    matcher,
                    &format!("`{event}` is session-wide, so it takes no matcher"),
                );
            }
            _ => {}
        }
        let commands = node.get("hooks");
        let Some(commands) = commands.and_then(Node::items) else {
            self.misshapen(
                commands.unwrap_or(node),
                "an entry must be an object with a list `hooks`",
            );
            return None;
        };
        Some(Entry {
            matcher: matcher.and_then(Node::text).map(String::from),
            hooks: commands
                .iter()
                .filter_map(|command| self.command(command))
                .collect(),
        })
    }

    fn command(&mut self, node: &Node) -> Option<Command> {
        let kind = node.get("type");
        if kind.and_then(Node::text) != Some("command") {
            self.misshapen(
                kind.unwrap_or(node),
                r#"a hook must be an object with "type": "command""#,
            );
            return None;
        }
        node.allow_only(
            &["type", "command", "timeout"],
            "a hook",
            Rule::HookEntry,
            &mut self.out,
        );
        let timeout = node
            .get("timeout")
            .and_then(|timeout| match &timeout.value {
                Value::Literal(Literal::Number, text) => text.parse().ok(),
                _ => {
                    self.misshapen(timeout, "`timeout` must be a number of seconds");
                    None
                }
            });
        let command = node.get("command").unwrap_or(node);
        let Some(text) = command.text() else {
            self.misshapen(command, "a hook needs a string for `command`");
            return None;
        };
        self.command_line(text, command.line);
        Some(Command {
            command: text.to_owned(),
            timeout,
        })
    }

    fn command_line(&mut self, text: &str, line: usize) {
        let Some(words) = shlex::split(text) else {
            return self.out.add(
                Rule::Syntax,
                line,
                "the command has a quote that is never closed",
            );
        };
        for word in &words {
            self.paths(word, line);
        }
        let is_assignment = |word: &str| {
            word.split_once('=')
                .is_some_and(|(it, _)| is_identifier(it))
        };
        let word = words.iter().find(|word| !is_assignment(word));
        let Some(word) = word.filter(|word| !word.is_empty()) else {
            return self
                .out
                .add(Rule::HookProgram, line, "the command names no program");
        };
        let program = before_operator(word);
        let is_absent = |program| self.machine.find(program).is_none();
        if !word.contains(PLUGIN_ROOT) && is_absent(word) && is_absent(program) {
            let message = format!(
                "`{program}` is not on PATH, and the hook `{}` runs it",
                self.name
            );
            self.out.need(Rule::Program, line, self.modules, message);
        }
    }

    fn paths(&mut self, word: &str, line: usize) {
        let Some(path) = missing_path(word, self.root) else {
            return;
        };
        if word
            .split(OPERATORS)
            .all(|part| missing_path(part, self.root).is_none())
        {
            let what = format!("a shell operator that touches a {PLUGIN_ROOT} path");
            return self.out.unportable(line, &what, "put a space between them");
        }
        let message = format!("the command names {PLUGIN_ROOT}{path}, which does not exist");
        self.out.add(Rule::PluginRoot, line, message);
    }
}

fn before_operator(word: &str) -> &str {
    word.split(OPERATORS)
        .next()
        .filter(|start| !start.is_empty())
        .unwrap_or(word)
}
