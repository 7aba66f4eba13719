//! Playing a scenario's steps, and judging each answer.

use std::collections::BTreeMap;
use std::io;

use harnesscheck_engine::{CaseContext, CaseError, Limit};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, Outcome, Raised, Report, Role};
use harnesscheck_reports::Mismatch;
use serde_json::{Value, json};

use super::expect::Expect;
use super::judge::Snapshot;
use super::machine::Site;
use super::scenario::{Commit, Options, Scenario, Step};
use super::stand_in::StandIn;
use super::{judge, repository, scenario};

const BRANCH: &str = "exp-1";

/// What came of the last verb.
#[derive(Default)]
pub(super) struct Answer {
    pub(super) method: &'static str,
    pub(super) result: Value,
    pub(super) error: Option<Raised>,
    /// Of `kapso/check`.
    pub(super) report: Option<Report>,
    /// The stand-in's runs, by role.
    pub(super) sessions: Value,
}

struct Driver<'d, 's, 'a> {
    scenario: &'d Scenario,
    context: &'d mut CaseContext<'s, 'a>,
    site: Site,
    stand_in: Option<StandIn>,
    answer: Answer,
    snapshot: Option<Snapshot>,
    commits: usize,
    loads: usize,
}

/// `last` is about the last verb. Each earlier one must succeed.
pub(super) fn play(
    scenario: &Scenario,
    last: &Expect,
    context: &mut CaseContext<'_, '_>,
) -> Result<Vec<Mismatch>, CaseError> {
    let mut driver = Driver {
        scenario,
        site: Site::new(scenario, context.folder()?)?,
        context,
        stand_in: None,
        answer: Answer::default(),
        snapshot: None,
        commits: 0,
        loads: 0,
    };
    driver.push(&scenario.remotes)?;
    if let Some(campaign) = &scenario.campaign {
        repository::create_campaign(&mut driver.site, campaign)?;
        driver.stand_in = Some(StandIn::new(&driver.site, &scenario.sessions)?);
    }
    for (number, step) in (1..).zip(&scenario.steps) {
        let mismatches = match step {
            Step::Expect(expect) => driver.judge(expect)?,
            _ => Vec::from_iter(judge::refusal(&driver.answer, None, &driver.site)),
        };
        if !mismatches.is_empty() {
            driver.context.run = Some(format!("before step {number} of {}", scenario.steps.len()));
            return Ok(mismatches);
        }
        driver.take(step)?;
    }
    Ok(driver.judge(last)?)
}

impl<'d> Driver<'d, '_, '_> {
    fn judge(&self, expect: &Expect) -> io::Result<Vec<Mismatch>> {
        let patience = self.context.launcher().timeout(Limit::Answer);
        judge::judge(
            expect,
            &self.answer,
            &self.site,
            self.snapshot.as_ref(),
            patience,
        )
    }

    fn push(&mut self, remotes: &BTreeMap<String, Vec<Commit>>) -> io::Result<()> {
        for (url, commits) in remotes {
            for commit in commits {
                let id = repository::push(&self.site, self.scenario, url, commit)?;
                self.commits += 1;
                self.site.define(
                    &format!("ABBREVIATED{}", self.commits),
                    id.get(..10).unwrap_or(&id),
                );
                self.site.define(&format!("COMMIT{}", self.commits), id);
            }
        }
        Ok(())
    }

    fn call<M: Method>(&mut self, params: &M) -> Result<M::Result, CaseError> {
        let result = match self.answer.method {
            "" => self.context.call_first(params)?,
            _ => self.context.call(params)?,
        };
        self.answer = Answer {
            method: M::NAME,
            result: json!(result),
            ..Answer::default()
        };
        Ok(result)
    }

    fn reference(&self, options: &Options) -> String {
        self.site.expand(&self.scenario.reference(options))
    }

    fn take(&mut self, step: &Step) -> Result<(), CaseError> {
        let machine = self.site.machine.clone();
        match step {
            Step::Write(files) => files.apply(self.site.root())?,
            Step::Push(remotes) => self.push(remotes)?,
            Step::Snapshot(folder) => {
                self.snapshot = Some(Snapshot::of(self.site.root().join(folder)))
            }
            Step::Expect(_) => {}
            Step::Check(options) => {
                let report = self.call(&wire::Check {
                    machine,
                    reference: self.reference(options),
                })?;
                self.answer.error = report.error.clone();
                self.answer.report = Some(report);
            }
            Step::Load(options) => self.load(options)?,
            Step::Update(options) => {
                let update = wire::Update {
                    machine,
                    reference: self.reference(options),
                };
                self.answer.error = self.call(&update)?.error;
            }
            Step::Build(options) => {
                let scenario::Campaign { brief, budget, .. } = self.described()?;
                let (campaign, brief) = (self.campaign(options)?, brief.clone());
                self.verb(
                    &wire::Build {
                        campaign,
                        brief,
                        budget: *budget,
                    },
                    |it| it,
                )?;
            }
            Step::Session(options) => self.session(options)?,
            Step::Attempt(options) => self.attempt(options)?,
            Step::Deliver(it) => self.verb(
                &wire::Deliver {
                    campaign: self.campaign(it)?,
                },
                |it| it.outcome,
            )?,
            Step::Resume(it) => self.verb(
                &wire::Resume {
                    campaign: self.campaign(it)?,
                },
                |it| it,
            )?,
            Step::Deploy(it) => self.verb(
                &wire::Deploy {
                    campaign: self.campaign(it)?,
                },
                |it| it,
            )?,
            Step::Learn(options) => self.learn(options)?,
        }
        Ok(())
    }

