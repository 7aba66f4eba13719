//! Reading every row of a cartridge.

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use serde_json::{Map, Value};

use super::cartridge::read_files;
use super::files::readable;
use crate::drive::database::{self, rows};
use crate::observed::cartridge::Readable;
use crate::observed::read_back::{Contents, Row};

/// For each table, a query that gives a row's key, whether it is in the SAVE zone, and its fields as JSON.
const TABLES: [(&str, &str); 9] = [
    (
        "cartridge",
        "SELECT key, key = 'acx.save_codebase_fingerprint', json_object('value', value) FROM cartridge",
    ),
    (
        "sqlar",
        "SELECT name, name GLOB 'save/*', json_object('sha256', sha256, 'mode', mode)
         FROM sqlar JOIN temp.files USING (name)",
    ),
    (
        "memory",
        "SELECT id, zone = 'save', json_set(payload, '$.codebase_fingerprint', codebase_fingerprint) FROM memory",
    ),
    (
        "vectors",
        "SELECT memory_id, zone = 'save', json_object('zone', zone) FROM vectors",
    ),
    (
        "objects",
        "SELECT source_ref, zone = 'save', json_object('oid', oid, 'kind', kind, 'canon', canon, 'sz', sz)
         FROM objects",
    ),
    (
        "signatures",
        "SELECT sig_id, 0, json_object('manifest_hash', manifest_hash, 'envelope', envelope, 'keyid', keyid)
         FROM signatures",
    ),
    (
        "attestations",
        "SELECT att_id, 0, json_object('type', type, 'subject_oid', subject_oid, 'document', document)
         FROM attestations",
    ),
    (
        "capabilities",
        "SELECT id, 0, json_set(json, '$.content_hash', content_hash) FROM capabilities",
    ),
    (
        "acx_skill",
        "SELECT sqlar_path, 0, json_object('name', name, 'description', description, 'ext', ext,
           'content_sha256', content_sha256,
           'resources', json((SELECT json_group_array(value ->> 'sha256') FROM json_each(resources))))
         FROM acx_skill",
    ),
];

/// The byte of `user_version` that names the format of the vectors is left out, since an importer may rebuild those.
const HEADER: &str = "SELECT 'of the file', 0, json_object('application_id', application_id,
    'major_version', user_version >> 24, 'minor_version', user_version >> 16 & 255)
    FROM pragma_application_id, pragma_user_version";

pub(crate) fn contents(path: &Path) -> Readable<Contents> {
    readable(database::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY).and_then(|db| read(&db)))
}

fn read(db: &Connection) -> Result<Contents> {
    read_files(db)?;
    let mut contents = Contents::new();
    for (table, sql) in TABLES.into_iter().chain([("header", HEADER)]) {
        if table != "header" && !db.table_exists(None, table)? {
            continue;
        }
        for (key, is_save, json) in rows::<(String, bool, String)>(db, sql).context(table)? {
            let fields: Map<String, Value> = serde_json::from_str(&json).context(table)?;
            contents.insert((table, key), Row { is_save, fields });
        }
    }
    Ok(contents)
}
