-- §§3.2, 5.3 and 6.1. The table vectors is made in vectors.py.
PRAGMA application_id = 1094932529;
PRAGMA user_version = 16777472;

CREATE TABLE cartridge (key TEXT PRIMARY KEY NOT NULL, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB);

CREATE TABLE memory (
  id TEXT PRIMARY KEY NOT NULL,
  zone TEXT NOT NULL CHECK (zone IN ('rom','save')),
  artifact_fingerprint TEXT NOT NULL,
  codebase_fingerprint TEXT,
  payload TEXT NOT NULL,
  oid TEXT NOT NULL,
  created_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX memory_zone_fp ON memory(zone, artifact_fingerprint);

CREATE TABLE objects (
  oid TEXT PRIMARY KEY NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('sqlar','memory','cartridge','skill','attestation')),
  source_ref TEXT NOT NULL,
  canon TEXT NOT NULL,
  zone TEXT NOT NULL CHECK (zone IN ('rom','save')),
  sz INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE signatures (
  sig_id TEXT PRIMARY KEY NOT NULL,
  target TEXT NOT NULL DEFAULT 'rom-manifest',
  manifest_hash TEXT NOT NULL,
  envelope TEXT NOT NULL,
  keyid TEXT NOT NULL,
  alg TEXT NOT NULL DEFAULT 'ed25519',
  created_at TEXT NOT NULL,
  public_key_pem TEXT
) WITHOUT ROWID;

CREATE TABLE attestations (
  att_id TEXT PRIMARY KEY NOT NULL,
  type TEXT NOT NULL,
  subject_oid TEXT,
  media_type TEXT NOT NULL,
  document TEXT NOT NULL,
  status_url TEXT,
  created_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE acx_skill (
  name TEXT PRIMARY KEY,
  description TEXT NOT NULL,
  license TEXT,
  compatibility TEXT,
  skill_version TEXT,
  sqlar_path TEXT NOT NULL,
  body_tokens INTEGER,
  content_sha256 TEXT NOT NULL,
  resources TEXT NOT NULL,
  ext TEXT,
  schema_version TEXT NOT NULL
);

CREATE TABLE capabilities (id TEXT PRIMARY KEY, json TEXT, content_hash TEXT);
