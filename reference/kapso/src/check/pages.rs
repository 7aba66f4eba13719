//! "Files": the pages under `instructions/`.

use std::collections::BTreeMap;

use harnesscheck_protocol::kapso::Module;

use super::folder::Folder;
use super::manifest::{Kind, Manifest};
use crate::machine::MachineExt;
use crate::rule::Rule;

const GUARDRAILS: &str = "guardrails";

/// The text of each page, by its name without `.md`.
pub(crate) struct Pages(BTreeMap<String, String>);

impl Pages {
    pub(crate) fn of(&self, module: Module) -> Option<&String> {
        self.0.get(module.name())
    }

    /// The name and text of each page that reaches a module's sessions, in order.
    pub(crate) fn reaching(&self, module: Module) -> impl Iterator<Item = (&String, &String)> {
        [GUARDRAILS, module.name()]
            .into_iter()
            .filter_map(|name| self.0.get_key_value(name))
    }
}

pub(super) fn read(folder: &mut Folder<'_>, manifest: &Manifest) -> Pages {
    let files = folder.pages("instructions");
    if files.is_empty() {
        let message = "the harness has no page; write instructions/guardrails.md";
        folder.add("instructions", Rule::SomePage, None, message);
    }
    let most = folder.machine.settings().page_warning_lines;
    let mut pages = BTreeMap::new();
    for (name, (file, _)) in files {
        let Some((text, _)) = folder.read(&file) else {
            continue;
        };
        let (out, lines) = (&mut folder.about(&file), text.lines().count());
        if lines > most {
            let message =
                format!("the page has {lines} lines, more than {most}; move detail into a skill");
            out.add(Rule::LongPage, most + 1, message);
        }
        if name != GUARDRAILS && Module::ALL.iter().all(|module| module.name() != name) {
            let message = "the page is named after no module, so it reaches no session";
            out.add(Rule::StrayPage, None, message);
        }
        pages.insert(name, text);
    }
    let pages = Pages(pages);
    let listed = manifest.listed.iter();
    for skill in listed.filter(|item| item.kind == Kind::Skill) {
        let (page, text) = (pages.reaching(skill.module).last())
            .map_or((GUARDRAILS, ""), |(page, text)| (page, text));
        let (name, module) = (&skill.name.text, skill.module.name());
        if !text.contains(name) {
            let message =
                format!("the page never mentions the skill `{name}`, which {module} lists");
            let file = format!("instructions/{page}.md");
            folder.add(&file, Rule::Unmentioned, None, &message);
        }
    }
    pages
}
