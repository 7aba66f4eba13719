//! The definitions of the tables (§3.2, §5.3, §6.1).

use rusqlite::Connection;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) is_required: bool,
    /// The specification's.
    pub(crate) verbatim: &'static str,
    /// How real cartridges differ, and their statement.
    pub(crate) variant: Option<(&'static str, &'static str)>,
}

const fn required(name: &'static str, verbatim: &'static str) -> Definition {
    Definition {
        name,
        is_required: true,
        verbatim,
        variant: None,
    }
}

/// The place of the dimension in the template of §3.5.
pub(crate) const DIMENSION: &str = "384";

pub(crate) const DEFINITIONS: &[Definition] = &[
    required(
        "cartridge",
        "CREATE TABLE cartridge (key TEXT PRIMARY KEY NOT NULL, value TEXT NOT NULL) WITHOUT ROWID",
    ),
    required(
        "sqlar",
        "CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB)",
    ),
    required(
        "memory",
        "CREATE TABLE memory (id TEXT PRIMARY KEY NOT NULL, \
            zone TEXT NOT NULL CHECK (zone IN ('rom','save')), artifact_fingerprint TEXT NOT NULL, \
            codebase_fingerprint TEXT, payload TEXT NOT NULL, oid TEXT NOT NULL, \
            created_at TEXT NOT NULL) WITHOUT ROWID",
    ),
    required(
        "memory_zone_fp",
        "CREATE INDEX memory_zone_fp ON memory(zone, artifact_fingerprint)",
    ),
    VECTORS,
    required(
        "objects",
        "CREATE TABLE objects (oid TEXT PRIMARY KEY NOT NULL, \
            kind TEXT NOT NULL CHECK (kind IN ('sqlar','memory','cartridge','skill','attestation')), \
            source_ref TEXT NOT NULL, canon TEXT NOT NULL, \
            zone TEXT NOT NULL CHECK (zone IN ('rom','save')), sz INTEGER NOT NULL) WITHOUT ROWID",
    ),
    required(
        "signatures",
        "CREATE TABLE signatures (sig_id TEXT PRIMARY KEY NOT NULL, \
            target TEXT NOT NULL DEFAULT 'rom-manifest', manifest_hash TEXT NOT NULL, \
            envelope TEXT NOT NULL, keyid TEXT NOT NULL, alg TEXT NOT NULL DEFAULT 'ed25519', \
            created_at TEXT NOT NULL) WITHOUT ROWID",
    ),
    required(
        "attestations",
        "CREATE TABLE attestations (att_id TEXT PRIMARY KEY NOT NULL, type TEXT NOT NULL, \
            subject_oid TEXT, media_type TEXT NOT NULL, document TEXT NOT NULL, status_url TEXT, \
            created_at TEXT NOT NULL) WITHOUT ROWID",
    ),
    Definition {
        name: "acx_skill",
        is_required: false,
        verbatim: "CREATE TABLE acx_skill (name TEXT PRIMARY KEY, description TEXT NOT NULL, \
            license TEXT, compatibility TEXT, skill_version TEXT, sqlar_path TEXT NOT NULL, \
            body_tokens INTEGER, content_sha256 TEXT NOT NULL, resources TEXT NOT NULL, ext TEXT, \
            schema_version TEXT NOT NULL)",
        variant: Some((
            "is keyed on sqlar_path, not on name",
            "CREATE TABLE acx_skill (sqlar_path TEXT PRIMARY KEY, name TEXT NOT NULL, \
            description TEXT NOT NULL, license TEXT, compatibility TEXT, skill_version TEXT, \
            body_tokens INTEGER, content_sha256 TEXT NOT NULL, resources TEXT NOT NULL, ext TEXT, \
            schema_version TEXT NOT NULL)",
        )),
    },
    Definition {
        name: "capabilities",
        is_required: false,
        verbatim: "CREATE TABLE capabilities (id TEXT PRIMARY KEY, json TEXT, content_hash TEXT)",
        variant: Some((
            "adds NOT NULL to its columns",
            "CREATE TABLE capabilities (id TEXT PRIMARY KEY NOT NULL, json TEXT NOT NULL, \
            content_hash TEXT NOT NULL)",
        )),
    },
];

const VECTORS: Definition = Definition {
    name: "vectors",
    is_required: false,
    verbatim: "CREATE VIRTUAL TABLE vectors USING vec0(memory_id TEXT PRIMARY KEY, \
        zone TEXT partition key, embedding float[384] distance_metric=cosine, \
        +artifact_fingerprint TEXT)",
    variant: Some((
        "is a plain table, not a vec0 one",
        "CREATE TABLE vectors (memory_id TEXT PRIMARY KEY, zone TEXT NOT NULL, \
        embedding BLOB NOT NULL, artifact_fingerprint TEXT)",
    )),
};

/// §4.5 has a host verify a signer who is not in its registry, and only this column lets it. So it is no departure.
pub(crate) const SIGNATURES_WITH_KEY: &str = "CREATE TABLE signatures (sig_id TEXT PRIMARY KEY NOT NULL, \
    target TEXT NOT NULL DEFAULT 'rom-manifest', manifest_hash TEXT NOT NULL, \
    envelope TEXT NOT NULL, keyid TEXT NOT NULL, public_key_pem TEXT, \
    alg TEXT NOT NULL DEFAULT 'ed25519', created_at TEXT NOT NULL) WITHOUT ROWID";

/// Makes every table but `vectors`.
pub(crate) fn create(db: &Connection) -> rusqlite::Result<()> {
    DEFINITIONS.iter().try_for_each(|table| match table.name {
        "vectors" => Ok(()),
        "signatures" => db.execute_batch(SIGNATURES_WITH_KEY),
        _ => db.execute_batch(table.verbatim),
    })
}

pub(crate) fn vectors(dimension: usize) -> String {
    VECTORS.verbatim.replace(DIMENSION, &dimension.to_string())
}

pub(crate) fn is_table(name: &str) -> bool {
    DEFINITIONS
        .iter()
        .any(|known| known.name == name && !known.verbatim.starts_with("CREATE INDEX"))
}
