//! Taking a scenario's steps, and recording the facts at each `expect`.

mod files;
mod hosts;
mod machine;
mod read_back;
mod repository;
mod source;
mod stand_in;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use files::Snapshot;
use harnesscheck_corpus::Need;
use harnesscheck_engine::{CaseContext, CaseError, Limit};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso as wire;
use hosts::Start;
use machine::{CaseFolder, invalid_case, runners_path};
use read_back::{Called, History};
use schemars::JsonSchema;
use stand_in::StandIn;

use crate::observed::{Answer, Decision, Observed, Point, Stop, Verb, VerbResult};
use crate::scenario::{Campaign, HookCall, Inspection, Options, Remotes, Scenario, Step};

struct Driver<'d, 's, 'a> {
    scenario: &'d Scenario,
    context: &'d mut CaseContext<'s, 'a>,
    folder: CaseFolder,
    stand_in: Option<StandIn>,
    answer: Answer,
    snapshot: Option<Snapshot>,
    history: History,
    commits: usize,
    loads: usize,
}

pub(crate) fn needs(scenario: &Scenario) -> BTreeSet<Need> {
    let runs_hooks =
        |step: &Step| matches!(step, Step::Expect(inspection) if !inspection.hook_calls.is_empty());
    // An engine's own hook is likely to be in Python.
    let uses_python = scenario.python.is_some() || scenario.steps.iter().any(runs_hooks);
    let mut needs = BTreeSet::from([Need::ExecutableFolder]);
    needs.extend(scenario.uses_git().then_some(Need::Git));
    needs.extend(uses_python.then_some(Need::Python));
    if scenario.campaign.is_some() {
        needs.extend(stand_in::PROGRAMS.map(Need::Program));
    }
    needs
}

/// Takes the steps, for as long as `goes_on` holds of what has been observed so far.
pub(crate) fn drive(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
    goes_on: impl Fn(&Observed) -> bool,
) -> Result<Observed, CaseError> {
    let mut driver = Driver {
        scenario,
        folder: CaseFolder::create(scenario, context.folder()?)?,
        context,
        stand_in: None,
        answer: Answer::default(),
        snapshot: None,
        history: History::default(),
        commits: 0,
        loads: 0,
    };
    driver.push(&scenario.remotes)?;
    if let Some(campaign) = &scenario.campaign {
        driver.folder.create_campaign(campaign)?;
        driver.stand_in = Some(StandIn::create(&driver.folder, &scenario.sessions)?);
    }
    let mut observed = Observed::default();
    for (number, step) in (1..).zip(&scenario.steps) {
        if !goes_on(&observed) {
            break;
        }
        let stop = if driver.answer.is_accepted() || matches!(step, Step::Expect(_)) {
            match driver.take_and_read_back(number, step, &mut observed) {
                Ok(()) => continue,
                Err(CaseError::SetUp(cause)) if driver.has_called() && is_damage(&cause) => {
                    Stop::Damaged(cause.to_string())
                }
                Err(error) => return Err(error),
            }
        } else {
            Stop::Refused(Box::new(driver.answer))
        };
        observed.stop = Some((number, stop));
        break;
    }
    Ok(observed)
}

/// Whether a file is missing or of the wrong kind, or git refuses a repository. A lack of room or of processes is
/// the machine's.
fn is_damage(cause: &io::Error) -> bool {
    use io::ErrorKind::*;
    matches!(
        cause.kind(),
        NotFound | NotADirectory | IsADirectory | AlreadyExists | PermissionDenied | Other
    )
}

