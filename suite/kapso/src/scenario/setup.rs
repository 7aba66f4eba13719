//! A case's own keys: the harness, and the machine around it.

use std::collections::BTreeMap;

use harnesscheck_protocol::kapso::{Budget, Config, Host, Role, Web};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::steps::{Options, Remotes, Step};
use super::tree::{SavedAs, Special, Tree, without_nulls};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// Laid over the generated files of the harness.
    harness: Tree,
    environment: Option<Value>,
    modules: Option<Value>,
    pub(super) skills: Vec<String>,
    pub(super) agents: Vec<String>,
    servers: Option<Value>,
    /// For each, a command for `PreToolUse`, or its map of events.
    pub(super) hooks: BTreeMap<String, Value>,
    saved_as: Vec<SavedAs>,
    pub(super) at: Option<String>,
    pub(crate) also_at: Vec<String>,
    reference: Option<String>,

    pub(crate) files: Tree,
    pub(crate) env: BTreeMap<String, Option<String>>,
    pub(crate) programs: Vec<String>,
    /// The version of each package that `python3` has. Without it there is no `python3`.
    pub(crate) python: Option<BTreeMap<String, Option<String>>>,
    pub(crate) config: Config,
    pub(crate) remotes: Remotes,

    pub(crate) campaign: Option<Campaign>,
    pub(crate) sessions: BTreeMap<Role, Vec<SessionRun>>,
    pub(crate) steps: Vec<Step>,
    pub(crate) read_back: Invariants,
}

/// What the runner reads back after every verb, whatever the case expects.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Invariants {
    /// The harness's folder is as the case left it.
    pub(crate) source: bool,
    /// A loaded harness is as its files say, and a `load` agrees with each `check`.
    pub(crate) loads: bool,
    /// Each session got all that its module has, and nothing of another.
    pub(crate) staging: bool,
    /// The campaign's records, and those of every session so far, are whole.
    pub(crate) records: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Campaign {
    /// What `main` tracks.
    pub(crate) files: Tree,
    /// What each branch adds to `main`.
    #[serde(default)]
    pub(crate) branches: BTreeMap<String, Tree>,
    pub(crate) host: Host,
    pub(crate) brief: String,
    #[serde(default)]
    pub(crate) budget: Budget,
    #[serde(default)]
    pub(crate) web: Web,
    pub(crate) gate: Option<String>,
}

/// What one run of the stand-in does.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SessionRun {
    /// Relative to the case's folder.
    pub(crate) writes: Tree,
    pub(crate) takes_seconds: u8,
    pub(crate) exit_code: u8,
}

impl Scenario {
    /// The harness's folder, inside the case's.
    pub(crate) fn at(&self) -> &str {
        self.at.as_deref().unwrap_or("harness")
    }

    pub(crate) fn reference(&self, options: &Options) -> String {
        let given = options.reference.as_ref().or(self.reference.as_ref());
        given.cloned().unwrap_or_else(|| format!("./{}", self.at()))
    }

    pub(crate) fn uses_git(&self) -> bool {
        self.campaign.is_some() || !self.remotes.is_empty()
    }

    /// The files of the harness, with a generated manifest of this version unless the case has its own.
    pub(crate) fn harness(&self, version: &str) -> Tree {
        let mut manifest = format!(
            "schema_version: 1\nname: demo\nversion: \"{version}\"\ndescription: A harness.\n"
        );
        let section = |key, value| format!("{key}: {}\n", without_nulls(value));
        let environment = self.environment.iter();
        manifest.extend(environment.map(|value| section("environment", value)));
        manifest.extend(self.modules.iter().map(|value| section("modules", value)));
        let mut guardrails = "Be careful.\n".to_owned();
        let described =
            |name| format!("---\nname: {name}\ndescription: ABOUT-{name}\n---\nBODY-{name}\n");

        let mut tree = Tree::default();
        for name in &self.skills {
            guardrails += &format!("Use {name} when it helps.\n");
            tree.add(format!("skills/{name}/SKILL.md"), described(name));
        }
        for name in &self.agents {
            tree.add(format!("agents/{name}.md"), described(name));
        }
        if let Some(servers) = &self.servers {
            tree.add("mcp.json", Special::Json(json!({"mcpServers": servers})));
        }
        for (name, hook) in &self.hooks {
            let events = match hook {
                Value::String(command) => {
                    json!({"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]})
                }
                events => events.clone(),
            };
            let file = Special::Json(json!({"hooks": events}));
            tree.add(format!("hooks/{name}/hook.json"), file);
        }
        tree.add("harness.yaml", manifest);
        tree.add("instructions/guardrails.md", guardrails);
        tree.0.extend(self.harness.0.clone());
        tree.save_as(&self.saved_as);
        tree
    }
}
