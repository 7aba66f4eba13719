//! The actions in which an implementation boots a cartridge.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use harnesscheck_engine::Limit;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::harness::Model;
use harnesscheck_world::{Call, Detail, Tick, World};
use serde_json::Value;

use super::driver::{Driven, Driver, NOW};
use super::encoding::digest;
use super::inspect;
use crate::observed::{self, Facts, summary};
use crate::scenario::inputs::Host;
use crate::scenario::keys;
use crate::scenario::recipe::Recipe;

const REQUIREMENTS: &str = "rom/manifest/harness-requirements.json";
const TASK: &str = "Sort the new reports. MARK-task";

/// More than any case's loop may make.
const MOST_CALLS: usize = 200;

impl Driver<'_, '_, '_> {
    fn offer(&mut self, host: &Host) -> Driven<(Arc<World>, Offer)> {
        let mut config = host.world.clone();
        config.most_calls = MOST_CALLS;
        let world = self.context.start_world(config)?;
        world.state().latency.start();
        let offer = Offer {
            url: world.tools_url("", "local"),
            token: world.token.clone(),
            grants: host.grants.clone(),
            model: host.model.clone(),
            filesystem: host.filesystem.clone(),
            network: host.network.clone(),
        };
        Ok((world, offer))
    }

    /// A host may answer, and still have work on its way.
    fn await_silence(&self, world: &World) {
        let launcher = self.context.launcher();
        world.state().latency.stop();
        let limit = launcher.timeout(Limit::Answer);
        let silence = world.state().latency.silence(limit);
        world.await_silence(silence, || launcher.is_interrupted());
    }

    pub(super) fn handshake(&mut self, recipe: &Recipe, host: &Host) -> Driven {
        let built = self.build(recipe)?;
        let requirements = built.files.get(REQUIREMENTS).map(digest);
        let requirements = requirements.unwrap_or("sha256:".into());
        self.values.set("requirements_digest", requirements);
        let (handshake, answer) = self.negotiate(&built.path, host)?;
        Ok(Facts::Handshake(handshake, answer))
    }

    fn negotiate(&mut self, path: &Path, host: &Host) -> Driven<(observed::Handshake, Negotiated)> {
        let (world, host) = self.offer(host)?;
        let (cartridge, before) = (path.to_owned(), inspect::changeable_rows(path));
        let decision = self.call(&Handshake { cartridge, host })?;
        let handshake = if decision.accepted {
            let sent_initialize = world.state().log.handshakes > 0;
            observed::Handshake::Accepted { sent_initialize }
        } else {
            self.await_silence(&world);
            let calls = world.state().log.calls.clone();
            observed::Handshake::Refused {
                changed_the_cartridge: inspect::changeable_rows(path) != before,
                first_call: calls.first().map(|call| call.name.clone()),
            }
        };
        Ok((handshake, decision.detail))
    }

    pub(super) fn run(
        &mut self,
        recipe: &Recipe,
        host: &Host,
        limits: Option<&Value>,
        rules: &[Value],
    ) -> Driven {
        let built = self.build(recipe)?;
        let (world, host) = self.offer(host)?;
        for rule in rules {
            let (cartridge, rule) = (built.path.clone(), rule.clone());
            self.call(&AddRule { cartridge, rule })?;
        }
        let file = self.folder.join("resource-limits.yaml");
        if let Some(limits) = limits {
            fs::write(&file, serde_yaml::to_string(limits).unwrap_or_default())?;
        }
        let rules_added = self.answers.len();
        let decision = self.call(&Run {
            cartridge: built.path.clone(),
            host,
            model: Model {
                base_url: world.model_url(""),
                name: World::MODEL_NAME.into(),
                api_key: world.api_key.clone(),
            },
            task: TASK.into(),
            limits: limits.and(Some(file)),
        });
        let ended = world.tick();
        if decision.is_ok() {
            self.await_silence(&world);
        }
        let calls = world.state().log.calls.clone();
        if world.state().overrun {
            // The world cut the run off, so whatever the host then answered is not its own decision.
            self.answers.truncate(rules_added);
            self.context.halt();
            return Ok(Facts::EndlessRun(MOST_CALLS));
        }
        let summary = summarise(decision?.detail, &calls, ended);
        let written = self.read_back(&built.path, Some(&built));
        Ok(Facts::Run(summary, written))
    }

    /// The whole loading sequence of §8.5.
    pub(super) fn load(
        &mut self,
        recipe: &Recipe,
        host: &Host,
        codebase: &Codebase,
        record: &Record,
    ) -> Driven {
        let built = self.build(recipe)?;
        let (cartridge, into) = (|| built.path.clone(), self.folder.join("skills"));
        fs::create_dir(&into)?;
        let verify = Verify {
            cartridge: cartridge(),
            registry: None,
            now: NOW.into(),
            local_keyid: None,
        };
        self.call(&verify)?;
        let (handshake, answer) = self.negotiate(&built.path, host)?;
        self.call(&InstallSkills {
            cartridge: cartridge(),
            into: into.clone(),
        })?;
        self.call(&Reindex {
            cartridge: cartridge(),
        })?;
        self.call(&Learn {
            cartridge: cartridge(),
            codebase: codebase.clone(),
            record: record.clone(),
        })?;
        let verified = self.call(&verify)?;
        let last_digest = verified.detail.rom_digest.filter(|_| verified.accepted);
        let is_installed = |(path, bytes)| fs::read(into.join(path)).ok() == Some(bytes);
        let rows = inspect::changeable_rows(&built.path);
        let summary = summary::Load {
            answer,
            has_its_skills: built.skill_files().into_iter().all(is_installed),
            has_learned: rows.is_some_and(|rows| rows.contains(&record.summary)),
            keeps_its_digest: last_digest.is_none_or(|digest| digest == built.rom_digest),
        };
        Ok(Facts::Load {
            handshake,
            summary,
            stripped: self.strip(&built)?,
        })
    }

    pub(super) fn make_card(&mut self, recipe: &Recipe) -> Driven {
        let make = MakeCard {
            cartridge: self.build(recipe)?.path,
            url: "https://agents.example.com/triager".into(),
            signing_key_pem: keys::private_pem(keys::PUBLISHER),
        };
        let answer = self.call(&make)?.detail;
        let is_signed = answer.card.as_ref().is_some_and(inspect::is_signed_card);
        Ok(Facts::Card(summary::Card { answer, is_signed }))
    }
}

