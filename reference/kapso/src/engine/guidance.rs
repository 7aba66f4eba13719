//! "Staging": the guidance block of a session's prompt.

use std::path::Path;

use harnesscheck_protocol::kapso::{Host, Module};

use super::task;
use crate::harness::Harness;

/// `home` holds the campaign's task statement and its prepared resources.
pub(super) fn block(harness: &Harness, module: Module, host: Host, home: &Path) -> String {
    let (contents, listed) = (&harness.contents, harness.attachments(module));
    let (name, version) = (&harness.identity.name, &harness.identity.version);
    let mut parts = vec![format!("## Domain guidance (harness {name} {version})")];
    let pages = contents.pages.reaching(module);
    parts.extend(pages.map(|(_, text)| text.trim_end().to_owned()));

    let skills = listed.skills.iter().filter_map(|name| {
        let sigil = if host == Host::Codex { '$' } else { '/' };
        let description = &contents.skills.get(name)?.description;
        Some(format!(
            "{name} — {description} (invoke it as {sigil}{name})"
        ))
    });
    let delegates = listed.agents.iter().filter_map(|name| {
        let description = &contents.agents.get(name)?.description;
        Some(match host {
            Host::ClaudeCode => {
                format!("{name} — {description} (the Agent tool, subagent_type {name})")
            }
            Host::Codex => format!("{name} — {description} (spawn the role {name})"),
        })
    });
    let servers = listed
        .mcp_servers
        .iter()
        .map(|name| format!("{name} — tools named mcp__{name}__…"));
    let statement = Some(home.join(task::FILE)).filter(|path| path.exists());
    let resources = task::prepared(home).into_iter();
    let paths = (statement
        .iter()
        .map(|path| format!("Task statement: {}", path.display())))
    .chain([format!("Harness root: {}", harness.path.display())])
    .chain(resources.map(|name| format!("Prepared resource: prepared/{name}")));

    let sections: [(&str, Vec<String>); 4] = [
        ("Skills", skills.collect()),
        ("Delegates", delegates.collect()),
        ("Tool servers", servers.collect()),
        ("Paths", paths.collect()),
    ];
    for (name, bullets) in sections.iter().filter(|(_, bullets)| !bullets.is_empty()) {
        parts.push(format!("### {name}\n- {}", bullets.join("\n- ")));
    }
    parts.join("\n\n") + "\n"
}
