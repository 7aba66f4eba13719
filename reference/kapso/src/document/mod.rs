//! YAML and JSON as one tree, in which every value knows its line.

mod json;
mod yaml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

pub(crate) use json::parse as parse_json;
pub(crate) use yaml::parse as parse_yaml;

use crate::finding::Findings;
use crate::rule::Rule;

/// The largest file that is parsed. Files that are only hashed may have any size.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) line: usize,
    pub(crate) value: Value,
}

/// Shared, so that an alias costs no more than its own text.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Null,
    Text(Rc<str>),
    /// A number, a boolean or a date, as it was written.
    Literal(Literal, Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[Field]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    Number,
    Date,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) key: Rc<str>,
    /// The key's.
    pub(crate) line: usize,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Any scalar but null, as it was written.
    pub(crate) fn written(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Literal(_, text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn fields(&self) -> Option<&[Field]> {
        match &self.value {
            Value::Map(fields) => Some(fields),
            _ => None,
        }
    }

    /// Of a repeated key, the last.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let field = self.fields()?.iter().rfind(|field| *field.key == *key);
        field.map(|field| &field.node)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Reports each key of a mapping that is not `known`.
    pub(crate) fn allow_only(&self, known: &[&str], of: &str, rule: Rule, out: &mut Findings<'_>) {
        for Field { key, line, .. } in self.fields().unwrap_or_default() {
            if !known.contains(&&**key) {
                let known = known.join(", ");
                out.add(
                    rule,
                    *line,
                    format!("unknown key `{key}` in {of}, which takes {known}"),
                );
            }
        }
    }
}

/// A regular file's text, without a byte order mark and with every line ending as LF.
pub fn read_text(path: &Path) -> io::Result<String> {
    read(path).map(|(text, _)| text)
}

/// As [`read_text`], and whether there was a byte order mark.
pub(crate) fn read(path: &Path) -> io::Result<(String, bool)> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let why = format!("it is larger than {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    let text = String::from_utf8(bytes).map_err(|cause| {
        let before = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
        let line = before.split(|byte| *byte == b'\n').count();
        let why = format!("line {line} is not UTF-8; save the file as UTF-8");
        io::Error::new(io::ErrorKind::InvalidData, why)
    })?;
    let unmarked = text.strip_prefix('\u{feff}');
    let clean = unmarked
        .unwrap_or(&text)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    Ok((clean, unmarked.is_some()))
}
