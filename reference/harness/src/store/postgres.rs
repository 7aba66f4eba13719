//! The database as one schema of a PostgreSQL server.

use std::error::Error as _;
use std::path::Path;

use postgres::Client;
use postgres::types::{ToSql, Type};

use super::tables::{Database, pending};
use super::{Outlasts, postgres_tls};
use crate::error::{Error, Result};
use crate::ids::digest;

/// Each takes the schema from one format to the next. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("postgres-1.sql")];

pub(super) struct Postgres {
    url: String,
    schema: String,
    client: Client,
    /// A lost connection is made again, but never in the middle of a transaction.
    is_in_transaction: bool,
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Self {
        let with_cause = error.source().map(|cause| format!("{error}: {cause}"));
        Self::Store(with_cause.unwrap_or(error.to_string()).into())
    }
}

impl Postgres {
    pub(super) fn open(url: &str, state_dir: &Path, test_run: Option<&str>) -> Result<Self> {
        let hash = digest(&state_dir.to_string_lossy().into());
        let schema = format!("harness_{}", &hash["sha256:".len()..][..32]);
        let mut client = connect(url, &schema)?;
        let mut transaction = client.transaction()?;
        transaction.batch_execute(&format!(
            "SELECT pg_advisory_xact_lock(hashtext('{schema}'));
            CREATE SCHEMA IF NOT EXISTS {schema}; CREATE TABLE IF NOT EXISTS formats (format INTEGER NOT NULL)"
        ))?;
        let found: i32 = transaction
            .query_one("SELECT coalesce(max(format), 0) FROM formats", &[])?
            .try_get(0)?;
        for (format, migration) in pending(&MIGRATIONS, found.unsigned_abs())? {
            transaction.batch_execute(&format!(
                "{migration}; INSERT INTO formats VALUES ({format})"
            ))?;
        }
        if let Some(run) = test_run.filter(|_| found == 0) {
            let mark = mark_of(run);
            transaction.batch_execute(&format!("COMMENT ON SCHEMA {schema} IS '{mark}'"))?;
        }
        transaction.commit()?;
        Ok(Self {
            url: url.to_owned(),
            schema,
            client,
            is_in_transaction: false,
        })
    }
}

/// The comment on each schema that a test run has made. In hex, the run's id can be nothing but text in SQL.
fn mark_of(run: &str) -> String {
    format!("harnesscheck run {}", hex::encode(run))
}

pub(super) fn drop_schemas_of(url: &str, run: &str) -> Result<()> {
    let mut client = postgres_tls::connect(url)?;
    let marked = "SELECT quote_ident(nspname) FROM pg_namespace WHERE obj_description(oid, 'pg_namespace') = $1";
    client.batch_execute("SET synchronous_commit = off; SET lock_timeout = '10s'")?;
    // One transaction for all would need more locks than a server has.
    for row in client.query(marked, &[&mark_of(run)])? {
        let schema: &str = row.try_get(0)?;
        client.batch_execute(&format!("DROP SCHEMA {schema} CASCADE"))?;
    }
    Ok(())
}

/// The server ends a transaction whose worker has stopped in it, so that its locks hold nobody up.
fn connect(url: &str, schema: &str) -> Result<Client> {
    let mut client = postgres_tls::connect(url)?;
    client.batch_execute(&format!(
        "SET search_path = {schema}; SET idle_in_transaction_session_timeout = '5s'"
    ))?;
    Ok(client)
}

impl Database for Postgres {
    fn now(&self) -> &'static str {
        "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)"
    }

    fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<String>> {
        if self.client.is_closed() && !self.is_in_transaction {
            self.client = connect(&self.url, &self.schema)?;
        }
        self.is_in_transaction &= !matches!(sql, "COMMIT" | "ROLLBACK");
        let typed = |text| (text as &(dyn ToSql + Sync), Type::TEXT);
        let parameters = Vec::from_iter(parameters.iter().map(typed));
        let sql = sql.replace('?', "$");
        let rows = self.client.query_typed(&sql, &parameters)?;
        rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }

    /// Every commit is as durable as the server makes it.
    fn begin(&mut self, _: Outlasts) -> Result<()> {
        self.query("BEGIN", &[])?;
        self.is_in_transaction = true;
        Ok(())
    }
}
