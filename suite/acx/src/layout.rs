//! OCI image layouts: building one from a recipe, and reading the one that an implementation wrote.

use std::fs;
use std::path::Path;

use harnesscheck_corpus::lay_over;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::database::Result;
use super::keys::sha256;
use super::observed::Image;

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const TAG: &str = "org.opencontainers.image.ref.name";

/// The tag that an image is asked for under.
pub(super) const IMAGE_TAG: &str = "v1";

/// How a layout differs from a right one.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Layout {
    /// Laid over the image's manifest, and over its layer.
    manifest: Option<Value>,
    layer: Option<Value>,
    /// The text of the config blob, and of a second layer.
    config: Option<String>,
    second_layer: Option<String>,
    /// A byte of the layer, outside the ROM, is changed once its digest is taken.
    damaged: bool,
}

impl Layout {
    pub(super) fn write(&self, cartridge: &Path, folder: &Path) -> Result<()> {
        let blobs = folder.join("blobs/sha256");
        fs::create_dir_all(&blobs)?;
        let blob = |media_type: &str, bytes: &[u8]| {
            fs::write(blobs.join(sha256(bytes)), bytes).map(|()| json!({"mediaType": media_type, "digest": format!("sha256:{}", sha256(bytes)), "size": bytes.len()}))
        };
        let mut bytes = fs::read(cartridge)?;
        let mut layers = vec![blob(
            "application/vnd.acx.cartridge.layer.v1+sqlite",
            &bytes,
        )?];
        self.layer
            .iter()
            .for_each(|top| lay_over(&mut layers[0], top.clone()));
        layers.extend(
            self.second_layer
                .as_ref()
                .map(|text| blob("text/plain", text.as_bytes()))
                .transpose()?,
        );
        if self.damaged {
            let path = blobs.join(sha256(&bytes));
            // The low byte of the version of SQLite that last wrote the file.
            bytes[99] ^= 1;
            fs::write(path, bytes)?;
        }
        let config = blob(
            "application/vnd.oci.empty.v1+json",
            self.config.as_deref().unwrap_or("{}").as_bytes(),
        )?;
        let mut manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST, "artifactType": "application/vnd.acx.cartridge.v1", "config": config, "layers": layers});
        self.manifest
            .iter()
            .for_each(|top| lay_over(&mut manifest, top.clone()));
        manifest
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        let mut listed = blob(MANIFEST, manifest.to_string().as_bytes())?;
        listed["annotations"] = json!({TAG: IMAGE_TAG});
        fs::write(
            folder.join("index.json"),
            json!({"schemaVersion": 2, "manifests": [listed]}).to_string(),
        )?;
        Ok(fs::write(
            folder.join("oci-layout"),
            r#"{"imageLayoutVersion":"1.0.0"}"#,
        )?)
    }
}

/// Every blob must be found under its own digest and size.
pub(super) fn read(folder: &Path, cartridge: &[u8]) -> Result<Image> {
    let parse = |name: &str| {
        Ok::<Value, Box<dyn std::error::Error + Send + Sync>>(serde_json::from_slice(&fs::read(
            folder.join(name),
        )?)?)
    };
    let blob = |descriptor: &Value| -> Result<Vec<u8>> {
        let hex = descriptor["digest"]
            .as_str()
            .and_then(|it| it.strip_prefix("sha256:"))
            .filter(|it| hex::decode(it).is_ok())
            .unwrap_or("none");
        let bytes = fs::read(folder.join("blobs/sha256").join(hex))
            .ok()
            .filter(|it| sha256(it) == hex && descriptor["size"] == it.len());
        Ok(bytes.ok_or(format!("there is no blob as in {descriptor}"))?)
    };
    let json = |descriptor: &Value| {
        Ok::<Value, Box<dyn std::error::Error + Send + Sync>>(serde_json::from_slice(&blob(
            descriptor,
        )?)?)
    };
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    if parse("oci-layout")?["imageLayoutVersion"] != "1.0.0" {
        return Err("its imageLayoutVersion is not 1.0.0".into());
    }
    let listed = items(&parse("index.json")?["manifests"]);
    let tagged = |tag: &str| listed.iter().find(|it| it["annotations"][TAG] == tag);
    let image = tagged(IMAGE_TAG).ok_or(format!("nothing is tagged {IMAGE_TAG}"))?;
    let referrers = |descriptors: &[Value]| -> Result<Vec<Value>> {
        let mut found = Vec::new();
        for descriptor in descriptors {
            let mut manifest = json(descriptor)?;
            if ["digest", "size", "mediaType"]
                .iter()
                .all(|key| manifest["subject"][key] == image[key])
            {
                blob(&manifest["config"])?;
                for layer in manifest["layers"].as_array_mut().into_iter().flatten() {
                    layer["content"] = json(layer)?;
                }
                manifest["listed_as"] = descriptor["artifactType"].clone();
                found.push(manifest);
            }
        }
        Ok(found)
    };
    let manifest = json(image)?;
    blob(&manifest["config"])?;
    let fallback = tagged(
        &image["digest"]
            .as_str()
            .unwrap_or_default()
            .replace(':', "-"),
    )
    .map(json)
    .transpose()?
    .unwrap_or_default();
    let (direct, fallback) = (
        referrers(&listed)?,
        referrers(&items(&fallback["manifests"]))?,
    );
    Ok(Image {
        is_the_file: blob(&manifest["layers"][0])? == cartridge,
        manifest,
        referrers: direct,
        fallback,
    })
}
