//! One case, ready to be run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use harnesscheck_protocol::Support;
use harnesscheck_reports::{CaseResult, Outcome};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::family_format::Need;
use crate::template::Renderer;
use crate::variables::Variable;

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
    /// The declared limits that its templates use.
    pub limits: BTreeMap<String, Bounds>,
    /// The control of a negative case, and then the scenario under test. They may still hold templates.
    pub(crate) instances: Vec<Instance>,
    /// The same before they were migrated from format 1, if that changed them. A lock may have their digest.
    pub(crate) unmigrated: Option<Vec<Instance>>,
    /// That of its file.
    pub(crate) format: u8,
    pub(crate) variables: &'static [Variable],
}

/// The values of a declared limit that the suite can test.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub least: u64,
    pub most: u64,
}

/// A scenario and what is expected of it, in the family's own keys.
#[derive(Debug, PartialEq)]
pub struct Instance {
    pub scenario: Value,
    pub expect: Value,
    /// Whether this is the unedited scenario of a negative case.
    pub is_control: bool,
}

impl Case {
    /// Whether it counts towards the verdict on an implementation that claims `support`.
    pub fn is_required_of(&self, support: &Support) -> bool {
        !self.advisory && self.unclaimed_feature(support).is_none()
    }

    pub fn unclaimed_feature(&self, support: &Support) -> Option<&String> {
        self.features
            .iter()
            .find(|feature| !support.features.contains(*feature))
    }

    pub(crate) fn is_in_revision(&self, revision: u32) -> bool {
        self.since <= revision && self.retired.is_none_or(|retired| revision < retired)
    }

    /// All that is done and expected, with the bases filled in. Two cases that agree in it are one.
    pub(crate) fn substance(&self) -> String {
        self.substance_of(&self.instances)
    }

    pub(crate) fn unmigrated_substance(&self) -> String {
        self.substance_of(self.unmigrated.as_ref().unwrap_or(&self.instances))
    }

    fn substance_of(&self, instances: &[Instance]) -> String {
        let parts = instances
            .iter()
            .map(|instance| [&instance.scenario, &instance.expect]);
        json!([self.family, self.features, Vec::from_iter(parts)]).to_string()
    }

    pub fn size(&self) -> usize {
        self.substance().len()
    }

    /// Whether it passes only if its control does.
    pub fn is_negative(&self) -> bool {
        self.instances.len() > 1
    }

    /// What to run, in order, on an implementation that declares `limits`.
    pub fn instances(&self, limits: &BTreeMap<String, u64>) -> Result<Vec<Instance>, String> {
        let renderer = Renderer {
            limits,
            variables: self.variables,
        };
        let render = |instance: &Instance| {
            let render = |value| renderer.render(value).map_err(|why| instance.locate(why));
            Ok(Instance {
                scenario: render(&instance.scenario)?,
                expect: render(&instance.expect)?,
                ..*instance
            })
        };
        self.instances.iter().map(render).collect()
    }

    /// Its result before it has run, for an implementation that claims `support`.
    pub fn not_run(&self, support: Option<&Support>) -> CaseResult {
        CaseResult {
            id: self.id.clone(),
            outcome: Outcome::NotRun,
            required: self.is_required_of(support.unwrap_or(&Support::default())),
            clauses: self.clauses.clone(),
            duration_ms: 0,
            file: self.file.clone(),
            line: self.line,
            why: self.why.clone(),
            features: self.features.clone(),
            kills: 0,
            known_failure: false,
            run: None,
            mismatches: Vec::new(),
            message: None,
            stderr: None,
            stray_line: None,
            timeline: Vec::new(),
        }
    }
}

impl Instance {
    /// Says of a problem whether it is in the control.
    pub(crate) fn locate(&self, why: String) -> String {
        if self.is_control {
            format!("in the control, {why}")
        } else {
            why
        }
    }
}
