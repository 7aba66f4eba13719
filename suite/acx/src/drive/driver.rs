//! The state of one scenario while it runs: its folder, its variables, and the answers so far.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use harnesscheck_corpus::Values;
use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::Decision;
use serde_json::Value;

use super::build::{self, Built};
use super::inspect;
use crate::observed::{Answer, Facts};
use crate::scenario::Scenario;
use crate::scenario::recipe::Recipe;

pub(super) const NOW: &str = "2025-07-01T00:00:00Z";

pub(super) type Driven<T = Facts> = Result<T, CaseError>;

pub(super) struct Driver<'d, 's, 'a> {
    pub(super) scenario: &'d Scenario,
    pub(super) context: &'d mut CaseContext<'s, 'a>,
    pub(super) folder: PathBuf,
    pub(super) values: Values,
    /// Those that have a digest in `values`.
    pub(super) labels: BTreeSet<String>,
    pub(super) answers: Vec<Answer>,
    /// With `read_back`, the files in `folder` as they were before the first answer.
    pub(super) inputs: Option<BTreeMap<PathBuf, Option<Vec<u8>>>>,
}

/// An input that cannot be built is not held against the implementation.
pub(super) fn set_up<T>(built: anyhow::Result<T>) -> io::Result<T> {
    built.map_err(io::Error::other)
}

impl Driver<'_, '_, '_> {
    /// Calls the adapter, and records whether it accepted.
    pub(super) fn call<T, M: Method<Result = Decision<T>>>(
        &mut self,
        params: &M,
    ) -> Driven<Decision<T>> {
        if self.scenario.reads_back && self.inputs.is_none() {
            self.inputs = Some(inspect::files(&self.folder, &self.folder));
        }
        let decision = self.context.call_first(params)?;
        self.answers.push(Answer {
            method: M::NAME,
            accepted: decision.accepted,
            reasons: decision.reasons.clone(),
        });
        Ok(decision)
    }

    /// Calls the adapter, and if it accepted, has `observe` make facts of the answer's detail.
    pub(super) fn if_accepted<T>(
        &mut self,
        params: &impl Method<Result = Decision<T>>,
        observe: impl FnOnce(T) -> Facts,
    ) -> Driven {
        let decision = self.call(params)?;
        let detail = decision.accepted.then_some(decision.detail);
        Ok(detail.map(observe).unwrap_or_default())
    }

    /// Calls a method whose answer is only whether it accepted.
    pub(super) fn ask<T>(&mut self, params: &impl Method<Result = Decision<T>>) -> Driven {
        self.call(params).map(|_| Facts::Nothing)
    }

    /// Defines `{{ digest('LABEL') }}`. A label keeps its first digest when `then` writes over its file.
    pub(super) fn define_digest(&mut self, label: &str, digest: String) {
        if self.labels.insert(label.into()) {
            self.values.set_for("digest", label, digest);
        }
    }

    pub(super) fn build(&self, recipe: &Recipe) -> io::Result<Built> {
        set_up(build::cartridge(recipe, self.folder.join("given.acx")))
    }

    pub(super) fn write_trust_registry(
        &self,
        registry: Option<&Value>,
    ) -> io::Result<Option<PathBuf>> {
        let path = self.folder.join("registry.json");
        let write = |registry: &Value| fs::write(&path, registry.to_string());
        Ok(registry.map(write).transpose()?.map(|()| path))
    }
}
