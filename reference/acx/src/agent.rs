//! What an admitted cartridge says of its agent, for those that host, staff, list or advertise it.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::OptionalExtension;
use serde::Deserialize;
use serde_json::Value;

use crate::container::Container;
use crate::container::archive::{self, Stored};
use crate::json::Json;
use crate::{Error, Host, Inspection, Tool, capability};

pub(crate) struct Agent {
    pub(crate) container: Container,
    pub(crate) inspection: Inspection,
    meta: BTreeMap<String, String>,
    pub(crate) capabilities: Vec<Capability>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Capability {
    pub(crate) id: String,
    pub(crate) task_type: String,
    pub(crate) stack: Vec<String>,
    pub(crate) domain: String,
    /// As opposed to saying so.
    #[serde(skip)]
    pub(crate) is_verified: bool,
    #[serde(skip)]
    pub(crate) record: Value,
}

impl Tool {
    pub(crate) fn meet(self, cartridge: &Path, host: &Host) -> Result<Agent, Error> {
        let (container, inspection) = self.admit(cartridge, host)?;
        Agent::new(container, inspection)
    }
}

impl Agent {
    pub(crate) fn new(container: Container, inspection: Inspection) -> Result<Self, Error> {
        let meta = pairs(&container, "SELECT key, value FROM cartridge")?;
        let read = |text: String| {
            let record: Value = serde_json::from_str(&text)?;
            let is_verified =
                capability::is_verified(&Json::parse(text.as_bytes())?, &inspection.levels);
            Ok(Capability {
                is_verified,
                record: record.clone(),
                ..serde_json::from_value(record)?
            })
        };
        let rows = match container.tables.contains_key("capabilities") {
            true => pairs(&container, "SELECT id, json FROM capabilities")?,
            false => BTreeMap::new(),
        };
        let capabilities = rows.into_values().map(read).collect::<Result<_, Error>>()?;
        Ok(Self {
            container,
            inspection,
            meta,
            capabilities,
        })
    }

    /// The value of `acx.KEY`.
    pub(crate) fn meta(&self, key: &str) -> Option<&str> {
        self.meta.get(&format!("acx.{key}")).map(String::as_str)
    }

    pub(crate) fn name(&self) -> &str {
        self.meta("agent_name")
            .or(self.meta("artifact_id"))
            .unwrap_or_default()
    }

    pub(crate) fn digest(&self) -> &str {
        self.inspection.digest.as_deref().unwrap_or_default()
    }

    pub(crate) fn file(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let sql = format!("SELECT {} FROM sqlar WHERE name = ?", archive::COLUMNS);
        let stored = self
            .container
            .db
            .query_row(&sql, [name], Stored::read)
            .optional()?;
        Ok(stored
            .and_then(|mut it| it.inflate())
            .map(|(bytes, _)| bytes))
    }

    /// Null if there is no such file. Its numbers are in canonical form, so `5.0` is an integer.
    pub(crate) fn document(&self, name: &str) -> Result<Value, Error> {
        self.file(name)?
            .map_or(Ok(Value::Null), |bytes| Ok(Json::parse(&bytes)?.to_value()))
    }
}

pub(crate) fn pairs(
    container: &Container,
    sql: &str,
) -> rusqlite::Result<BTreeMap<String, String>> {
    container
        .db
        .prepare(sql)?
        .query_map([], |row| row.try_into())?
        .collect()
}
