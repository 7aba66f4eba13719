//! The tool behind the adapter protocol.

use std::path::Path;

use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use serde_json::Value;

use crate::level::tier_of;
use crate::memory::{embedding, fingerprint, merge::merge};
use crate::shape::instant;
use crate::writing::replace_with_json;
use crate::{Error, Finding, Host, Inspection, Tool};

/// Answers the methods of the `acx` family.
#[derive(Debug, Clone, Copy, Default)]
pub struct Service {
    pub(crate) tool: Tool,
}

impl Service {
    pub fn support() -> Support {
        Support {
            features: [LOCAL_HASH_128, "registrar", "route-events", "remix"]
                .map(String::from)
                .into(),
            ..Support::default()
        }
    }

    pub fn handle(self, request: &Request) -> Result<Value, rpc::Error> {
        let (tool, host) = (self.tool, &Host::default());
        let fingerprinted = |result: Result<String, Error>| {
            decide(result.map(|it| Fingerprint {
                fingerprint: Some(it),
            }))
        };
        match request.method.as_str() {
            Verify::NAME => request.answer(|params| self.verify(params)),
            ReadRegistry::NAME => {
                request.answer(|it: ReadRegistry| done(tool.read_registry(&it.registry).map(drop)))
            }
            InstallSkills::NAME => request.answer(|it: InstallSkills| {
                let skills = tool.install_skills(&it.cartridge, &it.into, host);
                decide(skills.map(|skills| Installed {
                    skills: Some(skills),
                }))
            }),
            Export::NAME => request.answer(|export: Export| {
                let result = tool.export(&export).map(|()| Scrubbed::default());
                let leaks = match &result {
                    Err(Error::Refused { leaks, .. }) => Some(leaks.clone()),
                    _ => None,
                };
                decide(result).map(|decision| Decision {
                    detail: Scrubbed { leaks },
                    ..decision
                })
            }),
            Strip::NAME => {
                request.answer(|it: Strip| done(tool.strip(&it.cartridge, &it.out, host)))
            }
            Learn::NAME => request
                .answer(|it: Learn| done(tool.learn(&it.cartridge, &it.codebase, it.record, host))),
            Reindex::NAME => request.answer(|it: Reindex| done(tool.reindex(&it.cartridge, host))),
            Import::NAME => request.answer(|it: Import| {
                decide(
                    tool.import(&it.cartridge, it.native, host)
                        .map(|(native, quarantined)| Imported {
                            native: Some(native),
                            quarantined: Some(quarantined),
                        }),
                )
            }),
            Merge::NAME => request.answer(|it: Merge| {
                let records = Some(merge(it.existing.into_iter().chain(it.incoming)));
                decide(Ok(Merged { records }))
            }),
            FingerprintRecord::NAME => request.answer(|it: FingerprintRecord| {
                fingerprinted(Ok(fingerprint::of_record(&it.record)))
            }),
            Codebase::NAME => {
                request.answer(|it: Codebase| fingerprinted(tool.fingerprint_codebase(&it)))
            }
            Embed::NAME => request.answer(|it: Embed| {
                let vector = Some(embedding::embed(&it.record).into());
                decide(Ok(Embedding { vector }))
            }),
            _ => self.handle_hosting(request),
        }
    }

    fn handle_hosting(self, request: &Request) -> Result<Value, rpc::Error> {
        let (tool, host) = (self.tool, &Host::default());
        match request.method.as_str() {
            ProveNamespace::NAME => request.answer(|it: ProveNamespace| {
                done(tool.prove_namespace(&it.publisher_id, &it.proof, time(&it.now)?))
            }),
            Handshake::NAME => request.answer(|it: Handshake| {
                let decision = decide(tool.handshake(&it.cartridge, &it.host, host))?;
                Ok(Decision {
                    accepted: decision.accepted && decision.detail.error.is_none(),
                    ..decision
                })
            }),
            Run::NAME => request.answer(|it: Run| decide(tool.run(&it, host))),
            AddRule::NAME => {
                request.answer(|it: AddRule| done(tool.add_rule(&it.cartridge, it.rule, host)))
            }
            ProveLevel::NAME => request.answer(|it: ProveLevel| {
                let host = Host {
                    now: time(&it.now)?,
                    issuers: it.issuers,
                    ..Host::default()
                };
                let decision = decide(tool.meet(&it.cartridge, &host).map(|agent| {
                    let (level, verified) = (
                        agent.inspection.level(),
                        agent.capabilities.into_iter().filter(|it| it.is_verified),
                    );
                    Proven {
                        level,
                        tier: level.map(|it| tier_of(it).to_owned()),
                        verified: Some(verified.map(|it| it.task_type).collect()),
                    }
                }))?;
                Ok(Decision {
                    accepted: decision.detail.level.is_some(),
                    ..decision
                })
            }),
            MakeCard::NAME => request.answer(|it: MakeCard| {
                decide(
                    tool.agent_card(&it.cartridge, &it.url, &it.signing_key_pem, host)
                        .map(|card| Card { card: Some(card) }),
                )
            }),
            _ => self.handle_exchange(request),
        }
    }

