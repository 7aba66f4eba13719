//! The roles that a cartridge can take in a workflow (§14.2).

use serde::Deserialize;

use crate::schema::Schema::{self, Closed, List, OneOf, Set};
use crate::schema::{FILLED, ID, IDS, OID};

pub(super) const SCHEMA: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.cal-skillset/1"])),
    ("plays", List(1, &PLAY)),
    ("references?", List(0, &REFERENCE)),
    ("processes?", IDS),
]);

const PLAY: Schema = Closed(&[
    ("role", FILLED),
    ("providesCapabilities?", Set(0, &FILLED)),
    ("canComplete?", Set(0, &FILLED)),
]);

const REFERENCE: Schema = Closed(&[("alias", ID), ("romDigest", OID), ("role?", FILLED)]);

#[derive(Deserialize)]
pub(crate) struct SkillSet {
    #[serde(default)]
    pub(crate) plays: Vec<Play>,
}

#[derive(Deserialize)]
pub(crate) struct Play {
    pub(crate) role: String,
}