impl Driver<'_, '_, '_> {
    fn has_called(&self) -> bool {
        !matches!(self.answer.result, VerbResult::None)
    }

    fn take_and_read_back(
        &mut self,
        number: usize,
        step: &Step,
        observed: &mut Observed,
    ) -> Result<(), CaseError> {
        let Some(options) = step.options() else {
            return self.take(number, step, &mut observed.points);
        };
        self.history.before_a_verb(self.scenario, &self.folder);
        self.take(number, step, &mut observed.points)?;
        self.answer.may_raise = options.may_raise;
        if self.scenario.read_back.loads && matches!(step, Step::Check(_)) {
            let load = wire::Load {
                machine: self.folder.machine.clone(),
                reference: self.reference(options),
                missing_for: Answer::MISSING_FOR.into(),
            };
            self.answer.loaded = Some(self.context.call(&load)?);
        }
        let verb = Called {
            scenario: self.scenario,
            folder: &self.folder,
            step,
            options,
            answer: &self.answer,
        };
        observed
            .read_backs
            .push(self.history.read_back(number, &verb));
        Ok(())
    }

    fn take(
        &mut self,
        number: usize,
        step: &Step,
        points: &mut Vec<Point>,
    ) -> Result<(), CaseError> {
        let (machine, root) = (self.folder.machine.clone(), self.folder.root());
        match step {
            Step::Write(tree) => files::overwrite(tree, root, &self.folder.values)?,
            Step::Push(remotes) => self.push(remotes)?,
            Step::Snapshot(folder) => self.snapshot = Some(Snapshot::of(root.join(folder))),
            Step::Expect(inspection) => points.push(self.inspect(number, inspection)?),
            Step::Check(options) => {
                let reference = self.reference(options);
                self.call(&wire::Check { machine, reference }, VerbResult::Report)?;
            }
            Step::Update(options) => {
                let reference = self.reference(options);
                self.call(&wire::Update { machine, reference }, VerbResult::Updated)?;
            }
            Step::Deliver(options) => {
                let campaign = self.campaign(options)?;
                self.call(&wire::Deliver { campaign }, VerbResult::Delivery)?;
            }
            Step::Resume(options) => {
                let campaign = self.campaign(options)?;
                self.call(&wire::Resume { campaign }, VerbResult::Outcome)?;
            }
            Step::Deploy(options) => {
                let campaign = self.campaign(options)?;
                self.call(&wire::Deploy { campaign }, VerbResult::Outcome)?;
            }
            Step::Load(options) => self.load(options)?,
            Step::Build(options) => self.build(options)?,
            Step::Session(options) => self.session(options)?,
            Step::Attempt(options) => self.attempt(options)?,
            Step::Learn(options) => self.learn(options)?,
        }
        Ok(())
    }

    fn inspect(&self, step: usize, inspection: &Inspection) -> io::Result<Point> {
        let (folder, mut files) = (&self.folder, BTreeMap::new());
        for written in &inspection.files {
            let path = folder.values.fill_text(written);
            let is_unknown = path.starts_with("{{") || path.starts_with('$');
            if !is_unknown {
                let found = files::find(folder.root(), &path).map_err(invalid_case)?;
                files.insert(written.clone(), found);
            }
        }
        let snapshot = (self.snapshot.as_ref()).filter(|_| inspection.compares_snapshot);
        let decisions = inspection.hook_calls.iter().map(|call| self.decide(call));
        Ok(Point {
            step,
            answer: self.answer.clone(),
            values: folder.values.clone(),
            files,
            ignored: folder.ignored(&inspection.maybe_ignored)?,
            change: snapshot.and_then(Snapshot::first_change),
            decisions: decisions.collect::<Result<_, _>>()?,
        })
    }

    /// Puts `call` to the hooks, as the host of the last session in `worktree/` would.
    fn decide(&self, call: &HookCall) -> io::Result<Decision> {
        let directory = self.folder.root().join("worktree");
        let stand_in = self.stand_in.as_ref();
        let Some(run) = stand_in.and_then(|stand_in| stand_in.last_run_in(&directory)) else {
            return Ok(Decision::default());
        };
        // The engine's own hook may be written in anything.
        let mut environment = run.environment.clone();
        let own = environment.remove("PATH").map(|path| path + ":");
        environment.insert("PATH".into(), own.unwrap_or_default() + &runners_path());
        let start = Start {
            arguments: &run.arguments,
            directory: &directory,
            kept: None,
            environment: &environment,
        };
        let call = HookCall {
            staged_file: call.staged_file.clone(),
            tool: call.tool.clone(),
            input: self.folder.values.fill(&call.input),
        };
        let limit = self.context.launcher().timeout(Limit::Answer);
        hosts::decide(self.written_campaign()?.host, &start, &call, limit)
    }

    fn push(&mut self, remotes: &Remotes) -> io::Result<()> {
        for (url, commits) in remotes {
            for commit in commits {
                let id = self.folder.push(self.scenario, url, commit)?;
                self.commits += 1;
                let values = &mut self.folder.values;
                values.set_for("short_commit", self.commits, id.get(..10).unwrap_or(&id));
                values.set_for("commit", self.commits, id);
            }
        }
        Ok(())
    }

    fn call<M: Method<Result: JsonSchema + 'static>>(
        &mut self,
        params: &M,
        wrap: fn(M::Result) -> VerbResult,
    ) -> Result<(), CaseError> {
        let result = wrap(match self.has_called() {
            true => self.context.call(params)?,
            false => self.context.call_first(params)?,
        });
        let reported = result
            .outcome()
            .map(|outcome| outcome.sessions.as_deref().unwrap_or_default());
        let stand_in = self.stand_in.as_mut().zip(reported);
        self.answer = Answer {
            verb: Verb::of::<M>(),
            sessions: stand_in.map(|(stand_in, reported)| stand_in.collect(reported)),
            result,
            ..Answer::default()
        };
        Ok(())
    }

    fn reference(&self, options: &Options) -> String {
        let written = self.scenario.reference(options);
        self.folder.values.fill_text(&written)
    }

    fn load(&mut self, options: &Options) -> Result<(), CaseError> {
        let load = wire::Load {
            machine: self.folder.machine.clone(),
            reference: self.reference(options),
            missing_for: options.missing_for.clone(),
        };
        self.call(&load, VerbResult::Loaded)?;
        self.loads += 1;
        if let VerbResult::Loaded(loaded) = &mut self.answer.result
            && let Some(wire::Harness { identity, path, .. }) = &mut loaded.harness
        {
            let (values, hash) = (&mut self.folder.values, &*identity.hash);
            values.set_for("hash", self.loads, hash);
            values.set_for("short_hash", self.loads, hash.get(..12).unwrap_or(hash));
            values.set_for("source", self.loads, &*identity.source);
            if let Ok(canonical) = path.canonicalize() {
                *path = canonical.display().to_string().into();
            }
        }
        Ok(())
    }

    fn written_campaign(&self) -> io::Result<&Campaign> {
        let campaign = self.scenario.campaign.as_ref();
        campaign.ok_or_else(|| invalid_case("the case has no `campaign`"))
    }

    fn campaign(&self, options: &Options) -> io::Result<wire::Campaign> {
        let (written, values) = (self.written_campaign()?, &self.folder.values);
        Ok(wire::Campaign {
            machine: self.folder.machine.clone(),
            root: self.folder.campaign_root(),
            harness: (!options.without_harness).then(|| self.reference(options)),
            host: written.host,
            stand_in: self.stand_in.iter().flat_map(StandIn::command).collect(),
            web: written.web,
            gate: written.gate.as_ref().map(|gate| values.fill_text(gate)),
        })
    }

    fn build(&mut self, options: &Options) -> Result<(), CaseError> {
        let written = self.written_campaign()?;
        let build = wire::Build {
            campaign: self.campaign(options)?,
            brief: self.folder.values.fill_text(&written.brief),
            budget: written.budget,
        };
        self.call(&build, VerbResult::Outcome)
    }

    fn session(&mut self, options: &Options) -> Result<(), CaseError> {
        let branch = options.branch();
        let session = wire::RunSession {
            campaign: self.campaign(options)?,
            directory: match options.at_root {
                true => self.folder.campaign_root(),
                false => self.folder.worktree(branch)?,
            },
            role: options.role(),
            iteration: options.iteration(),
            model: "m1".into(),
            branch: branch.into(),
        };
        self.call(&session, VerbResult::Outcome)
    }

    fn attempt(&mut self, options: &Options) -> Result<(), CaseError> {
        let branch = options.branch();
        let attempt = wire::Attempt {
            campaign: self.campaign(options)?,
            host: options.host.unwrap_or(self.written_campaign()?.host),
            branch: branch.into(),
            score: options.score,
            evaluation_output: format!("OUTPUT-{branch}\n"),
        };
        self.call(&attempt, VerbResult::Judged)
    }

    fn learn(&mut self, options: &Options) -> Result<(), CaseError> {
        let learn = wire::Learn {
            campaign: self.campaign(options)?,
            directory: self.folder.root().join("knowledge"),
        };
        fs::create_dir_all(&learn.directory)?;
        self.call(&learn, VerbResult::Learned)?;
        if let VerbResult::Learned(learned) = &self.answer.result {
            let [bundle, launcher] =
                [&learned.bundle, &learned.launcher].map(|path| path.as_ref()?.canonicalize().ok());
            let launcher_folder = launcher.as_deref().and_then(Path::parent);
            for (name, path) in [
                ("bundle", bundle.as_deref()),
                ("launcher_folder", launcher_folder),
            ] {
                if let Some(path) = path {
                    self.folder.values.set(name, path.display().to_string());
                }
            }
        }
        Ok(())
    }
}