    fn handle_exchange(self, request: &Request) -> Result<Value, rpc::Error> {
        let (tool, host) = (self.tool, &Host::default());
        let written = |out: &Path, json: Result<Value, Error>| {
            done(json.and_then(|json| replace_with_json(out, &json)))
        };
        match request.method.as_str() {
            WriteImage::NAME => request.answer(|it: WriteImage| {
                done(tool.write_image(&it.cartridge, &it.tag, &it.out, host))
            }),
            VerifyImage::NAME => request.answer(|it: VerifyImage| {
                Ok(decide_on(&tool.inspect_image(&it.layout, host), Nothing {}))
            }),
            CheckDocument::NAME => request.answer(|it: CheckDocument| {
                let registry = match it
                    .registry
                    .map(|path| tool.read_registry(&path))
                    .transpose()
                {
                    Ok(registry) => registry.unwrap_or_default(),
                    Err(error) => return decide(Err(error)),
                };
                let inspection = tool.inspect_document(
                    &it.document,
                    it.publish,
                    &Host {
                        registry,
                        now: time(&it.now)?,
                        ..Host::default()
                    },
                );
                Ok(decide_on(
                    &inspection,
                    CheckedDocument {
                        trust: inspection.trust,
                        digest: inspection.digest.clone(),
                    },
                ))
            }),
            SignDocument::NAME => request.answer(|it: SignDocument| {
                written(
                    &it.out,
                    tool.sign_document(
                        &it.document,
                        &it.publisher_id,
                        &it.signing_key_pem,
                        &it.signed_at,
                    ),
                )
            }),
            Remix::NAME => request.answer(|it: Remix| {
                written(&it.out, tool.remix(&it.document, &it.id, &it.version, host))
            }),
            Staff::NAME => request.answer(|it: Staff| {
                let host = Host {
                    now: time(&it.now)?,
                    issuers: it.issuers,
                    ..Host::default()
                };
                decide(
                    tool.staff(&it.document, &it.cartridges, &host)
                        .map(|team| Staffed { team: Some(team) }),
                )
            }),
            Evaluate::NAME => request.answer(|it: Evaluate| {
                decide(
                    tool.evaluate(&it.condition, &it.variables, &it.available)
                        .map(|holds| Evaluated { holds: Some(holds) }),
                )
            }),
            Walk::NAME => request.answer(|it: Walk| {
                decide(tool.walk(&it, host).map(|(tasks, halt)| Walked {
                    tasks: Some(tasks),
                    ended_by: Some(halt),
                }))
            }),
            Route::NAME => {
                request.answer(|it: Route| decide(tool.route(&it.document, &it.events, host)))
            }
            BuildIndex::NAME => {
                request.answer(|it: BuildIndex| done(tool.build_index(&it.folder, host)))
            }
            CompareRegistries::NAME => request.answer(|it: CompareRegistries| {
                done(tool.compare_registries(&it.accepted, &it.folder))
            }),
            BuildSite::NAME => {
                request.answer(|it: BuildSite| done(tool.build_site(&it.folder, &it.out, host)))
            }
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn verify(self, params: Verify) -> Result<Decision<Verified>, rpc::Error> {
        let registry = match params
            .registry
            .map(|path| self.tool.read_registry(&path))
            .transpose()
        {
            Ok(registry) => registry.unwrap_or_default(),
            Err(error) => return decide(Err(error)),
        };
        let host = Host {
            registry,
            now: time(&params.now)?,
            local_keyid: params.local_keyid,
            ..Host::default()
        };
        let inspection = self.tool.inspect(&params.cartridge, &host);
        Ok(decide_on(
            &inspection,
            Verified {
                trust: inspection.trust,
                rom_digest: inspection.digest.clone(),
            },
        ))
    }
}

fn time(text: &str) -> Result<time::OffsetDateTime, rpc::Error> {
    instant(text).ok_or(rpc::Error::invalid_params("now is not an RFC 3339 time"))
}

fn decide_on<T>(inspection: &Inspection, detail: T) -> Decision<T> {
    let failures = inspection.findings.iter().filter(|it| it.is_failure());
    Decision {
        accepted: inspection.is_acceptable(),
        reasons: Some(failures.map(Finding::to_string).collect()),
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
            reasons: Some(failures.iter().map(Finding::to_string).collect()),
            ..Decision::default()
        }),
        Err(error) => Err(rpc::Error::internal(error)),
    }
}
