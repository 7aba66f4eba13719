//! Plays one scenario: builds its inputs, calls its method, and has the answer judged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use harnesscheck_corpus::lay_over;
use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_reports::{Mismatch, show};
use serde::Serialize;
use serde_json::Value;

use super::builder::Built;
use super::expect::{Acceptance, Again, Judge, resolved_fields};
use super::recipe::Recipe;
use super::{Act, Action, Scenario, builder, keys, macros, written};

pub(super) const SIGNED_AT: &str = "2025-06-01T00:00:00Z";
pub(super) const NOW: &str = "2025-07-01T00:00:00Z";

pub(super) fn play(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
    folder: &Path,
) -> Result<Vec<Mismatch>, CaseError> {
    let mut player = Player {
        context,
        folder,
        variables: Vec::new(),
        seen: Value::Null,
        judge: Judge {
            expect: &scenario.expect,
            mismatches: Vec::new(),
        },
    };
    match &scenario.action {
        Act::Core(action) => player.act(action)?,
        Act::Hosting(action) => player.host(action)?,
        Act::Exchange(action) => player.exchange(action)?,
    }
    // A refusal that the case allows leaves nothing to look at.
    let is_moot = scenario.expect.outcome == Acceptance::Either && player.seen.is_null();
    if let Some(shape) = scenario
        .expect
        .sees
        .as_ref()
        .filter(|_| player.judge.mismatches.is_empty() && !is_moot)
    {
        let expand = |text: &str| {
            macros::fill(&text.into(), &player.variables)
                .as_str()
                .unwrap_or_default()
                .to_owned()
        };
        return Ok(shape.mismatches(
            "what it did",
            &player.seen,
            scenario.action.outline(),
            &expand,
        ));
    }
    Ok(player.judge.mismatches)
}

pub(super) struct Player<'p, 's, 'a> {
    pub(super) context: &'p mut CaseContext<'s, 'a>,
    pub(super) folder: &'p Path,
    pub(super) judge: Judge<'p>,
    /// What the late macros stand for.
    pub(super) variables: Vec<(String, Value)>,
    /// What `expect.sees` is about.
    seen: Value,
}

/// A recipe that cannot be built is the case's fault, and not the implementation's.
pub(super) fn set_up<T>(built: super::database::Result<T>) -> io::Result<T> {
    built.map_err(io::Error::other)
}

