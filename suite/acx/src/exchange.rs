//! Scenarios about images, workflows, Agent Graphs and registries.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::dsse::Envelope;
use harnesscheck_protocol::json::same;
use harnesscheck_reports::show;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::documents::{Document, Folder};
use super::layout::{IMAGE_TAG, Layout};
use super::play::{NOW, Player, SIGNED_AT, set_up};
use super::recipe::Recipe;
use super::{builder, credentials, keys, layout, macros, observed, site};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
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
        issuers: credentials::Issuers,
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
    BuildIndex {
        folder: Folder,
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

impl Player<'_, '_, '_> {
    pub(super) fn exchange(&mut self, action: &Action) -> Result<(), CaseError> {
        let out = self.folder.join("out");
        match action {
            Action::WriteImage { cartridge } => {
                let (cartridge, built) = self.build(cartridge)?;
                let frozen = fs::read(&cartridge)?;
                self.variables
                    .push(("digest:cartridge".into(), built.rom_digest.into()));
                if self
                    .ask(&WriteImage {
                        cartridge,
                        tag: IMAGE_TAG.into(),
                        out: out.clone(),
                    })?
                    .is_some()
                {
                    match layout::read(&out, &frozen) {
                        Ok(image) => self.see(image),
                        Err(cause) => {
                            self.judge
                                .require(false, "an OCI image layout", cause.to_string())
                        }
                    }
                }
            }
            Action::VerifyImage { cartridge, layout } => {
                set_up(layout.write(&self.build(cartridge)?.0, &out))?;
                self.ask(&VerifyImage { layout: out })?;
            }
            Action::CheckDocument {
                document,
                publish,
                registry,
                now,
            } => {
                let registry = registry
                    .as_ref()
                    .map(|it| self.write_registry(it))
                    .transpose()?;
                let request = CheckDocument {
                    document: self.write(document)?,
                    publish: *publish,
                    registry,
                    now: now.as_deref().unwrap_or(NOW).into(),
                };
                let answer = self.consult(&request)?;
                // An unsigned draft is accepted with no verdict.
                self.judge.trust(
                    answer.accepted && answer.detail.trust.is_some(),
                    answer.detail.trust,
                );
            }
            Action::SignDocument { document } => self.sign(document)?,
            Action::Remix { document } => {
                let out = self.folder.join(document.name("out"));
                let request = Remix {
                    document: self.write(document)?,
                    id: "remixed".into(),
                    version: "0.1.0".into(),
                    out: out.clone(),
                };
                if self.ask(&request)?.is_some() {
                    // A draft that cannot be read is still something to judge.
                    let draft = read_json(&out);
                    self.judge
                        .require(draft.is_object(), "a draft in JSON", show(&draft));
                    self.see(draft);
                }
            }
            Action::Staff {
                document,
                cartridges,
                issuers,
            } => {
                let mut paths = Vec::new();
                for (label, recipe) in cartridges {
                    let path = self.folder.join(format!("given-{}.acx", paths.len() + 1));
                    self.variables.push((
                        format!("digest:{label}"),
                        set_up(builder::build(recipe, &path))?.rom_digest.into(),
                    ));
                    paths.push(path);
                }
                let request = Staff {
                    document: self.write(document)?,
                    cartridges: paths,
                    issuers: set_up(issuers.resolve())?,
                    now: NOW.into(),
                };
                self.consult(&request)?;
            }
            Action::Evaluate {
                condition,
                variables,
                available,
            } => {
                self.consult(&Evaluate {
                    condition: condition.clone(),
                    variables: variables.clone(),
                    available: available.clone(),
                })?;
            }
            Action::Walk {
                document,
                results,
                approved,
            } => {
                let request = Walk {
                    document: self.write(document)?,
                    results: results.clone(),
                    approved: approved.clone(),
                };
                let tasks = self.consult(&request)?.detail.tasks.unwrap_or_default();
                self.see(observed::Steps { steps: tasks.len() });
            }
            Action::Route { document, events } => {
                let request = Route {
                    document: self.write(document)?,
                    events: events
                        .iter()
                        .map(|it| macros::fill(it, &self.variables))
                        .collect(),
                };
                self.consult(&request)?;
            }
            Action::BuildIndex { folder } => self.index(folder)?,
            Action::CompareRegistries { folder, then } => {
                let (accepted, proposal) = (
                    self.lay_out(folder, "accepted")?,
                    self.lay_out(folder, "proposal")?,
                );
                set_up(then.write(&proposal, &mut self.variables))?;
                self.ask(&CompareRegistries {
                    accepted,
                    folder: proposal,
                })?;
            }
            Action::BuildSite { folder, then } => self.build_site(folder, then)?,
        }
        Ok(())
    }

    fn write(&mut self, document: &Document) -> Result<PathBuf, CaseError> {
        let path = self.folder.join(document.name("given"));
        let digest = set_up(document.write(&path, &self.variables))?;
        self.variables
            .push(("digest:document".into(), digest.into()));
        Ok(path)
    }

    fn lay_out(&mut self, folder: &Folder, name: &str) -> Result<PathBuf, CaseError> {
        let path = self.folder.join(name);
        set_up(folder.write(&path, &mut self.variables))?;
        Ok(path)
    }

    fn sign(&mut self, document: &Document) -> Result<(), CaseError> {
        let (out, signing_key_pem) = (
            self.folder.join(document.name("out")),
            keys::private_pem(keys::PUBLISHER),
        );
        let request = SignDocument {
            document: self.write(document)?,
            publisher_id: "com.example".into(),
            signing_key_pem,
            signed_at: SIGNED_AT.into(),
            out: out.clone(),
        };
        if self.ask(&request)?.is_none() {
            return Ok(());
        }
        // Each envelope gives way to the Statement in it, if the publisher's key signed that.
        let [expected, written] = [set_up(document.as_signed())?, read_json(&out)].map(|mut document| {
            if let Some(integrity) = document.get_mut("integrity").filter(|it| it.is_object()) {
                let envelope = Envelope::deserialize(&integrity["envelope"]).ok();
                let statement = envelope.as_ref().and_then(|it| serde_json::from_slice::<Value>(&it.open(&keys::named(keys::PUBLISHER).verifying_key()).ok()?).ok());
                integrity["envelope"] = json!({"payloadType": envelope.map(|it| it.payload_type), "statement": statement});
                integrity["publicKeyPem"] = integrity["publicKeyPem"].as_str().map(str::trim).into();
            }
            document
        });
        let parts = expected["integrity"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| {
                (
                    format!("integrity.{key}"),
                    value,
                    &written["integrity"][key],
                )
            });
        let (what, expected, saw) = { parts }
            .find(|(_, expected, saw)| !same(expected, saw))
            .unwrap_or(("the document".into(), &expected, &written));
        self.judge.require(
            same(expected, saw),
            format!("{what}: {}", show(expected)),
            show(saw),
        );
        Ok(())
    }

    fn index(&mut self, recipe: &Folder) -> Result<(), CaseError> {
        let folder = self.lay_out(recipe, "registry")?;
        let artifacts = |folder: &Path| {
            Vec::from_iter(
                recipe
                    .0
                    .values()
                    .map(|entry| fs::read(folder.join(&entry.path)).ok()),
            )
        };
        let before = artifacts(&folder);
        if self
            .ask(&BuildIndex {
                folder: folder.clone(),
            })?
            .is_none()
        {
            return Ok(());
        }
        self.judge.require(
            artifacts(&folder) == before,
            "artifacts and a ledger that indexing leaves as they were",
            "other bytes",
        );
        let (index, again) = (
            fs::read(folder.join("index.json")).ok(),
            self.lay_out(recipe, "another-copy")?,
        );
        self.ask(&BuildIndex {
            folder: again.clone(),
        })?;
        self.see(observed::Index {
            index: read_json(&folder.join("index.json")),
            is_repeatable: index == fs::read(again.join("index.json")).ok(),
        });
        Ok(())
    }

    fn build_site(&mut self, recipe: &Folder, then: &Folder) -> Result<(), CaseError> {
        let folder = self.lay_out(recipe, "registry")?;
        let indexed = self.context.call_first(&BuildIndex {
            folder: folder.clone(),
        })?;
        self.judge.require(
            indexed.accepted,
            "an index of the registry as it first is",
            show(&indexed.reasons),
        );
        set_up(then.write(&folder, &mut self.variables))?;
        let [out, again] = ["site", "site-again"].map(|name| self.folder.join(name));
        if indexed.accepted
            && self
                .ask(&BuildSite {
                    folder: folder.clone(),
                    out: out.clone(),
                })?
                .is_some()
        {
            self.ask(&BuildSite {
                folder: folder.clone(),
                out: again.clone(),
            })?;
            let entries = recipe
                .0
                .iter()
                .chain(&then.0)
                .filter(|(_, entry)| entry.is_artifact());
            let artifacts = entries.filter_map(|(label, entry)| {
                Some((&**label, fs::read(folder.join(&entry.path)).ok()?))
            });
            let site = site::describe(&out, &again, &artifacts.collect());
            self.judge.require(
                !site.copied.is_empty(),
                "a site that has the registry's artifacts",
                "none of them",
            );
            self.see(site);
        }
        Ok(())
    }
}

fn read_json(path: &Path) -> Value {
    fs::read(path)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}
