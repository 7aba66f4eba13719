//! The `kapso/…` methods of the adapter protocol.

use std::io;
use std::path::Path;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, Campaign, Machine, Module, Outcome, Raised};
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::{Finding, SeededFault};
use serde_json::Value;

use crate::engine::{self, Engine, Launch};
use crate::faults::Fault;
use crate::harness::{Harness, label, resolve};
use crate::{Error, Inspection, Reference, Store, inspect};

/// What the service does through a seam, so that a fault can stand there.
pub(crate) trait Seams {
    fn inspect(&self, root: &Path, machine: &Machine) -> Inspection;
    fn run(&self, launch: &mut Launch) -> io::Result<&'static str>;
}

pub(crate) struct Sound;

impl Seams for Sound {
    fn inspect(&self, root: &Path, machine: &Machine) -> Inspection {
        inspect(root, machine)
    }

    fn run(&self, launch: &mut Launch) -> io::Result<&'static str> {
        engine::run(launch)
    }
}

/// The reference, as an adapter sees it. It has no state.
#[derive(Default)]
pub struct Service {
    fault: Option<Fault>,
}

impl harnesscheck_reference_common::Reference for Service {
    fn family(&self) -> &'static str {
        wire::FAMILY
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        let listed = |fault: Fault| SeededFault::new(fault.name, fault.clauses, ());
        Fault::all().into_iter().map(listed).collect()
    }

    fn seed(&mut self, name: &str) {
        self.fault = Fault::all().into_iter().find(|fault| fault.name == name);
    }

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        match &self.fault {
            Some(fault) => fault.handle(request),
            None => Methods(&Sound).handle(request),
        }
    }
}

pub(crate) struct Methods<'a>(pub(crate) &'a dyn Seams);

type Answer<T> = Result<T, rpc::Error>;

/// A refusal is a result. Only what kept the reference from finding out is an error.
fn settle<T>(result: Result<T, Error>) -> Answer<(Option<T>, Option<Raised>)> {
    match result {
        Ok(value) => Ok((Some(value), None)),
        Err(error) => Ok((
            None,
            Some(error.into_raised().map_err(rpc::Error::internal)?),
        )),
    }
}

impl Methods<'_> {
    pub(crate) fn handle(&self, request: &Request) -> Answer<Value> {
        match &*request.method {
            wire::Check::NAME => request.answer(|it| self.check(it)),
            wire::Load::NAME => request.answer(|it| self.describe(it)),
            wire::Update::NAME => request.answer(update),
            wire::Build::NAME => request.answer(|it: wire::Build| {
                Ok(self
                    .verb(&it.campaign, |engine| engine.build(it.brief, it.budget))?
                    .1)
            }),
            wire::RunSession::NAME => request.answer(|it: wire::RunSession| {
                Ok(self.verb(&it.campaign, |engine| engine.run_session(&it))?.1)
            }),
            wire::Resume::NAME => request.answer(|it: wire::Resume| {
                Ok(self.verb(&it.campaign, |engine| engine.resume())?.1)
            }),
            wire::Deploy::NAME => request.answer(|it: wire::Deploy| {
                Ok(self.verb(&it.campaign, |engine| engine.deploy())?.1)
            }),
            wire::Attempt::NAME => request.answer(|it: wire::Attempt| {
                let (node, outcome) = self.verb(&it.campaign, |engine| engine.attempt(&it))?;
                Ok(wire::Judged {
                    outcome,
                    score: node.as_ref().and_then(|node| node.score),
                    rejected: node.as_ref().map(|node| node.rejected),
                    verification: node.and_then(|node| node.verification),
                })
            }),
            wire::Deliver::NAME => request.answer(|it: wire::Deliver| {
                let (choice, outcome) = self.verb(&it.campaign, |engine| engine.deliver())?;
                let (parents, delivered) = choice.unzip();
                Ok(wire::Delivery {
                    outcome,
                    parents,
                    delivered: delivered.flatten(),
                })
            }),
            wire::Learn::NAME => request.answer(|it: wire::Learn| {
                let (paths, outcome) =
                    self.verb(&it.campaign, |engine| engine.learn(&it.directory))?;
                let (bundle, launcher) = paths.unzip();
                Ok(wire::Learned {
                    outcome,
                    bundle,
                    launcher,
                })
            }),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn check(&self, wire::Check { machine, reference }: wire::Check) -> Answer<wire::Report> {
        let (resolved, error) = settle(resolve(&reference, &machine))?;
        let seen = resolved.map(|(path, _)| self.0.inspect(&path, &machine));
        let finding = |it: Finding| wire::Finding {
            severity: it.severity,
            file: it.file,
            line: it.line,
            modules: Some(it.modules).filter(|modules| !modules.is_empty()),
            message: it.message,
        };
        Ok(wire::Report {
            exit_code: i32::from(!seen.as_ref().is_some_and(Inspection::is_ok)),
            summary: seen.as_ref().map(Inspection::summary),
            findings: seen.map(|seen| seen.findings.into_iter().map(finding).collect()),
            error,
        })
    }

    fn load(&self, reference: &str, machine: &Machine) -> Result<Harness, Error> {
        let (path, source) = resolve(reference, machine)?;
        let seen = self.0.inspect(&path, machine);
        Harness::load(path, source, seen)
    }

    fn describe(&self, request: wire::Load) -> Answer<wire::Loaded> {
        let (harness, error) = settle(self.load(&request.reference, &request.machine))?;
        let harness = harness.map(|it| wire::Harness {
            label: label(&it.identity),
            modules: Module::ALL
                .map(|module| (module, it.attachments(module)))
                .into(),
            has_content: Module::ALL
                .into_iter()
                .filter(|module| it.has_content(*module))
                .collect(),
            missing: it.missing_for(&Module::ALL),
            missing_for: it.missing_for(&request.missing_for),
            identity: it.identity,
            path: it.path,
        });
        Ok(wire::Loaded { harness, error })
    }

    fn verb<T>(
        &self,
        campaign: &Campaign,
        verb: impl FnOnce(&mut Engine<'_>) -> Result<T, Error>,
    ) -> Answer<(Option<T>, Outcome)> {
        let mut sessions = Vec::new();
        let harness = campaign
            .harness
            .as_ref()
            .map(|it| self.load(it, &campaign.machine));
        let (value, error) = settle(harness.transpose().and_then(|harness| {
            let (harness, seams) = (harness.as_ref(), self.0);
            verb(&mut Engine {
                campaign,
                harness,
                seams,
                sessions: &mut sessions,
            })
        }))?;
        Ok((
            value,
            Outcome {
                sessions: Some(sessions),
                error,
            },
        ))
    }
}

fn update(wire::Update { machine, reference }: wire::Update) -> Answer<wire::Updated> {
    let updated = Reference::parse(&reference, &machine).and_then(|reference| match reference {
        Reference::Git(git) => Store::of(&machine).update(&git),
        Reference::Bundled(_) | Reference::Directory(_) => Ok(()),
    });
    Ok(wire::Updated {
        error: settle(updated)?.1,
    })
}