/// `ended` is when the adapter answered.
fn summarise(answer: Ran, calls: &[Call], ended: Tick) -> summary::Run {
    let first_request = calls.iter().find_map(|call| match &call.detail {
        Detail::Model { text, offered, .. } => Some(summary::Request {
            text: text.clone(),
            tools: offered.clone(),
        }),
        Detail::Tool { .. } => None,
    });
    let name = |call: &Call| if call.is_tool() { &call.name } else { "model" }.to_owned();
    let command = |call: &Call| call.arguments()?.get("command").cloned();
    let commands = || calls.iter().filter(|call| command(call).is_some());
    let is_answered = |call: &Call, by: Tick| call.answered.is_some_and(|answered| answered < by);
    let in_flight = |latest: &Call| {
        let earlier = commands().filter(|call| call.arrived <= latest.arrived);
        earlier
            .filter(|call| !is_answered(call, latest.arrived))
            .count()
    };
    let awaited = commands().filter(|call| is_answered(call, ended));
    summary::Run {
        answer,
        awaited: awaited.filter_map(command).collect(),
        most_at_once: commands().map(in_flight).max().unwrap_or(0),
        turns: calls.iter().filter(|call| !call.is_tool()).count(),
        first_request,
        order: calls.iter().map(name).collect(),
        commands: calls.iter().filter_map(command).collect(),
    }
}
