//! A harness as its own files describe it. What is loaded and staged is compared with this.

use std::collections::BTreeMap;
use std::path::PathBuf;

use harnesscheck_protocol::kapso::{Attachments, Module};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default)]
pub(crate) struct Source {
    pub(crate) root: String,
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) modules: BTreeMap<Module, Attachments>,
    /// By the name of the file, without `.md`.
    pub(crate) pages: BTreeMap<String, String>,
    pub(crate) skills: BTreeMap<String, Skill>,
    pub(crate) agents: BTreeMap<String, Described>,
    pub(crate) servers: BTreeMap<String, ServerDefinition>,
    pub(crate) hooks: BTreeMap<String, Hooks>,
}

impl Source {
    pub(crate) fn listed(&self, module: Module) -> Attachments {
        self.modules.get(&module).cloned().unwrap_or_default()
    }

    pub(crate) fn expand(&self, word: &str) -> String {
        word.replace("${PLUGIN_ROOT}", &self.root)
    }
}

#[derive(Default)]
pub(crate) struct Skill {
    pub(crate) description: String,
    /// By their paths from the skill's directory.
    pub(crate) files: BTreeMap<PathBuf, Content>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Content {
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_executable: bool,
}

/// A Markdown file with front matter.
#[derive(Default, Deserialize)]
pub(crate) struct Described {
    pub(crate) description: String,
    #[serde(skip)]
    pub(crate) body: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct ServerDefinition {
    pub(crate) command: Option<String>,
    pub(crate) args: Vec<String>,
    pub(crate) cwd: Option<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) url: Option<String>,
    pub(crate) headers: BTreeMap<String, String>,
}

/// A `hook.json`, or a file of staged hooks.
#[derive(Default, Deserialize)]
pub(crate) struct Hooks {
    hooks: BTreeMap<String, Vec<HookEntry>>,
}

#[derive(Deserialize)]
struct HookEntry {
    matcher: Option<String>,
    hooks: Vec<Value>,
}

impl Hooks {
    /// Each command in order, with its event and its matcher. A matcher that fits every tool is empty.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.hooks.iter().flat_map(|(event, entries)| {
            entries.iter().flat_map(move |entry| {
                let matcher = entry.matcher.as_deref().filter(|matcher| *matcher != "*");
                let commands = entry.hooks.iter();
                commands.map(move |command| (&**event, matcher.unwrap_or_default(), command))
            })
        })
    }
}
