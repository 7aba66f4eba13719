//! The operations of the runtime, in the terms of the adapter protocol.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_hns::{Compiler, Environment, FailureKind};
use harnesscheck_protocol::harness::{
    self as wire, Acceptance, Activation, Audit, Authority, Binding, Class, Complete, Configure,
    Failure, Installation, Mind, Package, PackageRef, Selection, Start, State,
};

use crate::authority::Intersection;
use crate::deployment::Deployment;
use crate::dispatch::{Provider, Targets};
use crate::engine::{Components, Engine, Taken};
use crate::error::{Error, Result};
use crate::evaluation::{Context, Entry, Evaluation};
use crate::failures::{classified, invalid, refusal};
use crate::ids::{digest, new_id};
use crate::plan::Plan;
use crate::records::Records;
use crate::selection::{resolve, select};
use crate::store::{MIND, Storage};
use crate::workers::Identity;

/// A Harness runtime over one state folder. Dropping it stops its work where it is; after
/// [`Runtime::recover`], the next one goes on from there.
pub struct Runtime {
    engine: Arc<Engine>,
}

impl Runtime {
    pub fn open(configuration: &Configure, storage: &Storage) -> Result<Self> {
        Self::open_with(configuration, storage, Ok)
    }

    pub(crate) fn open_with(
        configuration: &Configure,
        storage: &Storage,
        exchange: impl Fn(Components) -> Result<Components>,
    ) -> Result<Self> {
        let (identity, deployment) = (
            Identity::new(configuration.worker.as_ref())?,
            Deployment::new(configuration)?,
        );
        let components = || {
            exchange(Components {
                compiler: Compiler::default(),
                store: storage.open(&configuration.state_dir)?,
                settlement: Box::new(Intersection),
                model: Box::new(Provider::new(configuration)),
                dispatcher: Box::new(Targets::new(configuration)),
            })
        };
        let runtime = Self {
            engine: Engine::new(
                components()?,
                identity,
                deployment,
                configuration.authority.clone(),
            ),
        };
        runtime.engine.start_timers(|| Ok(components()?.store))?;
        Ok(runtime)
    }

    /// Takes up all unfinished work that no live worker has.
    pub fn recover(&self) -> Result<()> {
        self.engine.with(|open| {
            let unfinished = open.store.open_claims()?;
            // One damaged record does not hold up the others.
            let recovered = unfinished
                .iter()
                .map(|(id, _)| self.engine.transition(open, id, |_| Ok(())).map(drop));
            Vec::from_iter(recovered).into_iter().collect()
        })
    }

    /// Replaces the authority. Each effect is checked against it when it is handed off.
    pub fn authorize(&self, authority: Authority) -> Result<()> {
        self.engine.with(|open| {
            open.authority = authority;
            Ok(())
        })
    }

    /// Harness §5.1: validates and registers, and does nothing else.
    pub fn install(&self, path: &Path) -> Result<Installation> {
        let loaded = self.engine.compiler.load(path);
        let Some(package) = loaded.package else {
            let first = loaded.findings.iter().find(|finding| finding.is_failure());
            let failure = first.map_or_else(
                || invalid("the package is invalid".into()),
                |finding| refusal(path, finding),
            );
            return Ok(Installation::Refused { failure });
        };
        let canonical = package.canonical.clone();
        self.engine.with(|open| {
            let package = open.store.register(package)?;
            if open
                .store
                .package(&package.hash)?
                .is_some_and(|stored| stored.canonical == canonical)
            {
                return Ok(Installation::Installed { package });
            }
            let message = format!(
                "{} {} is already installed with other content",
                package.id, package.version
            );
            Ok(Installation::Refused {
                failure: invalid(message),
            })
        })
    }

    pub fn catalog(&self) -> Result<Vec<Package>> {
        self.engine.with(|open| open.store.catalog())
    }

    /// A reference with no version is resolved now, and the exact package is stored (Harness §5.2).
    pub fn set_default(&self, objective: &str, package: &PackageRef) -> Result<Selection> {
        self.engine
            .with(|open| match resolve(&mut *open.store, package)? {
                Ok(package) => open
                    .store
                    .set_default(objective, &package.hash)
                    .map(|()| Selection::Set),
                Err(failure) => Ok(Selection::Refused { failure }),
            })
    }

