//! What the suite needs of a family of specifications, and the one place that lists them.

use std::time::Duration;

use harnesscheck_reports::Mismatch;
use schemars::{Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::stage::Stage;
use crate::{Fault, Need, acx, agent_loop, harness, kapso};

/// Makes a scenario from the family's own keys of a case, and an expectation about it.
pub(crate) type Reader = fn(scenario: Value, expect: Value) -> Result<Box<dyn Scenario>, String>;

/// The schemas of the forms that a scenario can take, and that of an expectation.
pub(crate) type Schemas = (Vec<Schema>, Schema);

pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) read: Reader,
    pub(crate) schemas: fn(&mut SchemaGenerator) -> Schemas,
}

pub(crate) const FAMILIES: &[Family] = &[
    harness::FAMILY,
    acx::FAMILY,
    kapso::FAMILY,
    agent_loop::FAMILY,
];

pub(crate) fn reader(family: &str) -> Option<Reader> {
    FAMILIES
        .iter()
        .find(|it| it.name == family)
        .map(|it| it.read)
}

/// Something to do to an implementation, and what must come of it.
pub(crate) trait Scenario {
    /// Whether it kills the implementation.
    fn kills(&self) -> bool;

    /// Whether a refusal or a failure can pass it, so that it needs a control.
    fn is_negative(&self) -> bool;

    /// How long it must spend waiting on the clock, during which others can run.
    fn waits(&self) -> Duration {
        Duration::ZERO
    }

    /// What it needs of the machine, beside a temporary folder.
    fn needs(&self) -> Vec<Need> {
        Vec::new()
    }

    /// Plays it, and returns every way in which the implementation was wrong.
    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault>;
}

/// Parses the part of a case under `key`. An error names the path to the offending key.
pub(crate) fn parse<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = format!("{key}.{}", error.path());
        match path.trim_matches('.') {
            "" => error.inner().to_string(),
            path => format!("{path}: {}", error.inner()),
        }
    })
}
