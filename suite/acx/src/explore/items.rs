//! What a generated cartridge holds beside the base `minimal`. The names are twins of each other, and of the base's.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// All text of the SAVE zone starts so.
pub(super) const LEARNED: &str = "LEARNED-in-the-field";

const PATHS: &[&str] = &[
    "rom/knowledge/a.md",
    "save/a.md",
    "rom/knowledge/A.md",
    "rom/knowledge/a.md.txt",
    "rom/knowledge/a/a.md",
    "rom/knowledge/a-b.md",
    "rom/knowledge/IDENTITY.md.2",
    "rom/knowledge/v1..2_Final-.bin",
    "rom/knowledge/save/z.md",
    "rom/z/0/1/2/3/4/5/6/7/z",
    "rom/knowledge/{{ repeat('n', 128) }}",
    "save/rom/knowledge/a.md",
    "save/notes/deep/z.bin",
];
const SKILLS: &[&str] = &[
    "review",
    "review-2",
    "tri",
    "triage-2",
    "0",
    "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz",
];
const DESCRIPTIONS: &[&str] = &[
    "Reads a patch.",
    "Reads: all of it, # even \"this\" and 'that'.",
    "Lit un résumé ✓ 😀",
    "{{ repeat('é', 1024) }}",
];
const RESOURCES: &[&str] = &[
    "references/a.md",
    "references/a.md.md",
    "references/SKILL.md",
    "scripts/a.sh",
    "assets/a.bin",
    "assets/z",
];
pub(super) const IDS: &[&str] = &[
    "a",
    "A",
    "a-2",
    "a b",
    "cloc",
    "clock-2",
    "Clock",
    "memory:clock",
    "it's",
    "0",
    "～",
    "😀",
];
const TITLES: &[&str] = &["Shuffle the order", "  Geler l’horloge ⏱ \"\\\t", "İ ΟΔΟΣ"];
const TAGS: &[&[&str]] = &[&["order"], &[], &["b", "A", "é"]];
const TASK_TYPES: &[&str] = &["debug", "review", "com.example.x:debug"];
const STACKS: &[&[&str]] = &[
    &[],
    &["pkg:pypi/pytest-cov"],
    &["pkg:pypi/pytest", "pkg:npm/jest"],
    &[
        "pkg:npm/%40types/node@20.1.0",
        "pkg:cargo/tokio",
        "pkg:generic/z",
    ],
];
const DOMAINS: &[&str] = &["testing", "backend"];
const KEYS: &[&str] = &[
    "acx.description",
    "acx.agent_name",
    "com.example.note",
    "com.example.note2",
];
const VALUES: &[&str] = &[
    "Plain",
    "",
    "Trié ✓ 😀 \"\\\n/",
    "[ \"b\", 1.0 ]",
    "{{ repeat('again ', 11000) }}",
];

