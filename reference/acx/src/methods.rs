//! The adapter protocol's methods, each as an operation of the tool.

use std::path::Path;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_reference_common::Finding;
use serde_json::Value;

use crate::files::write_json;
use crate::finding::describe;
use crate::forms::instant;
use crate::level::tier_of;
use crate::memory::{embedding, fingerprint, merge::merge};
use crate::{Error, Host, Inspection, Tool};

type Answer = Result<Value, rpc::Error>;

impl Tool {
    pub(crate) fn handle(self, request: &Request) -> Answer {
        let host = &Host::default();
        match request.method.as_str() {
            Verify::NAME => decide(request, |given| self.verify(given)),
            ReadRegistry::NAME => perform(request, |ReadRegistry { registry }| {
                self.read_registry(&registry).map(drop)
            }),
            InstallSkills::NAME => answer(request, |given| self.install_skills(&given, host)),
            Export::NAME => decide(request, |given: Export| match self.export(&given) {
                Err(Error::Refused { failures, leaks }) => {
                    let (leaks, own_key_pem) = (Some(leaks), None);
                    Ok(refusal(&failures, Exported { leaks, own_key_pem }))
                }
                written => written.map(|()| acceptance(Exported::default())),
            }),
            Strip::NAME => perform(request, |Strip { cartridge, out }| {
                self.strip(&cartridge, &out, host)
            }),
            Learn::NAME => perform(request, |given| self.learn(given, host)),
            Reindex::NAME => perform(request, |given| self.reindex(&given, host)),
            Import::NAME => answer(request, |given| self.import(given, host)),
            Merge::NAME => answer(request, |Merge { existing, incoming }| {
                let records = Some(merge(existing.into_iter().chain(incoming)));
                Ok(Merged { records })
            }),
            FingerprintRecord::NAME => answer(request, |FingerprintRecord { record }| {
                let fingerprint = Some(fingerprint::of_record(&record));
                Ok(Fingerprint { fingerprint })
            }),
            Codebase::NAME => answer(request, |codebase| {
                let fingerprint = Some(self.fingerprint_codebase(&codebase)?);
                Ok(Fingerprint { fingerprint })
            }),
            Embed::NAME => answer(request, |Embed { record }| {
                let vector = Some(embedding::embed(&record).into());
                Ok(Embedding { vector })
            }),

            ProveNamespace::NAME => perform(request, |given| self.prove_namespace(&given)),
            Handshake::NAME => decide(request, |given| {
                let mut decision = acceptance(self.handshake(&given, host)?);
                decision.accepted = decision.detail.error.is_none();
                Ok(decision)
            }),
            Run::NAME => answer(request, |given| self.run(&given, host)),
            AddRule::NAME => perform(request, |given| self.add_rule(given, host)),
            ProveLevel::NAME => decide(request, |given| self.prove_level(given)),
            MakeCard::NAME => answer(request, |given| self.agent_card(&given, host)),

            WriteImage::NAME => perform(request, |given: WriteImage| {
                self.write_image(&given.cartridge, &given.tag, &given.out, host)
            }),
            VerifyImage::NAME => decide(request, |VerifyImage { layout }| {
                Ok(verdict(&self.inspect_image(&layout, host), Nothing {}))
            }),
            CheckDocument::NAME => decide(request, |given: CheckDocument| {
                let host = self.host_at(&given.now, given.registry.as_deref())?;
                let inspection = self.inspect_document(&given.document, given.publish, &host);
                let (trust, digest) = (inspection.trust, inspection.digest.clone());
                Ok(verdict(&inspection, CheckedDocument { trust, digest }))
            }),
            SignDocument::NAME => perform(request, |given: SignDocument| {
                let (pem, at) = (&given.signing_key_pem, &given.signed_at);
                let signed = self.sign_document(&given.document, &given.publisher_id, pem, at)?;
                write_json(&given.out, &signed)
            }),
            Remix::NAME => perform(request, |given| self.remix(&given, host)),
            Staff::NAME => answer(request, |given: Staff| {
                let mut host = self.host_at(&given.now, None)?;
                host.issuers = given.issuers.clone();
                self.staff(&given, &host)
            }),
            Evaluate::NAME => answer(request, |given| self.evaluate(&given)),
            Walk::NAME => answer(request, |given| {
                let (tasks, ended_by) = Some(self.walk(&given, host)?).unzip();
                Ok(Walked { tasks, ended_by })
            }),
            Route::NAME => answer(request, |given| self.route(&given, host)),
            BuildIndex::NAME => perform(request, |BuildIndex { folder }| {
                self.build_index(&folder, host)
            }),
            CompareRegistries::NAME => perform(request, |given| self.compare_registries(&given)),
            BuildSite::NAME => perform(request, |given| self.build_site(&given, host)),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn verify(self, given: Verify) -> Result<Decision<Verified>, Error> {
        let mut host = self.host_at(&given.now, given.registry.as_deref())?;
        host.local_keyid = given.local_keyid;
        let inspection = self.inspect(&given.cartridge, &host);
        let (trust, rom_digest) = (inspection.trust, inspection.digest.clone());
        Ok(verdict(&inspection, Verified { trust, rom_digest }))
    }

    fn prove_level(self, given: ProveLevel) -> Result<Decision<Proven>, Error> {
        let mut host = self.host_at(&given.now, None)?;
        host.issuers = given.issuers;
        let agent = self.open_agent(&given.cartridge, &host)?;
        let level = agent.inspection.level();
        let capabilities = agent.capabilities.into_iter();
        let verified = capabilities.filter(|capability| capability.is_verified);
        let mut decision = acceptance(Proven {
            level,
            tier: level.map(|level| tier_of(level).to_owned()),
            verified: Some(verified.map(|capability| capability.task_type).collect()),
        });
        decision.accepted = level.is_some();
        Ok(decision)
    }

    /// A host with this trust registry, unless the registry itself is refused.
    fn host_at(self, now: &str, registry: Option<&Path>) -> Result<Host, Error> {
        let registry = registry.map(|path| self.read_registry(path)).transpose()?;
        Ok(Host {
            registry: registry.unwrap_or_default(),
            now: instant(now).ok_or(Error::Now)?,
            ..Host::default()
        })
    }
}

fn acceptance<T>(detail: T) -> Decision<T> {
    Decision {
        accepted: true,
        reasons: None,
        detail,
    }
}

/// Its reasons are the failures among `findings`.
fn refusal<T>(findings: &[Finding], detail: T) -> Decision<T> {
    let failures = findings.iter().filter(|finding| finding.is_failure());
    Decision {
        accepted: false,
        reasons: Some(failures.map(describe).collect()),
        detail,
    }
}

/// What is accepted may still have failures, as it does with a revoked level.
fn verdict<T>(inspection: &Inspection, detail: T) -> Decision<T> {
    Decision {
        accepted: inspection.is_acceptable(),
        ..refusal(&inspection.findings, detail)
    }
}

/// A refusal is an answer, and any other error is not.
fn decide<T: Default, M: Method<Result = Decision<T>>>(
    request: &Request,
    act: impl FnOnce(M) -> Result<Decision<T>, Error>,
) -> Answer {
    request.answer(|params| match act(params) {
        Err(Error::Refused { failures, .. }) => Ok(refusal(&failures, T::default())),
        Err(error @ Error::Now) => Err(rpc::Error::invalid_params(error)),
        decided => decided.map_err(rpc::Error::internal),
    })
}

/// For a method that accepts whenever it has a result.
fn answer<T: Default, M: Method<Result = Decision<T>>>(
    request: &Request,
    act: impl FnOnce(M) -> Result<T, Error>,
) -> Answer {
    decide(request, |params| act(params).map(acceptance))
}

/// For a method whose answer has no detail.
fn perform<M: Method<Result = Decision<Nothing>>>(
    request: &Request,
    act: impl FnOnce(M) -> Result<(), Error>,
) -> Answer {
    answer(request, |params| act(params).map(|()| Nothing {}))
}
