CREATE TABLE agent (id TEXT NOT NULL) STRICT;
INSERT INTO agent VALUES ('agent-' || lower(hex(randomblob(12))));

-- The persistent Mind, and what has been proposed for each Objective.
CREATE TABLE shared (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, content TEXT NOT NULL) STRICT;

-- `content` is the normalised package with its linked program, as JSON.
CREATE TABLE packages (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    version TEXT NOT NULL,
    hash TEXT NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (id, version)
) STRICT;

CREATE TABLE defaults (objective TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT;

-- `has_ended`, `state` and `claims` are derived from `record`, so that asking for them reads no continuation.
CREATE TABLE evaluations (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    has_ended INTEGER NOT NULL,
    state TEXT NOT NULL,
    claims TEXT NOT NULL,
    record TEXT NOT NULL
) STRICT;
CREATE INDEX open_evaluations ON evaluations (place) WHERE has_ended = 0;

CREATE TABLE audit (place INTEGER PRIMARY KEY, evaluation TEXT NOT NULL, entry TEXT NOT NULL) STRICT;
CREATE INDEX audit_by_evaluation ON audit (evaluation);

-- `expires` is in milliseconds since 1970.
CREATE TABLE workers (holder TEXT PRIMARY KEY, expires INTEGER NOT NULL) STRICT;
