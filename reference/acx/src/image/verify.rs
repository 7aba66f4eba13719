//! Verifying a layout: its transport (every digest), and then what it carries (the cartridge's own signature).

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use harnesscheck_protocol::acx::Trust;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::*;
use crate::Inspection;
use crate::finding::Findings;
use crate::json::{self, Json};
use crate::rule::{Category, Rule};
use crate::signing::keys;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Descriptor {
    media_type: String,
    digest: String,
    size: u64,
    annotations: BTreeMap<String, String>,
}

/// An image manifest, or an index.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    schema_version: u64,
    artifact_type: String,
    config: Descriptor,
    layers: Vec<Descriptor>,
    subject: Option<Descriptor>,
    manifests: Vec<Descriptor>,
}

struct Layout<'a> {
    folder: &'a Path,
    findings: Findings,
    /// The size of each blob that has been hashed, so that none is hashed twice.
    sizes: BTreeMap<Digest, Option<u64>>,
}

impl Tool {
    /// The trust and the digest are those of its least trusted cartridge.
    pub fn inspect_image(self, folder: &Path, host: &Host) -> Inspection {
        let mut layout = Layout {
            folder,
            findings: self.findings(),
            sizes: BTreeMap::new(),
        };
        let marker: Option<Value> = layout.parse(&folder.join("oci-layout"), "oci-layout");
        if marker.is_some_and(|it| it["imageLayoutVersion"] != "1.0.0") {
            layout.findings.report(
                Rule::Layout,
                "oci-layout",
                "its imageLayoutVersion must be 1.0.0",
            );
        }
        let index: Manifest = layout
            .parse(&folder.join("index.json"), "index.json")
            .unwrap_or_default();
        let mut manifests = BTreeMap::new();
        for listed in &index.manifests {
            if let Some(path) = layout
                .blob(listed)
                .filter(|_| !manifests.contains_key(&listed.digest))
            {
                manifests.extend(
                    layout
                        .parse::<Manifest>(&path, &listed.digest)
                        .map(|it| (listed.digest.clone(), it)),
                );
            }
        }
        let is_an_image = |it: &Manifest| {
            it.artifact_type == CARTRIDGE || it.layers.iter().any(|layer| layer.media_type == LAYER)
        };
        let mut cartridges = Vec::new();
        for (digest, image) in manifests.iter().filter(|(_, it)| is_an_image(it)) {
            let Some(mut cartridge) = layout.image(digest, image, |path| self.inspect(path, host))
            else {
                continue;
            };
            layout
                .findings
                .append_within(digest, std::mem::take(&mut cartridge.findings));
            let referrers = manifests.iter().filter(|(_, it)| {
                it.subject
                    .as_ref()
                    .is_some_and(|subject| subject.digest == *digest)
            });
            referrers
                .clone()
                .for_each(|(place, it)| layout.referrer(place, it, &cartridge));
            let fallback = index
                .manifests
                .iter()
                .find(|it| it.annotations.get(TAG) == Some(&fallback_tag(digest)));
            if let Some(fallback) = fallback.and_then(|it| manifests.get(&it.digest)) {
                let listed = BTreeSet::from_iter(fallback.manifests.iter().map(|it| &it.digest));
                if listed != referrers.map(|(digest, _)| digest).collect() {
                    layout.findings.report(
                        Rule::Fallback,
                        &fallback_tag(digest),
                        "it lists other referrers than index.json does",
                    );
                }
            }
            cartridges.push(cartridge);
        }
        let mut findings = layout.findings;
        if cartridges.is_empty() && !findings.any_failure() {
            findings.report(Rule::Layout, "index.json", "it lists no cartridge");
        }
        let least = cartridges
            .into_iter()
            .min_by_key(|it| it.trust)
            .unwrap_or_default();
        let trust = if findings.any(Category::Tampered) {
            Some(Trust::Tampered)
        } else {
            least.trust
        };
        Inspection {
            findings: findings.into_list(),
            trust,
            ..least
        }
    }
}