    fn load(&mut self, options: &Options) -> Result<(), CaseError> {
        let loaded = self.call(&wire::Load {
            machine: self.site.machine.clone(),
            reference: self.reference(options),
            missing_for: options.missing_for.clone(),
        })?;
        self.answer.error = loaded.error;
        self.loads += 1;
        if let Some(wire::Harness { identity, path, .. }) = loaded.harness {
            let (number, hash) = (self.loads, identity.hash);
            self.site
                .define(&format!("SHORT{number}"), hash.get(..12).unwrap_or(&hash));
            self.site.define(&format!("HASH{number}"), hash);
            self.site
                .define(&format!("SOURCE{number}"), identity.source);
            self.answer.result["harness"]["path"] =
                json!(path.canonicalize().unwrap_or(path).to_string_lossy());
        }
        Ok(())
    }

    fn described(&self) -> io::Result<&'d scenario::Campaign> {
        self.scenario
            .campaign
            .as_ref()
            .ok_or_else(|| io::Error::other("the case has no `campaign`"))
    }

    fn campaign(&self, options: &Options) -> io::Result<wire::Campaign> {
        let described = self.described()?;
        Ok(wire::Campaign {
            machine: self.site.machine.clone(),
            root: repository::campaign_root(&self.site),
            harness: (!options.without_harness).then(|| self.reference(options)),
            host: described.host,
            stand_in: self.stand_in.iter().flat_map(StandIn::command).collect(),
            web: described.web,
            gate: described.gate.clone(),
        })
    }

    fn verb<M: Method>(
        &mut self,
        params: &M,
        outcome: fn(M::Result) -> Outcome,
    ) -> Result<(), CaseError> {
        let Outcome { sessions, error } = outcome(self.call(params)?);
        let seen = self
            .stand_in
            .as_mut()
            .map(|it| it.collect(&sessions.unwrap_or_default()));
        (self.answer.sessions, self.answer.error) = (seen.unwrap_or_default(), error);
        Ok(())
    }

    fn session(&mut self, options: &Options) -> Result<(), CaseError> {
        let (campaign, branch) = (
            self.campaign(options)?,
            options.branch.as_deref().unwrap_or(BRANCH),
        );
        let session = wire::RunSession {
            directory: match options.at_root {
                true => campaign.root.clone(),
                false => repository::worktree(&self.site, branch)?,
            },
            campaign,
            role: options.role.unwrap_or(Role::Implementation),
            iteration: 3,
            model: "m1".into(),
            branch: branch.into(),
        };
        self.verb(&session, |it| it)
    }

    fn attempt(&mut self, options: &Options) -> Result<(), CaseError> {
        let (campaign, branch) = (
            self.campaign(options)?,
            options.branch.as_deref().unwrap_or(BRANCH),
        );
        let attempt = wire::Attempt {
            host: options.host.unwrap_or(campaign.host),
            campaign,
            branch: branch.into(),
            score: options.score,
            evaluation_output: format!("OUTPUT-{branch}\n"),
        };
        self.verb(&attempt, |it| it.outcome)
    }

    fn learn(&mut self, options: &Options) -> Result<(), CaseError> {
        let directory = self.site.root().join("knowledge");
        std::fs::create_dir_all(&directory)?;
        self.verb(
            &wire::Learn {
                campaign: self.campaign(options)?,
                directory,
            },
            |it| it.outcome,
        )?;
        let path = |key| std::fs::canonicalize(self.answer.result.get(key)?.as_str()?).ok();
        let (bundle, launcher) = (path("bundle"), path("launcher"));
        let launcher_folder = launcher.as_deref().and_then(std::path::Path::parent);
        for (name, path) in [
            ("BUNDLE", bundle.as_deref()),
            ("LAUNCHER_FOLDER", launcher_folder),
        ] {
            path.into_iter()
                .for_each(|path| self.site.define(name, path.display()));
        }
        Ok(())
    }
}
