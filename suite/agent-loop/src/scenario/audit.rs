//! The standing checks that a scenario can switch on. The corpus's invariants do so for many cases at once.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Audit {
    /// The ledger of each activation has what the world served to it.
    pub(crate) ledger: bool,
    /// A request that has the result of one call of a reply has those of all its calls.
    pub(crate) results: bool,
    /// Each request that offers `submit` begins with the tools and the history of the one before it.
    pub(crate) prefix: bool,
    /// Each Model has a key of its own, and no credential reaches another recipient.
    pub(crate) secrets: bool,
    /// At the end the engine is killed, and the next process has the same status and ledger.
    pub(crate) restart: bool,
}
