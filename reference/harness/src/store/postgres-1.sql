CREATE TABLE agent (id TEXT NOT NULL);
INSERT INTO agent VALUES ('agent-' || gen_random_uuid());

-- The persistent Mind, and what has been proposed for each Objective.
CREATE TABLE shared (name TEXT PRIMARY KEY, revision BIGINT NOT NULL, content TEXT NOT NULL);

-- `content` is the normalised package with its linked program, as JSON.
CREATE TABLE packages (
    place BIGINT GENERATED ALWAYS AS IDENTITY,
    id TEXT NOT NULL,
    version TEXT NOT NULL,
    hash TEXT NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (id, version)
);

CREATE TABLE defaults (objective TEXT PRIMARY KEY, hash TEXT NOT NULL);

-- `has_ended`, `state` and `claims` are derived from `record`, so that asking for them reads no continuation.
CREATE TABLE evaluations (
    place BIGINT GENERATED ALWAYS AS IDENTITY,
    id TEXT NOT NULL UNIQUE,
    revision BIGINT NOT NULL,
    has_ended INTEGER NOT NULL,
    state TEXT NOT NULL,
    claims TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX open_evaluations ON evaluations (place) WHERE has_ended = 0;

CREATE TABLE audit (place BIGINT GENERATED ALWAYS AS IDENTITY, evaluation TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX audit_by_evaluation ON audit (evaluation);

-- `expires` is in milliseconds since 1970.
CREATE TABLE workers (holder TEXT PRIMARY KEY, expires BIGINT NOT NULL);
