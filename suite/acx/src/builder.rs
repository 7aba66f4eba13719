//! Makes a cartridge of a recipe. It checks nothing, so that it can make wrong ones.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use rusqlite::{Connection, OpenFlags, params};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use super::database::{Manifest, Result};
use super::keys::sha256;
use super::recipe::{Content, Damage, File, Framing, Recipe};
use super::{database, macros, signing};

/// What a judge needs to know of a cartridge that was built.
pub(super) struct Built {
    /// The manifest hash at the time of signing, as `sha256:<hex>`.
    pub(super) rom_digest: String,
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

struct Builder<'a> {
    db: &'a Connection,
    files: BTreeMap<String, Vec<u8>>,
    variables: Vec<(&'static str, Value)>,
    /// Whether a ROM row that is written gets its row of `objects`.
    lists_rom: bool,
}

pub(super) fn build(recipe: &Recipe, path: &Path) -> Result<Built> {
    let db = database::open(path, OpenFlags::default())?;
    db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
    db.pragma_update(None, "application_id", recipe.application_id)?;
    // An index is named after its table, and so comes after it.
    recipe
        .tables
        .values()
        .try_for_each(|sql| db.execute_batch(sql))?;
    for (key, value) in &recipe.unlisted_meta {
        db.execute(
            "INSERT INTO cartridge (key, value) VALUES (?, ?)",
            [key, value],
        )?;
    }
    let content = &recipe.content;
    let mut builder = Builder {
        db: &db,
        files: BTreeMap::new(),
        variables: vec![
            (
                "count:memory",
                content
                    .memory
                    .values()
                    .filter(|it| zone_of(it) == "rom")
                    .count()
                    .into(),
            ),
            (
                "count:skills",
                content
                    .files
                    .keys()
                    .filter(|it| is_skill(it))
                    .count()
                    .into(),
            ),
            ("count:capabilities", content.capabilities.len().into()),
        ],
        lists_rom: true,
    };
    builder.write(content)?;
    let hex = match &recipe.signing {
        Some(signing) => signing::sign(&db, signing, path)?,
        None => Manifest::read(&db)?.hex()?,
    };
    let rom_digest = format!("sha256:{hex}");
    db.execute(
        "INSERT INTO cartridge (key, value) VALUES ('acx.rom_manifest_hash', ?)",
        [&rom_digest],
    )?;
    for (id, credential) in &recipe.credentials {
        db.execute(
            "INSERT INTO attestations VALUES (?, 'vc-2.0', ?, 'application/vc', ?, NULL, '2025-06-01T00:00:00Z')",
            [id, &rom_digest, &credential.issue(&hex)?],
        )?;
    }
    builder.lists_rom = recipe.after_signing.relist;
    builder.write(&recipe.after_signing.content)?;
    if recipe.after_signing.rehash {
        let hash = format!("sha256:{}", Manifest::read(&db)?.hex()?);
        db.execute(
            "UPDATE cartridge SET value = ? WHERE key = 'acx.rom_manifest_hash'",
            [&hash],
        )?;
        db.execute("UPDATE signatures SET manifest_hash = ?", [&hash])?;
    }

    let has_save = db
        .prepare("SELECT 1 FROM objects WHERE zone = 'save'")?
        .exists([])?;
    db.pragma_update(
        None,
        "user_version",
        recipe
            .user_version
            .unwrap_or(0x0100_0100 + i32::from(has_save)),
    )?;
    let files = builder.files;
    drop(db);
    match &recipe.damage {
        Some(Damage::KeepBytes(length)) => fs::File::options()
            .write(true)
            .open(path)?
            .set_len(*length)?,
        Some(Damage::Become(text)) => fs::write(path, text)?,
        None => {}
    }
    Ok(Built { rom_digest, files })
}

impl Builder<'_> {
    fn write(&mut self, content: &Content) -> Result<()> {
        for (key, value) in &content.meta {
            self.db.execute(
                "INSERT OR REPLACE INTO cartridge (key, value) VALUES (?, ?)",
                [key, value],
            )?;
            let hashed = database::meta_bytes(key, value)?;
            self.list(
                "cartridge",
                &format!("cartridge:{key}"),
                "rom",
                hashed.as_bytes(),
                value.len(),
            )?;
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
        Ok(content
            .sql
            .iter()
            .try_for_each(|sql| self.db.execute_batch(sql))?)
    }

    /// Of two objects with equal bytes, only the first can be listed.
    fn list(
        &self,
        kind: &str,
        source_ref: &str,
        zone: &str,
        bytes: &[u8],
        size: usize,
    ) -> Result<()> {
        if self.lists_rom || zone == "save" {
            let canon = if kind == "sqlar" {
                "raw"
            } else {
                "jcs-rfc8785"
            };
            self.db
                .execute("DELETE FROM objects WHERE source_ref = ?", [source_ref])?;
            self.db.execute(
                "INSERT OR IGNORE INTO objects (oid, kind, source_ref, canon, zone, sz) VALUES (?, ?, ?, ?, ?, ?)",
                params![oid(bytes), kind, source_ref, canon, zone, size as i64],
            )?;
        }
        Ok(())
    }

    fn write_file(&mut self, name: &str, file: &File) -> Result<()> {
        let (bytes, framing) = match file {
            File::Text(text) => (text.clone().into_bytes(), None),
            File::Described(file) => {
                let frontmatter = file
                    .frontmatter
                    .as_ref()
                    .map(serde_yaml::to_string)
                    .transpose()?;
                let json = file
                    .json
                    .as_ref()
                    .map(|it| macros::serialise(&macros::fill(it, &self.variables)))
                    .transpose()?;
                let head = frontmatter
                    .map(|yaml| format!("---\n{yaml}---\n"))
                    .or(json)
                    .unwrap_or_default();
                (
                    [
                        head.as_bytes(),
                        file.text.as_bytes(),
                        &hex::decode(&file.hex)?,
                    ]
                    .concat(),
                    file.deflate,
                )
            }
        };
        let mut data = Vec::new();
        match framing {
            Some(Framing::Raw) => {
                DeflateEncoder::new(&bytes[..], Compression::best()).read_to_end(&mut data)
            }
            Some(Framing::Zlib) => {
                ZlibEncoder::new(&bytes[..], Compression::best()).read_to_end(&mut data)
            }
            None => (&bytes[..]).read_to_end(&mut data),
        }?;
        self.db.execute(
            "INSERT OR REPLACE INTO sqlar (name, mode, mtime, sz, data) VALUES (?, 33188, 0, ?, ?)",
            params![name, bytes.len() as i64, data],
        )?;
        self.list(
            "sqlar",
            name,
            if name.starts_with("save/") {
                "save"
            } else {
                "rom"
            },
            &bytes,
            bytes.len(),
        )?;
        self.files.insert(name.to_owned(), bytes);
        Ok(())
    }

    fn write_record(&self, id: &str, mut record: Value) -> Result<()> {
        let zone = zone_of(&record).to_owned();
        let derived = [
            ("id", id),
            ("zone", &zone),
            ("artifactFingerprint", &artifact_fingerprint(&record)?),
        ];
        let fields = record.as_object_mut().ok_or("a record is a mapping")?;
        for (key, value) in derived {
            fields.entry(key).or_insert(value.into());
        }
        let payload = macros::serialise(&record)?;
        self.db.execute(
            "INSERT OR REPLACE INTO memory (id, zone, artifact_fingerprint, codebase_fingerprint, payload, oid, created_at)
             VALUES (?, ?, ?, ?, ?, ?, '2025-06-01T00:00:00Z')",
            params![id, zone, record["artifactFingerprint"].as_str(), record["codebaseFingerprint"].as_str(), payload, oid(&payload)],
        )?;
        self.list(
            "memory",
            &format!("memory:{id}"),
            &zone,
            payload.as_bytes(),
            payload.len(),
        )
    }

    fn write_capability(&self, mut record: Value) -> Result<()> {
        let mut stack = texts(&record["stack"]);
        stack.sort_unstable();
        let text = |key: &str| record[key].as_str().unwrap_or_default();
        let derived = format!(
            "cap-{:.16}",
            sha256([text("taskType"), &stack.join(","), text("domain")].join("|"))
        );
        let id = record["id"].as_str().map_or(derived, String::from);
        record["id"] = id.clone().into();
        let json = macros::serialise(&record)?;
        self.db.execute(
            "INSERT OR REPLACE INTO capabilities (id, json, content_hash) VALUES (?, ?, ?)",
            [&id, &json, &oid(&json)],
        )?;
        self.list(
            "cartridge",
            &format!("capability:{id}"),
            "rom",
            json.as_bytes(),
            json.len(),
        )
    }

    fn index_skill(&self, path: &str) -> Result<()> {
        let (bytes, folder) = (&self.files[path], path.trim_end_matches("SKILL.md"));
        let yaml = str::from_utf8(bytes)?
            .split("---")
            .nth(1)
            .unwrap_or_default();
        let keys: Value = serde_yaml::from_str(yaml).unwrap_or_default();
        let inside = self
            .files
            .iter()
            .filter(|(name, _)| name.starts_with(folder) && *name != path);
        let resources = Value::from_iter(
            inside.map(|(name, it)| json!({"path": name, "bytes": it.len(), "sha256": sha256(it)})),
        );
        self.db.execute(
            "INSERT OR REPLACE INTO acx_skill (name, description, license, compatibility, skill_version, sqlar_path,
               content_sha256, resources, schema_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'acx.skill/1')",
            params![
                keys["name"].as_str().or(folder.split('/').nth(2)),
                keys["description"].as_str().unwrap_or_default(),
                keys["license"].as_str(),
                keys["compatibility"].as_str().filter(|it| (1..=500).contains(&it.len())),
                keys["metadata"]["version"].as_str(),
                path,
                sha256(bytes),
                resources.to_string(),
            ],
        )?;
        Ok(())
    }
}

fn is_skill(name: &str) -> bool {
    name.split('/').nth(1) == Some("skills") && name.split('/').skip(3).eq(["SKILL.md"])
}

fn zone_of(record: &Value) -> &str {
    record["zone"]
        .as_str()
        .unwrap_or(if record["portable"] == false {
            "save"
        } else {
            "rom"
        })
}

fn oid(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", sha256(bytes))
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

/// §7.3, in the form of the ruling `acx/fingerprint-input`.
pub(super) fn artifact_fingerprint(record: &Value) -> Result<String> {
    let mut input = json!({});
    for key in ["repoId", "timestamp", "impact", "xpAwarded"] {
        input[key] = record[key].clone();
    }
    for key in ["title", "summary", "sourceType", "projectLabel"] {
        input[key] = record[key]
            .as_str()
            .unwrap_or_default()
            .trim()
            .to_lowercase()
            .into();
    }
    let mut tags = Vec::from_iter(texts(&record["tags"]).into_iter().map(str::to_lowercase));
    tags.sort();
    input["tags"] = tags.into();
    Ok(format!(
        "{:.10}",
        hex::encode(Sha1::digest(macros::serialise(&input)?))
    ))
}
