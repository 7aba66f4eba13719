//! Opening and querying a cartridge's database.

use std::path::Path;
use std::sync::Once;

use anyhow::Result;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::encoding::{canonical, sha256};

pub(super) fn open(path: &Path, flags: OpenFlags) -> Result<Connection> {
    static VEC0: Once = Once::new();
    // SAFETY: the function is an extension's entry point, which its crate declares without parameters.
    #[expect(unsafe_code, reason = "sqlite-vec has no safe way to be loaded")]
    VEC0.call_once(|| unsafe {
        let entry = std::mem::transmute::<*const (), rusqlite::auto_extension::RawAutoExtension>(
            sqlite_vec::sqlite3_vec_init as _,
        );
        rusqlite::ffi::sqlite3_auto_extension(Some(entry));
    });
    Ok(Connection::open_with_flags(path, flags)?)
}

/// The rows of a query, as a list of lists. A blob is given in hex.
pub(super) fn select(db: &Connection, sql: &str) -> Result<Value> {
    let mut statement = db.prepare(sql)?;
    let columns = statement.column_count();
    let rows = statement.query_map([], |row| {
        let cell = |column| {
            Ok(match row.get_ref(column)? {
                ValueRef::Null => Value::Null,
                ValueRef::Integer(number) => number.into(),
                ValueRef::Real(number) => number.into(),
                ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
                ValueRef::Blob(bytes) => hex::encode(bytes).into(),
            })
        };
        (0..columns).map(cell).collect::<rusqlite::Result<Value>>()
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// The rows of a query, as tuples.
pub(super) fn rows<T>(db: &Connection, sql: &str) -> Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    let mut statement = db.prepare(sql)?;
    let rows = statement.query_map([], |row| row.try_into())?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// The ROM integrity manifest, as the `objects` table has it (§3.3).
pub(super) struct Manifest(pub(super) Vec<ManifestEntry>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ManifestEntry {
    pub(super) source_ref: String,
    pub(super) oid: String,
    /// These two are hashed as they are stored, whatever their type.
    canon: Value,
    sz: Value,
}

impl Manifest {
    pub(super) fn read(db: &Connection) -> Result<Self> {
        // SQLite compares the bytes of UTF-8, which is the order of code points.
        let sql = "SELECT source_ref, oid, canon, sz FROM objects WHERE zone = 'rom' ORDER BY kind, source_ref";
        Ok(Self(serde_json::from_value(select(db, sql)?)?))
    }

    pub(super) fn hex(&self) -> Result<String> {
        Ok(sha256(canonical(&self.0)?))
    }

    pub(super) fn checksum(&self) -> String {
        let line = |entry: &ManifestEntry| format!("{}  {}", entry.oid, entry.source_ref);
        let mut lines = Vec::from_iter(self.0.iter().map(line));
        lines.sort();
        sha256(lines.join("\n"))
    }
}
