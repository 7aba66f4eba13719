CREATE TABLE agent (id TEXT NOT NULL, mind TEXT NOT NULL) STRICT;
INSERT INTO agent VALUES ('agent-' || lower(hex(randomblob(12))), '{}');

-- `content` is the normalised package with its linked program, as JSON.
CREATE TABLE packages (
    id TEXT NOT NULL,
    version TEXT NOT NULL,
    hash TEXT NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (id, version)
) STRICT;

CREATE TABLE defaults (objective TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- `state` is derived from `record`, so that asking for it reads no continuation.
CREATE TABLE evaluations (
    id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    has_ended INTEGER NOT NULL,
    state TEXT NOT NULL,
    record TEXT NOT NULL
) STRICT;

CREATE TABLE audit (evaluation TEXT NOT NULL, entry TEXT NOT NULL) STRICT;
CREATE INDEX audit_by_evaluation ON audit (evaluation);
