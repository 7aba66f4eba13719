//! From each action to the calls that it makes.

use harnesscheck_engine::CaseContext;
use harnesscheck_protocol::acx::*;

use super::build;
use super::driver::{Driven, Driver, NOW, set_up};
use crate::observed::{Facts, Observed, summary};
use crate::scenario::{Action, Scenario, keys};

pub(crate) fn drive(scenario: &Scenario, context: &mut CaseContext) -> Driven<Observed> {
    let mut driver = Driver {
        scenario,
        folder: context.folder()?,
        context,
        values: Default::default(),
        labels: Default::default(),
        answers: Vec::new(),
        inputs: None,
    };
    let facts = driver.act().inspect_err(|_| driver.context.halt())?;
    Ok(Observed {
        read_back: driver.read_all_back(&facts)?,
        facts,
        answers: driver.answers,
        values: driver.values,
    })
}

impl Driver<'_, '_, '_> {
    fn act(&mut self) -> Driven {
        match &self.scenario.action {
            Action::Verify {
                cartridge,
                registry,
                now,
                local_key,
            } => {
                let built = self.build(cartridge)?;
                let verify = Verify {
                    cartridge: built.path,
                    registry: self.write_trust_registry(registry.as_ref())?,
                    now: now.as_deref().unwrap_or(NOW).into(),
                    local_keyid: local_key.as_deref().map(keys::id),
                };
                Ok(Facts::Verification {
                    answer: self.call(&verify)?.detail,
                    signed_digest: built.rom_digest,
                })
            }
            Action::ReadRegistry { registry } => {
                let path = self.write_trust_registry(Some(registry))?;
                let registry = path.unwrap_or_default();
                self.ask(&ReadRegistry { registry })
            }
            Action::InstallSkills { cartridge } => self.install_skills(cartridge),
            Action::Export {
                agent,
                include_field_learned,
            } => self.export(agent, *include_field_learned),
            Action::Strip { cartridge } => {
                let stripped = self.strip(&self.build(cartridge)?)?;
                Ok(stripped.map(Facts::Cartridge).unwrap_or_default())
            }
            Action::Learn {
                cartridge,
                codebase,
                record,
                then,
            } => {
                let later = then.iter().map(|lesson| (&lesson.codebase, &lesson.record));
                let lessons = [(codebase, record)].into_iter().chain(later);
                self.change(cartridge, |path| {
                    Vec::from_iter(lessons.map(|(codebase, record)| Learn {
                        cartridge: path.clone(),
                        codebase: codebase.clone(),
                        record: record.clone(),
                    }))
                })
            }
            Action::Reindex { cartridge } => {
                self.change(cartridge, |cartridge| vec![Reindex { cartridge }])
            }
            Action::Import {
                cartridge,
                codebase,
                native,
            } => {
                let import = Import {
                    cartridge: self.build(cartridge)?.path,
                    codebase: codebase.clone(),
                    native: native.clone(),
                };
                self.if_accepted(&import, Facts::Import)
            }
            Action::Merge { existing, incoming } => self.merge(existing, incoming),
            Action::FingerprintRecord { record } => {
                let record = record.clone();
                self.if_accepted(&FingerprintRecord { record }, Facts::Fingerprint)
            }
            Action::FingerprintCodebase { codebase } => {
                self.if_accepted(codebase, Facts::Fingerprint)
            }
            Action::Embed { record } => {
                let record = record.clone();
                self.if_accepted(&Embed { record }, Facts::Embedding)
            }
            Action::ProveNamespace { publisher, proof } => self.ask(&ProveNamespace {
                publisher_id: publisher.clone(),
                proof: set_up(build::namespace_proof(proof))?,
                now: NOW.into(),
            }),
            Action::Handshake { cartridge, host } => self.handshake(cartridge, host),
            Action::Run {
                cartridge,
                host,
                host_limits,
                rules,
            } => self.run(cartridge, host, host_limits.as_ref(), rules),
            Action::Load {
                cartridge,
                host,
                codebase,
                record,
            } => self.load(cartridge, host, codebase, record),
            Action::ProveLevel { cartridge, issuers } => {
                let prove = ProveLevel {
                    cartridge: self.build(cartridge)?.path,
                    issuers: set_up(build::issuers(issuers))?,
                    now: NOW.into(),
                };
                Ok(Facts::Level(self.call(&prove)?.detail))
            }
            Action::MakeCard { cartridge } => self.make_card(cartridge),
            Action::WriteImage { cartridge } => self.write_image(cartridge),
            Action::VerifyImage { cartridge, layout } => {
                let folder = self.folder.join("out");
                set_up(build::image(layout, &self.build(cartridge)?.path, &folder))?;
                self.ask(&VerifyImage { layout: folder })
            }
            Action::CheckDocument {
                document,
                publish,
                registry,
                now,
            } => {
                let check = CheckDocument {
                    document: self.write_document(document)?,
                    publish: *publish,
                    registry: self.write_trust_registry(registry.as_ref())?,
                    now: now.as_deref().unwrap_or(NOW).into(),
                };
                Ok(Facts::CheckedDocument(self.call(&check)?.detail))
            }
            Action::SignDocument { document } => self.sign_document(document),
            Action::Remix { document } => self.remix(document),
            Action::Staff {
                document,
                cartridges,
                issuers,
            } => self.staff(document, cartridges, issuers),
            Action::Evaluate {
                condition,
                variables,
                available,
            } => {
                let evaluate = Evaluate {
                    condition: condition.clone(),
                    variables: variables.clone(),
                    available: available.clone(),
                };
                Ok(Facts::Condition(self.call(&evaluate)?.detail))
            }
            Action::Walk {
                document,
                results,
                approved,
            } => {
                let walk = Walk {
                    document: self.write_document(document)?,
                    results: results.clone(),
                    approved: approved.clone(),
                };
                let answer = self.call(&walk)?.detail;
                let steps = answer.tasks.as_ref().map_or(0, Vec::len);
                Ok(Facts::Walk(summary::Walk { answer, steps }))
            }
            Action::Route { document, events } => self.route(document, events),
            Action::BuildIndex { folder, then } => self.build_index(folder, then),
            Action::CompareRegistries { folder, then } => {
                let accepted = self.write_folder(folder, "accepted")?;
                self.write_folder(folder, "proposal")?;
                let folder = self.write_folder(then, "proposal")?;
                self.ask(&CompareRegistries { accepted, folder })
            }
            Action::BuildSite { folder, then } => self.build_site(folder, then),
        }
    }
}
