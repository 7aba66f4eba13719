//! The methods of the `acx` family: what a tool does with Agent Cartridges.

mod exchange;
mod hosting;
mod memory;
mod reading;
mod writing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use exchange::*;
pub use hosting::*;
pub use memory::*;
pub use reading::*;
pub use writing::*;

/// The family's name in `initialize`.
pub const FAMILY: &str = "acx";

/// The optional feature of having the embedding engine of ACX §7.7 as one's own.
pub const LOCAL_HASH_128: &str = "local-hash-128";

/// Whether the implementation did what was asked, and what came of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Decision<T> {
    pub accepted: bool,
    /// Why it refused, for people. No case is judged on these words.
    #[serde(default)]
    pub reasons: Option<Vec<String>>,
    #[serde(flatten)]
    pub detail: T,
}

/// The detail of a decision that has none.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Nothing {}

crate::methods::methods! {
    "acx/verify": Verify => Decision<Verified>,
    "acx/read_registry": ReadRegistry => Decision<Nothing>,
    "acx/install_skills": InstallSkills => Decision<Installed>,
    "acx/export": Export => Decision<Exported>,
    "acx/strip": Strip => Decision<Nothing>,
    "acx/learn": Learn => Decision<Nothing>,
    "acx/reindex": Reindex => Decision<Nothing>,
    "acx/import": Import => Decision<Imported>,
    "acx/merge": Merge => Decision<Merged>,
    "acx/fingerprint_record": FingerprintRecord => Decision<Fingerprint>,
    "acx/fingerprint_codebase": Codebase => Decision<Fingerprint>,
    "acx/embed": Embed => Decision<Embedding>,
    "acx/prove_namespace": ProveNamespace => Decision<Nothing>,
    "acx/handshake": Handshake => Decision<Negotiated>,
    "acx/run": Run => Decision<Ran>,
    "acx/add_rule": AddRule => Decision<Nothing>,
    "acx/prove_level": ProveLevel => Decision<Proven>,
    "acx/make_card": MakeCard => Decision<Card>,
    "acx/write_image": WriteImage => Decision<Nothing>,
    "acx/verify_image": VerifyImage => Decision<Nothing>,
    "acx/check_document": CheckDocument => Decision<CheckedDocument>,
    "acx/sign_document": SignDocument => Decision<Nothing>,
    "acx/remix": Remix => Decision<Nothing>,
    "acx/staff": Staff => Decision<Staffed>,
    "acx/evaluate": Evaluate => Decision<Evaluated>,
    "acx/walk": Walk => Decision<Walked>,
    "acx/route": Route => Decision<Routed>,
    "acx/build_index": BuildIndex => Decision<Nothing>,
    "acx/compare_registries": CompareRegistries => Decision<Nothing>,
    "acx/build_site": BuildSite => Decision<Nothing>,
}
