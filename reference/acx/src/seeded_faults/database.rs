//! Reading and changing a cartridge behind the tool's back. What cannot be done is left undone.

use std::path::Path;

use harnesscheck_protocol::dsse::decode;
use rusqlite::types::FromSql;
use rusqlite::{Params, Row};
use serde_json::Value;

use crate::writing;

pub(super) fn has_a_row(cartridge: &Path, query: &str) -> bool {
    let db = writing::open(cartridge);
    db.is_ok_and(|db| db.prepare(query).and_then(|mut query| query.exists([])) == Ok(true))
}

/// The first value that `query` gives.
pub(super) fn select<T: FromSql>(cartridge: &Path, query: &str) -> Option<T> {
    let db = writing::open(cartridge).ok()?;
    db.query_row(query, [], |row| row.get(0)).ok()
}

/// Every row that `query` gives, as a tuple.
pub(super) fn select_all<T>(cartridge: &Path, query: &str) -> Vec<T>
where
    T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
{
    let read = || {
        let db = writing::open(cartridge).ok()?;
        let mut statement = db.prepare(query).ok()?;
        let rows = statement.query_map([], |row| T::try_from(row)).ok()?;
        Some(rows.flatten().collect())
    };
    read().unwrap_or_default()
}

pub(super) fn execute(cartridge: &Path, sql: &str, params: impl Params) {
    let _ = writing::open(cartridge).map(|db| db.execute(sql, params));
}

pub(super) fn meta(cartridge: &Path, key: &str) -> Option<String> {
    select(
        cartridge,
        &format!("SELECT value FROM cartridge WHERE key = '{key}'"),
    )
}

pub(super) fn statement_of(cartridge: &Path) -> Option<Value> {
    let payload = select::<String>(cartridge, "SELECT envelope ->> 'payload' FROM signatures")?;
    serde_json::from_slice(&decode(&payload)?).ok()
}
