//! Reading state back after a verb, for the invariants that the case has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use harnesscheck_protocol::kapso::{Host, Module, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use super::files::{Snapshot, contents, read_text};
use super::machine::CaseFolder;
use super::source;
use crate::observed::{
    Answer, CampaignRecords, Hooks, ReadBack, Run, SessionRecord, StagedSession, VerbResult,
};
use crate::scenario::{Options, Scenario, Step};

/// What must be remembered from one verb to the next.
#[derive(Default)]
pub(super) struct History {
    source: Option<Snapshot>,
    /// Set once a `build` has succeeded.
    build: Option<Build>,
    sessions: BTreeMap<String, SessionRecord>,
}

struct Build {
    harness: Option<(String, String)>,
    files: BTreeMap<&'static str, Value>,
}

/// A verb that has just returned.
pub(super) struct Called<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) folder: &'a CaseFolder,
    pub(super) step: &'a Step,
    pub(super) options: &'a Options,
    pub(super) answer: &'a Answer,
}

impl History {
    pub(super) fn before_a_verb(&mut self, scenario: &Scenario, folder: &CaseFolder) {
        let harness = folder.root().join(scenario.at());
        self.source = scenario.read_back.source.then(|| Snapshot::of(harness));
    }

    pub(super) fn read_back(&mut self, step: usize, verb: &Called<'_>) -> ReadBack {
        let wanted = verb.scenario.read_back;
        let loaded = match &verb.answer.result {
            VerbResult::Loaded(loaded) => Some(loaded),
            _ => verb.answer.loaded.as_ref(),
        };
        let harness = loaded.and_then(|loaded| loaded.harness.as_ref());
        let is_staged = wanted.staging && !verb.options.without_harness;
        let runs = verb.runs().filter(|_| is_staged);
        ReadBack {
            step,
            changed_source: (self.source.as_ref()).and_then(|source| verb.change_to(source)),
            loaded: (harness.filter(|_| wanted.loads))
                .map(|harness| (harness.clone(), source::read(&harness.path))),
            sessions: runs
                .filter_map(|(role, run)| verb.staged(role, run))
                .collect(),
            records: wanted.records.then(|| self.records(verb)).flatten(),
        }
    }

    fn records(&mut self, verb: &Called<'_>) -> Option<CampaignRecords> {
        let (campaign, root) = (
            verb.scenario.campaign.as_ref()?,
            verb.folder.campaign_root(),
        );
        let has_succeeded = verb.answer.result.is_success();
        // `deploy` and `learn` may show their own harness in the status.
        let more: &[_] = match verb.step {
            Step::Deliver(_) if has_succeeded => &["status.json", "solution.json"],
            Step::Build(_) | Step::Session(_) | Step::Attempt(_) => &["status.json"],
            _ => &[],
        };
        let names = ["launch.json", "run_state.json"].iter().chain(more);
        let records = root.join(".kapso");
        let files =
            BTreeMap::from_iter(names.map(|name| (*name, source::json(&records.join(name)))));
        if matches!(verb.step, Step::Build(_)) && has_succeeded {
            let source = verb.local_harness().and_then(|root| source::read(&root));
            self.build = Some(Build {
                harness: source.map(|source| (source.name, source.version)),
                files: files.clone(),
            });
        }
        for (role, run) in verb.runs() {
            self.add_run(verb, role, run);
        }
        for (name, session) in &mut self.sessions {
            let folder = records.join("sessions").join(name);
            session.record = source::json(&folder.join("session.json"));
            session.stream = read_text(&folder.join("stream.jsonl")).unwrap_or_default();
        }
        let build = self.build.as_ref()?;
        Some(CampaignRecords {
            built_with: build.harness.clone(),
            brief: verb.folder.values.fill_text(&campaign.brief),
            task: read_text(&root.join("kapso_task.md")),
            files,
            after_build: build.files.clone(),
            sessions: self.sessions.clone(),
        })
    }

