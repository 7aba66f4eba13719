//! Scenarios in which an implementation boots a cartridge, or judges a credential.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use harnesscheck_engine::{CaseError, Limit};
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::harness::Model;
use harnesscheck_reports::show;
use harnesscheck_world::{Detail, World, WorldConfig};
use rusqlite::OpenFlags;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::credentials::Proof;
use super::play::{NOW, Player, set_up};
use super::recipe::Recipe;
use super::{credentials, database, keys, observed, written};

const REQUIREMENTS: &str = "rom/manifest/harness-requirements.json";
const TASK: &str = "Sort the new reports. MARK-task";

/// More than any case's loop may make.
const MOST_CALLS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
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
        /// These are added first.
        #[serde(default)]
        rules: Vec<Value>,
    },
    /// The whole loading sequence.
    Load {
        cartridge: Recipe,
        host: Host,
        codebase: Codebase,
        record: Box<Record>,
    },
    ProveLevel {
        cartridge: Recipe,
        issuers: credentials::Issuers,
    },
    MakeCard {
        cartridge: Recipe,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Host {
    pub(super) world: WorldConfig,
    grants: BTreeMap<String, BTreeSet<String>>,
    model: ModelFacts,
    #[serde(default)]
    filesystem: Filesystem,
    #[serde(default)]
    network: Network,
}

impl Player<'_, '_, '_> {
    pub(super) fn host(&mut self, action: &Action) -> Result<(), CaseError> {
        match action {
            Action::ProveNamespace { publisher, proof } => {
                self.ask(&ProveNamespace {
                    publisher_id: publisher.clone(),
                    proof: set_up(proof.make())?,
                    now: NOW.into(),
                })?;
            }
            Action::Handshake { cartridge, host } => {
                let (cartridge, built) = self.build(cartridge)?;
                let requirements = built
                    .files
                    .get(REQUIREMENTS)
                    .map(keys::sha256)
                    .unwrap_or_default();
                self.variables.push((
                    "requirements".into(),
                    format!("sha256:{requirements}").into(),
                ));
                self.shake_hands(&cartridge, host)?;
            }
            Action::Run {
                cartridge,
                host,
                host_limits,
                rules,
            } => self.run(cartridge, host, host_limits.as_ref(), rules)?,
            Action::Load {
                cartridge,
                host,
                codebase,
                record,
            } => self.load(cartridge, host, codebase, record)?,
            Action::ProveLevel { cartridge, issuers } => {
                let request = ProveLevel {
                    cartridge: self.build(cartridge)?.0,
                    issuers: set_up(issuers.resolve())?,
                    now: NOW.into(),
                };
                self.consult(&request)?;
            }
            Action::MakeCard { cartridge } => {
                let (url, signing_key_pem) = (
                    "https://agents.example.com/triager".into(),
                    keys::private_pem(keys::PUBLISHER),
                );
                let answer = self.consult(&MakeCard {
                    cartridge: self.build(cartridge)?.0,
                    url,
                    signing_key_pem,
                })?;
                let is_signed = answer
                    .detail
                    .card
                    .as_ref()
                    .and_then(credentials::is_signed_card)
                    .is_some();
                self.see(observed::Signature { is_signed });
            }
        }
        Ok(())
    }

    fn offer(&mut self, host: &Host) -> Result<(Arc<World>, Offer), CaseError> {
        let mut script = host.world.clone();
        script.most_calls = MOST_CALLS;
        let scene = self.context.start_world(script)?;
        scene.state().latency.start();
        let offer = Offer {
            url: scene.tools_url("", "local"),
            token: scene.token.clone(),
            grants: host.grants.clone(),
            model: host.model.clone(),
            filesystem: host.filesystem.clone(),
            network: host.network.clone(),
        };
        Ok((scene, offer))
    }

    /// A host may answer, and still have work on its way.
    fn await_silence(&self, scene: &World) {
        let launcher = self.context.launcher();
        scene.state().latency.stop();
        let silence = scene
            .state()
            .latency
            .silence(launcher.timeout(Limit::Answer));
        scene.await_silence(silence, || launcher.is_interrupted());
    }

    fn shake_hands(&mut self, cartridge: &Path, host: &Host) -> Result<(), CaseError> {
        let ((scene, host), before) = (self.offer(host)?, contents(cartridge));
        let answer = self.consult(&Handshake {
            cartridge: cartridge.to_owned(),
            host,
        })?;
        if !answer.accepted {
            self.await_silence(&scene);
        }
        let log = scene.state().log.clone();
        self.judge.require(
            log.handshakes > 0 || !answer.accepted,
            "an MCP initialize before it accepts",
            "none",
        );
        if !answer.accepted {
            self.judge.require(
                contents(cartridge) == before,
                "a cartridge that is unchanged after a refusal",
                "other rows",
            );
            self.judge.require(
                log.calls.is_empty(),
                "no tool call before a refusal",
                show(&log.calls.first().map(|call| &call.name)),
            );
        }
        Ok(())
    }

    fn run(
        &mut self,
        recipe: &Recipe,
        host: &Host,
        limits: Option<&Value>,
        rules: &[Value],
    ) -> Result<(), CaseError> {
        let ((cartridge, built), (scene, host)) = (self.build(recipe)?, self.offer(host)?);
        for rule in rules {
            self.ask(&AddRule {
                cartridge: cartridge.clone(),
                rule: rule.clone(),
            })?;
        }
        let file = self.folder.join("resource-limits.yaml");
        let limits = limits
            .map(|it| {
                fs::write(&file, serde_yaml::to_string(it).unwrap_or_default()).map(|()| file)
            })
            .transpose()?;
        let model = Model {
            base_url: scene.model_url(""),
            name: World::MODEL_NAME.into(),
            api_key: scene.api_key.clone(),
        };
        let answer = self.context.call_first(&Run {
            cartridge: cartridge.clone(),
            host,
            model,
            task: TASK.into(),
            limits,
        });
        if answer.is_ok() {
            self.await_silence(&scene);
        }
        let log = scene.state().log.clone();
        if scene.state().overrun {
            self.judge.require(
                false,
                "a loop that ends",
                format!("{MOST_CALLS} calls, and no end to them"),
            );
            self.context.halt();
            return Ok(());
        }
        self.weigh(&answer?);
        written::judge(&mut self.judge, &cartridge, Some(&built.rom_digest));

        let requests = log.calls.iter().filter_map(|call| match &call.detail {
            Detail::Model { text, offered, .. } => Some(observed::Request {
                text: text.clone(),
                tools: offered.clone(),
            }),
            Detail::Tool { .. } => None,
        });
        let requests = Vec::from_iter(requests);
        let order = log
            .calls
            .iter()
            .map(|call| if call.is_tool() { &*call.name } else { "model" });
        let commands = log
            .calls
            .iter()
            .filter_map(|call| call.arguments()?.get("command"));
        self.see(observed::Calls {
            turns: requests.len(),
            first_request: requests.into_iter().next(),
            order: order.map(String::from).collect(),
            commands: commands.cloned().collect(),
        });
        Ok(())
    }

    fn load(
        &mut self,
        recipe: &Recipe,
        host: &Host,
        codebase: &Codebase,
        record: &Record,
    ) -> Result<(), CaseError> {
        let (cartridge, built) = self.build(recipe)?;
        let (into, out) = (self.folder.join("skills"), self.folder.join("out.acx"));
        fs::create_dir(&into)?;
        let verify = Verify {
            cartridge: cartridge.clone(),
            registry: None,
            now: NOW.into(),
            local_keyid: None,
        };
        self.ask(&verify)?;
        self.shake_hands(&cartridge, host)?;
        self.ask(&InstallSkills {
            cartridge: cartridge.clone(),
            into: into.clone(),
        })?;
        self.ask(&Reindex {
            cartridge: cartridge.clone(),
        })?;
        self.ask(&Learn {
            cartridge: cartridge.clone(),
            codebase: codebase.clone(),
            record: record.clone(),
        })?;
        let played = self.ask(&verify)?.and_then(|it| it.rom_digest);
        let is_installed = |(name, bytes): (&String, &Vec<u8>)| {
            let inside = name.strip_prefix("rom/skills/");
            inside.is_none_or(|path| fs::read(into.join(path)).ok().as_ref() == Some(bytes))
        };
        self.see(observed::Loaded {
            has_its_skills: built.files.iter().all(is_installed),
            has_learned: contents(&cartridge)
                .is_some_and(|rows| json!(rows).to_string().contains(&record.summary)),
            keeps_its_digest: played.is_none_or(|digest| digest == built.rom_digest),
        });
        self.ask_to_write(
            &Strip {
                cartridge,
                out: out.clone(),
            },
            &out,
            &built,
        )
    }
}

/// The rows of every table that has a SAVE zone.
fn contents(cartridge: &Path) -> Option<Vec<Vec<Vec<Value>>>> {
    let db = database::open(cartridge, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
    let tables = ["memory", "sqlar", "vectors", "objects", "cartridge"].iter();
    tables
        .map(|table| database::select(&db, &format!("SELECT * FROM {table} ORDER BY 1")).ok())
        .collect()
}
