//! The actions that install from a cartridge, write one, or merge its records.

use std::fs;
use std::path::{Path, PathBuf};

use ed25519_dalek::VerifyingKey;
use ed25519_dalek::pkcs8::DecodePublicKey;
use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;

use super::build::{Built, SIGNED_AT};
use super::driver::{Driven, Driver};
use super::inspect;
use crate::observed::cartridge::{Cartridge, Readable};
use crate::observed::{Facts, Installation};
use crate::scenario::recipe::Recipe;
use crate::scenario::{Again, keys};

impl Driver<'_, '_, '_> {
    /// `given` is the cartridge that the one at `path` was made from.
    pub(super) fn read_back(&self, path: &Path, given: Option<&Built>) -> Readable<Cartridge> {
        let given_digest = given.map(|built| built.rom_digest.clone());
        let signer = keys::named(keys::PUBLISHER).verifying_key();
        inspect::cartridge(path, &signer, given_digest, &self.scenario.queries)
    }

    /// For a cartridge whose exporter made its own key.
    fn read_back_under(&self, path: &Path, own_key_pem: &str) -> Readable<Cartridge> {
        let signer = VerifyingKey::from_public_key_pem(own_key_pem.trim())
            .map_err(|cause| format!("own_key_pem is no Ed25519 key in SPKI PEM: {cause}"))?;
        inspect::cartridge(path, &signer, None, &self.scenario.queries)
    }

    pub(super) fn install_skills(&mut self, recipe: &Recipe) -> Driven {
        let built = self.build(recipe)?;
        let home = self.folder.join("home");
        // Deep enough that a path of a case which climbs out of it stays inside `home`.
        let into = home.join("agent/host/skills");
        fs::create_dir_all(&into)?;
        let install = InstallSkills {
            cartridge: built.path.clone(),
            into,
        };
        let mut listed = self.call(&install)?.detail.skills.unwrap_or_default();
        listed.sort();
        Ok(Facts::Installation(Installation {
            listed,
            given: built.skill_files(),
            found: inspect::files(&home, &install.into),
        }))
    }

    pub(super) fn export(&mut self, agent: &Agent, include_field_learned: bool) -> Driven {
        let export = Export {
            agent: agent.clone(),
            signing_key_pem: keys::private_pem(keys::PUBLISHER),
            signed_at: SIGNED_AT.into(),
            include_field_learned,
            out: self.folder.join("out.acx"),
        };
        let decision = self.call(&export)?;
        if decision.accepted {
            let written = match decision.detail.own_key_pem {
                Some(pem) => self.read_back_under(&export.out, &pem),
                None => self.read_back(&export.out, None),
            };
            return Ok(Facts::Cartridge(written));
        }
        Ok(Facts::RefusedExport {
            leaks: decision.detail.leaks.unwrap_or_default(),
            left_a_signature: inspect::has_a_signature(&export.out),
        })
    }

    /// Gives the stripped cartridge, unless that was refused.
    pub(super) fn strip(&mut self, built: &Built) -> Driven<Option<Readable<Cartridge>>> {
        let (cartridge, out) = (built.path.clone(), self.folder.join("out.acx"));
        let strip = Strip { cartridge, out };
        let is_accepted = self.call(&strip)?.accepted;
        Ok(is_accepted.then(|| self.read_back(&strip.out, Some(built))))
    }

    /// Makes the calls that change a cartridge in place, up to the first that is refused.
    pub(super) fn change<M>(
        &mut self,
        recipe: &Recipe,
        calls: impl FnOnce(PathBuf) -> Vec<M>,
    ) -> Driven
    where
        M: Method<Result = Decision<Nothing>>,
    {
        let built = self.build(recipe)?;
        for params in calls(built.path.clone()) {
            if !self.call(&params)?.accepted {
                return Ok(Facts::Nothing);
            }
        }
        Ok(Facts::Cartridge(self.read_back(&built.path, Some(&built))))
    }

    pub(super) fn merge(&mut self, existing: &[Record], incoming: &[Record]) -> Driven {
        let second_merge = self.scenario.second_merge;
        let mut merge = |existing: &[Record], incoming: &[Record]| -> Driven<_> {
            let (existing, incoming) = (existing.into(), incoming.into());
            let decision = self.call(&Merge { existing, incoming })?;
            let records = decision.detail.records.unwrap_or_default();
            Ok(decision.accepted.then_some(records))
        };
        let Some(first) = merge(existing, incoming)? else {
            return Ok(Facts::Nothing);
        };
        let second = match second_merge {
            Some(Again::Reversed) => merge(incoming, existing)?,
            Some(Again::Repeated) => merge(&first, incoming)?,
            None => None,
        };
        Ok(Facts::Merge { first, second })
    }
}