    /// The page does not say how a member's CLI is spelt, or what a deployment session is called.
    fn add_run(&mut self, verb: &Called<'_>, role: Role, run: &Run) {
        let (branch, iteration) = (verb.options.branch(), verb.options.iteration());
        let name = match role {
            Role::Setup => "harness_setup".to_owned(),
            Role::LensPlanner | Role::Selector => {
                format!("ideation/iter{iteration}/{}", role.name())
            }
            Role::Implementation => branch.to_owned(),
            Role::Verification | Role::Feedback => format!("{}/{branch}", role.name()),
            _ => return,
        };
        let module = module_of(role);
        let session = self.sessions.entry(name).or_insert_with(|| SessionRecord {
            module,
            listed: (verb.harness_of(run).and_then(|root| source::read(&root)))
                .map(|source| source.listed(module)),
            events: Vec::new(),
            record: Value::Null,
            stream: String::new(),
        });
        session.events.push(run.event.clone());
    }
}

impl Called<'_> {
    fn runs(&self) -> impl Iterator<Item = (Role, &Run)> {
        let sessions = self.answer.sessions.iter().flat_map(|sessions| &sessions.0);
        let known =
            sessions.filter_map(|(role, runs)| Some((Role::deserialize(json!(role)).ok()?, runs)));
        known.flat_map(|(role, runs)| runs.iter().map(move |run| (role, run)))
    }

    /// What a session of the case writes is no change of the engine's, and nor is Python's cache.
    fn change_to(&self, source: &Snapshot) -> Option<PathBuf> {
        let runs = self.scenario.sessions.values().flatten();
        let written = runs.flat_map(|run| run.writes.0.keys());
        let written = Vec::from_iter(written.map(|path| self.folder.root().join(path)));
        source.changes().into_iter().find(|path| {
            let is_cache = path.iter().any(|part| part == "__pycache__");
            !is_cache && !written.iter().any(|file| file.starts_with(path))
        })
    }

    fn local_harness(&self) -> Option<PathBuf> {
        let reference = self.scenario.reference(self.options);
        let folder = reference.strip_prefix("./");
        let folder = folder.filter(|_| !self.options.without_harness)?;
        Some(self.folder.root().join(folder))
    }

    /// Only the engine knows where the harness of any other reference is.
    fn harness_of(&self, run: &Run) -> Option<PathBuf> {
        (self.local_harness()).or_else(|| run.harness_root.as_ref().map(PathBuf::from))
    }

    fn staged(&self, role: Role, run: &Run) -> Option<StagedSession> {
        let campaign_host = self.scenario.campaign.as_ref()?.host;
        let attempt_host = self.options.host.unwrap_or(campaign_host);
        let is_on_codex = run.arguments.iter().any(|word| word == "exec");
        let host = match role {
            Role::Worker => Host::Codex,
            Role::Verification => attempt_host,
            // The page does not say on which of the two the judge runs.
            Role::Feedback if attempt_host != campaign_host && is_on_codex => Host::Codex,
            Role::Feedback if attempt_host != campaign_host => Host::ClaudeCode,
            _ => campaign_host,
        };
        let (skills, hooks) = match host {
            Host::ClaudeCode => {
                let settings = run.configuration.settings.as_ref();
                let hooks = settings.and_then(|settings| Hooks::deserialize(settings).ok());
                (".claude/skills", hooks.unwrap_or_default())
            }
            Host::Codex => (
                ".agents/skills",
                source::json(&run.kept.join(".codex/hooks.json")),
            ),
        };
        let variables = self.folder.machine.env.clone().into_iter();
        Some(StagedSession {
            role,
            module: module_of(role),
            host,
            source: self.harness_of(run).as_deref().and_then(source::read),
            skills: contents(&run.kept.join(skills)),
            hooks,
            variables: variables
                .filter(|(name, _)| self.scenario.env.contains_key(name))
                .collect(),
            run: run.clone(),
        })
    }
}

fn module_of(role: Role) -> Module {
    match role {
        Role::Setup => Module::Setup,
        Role::LensPlanner | Role::Member | Role::Selector => Module::Ideation,
        Role::Implementation => Module::Implementation,
        Role::Verification => Module::Verification,
        Role::Feedback => Module::Feedback,
        Role::MiningLead | Role::UpdateLead | Role::Worker => Module::Learning,
        Role::Deployment => Module::Deployment,
    }
}
