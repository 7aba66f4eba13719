//! Reading a valid harness from its files, as the specification lays them out.

use std::collections::BTreeMap;
use std::path::Path;

use harnesscheck_protocol::kapso::{Attachments, Module};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::files::{contents, read_text};
use crate::observed::{Described, ServerDefinition, Skill, Source};

#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: String,
    modules: Option<BTreeMap<Module, Option<Lists>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    skills: Vec<String>,
    mcp_servers: Vec<String>,
    agents: Vec<String>,
    hooks: Vec<String>,
}

#[derive(Default, Deserialize)]
struct Servers {
    #[serde(rename = "mcpServers")]
    servers: BTreeMap<String, ServerDefinition>,
}

/// Nothing if `root` has no manifest. Any other file that is not valid counts as empty.
pub(super) fn read(root: &Path) -> Option<Source> {
    let root = &root.canonicalize().ok()?;
    let manifest: Manifest = serde_yaml::from_str(&text(&root.join("harness.yaml"))?).ok()?;
    let modules = manifest.modules.into_iter().flatten();
    let skill = |folder: &Path| Skill {
        description: described(&folder.join("SKILL.md")).description,
        files: contents(folder),
    };
    Some(Source {
        root: root.display().to_string(),
        name: manifest.name,
        version: manifest.version,
        modules: modules
            .map(|(module, lists)| (module, lists.unwrap_or_default().into()))
            .collect(),
        pages: pages(&root.join("instructions"), |file| {
            text(file).unwrap_or_default()
        }),
        skills: folders(&root.join("skills"), skill),
        agents: pages(&root.join("agents"), described),
        servers: json::<Servers>(&root.join("mcp.json")).servers,
        hooks: folders(&root.join("hooks"), |folder| {
            json(&folder.join("hook.json"))
        }),
    })
}

impl From<Lists> for Attachments {
    fn from(lists: Lists) -> Self {
        Self {
            skills: lists.skills,
            mcp_servers: lists.mcp_servers,
            agents: lists.agents,
            hooks: lists.hooks,
        }
    }
}

fn text(file: &Path) -> Option<String> {
    Some(read_text(file)?.trim_start_matches('\u{feff}').to_owned())
}

pub(super) fn json<T: DeserializeOwned + Default>(file: &Path) -> T {
    serde_json::from_str(&text(file).unwrap_or_default()).unwrap_or_default()
}

fn described(file: &Path) -> Described {
    let text = text(file).unwrap_or_default();
    let (head, body) = text.split_once("\n---").unwrap_or_default();
    Described {
        body: body.trim().to_owned(),
        ..serde_yaml::from_str(head).unwrap_or_default()
    }
}

fn names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().display().to_string())
}

fn folders<T>(parent: &Path, read: impl Fn(&Path) -> T) -> BTreeMap<String, T> {
    let folders = names(parent).filter(|name| parent.join(name).is_dir());
    folders
        .map(|name| (name.clone(), read(&parent.join(name))))
        .collect()
}

fn pages<T>(folder: &Path, read: impl Fn(&Path) -> T) -> BTreeMap<String, T> {
    let page = |name: String| Some((name.strip_suffix(".md")?.into(), read(&folder.join(&name))));
    names(folder).filter_map(page).collect()
}
