//! The tool behind the adapter protocol.

use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use serde_json::Value;

use crate::memory::{embedding, fingerprint, merge::merge};
use crate::shape::instant;
use crate::{Error, Finding, Host, Tool};

/// Answers the methods of the `acx` family.
#[derive(Debug, Clone, Copy, Default)]
pub struct Service {
    pub(crate) tool: Tool,
}

impl Service {
    pub fn support() -> Support {
        Support {
            features: [LOCAL_HASH_128.to_owned()].into(),
            ..Support::default()
        }
    }

    pub fn handle(self, request: &Request) -> Result<Value, rpc::Error> {
        let (tool, host) = (self.tool, &Host::default());
        let done = |result: Result<(), Error>| decide(result.map(|()| Nothing {}));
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
            now: instant(&params.now)
                .ok_or(rpc::Error::invalid_params("now is not an RFC 3339 time"))?,
            local_keyid: params.local_keyid,
        };
        let inspection = self.tool.inspect(&params.cartridge, &host);
        Ok(Decision {
            accepted: inspection.is_acceptable(),
            reasons: Some(
                inspection
                    .findings
                    .iter()
                    .filter(|it| it.is_failure())
                    .map(Finding::to_string)
                    .collect(),
            ),
            detail: Verified {
                trust: inspection.trust,
                rom_digest: inspection.rom_digest,
            },
        })
    }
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
