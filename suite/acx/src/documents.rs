//! Workflows, Agent Graphs and registry folders, described as data. Nothing is checked, so wrong ones can be made.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use harnesscheck_corpus::lay_over;
use harnesscheck_protocol::dsse::Envelope;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::database::Result;
use super::play::SIGNED_AT;
use super::recipe::Recipe;
use super::{builder, keys, macros};

/// What `${digest:LABEL}` stands for.
pub(super) type Digests = Vec<(String, Value)>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    /// An Agent Graph if it has `routes` or `actors`, and otherwise a workflow.
    json: Value,
    signing: Option<Signing>,
    /// An edit to its text, once that is signed and serialised.
    tamper: Option<[String; 2]>,
    /// It is indented, and not in canonical form.
    #[serde(default)]
    pretty: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Signing {
    key: Option<String>,
    publisher: Option<String>,
    /// Laid over the Statement before it is signed.
    statement: Option<Value>,
    /// Laid over the finished block.
    integrity: Option<Value>,
}

impl Document {
    fn is_graph(&self) -> bool {
        self.json
            .get("routes")
            .or(self.json.get("actors"))
            .is_some()
    }

    pub(super) fn name(&self, stem: &str) -> String {
        format!(
            "{stem}.{}.json",
            if self.is_graph() {
                "agent-graph"
            } else {
                "cal"
            }
        )
    }

    /// Writes it, and gives the digest that was signed.
    pub(super) fn write(&self, path: &Path, digests: &Digests) -> Result<String> {
        let mut content = macros::fill(&self.json, digests);
        let digest = format!("sha256:{}", keys::sha256(macros::serialise(&content)?));
        if let Some(signing) = &self.signing {
            content["integrity"] = self.integrity(&content, signing)?;
        }
        let mut text = if self.pretty {
            format!("{content:#}\n")
        } else {
            macros::serialise(&content)?
        };
        if let Some([old, new]) = &self.tamper {
            if !text.contains(old) {
                return Err(format!("tamper: {old:?} is not in {text}").into());
            }
            text = text.replacen(old, new, 1);
        }
        fs::write(path, text)?;
        Ok(digest)
    }

    /// The document as the publisher's key must sign it. Ed25519 is deterministic, but a Statement's layout is free.
    pub(super) fn as_signed(&self) -> Result<Value> {
        let mut content = self.json.clone();
        content["integrity"] = self.integrity(&self.json, &Signing::default())?;
        Ok(content)
    }

    fn integrity(&self, content: &Value, signing: &Signing) -> Result<Value> {
        let (key, publisher) = (
            signing.key.as_deref().unwrap_or(keys::PUBLISHER),
            signing.publisher.as_deref().unwrap_or("com.example"),
        );
        let (hex, count) = (keys::sha256(macros::serialise(content)?), |list: &str| {
            content[list].as_array().map_or(0, Vec::len)
        });
        let (id, version, digest) = (&content["id"], &content["version"], format!("sha256:{hex}"));
        let (kind, mut predicate) = match self.is_graph() {
            false => (
                "workflow",
                json!({"workflowId": id, "workflowVersion": version, "workflowDigest": digest, "participants": count("participants"), "nodes": count("nodes")}),
            ),
            true => (
                "agent-graph",
                json!({
                    "agentGraphId": id, "agentGraphVersion": version, "agentGraphDigest": digest, "actors": count("actors"), "knowledgeModules": count("knowledge"),
                    "routes": count("routes"), "loops": count("loops"), "convergencePoints": count("convergence"),
                }),
            ),
        };
        lay_over(
            &mut predicate,
            json!({"acxSchemaVersion": content["schemaVersion"], "publisherId": publisher, "signedAt": SIGNED_AT}),
        );
        let name = format!(
            "urn:acx:{kind}:{}@{}",
            id.as_str().unwrap_or_default(),
            version.as_str().unwrap_or_default()
        );
        let mut statement = json!({
            "_type": "https://in-toto.io/Statement/v1", "subject": [{"name": name, "digest": {"sha256": hex}}],
            "predicateType": format!("https://acx.dev/attestation/{kind}/v1"), "predicate": predicate,
        });
        signing.statement.iter().for_each(|top| {
            lay_over(
                &mut statement,
                macros::fill(top, &[("file:hex", hex.clone().into())]),
            )
        });
        let envelope = Envelope::sign(
            "application/vnd.in-toto+json",
            macros::serialise(&statement)?.as_bytes(),
            &keys::named(key),
            keys::id(key),
        );
        let mut integrity = json!({
            "schemaVersion": format!("acx.{kind}-signature/1"), "digest": digest, "publisherId": publisher, "keyid": keys::id(key),
            "publicKeyPem": keys::public_pem(key), "signedAt": SIGNED_AT, "envelope": envelope,
        });
        signing
            .integrity
            .iter()
            .for_each(|top| lay_over(&mut integrity, top.clone()));
        Ok(integrity)
    }
}

/// The files of a folder, by label. They are written in the order of their labels.
#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Folder(pub(super) BTreeMap<String, Entry>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) path: PathBuf,
    cartridge: Option<Recipe>,
    document: Option<Document>,
    json: Option<Value>,
    text: Option<String>,
    /// The file is written outside the folder, and this is a link to it.
    #[serde(default)]
    linked: bool,
}

impl Entry {
    pub(super) fn is_artifact(&self) -> bool {
        self.cartridge.is_some() || self.document.is_some()
    }
}

impl Folder {
    /// An entry with no content removes its file.
    pub(super) fn write(&self, folder: &Path, digests: &mut Digests) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (label, entry) in &self.0 {
            if !entry
                .path
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_)))
            {
                return Err(format!("{} is not inside the folder", entry.path.display()).into());
            }
            let mut path = folder.join(&entry.path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let _ = fs::remove_file(&path);
            if entry.linked {
                let outside =
                    folder.with_file_name(format!("outside-{}", harnesscheck_world::random_hex()?));
                std::os::unix::fs::symlink(
                    &outside,
                    std::mem::replace(&mut path, outside.clone()),
                )?;
            }
            let digest = match entry {
                Entry {
                    cartridge: Some(recipe),
                    ..
                } => Some(builder::build(recipe, &path)?.rom_digest),
                Entry {
                    document: Some(document),
                    ..
                } => Some(document.write(&path, digests)?),
                Entry {
                    json: Some(json), ..
                } => fs::write(&path, macros::fill(json, digests).to_string()).map(|()| None)?,
                Entry { text, .. } => text
                    .iter()
                    .try_for_each(|text| fs::write(&path, text))
                    .map(|()| None)?,
            };
            digests.extend(digest.map(|digest| (format!("digest:{label}"), digest.into())));
        }
        Ok(())
    }
}
