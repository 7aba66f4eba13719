//! The adapter protocol's methods, each as an operation of the tool.

use std::path::Path;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::rpc::{self, Request};
use serde_json::Value;

use crate::files::write_json;
use crate::finding::describe;
use crate::forms::instant;
use crate::level::tier_of;
use crate::memory::{embedding, fingerprint, merge::merge};
use crate::{Error, Host, Inspection, Tool};

impl Tool {
    pub(crate) fn handle(self, request: &Request) -> Result<Value, rpc::Error> {
        let host = &Host::default();
        let fingerprinted = |result: Result<String, Error>| {
            decide(result.map(|fingerprint| Fingerprint {
                fingerprint: Some(fingerprint),
            }))
        };
        match request.method.as_str() {
            Verify::NAME => request.answer(|params| self.verify(params)),
            ReadRegistry::NAME => request.answer(|params: ReadRegistry| {
                done(self.read_registry(&params.registry).map(drop))
            }),
            InstallSkills::NAME => request.answer(|params: InstallSkills| {
                let skills = self.install_skills(&params.cartridge, &params.into, host);
                decide(skills.map(|skills| Installed {
                    skills: Some(skills),
                }))
            }),
            Export::NAME => request.answer(|export: Export| {
                let result = self.export(&export).map(|()| Scrubbed::default());
                let leaks = match &result {
                    Err(Error::Refused { leaks, .. }) => Some(leaks.clone()),
                    _ => None,
                };
                decide(result).map(|decision| Decision {
                    detail: Scrubbed { leaks },
                    ..decision
                })
            }),
            Strip::NAME => request
                .answer(|params: Strip| done(self.strip(&params.cartridge, &params.out, host))),
            Learn::NAME => request.answer(|params: Learn| {
                done(self.learn(&params.cartridge, &params.codebase, params.record, host))
            }),
            Reindex::NAME => {
                request.answer(|params: Reindex| done(self.reindex(&params.cartridge, host)))
            }
            Import::NAME => request.answer(|params: Import| {
                let imported = self.import(&params.cartridge, params.native, host);
                decide(imported.map(|(native, quarantined)| Imported {
                    native: Some(native),
                    quarantined: Some(quarantined),
                }))
            }),
            Merge::NAME => request.answer(|params: Merge| {
                let records = Some(merge(params.existing.into_iter().chain(params.incoming)));
                decide(Ok(Merged { records }))
            }),
            FingerprintRecord::NAME => request.answer(|params: FingerprintRecord| {
                fingerprinted(Ok(fingerprint::of_record(&params.record)))
            }),
            Codebase::NAME => {
                request.answer(|params: Codebase| fingerprinted(self.fingerprint_codebase(&params)))
            }
            Embed::NAME => request.answer(|params: Embed| {
                let vector = Some(embedding::embed(&params.record).into());
                decide(Ok(Embedding { vector }))
            }),
            _ => self.handle_hosting(request),
        }
    }

    fn handle_hosting(self, request: &Request) -> Result<Value, rpc::Error> {
        let host = &Host::default();
        match request.method.as_str() {
            ProveNamespace::NAME => request.answer(|params: ProveNamespace| {
                done(self.prove_namespace(&params.publisher_id, &params.proof, time(&params.now)?))
            }),
            Handshake::NAME => request.answer(|params: Handshake| {
                let decision = decide(self.handshake(&params.cartridge, &params.host, host))?;
                Ok(Decision {
                    accepted: decision.accepted && decision.detail.error.is_none(),
                    ..decision
                })
            }),
            Run::NAME => request.answer(|params: Run| decide(self.run(&params, host))),
            AddRule::NAME => request.answer(|params: AddRule| {
                done(self.add_rule(&params.cartridge, params.rule, host))
            }),
            ProveLevel::NAME => request.answer(|params: ProveLevel| {
                let host = host_with(params.issuers, &params.now)?;
                let decision = decide(self.open_agent(&params.cartridge, &host).map(|agent| {
                    let level = agent.inspection.level();
                    let capabilities = agent.capabilities.into_iter();
                    let verified = capabilities.filter(|capability| capability.is_verified);
                    Proven {
                        level,
                        tier: level.map(|level| tier_of(level).to_owned()),
                        verified: Some(verified.map(|capability| capability.task_type).collect()),
                    }
                }))?;
                Ok(Decision {
                    accepted: decision.detail.level.is_some(),
                    ..decision
                })
            }),
            MakeCard::NAME => request.answer(|params: MakeCard| {
                let pem = &params.signing_key_pem;
                let card = self.agent_card(&params.cartridge, &params.url, pem, host);
                decide(card.map(|card| Card { card: Some(card) }))
            }),
            _ => self.handle_exchange(request),
        }
    }

