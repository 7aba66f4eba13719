//! A case's description of an HNS package, valid or not, and the text of the files that it has.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use harnesscheck_corpus::Values;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::names::PACKAGE_DIR;

/// Marks the place of `body` in `within`.
const HOLE: &str = "BODY";

/// A `package` of a case.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Package {
    pub(crate) id: String,
    pub(crate) version: String,
    title: String,
    pub(crate) tools: Vec<String>,
    manifest: Option<String>,
    contract: Option<String>,
    mind: Option<String>,
    functions: Vec<String>,
    entry: Option<String>,
    requires: Option<Vec<String>>,
    effects: Option<String>,
    types: Option<String>,
    prelude: Option<String>,
    body: Option<String>,
    within: Option<String>,
    form: Form,
    entry_path: Option<String>,
    order: Option<Vec<Artifact>>,
    append: String,
    name: Option<String>,
    pub(crate) files: BTreeMap<String, Option<Extra>>,
    pub(super) saved_as: Vec<Saved>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Form {
    #[default]
    File,
    Directory,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Artifact {
    Manifest,
    Contract,
    Mind,
    Functions,
    Entry,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "text, {link}, {moved_to} or null"
)]
pub(crate) enum Extra {
    Text(String),
    Link { link: String },
    Moved { moved_to: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Saved {
    Bom,
    Crlf,
    #[serde(rename = "latin-1")]
    Latin1,
    #[serde(rename = "utf-16")]
    Utf16,
}

impl Package {
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.entry.is_none() && self.body.is_none() {
            return Err("it needs an `entry` or a `body`".into());
        }
        if (self.within.iter()).any(|within| within.matches(HOLE).count() != 1) {
            return Err(format!("`within` needs the word {HOLE} exactly once"));
        }
        let moved = self.files.values().filter_map(|extra| match extra {
            Some(Extra::Moved { moved_to }) => Some(moved_to),
            _ => None,
        });
        let holder = Path::new("/holder");
        let mut paths = self.files.keys().chain(moved);
        match paths.find(|path| self.place(holder, path).is_none()) {
            Some(path) => Err(format!(
                "{path} is outside the folder that holds the package"
            )),
            None if self.name().contains('/') => Err("`name` is a file name, not a path".into()),
            None => Ok(()),
        }
    }

    /// The id and version that a loader must find, where the suite wrote the manifest.
    pub(crate) fn declared(&self) -> Option<(&str, &str)> {
        let generated = self.manifest.is_none() && !self.files.contains_key("manifest.yao");
        generated.then_some((&self.id, &self.version))
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("package.hns")
    }

    fn entry_path(&self) -> &str {
        self.entry_path.as_deref().unwrap_or("programs/main.yao")
    }

    fn manifest(&self) -> String {
        let mut fields = vec![
            format!("(id {})", quoted(&self.id)),
            format!("(version {})", quoted(&self.version)),
            format!("(title {})", quoted(&self.title)),
        ];
        if self.form == Form::Directory {
            fields.push(format!("(entry {})", quoted(self.entry_path())));
        }
        if !self.tools.is_empty() {
            fields.push(format!("(capabilities {})", tool_list(&self.tools)));
        }
        let generated = || format!("(manifest\n  {})", fields.join("\n  "));
        self.manifest.clone().unwrap_or_else(generated)
    }

    pub(crate) fn entry(&self) -> String {
        let mut requires = tool_list(self.requires.as_ref().unwrap_or(&self.tools));
        requires.extend(
            self.effects
                .iter()
                .map(|effects| format!(" (effects {effects})")),
        );
        let types = String::from_iter(self.types.iter().map(|types| format!("(types {types})\n")));
        let body = self.body.as_deref().unwrap_or_default().trim_end();
        let body = self.within.as_deref().unwrap_or(HOLE).replace(HOLE, body);
        let body = match &self.prelude {
            Some(prelude) => format!("(seq {prelude}\n{body}\n)"),
            None => body,
        };
        let generated = || format!("(eval (requires {requires})\n{types}{body}\n)");
        self.entry.clone().unwrap_or_else(generated)
    }

    fn single_file(&self) -> String {
        use Artifact::*;
        let usual = [Manifest, Contract, Mind, Functions, Entry];
        let order = self.order.as_deref().unwrap_or(&usual);
        let artifacts = order.iter().flat_map(|artifact| match artifact {
            Manifest => vec![self.manifest()],
            Contract => Vec::from_iter(self.contract.clone()),
            Mind => Vec::from_iter(self.mind.clone()),
            Functions => self.functions.clone(),
            Entry => vec![self.entry()],
        });
        artifacts.map(|text| text + "\n").collect::<String>() + &self.append
    }

    /// The text of each file, by its path in the package. A single file's path is empty.
    pub(crate) fn sources(&self) -> BTreeMap<String, String> {
        let mut sources = BTreeMap::new();
        if self.form == Form::File {
            sources.insert(String::new(), self.single_file());
        } else {
            sources.insert(self.entry_path().to_owned(), self.entry());
            sources.insert("manifest.yao".into(), self.manifest());
            for (path, text) in [("contract.yao", &self.contract), ("mind.yao", &self.mind)] {
                sources.extend(text.clone().map(|text| (path.into(), text)));
            }
            let functions = (1..).zip(self.functions.iter().cloned());
            sources.extend(functions.map(|(n, text)| (format!("functions/{n}.yao"), text)));
            // An entry path may be empty on purpose, and that names no file.
            sources.remove("");
        }
        for (path, extra) in &self.files {
            if let Some(Extra::Text(text)) = extra {
                sources.insert(path.clone(), text.clone());
            }
        }
        sources
    }

    /// Whether it names `tool` in a `call`, or asks the model for a program, which might.
    pub(crate) fn may_call(&self, tool: &str) -> bool {
        self.sources().values().any(|source| {
            let words = source.split(|c: char| c.is_whitespace() || c == '(' || c == ')');
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            words.contains(&"Program") || words.windows(2).any(|pair| pair == ["call", tool])
        })
    }

    /// Where a path of the package is on the disk, unless that is outside `holder`.
    pub(crate) fn place(&self, holder: &Path, path: &str) -> Option<PathBuf> {
        let mut place = PathBuf::new();
        let written = holder.join(self.name()).join(fill(path, holder));
        for component in written.components() {
            if component == Component::ParentDir {
                place.pop();
            } else {
                place.push(component);
            }
        }
        (place.starts_with(holder) && place != holder).then_some(place)
    }

    pub(crate) fn encode(&self, mut text: String) -> Vec<u8> {
        let saved = |how| self.saved_as.contains(&how);
        if saved(Saved::Crlf) {
            text = text.replace('\n', "\r\n");
        }
        if saved(Saved::Bom) || saved(Saved::Utf16) {
            text.insert(0, '\u{feff}');
        }
        if saved(Saved::Utf16) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if saved(Saved::Latin1) {
            let encode = |letter| u8::try_from(letter).unwrap_or(b'?');
            text.chars().map(encode).collect()
        } else {
            text.into_bytes()
        }
    }
}

pub(crate) fn fill(text: &str, holder: &Path) -> String {
    let path = holder.to_string_lossy();
    Values::default().set(PACKAGE_DIR, path).fill_text(text)
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', r"\n"))
}

fn tool_list(tools: &[String]) -> String {
    let names = String::from_iter(tools.iter().map(|tool| format!(" {tool}")));
    format!("(tools{names})")
}
