//! The ledger and each activation's token, in one SQLite file.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use harnesscheck_protocol::agent_loop::{Entry, Start, Status};
use harnesscheck_reference_common::lock;
use rusqlite::{Connection, OptionalExtension, params};
use serde_json::{from_str, json};

use crate::budget::Spent;
use crate::error::Error;
use crate::token::Token;

const FILE: &str = "agent-loop.sqlite";

/// In `user_version`. It also covers the JSON in the rows.
const FORMAT: u32 = 1;

const TABLES: &str = "
    CREATE TABLE activations (id TEXT PRIMARY KEY, ticket TEXT NOT NULL, start TEXT NOT NULL, status TEXT NOT NULL,
        token TEXT NOT NULL, seconds REAL NOT NULL) STRICT;
    CREATE INDEX by_ticket ON activations (ticket);
    CREATE TABLE ledger (place INTEGER PRIMARY KEY, activation TEXT NOT NULL REFERENCES activations,
        entry TEXT NOT NULL) STRICT;
    CREATE INDEX by_activation ON ledger (activation);";

pub(crate) struct Store(pub(crate) Mutex<Connection>);

impl Store {
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let db = Connection::open(folder.join(FILE))?;
        match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => db.execute_batch(&format!(
                "PRAGMA journal_mode = WAL; BEGIN; {TABLES} PRAGMA user_version = {FORMAT}; COMMIT"
            ))?,
            FORMAT => {}
            newer => {
                return Err(Error::Invalid(format!(
                    "{FILE} has the format {newer}, and this engine reads {FORMAT}"
                )));
            }
        }
        // A commit survives the process, though the last ones may not survive the machine.
        db.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self(Mutex::new(db)))
    }

    pub(crate) fn begin(&self, start: &Start) -> Result<String, Error> {
        let sql = "INSERT INTO activations VALUES (lower(hex(randomblob(12))), ?, ?, ?, '{}', 0) RETURNING id";
        let status = json!(Status::default()).to_string();
        let values = params![start.ticket.id, json!(start).to_string(), status];
        Ok(lock(&self.0).query_row(sql, values, |row| row.get(0))?)
    }

    pub(crate) fn load(&self, id: &str) -> Result<(Start, Status, Token), Error> {
        let sql = "SELECT start, status, token FROM activations WHERE id = ?";
        let row: Option<(String, String, String)> = lock(&self.0)
            .query_row(sql, [id], |row| row.try_into())
            .optional()?;
        let (start, status, token) =
            row.ok_or(Error::Invalid(format!("there is no activation {id:?}")))?;
        Ok((from_str(&start)?, from_str(&status)?, from_str(&token)?))
    }

    /// One step, with what it cost and how long it took: all of it, or none.
    pub(crate) fn commit(
        &self,
        id: &str,
        status: &Status,
        token: &Token,
        entries: &[Entry],
        took: Duration,
    ) -> Result<(), Error> {
        let mut db = lock(&self.0);
        let step = db.transaction()?;
        let sql =
            "UPDATE activations SET status = ?, token = ?, seconds = seconds + ? WHERE id = ?";
        let (status, token) = (json!(status).to_string(), json!(token).to_string());
        step.execute(sql, params![status, token, took.as_secs_f64(), id])?;
        for entry in entries {
            let sql = "INSERT INTO ledger (activation, entry) VALUES (?, ?)";
            step.execute(sql, [id, &json!(entry).to_string()])?;
        }
        Ok(step.commit()?)
    }

    pub(crate) fn ledger(&self, id: &str) -> Result<Vec<Entry>, Error> {
        let db = lock(&self.0);
        let mut query =
            db.prepare("SELECT entry FROM ledger WHERE activation = ? ORDER BY place")?;
        query
            .query_map([id], |row| row.get::<_, String>(0))?
            .map(|text| Ok(from_str(&text?)?))
            .collect()
    }

    /// By the activation, and by its whole ticket.
    pub(crate) fn spent(&self, id: &str, ticket: &str) -> Result<[Spent; 2], Error> {
        let db = lock(&self.0);
        let by = |column: &str, value: &str| {
            let sql = format!(
                "SELECT total(entry ->> 'tokens'), total(entry ->> 'cost_usd'),
                    (SELECT total(seconds) FROM activations WHERE {column} = ?1)
                 FROM ledger JOIN activations ON id = activation WHERE {column} = ?1"
            );
            db.query_row(&sql, [value], |row| {
                Ok(Spent {
                    tokens: row.get(0)?,
                    usd: row.get(1)?,
                    seconds: row.get(2)?,
                })
            })
        };
        Ok([by("id", id)?, by("ticket", ticket)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_store_is_refused_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        lock(&Store::open(folder.path()).unwrap().0)
            .pragma_update(None, "user_version", 2)
            .unwrap();
        let before = std::fs::read(folder.path().join(FILE)).unwrap();
        let refusal = Store::open(folder.path()).err().unwrap();
        assert!(refusal.to_string().contains("format 2"));
        assert_eq!(std::fs::read(folder.path().join(FILE)).unwrap(), before);
    }
}
