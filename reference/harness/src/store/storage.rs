//! Choosing the database.

use std::path::Path;

use super::postgres::{self, Postgres};
use super::sqlite::Sqlite;
use super::tables::Store;
use crate::error::Result;

/// Where a runtime keeps its state.
#[derive(Clone, Default)]
pub enum Storage {
    /// In one file in the state folder. Workers on one machine can share it.
    #[default]
    Sqlite,
    /// On the server at this URL, in a schema that is named after the state folder.
    Postgres {
        url: String,
        /// The id of a test run. The schemas that are made for one are not kept.
        test_run: Option<String>,
    },
}

impl Storage {
    /// Its kind, which is safe to show, as a URL may not be.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Sqlite => "sqlite",
            Self::Postgres { .. } => "postgresql",
        }
    }

    /// Removes what was stored for its test run, and is not in a state folder.
    pub fn end_test_run(&self) -> Result<()> {
        match self {
            Self::Postgres {
                url,
                test_run: Some(run),
            } => postgres::drop_schemas_of(url, run),
            _ => Ok(()),
        }
    }

    pub(crate) fn open(&self, state_dir: &Path) -> Result<Store> {
        Ok(match self {
            Self::Sqlite => Store::new(Sqlite::open(state_dir)?),
            Self::Postgres { url, test_run } => {
                Store::new(Postgres::open(url, state_dir, test_run.as_deref())?)
            }
        })
    }
}
