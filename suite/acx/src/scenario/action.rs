//! The method that a case calls, and what it is given.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::acx::{Agent, Codebase, Record};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::inputs::{Document, Folder, Host, Issuers, Layout, Lesson, Proof};
use super::recipe::Recipe;

/// The method that a case calls, and what it is given.
#[derive(Deserialize, JsonSchema)]
#[expect(clippy::large_enum_variant, reason = "one for each case")]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Action {
    Verify {
        cartridge: Recipe,
        registry: Option<Value>,
        now: Option<String>,
        /// The name of the verifying instance's own key.
        local_key: Option<String>,
    },
    ReadRegistry {
        registry: Value,
    },
    InstallSkills {
        cartridge: Recipe,
    },
    Export {
        agent: Agent,
        #[serde(default)]
        include_field_learned: bool,
    },
    Strip {
        cartridge: Recipe,
    },
    Learn {
        cartridge: Recipe,
        codebase: Codebase,
        record: Record,
        /// What is learned next, in order.
        #[serde(default)]
        then: Vec<Lesson>,
    },
    Reindex {
        cartridge: Recipe,
    },
    Import {
        cartridge: Recipe,
        codebase: Codebase,
        native: Vec<Record>,
    },
    Merge {
        existing: Vec<Record>,
        incoming: Vec<Record>,
    },
    FingerprintRecord {
        record: Record,
    },
    FingerprintCodebase {
        codebase: Codebase,
    },
    Embed {
        record: Record,
    },
    ProveNamespace {
        publisher: String,
        proof: Proof,
    },
    Handshake {
        cartridge: Recipe,
        host: Host,
    },
    Run {
        cartridge: Recipe,
        host: Host,
        host_limits: Option<Value>,
        /// Mission rules that are added before the run.
        #[serde(default)]
        rules: Vec<Value>,
    },
    /// The whole loading sequence.
    Load {
        cartridge: Recipe,
        host: Host,
        codebase: Codebase,
        record: Record,
    },
    ProveLevel {
        cartridge: Recipe,
        issuers: Issuers,
    },
    MakeCard {
        cartridge: Recipe,
    },
    WriteImage {
        cartridge: Recipe,
    },
    VerifyImage {
        cartridge: Recipe,
        #[serde(default)]
        layout: Layout,
    },
    CheckDocument {
        document: Document,
        #[serde(default)]
        publish: bool,
        registry: Option<Value>,
        now: Option<String>,
    },
    SignDocument {
        document: Document,
    },
    Remix {
        document: Document,
    },
    Staff {
        document: Document,
        cartridges: BTreeMap<String, Recipe>,
        #[serde(default)]
        issuers: Issuers,
    },
    Evaluate {
        condition: Value,
        #[serde(default)]
        variables: Map<String, Value>,
        #[serde(default)]
        available: BTreeSet<String>,
    },
    Walk {
        document: Document,
        #[serde(default)]
        results: BTreeMap<String, Vec<Map<String, Value>>>,
        #[serde(default)]
        approved: BTreeSet<String>,
    },
    Route {
        document: Document,
        events: Vec<Value>,
    },
    /// With `then`, that is written over `folder` once it has an index, and the index is built again.
    BuildIndex {
        folder: Folder,
        #[serde(default)]
        then: Folder,
    },
    /// The proposal is a copy of `folder`, with `then` written over it.
    CompareRegistries {
        folder: Folder,
        then: Folder,
    },
    /// `then` is written over `folder` once that has its index.
    BuildSite {
        folder: Folder,
        #[serde(default)]
        then: Folder,
    },
}
