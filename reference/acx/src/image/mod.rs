//! A cartridge as an OCI image, in an image layout (§11).

mod verify;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::agent::pairs;
use crate::digest::Digest;
use crate::json::canonical;
use crate::{Error, Host, Tool};

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const EMPTY: &str = "application/vnd.oci.empty.v1+json";
const CARTRIDGE: &str = "application/vnd.acx.cartridge.v1";
const LAYER: &str = "application/vnd.acx.cartridge.layer.v1+sqlite";
const ENVELOPE: &str = "application/vnd.dsse.envelope.v1+json";
const LEVEL: &str = "application/vnd.acx.level-attestation.v1";

const TAG: &str = "org.opencontainers.image.ref.name";
const ROM_HASH: &str = "vnd.acx.rom-manifest-hash";

/// Where a registry with no Referrers API keeps the referrers of a manifest.
fn fallback_tag(digest: &str) -> String {
    digest.replace(':', "-")
}

impl Tool {
    /// Writes the layout, with its referrers, as the new folder `out`.
    pub fn write_image(
        self,
        cartridge: &Path,
        tag: &str,
        out: &Path,
        host: &Host,
    ) -> Result<(), Error> {
        let agent = self.meet(cartridge, host)?;
        fs::create_dir(out)?;
        fs::create_dir_all(out.join("blobs/sha256"))?;
        let blob = |media_type: &str, bytes: &[u8]| {
            let digest = Digest::of(bytes);
            fs::write(out.join("blobs/sha256").join(digest.hex()), bytes)?;
            Ok::<_, Error>(
                json!({"mediaType": media_type, "digest": digest.to_string(), "size": bytes.len()}),
            )
        };
        let manifest = |artifact_type: &str, layer: Value, subject: Option<&Value>| {
            let mut manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST, "artifactType": artifact_type, "config": blob(EMPTY, b"{}")?, "layers": [layer]});
            if let Some(subject) = subject {
                manifest["subject"] = subject.clone();
            }
            blob(MANIFEST, canonical(&manifest).as_bytes())
        };

        let mut layer = blob(LAYER, &fs::read(cartridge)?)?;
        layer["annotations"] = json!({ROM_HASH: agent.digest(), "vnd.acx.spec-version": agent.meta("spec_version"), "org.opencontainers.image.title": "cartridge.acx"});
        let mut image = manifest(CARTRIDGE, layer, None)?;
        let mut referrers = Vec::new();
        for (artifact_type, media_type, sql) in [
            (
                ENVELOPE,
                ENVELOPE,
                "SELECT sig_id, envelope FROM signatures",
            ),
            (
                LEVEL,
                "application/vc",
                "SELECT att_id, document FROM attestations WHERE type != 'in-toto-provenance'",
            ),
        ] {
            for text in pairs(&agent.container, sql)?.values() {
                let mut referrer = manifest(
                    artifact_type,
                    blob(media_type, text.as_bytes())?,
                    Some(&image),
                )?;
                referrer["artifactType"] = artifact_type.into();
                referrers.push(referrer);
            }
        }
        let index = |manifests: &[Value]| {
            canonical(&json!({"schemaVersion": 2, "mediaType": INDEX, "manifests": manifests}))
        };
        let mut fallback = blob(INDEX, index(&referrers).as_bytes())?;
        fallback["annotations"] =
            json!({TAG: fallback_tag(image["digest"].as_str().unwrap_or_default())});
        image["annotations"] = json!({TAG: tag});
        // A tool that copies a layout finds only the referrers that `index.json` itself lists.
        fs::write(
            out.join("index.json"),
            index(&[vec![image, fallback], referrers].concat()),
        )?;
        Ok(fs::write(
            out.join("oci-layout"),
            r#"{"imageLayoutVersion":"1.0.0"}"#,
        )?)
    }
}
