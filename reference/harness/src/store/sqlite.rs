//! The store as one SQLite file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use harnesscheck_hns::{Owner, Package};
use harnesscheck_protocol::harness::{self as wire, Mind, State};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Params, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde_json::to_string;

use super::{Outlasts, Store};
use crate::evaluation::{Entry, Evaluation};
use crate::{Error, Result};

/// Each takes the database from one `user_version` to the next. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];

pub(crate) struct Sqlite {
    pub(crate) connection: Connection,
    /// A hash names one content for ever, so nothing here goes stale.
    packages: BTreeMap<String, Arc<Package>>,
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Store(cause.into())
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Store(cause.into())
    }
}

impl Sqlite {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::Store(cause.into()))?;
        let mut connection = Connection::open(folder.join("harness.sqlite"))?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let version = |connection: &Connection| {
            connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        };
        if version(&connection)? == 0 {
            // An empty database has nothing to lose.
            connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")?;
        }

        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let found = version(&transaction)?;
        let newer = || {
            Error::Store(
                format!(
                    "its format {found} is newer than this release, which reads up to {}",
                    MIGRATIONS.len()
                )
                .into(),
            )
        };
        for (next, migration) in
            (found + 1..).zip(MIGRATIONS.get(found as usize..).ok_or_else(newer)?)
        {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", next)?;
        }
        transaction.commit()?;
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self {
            connection,
            packages: BTreeMap::new(),
        })
    }

    fn texts(&self, sql: &str, params: impl Params) -> Result<Vec<String>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement
            .query_map(params, |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    fn values<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.texts(sql, params)?
            .iter()
            .map(|text| parse(text))
            .collect()
    }

    fn write(&mut self, evaluation: &mut Evaluation) -> Result<()> {
        let (state, record) = (to_string(&evaluation.state())?, to_string(evaluation)?);
        let (id, has_ended) = (evaluation.id(), evaluation.end.is_some());
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let upsert = "INSERT INTO evaluations VALUES (?1, ?2 + 1, ?3, ?4, ?5)
            ON CONFLICT DO UPDATE SET (revision, has_ended, state, record) = (?2 + 1, ?3, ?4, ?5) WHERE revision = ?2";
        if transaction.prepare_cached(upsert)?.execute(params![
            id,
            evaluation.revision,
            has_ended,
            state,
            record
        ])? == 0
        {
            return Err(Error::Store(
                format!("another process has advanced {id}").into(),
            ));
        }
        for entry in &evaluation.news {
            transaction
                .prepare_cached("INSERT INTO audit VALUES (?, ?)")?
                .execute([id, &to_string(entry)?])?;
        }
        transaction.commit()?;
        evaluation.revision += 1;
        evaluation.news.clear();
        Ok(())
    }
}

/// A record wraps the JSON of a tool or a model, which may itself be nested as deep as a parser allows.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    Ok(T::deserialize(&mut deserializer)?)
}

fn missing(what: &str) -> Error {
    Error::Store(format!("it has lost {what}").into())
}

impl Store for Sqlite {
    fn register(&mut self, package: Package) -> Result<wire::Package> {
        let Package {
            id, version, hash, ..
        } = &package;
        let summary = wire::Package {
            id: id.clone(),
            version: version.clone(),
            hash: hash.clone(),
            title: package.title.clone(),
            entry: package.entry.clone(),
            owner: match package.program.owner {
                Owner::Runtime => wire::Owner::Runtime,
                Owner::Model => wire::Owner::Model,
            },
        };
        let row = [
            id,
            version,
            hash,
            &to_string(&summary)?,
            &to_string(&package)?,
        ];
        self.connection
            .execute("INSERT OR IGNORE INTO packages VALUES (?, ?, ?, ?, ?)", row)?;
        let registered = self.values(
            "SELECT summary FROM packages WHERE id = ? AND version = ?",
            [id, version],
        );
        registered?.pop().ok_or_else(|| missing("a package"))
    }

    fn catalog(&mut self) -> Result<Vec<wire::Package>> {
        self.values("SELECT summary FROM packages ORDER BY rowid", [])
    }

    fn package(&mut self, hash: &str) -> Result<Option<Arc<Package>>> {
        if !self.packages.contains_key(hash) {
            let found = self
                .values("SELECT content FROM packages WHERE hash = ?", [hash])?
                .pop();
            self.packages
                .extend(found.map(|package| (hash.to_owned(), package)));
        }
        Ok(self.packages.get(hash).cloned())
    }

    fn set_default(&mut self, objective: &str, hash: &str) -> Result<()> {
        self.connection.execute(
            "INSERT OR REPLACE INTO defaults VALUES (?, ?)",
            [objective, hash],
        )?;
        Ok(())
    }

    fn default_of(&mut self, objective: &str) -> Result<Option<String>> {
        Ok(self
            .texts("SELECT hash FROM defaults WHERE objective = ?", [objective])?
            .pop())
    }

    fn commit(&mut self, evaluation: &mut Evaluation, outlasts: Outlasts) -> Result<()> {
        if outlasts == Outlasts::Kill {
            return self.write(evaluation);
        }
        self.connection.pragma_update(None, "synchronous", "FULL")?;
        let written = self.write(evaluation);
        self.connection
            .pragma_update(None, "synchronous", "NORMAL")?;
        written
    }

    fn evaluation(&mut self, id: &str) -> Result<Option<Evaluation>> {
        let found = self
            .values(
                "SELECT '[' || revision || ',' || record || ']' FROM evaluations WHERE id = ?",
                [id],
            )?
            .pop();
        Ok(found.map(|(revision, record)| Evaluation { revision, ..record }))
    }

    fn state(&mut self, id: &str) -> Result<Option<State>> {
        Ok(self
            .values("SELECT state FROM evaluations WHERE id = ?", [id])?
            .pop())
    }

    fn unfinished(&mut self) -> Result<Vec<String>> {
        self.texts(
            "SELECT id FROM evaluations WHERE NOT has_ended ORDER BY rowid",
            [],
        )
    }

    fn audit(&mut self, id: &str) -> Result<Vec<Entry>> {
        self.values(
            "SELECT entry FROM audit WHERE evaluation = ? ORDER BY rowid",
            [id],
        )
    }

    fn mind(&mut self) -> Result<Mind> {
        let agent = self.values(
            "SELECT json_object('agent', id, 'content', json(mind)) FROM agent",
            [],
        );
        agent?.pop().ok_or_else(|| missing("its Agent"))
    }
}
