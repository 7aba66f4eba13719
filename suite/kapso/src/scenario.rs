//! A case's own keys: the harness, the machine around it, and the steps.

use std::collections::BTreeMap;

use harnesscheck_engine::Vocabulary;
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, Budget, Config, Host, Module, Role, Web};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::expect::Expect;
use super::tree::{Entry, SavedAs, Special, Tree, ensure_inside, without_nulls};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Scenario {
    /// Laid over the generated files of the harness.
    harness: Tree,
    environment: Option<Value>,
    modules: Option<Value>,
    skills: Vec<String>,
    agents: Vec<String>,
    servers: Option<Value>,
    /// For each, a command for `PreToolUse`, or its map of events.
    hooks: BTreeMap<String, Value>,
    saved_as: Vec<SavedAs>,
    at: Option<String>,
    pub(super) also_at: Vec<String>,
    reference: Option<String>,

    pub(super) files: Tree,
    pub(super) env: BTreeMap<String, Option<String>>,
    pub(super) programs: Vec<String>,
    /// The version of each package that `python3` has. Without it there is no `python3`.
    pub(super) python: Option<BTreeMap<String, Option<String>>>,
    pub(super) config: Config,
    pub(super) remotes: BTreeMap<String, Vec<Commit>>,

    pub(super) campaign: Option<Campaign>,
    pub(super) sessions: BTreeMap<Role, Vec<Play>>,
    pub(super) steps: Vec<Step>,
    #[serde(skip)]
    words: Vocabulary,
}

/// A commit of a remote. It holds the case's harness, at another version.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Commit {
    pub(super) version: String,
    pub(super) branch: Option<String>,
    pub(super) tag: Option<String>,
    /// The harness's directory in the repository.
    pub(super) under: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Campaign {
    /// What `main` tracks.
    pub(super) files: Tree,
    /// What each branch adds to `main`.
    #[serde(default)]
    pub(super) branches: BTreeMap<String, Tree>,
    pub(super) host: Host,
    pub(super) brief: String,
    #[serde(default)]
    pub(super) budget: Budget,
    #[serde(default)]
    pub(super) web: Web,
    pub(super) gate: Option<String>,
}

/// What one run of the stand-in does.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Play {
    /// Relative to the case's folder.
    pub(super) writes: Tree,
    pub(super) takes_seconds: u8,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Check(Options),
    Load(Options),
    Update(Options),
    Build(Options),
    Session(Options),
    Attempt(Options),
    Deliver(Options),
    Resume(Options),
    Deploy(Options),
    Learn(Options),
    Write(Tree),
    Push(BTreeMap<String, Vec<Commit>>),
    /// Remembers a folder, for `unchanged`.
    Snapshot(String),
    Expect(Box<Expect>),
}

impl Step {
    fn method(&self) -> Option<&'static str> {
        Some(match self {
            Self::Check(_) => wire::Check::NAME,
            Self::Load(_) => wire::Load::NAME,
            Self::Update(_) => wire::Update::NAME,
            Self::Build(_) => wire::Build::NAME,
            Self::Session(_) => wire::RunSession::NAME,
            Self::Attempt(_) => wire::Attempt::NAME,
            Self::Deliver(_) => wire::Deliver::NAME,
            Self::Resume(_) => wire::Resume::NAME,
            Self::Deploy(_) => wire::Deploy::NAME,
            Self::Learn(_) => wire::Learn::NAME,
            Self::Write(_) | Self::Push(_) | Self::Snapshot(_) | Self::Expect(_) => return None,
        })
    }
}

/// Each verb reads those that concern it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub(super) reference: Option<String>,
    pub(super) missing_for: Vec<Module>,
    pub(super) without_harness: bool,
    pub(super) role: Option<Role>,
    pub(super) at_root: bool,
    pub(super) branch: Option<String>,
    pub(super) host: Option<Host>,
    pub(super) score: Option<f64>,
}

impl Scenario {
    pub(super) fn read(mut written: Value) -> Result<Self, String> {
        let steps = written.get_mut("steps").and_then(Value::as_array_mut);
        for step in steps.into_iter().flatten() {
            if let Some(verb) = step.as_str() {
                *step = json!({verb: {}});
            }
        }
        let words = Vocabulary::of(&written);
        let mut scenario = Self {
            words,
            ..harnesscheck_corpus::parse("", written)?
        };
        if scenario.steps.is_empty() {
            scenario.steps.push(Step::Check(Options::default()));
        }
        let Self {
            at,
            also_at,
            skills,
            agents,
            hooks,
            programs,
            python,
            ..
        } = &scenario;
        let names = at
            .iter()
            .chain(also_at)
            .chain(skills)
            .chain(agents)
            .chain(programs);
        let packages = python
            .iter()
            .flatten()
            .flat_map(|(name, it)| it.iter().chain([name]));
        names
            .chain(hooks.keys())
            .chain(packages)
            .try_for_each(|name| ensure_inside(name))?;
        scenario.check_expectations(&Expect::default())?;
        Ok(scenario)
    }

