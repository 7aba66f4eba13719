//! Making a cartridge from a recipe.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use harnesscheck_corpus::Values;
use rusqlite::{Connection, OpenFlags, params};
use serde_json::{Value, json};

use super::credentials;
use super::signing::{self, SIGNED_AT};
use crate::drive::database::{self, Manifest};
use crate::drive::encoding::{artifact_fingerprint, digest, meta_bytes, serialise, sha256, texts};
use crate::scenario::recipe::{Content, Damage, Described, File, Framing, Recipe};

/// Version 1.0 with vec0 format 1. Its lowest bit says that there is a SAVE zone.
const USER_VERSION: i32 = 0x0100_0100;

const SET_META: &str = "INSERT OR REPLACE INTO cartridge (key, value) VALUES (?, ?)";
const MANIFEST_HASH: &str = "acx.rom_manifest_hash";

#[derive(Clone)]
pub(crate) struct Built {
    pub(crate) path: PathBuf,
    /// The manifest hash at the time of signing, as `sha256:<hex>`.
    pub(crate) rom_digest: String,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Built {
    /// By their paths below `rom/skills/`.
    pub(crate) fn skill_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let inside = |name: &str| name.strip_prefix("rom/skills/").map(PathBuf::from);
        let files = self.files.iter();
        files
            .filter_map(|(name, bytes)| Some((inside(name)?, bytes.clone())))
            .collect()
    }
}

pub(super) fn build(recipe: &Recipe, path: PathBuf) -> Result<Built> {
    let db = database::open(&path, OpenFlags::default())?;
    db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
    db.pragma_update(None, "application_id", recipe.application_id)?;
    // An index is named after its table, and so comes after it.
    let transaction = db.unchecked_transaction()?;
    for sql in recipe.tables.values() {
        db.execute_batch(sql)?;
    }
    for (key, value) in &recipe.unlisted_meta {
        db.execute(SET_META, [key, value])?;
    }
    transaction.commit()?;
    let mut builder = Builder {
        db: &db,
        files: BTreeMap::new(),
        counts: counts(&recipe.content),
        lists_rom: true,
    };
    builder.write(&recipe.content)?;
    let hex = match &recipe.signing {
        Some(signing) => signing::sign(&db, signing, &path)?,
        None => Manifest::read(&db)?.hex()?,
    };
    let rom_digest = format!("sha256:{hex}");
    db.execute(SET_META, [MANIFEST_HASH, &rom_digest])?;
    for (name, credential) in &recipe.credentials {
        let id = credential.att_id.as_ref().unwrap_or(name);
        let document = credentials::issue(credential, &hex)?;
        let sql = "INSERT INTO attestations VALUES (?, 'vc-2.0', ?, 'application/vc', ?, NULL, ?)";
        db.execute(sql, [id, &rom_digest, &document, SIGNED_AT])?;
    }
    builder.lists_rom = recipe.after_signing.relist;
    builder.write(&recipe.after_signing.content)?;
    if recipe.after_signing.rehash {
        let hash = format!("sha256:{}", Manifest::read(&db)?.hex()?);
        let sql = "UPDATE cartridge SET value = ? WHERE key = ?";
        db.execute(sql, [&hash, MANIFEST_HASH])?;
        db.execute("UPDATE signatures SET manifest_hash = ?", [&hash])?;
    }

    let sql = "SELECT 1 FROM objects WHERE zone = 'save'";
    let usual = USER_VERSION + i32::from(db.prepare(sql)?.exists([])?);
    db.pragma_update(None, "user_version", recipe.user_version.unwrap_or(usual))?;
    let files = builder.files;
    drop(db);
    match &recipe.damage {
        Some(Damage::KeepBytes(length)) => {
            let file = fs::File::options().write(true).open(&path)?;
            file.set_len(*length)?;
        }
        Some(Damage::Become(text)) => fs::write(&path, text)?,
        Some(Damage::Overwrite(offset, bytes)) => {
            let file = fs::File::options().write(true).open(&path)?;
            file.write_all_at(&hex::decode(bytes)?, *offset)?;
        }
        None => {}
    }
    Ok(Built {
        path,
        rom_digest,
        files,
    })
}

/// The variables that a JSON file may use.
fn counts(content: &Content) -> Values {
    let zones = content.memory.values().map(zone_of);
    let skills = content.files.keys().filter(|name| is_skill(name));
    let mut counts = Values::default();
    counts.set("memory_count", zones.filter(|zone| *zone == "rom").count());
    counts.set("skill_count", skills.count());
    counts.set("capability_count", content.capabilities.len());
    counts
}

struct Builder<'a> {
    db: &'a Connection,
    files: BTreeMap<String, Vec<u8>>,
    counts: Values,
    /// Whether a ROM row that is written gets its row of `objects`.
    lists_rom: bool,
}

