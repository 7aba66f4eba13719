//! The schema of an Agent Graph (§16.1 to §16.7).

use super::discovery::TAG;
use crate::forms::is_name;
use crate::rule::Rule;
use crate::schema::Schema::{
    self, Any, Closed, Filled, Form, Integer, List, Number, OneOf, Set, Sized, Tagged, Under,
};
use crate::schema::{ID, IDS, OID, PUBLISHER, SOME_IDS, VERSION};

const LONG: Schema = Sized(1, 2000);
const SHORT: Schema = Sized(1, 1000);
const NAME: Schema = Sized(1, 120);
const POSITIVE: Schema = Integer(1);
const EVENT: Schema = Form("a dotted lower-case token", is_event);
const MODE: Schema = OneOf(&["event", "continuous", "periodic", "on-demand", "custom"]);

#[rustfmt::skip]
pub(super) const DOCUMENT: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.agent-graph/1"])),
    ("id", ID),
    ("actors", List(1, &Under(Rule::Actor, &ACTOR))),
    ("knowledge", List(1, &Under(Rule::Module, &MODULE))),
    ("routes", List(1, &Under(Rule::Route, &ROUTE))),
    ("loops?", List(0, &Under(Rule::LoopBinding, &LOOP))),
    ("convergence?", List(0, &Under(Rule::Convergence, &CONVERGENCE))),
    ("limits", Under(Rule::GraphLimits, &Closed(&[("maxPropagationHops", POSITIVE), ("maxFanout", POSITIVE)]))),
    // These are checked with the discovery profile and the signature.
    ("version?", Any), ("name?", Any), ("description?", Any), ("license?", Any), ("authors?", Any), ("tags?", Any),
    ("homepage?", Any), ("lineage?", Any), ("extensions?", Any), ("integrity?", Any),
]);

#[rustfmt::skip]
const ACTOR: Schema = Closed(&[
    ("id", ID),
    ("kind", OneOf(&["agent", "human", "group", "service", "mixed"])),
    ("name?", NAME),
    ("description", LONG),
    ("selector?", Filled(&SELECTOR)),
    ("cardinality?", Filled(&Closed(&[("min?", Integer(0)), ("max?", POSITIVE)]))),
    ("responsibilities?", Set(0, &Sized(1, 500))),
]);

const SELECTOR: Schema = Closed(&[
    ("roles?", Set(1, &NAME)),
    ("capabilities?", Set(1, &Sized(1, 160))),
    ("tags?", Set(1, &TAG)),
    ("description?", SHORT),
]);

#[rustfmt::skip]
const MODULE: Schema = Closed(&[
    ("id", ID),
    ("kind", OneOf(&[
        "intent", "requirement", "decision", "status", "evidence", "feedback", "risk", "context", "artifact",
        "tacit", "custom",
    ])),
    ("name?", NAME),
    ("description", LONG),
    ("stewards", SOME_IDS),
    ("audience?", IDS),
    ("durability?", OneOf(&["turn", "session", "workflow", "project", "organization", "public"])),
    ("sensitivity?", OneOf(&["public", "internal", "restricted"])),
    ("freshness?", Closed(&[("mode", MODE), ("description", SHORT), ("maxAgeMs?", POSITIVE)])),
    ("locator?", Closed(&[
        ("type", OneOf(&["rac", "okf", "mcp-resource", "artifact", "manual", "custom"])),
        ("description", SHORT),
    ])),
]);

#[rustfmt::skip]
const ROUTE: Schema = Closed(&[
    ("id", ID), ("from", ID), ("to", SOME_IDS),
    ("intent", OneOf(&[
        "inform", "direct", "request", "report", "advise", "review", "approve", "escalate", "coordinate",
        "observe", "custom",
    ])),
    ("relationship?", TAG),
    ("obligation", OneOf(&["must", "should", "may"])),
    ("authority?", OneOf(&["informational", "advisory", "delegated", "approval", "escalation"])),
    ("purpose", Sized(10, 2000)),
    ("success?", SHORT),
    ("carries", SOME_IDS),
    ("returns?", Under(Rule::Response, &SOME_IDS)),
    ("triggers", Under(Rule::Trigger, &Set(1, &TRIGGER))),
    ("cadence?", Closed(&[("mode", MODE), ("description", SHORT), ("intervalMs?", POSITIVE)])),
    ("delivery?", OneOf(&["broadcast", "one", "owner", "custom"])),
    ("acknowledgement?", OneOf(&["required", "optional", "none"])),
    ("medium?", Sized(1, 200)),
    ("weight?", Number(0.0, 1.0)),
    ("expects?", Closed(&[("via", ID), ("withinMs?", POSITIVE), ("description?", SHORT)])),
]);

#[rustfmt::skip]
const TRIGGER: Schema = Tagged("type", &[
    ("event", Closed(&[("type", Any), ("events", Set(1, &EVENT)), ("description?", SHORT)])),
    ("interval", Closed(&[("type", Any), ("everyMs", POSITIVE), ("description?", SHORT)])),
    ("manual", Closed(&[("type", Any), ("description?", SHORT)])),
]);

#[rustfmt::skip]
const LOOP: Schema = Closed(&[
    ("id", ID),
    ("kind", OneOf(&["acx-workflow", "external", "informal"])),
    ("description", LONG),
    ("workflowRef?", Closed(&[("publisherId?", PUBLISHER), ("id", ID), ("version?", VERSION), ("digest?", OID)])),
    ("actorBindings?", List(0, &Closed(&[("actor", ID), ("participants", SOME_IDS)]))),
    ("imports?", SOME_IDS),
    ("exports?", SOME_IDS),
]);

#[rustfmt::skip]
const CONVERGENCE: Schema = Closed(&[
    ("id", ID),
    ("description", LONG),
    ("inputs", List(0, &Closed(&[("loop", ID), ("knowledge", SOME_IDS)]))),
    ("steward", ID),
    ("contributors?", IDS),
    ("policy", Closed(&[
        ("mode", OneOf(&["steward-synthesis", "consensus", "vote", "priority", "latest", "custom"])),
        ("description", LONG),
    ])),
    ("outputs", SOME_IDS),
    ("trigger", SHORT),
    ("failureMode?", SHORT),
    ("limits", Closed(&[("maxWaitMs", POSITIVE), ("maxRounds", POSITIVE)])),
]);

fn is_event(text: &str) -> bool {
    let is_word = |word: &str| !word.contains('_') && is_name(word, usize::MAX);
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.contains('.')
        && text.split('.').all(is_word)
}
