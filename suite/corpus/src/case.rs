//! One case, ready to be run.

use std::collections::BTreeMap;
use std::time::Duration;

use harnesscheck_protocol::Support;
use harnesscheck_reports::{CaseResult, DERIVED};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::body::Body;
use crate::error::CorpusError;
use crate::family_format::{Need, Traits};
use crate::instance::Instance;
use crate::origin::Lifetime;
use crate::transform::Transform;
use crate::unread::Content;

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
    pub retired_because: Option<String>,
    /// An advisory case is shown, and changes neither the verdict nor the exit code.
    pub advisory: bool,
    /// The declared limits that its templates use.
    pub limits: BTreeMap<String, Bounds>,
    /// A profile that has it, and whose cases may not kill the implementation.
    pub(crate) profile_without_kills: Option<String>,
    pub(crate) content: Content,
}

/// The values of a declared limit that the suite can test.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub least: u64,
    pub most: u64,
}

impl Case {
    /// Finds what is wrong with its scenario or its expectation, if loading has left that for later.
    pub fn check(&self) -> Result<(), CorpusError> {
        self.traits().map(drop).map_err(|why| {
            let name = self.id.rsplit('/').next().unwrap_or_default();
            let mut problems = CorpusError::default();
            match self.transform() {
                Some(transform) => {
                    transform.report(format!("in {}: {why}", self.id), &mut problems)
                }
                None => problems.add_in_item(&self.file, self.line, Some(name), why),
            }
            problems
        })
    }

    pub(crate) fn body(&self) -> &Body {
        self.content.body(&self.id)
    }

    pub fn is_derived(&self) -> bool {
        self.id.contains(DERIVED)
    }

    /// The transform that derives it, unless it is written.
    pub fn transform(&self) -> Option<&Transform> {
        self.body().transform.as_deref()
    }

    /// The invariants that add to it.
    pub fn invariants(&self) -> Vec<&Transform> {
        self.body().standing_invariants().unwrap_or_default()
    }

    /// Its control, if it has one, and its scenario under test, with all filled in but the templates.
    pub fn expanded(&self) -> Vec<Instance> {
        self.body()
            .with_invariants()
            .unwrap_or_default()
            .into_owned()
    }

    /// The same as they are written, without what the invariants add.
    pub fn as_written(&self) -> &[Instance] {
        self.body().resolved().map_or(&[], |body| &body.instances)
    }

    /// The name and the content of each base that it uses.
    pub fn bases(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.body().bases().map(|base| (&*base.name, &base.value))
    }

    /// What its file says of it, without its bases. Nothing if it is derived.
    pub fn own_part(&self) -> Option<&Value> {
        (!self.is_derived()).then_some(&*self.body().written)
    }

    /// The least value of each limit that it uses.
    pub fn least_limits(&self) -> &BTreeMap<String, u64> {
        &self.body().least
    }

    fn traits(&self) -> Result<&Traits, String> {
        if let Some(traits) = self.content.indexed_traits() {
            return Ok(traits);
        }
        let traits = self.body().traits()?;
        match &self.profile_without_kills {
            Some(profile) if traits.kills => Err(format!(
                "it kills the implementation, so it must cite a clause that is outside {profile}"
            )),
            _ => Ok(traits),
        }
    }

    /// Whether it kills the implementation.
    pub fn kills(&self) -> bool {
        self.profile_without_kills.is_none() && self.traits().is_ok_and(|traits| traits.kills)
    }

    /// How long it must wait on the clock, as for a backoff. Nearly always nothing.
    pub fn waits(&self) -> Duration {
        self.traits().map_or(Duration::ZERO, |traits| traits.waits)
    }

    /// What the machine must have.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        let traits = self.traits().into_iter();
        traits.flat_map(|traits| traits.needs.iter().copied())
    }

    /// Whether it counts towards the verdict on an implementation that claims `support`.
    pub fn is_required_of(&self, support: &Support) -> bool {
        !self.advisory && self.unclaimed_feature(support).is_none()
    }

    pub fn unclaimed_feature(&self, support: &Support) -> Option<&String> {
        self.features
            .iter()
            .find(|feature| !support.features.contains(*feature))
    }

    pub(crate) fn lifetime(&self) -> Lifetime {
        Lifetime {
            since: self.since,
            retired: self.retired,
            retired_because: self.retired_because.clone(),
        }
    }

    pub(crate) fn is_in_revision(&self, revision: u32) -> bool {
        self.since <= revision && self.retired.is_none_or(|retired| revision < retired)
    }

    /// All that is done and expected, with the bases filled in. Two cases that agree in it are one.
    pub(crate) fn substance(&self) -> String {
        self.substance_of(self.as_written())
    }

    pub(crate) fn unmigrated_substance(&self) -> String {
        let resolved = self.body().resolved().ok();
        match resolved.and_then(|body| body.unmigrated.as_ref()) {
            Some(instances) => self.substance_of(instances),
            None => self.substance(),
        }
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
        self.content.has_edit()
    }

    /// What to run, in order, on an implementation that declares `limits`.
    pub fn instances(&self, limits: &BTreeMap<String, u64>) -> Result<Vec<Instance>, String> {
        self.traits()?;
        self.body().render(limits)
    }

    /// Its result before it has run, for an implementation that claims `support`.
    pub fn not_run(&self, support: Option<&Support>) -> CaseResult {
        CaseResult {
            id: self.id.clone(),
            required: self.is_required_of(support.unwrap_or(&Support::default())),
            clauses: self.clauses.clone(),
            rulings: self.rulings.clone(),
            file: self.file.clone(),
            line: self.line,
            why: self.why.clone(),
            features: self.features.clone(),
            ..CaseResult::default()
        }
    }
}
