//! The schema of a workflow (§14.1 to §14.4).

use crate::level::TIERS;
use crate::rule::Rule;
use crate::schema::Schema::{
    self, Any, Bool, Closed, Filled, Integer, List, OneOf, Open, Set, Sized, Tagged, Under,
};
use crate::schema::{FILLED, ID, IDS, OID};

#[rustfmt::skip]
pub(super) const DOCUMENT: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.cal/1"])),
    ("id", ID),
    ("participants", List(1, &Under(Rule::Participant, &PARTICIPANT))),
    ("rac?", List(0, &Under(Rule::Rac, &RAC))),
    ("variables?", List(0, &VARIABLE)),
    ("limits?", Under(Rule::Bounded, &Filled(&LIMITS))),
    ("start", ID),
    ("nodes", List(1, &Under(Rule::Node, &NODE))),
    ("edges", List(0, &Closed(&[("from", ID), ("to", ID), ("when?", Any)]))),
    // These are checked with the discovery profile and the signature.
    ("version?", Any), ("name?", Any), ("description?", Any), ("license?", Any), ("authors?", Any), ("tags?", Any),
    ("homepage?", Any), ("lineage?", Any), ("extensions?", Any), ("integrity?", Any),
]);

const LIMITS: Schema = Closed(&[
    ("maxSteps?", Integer(1)),
    ("maxDurationMs?", Integer(1)),
    ("maxParallel?", Integer(1)),
]);

const NODE: Schema = Tagged(
    "type",
    &[("task", TASK), ("gateway", GATEWAY), ("event", EVENT)],
);

const NAMES: Schema = Set(0, &FILLED);

#[rustfmt::skip]
const PARTICIPANT: Schema = Tagged("bind", &[
    ("hash", Closed(&[
        ("alias", ID), ("bind", Any), ("romDigest", OID), ("cartridgeId?", FILLED), ("required?", Bool),
    ])),
    ("slot", Closed(&[("alias", ID), ("bind", Any), ("slot", Filled(&SLOT)), ("required?", Bool)])),
]);

const SLOT: Schema = Closed(&[
    ("role?", FILLED),
    ("minLevel?", Filled(&LEVEL)),
    ("capabilities?", List(1, &CAPABILITY)),
]);

const LEVEL: Schema = Closed(&[("careerTier?", OneOf(&TIERS)), ("acxLevel?", Integer(0))]);
const CAPABILITY: Schema = Closed(&[("taskType", FILLED), ("stack?", NAMES)]);

#[rustfmt::skip]
const RAC: Schema = Closed(&[
    ("id", ID),
    ("kind", OneOf(&["wiki", "code-map", "infra", "terraform", "api-spec", "dataset", "runbook", "custom"])),
    ("description", Sized(1, 2000)),
    ("required?", Bool),
    ("check?", Closed(&[("type", OneOf(&["file-glob", "url", "mcp-resource", "manual"])), ("hint?", Sized(0, 1000))])),
    ("okf?", Open(&[])),
]);

#[rustfmt::skip]
const VARIABLE: Schema = Closed(&[
    ("name", ID),
    ("type", OneOf(&["string", "number", "integer", "boolean", "object", "array"])),
    ("init?", Any),
]);

#[rustfmt::skip]
const TASK: Schema = Closed(&[
    ("id", ID), ("type", Any), ("agent", ID),
    ("action?", Sized(0, 4000)),
    ("requires?", Closed(&[("skills?", NAMES), ("capabilities?", NAMES), ("rac?", IDS)])),
    ("completion", Under(Rule::Completion, &COMPLETION)),
    ("sideEffects?", OneOf(&["none", "workspace", "external"])),
    ("approval?", OneOf(&["never", "on-request", "always"])),
    ("budget?", Open(&[])),
    ("guardrails?", List(0, &FILLED)),
]);

#[rustfmt::skip]
const COMPLETION: Schema = Tagged("type", &[
    ("skill-scripts", Closed(&[("type", Any), ("scripts", List(1, &FILLED))])),
    ("verification", Closed(&[("type", Any), ("commands", List(1, &FILLED)), ("passIntent", FILLED)])),
    ("guardrail", Closed(&[("type", Any), ("kind", FILLED)])),
    ("artifact", Closed(&[("type", Any), ("produces", FILLED)])),
]);

const GATEWAY: Schema = Closed(&[
    ("id", ID),
    ("type", Any),
    ("gateway", OneOf(&["exclusive", "parallel", "inclusive"])),
]);

const PLAIN_EVENT: Schema = Closed(&[
    ("id", ID),
    ("type", Any),
    ("event", Any),
    ("afterMs?", Integer(1)),
]);

#[rustfmt::skip]
const EVENT: Schema = Tagged("event", &[
    ("start", PLAIN_EVENT), ("end", PLAIN_EVENT), ("stop", PLAIN_EVENT), ("handoff", PLAIN_EVENT),
    ("timer", Closed(&[("id", ID), ("type", Any), ("event", Any), ("afterMs", Integer(1))])),
]);