impl Builder<'_> {
    fn write(&mut self, content: &Content) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for (key, value) in &content.meta {
            self.db.execute(SET_META, [key, value])?;
            let (reference, oid) = (format!("cartridge:{key}"), digest(meta_bytes(key, value)?));
            self.list("cartridge", &reference, "rom", &oid, value.len())?;
        }
        for (name, file) in &content.files {
            self.write_file(name, file)?;
        }
        for (id, record) in &content.memory {
            self.write_record(id, record.clone())?;
        }
        for record in content.capabilities.values() {
            self.write_capability(record.clone())?;
        }
        for path in content.files.keys().filter(|name| is_skill(name)) {
            self.index_skill(path)?;
        }
        transaction.commit()?;
        if let Some(sql) = &content.sql {
            self.db.execute_batch(sql)?;
        }
        Ok(())
    }

    /// Of two objects with equal bytes, only the first can be listed.
    fn list(&self, kind: &str, reference: &str, zone: &str, oid: &str, size: usize) -> Result<()> {
        if self.lists_rom || zone == "save" {
            let is_file = kind == "sqlar";
            let canon = if is_file { "raw" } else { "jcs-rfc8785" };
            let sql = "DELETE FROM objects WHERE source_ref = ?";
            self.db.prepare_cached(sql)?.execute([reference])?;
            let sql = "INSERT OR IGNORE INTO objects (oid, kind, source_ref, canon, zone, sz)
                VALUES (?, ?, ?, ?, ?, ?)";
            let row = params![oid, kind, reference, canon, zone, size as i64];
            self.db.prepare_cached(sql)?.execute(row)?;
        }
        Ok(())
    }

    fn write_file(&mut self, name: &str, file: &File) -> Result<()> {
        let (bytes, framing) = match file {
            File::Text(text) => (text.clone().into_bytes(), None),
            File::Described(file) => (self.bytes_of(file)?, file.deflate),
        };
        let (mut plain, level, mut data) = (&bytes[..], Compression::best(), Vec::new());
        match framing {
            Some(Framing::Raw) => DeflateEncoder::new(plain, level).read_to_end(&mut data),
            Some(Framing::Zlib) => ZlibEncoder::new(plain, level).read_to_end(&mut data),
            None => plain.read_to_end(&mut data),
        }?;
        self.db.execute(
            "INSERT OR REPLACE INTO sqlar (name, mode, mtime, sz, data) VALUES (?, 33188, 0, ?, ?)",
            params![name, bytes.len() as i64, data],
        )?;
        let is_save = name.starts_with("save/");
        let zone = if is_save { "save" } else { "rom" };
        self.list("sqlar", name, zone, &digest(&bytes), bytes.len())?;
        self.files.insert(name.to_owned(), bytes);
        Ok(())
    }

    fn bytes_of(&self, file: &Described) -> Result<Vec<u8>> {
        let head = match (&file.frontmatter, &file.json) {
            (Some(keys), _) => format!("---\n{}---\n", serde_yaml::to_string(keys)?),
            (None, Some(json)) => serialise(&self.counts.fill(json))?,
            (None, None) => String::new(),
        };
        Ok([(head + &file.text).into_bytes(), hex::decode(&file.hex)?].concat())
    }

    fn write_record(&self, id: &str, mut record: Value) -> Result<()> {
        let (zone, fingerprint) = (zone_of(&record).to_owned(), artifact_fingerprint(&record)?);
        let fields = record.as_object_mut().context("a record is a mapping")?;
        fields.entry("id").or_insert(id.into());
        fields.entry("zone").or_insert(zone.clone().into());
        fields
            .entry("artifactFingerprint")
            .or_insert(fingerprint.into());
        let (payload, text) = (serialise(&record)?, |key: &str| record[key].as_str());
        let (artifact, codebase) = (text("artifactFingerprint"), text("codebaseFingerprint"));
        let (reference, oid) = (format!("memory:{id}"), digest(&payload));
        self.db.execute(
            "INSERT OR REPLACE INTO memory
             (id, zone, artifact_fingerprint, codebase_fingerprint, payload, oid, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![id, zone, artifact, codebase, payload, oid, SIGNED_AT],
        )?;
        self.list("memory", &reference, &zone, &oid, payload.len())
    }

    fn write_capability(&self, mut record: Value) -> Result<()> {
        let mut stack = Vec::from_iter(texts(&record["stack"]));
        stack.sort_unstable();
        let text = |key: &str| record[key].as_str().unwrap_or_default();
        let hash = sha256([text("taskType"), &stack.join(","), text("domain")].join("|"));
        let derived = format!("cap-{hash:.16}");
        let id = record["id"].as_str().map_or(derived, String::from);
        record["id"] = id.clone().into();
        let json = serialise(&record)?;
        let (reference, oid) = (format!("capability:{id}"), digest(&json));
        let sql = "INSERT OR REPLACE INTO capabilities (id, json, content_hash) VALUES (?, ?, ?)";
        self.db.execute(sql, [&id, &json, &oid])?;
        self.list("cartridge", &reference, "rom", &oid, json.len())
    }

    fn index_skill(&self, path: &str) -> Result<()> {
        let (bytes, folder) = (&self.files[path], path.trim_end_matches("SKILL.md"));
        let yaml = str::from_utf8(bytes)?.split("---").nth(1);
        let keys: Value = serde_yaml::from_str(yaml.unwrap_or_default()).unwrap_or_default();
        let mut resources = Vec::new();
        for (name, bytes) in &self.files {
            if name.starts_with(folder) && name != path {
                resources
                    .push(json!({"path": name, "bytes": bytes.len(), "sha256": sha256(bytes)}));
            }
        }
        let compatibility = keys["compatibility"].as_str();
        self.db.execute(
            "INSERT OR REPLACE INTO acx_skill (name, description, license, compatibility, skill_version, sqlar_path,
               content_sha256, resources, schema_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'acx.skill/1')",
            params![
                keys["name"].as_str().or(folder.split('/').nth(2)),
                keys["description"].as_str().unwrap_or_default(),
                keys["license"].as_str(),
                compatibility.filter(|text| (1..=500).contains(&text.len())),
                keys["metadata"]["version"].as_str(),
                path,
                sha256(bytes),
                Value::from(resources).to_string(),
            ],
        )?;
        Ok(())
    }
}

fn is_skill(name: &str) -> bool {
    let parts = Vec::from_iter(name.split('/'));
    matches!(parts[..], [_, "skills", _, "SKILL.md"])
}

fn zone_of(record: &Value) -> &str {
    let is_field_learned = record["portable"] == false;
    let usual = if is_field_learned { "save" } else { "rom" };
    record["zone"].as_str().unwrap_or(usual)
}