impl Layout<'_> {
    fn parse<T: DeserializeOwned>(&mut self, path: &Path, place: &str) -> Option<T> {
        let bytes = json::read_file(path)
            .map_err(|cause| {
                self.findings
                    .report(Rule::Layout, place, format!("it cannot be read: {cause}"))
            })
            .ok()?;
        Json::read(&bytes, place, &mut self.findings)?;
        serde_json::from_slice(&bytes)
            .map_err(|cause| self.findings.report(Rule::Layout, place, cause))
            .ok()
    }

    /// The file of a blob, if there is one. Its digest is read as hex, so it can name no other path.
    fn blob(&mut self, Descriptor { digest, size, .. }: &Descriptor) -> Option<PathBuf> {
        let named = Digest::from_oid(digest)
            .map(|it| (it, self.folder.join("blobs/sha256").join(it.hex())));
        let Some((named, path)) = named.filter(|(_, path)| path.is_file()) else {
            self.findings
                .report(Rule::Layout, digest, "there is no such blob");
            return None;
        };
        let intact = self.sizes.entry(named).or_insert_with(|| {
            Digest::of_file(&path)
                .ok()
                .filter(|(it, _)| *it == named)
                .map(|(_, size)| size)
        });
        if *intact != Some(*size) {
            self.findings.report(
                Rule::Blob,
                digest,
                "the blob has another digest or size than its descriptor",
            );
        }
        Some(path)
    }

    fn image(
        &mut self,
        place: &str,
        image: &Manifest,
        inspect: impl Fn(&Path) -> Inspection,
    ) -> Option<Inspection> {
        let Descriptor {
            media_type, digest, ..
        } = &image.config;
        self.blob(&image.config);
        let checks = [
            (
                image.schema_version == 2 && image.artifact_type == CARTRIDGE,
                Rule::ArtifactType,
                format!("its schemaVersion must be 2, and its artifactType {CARTRIDGE}"),
            ),
            (
                media_type == EMPTY && *digest == Digest::of("{}").to_string(),
                Rule::EmptyConfig,
                "its config must be the empty descriptor".into(),
            ),
            (
                matches!(&image.layers[..], [layer] if layer.media_type == LAYER),
                Rule::OneLayer,
                format!("it must have one layer, of the type {LAYER}"),
            ),
        ];
        for (_, rule, message) in checks.into_iter().filter(|(holds, ..)| !holds) {
            self.findings.report(rule, place, message);
        }
        let layer = image.layers.first()?;
        let cartridge = inspect(&self.blob(layer)?);
        if layer
            .annotations
            .get(ROM_HASH)
            .zip(cartridge.digest.as_ref())
            .is_some_and(|(said, is)| said != is)
        {
            self.findings.report(
                Rule::ImageClaims,
                place,
                format!("its {ROM_HASH} is not that of its cartridge"),
            );
        }
        Some(cartridge)
    }

    /// What is attached must be about the cartridge that it is attached to.
    fn referrer(&mut self, place: &str, referrer: &Manifest, cartridge: &Inspection) {
        let rom = cartridge.digest.as_deref().unwrap_or_default();
        for layer in &referrer.layers {
            let path = self
                .blob(layer)
                .filter(|_| [ENVELOPE, LEVEL].contains(&&*referrer.artifact_type));
            let Some(document) = path.and_then(|path| self.parse::<Value>(&path, &layer.digest))
            else {
                continue;
            };
            let statement: Option<Value> = document["payload"]
                .as_str()
                .and_then(keys::decode)
                .and_then(|it| serde_json::from_slice(&it).ok());
            let is_about_it = match statement {
                Some(statement) => {
                    statement["subject"][0]["digest"]["sha256"] == rom.trim_start_matches("sha256:")
                }
                None => document["credentialSubject"]["result"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .any(|it| it["acx:cartridgeRomDigest"] == rom),
            };
            if !is_about_it {
                self.findings.report(
                    Rule::ImageClaims,
                    place,
                    "it is about another ROM than that of its subject",
                );
            }
        }
    }
}
