//! The skills, agents, servers and hooks of a generated harness.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Map, Value, json};

pub(super) const MODULES: &[&str] = &[
    "setup",
    "ideation",
    "implementation",
    "verification",
    "feedback",
    "learning",
    "deployment",
];

/// Twins, which serve for all four kinds at once.
const NAMES: &[&str] = &[
    "review",
    "review-2",
    "rev",
    "pre-review",
    "review_2",
    "Review",
    "007",
];

/// What stands for a program or a variable that the machine lacks. Each attachment has one of its own.
const LACKING: &str = "LACKING";

/// The rest of a front matter, after the name.
const FRONT_MATTERS: &[&str] = &[
    "description: Reads a patch.\n",
    "description: 'Two steps: plan, act # ✓ 😀'\nmodel: small\n",
    "metadata: {name: other}\ndescription: >-\n  Reads a patch,\n  name: all of it.\n",
];
const COMMANDS: &[&str] = &[
    "guard",
    "MODE=fast NOTE='two words' guard --strict",
    "\"my guard\" --level=2",
    "guard ${PLUGIN_ROOT}/run.sh",
    "MODE=fast LACKING --strict",
];
const EVENTS: &[&str] = &[
    "PreToolUse",
    "PostToolUse",
    "SessionStart",
    "Stop",
    "SubagentStop",
    "PostCompact",
];
const URL: &str = "https://db.example:8443/mcp";
const ARGUMENTS: &[&str] = &["--quiet", "", "two words", "${PLUGIN_ROOT}/run.sh"];
const VARIABLES: &[(&str, &str)] = &[
    ("LEVEL", "debug"),
    ("API_KEY", "${API_KEY}"),
    ("API_KEY_2", "${IN_DOTENV}"),
    ("TOKEN", "${LACKING}"),
];

#[derive(Debug, Clone)]
pub(super) struct Attachment {
    pub(super) name: &'static str,
    /// Those that list it.
    pub(super) modules: Vec<&'static str>,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    /// With whether the pages mention it.
    Skill(&'static str, bool),
    Agent(&'static str),
    /// Its definition, with [`LACKING`] in it if it needs something.
    Server(Value),
    /// Its events, likewise.
    Hook(Value),
}

pub(super) fn attachment() -> impl Strategy<Value = Attachment> {
    let kind = prop_oneof![
        (select(FRONT_MATTERS), prop::bool::weighted(0.8))
            .prop_map(|(rest, is_named)| Kind::Skill(rest, is_named)),
        select(FRONT_MATTERS).prop_map(Kind::Agent),
        server().prop_map(Kind::Server),
        hook().prop_map(Kind::Hook),
    ];
    let modules = prop_oneof![8 => subsequence(MODULES, 1..4), 1 => Just(Vec::new())];
    (select(NAMES), modules, kind).prop_map(|(name, modules, kind)| Attachment {
        name,
        modules,
        kind,
    })
}

fn server() -> impl Strategy<Value = Value> {
    let variables = || {
        let pairs = subsequence(VARIABLES, 0..4);
        pairs.prop_map(|pairs| {
            Map::from_iter(
                pairs
                    .into_iter()
                    .map(|(key, value)| (key.into(), value.into())),
            )
        })
    };
    let command = select(&["serve", "serve", LACKING][..]);
    prop_oneof![
        (command, vec(select(ARGUMENTS), 0..4), variables())
            .prop_map(|(command, args, env)| json!({"command": command, "args": args, "env": env})),
        (select(&["streamable-http", "http"][..]), variables())
            .prop_map(|(kind, headers)| json!({"type": kind, "url": URL, "headers": headers})),
    ]
}

fn hook() -> impl Strategy<Value = Value> {
    let command =
        (select(COMMANDS), any::<bool>()).prop_map(
            |(command, has_a_timeout)| match has_a_timeout {
                true => json!({"type": "command", "command": command, "timeout": 5}),
                false => json!({"type": "command", "command": command}),
            },
        );
    let entry = (select(EVENTS), vec(command, 1..4), any::<bool>());
    vec(entry, 1..5).prop_map(|entries| {
        let mut events = json!({});
        for (event, hooks, has_a_matcher) in entries {
            let mut entry = json!({"hooks": hooks});
            if has_a_matcher && event.ends_with("ToolUse") {
                entry["matcher"] = json!("Bash|Edit");
            }
            let earlier = events[event].as_array().cloned().unwrap_or_default();
            events[event] = earlier.into_iter().chain([entry]).collect();
        }
        events
    })
}

impl Attachment {
    /// The key under which a module lists it.
    pub(super) fn list(&self) -> &'static str {
        match self.kind {
            Kind::Skill(..) => "skills",
            Kind::Agent(_) => "agents",
            Kind::Server(_) => "mcp_servers",
            Kind::Hook(_) => "hooks",
        }
    }

    /// The keys of a case that define it, and the names of what it needs. `number` sets those apart from others'.
    pub(super) fn write(&self, number: usize) -> (Value, Vec<String>) {
        let name = self.name;
        let page = |rest| {
            format!("---\nname: \"{name}\"\n{rest}---\nRead it twice.\n\n---\nname: other\n")
        };
        let (key, definition) = match &self.kind {
            Kind::Skill(rest, _) => {
                return (
                    json!({"harness": {format!("skills/{name}/SKILL.md"): page(rest)}}),
                    vec![],
                );
            }
            Kind::Agent(rest) => {
                return (
                    json!({"harness": {format!("agents/{name}.md"): page(rest)}}),
                    vec![],
                );
            }
            Kind::Server(definition) => ("servers", definition),
            Kind::Hook(events) => ("hooks", events),
        };
        // The page does not say whether an attachment that no module lists has needs.
        let (program, variable) = match self.modules.is_empty() {
            true => ("guard".into(), "API_KEY".into()),
            false => (
                format!("absent-{number}-program"),
                format!("UNSET_{number}_VARIABLE"),
            ),
        };
        let text = definition
            .to_string()
            .replace(&format!("${{{LACKING}}}"), &format!("${{{variable}}}"));
        let text = text.replace(LACKING, &program);
        let needs = [program, variable]
            .into_iter()
            .filter(|name| !self.modules.is_empty() && text.contains(name));
        let definition: Value = text.parse().expect("a name needs no escape");
        (json!({key: {name: definition}}), needs.collect())
    }
}
