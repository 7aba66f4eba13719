//! What `expect.sees` is about: each action's result, and what the judge found of what was done.

use std::collections::BTreeSet;

use harnesscheck_engine::Outline;
use harnesscheck_protocol::acx::{
    Card, CheckedDocument, Evaluated, Negotiated, Nothing, Proven, Ran, Routed, Staffed, Walked,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Act, exchange, hosting};

/// The calls that a run made.
#[derive(Serialize, JsonSchema)]
pub(super) struct Calls {
    pub(super) turns: usize,
    pub(super) first_request: Option<Request>,
    #[schemars(extend("names" = "tool"))]
    pub(super) order: Vec<String>,
    pub(super) commands: Vec<Value>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Request {
    pub(super) text: String,
    #[schemars(extend("names" = "tool"))]
    pub(super) tools: BTreeSet<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Loaded {
    pub(super) has_its_skills: bool,
    pub(super) has_learned: bool,
    pub(super) keeps_its_digest: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Signature {
    pub(super) is_signed: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Image {
    pub(super) manifest: Value,
    pub(super) is_the_file: bool,
    /// Each of their layers has its `content`.
    pub(super) referrers: Vec<Value>,
    /// The referrers that the fallback tag lists.
    pub(super) fallback: Vec<Value>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Steps {
    pub(super) steps: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Index {
    pub(super) index: Value,
    pub(super) is_repeatable: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Site {
    pub(super) scripts: Vec<String>,
    #[schemars(extend("names" = "label"))]
    pub(super) copied: Vec<String>,
    pub(super) rooted_links: Vec<String>,
    pub(super) has_a_manifest: bool,
    pub(super) is_repeatable: bool,
    pub(super) pages: Vec<String>,
    pub(super) has_a_private_key: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Both<Answered, Found> {
    #[serde(flatten)]
    answered: Answered,
    #[serde(flatten)]
    found: Found,
}

impl Act {
    pub(super) fn outline(&self) -> Outline {
        match self {
            Self::Core(_) => Outline::of::<Nothing>(),
            Self::Hosting(action) => action.outline(),
            Self::Exchange(action) => action.outline(),
        }
    }
}

impl hosting::Action {
    fn outline(&self) -> Outline {
        match self {
            Self::ProveNamespace { .. } => Outline::of::<Nothing>(),
            Self::Handshake { .. } => Outline::of::<Negotiated>(),
            Self::Run { .. } => Outline::of::<Both<Ran, Calls>>(),
            Self::Load { .. } => Outline::of::<Both<Negotiated, Loaded>>(),
            Self::ProveLevel { .. } => Outline::of::<Proven>(),
            Self::MakeCard { .. } => Outline::of::<Both<Card, Signature>>(),
        }
    }
}

impl exchange::Action {
    fn outline(&self) -> Outline {
        match self {
            Self::VerifyImage { .. }
            | Self::SignDocument { .. }
            | Self::CompareRegistries { .. } => Outline::of::<Nothing>(),
            Self::WriteImage { .. } => Outline::of::<Image>(),
            Self::CheckDocument { .. } => Outline::of::<CheckedDocument>(),
            Self::Remix { .. } => Outline::of::<Value>(),
            Self::Staff { .. } => Outline::of::<Staffed>(),
            Self::Evaluate { .. } => Outline::of::<Evaluated>(),
            Self::Walk { .. } => Outline::of::<Both<Walked, Steps>>(),
            Self::Route { .. } => Outline::of::<Routed>(),
            Self::BuildIndex { .. } => Outline::of::<Index>(),
            Self::BuildSite { .. } => Outline::of::<Site>(),
        }
    }
}
