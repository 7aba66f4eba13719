//! Reading an OCI image layout. Every blob must be found under its own digest and size.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use harnesscheck_reports::show;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::readable;
use crate::drive::build::{IMAGE_TAG, TAG_ANNOTATION};
use crate::drive::encoding::sha256;
use crate::observed::cartridge::Readable;
use crate::observed::summary::Image;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Descriptor {
    digest: String,
    size: Option<usize>,
    media_type: Option<String>,
    artifact_type: Option<String>,
    annotations: Option<BTreeMap<String, Value>>,
}

impl Descriptor {
    fn has_tag(&self, tag: &str) -> bool {
        let mut annotations = self.annotations.iter().flatten();
        annotations.any(|(key, value)| key == TAG_ANNOTATION && value == tag)
    }

    fn is_of_the_same_blob(&self, other: &Self) -> bool {
        (&self.digest, self.size, &self.media_type)
            == (&other.digest, other.size, &other.media_type)
    }
}

/// The descriptors in a manifest or in an index.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Links {
    subject: Option<Descriptor>,
    config: Descriptor,
    layers: Option<Vec<Descriptor>>,
    manifests: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    image_layout_version: String,
}

/// `cartridge` is the file that the image was to be made of.
pub(crate) fn image(folder: &Path, cartridge: &[u8]) -> Readable<Image> {
    readable(Layout(folder).read(cartridge))
}

struct Layout<'a>(&'a Path);

impl Layout<'_> {
    fn read(&self, cartridge: &[u8]) -> Result<Image> {
        let version = self.file::<Header>("oci-layout")?.image_layout_version;
        ensure!(version == "1.0.0", "its imageLayoutVersion is not 1.0.0");
        let index: Links = self.file("index.json")?;
        let listed = index.manifests.unwrap_or_default();
        let tagged = |tag: &str| listed.iter().find(|descriptor| descriptor.has_tag(tag));
        let image = tagged(IMAGE_TAG).context(format!("nothing is tagged {IMAGE_TAG}"))?;
        let links: Links = self.json(image)?;
        self.blob(&links.config)?;
        let layer = links.layers.iter().flatten().next();
        let fallback = match tagged(&image.digest.replace(':', "-")) {
            Some(index) => self.json::<Links>(index)?.manifests.unwrap_or_default(),
            None => Vec::new(),
        };
        let is_listed =
            |own: &Descriptor| listed.iter().any(|other| other.is_of_the_same_blob(own));
        let unlisted = fallback.iter().filter(|descriptor| !is_listed(descriptor));
        Ok(Image {
            manifest: self.json(image)?,
            is_the_file: self.blob(layer.context("the image has no layer")?)? == cartridge,
            referrers: self.referrers(listed.iter().chain(unlisted), image)?,
            fallback: self.referrers(fallback.iter(), image)?,
        })
    }

    /// Those of the `listed` manifests whose subject is `image`.
    fn referrers<'d>(
        &self,
        listed: impl Iterator<Item = &'d Descriptor>,
        image: &Descriptor,
    ) -> Result<Vec<Value>> {
        let mut found = Vec::new();
        for descriptor in listed {
            let links: Links = self.json(descriptor)?;
            if let Some(subject) = &links.subject
                && subject.is_of_the_same_blob(image)
            {
                self.blob(&links.config)?;
                let mut manifest = Value::Object(self.json(descriptor)?);
                for (at, layer) in links.layers.iter().flatten().enumerate() {
                    let written = manifest["layers"][at].as_object_mut();
                    let written = written.context("a layer is not an object")?;
                    written.insert("content".into(), self.json(layer)?);
                }
                manifest["listed_as"] = descriptor.artifact_type.clone().into();
                found.push(manifest);
            }
        }
        Ok(found)
    }

    fn file<T: DeserializeOwned>(&self, name: &'static str) -> Result<T> {
        serde_json::from_slice(&fs::read(self.0.join(name)).context(name)?).context(name)
    }

    fn json<T: DeserializeOwned>(&self, descriptor: &Descriptor) -> Result<T> {
        serde_json::from_slice(&self.blob(descriptor)?).context(descriptor.digest.clone())
    }

    fn blob(&self, descriptor: &Descriptor) -> Result<Vec<u8>> {
        let missing = || format!("there is no blob as in {}", show(descriptor));
        let hex = descriptor.digest.strip_prefix("sha256:");
        // Anything but hex could name a file outside the layout.
        let hex = hex.filter(|hex| hex::decode(hex).is_ok());
        let hex = hex.with_context(missing)?;
        let bytes = fs::read(self.0.join("blobs/sha256").join(hex)).with_context(missing)?;
        let is_intact = sha256(&bytes) == hex && descriptor.size == Some(bytes.len());
        ensure!(is_intact, missing());
        Ok(bytes)
    }
}