    /// Holds the expectation of each step, and the `last`, to the steps before it.
    pub(super) fn check_expectations(&self, last: &Expect) -> Result<(), String> {
        let (mut method, mut loads, mut has_a_snapshot) = ("", 0, false);
        let check = |expect: &Expect, method: &str, loads: usize, has_a_snapshot: bool| {
            if expect.unchanged && !has_a_snapshot {
                return Err("`unchanged` needs a `snapshot` step".into());
            }
            expect.check_verb(method)?;
            expect.check_words(self.vocabulary(loads))
        };
        for step in &self.steps {
            method = step.method().unwrap_or(method);
            match step {
                Step::Load(_) => loads += 1,
                Step::Snapshot(_) => has_a_snapshot = true,
                Step::Expect(expect) => check(expect, method, loads, has_a_snapshot)?,
                _ => {}
            }
        }
        check(last, method, loads, has_a_snapshot)
    }

    /// Its own words, those of the generated files, and the variables after so many `loads`.
    fn vocabulary(&self, loads: usize) -> Vocabulary {
        let mut vocabulary = self.words.clone();
        for name in self.skills.iter().chain(&self.agents) {
            vocabulary.add(&format!("ABOUT-{name} BODY-{name} agents.{name}"));
        }
        for load in 1..=loads {
            vocabulary.add(&format!("$HASH{load} $SHORT{load} $SOURCE{load}"));
        }
        let pushed = self.steps.iter().filter_map(|step| match step {
            Step::Push(remotes) => Some(remotes),
            _ => None,
        });
        for commit in 1..=pushed
            .chain([&self.remotes])
            .flat_map(BTreeMap::values)
            .flatten()
            .count()
        {
            vocabulary.add(&format!("$COMMIT{commit} $ABBREVIATED{commit}"));
        }
        for branch in self
            .campaign
            .iter()
            .flat_map(|campaign| campaign.branches.keys())
        {
            vocabulary.add(&format!("$TIP_{branch} OUTPUT-{branch}"));
        }
        vocabulary
    }

    /// The harness's folder, inside the case's.
    pub(super) fn at(&self) -> &str {
        self.at.as_deref().unwrap_or("harness")
    }

    pub(super) fn reference(&self, options: &Options) -> String {
        let given = options.reference.as_ref().or(self.reference.as_ref());
        given.cloned().unwrap_or_else(|| format!("./{}", self.at()))
    }

    /// The files of the harness, with a generated manifest of this version unless the case has its own.
    pub(super) fn harness(&self, version: &str) -> Tree {
        let mut manifest = format!(
            "schema_version: 1\nname: demo\nversion: \"{version}\"\ndescription: A harness.\n"
        );
        for (key, value) in [
            ("environment", &self.environment),
            ("modules", &self.modules),
        ] {
            manifest.extend(
                value
                    .iter()
                    .map(|it| format!("{key}: {}\n", without_nulls(it))),
            );
        }
        let mentions = self
            .skills
            .iter()
            .map(|name| format!("Use {name} when it helps.\n"));
        let guardrails = format!("Be careful.\n{}", String::from_iter(mentions));
        let described = |name| {
            Entry::Text(format!(
                "---\nname: {name}\ndescription: ABOUT-{name}\n---\nBODY-{name}\n"
            ))
        };
        let json = |value| Entry::Special(Special::Json(value));

        let mut tree = Tree::default();
        tree.add("harness.yaml", Entry::Text(manifest));
        tree.add("instructions/guardrails.md", Entry::Text(guardrails));
        for name in &self.skills {
            tree.add(format!("skills/{name}/SKILL.md"), described(name));
        }
        for name in &self.agents {
            tree.add(format!("agents/{name}.md"), described(name));
        }
        if let Some(servers) = &self.servers {
            tree.add("mcp.json", json(json!({"mcpServers": servers})));
        }
        for (name, hook) in &self.hooks {
            let events = match hook {
                Value::String(command) => {
                    json!({"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]})
                }
                events => events.clone(),
            };
            tree.add(
                format!("hooks/{name}/hook.json"),
                json(json!({"hooks": events})),
            );
        }
        tree.0.extend(self.harness.0.clone());
        tree.save_as(&self.saved_as);
        tree
    }
}
