//! The `kapso/…` methods of the adapter protocol.

use std::path::Path;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, Campaign, Machine, Module, Outcome, Raised};
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::{self as common, Finding, SeededFault};
use serde_json::Value;

use crate::check::{Inspection, inspect};
use crate::engine::Engine;
use crate::error::Error;
use crate::harness::{Harness, label, resolve};
use crate::reference::Reference;
use crate::seeded_faults::{self, Change};
use crate::store::Store;

/// The reference, as an adapter sees it. It keeps nothing between requests.
#[derive(Default)]
pub struct Service {
    seeded_fault: Option<Change>,
}

impl common::Reference for Service {
    fn family(&self) -> &'static str {
        wire::FAMILY
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        common::seeded_faults::list(seeded_faults::all())
    }

    fn seed(&mut self, name: &str) {
        self.seeded_fault = common::seeded_faults::find(seeded_faults::all(), name);
    }

    fn handle(&mut self, request: &Request) -> Answer<Value> {
        match &self.seeded_fault {
            Some(change) => change.around(request, |request| self.answer(request)),
            None => self.answer(request),
        }
    }
}

type Answer<T> = Result<T, rpc::Error>;

/// A refusal is a result. Only what kept the reference from finding out is an error.
fn split_refusal<T>(result: Result<T, Error>) -> Answer<(Option<T>, Option<Raised>)> {
    Ok(match result {
        Ok(value) => (Some(value), None),
        Err(error) => (
            None,
            Some(error.into_raised().map_err(rpc::Error::internal)?),
        ),
    })
}

impl Service {
    fn answer(&self, request: &Request) -> Answer<Value> {
        match &*request.method {
            wire::Check::NAME => request.answer(|check| self.check(check)),
            wire::Load::NAME => request.answer(|load| self.describe(load)),
            wire::Update::NAME => request.answer(update),
            wire::Build::NAME => request.answer(|build: wire::Build| {
                self.outcome(&build.campaign, |engine| {
                    engine.build(build.brief, build.budget)
                })
            }),
            wire::RunSession::NAME => request.answer(|session: wire::RunSession| {
                self.outcome(&session.campaign, |engine| engine.run_session(&session))
            }),
            wire::Resume::NAME => request.answer(|wire::Resume { campaign }| {
                self.outcome(&campaign, |engine| engine.resume())
            }),
            wire::Deploy::NAME => request.answer(|wire::Deploy { campaign }| {
                self.outcome(&campaign, |engine| engine.deploy())
            }),
            wire::Attempt::NAME => request.answer(|attempt: wire::Attempt| {
                let (node, outcome) =
                    self.verb(&attempt.campaign, |engine| engine.attempt(&attempt))?;
                Ok(wire::Judged {
                    outcome,
                    score: node.as_ref().and_then(|node| node.score),
                    rejected: node.as_ref().map(|node| node.rejected),
                    verification: node.and_then(|node| node.verification),
                })
            }),
            wire::Deliver::NAME => request.answer(|wire::Deliver { campaign }| {
                let (choice, outcome) = self.verb(&campaign, |engine| engine.deliver())?;
                let (parents, delivered) = choice.unzip();
                Ok(wire::Delivery {
                    outcome,
                    parents,
                    delivered: delivered.flatten(),
                })
            }),
            wire::Learn::NAME => request.answer(|learn: wire::Learn| {
                let (paths, outcome) =
                    self.verb(&learn.campaign, |engine| engine.learn(&learn.directory))?;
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

    fn inspect(&self, root: &Path, machine: &Machine) -> Inspection {
        let mut inspection = inspect(root, machine);
        if let Some(change) = &self.seeded_fault {
            change.edit_inspection(&mut inspection);
        }
        inspection
    }

    fn check(&self, wire::Check { machine, reference }: wire::Check) -> Answer<wire::Report> {
        let (resolved, error) = split_refusal(resolve(&reference, &machine))?;
        let seen = resolved.map(|(path, _)| self.inspect(&path, &machine));
        let to_wire = |finding: Finding| wire::Finding {
            severity: finding.severity,
            file: finding.file,
            line: finding.line,
            modules: Some(finding.modules).filter(|modules| !modules.is_empty()),
            message: finding.message,
        };
        Ok(wire::Report {
            exit_code: i32::from(!seen.as_ref().is_some_and(Inspection::is_ok)),
            summary: seen.as_ref().map(Inspection::summary),
            findings: seen.map(|seen| seen.findings.into_iter().map(to_wire).collect()),
            error,
        })
    }

    fn load(&self, reference: &str, machine: &Machine) -> Result<Harness, Error> {
        let (path, source) = resolve(reference, machine)?;
        let seen = self.inspect(&path, machine);
        Harness::load(path, source, seen)
    }

    fn describe(&self, request: wire::Load) -> Answer<wire::Loaded> {
        let (harness, error) = split_refusal(self.load(&request.reference, &request.machine))?;
        let harness = harness.map(|harness| wire::Harness {
            label: label(&harness.identity),
            modules: Module::ALL
                .map(|module| (module, harness.attachments(module)))
                .into(),
            has_content: Module::ALL
                .into_iter()
                .filter(|module| harness.has_content(*module))
                .collect(),
            missing: harness.missing_for(&Module::ALL),
            missing_for: harness.missing_for(&request.missing_for),
            identity: harness.identity,
            path: harness.path,
        });
        Ok(wire::Loaded { harness, error })
    }

    fn outcome(
        &self,
        campaign: &Campaign,
        verb: impl FnOnce(&mut Engine<'_>) -> Result<(), Error>,
    ) -> Answer<Outcome> {
        self.verb(campaign, verb).map(|(_, outcome)| outcome)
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
            .map(|reference| self.load(reference, &campaign.machine));
        let (value, error) = split_refusal(harness.transpose().and_then(|harness| {
            verb(&mut Engine {
                campaign,
                harness: harness.as_ref(),
                edit_launch: self.seeded_fault.as_ref().and_then(Change::launch_edit),
                sessions: &mut sessions,
            })
        }))?;
        let sessions = Some(sessions);
        Ok((value, Outcome { sessions, error }))
    }
}

fn update(wire::Update { machine, reference }: wire::Update) -> Answer<wire::Updated> {
    let updated = Reference::parse(&reference, &machine).and_then(|reference| match reference {
        Reference::Git(git) => Store::of(&machine).update(&git),
        Reference::Bundled(_) | Reference::Directory(_) => Ok(()),
    });
    Ok(wire::Updated {
        error: split_refusal(updated)?.1,
    })
}
