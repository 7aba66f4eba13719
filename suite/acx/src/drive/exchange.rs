//! The actions on images, workflows, Agent Graphs and registries.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use harnesscheck_protocol::acx::*;
use serde_json::Value;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::build::{self, SIGNED_AT};
use super::driver::{Driven, Driver, NOW, set_up};
use super::inspect::{self, read_json};
use crate::observed::{Facts, summary};
use crate::scenario::inputs::{self, Document, Entry, Folder};
use crate::scenario::keys;
use crate::scenario::recipe::Recipe;

impl Driver<'_, '_, '_> {
    pub(super) fn write_document(&mut self, document: &Document) -> Driven<PathBuf> {
        let path = self.folder.join(build::file_name(document, "given"));
        let digest = set_up(build::document(document, &path, &self.values))?;
        self.define_digest("document", digest);
        Ok(path)
    }

    /// Writes `entries` into the registry called `name`, over whatever it has.
    pub(super) fn write_folder(&mut self, entries: &Folder, name: &str) -> Driven<PathBuf> {
        let folder = self.folder.join(name);
        fs::create_dir_all(&folder)?;
        for (label, entry) in entries {
            if let Some(digest) = set_up(build::entry(entry, &folder, &self.values))? {
                self.define_digest(label, digest);
            }
        }
        Ok(folder)
    }

    pub(super) fn write_image(&mut self, recipe: &Recipe) -> Driven {
        let built = self.build(recipe)?;
        let given = fs::read(&built.path)?;
        self.define_digest("cartridge", built.rom_digest);
        let write = WriteImage {
            cartridge: built.path,
            tag: build::IMAGE_TAG.into(),
            out: self.folder.join("out"),
        };
        self.if_accepted(&write, |_| Facts::Image(inspect::image(&write.out, &given)))
    }

    pub(super) fn sign_document(&mut self, document: &Document) -> Driven {
        let sign = SignDocument {
            document: self.write_document(document)?,
            publisher_id: keys::PUBLISHER_ID.into(),
            signing_key_pem: keys::private_pem(keys::PUBLISHER),
            signed_at: SIGNED_AT.into(),
            out: self.folder.join(build::file_name(document, "out")),
        };
        if !self.call(&sign)?.accepted {
            return Ok(Facts::Nothing);
        }
        let written = read_json(&sign.out);
        // RFC 3339 has several spellings of one instant, and the signer may use any.
        let instant = |text| OffsetDateTime::parse(text, &Rfc3339).ok();
        let spelt = written["integrity"]["signedAt"].as_str();
        let spelt = spelt.filter(|text| instant(text) == instant(SIGNED_AT));
        let by_the_suite = build::signed_by_the_publisher(document, spelt.unwrap_or(SIGNED_AT));
        Ok(Facts::SignedDocument {
            by_the_suite: inspect::signed_document(set_up(by_the_suite)?),
            written: inspect::signed_document(written),
        })
    }

    pub(super) fn remix(&mut self, document: &Document) -> Driven {
        let remix = Remix {
            document: self.write_document(document)?,
            id: "remixed".into(),
            version: "0.1.0".into(),
            out: self.folder.join(build::file_name(document, "out")),
        };
        self.if_accepted(&remix, |_| Facts::Draft(read_json(&remix.out)))
    }

    pub(super) fn staff(
        &mut self,
        document: &Document,
        recipes: &BTreeMap<String, Recipe>,
        issuers: &inputs::Issuers,
    ) -> Driven {
        let mut cartridges = Vec::new();
        for (number, (label, recipe)) in (1..).zip(recipes) {
            let path = self.folder.join(format!("given-{number}.acx"));
            let built = set_up(build::cartridge(recipe, path))?;
            self.define_digest(label, built.rom_digest);
            cartridges.push(built.path);
        }
        let staff = Staff {
            document: self.write_document(document)?,
            cartridges,
            issuers: set_up(build::issuers(issuers))?,
            now: NOW.into(),
        };
        Ok(Facts::Team(self.call(&staff)?.detail))
    }

    pub(super) fn route(&mut self, document: &Document, events: &[Value]) -> Driven {
        let route = Route {
            document: self.write_document(document)?,
            events: events.iter().map(|event| self.values.fill(event)).collect(),
        };
        let given = fs::read(&route.document)?;
        Ok(Facts::Route(summary::Route {
            answer: self.call(&route)?.detail,
            keeps_the_graph: fs::read(&route.document).is_ok_and(|now| now == given),
        }))
    }

    pub(super) fn build_index(&mut self, entries: &Folder, then: &Folder) -> Driven {
        let folder = self.write_folder(entries, "registry")?;
        if !then.is_empty() {
            // The case's `outcome` is about the second index, so this answer is not among those that are recorded.
            let folder = folder.clone();
            let indexed = self.context.call_first(&BuildIndex { folder })?;
            if !indexed.accepted {
                return Ok(Facts::RefusedIndex(indexed.reasons));
            }
            self.write_folder(then, "registry")?;
        }
        let index = folder.join("index.json");
        let build = BuildIndex { folder };
        let read = |entry: &Entry| fs::read(build.folder.join(&entry.path)).ok();
        let before = Vec::from_iter(entries.values().map(read));
        if !self.call(&build)?.accepted {
            return Ok(Facts::Nothing);
        }
        let changed_other_files = entries.values().map(read).ne(before);
        let first = fs::read(&index).ok();

        self.write_folder(entries, "another-copy")?;
        let folder = self.write_folder(then, "another-copy")?;
        let second = folder.join("index.json");
        self.call(&BuildIndex { folder })?;
        let summary = summary::Index {
            index: read_json(&index),
            is_repeatable: first == fs::read(second).ok(),
        };
        Ok(Facts::Index {
            summary,
            changed_other_files,
        })
    }

    pub(super) fn build_site(&mut self, entries: &Folder, then: &Folder) -> Driven {
        let folder = self.write_folder(entries, "registry")?;
        // The case's `outcome` is about the site, so this answer is not among those that are recorded.
        let indexed = self.context.call_first(&BuildIndex { folder })?;
        if !indexed.accepted {
            return Ok(Facts::RefusedIndex(indexed.reasons));
        }
        let folder = self.write_folder(then, "registry")?;
        let [first, second] = ["site", "site-again"].map(|name| BuildSite {
            folder: folder.clone(),
            out: self.folder.join(name),
        });
        let is_accepted = self.call(&first)?.accepted;
        if is_accepted {
            self.call(&second)?;
        }
        let mut artifacts = BTreeMap::new();
        for (label, entry) in entries.iter().chain(then) {
            let is_artifact = entry.cartridge.is_some() || entry.document.is_some();
            if is_artifact && let Ok(bytes) = fs::read(folder.join(&entry.path)) {
                artifacts.insert(label.clone(), bytes);
            }
        }
        let site = inspect::site(&first.out, &second.out, artifacts);
        Ok(match is_accepted {
            true => Facts::Site(site),
            false => Facts::RefusedSite(site),
        })
    }
}
