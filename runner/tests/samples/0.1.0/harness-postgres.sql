SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA harness_efaa9d1b2193174ba24d21a8594b9f7a;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.agent (
    id text NOT NULL
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.audit (
    place bigint NOT NULL,
    evaluation text NOT NULL,
    entry text NOT NULL
);
ALTER TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.audit ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME harness_efaa9d1b2193174ba24d21a8594b9f7a.audit_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.defaults (
    objective text NOT NULL,
    hash text NOT NULL
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations (
    place bigint NOT NULL,
    id text NOT NULL,
    revision bigint NOT NULL,
    has_ended integer NOT NULL,
    state text NOT NULL,
    claims text NOT NULL,
    record text NOT NULL
);
ALTER TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.formats (
    format integer NOT NULL
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.packages (
    place bigint NOT NULL,
    id text NOT NULL,
    version text NOT NULL,
    hash text NOT NULL,
    summary text NOT NULL,
    content text NOT NULL
);
ALTER TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.packages ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME harness_efaa9d1b2193174ba24d21a8594b9f7a.packages_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.shared (
    name text NOT NULL,
    revision bigint NOT NULL,
    content text NOT NULL
);
CREATE TABLE harness_efaa9d1b2193174ba24d21a8594b9f7a.workers (
    holder text NOT NULL,
    expires bigint NOT NULL
);
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.agent VALUES ('agent-2a959e03-5bb3-4e3e-b9de-fd65477d22d7');
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations OVERRIDING SYSTEM VALUE VALUES (1, 'ev-d04c4bf1db1af0212fc1f27d', 1, 1, '{"state":"completed","value":42,"verification":"unverified"}', '{"fence":0,"leases":{},"unserved":[],"handed_in":{}}', '{"binding":{"evaluation":"ev-d04c4bf1db1af0212fc1f27d","id":"example","version":"1.0.0","hash":"sha256:356a09e25e6d83a27eaaba6d9a0a3954097e0e4a4e5132f034709b2899b65977"},"environment":{"agent":"agent-2a959e03-5bb3-4e3e-b9de-fd65477d22d7","evaluation":"ev-d04c4bf1db1af0212fc1f27d","principal":"operator","objective":null},"input":"Begin.","lease":null,"spent":{"steps":5,"tool_effects":0,"inferences":0,"branches":0,"host_effects":0,"stored_bytes":0},"sequence":1,"tasks":{},"programs":{},"records":{"evidence":[],"outcomes":[{"outcome_id":"ev-d04c4bf1db1af0212fc1f27d.1","scope":"ev-d04c4bf1db1af0212fc1f27d","producer":"runtime","authority_class":"runtime","status":"completed","terminal":true,"evidence_refs":[],"asserted_at_node":"ev-d04c4bf1db1af0212fc1f27d.1","value":42}],"results":[]},"required_verifiers":[],"checks":[],"claims":{"fence":0,"leases":{},"unserved":[],"handed_in":{}},"end":{"state":"completed","value":42,"verification":"unverified"}}');
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations OVERRIDING SYSTEM VALUE VALUES (2, 'ev-55bbccc2ab5b6178e92728ad', 1, 0, '{"state":"waiting","reason":"approval","approval":"ev-55bbccc2ab5b6178e92728ad.1","tool":"host_charge"}', '{"fence":0,"leases":{},"unserved":[],"handed_in":{}}', '{"binding":{"evaluation":"ev-55bbccc2ab5b6178e92728ad","id":"example","version":"2.0.0","hash":"sha256:4d9c9979ed757cc29683215d58ef9e642af8813c451b29518c2754c0b6b16ea1"},"environment":{"agent":"agent-2a959e03-5bb3-4e3e-b9de-fd65477d22d7","evaluation":"ev-55bbccc2ab5b6178e92728ad","principal":"operator","objective":null},"input":"Begin.","lease":null,"spent":{"steps":3,"tool_effects":1,"inferences":0,"branches":0,"host_effects":0,"stored_bytes":0},"sequence":1,"tasks":{"0":{"machine":{"frames":[],"locals":[["runtime",{"agent":{"id":"agent-2a959e03-5bb3-4e3e-b9de-fd65477d22d7","ref":"Agent"},"capabilities":{"id":"ev-55bbccc2ab5b6178e92728ad","ref":"CapabilitySet"},"context":{"id":"agent-2a959e03-5bb3-4e3e-b9de-fd65477d22d7","ref":"Context"},"evaluation":{"id":"ev-55bbccc2ab5b6178e92728ad","ref":"Evaluation"},"execution_target":{"case":"none"},"harness":{"case":"some","value":{"id":"ev-55bbccc2ab5b6178e92728ad","ref":"HarnessBinding"}},"objective":{"case":"none"},"principal":{"case":"some","value":{"id":"operator","ref":"Principal"}}}]],"next":null},"context":{"program":null,"ceiling":null,"nesting":0},"activity":{"calling":{"work_id":"ev-55bbccc2ab5b6178e92728ad.1","tool":"host_charge","arguments":{"cents":500},"stage":"needs-approval"}},"span":{"bytes":{"start":211,"end":241},"line":8,"column":1}}},"programs":{},"records":{"evidence":[],"outcomes":[],"results":[]},"required_verifiers":[],"checks":[],"claims":{"fence":0,"leases":{},"unserved":[],"handed_in":{}},"end":null}');
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.formats VALUES (1);
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.packages OVERRIDING SYSTEM VALUE VALUES (1, 'example', '1.0.0', 'sha256:356a09e25e6d83a27eaaba6d9a0a3954097e0e4a4e5132f034709b2899b65977', '{"id":"example","version":"1.0.0","hash":"sha256:356a09e25e6d83a27eaaba6d9a0a3954097e0e4a4e5132f034709b2899b65977","title":"Example","entry":"main","owner":"runtime"}', '{"id":"example","version":"1.0.0","title":"Example","entry":"main","hash":"sha256:356a09e25e6d83a27eaaba6d9a0a3954097e0e4a4e5132f034709b2899b65977","canonical":"(manifest (id \"example\") (version \"1.0.0\") (title \"Example\") (entry \"main\") (capabilities (tools \"host_charge\" \"host_other\") (skills)))\n(contract (purpose \"Do what the entry says.\"))\n(eval (requires (tools host_charge host_other)) (add 40 2))","contract":"(contract (purpose \"Do what the entry says.\"))","mind":null,"interface":[],"program":{"owner":"runtime","tools":["host_charge","host_other"],"root":2,"module":{"nodes":[{"op":{"pure":{"literal":40}},"span":{"bytes":{"start":216,"end":218},"line":8,"column":6}},{"op":{"pure":{"literal":2}},"span":{"bytes":{"start":219,"end":220},"line":8,"column":9}},{"op":{"pure":{"arithmetic":{"kind":"add","on_ints":true}}},"operands":[0,1],"span":{"bytes":{"start":211,"end":221},"line":8,"column":1}}],"definitions":{},"functions":{}}}}');
INSERT INTO harness_efaa9d1b2193174ba24d21a8594b9f7a.packages OVERRIDING SYSTEM VALUE VALUES (2, 'example', '2.0.0', 'sha256:4d9c9979ed757cc29683215d58ef9e642af8813c451b29518c2754c0b6b16ea1', '{"id":"example","version":"2.0.0","hash":"sha256:4d9c9979ed757cc29683215d58ef9e642af8813c451b29518c2754c0b6b16ea1","title":"Example","entry":"main","owner":"runtime"}', '{"id":"example","version":"2.0.0","title":"Example","entry":"main","hash":"sha256:4d9c9979ed757cc29683215d58ef9e642af8813c451b29518c2754c0b6b16ea1","canonical":"(manifest (id \"example\") (version \"2.0.0\") (title \"Example\") (entry \"main\") (capabilities (tools \"host_charge\" \"host_other\") (skills)))\n(contract (purpose \"Do what the entry says.\"))\n(eval (requires (tools host_charge host_other)) (call host_charge (cents 500)))","contract":"(contract (purpose \"Do what the entry says.\"))","mind":null,"interface":[],"program":{"owner":"runtime","tools":["host_charge","host_other"],"root":1,"module":{"nodes":[{"op":{"pure":{"literal":500}},"span":{"bytes":{"start":236,"end":239},"line":8,"column":26}},{"op":{"call":{"tool":"host_charge","arguments":["cents"]}},"operands":[0],"span":{"bytes":{"start":211,"end":241},"line":8,"column":1}}],"definitions":{},"functions":{}}}}');
SELECT pg_catalog.setval('harness_efaa9d1b2193174ba24d21a8594b9f7a.audit_place_seq', 1, false);
SELECT pg_catalog.setval('harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations_place_seq', 2, true);
SELECT pg_catalog.setval('harness_efaa9d1b2193174ba24d21a8594b9f7a.packages_place_seq', 2, true);
ALTER TABLE ONLY harness_efaa9d1b2193174ba24d21a8594b9f7a.defaults
    ADD CONSTRAINT defaults_pkey PRIMARY KEY (objective);
ALTER TABLE ONLY harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations
    ADD CONSTRAINT evaluations_id_key UNIQUE (id);
ALTER TABLE ONLY harness_efaa9d1b2193174ba24d21a8594b9f7a.packages
    ADD CONSTRAINT packages_id_version_key UNIQUE (id, version);
ALTER TABLE ONLY harness_efaa9d1b2193174ba24d21a8594b9f7a.shared
    ADD CONSTRAINT shared_pkey PRIMARY KEY (name);
ALTER TABLE ONLY harness_efaa9d1b2193174ba24d21a8594b9f7a.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (holder);
CREATE INDEX audit_by_evaluation ON harness_efaa9d1b2193174ba24d21a8594b9f7a.audit USING btree (evaluation);
CREATE INDEX open_evaluations ON harness_efaa9d1b2193174ba24d21a8594b9f7a.evaluations USING btree (place) WHERE (has_ended = 0);
