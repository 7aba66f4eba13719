//! The loop and context policy (§9), as a document. The variants are the additions of §9.6.

use super::POLICY;
use crate::finding::Findings;
use crate::json::Json;
use crate::rule::Rule;
use crate::shape::Shape::{
    self, Bool, Closed, Form, Integer, List, Never, Nullable, OneOf, Open, Text, Variant,
};
use crate::shape::{FILLED, NUMBER, TEXTS, is_token};

const VERSION: Shape = Variant(
    &OneOf(&["acx.loop-context-policy/1"]),
    &OneOf(&["acx.loop-context-policy/1.1"]),
);
const ADDITION: Shape = Variant(&Never, &Open(&[]));
const PHASE: Shape = Variant(
    &OneOf(&["gather_context", "act", "verify"]),
    &OneOf(&["plan", "reflect"]),
);
const RETRIEVAL: Shape = OneOf(&["just_in_time", "preload", "hybrid"]);
const REPORT: Shape = OneOf(&["OperatorCommandReport"]);
const INTEGER: Shape = Integer(i64::MIN);

const DOCUMENT: Shape = Closed(&[
    ("schemaVersion", VERSION),
    ("loop", LOOP),
    ("context", CONTEXT),
    ("rules?", List(0, &MISSION_RULE)),
    (
        "guardrailContract?",
        Closed(&[
            ("signalKinds?", List(0, &SIGNAL)),
            ("outcomeReport?", REPORT),
        ]),
    ),
    ("budget?", BUDGET),
    ("hints?", Open(&[])),
    ("observability?", ADDITION),
]);

/// §9.1 gives the overlay no form. It adds rules, and can change nothing else.
pub(crate) const OVERLAY: Shape =
    Closed(&[("schemaVersion?", Text), ("rules", List(0, &MISSION_RULE))]);

const LOOP: Shape = Closed(&[
    ("maxTurns", Integer(1)),
    ("cycle", List(1, &PHASE)),
    ("verification?", VERIFICATION),
    (
        "stopConditions",
        List(1, &Closed(&[("when", WHEN), ("action", ACTION)])),
    ),
    (
        "handoff?",
        Closed(&[("emits?", REPORT), ("returnWindows?", List(0, &WINDOW))]),
    ),
    ("subAgents?", List(0, &SUB_AGENT)),
]);

const WHEN: Shape = OneOf(&[
    "completed",
    "pr_ready",
    "blocked",
    "max_turns",
    "guardrail_stop",
    "budget_exhausted",
    "needs_input",
]);
const ACTION: Shape = OneOf(&["stop", "handoff", "await_human", "report_continue"]);
const WINDOW: Shape = OneOf(&[
    "phase_exit",
    "blocker",
    "pr_ready",
    "ambiguity",
    "destructive_change",
]);
const SIGNAL: Shape = OneOf(&["milestone", "checkpoint", "question", "blocked", "stop"]);

const VERIFICATION: Shape = Closed(&[
    ("commands?", TEXTS),
    ("maxAttempts?", Integer(1)),
    ("scope?", OneOf(&["touched", "all"])),
    ("passIntent", Text),
    ("blockOnFailure?", Bool),
    ("regression?", ADDITION),
]);

const SUB_AGENT: Shape = Closed(&[
    ("id", Form("lower-case words joined by hyphens", is_token)),
    (
        "description",
        Form("at most 1024 characters", |it| it.chars().count() <= 1024),
    ),
    ("promptRef", Text),
    ("tools", TEXTS),
    ("maxTurns?", Integer(1)),
    ("retrieval?", RETRIEVAL),
    ("contextReturnBudgetTokens?", Integer(1)),
    ("concurrency?", OneOf(&["single_threaded", "parallel"])),
    ("mode?", Variant(&Never, &OneOf(&["sync", "backend"]))),
]);

const CONTEXT: Shape = Closed(&[
    ("retrieval", RETRIEVAL),
    (
        "identifierKinds?",
        List(
            0,
            &OneOf(&[
                "file_path",
                "stored_query",
                "web_link",
                "memory_ref",
                "symbol",
            ]),
        ),
    ),
    ("preload?", TEXTS),
    ("compaction?", COMPACTION),
    ("toolResultTruncation?", TRUNCATION),
    ("memoryFiles?", TEXTS),
    ("embeddingEngineId", FILLED),
    ("playbook?", ADDITION),
]);

const CATEGORY: Shape = OneOf(&[
    "architectural_decisions",
    "unresolved_bugs",
    "implementation_details",
    "user_intent",
    "task_state",
    "tool_output",
    "redundant_output",
    "file_contents",
]);

const COMPACTION: Shape = Closed(&[
    ("preserve?", List(0, &CATEGORY)),
    ("discard?", List(0, &CATEGORY)),
    ("targetTokenBudget", Integer(1)),
]);

const TRUNCATION: Shape = Closed(&[
    ("maxTokens?", Integer(0)),
    ("keepLastN?", Integer(0)),
    ("headBytes?", Integer(0)),
    ("tailBytes?", Integer(0)),
]);

const MISSION_RULE: Shape = Closed(&[
    ("id", Text),
    (
        "category",
        OneOf(&[
            "question",
            "checkpoint",
            "devtools",
            "quality",
            "coordination",
        ]),
    ),
    ("title", Text),
    ("trigger", Text),
    ("action", Text),
    ("severity", OneOf(&["info", "warn", "critical"])),
]);

pub(crate) const BUDGET: Shape = Closed(&[
    (
        "tokenSpend",
        Closed(&[
            ("dailyPerProject", NUMBER),
            ("dailyPerAgent", NUMBER),
            ("dailyGlobal", NUMBER),
        ]),
    ),
    (
        "concurrency",
        Closed(&[
            ("maxCommandsPerStation", INTEGER),
            ("maxStationsPerProject", INTEGER),
            ("maxGlobalInFlightCommands", INTEGER),
        ]),
    ),
    (
        "timeouts",
        Closed(&[("defaultCommandSec", INTEGER), ("maxCommandSec", INTEGER)]),
    ),
    (
        "killSwitch",
        Closed(&[
            ("enabled", Bool),
            ("reason?", Nullable(&Text)),
            ("pausedProjectIds?", TEXTS),
            ("pausedStationIds?", TEXTS),
        ]),
    ),
]);

pub(super) fn check(policy: &Json<'_>, findings: &mut Findings) {
    if !DOCUMENT.check_tolerating(
        policy,
        [Rule::Policy, Rule::PolicyVariant],
        POLICY,
        findings,
    ) {
        return;
    }
    let cycle = policy["loop"]["cycle"].items();
    if cycle
        .iter()
        .enumerate()
        .any(|(index, phase)| cycle[..index].contains(phase))
    {
        findings.report(Rule::Policy, POLICY, "loop.cycle names a phase twice");
    }
    if !cycle.iter().any(|phase| phase.is("verify")) && policy["hints"].fields().is_empty() {
        findings.report(
            Rule::Policy,
            POLICY,
            "loop.cycle has no verify, and hints does not say why",
        );
    }
}
