//! What `expect.sees` is about, where the suite adds to the answer what it found. The fields' names are public.

use std::collections::BTreeSet;

use harnesscheck_protocol::acx as wire;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Run {
    #[serde(flatten)]
    pub(crate) answer: wire::Ran,
    pub(crate) turns: usize,
    pub(crate) first_request: Option<Request>,
    #[schemars(extend("names" = "tool"))]
    pub(crate) order: Vec<String>,
    pub(crate) commands: Vec<Value>,
    /// Those of the commands whose answer was sent before the run ended.
    pub(crate) awaited: Vec<Value>,
    /// The most commands that were in flight together.
    pub(crate) most_at_once: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Request {
    pub(crate) text: String,
    #[schemars(extend("names" = "tool"))]
    pub(crate) tools: BTreeSet<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Load {
    #[serde(flatten)]
    pub(crate) answer: wire::Negotiated,
    pub(crate) has_its_skills: bool,
    pub(crate) has_learned: bool,
    pub(crate) keeps_its_digest: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Card {
    #[serde(flatten)]
    pub(crate) answer: wire::Card,
    pub(crate) is_signed: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Image {
    pub(crate) manifest: Value,
    pub(crate) is_the_file: bool,
    /// Wherever they are listed. Each of their layers has its `content`.
    pub(crate) referrers: Vec<Value>,
    /// The referrers that the fallback tag lists.
    pub(crate) fallback: Vec<Value>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Walk {
    #[serde(flatten)]
    pub(crate) answer: wire::Walked,
    pub(crate) steps: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Route {
    #[serde(flatten)]
    pub(crate) answer: wire::Routed,
    pub(crate) keeps_the_graph: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Index {
    pub(crate) index: Value,
    pub(crate) is_repeatable: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Site {
    pub(crate) scripts: Vec<String>,
    #[schemars(extend("names" = "label"))]
    pub(crate) copied: Vec<String>,
    pub(crate) rooted_links: Vec<String>,
    pub(crate) has_a_manifest: bool,
    pub(crate) is_repeatable: bool,
    pub(crate) pages: Vec<String>,
    pub(crate) has_a_private_key: bool,
    /// The `action` of each form that posts.
    pub(crate) posts_to: Vec<String>,
    /// The text of each file that is no artifact.
    pub(crate) other_files: Vec<String>,
}
