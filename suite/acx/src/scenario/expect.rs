//! What a case expects.

use std::collections::BTreeMap;

use harnesscheck_engine::Pattern;
use harnesscheck_protocol::acx::{Skill, Trust};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The length of a vector of `local-hash-128`.
pub(crate) const COMPONENTS: usize = 128;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub(crate) outcome: Acceptance,
    /// The verdicts that pass. Null stands for a refusal that reached none.
    pub(crate) trust: Option<Vec<Option<Trust>>>,
    /// Whether the answer must give the digest that was signed.
    pub(crate) rom_digest: bool,
    pub(crate) skills: Option<Vec<Skill>>,
    pub(crate) leak: Option<ExpectedLeak>,
    pub(crate) records: Option<Records>,
    pub(crate) quarantined: Option<Records>,
    pub(crate) again: Option<Again>,
    pub(crate) fingerprint: Option<String>,
    /// The components that are not zero.
    pub(crate) vector: Option<BTreeMap<String, f32>>,
    pub(crate) holds: Vec<Property>,
    pub(crate) selects: Vec<Select>,
    /// Texts that must be nowhere in the file that was written.
    pub(crate) nowhere: Vec<String>,
    /// A pattern over the answer, and over what the suite found of what was done.
    pub(crate) sees: Option<Pattern>,
    /// Whether each file that was given or written is read back whole, and compared with what it should hold.
    pub(crate) read_back: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Acceptance {
    #[default]
    Accepted,
    Refused,
    /// The other keys say what must hold if it is accepted.
    Either,
}

/// A match that the scrub gate reports, with its file and its rule. A place that is left out may be any.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectedLeak {
    pub(crate) file: Option<String>,
    pub(crate) byte_offset: Option<usize>,
}

/// A second merge, which must give what the first did.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Again {
    Reversed,
    Repeated,
}

/// What the judge can establish of a written cartridge, beyond a query.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Property {
    Signed,
    Keyid,
    SameRom,
    StockExtraction,
    Fingerprints,
    CanonicalRows,
    RecentSqlite,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Select {
    pub(crate) sql: String,
    pub(crate) rows: Value,
}

/// Some of a record's fields.
type Fields = Map<String, Value>;

/// One record for each item, in any order, with that item's fields.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Vec<Fields>")]
pub(crate) struct Records {
    pub(crate) fields: Vec<Fields>,
    pub(crate) pattern: Pattern,
}

impl TryFrom<Vec<Fields>> for Records {
    type Error = serde_json::Error;

    fn try_from(fields: Vec<Fields>) -> Result<Self, Self::Error> {
        let mut records = fields.clone();
        // The only list in a record is its tags, whose order means nothing.
        let values = records.iter_mut().flat_map(Map::values_mut);
        for tags in values.filter(|value| value.is_array()) {
            *tags = json!({"$set": tags});
        }
        let pattern = json!({"$set": records}).try_into()?;
        Ok(Self { fields, pattern })
    }
}