impl Player<'_, '_, '_> {
    pub(super) fn see(&mut self, more: impl Serialize) {
        lay_over(&mut self.seen, serde_json::json!(more));
    }

    /// Judges the decision, and keeps its detail for `expect.sees`, even that of a refusal.
    pub(super) fn weigh<T: Serialize>(&mut self, answer: &Decision<T>) {
        self.judge.decision(answer);
        self.see(&answer.detail);
    }

    pub(super) fn consult<T: Serialize, M: Method<Result = Decision<T>>>(
        &mut self,
        params: &M,
    ) -> Result<Decision<T>, CaseError> {
        self.context
            .call_first(params)
            .inspect(|answer| self.weigh(answer))
    }

    fn act(&mut self, action: &Action) -> Result<(), CaseError> {
        let (expect, out) = (self.judge.expect, self.folder.join("out.acx"));
        match action {
            Action::Verify {
                cartridge,
                registry,
                now,
                local_key,
            } => {
                let (cartridge, built) = self.build(cartridge)?;
                let registry = registry
                    .as_ref()
                    .map(|it| self.write_registry(it))
                    .transpose()?;
                let now = now.as_deref().unwrap_or(NOW).to_owned();
                let local_keyid = local_key.as_deref().map(keys::id);
                let answer = self.context.call_first(&Verify {
                    cartridge,
                    registry,
                    now,
                    local_keyid,
                })?;
                self.judge.decision(&answer);
                self.judge.trust(answer.accepted, answer.detail.trust);
                let digest = answer.detail.rom_digest;
                let is_right = digest.as_ref() == Some(&built.rom_digest);
                self.judge.require(
                    is_right || !expect.rom_digest,
                    format!("the ROM digest {}", built.rom_digest),
                    show(&digest),
                );
            }
            Action::ReadRegistry { registry } => {
                let registry = self.write_registry(registry)?;
                self.ask(&ReadRegistry { registry })?;
            }
            Action::InstallSkills { cartridge } => self.install_skills(cartridge)?,
            Action::Export {
                agent,
                include_field_learned,
            } => {
                let answer = self.context.call_first(&Export {
                    agent: agent.clone(),
                    signing_key_pem: keys::private_pem(keys::PUBLISHER),
                    signed_at: SIGNED_AT.into(),
                    include_field_learned: *include_field_learned,
                    out: out.clone(),
                })?;
                if self.judge.decision(&answer) {
                    written::judge(&mut self.judge, &out, None);
                } else if !answer.accepted {
                    self.judge.leak(&answer.detail.leaks.unwrap_or_default());
                    self.judge.require(
                        !written::is_signed(&out),
                        "nothing is signed after a refusal",
                        "a signed cartridge",
                    );
                }
            }
            Action::Strip { cartridge } => {
                let (cartridge, built) = self.build(cartridge)?;
                self.ask_to_write(
                    &Strip {
                        cartridge,
                        out: out.clone(),
                    },
                    &out,
                    &built,
                )?;
            }
            Action::Learn {
                cartridge,
                codebase,
                record,
            } => {
                let (cartridge, built) = self.build(cartridge)?;
                let learn = Learn {
                    cartridge,
                    codebase: codebase.clone(),
                    record: record.clone(),
                };
                self.ask_to_write(&learn, &learn.cartridge, &built)?;
            }
            Action::Reindex { cartridge } => {
                let (cartridge, built) = self.build(cartridge)?;
                self.ask_to_write(
                    &Reindex {
                        cartridge: cartridge.clone(),
                    },
                    &cartridge,
                    &built,
                )?;
            }
            Action::Import {
                cartridge,
                codebase,
                native,
            } => {
                let import = Import {
                    cartridge: self.build(cartridge)?.0,
                    codebase: codebase.clone(),
                    native: native.clone(),
                };
                if let Some(Imported {
                    native,
                    quarantined,
                }) = self.ask(&import)?
                {
                    self.judge.records(
                        "native records",
                        expect.records.as_deref(),
                        native.as_deref(),
                    );
                    self.judge.records(
                        "quarantined records",
                        expect.quarantined.as_deref(),
                        quarantined.as_deref(),
                    );
                }
            }
            Action::Merge { existing, incoming } => self.merge(existing, incoming)?,
            Action::FingerprintRecord { record } => self.fingerprint(&FingerprintRecord {
                record: record.clone(),
            })?,
            Action::FingerprintCodebase { codebase } => self.fingerprint(codebase)?,
            Action::Embed { record } => {
                if let Some(Embedding { vector }) = self.ask(&Embed {
                    record: record.clone(),
                })? {
                    self.judge.vector(&vector.unwrap_or_default());
                }
            }
        }
        Ok(())
    }

    pub(super) fn build(&self, recipe: &Recipe) -> io::Result<(PathBuf, Built)> {
        let path = self.folder.join("given.acx");
        let built = builder::build(recipe, &path).map_err(io::Error::other)?;
        Ok((path, built))
    }

    pub(super) fn write_registry(&self, registry: &Value) -> io::Result<PathBuf> {
        let path = self.folder.join("registry.json");
        fs::write(&path, registry.to_string()).map(|()| path)
    }

    /// Judges the decision, and gives its detail if that is to be judged too.
    pub(super) fn ask<T, M: Method<Result = Decision<T>>>(
        &mut self,
        params: &M,
    ) -> Result<Option<T>, CaseError> {
        let answer = self.context.call_first(params)?;
        Ok(self.judge.decision(&answer).then_some(answer.detail))
    }

    pub(super) fn ask_to_write(
        &mut self,
        params: &impl Method<Result = Decision<Nothing>>,
        path: &Path,
        given: &Built,
    ) -> Result<(), CaseError> {
        if self.ask(params)?.is_some() {
            written::judge(&mut self.judge, path, Some(&given.rom_digest));
        }
        Ok(())
    }

    fn fingerprint(
        &mut self,
        params: &impl Method<Result = Decision<Fingerprint>>,
    ) -> Result<(), CaseError> {
        if let Some((Fingerprint { fingerprint }, expected)) = self
            .ask(params)?
            .zip(self.judge.expect.fingerprint.as_ref())
        {
            self.judge.require(
                fingerprint.as_ref() == Some(expected),
                expected,
                show(&fingerprint),
            );
        }
        Ok(())
    }

    fn install_skills(&mut self, recipe: &Recipe) -> Result<(), CaseError> {
        let (cartridge, built) = self.build(recipe)?;
        // Deep enough that a path of a case which climbs out of it stays inside the case's folder.
        let (home, into) = (
            self.folder.join("home"),
            self.folder.join("home/agent/host/skills"),
        );
        fs::create_dir_all(&into)?;
        let installed = self.ask(&InstallSkills {
            cartridge,
            into: into.clone(),
        })?;

        let mut found = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&home) {
            let path = entry.map_err(io::Error::other)?.path().to_owned();
            if !path.is_dir() {
                found.insert(
                    path.strip_prefix(&into).unwrap_or(&path).to_owned(),
                    fs::read(&path).ok(),
                );
            }
        }
        let Some(Installed { skills }) = installed else {
            if self.judge.mismatches.is_empty() {
                self.judge.require(
                    found.is_empty(),
                    "nothing is extracted after a refusal",
                    show(&Vec::from_iter(found.keys())),
                );
            }
            return Ok(());
        };
        for (name, bytes) in built.files {
            if let Some(inside) = name.strip_prefix("rom/skills/") {
                let written = found.remove(Path::new(inside)).flatten();
                let saw = if written.is_some() {
                    "other bytes"
                } else {
                    "no such file"
                };
                self.judge.require(
                    written == Some(bytes),
                    format!("{inside} as it is in the cartridge"),
                    saw,
                );
            }
        }
        found.retain(|path, _| path.ends_with("SKILL.md") || path.is_absolute());
        self.judge.require(
            found.is_empty(),
            "no skill but those of the ROM, and nothing outside the folder",
            show(&Vec::from_iter(found.keys())),
        );
        if let Some(expected) = &self.judge.expect.skills {
            let mut skills = skills.unwrap_or_default();
            skills.sort();
            self.judge
                .require(skills == *expected, show(expected), show(&skills));
        }
        Ok(())
    }

    fn merge(&mut self, existing: &[Record], incoming: &[Record]) -> Result<(), CaseError> {
        let merge = |existing: &[Record], incoming: &[Record]| Merge {
            existing: existing.into(),
            incoming: incoming.into(),
        };
        let Some(Merged { records }) = self.ask(&merge(existing, incoming))? else {
            return Ok(());
        };
        let (expect, first) = (self.judge.expect, records.unwrap_or_default());
        self.judge
            .records("records", expect.records.as_deref(), Some(&first));
        let (what, second) = match expect.again {
            Some(Again::Reversed) => ("with the two lists swapped", merge(incoming, existing)),
            Some(Again::Repeated) => ("after the same import again", merge(&first, incoming)),
            None => return Ok(()),
        };
        if let Some(Merged { records }) = self.ask(&second)? {
            self.judge.records(
                what,
                Some(&Vec::from_iter(first.iter().map(resolved_fields))),
                records.as_deref(),
            );
        }
        Ok(())
    }
}
