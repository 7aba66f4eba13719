//! Writing an OCI image layout (§11).

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::drive::encoding::{amend, digest, sha256};
use crate::scenario::inputs::Layout;

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const LAYER: &str = "application/vnd.acx.cartridge.layer.v1+sqlite";

pub(crate) const TAG_ANNOTATION: &str = "org.opencontainers.image.ref.name";

/// The tag of every image that is given or asked for.
pub(crate) const IMAGE_TAG: &str = "v1";

pub(crate) fn image(layout: &Layout, cartridge: &Path, folder: &Path) -> Result<()> {
    let blobs = folder.join("blobs/sha256");
    fs::create_dir_all(&blobs)?;
    let blob = |media_type: &str, bytes: &[u8]| -> Result<Value> {
        fs::write(blobs.join(sha256(bytes)), bytes)?;
        Ok(json!({"mediaType": media_type, "digest": digest(bytes), "size": bytes.len()}))
    };
    let mut bytes = fs::read(cartridge)?;
    let mut layers = vec![blob(LAYER, &bytes)?];
    amend(&mut layers[0], &layout.layer);
    if let Some(text) = &layout.second_layer {
        layers.push(blob("text/plain", text.as_bytes())?);
    }
    if layout.damaged {
        let path = blobs.join(sha256(&bytes));
        // The low byte of the version of SQLite that last wrote the file.
        bytes[99] ^= 1;
        fs::write(path, bytes)?;
    }
    let config = layout.config.as_deref().unwrap_or("{}");
    let mut manifest = json!({
        "schemaVersion": 2, "mediaType": MANIFEST, "artifactType": "application/vnd.acx.cartridge.v1",
        "config": blob("application/vnd.oci.empty.v1+json", config.as_bytes())?, "layers": layers,
    });
    amend(&mut manifest, &layout.manifest);
    if let Some(fields) = manifest.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    let mut listed = blob(MANIFEST, manifest.to_string().as_bytes())?;
    listed["annotations"] = json!({TAG_ANNOTATION: IMAGE_TAG});
    let index = json!({"schemaVersion": 2, "manifests": [listed]});
    fs::write(folder.join("index.json"), index.to_string())?;
    let header = r#"{"imageLayoutVersion":"1.0.0"}"#;
    Ok(fs::write(folder.join("oci-layout"), header)?)
}
