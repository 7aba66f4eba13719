//! "Files": the front matter of a skill or an agent.

use super::folder::Folder;
use crate::document::{Node, last_of_each_key, parse_yaml};
use crate::findings::Findings;
use crate::rule::Rule;

pub(crate) struct Described {
    pub(crate) description: String,
    /// What follows the front matter.
    pub(crate) body: String,
}

pub(super) fn read(folder: &mut Folder<'_>, file: &str, name: &str) -> Option<Described> {
    let text = folder.read_unmarked(file)?;
    let out = &mut folder.about(file);
    let (head, body) = split(&text)
        .map_err(|why| out.add(Rule::FrontMatter, 1, why))
        .ok()?;
    if !head.starts_with("---\n") {
        out.unportable(1, "a space after the opening `---`", "remove it");
    }
    // The opening fence is YAML's own, so the parser's lines are the file's.
    let root = parse_yaml(head, out)?;
    if root.fields().is_none() {
        let message = "the front matter must be a mapping with name and description";
        out.add(Rule::FrontMatter, 1, message);
        return None;
    }
    last_of_each_key(root.fields().unwrap_or_default(), out);
    own_name(&root, name, out);
    let node = root.get("description");
    let description = node.and_then(Node::text).map(str::trim).unwrap_or_default();
    if description.is_empty() {
        let message = "the front matter needs a `description` that is a string and not blank";
        out.add(Rule::Description, node.unwrap_or(&root).line, message);
    }
    Some(Described {
        description: description.to_owned(),
        body: body.trim().to_owned(),
    })
}

/// The front matter with its opening fence, and what follows its closing one.
fn split(text: &str) -> Result<(&str, &str), &'static str> {
    if text.lines().next().map(str::trim_end) != Some("---") {
        return Err("there is no front matter: the first line must be `---`");
    }
    let end = text
        .find("\n---")
        .ok_or("the front matter is never closed by a line `---`")?
        + 1;
    let (head, rest) = text.split_at(end);
    Ok((head, rest.split_once('\n').map_or("", |(_, body)| body)))
}

fn own_name(root: &Node, name: &str, out: &mut Findings<'_>) {
    match root.get("name") {
        Some(node) if node.text() == Some(name) => {}
        Some(node) if node.written() == Some(name) => {
            let what = "a name that YAML does not read as a string";
            out.unportable(node.line, what, "put it in quotes");
        }
        node => {
            let message = format!("the front matter's `name` must be `{name}`, as in the path");
            out.add(Rule::OwnName, node.unwrap_or(root).line, message);
        }
    }
}
