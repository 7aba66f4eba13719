//! "harness.yaml".

use std::collections::HashSet;
use std::fmt;

use harnesscheck_protocol::kapso::{Attachments, Module};

use super::folder::Folder;
use crate::document::{Field, Literal, Node, Value, parse_yaml};
use crate::findings::Findings;
use crate::reference::is_name;
use crate::rule::Rule;

pub(crate) const MANIFEST: &str = "harness.yaml";

const FIELDS: [&str; 6] = [
    "schema_version",
    "name",
    "version",
    "description",
    "environment",
    "modules",
];

const LISTS: [(&str, Kind); 4] = [
    ("skills", Kind::Skill),
    ("mcp_servers", Kind::Server),
    ("agents", Kind::Agent),
    ("hooks", Kind::Hook),
];

/// What of the manifest was usable.
#[derive(Default)]
pub(crate) struct Manifest {
    pub(super) is_readable: bool,
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    pub(super) python: Option<Word>,
    pub(super) commands: Vec<Word>,
    /// The line that asks for one.
    pub(super) gpu: Option<usize>,
    /// In manifest order.
    pub(crate) listed: Vec<Listed>,
}

pub(super) struct Word {
    pub(super) text: String,
    pub(super) line: usize,
}

pub(crate) struct Listed {
    pub(crate) module: Module,
    pub(super) kind: Kind,
    pub(super) name: Word,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Skill,
    Server,
    Agent,
    Hook,
}

impl Kind {
    /// Where the one called `name` would be.
    pub(super) fn place(self, name: &str) -> String {
        match self {
            Self::Skill => format!("directory skills/{name}"),
            Self::Server => "such server in mcp.json".to_owned(),
            Self::Agent => format!("file agents/{name}.md"),
            Self::Hook => format!("directory hooks/{name}"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Skill => "skill",
            Self::Server => "server",
            Self::Agent => "agent",
            Self::Hook => "hook",
        })
    }
}

impl Manifest {
    pub(crate) fn attachments(&self, module: Module) -> Attachments {
        let names = |kind| {
            let is_wanted = |item: &&Listed| item.module == module && item.kind == kind;
            let listed = self.listed.iter().filter(is_wanted);
            listed.map(|item| item.name.text.clone()).collect()
        };
        Attachments {
            skills: names(Kind::Skill),
            mcp_servers: names(Kind::Server),
            agents: names(Kind::Agent),
            hooks: names(Kind::Hook),
        }
    }
}

pub(super) fn read(folder: &mut Folder<'_>) -> Manifest {
    let text = folder.read(MANIFEST);
    let out = &mut folder.about(MANIFEST);
    let Some(root) = text.and_then(|(text, _)| parse_yaml(&text, out)) else {
        return Manifest::default();
    };
    if root.fields().is_none() {
        let message =
            "the manifest must be a mapping with schema_version, name, version and description";
        out.add(Rule::RequiredField, root.line, message);
        return Manifest::default();
    }
    let start = out.all.len();
    mapping(&root, "the manifest", &FIELDS, Rule::KnownField, out);
    schema_version(&root, out);
    let mut manifest = Manifest {
        is_readable: true,
        name: name(&root, out),
        version: required(&root, "version", out).map(|word| word.text.trim().to_owned()),
        ..Manifest::default()
    };
    required(&root, "description", out);
    if let Some(node) = root.get("environment") {
        environment(node, &mut manifest, out);
    }
    if let Some(node) = root.get("modules") {
        manifest.listed = modules(node, out);
    }
    out.all[start..].sort_by_key(|finding| finding.line);
    manifest
}

/// The fields of a mapping, each key once. A key with no value is an empty mapping.
fn mapping<'n>(
    node: &'n Node,
    of: &str,
    known: &[&str],
    rule: Rule,
    out: &mut Findings<'_>,
) -> Vec<&'n Field> {
    if node.fields().is_none() && !node.is_null() {
        let message = format!("{of} must be a mapping");
        out.add(Rule::FieldType, node.line, message);
    }
    node.allow_only(known, of, rule, out);
    let mut seen = HashSet::new();
    let fields = node.fields().unwrap_or_default().iter();
    fields
        .filter(|field| is_first(&mut seen, &field.key, field.line, of, out))
        .collect()
}

/// Adds `name` to `seen`, and reports it if it was there.
fn is_first(
    seen: &mut HashSet<String>,
    name: &str,
    line: usize,
    of: &str,
    out: &mut Findings<'_>,
) -> bool {
    let is_first = seen.insert(name.to_owned());
    if !is_first {
        out.add(Rule::Repeated, line, format!("{of} has `{name}` twice"));
    }
    is_first
}

