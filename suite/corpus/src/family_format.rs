//! What the corpus asks of a family, in order to load its cases.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::{Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::variables::Variable;

/// The families that a corpus may have.
pub type Families = Vec<&'static dyn FamilyFormat>;

/// A family's own part of the fixture format.
pub trait FamilyFormat: Sync {
    /// The name of its folders under `fixtures/` and `spec-text/`.
    fn name(&self) -> &'static str;

    fn variables(&self) -> &'static [Variable];

    fn schemas(&self, generator: &mut SchemaGenerator) -> Schemas;

    /// Checks the family's own keys of a case and its `expect`, and says what running them involves.
    fn describe(&self, scenario: Value, expect: Value) -> Result<Traits, String>;
}

/// JSON Schemas for editors.
pub struct Schemas {
    /// One for each form that a scenario can take.
    pub scenarios: Vec<Schema>,
    pub expect: Schema,
}

/// What the runner must know of a scenario before it runs it.
#[derive(Debug, Default)]
pub struct Traits {
    /// Whether it kills the implementation.
    pub kills: bool,
    /// Whether a refusal or a failure can pass it, so that it needs a control.
    pub is_negative: bool,
    /// How long it must wait on the clock, during which other cases can run.
    pub waits: Duration,
    /// What it needs of the machine, beside a temporary folder.
    pub needs: BTreeSet<Need>,
}

/// Something that the machine must have for a case to be fair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    /// A temporary folder with room in it.
    Folder,
    /// One in which programs may be run.
    ExecutableFolder,
    Loopback,
    Git,
    Python,
    /// Any other program on `PATH`.
    Program(&'static str),
}

/// Parses the part of a case under `key`. An error names the path to the offending key.
pub fn parse<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = format!("{key}.{}", error.path());
        match path.trim_matches('.') {
            "" => error.inner().to_string(),
            path => format!("{path}: {}", error.inner()),
        }
    })
}
