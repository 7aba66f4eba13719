use harnesscheck_protocol::kapso::{Attachments, Host, Module, Role};
use serde_json::{from_value, json};

use super::attachments;
use crate::observed::{Hooks, Run, Source, StagedSession};

fn hooks(commands: &[&str]) -> Hooks {
    let entry = |command| json!({"hooks": [{"command": command}]});
    let entries = Vec::from_iter(commands.iter().map(entry));
    from_value(json!({"hooks": {"Stop": entries}})).unwrap()
}

/// What is expected of a session that has these commands, if its module lists `one` and `two` and not `other`.
fn expected_of(staged: &[&str]) -> Option<String> {
    let listed = Attachments {
        hooks: vec!["one".into(), "two".into()],
        ..Attachments::default()
    };
    let source = Source {
        root: "/a b".into(),
        modules: [(Module::Setup, listed)].into(),
        hooks: [
            ("one".into(), hooks(&["${PLUGIN_ROOT}/run"])),
            ("two".into(), hooks(&["guard 2"])),
            ("other".into(), hooks(&["guard 3"])),
        ]
        .into(),
        ..Source::default()
    };
    let session = StagedSession {
        role: Role::Setup,
        module: Module::Setup,
        host: Host::Codex,
        run: Run::default(),
        source: None,
        skills: [].into(),
        hooks: hooks(staged),
        variables: [].into(),
    };
    attachments::hooks(&session, &source).map(|wrong| wrong.expected)
}

#[test]
fn an_engine_may_quote_the_root_wrap_a_command_and_add_hooks_of_its_own() {
    assert_eq!(expected_of(&["'/a b'/run", "guard 2"]), None);
    assert_eq!(
        expected_of(&["own", "\"/a b/run\"", "env A=1 guard 2"]),
        None
    );
}

#[test]
fn a_hook_that_is_lost_moved_repeated_or_foreign_is_a_mismatch() {
    for (staged, expected) in [
        (&["${PLUGIN_ROOT}/run", "guard 2"][..], "of the hook `one`"),
        (&["guard 2", "'/a b/run'"], "of the hook `two`"),
        (&["'/a b/run'", "guard 2", "guard 2"], "once, and no other"),
        (&["'/a b/run'", "guard 2", "guard 3"], "once, and no other"),
    ] {
        let found = expected_of(staged).unwrap_or_default();
        assert!(found.contains(expected), "{staged:?}: {found}");
    }
}