    /// Binds an Evaluation and sets it going.
    pub fn start(&self, request: &Start) -> Result<Activation> {
        self.engine.with(|open| {
            let (hash, inherited_from) = match select(&mut *open.store, request)? {
                Ok(selected) => selected,
                Err(failure) => return Ok(Activation::Refused { failure }),
            };
            let package = open
                .store
                .package(&hash)?
                .ok_or_else(|| Error::Store(format!("it has lost {hash}").into()))?;
            let id = new_id("ev")?;
            let environment = Environment {
                agent: open.store.agent()?,
                evaluation: id.clone(),
                principal: open.authority.principal.id.clone(),
                objective: request.objective.clone(),
            };
            let binding = Binding {
                evaluation: id.clone(),
                id: package.id.clone(),
                version: package.version.clone(),
                hash,
                inherited_from,
            };
            let evaluation = Evaluation::new(binding, environment, request, &package.program);
            let admit = |plan: &mut Plan<'_>| {
                request
                    .verifiers
                    .iter()
                    .try_for_each(|name| plan.verifier(name).map(drop))?;
                plan.authorise_program(&package.program, &Context::default())
            };
            Ok(
                match self
                    .engine
                    .advance(open, |_| Ok(Some(evaluation.clone())), admit)?
                {
                    Some(Err(refusal)) => Activation::Refused {
                        failure: classified(&refusal),
                    },
                    _ => Activation::Started { evaluation: id },
                },
            )
        })
    }

    /// The Evaluation's state, once it is not running or `timeout` has passed.
    pub fn wait_for(&self, evaluation: &str, timeout: Duration) -> Result<State> {
        self.engine.wait_for(evaluation, timeout)
    }

    pub fn approve(&self, evaluation: &str, approval: &str, allow: bool) -> Result<()> {
        self.apply(evaluation, |plan| plan.decide(approval, allow))
    }

    /// Calls that have left are not undone; their answers are dropped.
    pub fn cancel(&self, evaluation: &str) -> Result<()> {
        self.apply(evaluation, |plan| plan.evaluation.finish(State::Cancelled))
    }

    /// Yao Semantics §5: only the pending identity, under its current token, is resumed.
    pub fn complete(
        &self,
        Complete {
            evaluation,
            work_id,
            fence,
            result,
        }: &Complete,
    ) -> Result<Acceptance> {
        let receipt = (*fence, digest(result));
        let taken = self.offer(evaluation, |plan| {
            let is_a_call = plan
                .evaluation
                .jobs_and_checks()
                .any(|job| job.work_id == *work_id);
            let claims = &mut plan.evaluation.claims;
            if is_a_call && claims.release(work_id, *fence) {
                claims.handed_in.insert(work_id.clone(), receipt.clone());
                plan.complete_call(work_id, Ok(result.clone()));
            } else if claims.handed_in.get(work_id) != Some(&receipt) {
                let message =
                    format!("this Evaluation waits for no work {work_id} under the token {fence}");
                return Err(harnesscheck_hns::Failure::new(
                    FailureKind::Integrity,
                    message,
                ));
            }
            Ok(())
        });
        Ok(acceptance(taken?, Class::Stale))
    }

    pub fn verify(&self, evaluation: &str, verifier: &str) -> Result<Acceptance> {
        Ok(acceptance(
            self.offer(evaluation, |plan| plan.verify(verifier))?,
            Class::Verification,
        ))
    }

    pub fn invalidate(&self, evaluation: &str, result: &str, reason: &str) -> Result<Acceptance> {
        Ok(acceptance(
            self.offer(evaluation, |plan| plan.invalidate(result, reason))?,
            Class::Verification,
        ))
    }

    fn offer(
        &self,
        evaluation: &str,
        event: impl Fn(&mut Plan<'_>) -> Taken,
    ) -> Result<Option<Taken>> {
        self.engine
            .with(|open| self.engine.transition(open, evaluation, event))
    }

    pub(crate) fn apply(&self, evaluation: &str, event: impl Fn(&mut Plan<'_>)) -> Result<()> {
        let infallible = |plan: &mut Plan<'_>| {
            event(plan);
            Ok(())
        };
        self.offer(evaluation, infallible).map(drop)
    }

    pub fn records(&self, evaluation: &str) -> Result<wire::Records> {
        Ok(
            match self.engine.with(|open| open.store.evaluation(evaluation))? {
                Some(mut stored) => {
                    let state = stored.state();
                    stored.records.portable(Some(stored.binding), &state)
                }
                None => Records::default().portable(None, &State::Unknown),
            },
        )
    }

    pub fn binding(&self, evaluation: &str) -> Result<Option<Binding>> {
        self.engine.with(|open| {
            Ok(open
                .store
                .evaluation(evaluation)?
                .map(|stored| stored.binding))
        })
    }

    pub fn mind(&self) -> Result<Mind> {
        self.engine.with(|open| {
            Ok(Mind {
                agent: open.store.agent()?,
                content: open.store.shared(MIND)?.content,
            })
        })
    }

    pub fn audit(&self, evaluation: &str) -> Result<Audit> {
        let (mut audit, mut work_ids) = (Audit::default(), BTreeSet::new());
        for entry in self.engine.with(|open| open.store.audit(evaluation))? {
            match entry {
                // The store has an entry for each delivery.
                Entry::Effect(record) => audit
                    .effects
                    .extend(work_ids.insert(record.work_id.clone()).then_some(record)),
                Entry::Inference(record) => audit.inferences.push(record),
                Entry::Branch(record) => audit.branches.push(record),
                Entry::Program(record) => audit.programs.push(record),
            }
        }
        Ok(audit)
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.engine.close();
    }
}

fn acceptance(taken: Option<Taken>, class: Class) -> Acceptance {
    let message = match taken {
        Some(Ok(())) => return Acceptance::Accepted,
        Some(Err(refusal)) => refusal.message,
        None => "there is no such Evaluation".into(),
    };
    Acceptance::Refused {
        failure: Failure {
            class,
            ..invalid(message)
        },
    }
}
