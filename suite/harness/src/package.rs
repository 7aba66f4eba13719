//! Building an HNS package, sound or broken, from a case's description of it.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Deserialize;

/// A `package` of a case.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Package {
    pub(super) id: String,
    pub(super) version: String,
    title: String,
    pub(super) tools: Vec<String>,
    manifest: Option<String>,
    contract: Option<String>,
    mind: Option<String>,
    functions: Vec<String>,
    entry: Option<String>,
    requires: Option<Vec<String>>,
    types: Option<String>,
    prelude: Option<String>,
    body: Option<String>,
    form: Form,
    entry_path: Option<String>,
    order: Option<Vec<Artifact>>,
    append: String,
    name: Option<String>,
    files: BTreeMap<String, Option<Extra>>,
    saved_as: Vec<Saved>,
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

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "text, {link}, {moved_to} or null"
)]
enum Extra {
    Text(String),
    Link { link: String },
    Moved { moved_to: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Saved {
    Bom,
    Crlf,
    #[serde(rename = "latin-1")]
    Latin1,
    #[serde(rename = "utf-16")]
    Utf16,
}

impl Package {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.entry.is_none() && self.body.is_none() {
            return Err("it needs an `entry` or a `body`".into());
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
    pub(super) fn declared(&self) -> Option<(&str, &str)> {
        let generated = self.manifest.is_none() && !self.files.contains_key("manifest.yao");
        generated.then_some((&self.id, &self.version))
    }

    fn name(&self) -> &str {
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

    pub(super) fn entry(&self) -> String {
        let requires = tool_list(self.requires.as_ref().unwrap_or(&self.tools));
        let types = self
            .types
            .as_ref()
            .map_or(String::new(), |types| format!("(types {types})\n"));
        let body = self.body.as_deref().unwrap_or_default().trim_end();
        let body = match &self.prelude {
            Some(prelude) => format!("(seq {prelude}\n{body}\n)"),
            None => body.to_owned(),
        };
        let generated = || format!("(eval (requires {requires})\n{types}{body}\n)");
        self.entry.clone().unwrap_or_else(generated)
    }

    fn single_file(&self) -> String {
        use Artifact::*;
        let order = self
            .order
            .as_deref()
            .unwrap_or(&[Manifest, Contract, Mind, Functions, Entry]);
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
    pub(super) fn sources(&self) -> BTreeMap<String, String> {
        let mut sources = BTreeMap::new();
        if self.form == Form::File {
            sources.insert(String::new(), self.single_file());
        } else {
            sources.insert(self.entry_path().to_owned(), self.entry());
            sources.insert("manifest.yao".into(), self.manifest());
            sources.extend(
                self.contract
                    .clone()
                    .map(|text| ("contract.yao".into(), text)),
            );
            sources.extend(self.mind.clone().map(|text| ("mind.yao".into(), text)));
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

    /// Writes the package into the folder `holder`, and returns its path.
    pub(super) fn write(&self, holder: &Path) -> io::Result<PathBuf> {
        fs::create_dir_all(holder)?;
        for (path, text) in self.sources() {
            // An entry path may point far away on purpose. Nothing is written there.
            if let Some(path) = self.place(holder, &path) {
                make_room(holder, &path)?;
                fs::write(path, self.encode(&expand(&text, holder)))?;
            }
        }
        for (path, extra) in &self.files {
            let Some(path) = self.place(holder, path) else {
                continue;
            };
            match extra {
                Some(Extra::Text(_)) => {}
                None => make_room(holder, &path)?,
                Some(Extra::Link { link }) => {
                    make_room(holder, &path)?;
                    symlink(expand(link, holder), path)?;
                }
                Some(Extra::Moved { moved_to }) => {
                    let Some(target) = self.place(holder, moved_to) else {
                        continue;
                    };
                    make_room(holder, &target)?;
                    fs::rename(&path, &target)?;
                    symlink(relative(&path, &target), path)?;
                }
            }
        }
        Ok(holder.join(self.name()))
    }

    /// Where a path of the package is on the disk, unless that is outside `holder`.
    fn place(&self, holder: &Path, path: &str) -> Option<PathBuf> {
        let mut place = PathBuf::new();
        for component in holder
            .join(self.name())
            .join(expand(path, holder))
            .components()
        {
            if component == Component::ParentDir {
                place.pop();
            } else {
                place.push(component);
            }
        }
        (place.starts_with(holder) && place != holder).then_some(place)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let saved = |how| self.saved_as.contains(&how);
        let mut text = text.to_owned();
        if saved(Saved::Crlf) {
            text = text.replace('\n', "\r\n");
        }
        if saved(Saved::Bom) || saved(Saved::Utf16) {
            text.insert(0, '\u{feff}');
        }
        if saved(Saved::Utf16) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if saved(Saved::Latin1) {
            text.chars()
                .map(|c| u8::try_from(c).unwrap_or(b'?'))
                .collect()
        } else {
            text.into_bytes()
        }
    }
}

/// Makes the folders above `path`, and removes what is at it.
fn make_room(holder: &Path, path: &Path) -> io::Result<()> {
    let mut above = path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != holder);
    if above.any(Path::is_symlink) {
        return Err(io::Error::other(
            "a file of the package would be written through a link",
        ));
    }
    fs::create_dir_all(path.parent().unwrap_or(holder))?;
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// The way from the link at `from` to `to`. A loader may refuse any absolute link.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let ways = from.ancestors().skip(1).enumerate();
    let mut ways = ways.filter_map(|(up, folder)| Some((up, to.strip_prefix(folder).ok()?)));
    ways.next().map_or(to.to_owned(), |(up, down)| {
        Path::new(&"../".repeat(up)).join(down)
    })
}

fn expand(text: &str, holder: &Path) -> String {
    text.replace("$DIR", &holder.to_string_lossy())
}

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
    )
}

fn tool_list(tools: &[String]) -> String {
    format!(
        "(tools{})",
        tools
            .iter()
            .map(|tool| format!(" {tool}"))
            .collect::<String>()
    )
}
