//! Reading back, once a scenario has ended, each file that the implementation was given or wrote.

use std::collections::BTreeMap;
use std::{fs, io};

use harnesscheck_protocol::acx::Agent;

use super::driver::Driver;
use super::encoding::sha256;
use super::inspect::{self, read_json};
use crate::observed::Facts;
use crate::observed::read_back::ReadBack;
use crate::scenario::Action;
use crate::scenario::inputs::Entry;

impl Driver<'_, '_, '_> {
    pub(super) fn read_all_back(&self, facts: &Facts) -> io::Result<Vec<ReadBack>> {
        let mut found = self.changed_inputs()?;
        let is_accepted = self.answers.iter().all(|answer| answer.accepted);
        if self.scenario.reads_back && is_accepted {
            found.extend(self.outputs(facts));
        }
        Ok(found)
    }

    fn changed_inputs(&self) -> io::Result<Vec<ReadBack>> {
        let mut changed = Vec::new();
        for (name, bytes) in self.inputs.iter().flatten() {
            let path = self.folder.join(name);
            if name.ends_with("index.json") || fs::read(&path).ok() == *bytes {
                continue;
            }
            // Outside a registry, a cartridge's bytes may change while its rows stay the same.
            let is_a_cartridge = name.extension().is_some_and(|suffix| suffix == "acx");
            if !is_a_cartridge || name.components().count() > 1 {
                changed.push(ReadBack::ChangedFile(name.clone()));
                continue;
            }
            let original = self.folder.join("as-it-was-given");
            fs::write(&original, bytes.as_deref().unwrap_or_default())?;
            // A case may give a file that is no cartridge, and then there are no rows to keep.
            if let Ok(before) = inspect::contents(&original) {
                let after = inspect::contents(&path);
                changed.push(ReadBack::ChangedCartridge { before, after });
            }
        }
        Ok(changed)
    }

    fn outputs(&self, facts: &Facts) -> Vec<ReadBack> {
        let given = || inspect::contents(&self.folder.join("given.acx"));
        let out = || inspect::contents(&self.folder.join("out.acx"));
        let stripped = || {
            let (source, copy) = (given().ok()?, out());
            Some(ReadBack::Stripped { source, copy })
        };
        let learned = |records| ReadBack::Learned {
            records,
            after: given(),
        };
        match (&self.scenario.action, facts) {
            (Action::Strip { .. }, _) => Vec::from_iter(stripped()),
            (Action::Reindex { .. }, _) => vec![ReadBack::Reindexed(given())],
            (Action::Learn { record, then, .. }, _) => {
                let later = then.iter().map(|lesson| &lesson.record);
                vec![learned(
                    [record].into_iter().chain(later).cloned().collect(),
                )]
            }
            (Action::Load { record, .. }, _) => Vec::from_iter(
                stripped()
                    .into_iter()
                    .chain([learned(vec![record.clone()])]),
            ),
            (
                Action::Export {
                    agent,
                    include_field_learned,
                },
                _,
            ) => vec![ReadBack::Exported {
                agent: agent.clone(),
                includes_field_learned: *include_field_learned,
                hashes: hashes_of(agent),
                written: out(),
            }],
            (Action::BuildIndex { folder, then }, Facts::Index { .. }) => {
                let entries = folder.iter().chain(then);
                let digests = entries.filter(is_an_artifact).map(|(label, entry)| {
                    let digest = self
                        .values
                        .fill_text(&format!("{{{{ digest('{label}') }}}}"));
                    (entry.path.display().to_string(), digest)
                });
                vec![ReadBack::Indexed {
                    artifacts: digests.collect(),
                    index: read_json(&self.folder.join("registry/index.json")),
                }]
            }
            (Action::BuildSite { folder, .. }, Facts::Site(site)) => {
                let labels = folder.iter().filter(is_an_artifact).map(|(label, _)| label);
                let missing = labels.filter(|label| !site.copied.contains(label));
                vec![ReadBack::Unpublished(missing.cloned().collect())]
            }
            _ => Vec::new(),
        }
    }
}

fn is_an_artifact((_, entry): &(&String, &Entry)) -> bool {
    entry.cartridge.is_some() || entry.document.is_some()
}

fn hashes_of(agent: &Agent) -> BTreeMap<String, String> {
    let mut hashes = BTreeMap::new();
    for (folder, files) in [("knowledge", &agent.knowledge), ("skills", &agent.skills)] {
        for (name, text) in files {
            hashes.insert(format!("rom/{folder}/{name}"), sha256(text));
        }
    }
    hashes
}
