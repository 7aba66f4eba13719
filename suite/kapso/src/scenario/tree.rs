//! Files, described as data.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_PADDING_KIB: usize = 16 << 10;

/// Files by their relative paths. Null is no file.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, Option<Entry>>")]
pub(crate) struct Tree(pub(crate) BTreeMap<String, Option<Entry>>);

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "text, or one of json, lines, long, padded, link, script, latin1 and folder"
)]
pub(crate) enum Entry {
    Text(String),
    Special(Special),
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Special {
    Json(Value),
    /// A page of this many lines, every other one blank.
    Lines(usize),
    /// This text, and then more than Linux takes in one argument.
    Long(String),
    /// This text, with a line of so many KiB before it and another after it.
    Padded(usize, String, usize),
    Link(String),
    /// The body of an executable shell script.
    #[serde(rename = "script")]
    Executable(String),
    Latin1(String),
    Folder {},
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum SavedAs {
    Bom,
    Crlf,
}

impl TryFrom<BTreeMap<String, Option<Entry>>> for Tree {
    type Error = String;

    fn try_from(files: BTreeMap<String, Option<Entry>>) -> Result<Self, String> {
        files.keys().try_for_each(|path| ensure_inside(path))?;
        Ok(Self(files))
    }
}

pub(super) fn ensure_inside(path: &str) -> Result<(), String> {
    let mut parts = Path::new(path).components();
    match !path.is_empty() && parts.all(|part| matches!(part, Component::Normal(_))) {
        true => Ok(()),
        false => Err(format!(
            "`{path}` must be a relative path with no `.` or `..`"
        )),
    }
}

impl Entry {
    /// Its content, if that is UTF-8 text.
    pub(crate) fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Special(Special::Json(value)) => Some(format!("{:#}\n", without_nulls(value))),
            Self::Special(Special::Lines(count)) => {
                let lines = ["# A heading\n", "\n", "A sentence.\n", "\n"].into_iter();
                Some(lines.cycle().take(*count).collect())
            }
            Self::Special(Special::Long(start)) => {
                Some(start.clone() + &"One more sentence.\n".repeat(8000))
            }
            Self::Special(Special::Padded(before, text, after)) => {
                let line = |kib: usize| match kib.min(MAX_PADDING_KIB) {
                    0 => String::new(),
                    kib => "Padding ".repeat(kib * 128) + "\n",
                };
                Some(line(*before) + text + &line(*after))
            }
            Self::Special(_) => None,
        }
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Special> for Entry {
    fn from(special: Special) -> Self {
        Self::Special(special)
    }
}

/// An edit removes a key by making it null.
pub(super) fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(_, value)| !value.is_null());
            kept.map(|(key, value)| (key, without_nulls(value)))
                .collect()
        }
        other => other.clone(),
    }
}

impl Tree {
    pub(crate) fn add(&mut self, path: impl Into<String>, entry: impl Into<Entry>) {
        self.0.insert(path.into(), Some(entry.into()));
    }

    /// Those that are not null.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&String, &Entry)> {
        (self.0.iter()).filter_map(|(path, entry)| Some((path, entry.as_ref()?)))
    }

    pub(super) fn save_as(&mut self, ways: &[SavedAs]) {
        for entry in self.0.values_mut().flatten().filter(|_| !ways.is_empty()) {
            let Some(mut text) = entry.text() else {
                continue;
            };
            if ways.contains(&SavedAs::Crlf) {
                text = text.replace('\n', "\r\n");
            }
            if ways.contains(&SavedAs::Bom) {
                text.insert(0, '\u{feff}');
            }
            *entry = Entry::Text(text);
        }
    }
}
