//! Where things stand in a YAML file. Finding that out also refuses what would cost far more to read than its size
//! suggests, and a repeated key.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser};

const MAX_DEPTH: usize = 64;

/// With each alias written out, and each node counted as one byte more than its text.
const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// A line and a message.
pub(crate) type Problem = (usize, String);

/// By the keys of the outermost mapping.
pub(crate) type Layout = HashMap<String, Entry>;

/// What stands under one key of the outermost mapping.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    /// Its value, if that is a scalar.
    pub(crate) text: Option<String>,
    /// The line on which each item begins, if it is a list.
    pub(crate) items: Vec<usize>,
    /// The line of each scalar directly in it: of each key, if it is a mapping.
    pub(crate) names: HashMap<String, usize>,
}

/// A list or a mapping whose end has not come yet.
struct Open {
    anchor: usize,
    size_before: usize,
    /// Of a mapping: its keys so far.
    keys: Option<HashSet<String>>,
    children: usize,
}

#[derive(Default)]
struct Reader {
    layout: Layout,
    open: Vec<Open>,
    outer_key: String,
    size: usize,
    anchor_sizes: HashMap<usize, usize>,
}

pub(crate) fn read(text: &str) -> Result<Layout, Problem> {
    let mut reader = Reader::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| match error.info() {
            // The parser looks ahead, so it may meet its own limit first.
            why if why.contains("recursion") => (error.marker().line(), too_deep()),
            why => (error.marker().line(), why.to_owned()),
        })?;
        let line = span.start.line();
        reader.take(event, line).map_err(|why| (line, why))?;
    }
    Ok(reader.layout)
}

impl Reader {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<(), String> {
        match event {
            Event::Scalar(text, _, anchor, _) => {
                self.place(Some(&text), line)?;
                self.anchor_sizes.insert(anchor, text.len() + 1);
                self.size += text.len() + 1;
            }
            Event::Alias(anchor) => {
                self.place(None, line)?;
                self.size += self.anchor_sizes.get(&anchor).unwrap_or(&1);
            }
            Event::SequenceStart(anchor, ..) => self.begin(anchor, None, line)?,
            Event::MappingStart(anchor, ..) => self.begin(anchor, Some(HashSet::new()), line)?,
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some(open) = self.open.pop() {
                    let size = self.size - open.size_before;
                    self.anchor_sizes.insert(open.anchor, size);
                }
            }
            _ => {}
        }
        if self.size > MAX_EXPANDED_BYTES {
            return Err(format!(
                "with its aliases written out, it is larger than {} MiB",
                MAX_EXPANDED_BYTES >> 20
            ));
        }
        Ok(())
    }

    fn begin(
        &mut self,
        anchor: usize,
        keys: Option<HashSet<String>>,
        line: usize,
    ) -> Result<(), String> {
        self.place(None, line)?;
        self.open.push(Open {
            anchor,
            size_before: self.size,
            keys,
            children: 0,
        });
        self.size += 1;
        if self.open.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(())
    }

    /// Notes a node that begins on `line`, with its text if it is a scalar.
    fn place(&mut self, text: Option<&str>, line: usize) -> Result<(), String> {
        let depth = self.open.len();
        let Some(parent) = self.open.last_mut() else {
            return Ok(());
        };
        parent.children += 1;
        let is_item = parent.keys.is_none();
        let keys = parent.keys.as_mut().filter(|_| parent.children % 2 == 1);
        let is_key = keys.is_some();
        if let Some((keys, key)) = keys.zip(text)
            && !keys.insert(key.to_owned())
        {
            return Err(format!("`{key}` is a duplicate key"));
        }
        if depth > 2 {
            return Ok(());
        } else if depth == 1 && is_key {
            self.outer_key = text.unwrap_or_default().to_owned();
        }
        let entry = self.layout.entry(self.outer_key.clone());
        let entry = entry.or_insert(Entry {
            line,
            ..Entry::default()
        });
        if depth == 1 && !is_key {
            entry.text = text.map(String::from);
        } else if depth == 2 && (is_item || is_key) {
            entry.items.extend(is_item.then_some(line));
            entry.names.extend(text.map(|text| (text.to_owned(), line)));
        }
        Ok(())
    }
}

fn too_deep() -> String {
    format!("it nests more than {MAX_DEPTH} deep")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_found_by_its_place_and_not_by_its_text() {
        let text = "format: 2\ncases:\n  - why: |\n      case: b\n    case: a\n  # case: b\n  - {case: b}\n  - c\n";
        let layout = read(text).unwrap();
        assert_eq!(layout.get("format").unwrap().text.as_deref(), Some("2"));
        assert_eq!(layout.get("cases").unwrap().items, [3, 7, 8]);
        assert_eq!(layout.get("cases").unwrap().names["c"], 8);
    }

    #[test]
    fn a_repeated_key_is_refused_at_any_depth() {
        let problem = read("a:\n  - b: {c: c, d: c}\n    b: 2\n").err();
        assert_eq!(problem, Some((3, "`b` is a duplicate key".into())));
    }
}
