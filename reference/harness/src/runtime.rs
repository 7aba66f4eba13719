//! The operations of the runtime, in the terms of the adapter protocol.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_hns::{Category, Compiler, Environment, FailureKind, Span};
use harnesscheck_protocol::harness::{
    self as wire, Acceptance, Activation, Audit, Authority, Binding, Class, Complete, Configure,
    Failure, Installation, Mind, Package, PackageRef, Selection, Start, State,
};
use harnesscheck_reference_common::Finding;

use crate::authority::Intersection;
use crate::deployment::Deployment;
use crate::dispatch::{Provider, Targets};
use crate::engine::{Engine, Seams, Taken};
use crate::evaluation::{Context, Entry, Evaluation, classified, placed};
use crate::plan::Plan;
use crate::records::Records;
use crate::store::{MIND, Storage, Store};
use crate::workers::Identity;
use crate::{Error, Result, digest, new_id};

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
        exchange: impl Fn(Seams) -> Result<Seams>,
    ) -> Result<Self> {
        let (identity, deployment) = (
            Identity::new(configuration.worker.as_ref())?,
            Deployment::new(configuration)?,
        );
        let seams = || {
            exchange(Seams {
                compiler: Compiler::default(),
                store: storage.open(&configuration.state_dir)?,
                settlement: Box::new(Intersection),
                model: Box::new(Provider::new(configuration)),
                dispatcher: Box::new(Targets::new(configuration)),
            })
        };
        let runtime = Self {
            engine: Engine::new(
                seams()?,
                identity,
                deployment,
                configuration.authority.clone(),
            ),
        };
        runtime.engine.keep_watch(|| Ok(seams()?.store))?;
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
                |it| refusal(path, it),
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
            if is_a_call && claims.redeem(work_id, *fence) {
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
                Some(mut it) => {
                    let state = it.state();
                    it.records.portable(Some(it.binding), &state)
                }
                None => Records::default().portable(None, &State::Unknown),
            },
        )
    }

    pub fn binding(&self, evaluation: &str) -> Result<Option<Binding>> {
        self.engine
            .with(|open| Ok(open.store.evaluation(evaluation)?.map(|it| it.binding)))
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

/// The hash to bind, and the Objective whose default it is.
fn select(
    store: &mut dyn Store,
    request: &Start,
) -> Result<Result<(String, Option<String>), Failure>> {
    if let Some(reference) = &request.package {
        return Ok(resolve(store, reference)?.map(|package| (package.hash, None)));
    }
    let default = request
        .objective
        .as_ref()
        .map(|objective| store.default_of(objective))
        .transpose()?
        .flatten();
    let none = || invalid("no package is named, and there is no default".into());
    Ok(default
        .map(|hash| (hash, request.objective.clone()))
        .ok_or_else(none))
}

/// Versions have no order (Harness §11), so the latest is the one installed last.
fn resolve(
    store: &mut dyn Store,
    PackageRef { id, version, hash }: &PackageRef,
) -> Result<Result<Package, Failure>> {
    let is_meant = |it: &Package| {
        it.id == *id
            && version
                .as_ref()
                .is_none_or(|version| it.version == *version)
            && hash.as_ref().is_none_or(|hash| it.hash == *hash)
    };
    let named = Vec::from_iter(
        [id].into_iter()
            .chain(version)
            .chain(hash)
            .map(String::as_str),
    )
    .join(" ");
    Ok(store
        .catalog()?
        .into_iter()
        .rfind(is_meant)
        .ok_or_else(|| invalid(format!("{named} is not installed"))))
}

fn invalid(message: String) -> Failure {
    Failure {
        class: Class::InvalidPackage,
        message,
        code: None,
        span: None,
    }
}

fn refusal(path: &Path, finding: &Finding) -> Failure {
    Failure {
        class: match Category::of(finding) {
            Some(Category::Entry) => Class::InvalidEntry,
            Some(Category::Resource) => Class::Resource,
            Some(Category::Package | Category::Warning) | None => Class::InvalidPackage,
        },
        message: format!(
            "{}: {} ({})",
            path.file_name().unwrap_or_default().display(),
            finding.message,
            finding.clause
        ),
        code: Some(finding.code.to_owned()),
        span: Span::of(finding).as_ref().map(placed),
    }
}
