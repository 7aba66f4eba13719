//! The manifest (HNS §6).

use std::collections::BTreeSet;
use std::fmt;

use crate::findings::Findings;
use crate::rule::Rule;
use crate::span::Span;
use crate::syntax::{Quoted, Tree};

const FIELDS: [&str; 5] = ["id", "version", "title", "entry", "capabilities"];

pub(super) struct Manifest {
    pub(super) id: String,
    pub(super) version: String,
    pub(super) title: String,
    /// As written.
    pub(super) entry: Option<(String, Span)>,
    pub(super) logical_entry: String,
    pub(super) tools: BTreeSet<String>,
    skills: BTreeSet<String>,
}

impl Manifest {
    pub(super) fn read(tree: &Tree, findings: &mut Findings) -> Self {
        note_ignored(tree, &FIELDS, findings);
        let mut required = |name, if_empty: Option<Rule>| {
            if tree.clauses(name).next().is_none() {
                let message = format!("the manifest has no `({name} …)`");
                findings.report(Rule::RequiredField, &tree.span, message);
            }
            let value = scalar(tree, name, findings);
            if let (Some((text, span)), Some(rule)) = (&value, if_empty)
                && text.trim().is_empty()
            {
                findings.report(rule, span, format!("the {name} is empty"));
            }
            value.map(|(text, _)| text).unwrap_or_default()
        };
        let id = required("id", Some(Rule::IdNotEmpty));
        let version = required("version", Some(Rule::VersionNotEmpty));
        let title = required("title", None);
        let entry = scalar(tree, "entry", findings);

        let capabilities = field(tree, "capabilities", findings);
        if let Some(capabilities) = capabilities {
            note_ignored(capabilities, &["tools", "skills"], findings);
        }
        let [tools, skills] = ["tools", "skills"].map(|category| {
            let lists = capabilities.iter().flat_map(|tree| tree.clauses(category));
            lists
                .flat_map(Tree::operands)
                .filter_map(|name| capability(name, findings))
                .collect()
        });
        Self {
            logical_entry: entry.as_ref().map_or("main", |(name, _)| name).to_owned(),
            id,
            version,
            title,
            entry,
            tools,
            skills,
        }
    }
}

fn field<'a>(manifest: &'a Tree, name: &str, findings: &mut Findings) -> Option<&'a Tree> {
    let mut fields = manifest.clauses(name);
    let first = fields.next();
    if let Some(second) = fields.next() {
        let message = format!("`{name}` is given twice");
        findings.report(Rule::FieldOnce, &second.span, message);
    }
    first
}

fn scalar(manifest: &Tree, name: &str, findings: &mut Findings) -> Option<(String, Span)> {
    let field = field(manifest, name, findings)?;
    let value = field.operands().first().and_then(Tree::scalar);
    if value.is_none() || field.operands().len() != 1 {
        let message = format!("`{name}` takes one atom or one string");
        findings.report(Rule::OneValue, &field.span, message);
    }
    Some((value?.to_owned(), field.span.clone()))
}

fn capability(name: &Tree, findings: &mut Findings) -> Option<String> {
    // Yao Core §3 leaves open whether a quoted string is an atom, so it is let through.
    if name.scalar().is_none() {
        let message = "the name of a tool or a Skill is an atom";
        findings.report(Rule::NamesAreAtoms, &name.span, message);
    }
    name.scalar().map(str::to_owned)
}

fn note_ignored(tree: &Tree, known: &[&str], findings: &mut Findings) {
    let is_known = |field: &Tree| field.head().is_some_and(|head| known.contains(&head));
    for other in tree.operands().iter().filter(|field| !is_known(field)) {
        let known = known.join(", ");
        let message = format!("this is ignored, and grants nothing; known here are {known}");
        findings.report(Rule::IgnoredField, &other.span, message);
    }
}

/// The normalised form (§10.1).
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [id, version, title, entry] =
            [&self.id, &self.version, &self.title, &self.logical_entry].map(|text| Quoted(text));
        let [tools, skills] = [&self.tools, &self.skills]
            .map(|names| String::from_iter(names.iter().map(|name| format!(" {}", Quoted(name)))));
        write!(
            f,
            "(manifest (id {id}) (version {version}) (title {title}) (entry {entry}) \
             (capabilities (tools{tools}) (skills{skills})))"
        )
    }
}