#[derive(Debug, Clone)]
pub(super) enum Item {
    File {
        path: String,
        content: Content,
    },
    Skill {
        name: &'static str,
        description: &'static str,
        resources: Vec<(&'static str, Content)>,
    },
    Record {
        id: String,
        title: &'static str,
        tags: &'static [&'static str],
        is_learned: bool,
    },
    Capability {
        task_type: &'static str,
        stack: &'static [&'static str],
        domain: &'static str,
    },
    Meta {
        key: &'static str,
        value: &'static str,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Content {
    Short,
    Empty,
    Accented,
    Binary,
    /// Past 64 KiB, and perhaps compressed in this framing.
    Large(Option<&'static str>),
    /// Past 1 MiB.
    Huge,
}

fn content() -> impl Strategy<Value = Content> {
    let framing = select(&[None, Some("zlib"), Some("raw")][..]);
    prop_oneof![
        12 => Just(Content::Short),
        2 => Just(Content::Empty),
        3 => Just(Content::Accented),
        3 => Just(Content::Binary),
        5 => framing.prop_map(Content::Large),
        1 => Just(Content::Huge),
    ]
}

pub(super) fn item() -> impl Strategy<Value = Item> {
    let resources = vec((select(RESOURCES), content()), 0..4);
    prop_oneof![
        3 => (select(PATHS), content()).prop_map(|(path, content)| Item::File { path: path.into(), content }),
        3 => (select(IDS), select(TITLES), select(TAGS), prop::bool::weighted(0.3))
            .prop_map(|(id, title, tags, is_learned)| Item::Record { id: id.into(), title, tags, is_learned }),
        2 => (select(SKILLS), select(DESCRIPTIONS), resources)
            .prop_map(|(name, description, resources)| Item::Skill { name, description, resources }),
        2 => (select(TASK_TYPES), select(STACKS), select(DOMAINS))
            .prop_map(|(task_type, stack, domain)| Item::Capability { task_type, stack, domain }),
        1 => (select(KEYS), select(VALUES)).prop_map(|(key, value)| Item::Meta { key, value }),
    ]
}

/// So many plain files and records, whose names sort among those of other items. One in four is a record, since a
/// case may name only so many bases.
pub(super) fn padding(count: usize) -> impl Iterator<Item = Item> {
    (0..count).map(|number| match number % 4 {
        3 => Item::Record {
            id: format!("m{number}"),
            title: TITLES[0],
            tags: TAGS[0],
            is_learned: false,
        },
        _ => Item::File {
            path: format!("rom/knowledge/m/{number}.md"),
            content: Content::Short,
        },
    })
}

/// Drops an item that has the name of an earlier one. Only one file stays empty, since `objects` is keyed on the hash.
pub(super) fn distinct(mut items: Vec<Item>) -> Vec<Item> {
    let (mut names, mut has_an_empty_file) = (BTreeSet::new(), false);
    items.retain(|item| names.insert((item.table(), item.name())));
    for item in &mut items {
        let contents = match item {
            Item::File { content, .. } => vec![content],
            Item::Skill { resources, .. } => {
                resources.sort_by_key(|(path, _)| *path);
                resources.dedup_by_key(|(path, _)| *path);
                resources.iter_mut().map(|(_, content)| content).collect()
            }
            _ => Vec::new(),
        };
        for content in contents
            .into_iter()
            .filter(|content| **content == Content::Empty)
        {
            if std::mem::replace(&mut has_an_empty_file, true) {
                *content = Content::Short;
            }
        }
    }
    items
}

impl Item {
    /// The key of a recipe that has its rows.
    pub(super) fn table(&self) -> &'static str {
        match self {
            Self::File { .. } | Self::Skill { .. } => "files",
            Self::Record { .. } => "memory",
            Self::Capability { .. } => "capabilities",
            Self::Meta { .. } => "meta",
        }
    }

    /// The key of its first row.
    pub(super) fn name(&self) -> String {
        match self {
            Self::File { path: name, .. } | Self::Record { id: name, .. } => name.clone(),
            Self::Skill { name, .. } => format!("rom/skills/{name}/SKILL.md"),
            Self::Capability {
                task_type,
                stack,
                domain,
            } => format!("{task_type} {} {domain}", stack.len()),
            Self::Meta { key, .. } => (*key).into(),
        }
    }

    pub(super) fn is_in_save(&self) -> bool {
        match self {
            Self::File { path, .. } => path.starts_with("save/"),
            Self::Record { is_learned, .. } => *is_learned,
            _ => false,
        }
    }

    /// Its rows, by their keys. `number` makes their bytes differ from those of any other item, and each text ends
    /// with `end`, which is a full stop unless the row is edited.
    pub(super) fn rows(&self, number: usize, end: char) -> Vec<(String, Value)> {
        let start = if self.is_in_save() { LEARNED } else { "Text" };
        let text = format!("{start} {number}");
        let first = match self {
            Self::File { path, content } => content.file(path, &text, end),
            Self::Skill {
                name, description, ..
            } => {
                json!({"frontmatter": {"name": name, "description": description}, "text": format!("{text}{end}")})
            }
            Self::Record {
                title,
                tags,
                is_learned,
                ..
            } => {
                let base = if *is_learned {
                    "field-lesson"
                } else {
                    "lesson"
                };
                let summary = format!("{text}{end}");
                json!({"base": base, "title": title, "summary": summary, "tags": tags, "xpAwarded": number % 3})
            }
            Self::Capability {
                task_type,
                stack,
                domain,
            } => json!({
                "base": "capability", "taskType": task_type, "stack": stack, "domain": domain,
                "evidenceRefs": [{"kind": "trajectory", "ref": format!("sha256:{number:056x}{:08x}", u32::from(end))}], "sampleCount": number + 1,
            }),
            Self::Meta { value: "", .. } if end == '.' => json!(""),
            Self::Meta { value, .. } => json!(format!("{value}{end}")),
        };
        let mut rows = vec![(self.name(), first)];
        if let Self::Skill {
            name, resources, ..
        } = self
        {
            for (part, (path, content)) in resources.iter().enumerate() {
                let file = content.file(path, &format!("{text} part {part}"), end);
                rows.push((format!("rom/skills/{name}/{path}"), file));
            }
        }
        rows
    }
}

impl Content {
    fn file(self, path: &str, start: &str, end: char) -> Value {
        let large = format!("{start} {{{{ repeat('again ', 11000) }}}}{end}");
        match self {
            Self::Empty if end == '.' => json!(""),
            Self::Accented => json!(format!("\u{feff}{start}: trié ✓ 😀\r\n{end}")),
            Self::Binary if !path.ends_with(".md") => {
                json!({"text": start, "hex": format!("00ff80c3280d0a{:x}", end as u8)})
            }
            Self::Large(None) => json!(large),
            Self::Large(Some(framing)) => json!({"text": large, "deflate": framing}),
            Self::Huge => json!(format!(
                "{start} {{{{ repeat('again and again, ', 62000) }}}}{end}"
            )),
            Self::Short | Self::Empty | Self::Binary => json!(format!("{start}{end}")),
        }
    }
}
