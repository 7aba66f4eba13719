//! Seeded faults, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the tool's logic. Each waives one rule, or changes a request, an answer or a
//! written file on its way.

mod catalog;
mod exchange;
mod hosting;

use std::path::Path;

use harnesscheck_protocol::rpc::{self, Request};
use serde_json::{Value, json};

use crate::rule::{Category, RULES, Rule};
use crate::{Service, Tool, writing};

/// One way for a [`Service`] to be wrong.
#[derive(Debug, Clone)]
pub struct Flaw {
    pub name: String,
    /// The clauses that it breaks.
    pub clauses: &'static [&'static str],
    seam: Seam,
}

/// Each but the first two names the method that it is around, without `acx/`.
#[derive(Debug, Clone, Copy)]
enum Seam {
    Waive(Rule),
    /// Verifying refuses a cartridge in which this query finds a row.
    Refuse(&'static str),
    /// Changes the parameters.
    Before(&'static str, fn(&mut Value)),
    /// Changes the result, knowing the parameters.
    After(&'static str, fn(&Value, &mut Value)),
    /// Runs on the cartridge that was written.
    Sql(&'static str, &'static str),
    /// Answers without doing the work.
    Skip(&'static str),
    /// Changes each document that it acts on, once that is validated.
    Misread(&'static str, fn(&mut Value)),
}

impl Flaw {
    pub fn all() -> Vec<Self> {
        // No required case has a host act on a rule of the other categories.
        let waivable = RULES.iter().filter(|(_, category, ..)| {
            matches!(
                category,
                Category::Tampered | Category::Invalid | Category::FalseLevel | Category::Downgrade
            )
        });
        let waived = waivable.map(|&(rule, _, code, clauses)| Self {
            name: format!("acx-allows-{code}"),
            clauses,
            seam: Seam::Waive(rule),
        });
        let others = [catalog::FLAWS, hosting::FLAWS, exchange::FLAWS]
            .into_iter()
            .flatten()
            .map(|&(name, clauses, seam)| Self {
                name: format!("acx-{name}"),
                clauses,
                seam,
            });
        waived.chain(others).collect()
    }

    /// Answers as a [`Service`] with this flaw would.
    pub fn handle(&self, request: &Request) -> Result<Value, rpc::Error> {
        let mut request = request.clone();
        let method = request.method.trim_start_matches("acx/").to_owned();
        let mut tool = Tool::default();
        match self.seam {
            Seam::Waive(rule) => tool.waived = Some(rule),
            Seam::Before(around, change) if around == method => change(&mut request.params),
            Seam::Misread(around, change) if around == method => tool.misread = Some(change),
            Seam::Skip(around) if around == method => return Ok(json!({"accepted": true})),
            _ => {}
        }
        let mut result = Service { tool }.handle(&request)?;
        let params = &request.params;
        match self.seam {
            Seam::After(around, change) if around == method => change(params, &mut result),
            Seam::Refuse(query) if method == "verify" => {
                let found =
                    cartridge(params).and_then(|db| db.prepare(query).ok()?.exists([]).ok());
                if found == Some(true) {
                    result = json!({"accepted": false, "trust": "tampered"});
                }
            }
            Seam::Sql(around, sql)
                if around == method && (result["accepted"] == true || method == "handshake") =>
            {
                let changed = cartridge(params).map(|db| db.execute_batch(sql));
                changed.transpose().map_err(rpc::Error::internal)?;
            }
            _ => {}
        }
        Ok(result)
    }
}

/// Changes each item of a JSON array.
fn each(items: &mut Value, change: impl FnMut(&mut Value)) {
    items.as_array_mut().into_iter().flatten().for_each(change);
}

/// The cartridge that a method wrote, or else the one that it was given.
fn cartridge(params: &Value) -> Option<rusqlite::Connection> {
    let path = params["out"].as_str().or(params["cartridge"].as_str())?;
    writing::open(Path::new(path)).ok()
}
