//! What the builder and the judge both do with a cartridge's database.

use std::path::Path;
use std::sync::Once;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use super::{keys, macros};

pub(super) type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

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

/// The rows of a query. A blob is given in hex.
pub(super) fn select(db: &Connection, sql: &str) -> Result<Vec<Vec<Value>>> {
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
        (0..columns).map(cell).collect()
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// The ROM integrity manifest, as the `objects` table has it (§3.3).
pub(super) struct Manifest(pub(super) Vec<Value>);

impl Manifest {
    pub(super) fn read(db: &Connection) -> Result<Self> {
        // SQLite compares the bytes of UTF-8, which is the order of code points.
        let rows = select(
            db,
            "SELECT source_ref, oid, canon, sz FROM objects WHERE zone = 'rom' ORDER BY kind, source_ref",
        )?;
        let entries = rows
            .iter()
            .map(|row| json!({"sourceRef": row[0], "oid": row[1], "canon": row[2], "sz": row[3]}));
        Ok(Self(entries.collect()))
    }

    pub(super) fn hex(&self) -> Result<String> {
        Ok(keys::sha256(macros::serialise(&json!(self.0))?))
    }

    pub(super) fn checksum(&self) -> String {
        let line = |entry: &Value| {
            ["oid", "sourceRef"]
                .map(|key| entry[key].as_str().unwrap_or_default())
                .join("  ")
        };
        let mut lines = Vec::from_iter(self.0.iter().map(line));
        lines.sort();
        keys::sha256(lines.join("\n"))
    }
}

/// The bytes that are hashed for a key of the `cartridge` table.
pub(super) fn meta_bytes(key: &str, value: &str) -> Result<String> {
    Ok(macros::serialise(&json!({"key": key, "value": value}))?)
}