fn schema_version(root: &Node, out: &mut Findings<'_>) {
    match root.get("schema_version") {
        Some(Node {
            value: Value::Literal(Literal::Number, text),
            ..
        }) if **text == *"1" => {}
        Some(node) => {
            let message = "unsupported schema_version; it must be the number 1";
            out.add(Rule::SchemaVersion, node.line, message);
        }
        None => out.add(
            Rule::SchemaVersion,
            root.line,
            "`schema_version: 1` is missing",
        ),
    }
}

fn required(root: &Node, key: &str, out: &mut Findings<'_>) -> Option<Word> {
    let is_blank =
        |node: &Node| node.is_null() || node.text().is_some_and(|text| text.trim().is_empty());
    match root.get(key) {
        Some(node) if !is_blank(node) => word(node, &format!("`{key}`"), out),
        node => {
            let message = format!("`{key}` is missing");
            out.add(Rule::RequiredField, node.unwrap_or(root).line, message);
            None
        }
    }
}

/// A string. What YAML 1.1 would read as a number, a boolean or a date is taken as it was written.
fn word(node: &Node, what: &str, out: &mut Findings<'_>) -> Option<Word> {
    let line = node.line;
    if let Value::Literal(_, text) = &node.value {
        let message = format!(
            "{what} is not a string to Kapso itself, which refuses or rewrites it; write \"{text}\""
        );
        out.add(Rule::Portability, line, message);
    }
    let text = node.written().filter(|text| !text.is_empty());
    if text.is_none() {
        out.add(Rule::FieldType, line, format!("{what} must be a string"));
    }
    text.map(|text| Word {
        text: text.to_owned(),
        line,
    })
}

fn name(root: &Node, out: &mut Findings<'_>) -> Option<String> {
    let Word { text, line } = required(root, "name", out)?;
    if !is_name(&text) {
        let message = format!("the name `{text}` does not match [a-z0-9][a-z0-9-]*");
        out.add(Rule::NameForm, line, message);
    } else if text == "none" {
        out.unportable(line, "the name `none`", "choose another");
    }
    Some(text)
}

fn words(node: &Node, what: &str, out: &mut Findings<'_>) -> Vec<Word> {
    if node.items().is_none() {
        let message = format!("{what} must be a list, such as [] or [a, b]");
        out.add(Rule::FieldType, node.line, message);
    }
    let (mut seen, item_name) = (HashSet::new(), format!("an item of {what}"));
    let items = node.items().unwrap_or_default().iter();
    let words = items.filter(|item| !item.is_null()).filter_map(|item| {
        word(item, &item_name, out)
            .filter(|word| is_first(&mut seen, &word.text, word.line, what, out))
    });
    words.collect()
}

/// The fields of `environment` or `modules`.
fn section<'n>(
    node: &'n Node,
    of: &str,
    known: &[&str],
    rule: Rule,
    out: &mut Findings<'_>,
) -> Vec<&'n Field> {
    if node.is_null() {
        let message = format!("{of} has no value; write {{}} or leave it out");
        out.add(Rule::FieldType, node.line, message);
    }
    mapping(node, of, known, rule, out)
}

fn environment(node: &Node, manifest: &mut Manifest, out: &mut Findings<'_>) {
    let known = ["python", "commands", "gpu"];
    for Field { key, node, .. } in section(node, "`environment`", &known, Rule::KnownField, out) {
        match (&**key, &node.value) {
            ("python" | "gpu", Value::Null) => {}
            ("python", _) => manifest.python = word(node, "`environment.python`", out),
            ("commands", _) => manifest.commands = words(node, "`environment.commands`", out),
            ("gpu", Value::Literal(Literal::Bool(gpu), _)) => {
                manifest.gpu = gpu.then_some(node.line)
            }
            ("gpu", _) => out.add(
                Rule::FieldType,
                node.line,
                "`environment.gpu` must be true or false",
            ),
            _ => {}
        }
    }
}

fn modules(node: &Node, out: &mut Findings<'_>) -> Vec<Listed> {
    let mut listed = Vec::new();
    let known = Module::ALL.map(Module::name);
    for field in section(node, "`modules`", &known, Rule::KnownModule, out) {
        let name = &field.key;
        let is_named = |module: &Module| *module.name() == **name;
        let Some(module) = Module::ALL.into_iter().find(is_named) else {
            continue;
        };
        let (of, known) = (format!("`modules.{name}`"), LISTS.map(|(key, _)| key));
        for list in mapping(&field.node, &of, &known, Rule::KnownField, out) {
            if let Some((key, kind)) = LISTS.into_iter().find(|(key, _)| **key == *list.key) {
                let names = words(&list.node, &format!("`modules.{name}.{key}`"), out);
                listed.extend(names.into_iter().map(|name| Listed { module, kind, name }));
            }
        }
    }
    listed
}
