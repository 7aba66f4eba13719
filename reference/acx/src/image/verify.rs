//! Verifying a layout: its transport (every digest), and then what it carries (the cartridge's own signature).

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::names::*;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::Json;
use crate::level::attestation::check_level;
use crate::rule::Rule;
use crate::signing::keys;
use crate::{Host, Inspection, Tool, files};

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    #[serde(default)]
    media_type: String,
    digest: String,
    size: u64,
    #[serde(default)]
    annotations: Annotations,
}

/// Those named by [`TAG`] and [`ROM_HASH`]. The others are not kept.
#[derive(Clone, Default, Deserialize)]
struct Annotations {
    #[serde(rename = "org.opencontainers.image.ref.name")]
    tag: Option<String>,
    #[serde(rename = "vnd.acx.rom-manifest-hash")]
    rom_hash: Option<String>,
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
            findings: self.findings_about("the layout"),
            sizes: BTreeMap::new(),
        };
        let is_known = layout.read(&folder.join("oci-layout"), "oci-layout", |_, marker| {
            marker["imageLayoutVersion"].is("1.0.0")
        });
        if is_known == Some(false) {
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
                        .parse(&path, &listed.digest)
                        .map(|manifest| (listed.digest.clone(), manifest)),
                );
            }
        }
        let is_an_image = |manifest: &Manifest| {
            manifest.artifact_type == CARTRIDGE
                || manifest
                    .layers
                    .iter()
                    .any(|layer| layer.media_type == LAYER)
        };
        let mut cartridges = Vec::new();
        for (digest, image) in manifests
            .iter()
            .filter(|(_, manifest)| is_an_image(manifest))
        {
            let Some(mut cartridge) = layout.image(digest, image, |path| self.inspect(path, host))
            else {
                continue;
            };
            layout
                .findings
                .append_within(digest, std::mem::take(&mut cartridge.findings));
            let referrers = manifests.iter().filter(|(_, manifest)| {
                manifest
                    .subject
                    .as_ref()
                    .is_some_and(|subject| subject.digest == *digest)
            });
            referrers.clone().for_each(|(place, manifest)| {
                layout.referrer(place, manifest, &mut cartridge, host)
            });
            let fallback = index
                .manifests
                .iter()
                .find(|descriptor| descriptor.annotations.tag == Some(fallback_tag(digest)));
            if let Some(fallback) =
                fallback.and_then(|descriptor| manifests.get(&descriptor.digest))
            {
                let listed = BTreeSet::from_iter(
                    fallback
                        .manifests
                        .iter()
                        .map(|descriptor| &descriptor.digest),
                );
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
        if cartridges.is_empty() && !findings.any_refusal() {
            findings.report(Rule::Layout, "index.json", "it lists no cartridge");
        }
        let least = cartridges
            .into_iter()
            .min_by_key(|cartridge| cartridge.trust)
            .unwrap_or_default();
        let trust = findings.verdict(least.trust);
        Inspection {
            findings: findings.into_list(),
            trust,
            ..least
        }
    }
}

impl Layout<'_> {
    /// Gives a JSON file to `then`, as bytes and as a tree.
    fn read<T>(
        &mut self,
        path: &Path,
        place: &str,
        then: impl FnOnce(&[u8], Json<'_>) -> T,
    ) -> Option<T> {
        let bytes = self
            .findings
            .readable(Rule::Layout, place, files::read_json(path))?;
        let json = Json::read(&bytes, place, &mut self.findings)?;
        Some(then(&bytes, json))
    }

    fn parse(&mut self, path: &Path, place: &str) -> Option<Manifest> {
        let parsed = self.read(path, place, |bytes, tree| {
            drop(tree);
            serde_json::from_slice(bytes)
        })?;
        parsed
            .map_err(|cause| {
                self.findings
                    .report(Rule::Layout, place, format!("it is malformed: {cause}"))
            })
            .ok()
    }

    /// The file of a blob, if there is one. Its digest is read as hex, so it can name no other path.
    fn blob(&mut self, Descriptor { digest, size, .. }: &Descriptor) -> Option<PathBuf> {
        let named = Digest::from_oid(digest)
            .map(|named| (named, self.folder.join("blobs/sha256").join(named.hex())));
        let Some((named, path)) = named.filter(|(_, path)| path.is_file()) else {
            self.findings.report(Rule::Layout, digest, "it is missing");
            return None;
        };
        let intact = self.sizes.entry(named).or_insert_with(|| {
            Digest::of_file(&path)
                .ok()
                .filter(|(found, _)| *found == named)
                .map(|(_, size)| size)
        });
        if *intact != Some(*size) {
            self.findings.report(
                Rule::Blob,
                digest,
                "it has another digest or size than its descriptor",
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
            .rom_hash
            .as_ref()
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

    /// What is attached must be about the cartridge that it is attached to, and a level is judged as one inside it.
    fn referrer(
        &mut self,
        place: &str,
        referrer: &Manifest,
        cartridge: &mut Inspection,
        host: &Host,
    ) {
        let rom = cartridge.digest.as_deref().and_then(Digest::from_oid);
        for layer in &referrer.layers {
            let path = self
                .blob(layer)
                .filter(|_| [ENVELOPE, LEVEL].contains(&&*referrer.artifact_type));
            let (Some(path), Some(rom)) = (path, rom) else {
                continue;
            };
            let mut findings = self.findings.fork();
            self.read(&path, &layer.digest, |_, attached| {
                if !is_about(&attached, rom) {
                    findings.report(
                        Rule::ImageClaims,
                        place,
                        "it is about another ROM than that of its subject",
                    );
                } else if referrer.artifact_type == LEVEL {
                    let level =
                        check_level(place, &attached, rom, host, &layer.digest, &mut findings);
                    cartridge.levels.extend(level);
                } else if !cartridge
                    .envelopes
                    .contains(&Digest::of(attached.to_string()))
                {
                    let message = "it is no envelope of its cartridge, so nothing has verified it";
                    findings.report(Rule::Unverified, &layer.digest, message);
                }
            });
            self.findings.append(findings);
        }
    }
}

/// Whether an envelope or a level credential names the ROM with this digest.
fn is_about(attached: &Json<'_>, rom: Digest) -> bool {
    let payload = attached["payload"].text().and_then(keys::decode);
    match payload
        .as_deref()
        .and_then(|payload| Json::parse(payload).ok())
    {
        Some(statement) => {
            let subject = statement["subject"].items().first();
            subject.is_some_and(|subject| subject["digest"]["sha256"].is(&rom.hex()))
        }
        None => {
            let results = attached["credentialSubject"]["result"].items();
            results
                .iter()
                .any(|result| result["acx:cartridgeRomDigest"].is(&rom.to_string()))
        }
    }
}
