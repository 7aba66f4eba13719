//! One case, ready to be played.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use harnesscheck_protocol::Support;
use serde_json::{Value, json};

use super::profile::Bounds;
use super::template;
use crate::Need;
use crate::family::{Reader, Scenario};

/// One case of the corpus.
#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub family: String,
    /// Its file, inside the corpus.
    pub file: String,
    pub line: usize,
    pub clauses: Vec<String>,
    pub rulings: Vec<String>,
    /// The optional features that it needs.
    pub features: Vec<String>,
    pub why: String,
    /// The first revision that has it, and the first that no longer does.
    pub since: u32,
    pub retired: Option<u32>,
    /// An advisory case is shown, and changes neither the verdict nor the exit code.
    pub advisory: bool,
    /// Whether it kills the implementation.
    pub kills: bool,
    /// How long it must wait on the clock, as for a backoff. Nearly always nothing.
    pub waits: Duration,
    /// What the machine must have.
    pub needs: BTreeSet<Need>,
    pub(crate) limits: BTreeMap<String, Bounds>,
    /// The unedited scenario of a negative case.
    pub(super) control: Option<Script>,
    pub(super) script: Script,
}

/// A scenario and an expectation, which may still hold templates.
#[derive(Debug)]
pub(super) struct Script {
    pub(super) scenario: Value,
    pub(super) expect: Value,
    pub(super) reader: Reader,
}

/// A case fitted to one implementation's limits.
pub(crate) struct Fitted {
    pub(crate) control: Option<Box<dyn Scenario>>,
    pub(crate) scenario: Box<dyn Scenario>,
}

impl Case {
    /// Whether it counts towards the verdict on an implementation that claims `support`.
    pub fn is_required_of(&self, support: &Support) -> bool {
        !self.advisory && self.unclaimed_feature(support).is_none()
    }

    pub(super) fn is_in_revision(&self, revision: u32) -> bool {
        self.since <= revision && self.retired.is_none_or(|retired| revision < retired)
    }

    /// All that is done and expected, with the bases filled in. Two cases that agree in it are one.
    pub(super) fn substance(&self) -> String {
        let parts = self
            .control
            .iter()
            .chain([&self.script])
            .map(|it| [&it.scenario, &it.expect]);
        json!([self.family, self.features, Vec::from_iter(parts)]).to_string()
    }

    pub(crate) fn size(&self) -> usize {
        self.substance().len()
    }

    /// Whether it passes only if its control does.
    pub fn is_negative(&self) -> bool {
        self.control.is_some()
    }

    pub(crate) fn unclaimed_feature(&self, support: &Support) -> Option<&String> {
        self.features
            .iter()
            .find(|feature| !support.features.contains(*feature))
    }

    pub(crate) fn fit(&self, limits: &BTreeMap<String, u64>) -> Result<Fitted, String> {
        let control = self.control.as_ref().map(|control| control.fit(limits));
        Ok(Fitted {
            control: control
                .transpose()
                .map_err(|why| format!("in the control, {why}"))?,
            scenario: self.script.fit(limits)?,
        })
    }
}

impl Script {
    fn fit(&self, limits: &BTreeMap<String, u64>) -> Result<Box<dyn Scenario>, String> {
        let (mut scenario, mut expect) = (self.scenario.clone(), self.expect.clone());
        template::render(&mut scenario, limits)?;
        template::render(&mut expect, limits)?;
        (self.reader)(scenario, expect)
    }
}
