//! Each session gets all that its module has, and nothing of another module.

use harnesscheck_protocol::kapso::Role;
use harnesscheck_reports::{Mismatch, show};

use super::attachments::{self, on_one_line};
use crate::observed::{Source, StagedSession};

pub(super) fn judge(session: &StagedSession) -> Vec<Mismatch> {
    let root = &session.run.harness_root;
    let mut wrong = match &session.source {
        None => vec![Mismatch::new("a harness at KAPSO_HARNESS_ROOT", show(root))],
        Some(source) => {
            let mut wrong = attachments::delegates(session, source);
            wrong.extend(attachments::servers(session, source));
            // The page promises a worker no more than these, and its guidance is in a file.
            if session.role != Role::Worker {
                if root.as_ref() != Some(&source.root) {
                    let expected = format!("KAPSO_HARNESS_ROOT set to {}", source.root);
                    wrong.push(Mismatch::new(expected, show(root)));
                }
                wrong.extend(guidance(session, source));
                wrong.extend(attachments::skills(session, source));
                wrong.extend(attachments::hooks(session, source));
            }
            wrong
        }
    };
    for mismatch in &mut wrong {
        let role = session.role.name();
        mismatch.expected = format!("the {role} session to have {}", mismatch.expected);
    }
    wrong
}

/// The first part of the guidance block that the prompt lacks.
fn guidance(session: &StagedSession, source: &Source) -> Option<Mismatch> {
    let prompt = &session.run.prompt;
    let lacks = |what: String| Some(Mismatch::new(format!("in its prompt {what}"), show(prompt)));
    let heading = format!(
        "## Domain guidance (harness {} {})",
        source.name, source.version
    );
    let Some((_, mut rest)) = prompt.split_once(&heading) else {
        return lacks(format!("the heading `{heading}`"));
    };
    for name in ["guardrails", session.module.name()] {
        let page = source.pages.get(name).map_or("", |page| page.trim());
        match rest.split_once(page) {
            Some((_, after)) => rest = after,
            None => return lacks(format!("all of {name}.md, in its place")),
        }
    }
    let listed = source.listed(session.module);
    let skills = (listed.skills.iter())
        .filter_map(|name| Some((name, &*source.skills.get(name)?.description)));
    let agents = (listed.agents.iter())
        .filter_map(|name| Some((name, &*source.agents.get(name)?.description)));
    let sections = [
        ("### Skills", Vec::from_iter(skills)),
        ("### Delegates", Vec::from_iter(agents)),
        (
            "### Tool servers",
            Vec::from_iter(listed.mcp_servers.iter().map(|name| (name, ""))),
        ),
    ];
    for (heading, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        rest = rest.split_once(heading).map_or("", |(_, after)| after);
        let section = on_one_line(rest.split("\n### ").next().unwrap_or_default());
        for (name, description) in items {
            if !section.contains(*name) {
                return lacks(format!("`{name}` under `{heading}`"));
            } else if !section.contains(&on_one_line(description)) {
                return lacks(format!(
                    "the whole description of `{name}` under `{heading}`"
                ));
            }
        }
    }
    None
}