    fn handle_exchange(self, request: &Request) -> Result<Value, rpc::Error> {
        let host = &Host::default();
        let written = |out: &Path, json: Result<Value, Error>| {
            done(json.and_then(|json| write_json(out, &json)))
        };
        match request.method.as_str() {
            WriteImage::NAME => request.answer(|params: WriteImage| {
                done(self.write_image(&params.cartridge, &params.tag, &params.out, host))
            }),
            VerifyImage::NAME => request.answer(|params: VerifyImage| {
                let inspection = self.inspect_image(&params.layout, host);
                Ok(decide_on(&inspection, Nothing {}))
            }),
            CheckDocument::NAME => request.answer(|params| self.check_document(params)),
            SignDocument::NAME => request.answer(|params: SignDocument| {
                let (pem, at) = (&params.signing_key_pem, &params.signed_at);
                let signed = self.sign_document(&params.document, &params.publisher_id, pem, at);
                written(&params.out, signed)
            }),
            Remix::NAME => request.answer(|params: Remix| {
                let draft = self.remix(&params.document, &params.id, &params.version, host);
                written(&params.out, draft)
            }),
            Staff::NAME => request.answer(|params: Staff| {
                let host = host_with(params.issuers, &params.now)?;
                let team = self.staff(&params.document, &params.cartridges, &host);
                decide(team.map(|team| Staffed { team: Some(team) }))
            }),
            Evaluate::NAME => request.answer(|params: Evaluate| {
                let holds = self.evaluate(&params.condition, &params.variables, &params.available);
                decide(holds.map(|holds| Evaluated { holds: Some(holds) }))
            }),
            Walk::NAME => request.answer(|params: Walk| {
                decide(self.walk(&params, host).map(|(tasks, halt)| Walked {
                    tasks: Some(tasks),
                    ended_by: Some(halt),
                }))
            }),
            Route::NAME => request
                .answer(|params: Route| decide(self.route(&params.document, &params.events, host))),
            BuildIndex::NAME => {
                request.answer(|params: BuildIndex| done(self.build_index(&params.folder, host)))
            }
            CompareRegistries::NAME => request.answer(|params: CompareRegistries| {
                done(self.compare_registries(&params.accepted, &params.folder))
            }),
            BuildSite::NAME => request.answer(|params: BuildSite| {
                done(self.build_site(&params.folder, &params.out, host))
            }),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn check_document(
        self,
        params: CheckDocument,
    ) -> Result<Decision<CheckedDocument>, rpc::Error> {
        self.with_registry(params.registry.as_deref(), &params.now, |host| {
            let inspection = self.inspect_document(&params.document, params.publish, &host);
            let (trust, digest) = (inspection.trust, inspection.digest.clone());
            decide_on(&inspection, CheckedDocument { trust, digest })
        })
    }

    fn verify(self, params: Verify) -> Result<Decision<Verified>, rpc::Error> {
        self.with_registry(params.registry.as_deref(), &params.now, |mut host| {
            host.local_keyid = params.local_keyid;
            let inspection = self.inspect(&params.cartridge, &host);
            let (trust, rom_digest) = (inspection.trust, inspection.digest.clone());
            decide_on(&inspection, Verified { trust, rom_digest })
        })
    }

    /// Decides as a host with this trust registry, unless the registry itself is refused.
    fn with_registry<T: Default>(
        self,
        registry: Option<&Path>,
        now: &str,
        then: impl FnOnce(Host) -> Decision<T>,
    ) -> Result<Decision<T>, rpc::Error> {
        match registry.map(|path| self.read_registry(path)).transpose() {
            Ok(registry) => Ok(then(Host {
                registry: registry.unwrap_or_default(),
                now: time(now)?,
                ..Host::default()
            })),
            Err(error) => decide(Err(error)),
        }
    }
}

fn host_with(issuers: Issuers, now: &str) -> Result<Host, rpc::Error> {
    Ok(Host {
        now: time(now)?,
        issuers,
        ..Host::default()
    })
}

fn time(text: &str) -> Result<time::OffsetDateTime, rpc::Error> {
    instant(text).ok_or(rpc::Error::invalid_params("now is not an RFC 3339 time"))
}

fn decide_on<T>(inspection: &Inspection, detail: T) -> Decision<T> {
    let findings = inspection.findings.iter();
    let failures = findings.filter(|finding| finding.is_failure());
    Decision {
        accepted: inspection.is_acceptable(),
        reasons: Some(failures.map(describe).collect()),
        detail,
    }
}

fn done(result: Result<(), Error>) -> Result<Decision<Nothing>, rpc::Error> {
    decide(result.map(|()| Nothing {}))
}

/// A refusal is an answer, and any other error is not.
fn decide<T: Default>(result: Result<T, Error>) -> Result<Decision<T>, rpc::Error> {
    match result {
        Ok(detail) => Ok(Decision {
            accepted: true,
            reasons: None,
            detail,
        }),
        Err(Error::Refused { failures, .. }) => Ok(Decision {
            reasons: Some(failures.iter().map(describe).collect()),
            ..Decision::default()
        }),
        Err(error) => Err(rpc::Error::internal(error)),
    }
}
